//! Guesses which step of the new code each step of the old has become.
//!
//! Labels and jumps are lined up first, and cut both versions into regions. Within a region, steps
//! with the most alike surroundings pair first, and each pair pairs its neighbours in the data flow.

use super::code::{Code, Kind};
use super::graph::{DEEPEST, Graph, Link, WHOLE, mix};
use super::verdict::Verdict;
use crate::align::{Match, align};

/// How far the surroundings must agree, towards the inputs and towards the results.
const LIKENESSES: [(usize, usize); 11] = [
    (WHOLE, WHOLE),
    (DEEPEST, DEEPEST),
    (3, 3),
    (WHOLE, 1),
    (2, 2),
    (WHOLE, 0),
    (1, 1),
    (0, 3),
    (2, 0),
    (0, 1),
    (1, 0),
];

/// For the old and the new version, each step's partner in the other.
pub(super) type Partners = [Vec<Option<usize>>; 2];

pub(super) fn pair(codes: [&Code<'_>; 2], graphs: &[Graph; 2]) -> Partners {
    let mut pairing = Pairing {
        graphs,
        partners: codes.map(|code| vec![None; code.steps.len()]),
        regions: Default::default(),
        keys: Default::default(),
    };
    pairing.pair_control_flow(codes);
    for likeness in LIKENESSES {
        pairing.require(likeness);
        pairing.pair_unique();
        if likeness == (WHOLE, WHOLE) {
            pairing.pair_twins();
        }
    }
    for likeness in [(2, 2), (1, 1), (1, 0), (0, 1), (0, 0)] {
        pairing.require(likeness);
        pairing.pair_by_position();
        pairing.pair_twins();
    }
    pairing.partners
}

/// For code whose data flow is not known, so that nothing may move.
pub(super) fn pair_in_order([before, after]: &[Graph; 2]) -> Partners {
    let mut partners = [vec![None; before.shapes.len()], vec![None; after.shapes.len()]];
    for (old, new) in align(&before.shapes, &after.shapes) {
        partners[0][old] = Some(new);
        partners[1][new] = Some(old);
    }
    partners
}

/// The partners without the pairs that most of their readers disown, unless there is none such. A
/// pair that is not listed goes only if `spares_unlisted` is off, and several readers disown it.
pub(super) fn without_doubtful(
    verdict: &Verdict,
    graphs: &[Graph; 2],
    spares_unlisted: bool,
) -> Option<Partners> {
    let mut partners = verdict.partners.clone();
    for (old, new) in verdict.pairs() {
        let mut readers = Vec::new();
        for (side, step) in [(0, old), (1, new)] {
            let mut own = Vec::new();
            for &(reader, operand) in &graphs[side].readers[step] {
                let partner = verdict.partners[side][reader];
                own.extend(partner.map(|partner| ([reader, partner][side], operand)));
            }
            own.sort_unstable();
            own.dedup();
            readers.extend(own);
        }
        readers.sort_unstable();
        let dissent = readers.chunk_by(|a, b| a == b).filter(|it| it.len() == 1).count();
        let is_free = verdict.reasons[old].is_some() || !spares_unlisted && dissent > 2;
        if is_free && 2 * dissent > readers.len() {
            partners[0][old] = None;
            partners[1][new] = None;
        }
    }
    Some(partners).filter(|partners| *partners != verdict.partners)
}

struct Pairing<'a> {
    graphs: &'a [Graph; 2],
    partners: Partners,
    regions: [Vec<u64>; 2],
    /// What two steps must share to be paired now.
    keys: [Vec<u64>; 2],
}

