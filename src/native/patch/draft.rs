//! Code whose positions are still open: lines that name each other, and then their bytes.

use super::jumps::{set_target, targets};
use super::ties::UIP;
use crate::native::lineup::Code;
use crate::native::{
    Anchor, AnchorKind, Bytes, CACHE_LINE, COMPACTED_SIZE, FULL_SIZE, Function, Generation,
    Instruction, LENGTHENING_ROUNDS, Opcode, Options, Swsb, SyncFunction, text,
};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Draft {
    pub lines: Vec<Line>,
    /// Each anchor that has a place in the new code.
    pub anchors: Vec<(Anchor, Target)>,
    /// The bytes that a thread runs after the last line.
    pub closing_syncs: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Line {
    bytes: Vec<u8>,
    pub instruction: Option<Instruction>,
    /// The index of the old instruction that it is.
    pub origin: Option<usize>,
    /// By source. A distance that has none stays as it is.
    pub targets: [Option<Target>; 2],
    /// Whether the driver fills in its distance.
    pub is_linked: bool,
    /// The bytes before it that a thread which arrives here skips.
    padding: Vec<u8>,
    /// The bytes before it that such a thread runs.
    pub syncs: Vec<u8>,
}

/// A place in code that does not depend on the sizes of instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// The line with this index.
    Line(usize),
    /// So many bytes from the start, whatever is there.
    FromStart(i64),
    /// So many bytes past the last instruction.
    FromEnd(i64),
}

/// The bytes of a draft.
pub(super) struct Layout {
    pub code: Vec<u8>,
    /// Where a thread arrives at each line.
    arrivals: Vec<usize>,
    /// Where each line's own instruction starts.
    pub instructions: Vec<usize>,
    /// Where the last line ends.
    end: usize,
}

impl Target {
    /// There is none inside an instruction.
    pub fn at(offset: i64, code: &Code<'_>) -> Option<Self> {
        if offset < 0 {
            Some(Self::FromStart(offset))
        } else if offset >= code.end as i64 {
            Some(Self::FromEnd(offset - code.end as i64))
        } else {
            code.index_at(offset).map(Self::Line)
        }
    }
}

impl Layout {
    pub fn offset(&self, target: Target) -> i64 {
        match target {
            Target::Line(index) => self.arrivals[index] as i64,
            Target::FromStart(offset) => offset,
            Target::FromEnd(0) => self.end as i64,
            Target::FromEnd(offset) => self.code.len() as i64 + offset,
        }
    }
}

impl Line {
    /// Makes it say `instruction`.
    pub fn encode(&mut self, mut instruction: Instruction) -> Result<()> {
        let bytes = encode(&instruction)?;
        instruction.options.set(Options::COMPACTED, bytes.len() == COMPACTED_SIZE);
        self.bytes = bytes.to_vec();
        self.instruction = Some(instruction);
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn is(&self, opcode: Opcode) -> bool {
        self.instruction.is_some_and(|instruction| instruction.opcode == opcode)
    }

    pub fn is_jump(&self) -> bool {
        self.instruction.is_some_and(|instruction| instruction.opcode.is_jump())
    }

    fn is_filler(&self) -> bool {
        self.instruction.is_some_and(|instruction| {
            let is_plain = instruction.swsb == Swsb::NONE && instruction.predicate.is_none();
            is_plain && (instruction.opcode == Opcode::Nop || is_short_filler(&instruction))
        })
    }
}

impl Draft {
    /// Every jump goes where its bytes say.
    pub fn of(code: &Code<'_>, origins: &[Option<usize>]) -> Self {
        let mut lines = Vec::new();
        for (item, &origin) in code.items.iter().zip(origins) {
            let offsets = item.instruction.map_or([None; 2], |it| targets(&it, item.offset));
            lines.push(Line {
                bytes: item.bytes.to_vec(),
                instruction: item.instruction,
                origin,
                targets: offsets.map(|offset| Target::at(offset?, code)),
                is_linked: false,
                padding: Vec::new(),
                syncs: Vec::new(),
            });
        }
        Self { lines, anchors: Vec::new(), closing_syncs: Vec::new() }
    }

    /// Gives unchanged lines their old bits, which text from Intel's disassembler leaves out.
    pub fn keep_bits(&mut self, old: &Code<'_>) {
        for line in &mut self.lines {
            let Some(item) = line.origin.map(|origin| &old.items[origin]) else { continue };
            let (Some(before), Some(after)) = (item.instruction, line.instruction) else {
                continue;
            };
            if line.bytes == item.bytes || after.plain_bits().ok() != after.original {
                continue;
            }
            let kept = Instruction { original: before.original, ..after };
            if let Some(bits) = kept.kept_bits() {
                line.bytes = bits.to_le_bytes()[..line.size()].to_vec();
                line.instruction = Some(kept);
            }
        }
    }

