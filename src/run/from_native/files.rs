//! Where each register file, and the memory that a thread has to itself, lies in its bytes.

use super::send::{INDIRECT_DATA_ADDRESS, SCRATCH_ADDRESS};
use crate::gpu::Generation;
use crate::native::RegisterFile;
use crate::run::layout::{Builtin, Layout, NoiseKey, Preload};
use crate::run::number::LANES;
use crate::run::op::Pointer;
use crate::{Error, Result};

/// The flag registers that code can name.
pub(super) const FLAGS: usize = 4;
/// One more, for the steps of one instruction.
pub(super) const SPARE_FLAG: usize = FLAGS;
/// An accumulator has more bits than its type says, so each of its bytes takes this many.
pub(super) const ACCUMULATOR_SCALE: usize = 4;
/// The most registers that a list in `s0` gathers.
const MOST_GATHERED: usize = 32;

/// What a launch decides.
pub(in crate::run) struct Sizes {
    pub registers: usize,
    pub indirect_data: usize,
    pub scratch: usize,
    pub private: usize,
}

#[derive(Clone, Copy)]
pub(in crate::run) struct Files {
    pub generation: Generation,
    pub general: Pointer,
    pub address: Pointer,
    pub accumulator: Pointer,
    /// A copy of the flags, for an instruction that has one as an operand.
    pub flags: Pointer,
    /// A copy of the execution mask, likewise.
    pub channel_enable: Pointer,
    pub control: Pointer,
    /// All zeros but the dispatch mask: each thread runs as the first of the first EU.
    pub state: Pointer,
    pub message: Pointer,
    pub notification: Pointer,
    pub scalar: Pointer,
    /// A result on its way to several places.
    pub temporary: Pointer,
    /// A payload whose registers `s0` lists.
    pub gathered: Pointer,
    /// The arguments that the code loads by itself.
    pub indirect_data: Pointer,
    pub scratch: Pointer,
    pub private: Pointer,
}

impl Files {
    pub fn new(generation: Generation, sizes: &Sizes, layout: &mut Layout) -> Result<Self> {
        let register = generation.register_size();
        let most = usize::from(generation.register_count(RegisterFile::General));
        if !(1..=most).contains(&sizes.registers) {
            let message = format!("a thread has 1 to {most} registers, not {}", sizes.registers);
            return Err(Error::does_not_fit(message));
        }
        layout.flags.extend((0..=SPARE_FLAG as u8).map(|flag| NoiseKey::of(&[b'f', flag])));
        let accumulators = usize::from(generation.register_count(RegisterFile::Accumulator)).min(8);
        let gathered = if generation >= Generation::Xe3 { MOST_GATHERED * register } else { 0 };

        let address_size = if generation >= Generation::Xe3P { 64 } else { 32 };
        let address = layout.allocate_undefined(address_size, b"a0")?;
        let accumulator =
            layout.allocate_undefined(accumulators * register * ACCUMULATOR_SCALE, b"acc")?;
        let flags = layout.allocate(4 * FLAGS)?;
        let channel_enable = layout.allocate(4)?;
        let control = layout.allocate(16)?;
        let state = layout.allocate(16)?;
        let message = layout.allocate(16)?;
        let notification = layout.allocate(12)?;
        let scalar = layout.allocate_undefined(64, b"s0")?;
        let temporary = layout.allocate(8 * LANES)?;
        let gathered = layout.allocate(gathered)?;
        let indirect_data = layout.allocate(sizes.indirect_data)?;
        // Shortcuts load whole vectors, which is faster where they are aligned.
        layout.allocate(layout.bytes.next_multiple_of(64) - layout.bytes)?;
        let header = layout.allocate(register)?;
        layout.control_register = control.base as usize;
        layout.written_end = layout.bytes;

        layout.allocate_undefined((sizes.registers - 1) * register, b"r")?;
        Ok(Self {
            generation,
            general: Pointer { size: (sizes.registers * register) as u32, ..header },
            address,
            accumulator,
            flags,
            channel_enable,
            control,
            state,
            message,
            notification,
            scalar,
            temporary,
            gathered,
            indirect_data,
            scratch: layout.allocate_undefined(sizes.scratch, b"scratch")?,
            private: layout.allocate_undefined(sizes.private, b"private")?,
        })
    }

    pub fn register_size(&self) -> usize {
        self.generation.register_size()
    }

    /// A word of `r0`.
    pub fn header(&self, word: i64) -> Pointer {
        self.general.plus(4 * word)
    }

    /// Has `r0` say where the indirect data and scratch space are.
    pub fn point_to_memory(&self, layout: &mut Layout) {
        for (word, address) in [(0, INDIRECT_DATA_ADDRESS), (5, SCRATCH_ADDRESS)] {
            let value = Builtin::Constant(address);
            layout.preloads.push(Preload { value, pointer: self.header(word), size: 4 });
        }
    }

    /// Says where `pointer` points.
    pub fn describe(&self, pointer: Pointer) -> String {
        let start = i64::from(pointer.base) + i64::from(pointer.offset);
        let areas = [
            (self.private, "private memory"),
            (self.scratch, "scratch space"),
            (self.indirect_data, "the indirect data"),
        ];
        for (area, name) in areas {
            if area.range_of_all().contains(&(pointer.base as usize)) {
                return format!("offset {} of {name}", start - i64::from(area.base));
            }
        }
        if pointer.base < self.general.base {
            return format!("offset {} of its register file", pointer.offset);
        }
        let offset = start - i64::from(self.general.base);
        let size = self.register_size() as i64;
        format!("byte {} of r{}", offset.rem_euclid(size), offset.div_euclid(size))
    }
}
