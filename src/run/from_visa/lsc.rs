//! The fields of the untyped messages of the LSC, the load/store cache.

use super::instruction::Context;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::atomic::Operation;
use crate::run::fault::Trap;
use crate::run::memory::LOCAL_MEMORY;
use crate::run::messages::{Access, Direction, Offsets, Scattered};
use crate::run::op::{Origin, Source};
use crate::visa::inst::behaviour::Message;

const LOCAL_UNIT: u32 = 3;
const FLAT_MODEL: u32 = 1;
const BINDING_TABLE_MODEL: u32 = 4;
const TRANSPOSED: u32 = 2;

impl Context<'_> {
    /// An atomic operation has no `direction`.
    pub(super) fn lsc_message(
        &self,
        message: Message,
        direction: Option<Direction>,
        lanes: usize,
    ) -> Result<Scattered, Box<Trap>> {
        let surface = self.lsc_surface()?;
        let (size, lane_size) =
            self.choice("data_size", &[(1, 1), (2, 2), (4, 4), (8, 8), (1, 4), (2, 4)])?;
        let elements: Vec<usize> = match message {
            Message::Quads => {
                (0..4).filter(|bit| self.number("channels") >> bit & 1 == 1).collect()
            }
            _ => (0..self.choice("elements", &[1, 2, 3, 4, 8, 16, 32, 64])?).collect(),
        };
        // Each element of the vectors has its own whole rows of the payload, unless it is transposed.
        let is_transposed = self.number("order") == TRANSPOSED;
        if is_transposed && lanes != 1 {
            return Err(Invalid.because("a transposed message has only one lane"));
        }
        let mut pieces = Vec::new();
        for (index, element) in elements.into_iter().enumerate() {
            let in_payload = if is_transposed {
                index * lane_size
            } else {
                self.hardware.offset(|row| index * (lanes * lane_size).next_multiple_of(row))
            };
            pieces.push(((element * size) as u64, in_payload));
        }
        let access = match direction {
            Some(Direction::Store) => Access::Plain(Direction::Store, self.payload("src1")?),
            Some(Direction::Load) => {
                let data = self.optional_payload("dst")?;
                if data.is_none() {
                    // It only fills a cache.
                    pieces.clear();
                }
                Access::Plain(Direction::Load, data.unwrap_or_default())
            }
            None if size == 1 || pieces.len() > 1 => {
                return Err(
                    Invalid.because("an atomic operation takes one value of 16 bits or more")
                );
            }
            None => {
                let operation = Operation::of_lsc(self.number("op"));
                self.atomic(operation.ok_or_else(|| self.unsupported())?, ["src1", "src2"])?
            }
        };
        Ok(Scattered { access, surface, offsets: self.lsc_offsets()?, size, lane_size, pieces })
    }

    /// The binding index of the message's memory.
    fn lsc_surface(&self) -> Result<Source, Box<Trap>> {
        match (self.number("unit"), self.number("model")) {
            (LOCAL_UNIT, FLAT_MODEL) => {
                self.surfaces.check_local_memory()?;
                Ok(Source::constant(LOCAL_MEMORY.into()))
            }
            (0 | 1, BINDING_TABLE_MODEL) => match self.integers("base", 1)? {
                Source { origin: Origin::Constant(_), .. } => {
                    Err(Unsupported.because("only a driver knows what its constant `bti` names"))
                }
                index => Ok(index),
            },
            _ => Err(Unsupported.because("only `bti` surfaces and `slm` have memory on a CPU")),
        }
    }

    fn lsc_offsets(&self) -> Result<Offsets, Box<Trap>> {
        let size = self.choice("address_size", &[2, 4, 8])?;
        Ok(Offsets {
            common: None,
            own: self.payload("address")?,
            size,
            scale: self.number("scale").into(),
            displacement: self.number("offset") as i32,
            mask: if size == 8 { u64::MAX } else { u32::MAX.into() },
        })
    }

    /// What a field stands for, if its codes count from 1.
    fn choice<T: Copy>(&self, field: &str, choices: &[T]) -> Result<T, Box<Trap>> {
        let choice =
            (self.number(field) as usize).checked_sub(1).and_then(|index| choices.get(index));
        choice
            .copied()
            .ok_or_else(|| Unsupported.because(format!("its {field} is not one that can run")))
    }
}
