//! The instructions that move bytes between variables and memory.

use super::FaultKind::Invalid;
use super::atomic::Operation;
use super::fault::Trap;
use super::memory::{Binding, Memory};
use super::number::{LANES, enabled};
use super::op::{Pointer, Source};
use super::registers::Registers;
use super::shape::Plane;
use crate::wire::little_endian;

/// The most bytes in a run of owords, or in a row of a media block.
const LONGEST_RUN: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

/// A run of bytes.
pub(super) struct Block {
    pub direction: Direction,
    /// Where the surface's binding index is held.
    pub surface: Pointer,
    pub offset: Source,
    /// The bytes that one unit of `offset` stands for.
    pub scale: u64,
    pub size: usize,
    pub data: Pointer,
}

/// A rectangle of a picture, at a place that variables give.
pub(super) struct MediaBlock {
    pub surface: Pointer,
    pub plane: u32,
    pub x: Source,
    pub y: Source,
    pub rectangle: Rectangle,
}

/// Some bytes of some rows of a picture.
pub(super) struct Rectangle {
    pub direction: Direction,
    /// For one field of an interlaced picture, its first row.
    pub field: Option<usize>,
    pub width: usize,
    pub height: usize,
    pub data: Pointer,
}

/// A few bytes for each lane, each at an offset of its own.
pub(super) struct Scattered {
    pub access: Access,
    /// The surface's binding index.
    pub surface: Source,
    pub offsets: Offsets,
    /// The size of each piece in memory.
    pub size: usize,
    /// The bytes that each lane has in the payload. Pieces that are smaller are padded with zeros.
    pub lane_size: usize,
    /// For each piece of a lane, how far it lies from the first in memory and in the payload.
    pub pieces: Vec<(u64, usize)>,
}

/// Where each lane's bytes start: at `(common + own) * scale + displacement`.
pub(super) struct Offsets {
    pub common: Option<Source>,
    pub own: Pointer,
    /// The bytes of each lane's own offset.
    pub size: usize,
    pub scale: u64,
    pub displacement: i32,
    /// The bits of the result that count.
    pub mask: u64,
}

pub(super) enum Access {
    Plain(Direction, Pointer),
    /// The operands and the old value are payloads, which may be null.
    Atomic {
        operation: Operation,
        operands: [Option<Pointer>; 2],
        old: Option<Pointer>,
    },
}

fn word(registers: &Registers, pointer: Pointer) -> Result<u32, Box<Trap>> {
    Ok(little_endian(registers.payload(pointer, 4)?) as u32)
}

pub(super) fn check_alignment(offset: u64, size: usize) -> Result<(), Box<Trap>> {
    if !offset.is_multiple_of(size as u64) {
        return Err(Invalid.because(format!("its offset {offset} is not a multiple of {size}")));
    }
    Ok(())
}

impl Block {
    pub fn run(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
    ) -> Result<(), Box<Trap>> {
        let surface = word(registers, self.surface)?;
        let offset = u64::from(registers.read_scalar(&self.offset)? as u32) * self.scale;
        check_alignment(offset, 4)?;
        if self.direction == Direction::Store {
            return memory.store(surface, offset, registers.payload(self.data, self.size)?);
        }
        let bytes = &mut [0; LONGEST_RUN][..self.size];
        memory.load(surface, offset, bytes)?;
        registers.receive(self.data, bytes)
    }
}

impl MediaBlock {
    pub fn run(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
    ) -> Result<(), Box<Trap>> {
        let binding = self.binding(word(registers, self.surface)?, memory)?;
        let x = registers.read_scalar(&self.x)? as i32;
        let y = registers.read_scalar(&self.y)? as i32;
        self.rectangle.run(binding, [x, y], registers, memory)
    }

    /// The message's plane of the picture at `index`.
    fn binding(&self, index: u32, memory: &Memory<'_, '_>) -> Result<Binding, Box<Trap>> {
        let first = memory.picture(index)?;
        match memory.binding(index.saturating_add(self.plane)) {
            Ok(binding) if binding.surface == first.surface => Ok(binding),
            _ => Err(Invalid.because(format!("its picture has no plane {}", self.plane))),
        }
    }
}

impl Rectangle {
    /// The corner's x counts bytes.
    pub fn run(
        &self,
        Binding { surface, plane }: Binding,
        corner: [i32; 2],
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
    ) -> Result<(), Box<Trap>> {
        let [x, y] = corner.map(i64::from);
        let (first_row, step) = self.field.map_or((0, 1), |first| (first, 2));
        let rows = plane.height.saturating_sub(first_row).div_ceil(step) as i64;
        let row_size = plane.row_size();
        for (row, y) in (y..).take(self.height).enumerate() {
            let data = self.row_data(row);
            let nearest = first_row + y.min(rows - 1).max(0) as usize * step;
            let start = plane.start + nearest.min(plane.height - 1) * row_size;
            if self.direction == Direction::Load {
                let line = &memory.bytes(surface)[start..][..row_size];
                self.load_row(line, plane, x, data, registers)?;
                continue;
            }
            let bytes = registers.payload(data, self.width)?;
            let from = x.max(0);
            let to = (x + self.width as i64).min(row_size as i64);
            if (0..rows).contains(&y) && from < to {
                let inside = &bytes[(from - x) as usize..(to - x) as usize];
                memory.put(surface, start + from as usize, inside);
            }
        }
        Ok(())
    }

