//! The instructions that move bytes between variables and memory.

use super::FaultKind::Invalid;
use super::fault::Stop;
use super::memory::Memory;
use super::number::{LANES, enabled};
use super::op::{Access, Block, Direction, MediaBlock, Offsets, Pointer, Scattered};
use super::registers::Registers;
use super::surface::Plane;
use crate::wire::little_endian;

/// The most bytes in a run of owords, or in a row of a media block.
const LONGEST_RUN: usize = 256;

fn word(registers: &Registers, pointer: Pointer) -> Result<u32, Stop> {
    Ok(little_endian(registers.payload(pointer, 4)?) as u32)
}

fn check_alignment(offset: u64, size: usize) -> Result<(), Stop> {
    match offset.is_multiple_of(size as u64) {
        true => Ok(()),
        false => Err(Invalid.because(format!("its offset {offset} is not a multiple of {size}"))),
    }
}

impl Block {
    pub fn run(&self, registers: &mut Registers, memory: &mut Memory<'_, '_>) -> Result<(), Stop> {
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
    pub fn run(&self, registers: &mut Registers, memory: &mut Memory<'_, '_>) -> Result<(), Stop> {
        let index = word(registers, self.surface)?;
        let (first, binding) =
            (memory.binding(index)?, memory.binding(index.saturating_add(self.plane)));
        if first.plane.is_none() {
            return Err(Invalid.because("it needs a picture, and its surface is a buffer"));
        }
        let plane = binding.ok().filter(|it| it.surface == first.surface).and_then(|it| it.plane);
        let plane = plane
            .ok_or_else(|| Invalid.because(format!("its picture has no plane {}", self.plane)))?;
        let x = i64::from(registers.read_scalar(&self.x)? as i32);
        let y = i64::from(registers.read_scalar(&self.y)? as i32);

        let (first_row, step) = self.field.map_or((0, 1), |first| (first, 2));
        let rows = plane.rows.saturating_sub(first_row).div_ceil(step) as i64;
        let start_of = |row: i64| {
            plane.start + (first_row + row as usize * step).min(plane.rows - 1) * plane.row_size
        };
        let pitch = self.width.next_power_of_two().max(4);
        for (row, y) in (y..).take(self.height).enumerate() {
            let data = self.data.plus((row * pitch) as i64);
            if self.direction == Direction::Load {
                let line = &memory.bytes(first.surface)[start_of(y.min(rows - 1).max(0))..]
                    [..plane.row_size];
                self.load_row(line, plane, x, data, registers)?;
                continue;
            }
            let bytes = registers.payload(data, self.width)?;
            let (from, to) = (x.max(0), (x + self.width as i64).min(plane.row_size as i64));
            if (0..rows).contains(&y) && from < to {
                let inside = &bytes[(from - x) as usize..(to - x) as usize];
                memory.put(first.surface, start_of(y) + from as usize, inside);
            }
        }
        Ok(())
    }

    /// Past the left and right edges, the pixel at the edge repeats.
    fn load_row(
        &self,
        line: &[u8],
        plane: Plane,
        x: i64,
        data: Pointer,
        registers: &mut Registers,
    ) -> Result<(), Stop> {
        if let Some(inside) = usize::try_from(x).ok().and_then(|x| line.get(x..x + self.width)) {
            return registers.receive(data, inside);
        }
        let (element, bytes) = (plane.element_size as i64, &mut [0; LONGEST_RUN][..self.width]);
        for (x, byte) in (x..).zip(bytes.iter_mut()) {
            let pixel = x.div_euclid(element).clamp(0, line.len() as i64 / element - 1);
            *byte = line[(pixel * element + x.rem_euclid(element)) as usize];
        }
        registers.receive(data, bytes)
    }
}

impl Offsets {
    fn read(&self, registers: &Registers, mask: u32) -> Result<[u64; LANES], Stop> {
        let common = self.common.as_ref().map_or(Ok(0), |common| registers.read_scalar(common))?;
        let mut offsets = [0; LANES];
        for lane in enabled(mask) {
            let own = registers.payload(self.own.plus((self.size * lane) as i64), self.size)?;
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
    ) -> Result<(), Stop> {
        let surface = registers.read_scalar(&self.surface)? as u32;
        // The payload may take the place of the offsets, so they are all read first.
        let offsets = self.offsets.read(registers, mask)?;
        for &(in_memory, in_payload) in &self.pieces {
            for lane in enabled(mask) {
                let offset = offsets[lane].saturating_add(in_memory);
                let own =
                    |payload: Pointer| payload.plus((in_payload + lane * self.lane_size) as i64);
                let mut value = [0; 8];
                match self.access {
                    Access::Plain(Direction::Store, data) => {
                        memory.store(surface, offset, registers.payload(own(data), self.size)?)?;
                    }
                    Access::Plain(Direction::Load, data) => {
                        memory.load(surface, offset, &mut value[..self.size])?;
                        registers.receive(own(data), &value[..self.lane_size])?;
                    }
                    Access::Atomic { operation, operands, old } => {
                        let operand = |index: usize| match operands[index] {
                            Some(payload) => {
                                registers.payload(own(payload), self.size).map(little_endian)
                            }
                            None => {
                                Err(Invalid.because("its operation needs an operand that is null"))
                            }
                        };
                        check_alignment(offset, self.size)?;
                        memory.load(surface, offset, &mut value[..self.size])?;
                        let (new, result) =
                            operation.apply(self.size, u64::from_le_bytes(value), operand)?;
                        memory.store(surface, offset, &new.to_le_bytes()[..self.size])?;
                        if let Some(old) = old {
                            registers.receive(own(old), &result.to_le_bytes()[..self.lane_size])?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
