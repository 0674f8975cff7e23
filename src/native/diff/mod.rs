//! What really changed between two versions of some code.
//!
//! A recompile renames registers, reorders instructions and moves marks. So instructions are paired
//! by data flow: `pairing` guesses, `verdict` checks each guess, and whatever fails is listed.
//!
//! ```
//! use isakit::native::diff::{Detail, Version, compare};
//! use isakit::native::{Generation, text::assemble};
//!
//! let kernel = |register: &str, value: u32| {
//!     let source = format!(
//!         "mov (8|M0) {register}.0<1>:d 7:w
//!          add (8|M0) r127.0<1>:d {register}.0<8;8,1>:d {value}:w
//!          send (8|M0) null r127 0x27 0x02000010 {{EOT}}"
//!     );
//!     assemble(&source, Generation::Gen9).map(|assembly| assembly.code)
//! };
//! let (old, new) = (kernel("r10", 1)?, kernel("r20", 2)?);
//! let difference = compare(Version::new(&old), Version::new(&new), Generation::Gen9, Detail::Real)?;
//! assert_eq!((difference.removed, difference.added, difference.renamed), (1, 1, 1));
//! # Ok::<(), isakit::Error>(())
//! ```

mod accesses;
mod bytes;
mod code;
mod graph;
mod listing;
mod order;
mod outline;
mod pairing;
mod rewirings;
mod tracer;
mod value_names;
mod values;
mod verdict;

use std::collections::HashMap;
use std::fmt::{self, Display};

pub use self::bytes::byte_ranges;
use self::code::{Code, Kind};
use self::graph::Graph;
use self::listing::Listing;
pub use self::outline::outline;
use self::values::Values;
use self::verdict::{Reason, Verdict};
use super::{Generation, Opcode};
use crate::Result;
use crate::align::{Match, align, longest_rising};
use crate::text::counted;

/// Nobody reads a listing of this many instructions, so it is not worth shortening.
const MANY_CHANGES: usize = 10_000;

/// One version of the code.
#[derive(Clone, Copy, Debug)]
pub struct Version<'a> {
    /// Its bytes.
    pub code: &'a [u8],
    /// The offsets at which other code, or a thread, enters it. 0 is always one.
    pub entries: &'a [usize],
    /// The offsets of the jumps and calls that a linker points at other code.
    pub exits: &'a [usize],
    /// Whether a thread starts in it. In a fragment, any register may bring a value from other code.
    pub is_kernel: bool,
}

impl<'a> Version<'a> {
    /// A kernel that is entered only at its start.
    pub const fn new(code: &'a [u8]) -> Self {
        Self { code, entries: &[], exits: &[], is_kernel: true }
    }
}

/// Which instructions are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Those that do something else.
    #[default]
    Real,
    /// Also those that differ only in registers, order, marks or encoding.
    Exact,
}

/// How two versions differ. It displays as one line of counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// How many old instructions have no equal in the new code.
    pub removed: usize,
    /// How many new instructions have none in the old.
    pub added: usize,
    /// How many more read another value in the same way as one of those, whose line says so.
    pub repeated: usize,
    /// Of the rest, how many use other registers for the same values.
    pub renamed: usize,
    /// How many changed places with instructions that they do not depend on.
    pub reordered: usize,
    /// How many have other dependency marks or another encoding, and `sync`s that came or went.
    pub remarked: usize,
    /// Whether values were followed. If not, another register is a change like any other.
    pub follows_values: bool,
    /// In the old code and in the new, the offsets of the instructions that do something else.
    pub offsets: [Vec<usize>; 2],
    /// A line for each listed instruction, which starts with `-` or `+`.
    pub details: Vec<String>,
    /// The same under the labels of their blocks, with unchanged instructions around them.
    pub listing: Vec<String>,
}

