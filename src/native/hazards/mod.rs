//! Races that the dependency marks leave open, and the marks that close them.
//!
//! From Gen12 on the GPU does not wait for a register by itself. An instruction that finishes in
//! order is waited for by its distance in its pipe, and any other by the token that it took. The
//! rules are those by which Intel's compiler (`SWSB_G4IR.cpp`) and assembler (`SWSBSetter.cpp`) set
//! the marks.

mod distances;
mod indirect;
mod marks;
mod mend;
mod pipes;
mod tokens;

use std::fmt::{self, Display, Formatter};

pub use self::mend::{Repair, mend};
use super::flow::Flow;
use super::footprint::{Footprints, Span};
use super::{Distance, Instruction, Opcode, RegisterFile, Token};
use crate::{Error, Result};

/// An instruction that may touch a register before an earlier one is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hazard {
    /// The index of the instruction that does not wait.
    pub instruction: usize,
    /// The index of the one that it should wait for.
    pub earlier: usize,
    /// What the two do.
    pub kind: Kind,
    /// The registers that they share.
    pub span: Span,
    /// The mark that is missing.
    pub wait: Wait,
}

/// How two instructions depend on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The later reads what the earlier writes.
    ReadAfterWrite,
    /// Both write it.
    WriteAfterWrite,
    /// The later writes what the earlier reads.
    WriteAfterRead,
}

/// A mark that waits. It displays as in assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// For an instruction that finishes in order.
    Distance(Distance),
    /// For one that holds a token.
    Token(Token),
    /// No mark can wait for it, because it took no token.
    Impossible,
}

/// The hazards in the reachable blocks of `flow`, in the order of their instructions. An address that is
/// computed at run time is only compared with itself. Code from before Gen12 has none.
///
/// It fails for code whose flow is so tangled that the search would take more than linear time.
///
/// ```
/// use isakit::native::flow::Flow;
/// use isakit::native::{Generation, hazards, text};
///
/// let source = "mov (8|M0) r2.0<1>:d 1:d\nmov (8|M0) r3.0<1>:d r2.0<1;1,0>:d";
/// let code = text::assemble(source, Generation::Xe2)?.code;
/// let found = hazards::find(&Flow::decode(&code, Generation::Xe2, &[0])?)?;
/// assert_eq!(found[0].wait.to_string(), "I@1");
/// # Ok::<(), isakit::Error>(())
/// ```
pub fn find(flow: &Flow) -> Result<Vec<Hazard>> {
    if !has_marks(flow) {
        return Ok(Vec::new());
    }
    let footprints = Footprints::of(flow);
    let search = Search::new(flow, flow.instructions(), &footprints, Care::Certain);
    search.run(&mut |_| true)
}

/// Whether a fragment starts without waiting for the pipes. One that ends its thread runs alone.
pub(super) fn lacks_opening_wait(flow: &Flow) -> bool {
    let instructions = flow.instructions();
    if !has_marks(flow) || instructions.iter().any(Instruction::ends_thread) {
        return false;
    }
    opening(instructions)
        .iter()
        .all(|it| it.swsb.distance.is_none() && it.opcode != Opcode::Illegal)
}

/// The first instruction that is no `sync`, with the `sync`s before it.
fn opening(instructions: &[Instruction]) -> &[Instruction] {
    let first = instructions.iter().position(|it| it.opcode != Opcode::Sync);
    first.map_or(instructions, |first| &instructions[..=first])
}

fn has_marks(flow: &Flow) -> bool {
    flow.instructions().first().is_some_and(|first| first.generation.token_count() > 0)
}

/// Which dependencies count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    /// Those that the code states and every compiler marks.
    Certain,
    /// Also those through addresses that are not known, and those that some compilers mark.
    Possible,
}

/// Decides whether a hazard is kept. The search then goes on as if its mark were there.
type Judge<'a> = &'a mut dyn FnMut(&Hazard) -> bool;

/// Code that is searched for hazards.
struct Search<'a> {
    flow: &'a Flow,
    /// Those of the flow, perhaps with other marks.
    instructions: &'a [Instruction],
    footprints: &'a Footprints,
    care: Care,
    summaries: Vec<Summary>,
}

/// A bit for each register that an instruction may touch. Registers share bits, so this only rules
/// a dependency out.
#[derive(Clone, Copy, Default)]
struct Summary {
    reads: u128,
    writes: u128,
    has_unknown_address: bool,
    /// Whether it writes `cr0`.
    sets_mode: bool,
}

