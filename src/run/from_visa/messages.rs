//! The fields of the instructions that reach memory.

use super::instruction::Context;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::atomic::Operation;
use crate::run::fault::Trap;
use crate::run::messages::{Access, Block, Direction, MediaBlock, Offsets, Rectangle, Scattered};
use crate::run::op::{Action, Pointer};
use crate::visa::inst::Operand;
use crate::visa::inst::behaviour::Message;
use crate::visa::inst::form::Kind;

const OWORD: usize = 16;

impl Context<'_> {
    /// An atomic operation has no `direction`.
    pub(super) fn message(
        &self,
        message: Message,
        direction: Option<Direction>,
        lanes: usize,
    ) -> Result<Action, Box<Trap>> {
        if let Operand::Symbol { id, .. } = self.operand("surface") {
            self.surfaces.check_message(id)?;
        }
        Ok(match (message, direction) {
            (Message::Owords, Some(direction)) => {
                Action::Block(Box::new(self.block(direction, OWORD as u64)?))
            }
            (Message::UnalignedOwords, Some(direction)) => {
                Action::Block(Box::new(self.block(direction, 1)?))
            }
            (Message::MediaBlock, Some(direction)) => {
                Action::MediaBlock(Box::new(self.media_block(direction)?))
            }
            (Message::Vectors | Message::Quads, _) => {
                Action::Scattered(Box::new(self.lsc_message(message, direction, lanes)?))
            }
            _ => Action::Scattered(Box::new(self.scattered(message, direction, lanes)?)),
        })
    }

    /// A message's data is its last payload.
    fn data(&self) -> Result<Pointer, Box<Trap>> {
        let field = self.instruction.form.fields.iter().rfind(|field| field.kind == Kind::Raw);
        self.payload(field.ok_or_else(|| self.unsupported())?.name)
    }

    /// The size that a field gives as its base-2 logarithm.
    fn power_of_two(&self, field: &str, mask: u32, largest: usize) -> Result<usize, Box<Trap>> {
        let size = Some(1 << (self.number(field) & mask)).filter(|&size| size <= largest);
        size.ok_or_else(|| Invalid.because(format!("its {field} is out of range")))
    }

    fn block(&self, direction: Direction, scale: u64) -> Result<Block, Box<Trap>> {
        let size = OWORD * self.power_of_two("size", 7, 16)?;
        let surface = self.payload("surface")?;
        let offset = self.integers("offset", 1)?;
        Ok(Block { direction, surface, offset, scale, size, data: self.data()? })
    }

    fn media_block(&self, direction: Direction) -> Result<MediaBlock, Box<Trap>> {
        let field = match self.number("modifier") {
            0 | 1 => None,
            top_or_bottom @ 2..=5 => Some(top_or_bottom as usize & 1),
            _ => return Err(Invalid.because("its modifier is not known")),
        };
        Ok(MediaBlock {
            surface: self.payload("surface")?,
            plane: self.number("plane"),
            x: self.integers("x", 1)?,
            y: self.integers("y", 1)?,
            rectangle: Rectangle {
                direction,
                field,
                width: self.number("width") as usize,
                height: self.number("height") as usize,
                data: self.data()?,
            },
        })
    }

    fn scattered(
        &self,
        message: Message,
        direction: Option<Direction>,
        lanes: usize,
    ) -> Result<Scattered, Box<Trap>> {
        let access = match direction {
            Some(direction) => Access::Plain(direction, self.data()?),
            None => self.dataport_atomic()?,
        };
        let whole = vec![(0, 0)];
        let (scale, size, pieces) = match message {
            Message::Elements if direction.is_none() => (4, 4, whole),
            Message::Elements => {
                self.power_of_two("size", 3, 4).map(|size| (size as u64, size, whole))?
            }
            Message::Bytes => (1, self.power_of_two("blocks", 3, 4)?, whole),
            Message::Channels => (1, 4, self.channels(self.number("channels"), lanes)),
            Message::ElementChannels => (4, 4, self.channels(!self.number("channels"), lanes)),
            Message::Words => (1, [4, 2, 8, 8][self.number("op") as usize >> 5 & 3], whole),
            Message::Qwords => {
                let blocks = 0..self.power_of_two("blocks", 3, 8)?;
                (1, 8, blocks.map(|block| (8 * block as u64, block * 8 * lanes)).collect())
            }
            _ => return Err(self.unsupported()),
        };
        if self.number("scale") != 0 {
            return Err(self.unsupported());
        }
        let common =
            self.instruction.operand("offset").map(|_| self.integers("offset", 1)).transpose()?;
        // Channels are whole words, whatever the low bits of an offset are.
        let mask = u64::from(if message == Message::Channels { !3 } else { u32::MAX }) * scale;
        let own = self.payload("offsets")?;
        let offsets = Offsets { common, own, size: 4, scale, displacement: 0, mask };
        let surface = self.integers("surface", 1)?;
        Ok(Scattered { access, surface, offsets, size, lane_size: size.max(4), pieces })
    }

    /// Each channel that is on has its own whole rows of the payload.
    fn channels(&self, mask: u32, lanes: usize) -> Vec<(u64, usize)> {
        let mut pieces = Vec::new();
        for channel in (0..4).filter(|channel| mask >> channel & 1 == 1) {
            let in_payload = self.hardware.offset(|size| pieces.len() * size.max(4 * lanes));
            pieces.push((4 * channel, in_payload));
        }
        pieces
    }

    fn dataport_atomic(&self) -> Result<Access, Box<Trap>> {
        let code = self.number("op") & 0x1f;
        match Operation::of_dataport(code) {
            // Unlike the other comparisons, `cmpxchg` has the value to compare with last.
            Some(operation @ Operation::CompareExchange) => {
                self.atomic(operation, ["src1", "src0"])
            }
            Some(operation) => self.atomic(operation, ["src0", "src1"]),
            None => Err(Unsupported.because(format!("atomic operation {code} is not known"))),
        }
    }

    pub(super) fn atomic(
        &self,
        operation: Operation,
        [first, second]: [&str; 2],
    ) -> Result<Access, Box<Trap>> {
        let operands = [self.optional_payload(first)?, self.optional_payload(second)?];
        Ok(Access::Atomic { operation, operands, old: self.optional_payload("dst")? })
    }
}