    /// Where a row is in the payload. Rows are padded to a power of two.
    pub fn row_data(&self, row: usize) -> Pointer {
        let pitch = self.width.next_power_of_two().max(4);
        self.data.plus((row * pitch) as i64)
    }

    /// Past the left and right edges, the pixel at the edge repeats.
    fn load_row(
        &self,
        line: &[u8],
        plane: Plane,
        x: i64,
        data: Pointer,
        registers: &mut Registers,
    ) -> Result<(), Box<Trap>> {
        if let Some(inside) = usize::try_from(x).ok().and_then(|x| line.get(x..x + self.width)) {
            return registers.receive(data, inside);
        }
        let element = plane.element_size() as i64;
        let bytes = &mut [0; LONGEST_RUN][..self.width];
        for (x, byte) in (x..).zip(bytes.iter_mut()) {
            let pixel = x.div_euclid(element).clamp(0, line.len() as i64 / element - 1);
            *byte = line[(pixel * element + x.rem_euclid(element)) as usize];
        }
        registers.receive(data, bytes)
    }
}

impl Offsets {
    pub fn of_lane(&self, lane: usize) -> Pointer {
        self.own.plus((self.size * lane) as i64)
    }

    fn read(&self, registers: &Registers, mask: u32) -> Result<[u64; LANES], Box<Trap>> {
        let common = self.common.as_ref().map_or(Ok(0), |common| registers.read_scalar(common))?;
        let mut offsets = [0; LANES];
        for lane in enabled(mask) {
            let own = registers.payload(self.of_lane(lane), self.size)?;
            let scaled = little_endian(own).wrapping_add_signed(common).wrapping_mul(self.scale);
            offsets[lane] = scaled.wrapping_add_signed(self.displacement.into()) & self.mask;
        }
        Ok(offsets)
    }
}

impl Scattered {
    pub fn run(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
        mask: u32,
    ) -> Result<(), Box<Trap>> {
        let surface = registers.read_scalar(&self.surface)? as u32;
        // The payload may take the place of the offsets, so they are all read first.
        let offsets = self.offsets.read(registers, mask)?;
        for &(in_memory, in_payload) in &self.pieces {
            for lane in enabled(mask) {
                let offset = offsets[lane].saturating_add(in_memory);
                self.transfer(registers, memory, surface, offset, in_payload, lane)?;
            }
        }
        Ok(())
    }

    /// Where a lane has the piece that starts at `piece` in `payload`.
    pub fn in_payload(&self, payload: Pointer, piece: usize, lane: usize) -> Pointer {
        payload.plus((piece + lane * self.lane_size) as i64)
    }

    /// Moves one piece of one lane.
    #[inline]
    fn transfer(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
        surface: u32,
        offset: u64,
        piece: usize,
        lane: usize,
    ) -> Result<(), Box<Trap>> {
        let mut value = [0; 8];
        match self.access {
            Access::Plain(Direction::Store, data) => {
                let bytes = registers.payload(self.in_payload(data, piece, lane), self.size)?;
                memory.store(surface, offset, bytes)
            }
            Access::Plain(Direction::Load, data) => {
                memory.load(surface, offset, &mut value[..self.size])?;
                registers.receive(self.in_payload(data, piece, lane), &value[..self.lane_size])
            }
            Access::Atomic { operation, operands, old } => {
                check_alignment(offset, self.size)?;
                let operand = |index: usize| {
                    let Some(payload) = operands[index] else {
                        return Err(Invalid.because("its operation needs an operand that is null"));
                    };
                    let pointer = self.in_payload(payload, piece, lane);
                    registers.payload(pointer, self.size).map(little_endian)
                };
                if old.is_none()
                    && let Some(update) = operation.without_result(self.size, operand)?
                    && memory.defer(surface, offset, update)
                {
                    return Ok(());
                }
                memory.load(surface, offset, &mut value[..self.size])?;
                let before = u64::from_le_bytes(value);
                let (new, result) = operation.apply(self.size, before, operand)?;
                memory.store(surface, offset, &new.to_le_bytes()[..self.size])?;
                let Some(old) = old else { return Ok(()) };
                let bytes = &result.to_le_bytes()[..self.lane_size];
                registers.receive(self.in_payload(old, piece, lane), bytes)
            }
        }
    }
}