impl Summary {
    /// Whether `later` may depend on it in any way. Few pairs do, and this is one quick test.
    #[inline]
    fn may_share(&self, later: &Self) -> bool {
        self.writes & (later.reads | later.writes) | self.reads & later.writes != 0
            || self.has_unknown_address && later.has_unknown_address
    }
}

impl<'a> Search<'a> {
    fn new(
        flow: &'a Flow,
        instructions: &'a [Instruction],
        footprints: &'a Footprints,
        care: Care,
    ) -> Self {
        let mut search = Self { flow, instructions, footprints, care, summaries: Vec::new() };
        search.summaries = (0..instructions.len()).map(|index| search.summary(index)).collect();
        search
    }

    fn run(&self, judge: Judge<'_>) -> Result<Vec<Hazard>> {
        let Some(mut hazards) = tokens::search(self, judge) else {
            let message = "its flow is too tangled to follow the dependency marks through";
            return Err(Error::unsupported(message));
        };
        distances::search(self, judge, &mut hazards);
        hazards.sort_by_key(|hazard| (hazard.instruction, hazard.earlier));
        hazards.dedup_by_key(|hazard| (hazard.instruction, hazard.earlier));
        Ok(hazards)
    }

    /// Whether a dependency through `span` is left to the marks.
    fn counts(&self, span: &Span, kind: Kind, earlier: usize) -> bool {
        let is_careful = self.care == Care::Possible;
        // The GPU waits for a flag, an accumulator or an address by itself before it reads them.
        let is_overtaken = kind != Kind::ReadAfterWrite
            && matches!(pipes::Unit::of(&self.instructions[earlier]), pipes::Unit::InOrder(_));
        match span.file {
            RegisterFile::General | RegisterFile::Scalar => span.is_certain || is_careful,
            // The compiler marks these in most places, and ships code without in others.
            RegisterFile::Flag | RegisterFile::Accumulator | RegisterFile::Address => {
                is_overtaken && is_careful
            }
            _ => false,
        }
    }

    fn summary(&self, index: usize) -> Summary {
        let footprint = self.footprints.get(index);
        let mut spans = footprint.reads.iter().chain(footprint.writes);
        Summary {
            reads: self.bits(footprint.reads),
            writes: self.bits(footprint.writes),
            has_unknown_address: spans.any(|span| !span.is_certain),
            sets_mode: footprint.writes.first().is_some_and(|it| it.file == RegisterFile::Control),
        }
    }

    fn bits(&self, spans: &[Span]) -> u128 {
        let mut bits = 0;
        for span in spans.iter().filter(|span| span.is_certain || self.care == Care::Possible) {
            bits |= (!u128::MAX.unbounded_shl(span.count.into())).rotate_left(span.first.into());
        }
        bits
    }

    #[inline]
    fn may_share(&self, earlier: usize, later: usize) -> bool {
        self.summaries[earlier].may_share(&self.summaries[later])
    }

    /// The registers through which instruction `later` depends on `earlier` in this way.
    #[inline]
    fn shared(&self, earlier: usize, later: usize, kind: Kind) -> Option<Span> {
        let first = &self.summaries[earlier];
        let second = &self.summaries[later];
        let bits = match kind {
            Kind::ReadAfterWrite => first.writes & second.reads,
            Kind::WriteAfterWrite => first.writes & second.writes,
            Kind::WriteAfterRead => first.reads & second.writes,
        };
        let stated = if bits == 0 { None } else { self.overlap(earlier, later, kind) };
        if stated.is_none() && first.has_unknown_address && second.has_unknown_address {
            return indirect::shared(self, earlier, later, kind);
        }
        stated
    }

    fn overlap(&self, earlier: usize, later: usize, kind: Kind) -> Option<Span> {
        let first = self.footprints.get(earlier);
        let second = self.footprints.get(later);
        let (firsts, seconds) = match kind {
            Kind::ReadAfterWrite => (first.writes, second.reads),
            Kind::WriteAfterWrite => (first.writes, second.writes),
            Kind::WriteAfterRead => (first.reads, second.writes),
        };
        let mut shared = seconds.iter().flat_map(|it| firsts.iter().filter_map(|e| it.overlap(e)));
        shared.find(|span| self.counts(span, kind, earlier))
    }
}

impl Display for Wait {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Distance(Distance { pipe: Some(pipe), count }) => write!(f, "{pipe}@{count}"),
            Self::Distance(Distance { pipe: None, count }) => write!(f, "@{count}"),
            Self::Token(Token { id, mode }) => write!(f, "${id}.{mode}"),
            Self::Impossible => f.write_str("a token"),
        }
    }
}
