//! Lines up two sequences in near-linear time, however little they share, with one result on any machine.
//!
//! Runs that occur once on each side are anchors, as in a patience diff. Between them is Myers's
//! search, cut off at a fixed depth and resumed from the furthest point that it reached.

use std::collections::HashMap;
use std::hash::Hash;
use std::iter::{successors, zip};
use std::ops::Range;

/// The length of a run that may be an anchor. Single instructions repeat too often.
const RUN: usize = 4;
/// How many edits one search looks ahead.
const DEPTH: usize = 64;

/// Positions in the old and the new sequence.
pub type Match = (usize, usize);

/// The positions of equal items, rising on both sides.
pub fn align<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut from = (0, 0);
    for (x, y) in anchors(old, new) {
        fill(&old[..x], &new[..y], from, &mut matches);
        matches.push((x, y));
        from = (x + 1, y + 1);
    }
    fill(old, new, from, &mut matches);
    matches
}

/// What lies between the matches of [`align`]: each stretch of `old`, and the one that took its place.
pub fn differences<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut differences = Vec::new();
    let mut from = (0, 0);
    for (x, y) in align(old, new).into_iter().chain([(old.len(), new.len())]) {
        if (x, y) != from {
            differences.push((from.0..x, from.1..y));
        }
        from = (x + 1, y + 1);
    }
    differences
}

fn anchors<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Match> {
    fn unique_runs<T: Eq + Hash>(items: &[T]) -> HashMap<&[T], Option<usize>> {
        let mut runs = HashMap::new();
        for (at, run) in items.windows(RUN).enumerate() {
            runs.entry(run).and_modify(|place| *place = None).or_insert(Some(at));
        }
        runs
    }
    let in_old = unique_runs(old);
    let in_new = unique_runs(new);
    let shared = old.windows(RUN).filter_map(|run| in_old[run].zip(*in_new.get(run)?));
    longest_rising(&shared.collect::<Vec<_>>())
}

/// The longest subsequence whose new positions rise.
pub(crate) fn longest_rising(matches: &[Match]) -> Vec<Match> {
    // For each length, the match that ends the best subsequence of that length.
    let mut tails = Vec::<usize>::new();
    let mut previous = Vec::new();
    for (index, &(_, y)) in matches.iter().enumerate() {
        let length = tails.partition_point(|&tail| matches[tail].1 < y);
        previous.push(tails[..length].last().copied());
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let chain = successors(tails.last().copied(), |&index| previous[index]);
    let mut rising: Vec<Match> = chain.map(|index| matches[index]).collect();
    rising.reverse();
    rising
}

/// Adds the matches from `from` to the end.
fn fill<T: Eq>(old: &[T], new: &[T], mut from: Match, matches: &mut Vec<Match>) {
    let backwards = zip(old[from.0..].iter().rev(), new[from.1..].iter().rev());
    let suffix = backwards.take_while(|(old, new)| old == new).count();
    let end = (old.len() - suffix, new.len() - suffix);
    while from.0 < end.0 && from.1 < end.1 {
        from = search(&old[..end.0], &new[..end.1], from, matches);
    }
    matches.extend(zip(end.0..old.len(), end.1..new.len()));
}

/// One edit, and the equal items after it.
#[derive(Clone, Copy)]
struct Step {
    end: Match,
    equal: usize,
    /// Its predecessor in the row before.
    parent: usize,
}

impl Step {
    fn new<T: Eq>(old: &[T], new: &[T], (x, y): Match, parent: usize) -> Self {
        let equal = zip(&old[x..], &new[y..]).take_while(|(old, new)| old == new).count();
        Self { end: (x + equal, y + equal), equal, parent }
    }

    /// The furthest step with this many `removals` that one more edit leads to from `row`.
    fn after<T: Eq>(old: &[T], new: &[T], row: &[Option<Self>], removals: usize) -> Option<Self> {
        let mut furthest = None;
        if removals > 0
            && let Some(Self { end: (x, y), .. }) = row[removals - 1]
            && x < old.len()
        {
            furthest = Some(((x + 1, y), removals - 1));
        }
        if let Some(&Some(Self { end: (x, y), .. })) = row.get(removals)
            && y < new.len()
        {
            furthest = furthest.max(Some(((x, y + 1), removals)));
        }
        let (start, parent) = furthest?;
        Some(Self::new(old, new, start, parent))
    }
}

/// Adds the matches on the path that gets furthest with [`DEPTH`] edits, and returns its end.
fn search<T: Eq>(old: &[T], new: &[T], from: Match, matches: &mut Vec<Match>) -> Match {
    // Row `d` holds the furthest step for each number of removals among `d` edits.
    let mut rows = vec![vec![Some(Step::new(old, new, from, 0))]];
    for edits in 1..=DEPTH {
        let last = &rows[edits - 1];
        if last.iter().flatten().any(|step| step.end == (old.len(), new.len())) {
            break;
        }
        rows.push((0..=edits).map(|removals| Step::after(old, new, last, removals)).collect());
    }
    let reach = |step: &Option<Step>| step.map(|step| step.end.0 + step.end.1);
    let last = &rows[rows.len() - 1];
    let mut index = (0..last.len()).max_by_key(|&index| reach(&last[index])).unwrap_or(0);
    let end = last[index].map_or((old.len(), new.len()), |step| step.end);
    let first = matches.len();
    for row in rows.iter().rev() {
        let Some(Step { end: (x, y), equal, parent }) = row[index] else { break };
        matches.extend((1..=equal).map(|back| (x - back, y - back)));
        index = parent;
    }
    matches[first..].reverse();
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_common(old: &[u32], new: &[u32]) -> usize {
        match (old, new) {
            ([a, old @ ..], [b, new @ ..]) if a == b => 1 + longest_common(old, new),
            ([_, rest @ ..], [_, others @ ..]) => {
                longest_common(rest, new).max(longest_common(old, others))
            }
            _ => 0,
        }
    }

    #[test]
    fn differences_are_what_lies_between_the_matches() {
        assert_eq!(differences(b"abcd", b"axcde"), [(1..2, 1..2), (4..4, 4..5)]);
    }

    #[test]
    fn matches_are_equal_and_rising_and_the_most_possible_without_anchors() {
        let bits = |number: u32| (0..number.ilog2()).map(|bit| number >> bit & 1).collect();
        let all: Vec<Vec<u32>> = (1..128).map(bits).collect();
        for (old, new) in all.iter().flat_map(|old| all.iter().map(move |new| (old, new))) {
            let matches = align(old, new);
            assert!(matches.iter().all(|&(x, y)| old[x] == new[y]));
            assert!(matches.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1));
            if anchors(old, new).is_empty() {
                assert_eq!(matches.len(), longest_common(old, new), "{old:?} {new:?}");
            }
        }
    }

    #[test]
    fn the_search_resumes_past_its_depth() {
        let old = [0, 1].repeat(2000);
        let new: Vec<u32> = old.chunks(10).flat_map(|chunk| [chunk, &[2]].concat()).collect();
        assert_eq!(align(&old, &new).len(), old.len());
    }
}
