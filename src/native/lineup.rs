//! Which instruction of edited code is which of the old code.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;

use super::{Encoded, Generation, Instruction, Opcode, Operand, Options, Swsb, split_padding};
use crate::align::align;

/// Code, an instruction at a time.
pub(super) struct Code<'a> {
    pub items: Vec<Item<'a>>,
    /// Where the last instruction ends.
    pub end: usize,
    pub padding: &'a [u8],
}

pub(super) struct Item<'a> {
    pub offset: usize,
    pub bytes: &'a [u8],
    /// There is none if the bytes do not decode, or their GPU is not known.
    pub instruction: Option<Instruction>,
}

impl<'a> Code<'a> {
    pub fn read(code: &'a [u8], generation: Option<Generation>) -> Self {
        let (body, padding) = split_padding(code);
        let mut items = Vec::new();
        for (offset, bytes) in super::split(body) {
            let instruction = generation.and_then(|it| Instruction::decode(bytes, it).ok());
            items.push(Item { offset, bytes, instruction });
        }
        Self { items, end: body.len(), padding }
    }

    /// The index of the instruction at `offset`. The end of the code has the one after the last.
    pub fn index_at(&self, offset: i64) -> Option<usize> {
        let offset = usize::try_from(offset).ok()?;
        if offset == self.end {
            return Some(self.items.len());
        }
        self.instruction_at(offset)
    }

    /// The same, but there is none at the end.
    pub fn instruction_at(&self, offset: usize) -> Option<usize> {
        self.items.binary_search_by_key(&offset, |item| item.offset).ok()
    }

    pub fn offset(&self, index: usize) -> usize {
        self.items.get(index).map_or(self.end, |item| item.offset)
    }
}

/// How alike two instructions must be to pair, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Same,
    ButForTargets,
    ButForMarks,
    SameDestination,
    SameOpcode,
}

