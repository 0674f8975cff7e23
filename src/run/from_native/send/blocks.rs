//! The messages that move a run of bytes, or a rectangle of a picture.

use super::Transfer;
use super::lanes::address_size;
use super::space::Space;
use crate::native::message::{Access, AddressType, Memory, Operation, Shape};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::messages::{Direction, Rectangle, check_alignment};
use crate::run::number::first_lanes;
use crate::wire::little_endian;

/// The LSC moves up to 64 quadwords.
const LONGEST_BLOCK: usize = 512;
const OWORD: usize = 16;

impl Transfer<'_, '_, '_> {
    pub(super) fn block(&mut self, access: &Access) -> Result<(), Box<Trap>> {
        let element_size = usize::from(access.element_size);
        if access.slot_size != access.element_size {
            return Err(Invalid.because("the elements of a block cannot be widened"));
        }
        let (size, skip) = match access.shape {
            Shape::Block(count) => (usize::from(count) * element_size, 0),
            _ => (OWORD, OWORD),
        };
        let base = self.base(access.memory)?;
        let own = self.block_address(access)?;
        let address = self.start(access, base)?.wrapping_add(self.scaling(access).apply(own));
        check_alignment(address, element_size.min(4))?;
        let mut buffer = [0; LONGEST_BLOCK];
        let Some(bytes) = buffer.get_mut(..size) else {
            return Err(Invalid.because(format!("a block has at most {LONGEST_BLOCK} bytes")));
        };
        match (direction(access)?, self.parcel.reply) {
            (Direction::Store, _) => {
                let (space, start) = self.locate(base, address)?;
                bytes.copy_from_slice(self.bytes(self.register_size() + skip, size)?);
                if access.memory == Memory::Scratch && self.mask != first_lanes(self.lanes) {
                    return self.spill_lanes(space, address - start, bytes);
                }
                self.store(space, address - start, bytes)
            }
            (Direction::Load, Some(reply)) => {
                let (space, start) = self.locate(base, address)?;
                self.load(space, address - start, bytes)?;
                self.registers.receive(reply.plus(skip as i64), bytes)
            }
            // It only fills the cache.
            (Direction::Load, None) => Ok(()),
        }
    }

    /// A store to scratch space takes only the words of the lanes that are on.
    fn spill_lanes(&mut self, space: Space, start: u64, bytes: &[u8]) -> Result<(), Box<Trap>> {
        for (index, word) in bytes.chunks(4).enumerate() {
            if self.mask >> (index % self.lanes) & 1 == 1 {
                self.store(space, start + 4 * index as u64, word)?;
            }
        }
        Ok(())
    }

    fn block_address(&self, access: &Access) -> Result<u64, Box<Trap>> {
        if access.memory == Memory::Scratch {
            return Ok(0);
        }
        if access.has_header && access.address != AddressType::A64 {
            return Ok(self.word(2)?.into());
        }
        Ok(little_endian(self.bytes(0, address_size(access.address))?))
    }

    /// The header has x in bytes, y, and then the size.
    pub(super) fn rectangle(&mut self, access: &Access) -> Result<(), Box<Trap>> {
        let (first_word, field, [width, height]) = match access.shape {
            Shape::MediaBlock { field } => (0, field.map(usize::from), self.media_block_sides()?),
            _ => (5, None, self.typed_block_sides()?),
        };
        let x = self.word(first_word)? as i32;
        let y = self.word(first_word + 1)? as i32;
        let direction = direction(access)?;
        let data = match (direction, self.parcel.reply) {
            (Direction::Store, _) => self.parcel.at(self.register_size(), 1)?,
            (Direction::Load, Some(reply)) => reply,
            (Direction::Load, None) => return Ok(()),
        };
        let rectangle = Rectangle { direction, field, width, height, data };
        let binding = self.memory.picture(self.picture(access.memory)?)?;
        rectangle.run(binding, [x, y], self.registers, self.memory)
    }

    /// The third word has the width and the height, less one, in its halves.
    fn media_block_sides(&self) -> Result<[usize; 2], Box<Trap>> {
        let sides = self.word(2)? as usize;
        if sides & !0x003f_003f != 0 {
            let message = "its block is over 64 bytes or rows, or has a pitch of its own";
            return Err(Unsupported.because(message));
        }
        Ok([(sides & 0x3f) + 1, (sides >> 16) + 1])
    }

    /// The eighth word has them in its first two bytes.
    fn typed_block_sides(&self) -> Result<[usize; 2], Box<Trap>> {
        let sides = self.bytes(28, 2)?;
        Ok([usize::from(sides[0]) + 1, usize::from(sides[1]) + 1])
    }
}

fn direction(access: &Access) -> Result<Direction, Box<Trap>> {
    match access.operation {
        Operation::Load => Ok(Direction::Load),
        Operation::Store => Ok(Direction::Store),
        Operation::Atomic(_) => Err(Invalid.because("an atomic has an address for each lane")),
    }
}
