//! Dependencies through an address that is not known, but is the same for both instructions.

use std::ops::Range;

use super::{Kind, Search};
use crate::native::footprint::Span;
use crate::native::{Address, Instruction, Operand, RegisterFile, RegisterOperand};

/// No pipe holds more instructions, and the bound keeps the search linear.
const FARTHEST: usize = 32;

/// The registers, none of them certain, if `later` is sure to depend on `earlier` in this way.
pub(super) fn shared(
    search: &Search<'_>,
    earlier: usize,
    later: usize,
    kind: Kind,
) -> Option<Span> {
    let is_near = earlier < later && later - earlier <= FARTHEST;
    if !is_near || search.flow.block_of(earlier) != search.flow.block_of(later) {
        return None;
    }
    let first = &search.instructions[earlier];
    let second = &search.instructions[later];
    for one in operands(first, kind != Kind::WriteAfterRead) {
        for other in operands(second, kind != Kind::ReadAfterWrite) {
            if one.overlaps(&other) && !is_rewritten(search, one.word, earlier..later) {
                let footprint = search.footprints.get(later);
                let mut spans = footprint.reads.iter().chain(footprint.writes);
                return spans.find(|span| !span.is_certain).copied();
            }
        }
    }
    None
}

/// An operand that lies at some distance from the address in one word of `a0`.
struct Relative<'a> {
    word: u8,
    offset: i16,
    operand: &'a RegisterOperand,
    channels: usize,
}

/// The destination of `instruction`, or else its sources.
fn operands(instruction: &Instruction, is_written: bool) -> impl Iterator<Item = Relative<'_>> {
    let destination = instruction.destination.iter().filter(move |_| is_written);
    let sources = instruction.sources.iter().filter(move |_| !is_written);
    destination.chain(sources.filter_map(Operand::as_register)).filter_map(|operand| {
        let Address::Indirect { subregister, offset } = operand.address else { return None };
        // Without this stride, each row has an address of its own.
        operand.region.vertical_stride?;
        let channels = instruction.execution_size.into();
        Some(Relative { word: subregister, offset, operand, channels })
    })
}

impl Relative<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.word == other.word
            && self.elements().any(|one| {
                other.elements().any(|other| one.start < other.end && other.start < one.end)
            })
    }

    /// The bytes of each channel, from the address on.
    fn elements(&self) -> impl Iterator<Item = Range<i64>> {
        let size = self.operand.data_type.size() as i64;
        (0..self.channels).map(move |channel| {
            let start = i64::from(self.offset) + size * self.operand.region.element(channel) as i64;
            start..start + size
        })
    }
}

fn is_rewritten(search: &Search<'_>, word: u8, instructions: Range<usize>) -> bool {
    let bytes = 0b11u64.unbounded_shl(2 * u32::from(word));
    let mut writes = instructions.flat_map(|index| search.footprints.get(index).writes);
    writes.any(|span| span.file == RegisterFile::Address && span.mask & bytes != 0)
}