impl Item<'_> {
    pub fn opcode(&self) -> u8 {
        Encoded(self.bytes).opcode()
    }

    pub fn is(&self, opcode: Opcode) -> bool {
        self.instruction.is_some_and(|instruction| instruction.opcode == opcode)
    }

    /// Whether both say the same, wherever they jump.
    pub fn is_like(&self, other: &Self) -> bool {
        self.key(Likeness::ButForTargets) == other.key(Likeness::ButForTargets)
    }

    /// What it says apart from its marks, as a number.
    pub fn key_without_marks(&self) -> u64 {
        self.key(Likeness::ButForMarks)
    }

    fn key(&self, likeness: Likeness) -> u64 {
        let Some(mut instruction) = self.instruction else {
            return match likeness {
                Likeness::SameDestination | Likeness::SameOpcode => hash(self.opcode()),
                _ => hash(self.bytes),
            };
        };
        instruction.original = None;
        for source in instruction.sources.iter_mut() {
            if let Operand::Target(distance) = source
                && likeness != Likeness::Same
            {
                *distance = 0;
            }
        }
        match likeness {
            Likeness::Same | Likeness::ButForTargets => hash(instruction),
            Likeness::ButForMarks => {
                instruction.swsb = Swsb::NONE;
                instruction.options.set(Options::COMPACTED, false);
                hash(instruction)
            }
            Likeness::SameDestination => hash((instruction.opcode, instruction.destination)),
            Likeness::SameOpcode => hash(instruction.opcode),
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Two versions of some code, with their instructions paired.
#[derive(Clone)]
pub(super) struct Lineup {
    /// For each old instruction, the new one that it has become.
    pub heirs: Vec<Option<usize>>,
    /// For each new instruction, the old one that it was.
    pub origins: Vec<Option<usize>>,
    /// Whether instructions were only added, or only removed.
    pub is_splice: bool,
    /// The old and the new index of those that are unchanged and in their old order.
    pub unchanged: Vec<(usize, usize)>,
}

/// Some old instructions, and those that took their place.
type Gap = (Range<usize>, Range<usize>);

impl Lineup {
    /// Pairs what is unchanged, then what has moved, then what was changed in its place.
    /// The `known` pairs are taken as they are.
    pub fn of(old: &Code<'_>, new: &Code<'_>, known: &[(usize, usize)]) -> Self {
        let mut lineup = Self {
            heirs: vec![None; old.items.len()],
            origins: vec![None; new.items.len()],
            is_splice: false,
            unchanged: Vec::new(),
        };
        for &(before, after) in known {
            lineup.pair(before, after);
        }
        let whole = (0..old.items.len(), 0..new.items.len());
        let mut exact = lineup.clone();
        let exact_gaps = exact.narrow(old, new, vec![whole.clone()], Likeness::Same);
        let mut gaps = lineup.narrow(old, new, vec![whole], Likeness::ButForTargets);
        // Where no distance was adjusted, distances tell jumps apart that are otherwise alike.
        if exact.pairs().count() >= lineup.pairs().count() {
            lineup = exact;
            gaps = exact_gaps;
        }
        lineup.unchanged = lineup.pairs().collect();
        lineup.is_splice = !lineup.heirs.contains(&None) || !lineup.origins.contains(&None);
        lineup.pair_moved(old, new);
        for likeness in [Likeness::ButForMarks, Likeness::SameDestination, Likeness::SameOpcode] {
            gaps = lineup.narrow(old, new, gaps, likeness);
        }
        lineup
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.heirs.iter().enumerate().filter_map(|(old, heir)| Some((old, (*heir)?)))
    }

    /// Whether three in four instructions of the shorter version are unchanged.
    pub fn is_close(&self) -> bool {
        4 * self.unchanged.len() >= 3 * self.heirs.len().min(self.origins.len())
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.heirs[old] = Some(new);
        self.origins[new] = Some(old);
    }

    /// Pairs what is alike within each gap, and returns the gaps that are left.
    fn narrow(
        &mut self,
        old: &Code<'_>,
        new: &Code<'_>,
        gaps: Vec<Gap>,
        likeness: Likeness,
    ) -> Vec<Gap> {
        let mut left = Vec::new();
        for (before, after) in gaps {
            let old_free = Vec::from_iter(before.clone().filter(|&it| self.heirs[it].is_none()));
            let new_free = Vec::from_iter(after.clone().filter(|&it| self.origins[it].is_none()));
            let old_keys = Vec::from_iter(old_free.iter().map(|&it| old.items[it].key(likeness)));
            let new_keys = Vec::from_iter(new_free.iter().map(|&it| new.items[it].key(likeness)));
            let mut from = (before.start, after.start);
            for (x, y) in matches(&old_keys, &new_keys) {
                self.pair(old_free[x], new_free[y]);
                left.push((from.0..old_free[x], from.1..new_free[y]));
                from = (old_free[x] + 1, new_free[y] + 1);
            }
            left.push((from.0..before.end, from.1..after.end));
        }
        left.retain(|(before, after)| !before.is_empty() && !after.is_empty());
        left
    }

    /// Pairs each instruction that is left over exactly once on each side.
    fn pair_moved(&mut self, old: &Code<'_>, new: &Code<'_>) {
        let arrivals = unique_leftovers(new, &self.origins);
        for (key, before) in unique_leftovers(old, &self.heirs) {
            if let (Some(before), Some(&Some(after))) = (before, arrivals.get(&key)) {
                self.pair(before, after);
            }
        }
    }

    /// Where a thread that arrived at an old instruction arrives now: at its heir, or else at the
    /// new instruction that took its place.
    pub fn successor(&self, old: usize) -> Option<usize> {
        if let Some(heir) = self.heirs[old] {
            return Some(heir);
        }
        let place = match old.checked_sub(1) {
            Some(previous) => self.heirs[previous]? + 1,
            None => 0,
        };
        Some(place).filter(|&place| self.origins.get(place) == Some(&None))
    }
}

/// Repeated instructions line up in several ways. Nothing has moved if that explains as much.
fn matches(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let equal = (0..old.len().min(new.len())).filter(|&index| old[index] == new[index]);
    let in_place = Vec::from_iter(equal.map(|index| (index, index)));
    let shifted = align(old, new);
    if shifted.len() > in_place.len() { shifted } else { in_place }
}

/// The unpaired instructions by what they say. One that is repeated has no index.
fn unique_leftovers(code: &Code<'_>, partners: &[Option<usize>]) -> HashMap<u64, Option<usize>> {
    let mut leftovers = HashMap::new();
    for (index, item) in code.items.iter().enumerate() {
        if partners[index].is_none() {
            let place = leftovers.entry(item.key(Likeness::ButForTargets));
            place.and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    leftovers
}