/// Compares two versions, in near-linear time. It fails only if one has more than 2 MiB.
pub fn compare(
    old: Version<'_>,
    new: Version<'_>,
    generation: Generation,
    detail: Detail,
) -> Result<Difference> {
    let old = Code::read(old, generation)?;
    let new = Code::read(new, generation)?;
    let codes = [&old, &new];
    let traced = Values::of(&old).and_then(|before| Some([before, Values::of(&new)?]));
    let follows_values = traced.is_some();
    let values = traced.unwrap_or_else(|| codes.map(Values::of_jumps));
    let mut shapes = HashMap::new();
    let graphs =
        [0, 1].map(|side| Graph::new(codes[side], &values[side], !follows_values, &mut shapes));
    let partners = if follows_values {
        pairing::pair(codes, &graphs)
    } else {
        pairing::pair_in_order(&graphs)
    };
    let mut verdict = verdict::judge(codes, &values, partners);
    // One wrong guess gets all its readers listed, so it pays to take some back.
    for spares_unlisted in [true, false, true] {
        if verdict.size() > MANY_CHANGES {
            break;
        }
        let Some(partners) = pairing::without_doubtful(&verdict, &graphs, spares_unlisted) else {
            continue;
        };
        let other = verdict::judge(codes, &values, partners);
        if other.size() < verdict.size() {
            verdict = other;
        }
    }
    let (details, listing) = Listing::new(codes, &verdict, detail == Detail::Exact).lines();
    let offsets = [0, 1].map(|side| changed_offsets(codes[side], side, &verdict));
    Ok(Difference { follows_values, offsets, details, listing, ..count(codes, &verdict) })
}

fn changed_offsets(code: &Code<'_>, side: usize, verdict: &Verdict) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (number, step) in code.steps.iter().enumerate() {
        let has_changed = match verdict.partners[side][number] {
            Some(partner) => verdict.reasons[[number, partner][side]].is_some(),
            None => true,
        };
        if has_changed && step.kind != Kind::Label {
            offsets.push(code.flow.offset(step.index));
        }
    }
    offsets
}

fn count(codes: [&Code<'_>; 2], verdict: &Verdict) -> Difference {
    let [before, after] = codes;
    let mut same = verdict.pairs();
    same.retain(|&(old, _)| {
        verdict.reasons[old].is_none() && before.steps[old].kind != Kind::Label
    });
    let repeated = verdict.reasons.iter().filter(|&&it| it == Some(Reason::Repeated)).count();
    let [removed, added] = codes.map(|code| {
        code.steps.iter().filter(|step| step.kind != Kind::Label).count() - same.len() - repeated
    });
    let reordered = same.len() - longest_rising(&same).len();
    let mut difference =
        Difference { removed, added, repeated, reordered, ..Difference::default() };
    for (old, new) in same {
        if before.shape(old, true) != after.shape(new, true) {
            difference.renamed += 1;
        } else if !is_identical(codes, (before.steps[old].index, after.steps[new].index)) {
            difference.remarked += 1;
        }
    }
    let [old, new]: [Vec<_>; 2] =
        codes.map(|code| code.waits.iter().map(|&index| code.bytes(index)).collect());
    difference.remarked += old.len().max(new.len()) - align(&old, &new).len();
    difference
}

/// Whether two instructions have the same bits, but for the distance of a jump.
fn is_identical([before, after]: [&Code<'_>; 2], (old, new): Match) -> bool {
    let jump = before.flow.instructions()[old];
    let mut other = after.flow.instructions()[new];
    if jump.opcode == Opcode::Illegal || jump.sources == other.sources {
        return before.bytes(old) == after.bytes(new);
    }
    for (source, own) in other.sources.iter_mut().zip(jump.sources.iter()) {
        if source.data_type().is_none() {
            *source = *own;
        }
    }
    jump.says_the_same(&other)
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.renamed, "with other registers"),
            (self.reordered, "reordered"),
            (self.remarked, "with other marks or encodings"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let rest = Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))).join(", ");
        if self.removed + self.added == 0 && rest.is_empty() {
            return f.write_str("the same instructions, with other padding or positions");
        }
        if self.removed + self.added == 0 {
            return write!(f, "only renaming and scheduling differ: {rest}");
        }
        write!(f, "{} removed, {} added", counted(self.removed, "instruction"), self.added)?;
        if self.repeated > 0 {
            write!(f, ", and {} more rewired like them", self.repeated)?;
        }
        if !rest.is_empty() {
            write!(f, "; otherwise the same: {rest}")?;
        }
        if !self.follows_values {
            f.write_str("; its values cannot be followed, so other registers count as changes")?;
        }
        Ok(())
    }
}
