//! Finds the pairs that have moved further than the data flow alone can vouch for.

use super::code::{Code, Kind};
use crate::align::{Match, longest_rising};

/// The pairs that moved past a label, a jump or another barrier, and the loads and stores that moved
/// past a store. `pairs` are in the old order.
pub(super) fn misplaced(codes: [&Code<'_>; 2], pairs: &[Match]) -> Vec<Match> {
    let is_barrier = |kind| matches!(kind, Kind::Label | Kind::Barrier | Kind::Data);
    let mut misplaced = crossing(codes, pairs, is_barrier);
    let mut messages = pairs.to_vec();
    messages.retain(|&(old, _)| matches!(codes[0].steps[old].kind, Kind::Load | Kind::Store));
    misplaced.extend(crossing(codes, &messages, |kind| kind == Kind::Store));
    misplaced
}

/// The pairs that are on another side of some barrier than they were.
fn crossing(codes: [&Code<'_>; 2], pairs: &[Match], is_barrier: fn(Kind) -> bool) -> Vec<Match> {
    let is_fixed = |&(old, new): &Match| {
        is_barrier(codes[0].steps[old].kind) || is_barrier(codes[1].steps[new].kind)
    };
    let barriers = longest_rising(&Vec::from_iter(pairs.iter().copied().filter(is_fixed)));
    let is_between_the_same = |pair: &Match| {
        let before = barriers.partition_point(|barrier| barrier.0 < pair.0);
        if is_fixed(pair) {
            return barriers.get(before) == Some(pair);
        }
        before == barriers.partition_point(|barrier| barrier.1 < pair.1)
    };
    let (inside, mut crossing): (Vec<_>, Vec<_>) =
        pairs.iter().copied().partition(is_between_the_same);

    // A barrier that only one version has is listed where it stands among the pairs that kept their
    // order. Others may move only within a stretch that no such barrier cuts.
    let steady = longest_rising(&inside);
    let [old_stretches, new_stretches] = codes.map(|code| stretches(code, is_barrier));
    let mut links =
        Vec::from_iter(steady.iter().map(|it| (old_stretches[it.0], new_stretches[it.1])));
    links.dedup();
    for pair in inside.into_iter().filter(|pair| steady.binary_search(pair).is_err()) {
        if !is_sole_link(&links, (old_stretches[pair.0], new_stretches[pair.1])) {
            crossing.push(pair);
        }
    }
    crossing
}

/// For each step, a number that it shares with the steps that no barrier parts it from.
fn stretches(code: &Code<'_>, is_barrier: fn(Kind) -> bool) -> Vec<usize> {
    let mut stretches = Vec::new();
    let mut number = 0;
    for step in &code.steps {
        let parts = usize::from(is_barrier(step.kind));
        stretches.push(number + parts);
        number += 2 * parts;
    }
    stretches
}

/// Whether the rising `links` join these two stretches to each other, and to no third.
fn is_sole_link(links: &[Match], link: Match) -> bool {
    let Ok(at) = links.binary_search(&link) else { return false };
    let around = &links[at.saturating_sub(1)..links.len().min(at + 2)];
    around.iter().all(|&other| other == link || other.0 != link.0 && other.1 != link.1)
}
