//! The registers that a message is read from, and those that get its reply.

use std::array;

use super::Transfer;
use crate::native::{Address, Instruction, Operand, RegisterFile, RegisterOperand};
use crate::run::FaultKind::{Invalid, OutOfBounds, Unsupported};
use crate::run::fault::Trap;
use crate::run::from_native::Files;
use crate::run::number::{LANES, enabled, first_lanes};
use crate::run::op::Pointer;
use crate::run::registers::Registers;
use crate::text::counted;
use crate::wire::little_endian;

/// One element for each lane, as it lies in the registers.
pub(super) type Row = [u8; 8 * LANES];
pub(super) const EMPTY_ROW: Row = [0; 8 * LANES];

/// Each pointer covers just the registers that the descriptors give it.
#[derive(Clone, Copy)]
pub(super) struct Parcel {
    /// The payload is the first, and then the second.
    pub sources: [Pointer; 2],
    pub reply: Option<Pointer>,
    /// Where `s0` lists the registers of the first source.
    pub list: Option<Pointer>,
}

impl Parcel {
    pub fn of(
        instruction: &Instruction,
        descriptor: u32,
        extended: u32,
        files: &Files,
    ) -> Result<Self, Box<Trap>> {
        let first_length = instruction.source0_length().unwrap_or((descriptor >> 25 & 0xf) as u8);
        let second_length = instruction.source1_length().unwrap_or((extended >> 6 & 0x1f) as u8);
        // Only the message says how long the reply of a `sendg` is.
        let reply_length = if instruction.opcode.is_sendg() {
            None
        } else {
            Some((descriptor >> 20 & 0x1f) as u8)
        };
        let source = |index| instruction.sources.get(index).and_then(Operand::as_register);
        let mut list = None;
        let first = match source(0).map(|operand| operand.address) {
            Some(Address::Gather { offset }) => {
                list = Some(files.scalar.plus(offset.into()));
                let size = usize::from(first_length) * files.register_size();
                Some(within(files.gathered, size)?)
            }
            _ => registers(source(0), Some(first_length), files)?,
        };
        let second = registers(source(1), Some(second_length), files)?;
        let reply = registers(instruction.destination.as_ref(), reply_length, files)?;
        Ok(Self { sources: [first, second].map(Option::unwrap_or_default), reply, list })
    }

    pub fn size(&self) -> usize {
        (self.sources[0].size + self.sources[1].size) as usize
    }

    /// Copies the registers that `s0` lists, so that they follow one another.
    pub fn gather(&self, files: &Files, registers: &mut Registers) -> Result<(), Box<Trap>> {
        let Some(list) = self.list else { return Ok(()) };
        let size = files.register_size();
        for (index, to) in self.sources[0].range_of_all().step_by(size).enumerate() {
            let number = registers.payload(list.plus(index as i64), 1)?[0];
            let from = within(files.general.plus(i64::from(number) * size as i64), size)?;
            registers.bytes.copy_within(from.range_of_all(), to);
        }
        Ok(())
    }

    /// Where the `size` bytes at `offset` of the payload are.
    pub fn at(&self, offset: usize, size: usize) -> Result<Pointer, Box<Trap>> {
        let [first, second] = self.sources;
        let pointer = match offset.checked_sub(first.size as usize) {
            Some(offset) => second.plus(offset as i64),
            None => first.plus(offset as i64),
        };
        if pointer.range(size).is_none() {
            let whole = counted(self.size(), "byte");
            return Err(OutOfBounds.because(format!("its message needs more than its {whole}")));
        }
        Ok(pointer)
    }
}

/// `None` for `null`, and for no registers. Without a `length`, all up to the last.
fn registers(
    operand: Option<&RegisterOperand>,
    length: Option<u8>,
    files: &Files,
) -> Result<Option<Pointer>, Box<Trap>> {
    let Some(operand) = operand.filter(|it| !it.is_null() && length != Some(0)) else {
        return Ok(None);
    };
    let Some(register) = operand.register() else {
        return Err(Unsupported.because("`a0` says where its registers are"));
    };
    if register.file != RegisterFile::General {
        return Err(Invalid.because("a message is in general registers"));
    }
    let start = usize::from(register.number) * files.register_size();
    let size = match length {
        Some(length) => usize::from(length) * files.register_size(),
        None => (files.general.size as usize).saturating_sub(start),
    };
    within(files.general.plus(start as i64), size).map(Some)
}

fn within(first: Pointer, size: usize) -> Result<Pointer, Box<Trap>> {
    if first.range(size).is_none() {
        return Err(OutOfBounds.because("its message goes past the thread's last register"));
    }
    Ok(first.part(size))
}

impl Transfer<'_, '_, '_> {
    pub(super) fn bytes(&self, offset: usize, size: usize) -> Result<&[u8], Box<Trap>> {
        self.registers.payload(self.parcel.at(offset, size)?, size)
    }

    /// A word of the payload, as of its header.
    pub(super) fn word(&self, index: usize) -> Result<u32, Box<Trap>> {
        Ok(little_endian(self.bytes(4 * index, 4)?) as u32)
    }

    /// The bytes from one row to the next. Each starts a register.
    pub(super) fn pitch(&self, lanes: usize, slot: usize) -> usize {
        (lanes * slot).next_multiple_of(self.register_size())
    }

    /// Reads the row at `offset`. Only the lanes that are on need to be there.
    pub(super) fn read_row(
        &self,
        offset: usize,
        slot: usize,
        row: &mut Row,
    ) -> Result<(), Box<Trap>> {
        let size = slot * (LANES - self.mask.leading_zeros() as usize);
        if self.registers.written.is_none()
            && let Ok(bytes) = self.bytes(offset, size)
        {
            row[..size].copy_from_slice(bytes);
            return Ok(());
        }
        for lane in enabled(self.mask) {
            row[lane * slot..][..slot].copy_from_slice(self.bytes(offset + lane * slot, slot)?);
        }
        Ok(())
    }

    /// Writes the lanes that are on to the row at `offset` of the reply, if one is wanted.
    pub(super) fn write_row(
        &mut self,
        offset: usize,
        slot: usize,
        row: &Row,
    ) -> Result<(), Box<Trap>> {
        let Some(reply) = self.parcel.reply else { return Ok(()) };
        let count = self.mask.count_ones() as usize;
        if count > 0 && self.mask == first_lanes(count) {
            return self.registers.receive(reply.plus(offset as i64), &row[..count * slot]);
        }
        for lane in enabled(self.mask) {
            let pointer = reply.plus((offset + lane * slot) as i64);
            self.registers.receive(pointer, &row[lane * slot..][..slot])?;
        }
        Ok(())
    }
}

/// The element of `lane`.
#[inline]
pub(super) fn element(row: &Row, slot: usize, lane: usize) -> u64 {
    match slot {
        4 => u32::from_le_bytes(row.as_chunks().0[lane]).into(),
        8 => u64::from_le_bytes(row.as_chunks().0[lane]),
        _ => little_endian(&row[lane * slot..][..slot]),
    }
}

/// Those of all lanes, which is faster than to take each.
#[inline]
pub(super) fn elements_of(row: &Row, slot: usize) -> [u64; LANES] {
    match slot {
        4 => array::from_fn(|lane| element(row, 4, lane)),
        8 => array::from_fn(|lane| element(row, 8, lane)),
        _ => array::from_fn(|lane| element(row, slot, lane)),
    }
}

pub(super) fn set_element(row: &mut Row, slot: usize, lane: usize, value: u64) {
    row[lane * slot..][..slot].copy_from_slice(&value.to_le_bytes()[..slot]);
}