    /// The bytes, with every target filled in.
    pub fn lay_out(&mut self) -> Result<Layout> {
        for round in 0.. {
            let layout = self.join();
            let mut is_settled = true;
            for (line, &offset) in self.lines.iter_mut().zip(&layout.instructions) {
                let Some(old) = line.instruction.filter(|_| line.targets != [None; 2]) else {
                    continue;
                };
                let mut new = old;
                for (source, target) in line.targets.into_iter().enumerate() {
                    let place = match target {
                        // Its channels go on behind what it names, so that cannot be a `sync`.
                        Some(Target::Line(end)) if (old.opcode, source) == (Opcode::Break, UIP) => {
                            layout.instructions[end] as i64
                        }
                        Some(target) => layout.offset(target),
                        None => continue,
                    };
                    set_target(&mut new, source, offset, place)?;
                }
                if round > LENGTHENING_ROUNDS {
                    new.options.set(Options::COMPACTED, false);
                }
                if new != old {
                    line.encode(new)?;
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
        Ok(self.join())
    }

    fn join(&self) -> Layout {
        let mut layout =
            Layout { code: Vec::new(), arrivals: Vec::new(), instructions: Vec::new(), end: 0 };
        for line in &self.lines {
            layout.code.extend(&line.padding);
            layout.arrivals.push(layout.code.len());
            layout.code.extend(&line.syncs);
            layout.instructions.push(layout.code.len());
            layout.code.extend(&line.bytes);
        }
        layout.end = layout.code.len();
        layout.code.extend(&self.closing_syncs);
        layout
    }

    /// The indexes of the anchors that are entries, and are not where they can be.
    pub fn misplaced_entries(&self, layout: &Layout) -> Vec<usize> {
        let mut misplaced = Vec::new();
        for (index, (anchor, target)) in self.anchors.iter().enumerate() {
            let offset = layout.offset(*target) as usize;
            let has_left = anchor.fixed_because.is_some() && offset != anchor.position;
            if is_aligned_entry(anchor) && (has_left || !offset.is_multiple_of(CACHE_LINE)) {
                misplaced.push(index);
            }
        }
        misplaced
    }

    /// Removes the `nop`s that only fill the room before each of these anchors.
    pub fn remove_padding_before(&mut self, anchors: &[usize]) {
        for &anchor in anchors {
            let Target::Line(end) = self.anchors[anchor].1 else { continue };
            let count = self.lines[..end].iter().rev().take_while(|line| line.is_filler()).count();
            self.lines.drain(end - count..end);
            let of_jumps = self.lines.iter_mut().flat_map(|line| line.targets.iter_mut().flatten());
            for target in of_jumps.chain(self.anchors.iter_mut().map(|(_, target)| target)) {
                if let Target::Line(index) = target {
                    *index = (*index).min(end - count) + index.saturating_sub(end);
                }
            }
        }
    }

    /// Pads before each of these anchors, up to its old position or else to the next cache line.
    pub fn pad_before(&mut self, anchors: &[usize], generation: Option<Generation>) -> Result<()> {
        let Some(generation) = generation else { return Ok(()) };
        for &anchor in anchors {
            let (Anchor { position, .. }, Target::Line(index)) = self.anchors[anchor] else {
                continue;
            };
            let offset = self.lay_out()?.arrivals[index];
            let size = offset.next_multiple_of(CACHE_LINE).max(position) - offset;
            let mut filler = "nop\n".repeat(size / FULL_SIZE);
            if !size.is_multiple_of(FULL_SIZE) && generation.token_count() > 0 {
                filler += SHORT_FILLER;
            }
            self.lines[index].padding.extend(text::assemble(&filler, generation)?.code);
        }
        Ok(())
    }
}

pub(super) fn encode(instruction: &Instruction) -> Result<Bytes> {
    instruction.encode().map_err(|fault| {
        Error::does_not_fit(format!("a `{}` cannot follow the edit: {fault}", instruction.opcode))
    })
}

/// A `nop` has no compact form.
const SHORT_FILLER: &str = "sync.nop null {Compacted}";

fn is_short_filler(instruction: &Instruction) -> bool {
    instruction.function == Function::Sync(SyncFunction::Nop)
}

pub(super) fn is_aligned_entry(anchor: &Anchor) -> bool {
    anchor.kind == AnchorKind::Entry && anchor.position.is_multiple_of(CACHE_LINE)
}