impl Pairing<'_> {
    fn join(&mut self, (old, new): Match) {
        self.partners[0][old] = Some(new);
        self.partners[1][new] = Some(old);
    }

    fn pair_control_flow(&mut self, codes: [&Code<'_>; 2]) {
        let orders = [0, 1].map(|side| sorted_blocks(codes[side], &self.graphs[side].shapes));
        let [old, new]: [Vec<u64>; 2] = [0, 1]
            .map(|side| orders[side].iter().map(|&step| self.graphs[side].shapes[step]).collect());
        for (old, new) in align(&old, &new) {
            if is_control_flow(codes[0], orders[0][old]) {
                self.join((orders[0][old], orders[1][new]));
            }
        }
        for (partners, regions) in self.partners.iter().zip(&mut self.regions) {
            let mut region = 0;
            for partner in partners {
                region += u64::from(partner.is_some());
                regions.push(region);
            }
        }
    }

    /// Sets the keys, and lets the pairs so far pair the neighbours that now agree.
    fn require(&mut self, (back, ahead): (usize, usize)) {
        for (side, graph) in self.graphs.iter().enumerate() {
            let hashes = graph.ancestry[back].iter().zip(&graph.posterity[ahead]);
            let keys = hashes.zip(&self.regions[side]).map(|((&a, &b), &it)| mix(mix(a, b), it));
            self.keys[side] = keys.collect();
        }
        let pairs = self.partners[0].iter().enumerate();
        self.spread(pairs.filter_map(|(old, new)| Some((old, (*new)?))).collect());
    }

    fn pair_unique(&mut self) {
        let groups = groups([0, 1].map(|side| self.unpaired(side)));
        let pairs = Vec::from_iter(groups.iter().filter_map(only_pair));
        let joined = pairs.into_iter().filter(|&pair| self.try_join(pair)).collect();
        self.spread(joined);
    }

    /// Pairs steps that nothing tells apart in their order. The last go first, since a reader
    /// settles which twin it reads, and a writer does not settle which twin reads it.
    fn pair_twins(&mut self) {
        let groups = groups([0, 1].map(|side| self.unpaired(side)));
        let mut groups =
            Vec::from_iter(groups.into_iter().filter(|[old, new]| old.len() == new.len()));
        groups.sort_by_key(|[old, _]| old.last().copied());
        for [mut old, mut new] in groups.into_iter().rev() {
            while let Some(pair) =
                self.pop_unpaired(0, &mut old).zip(self.pop_unpaired(1, &mut new))
            {
                if self.try_join(pair) {
                    self.spread(vec![pair]);
                }
            }
        }
    }

    fn pop_unpaired(&self, side: usize, steps: &mut Vec<usize>) -> Option<usize> {
        std::iter::from_fn(|| steps.pop()).find(|&step| self.partners[side][step].is_none())
    }

    fn pair_by_position(&mut self) {
        let mut sequences = [Vec::new(), Vec::new()];
        for (side, sequence) in sequences.iter_mut().enumerate() {
            for (step, partner) in self.partners[side].iter().enumerate() {
                let pair = partner.map(|partner| [step, partner][side]);
                sequence.push(pair.ok_or(self.keys[side][step]));
            }
        }
        for pair in align(&sequences[0], &sequences[1]).into_iter().rev() {
            if self.try_join(pair) {
                self.spread(vec![pair]);
            }
        }
    }

    fn try_join(&mut self, (old, new): Match) -> bool {
        let is_free = self.partners[0][old].is_none() && self.partners[1][new].is_none();
        let fits = is_free && self.graphs[0].shapes[old] == self.graphs[1].shapes[new];
        if fits {
            self.join((old, new));
        }
        fits
    }

    /// Pairs the steps that the `waiting` pairs read, or are read by, in the same way.
    fn spread(&mut self, mut waiting: Vec<Match>) {
        let [before, after] = self.graphs;
        while let Some((old, new)) = waiting.pop() {
            let writers = [&before.writers[old], &after.writers[new]];
            let readers = [&before.readers[old], &after.readers[new]];
            for links in [writers, readers] {
                let groups = groups([0, 1].map(|side| self.unpaired_among(side, links[side])));
                let pairs = groups.iter().filter_map(only_pair);
                waiting.extend(pairs.filter(|&pair| self.try_join(pair)));
            }
        }
    }

    fn unpaired(&self, side: usize) -> Vec<(u64, usize)> {
        let steps = self.keys[side].iter().copied().zip(0..);
        steps.filter(|&(_, step)| self.partners[side][step].is_none()).collect()
    }

    fn unpaired_among(&self, side: usize, links: &[Link]) -> Vec<(u64, usize)> {
        let links = links.iter().filter(|&&(step, _)| self.partners[side][step].is_none());
        links.map(|&(step, operand)| (mix(self.keys[side][step], operand), step)).collect()
    }
}

/// The old and the new steps of each key that both versions have.
fn groups([mut old, mut new]: [Vec<(u64, usize)>; 2]) -> Vec<[Vec<usize>; 2]> {
    for steps in [&mut old, &mut new] {
        steps.sort_unstable();
        steps.dedup();
    }
    let mut groups = Vec::new();
    for group in old.chunk_by(|a, b| a.0 == b.0) {
        let start = new.partition_point(|&(key, _)| key < group[0].0);
        let end = new.partition_point(|&(key, _)| key <= group[0].0);
        if start < end {
            groups.push([group, &new[start..end]].map(|it| it.iter().map(|it| it.1).collect()));
        }
    }
    groups
}

fn only_pair([old, new]: &[Vec<usize>; 2]) -> Option<Match> {
    match (&old[..], &new[..]) {
        (&[old], &[new]) => Some((old, new)),
        _ => None,
    }
}

fn is_control_flow(code: &Code<'_>, step: usize) -> bool {
    code.steps[step].kind == Kind::Label || code.instruction(step).opcode.is_jump()
}

/// The steps, with those of each block sorted by shape, so that their order does not count.
fn sorted_blocks(code: &Code<'_>, shapes: &[u64]) -> Vec<usize> {
    let mut steps = Vec::from_iter(0..shapes.len());
    for block in steps.split_mut(|&step| is_control_flow(code, step)) {
        block.sort_by_key(|&step| shapes[step]);
    }
    steps
}
