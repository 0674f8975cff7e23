//! The fields of the untyped messages of the load/store cache.

use super::Context;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::atomic::Operation;
use crate::run::fault::Stop;
use crate::run::memory::LOCAL_MEMORY;
use crate::run::op::{Access, Direction, Offsets, Scattered, Source};
use crate::visa::inst::behaviour::Message;

const LOCAL_UNIT: u32 = 3;
const FLAT_MODEL: u32 = 1;
const BINDING_TABLE_MODEL: u32 = 4;
const TRANSPOSED: u32 = 2;

impl Context<'_> {
    /// An atomic operation has no `direction`.
    pub(super) fn cache_message(
        &self,
        message: Message,
        direction: Option<Direction>,
        lanes: usize,
    ) -> Result<Scattered, Stop> {
        let surface = match (self.number("unit"), self.number("model")) {
            (LOCAL_UNIT, FLAT_MODEL) => Source::constant(LOCAL_MEMORY.into()),
            (0 | 1, BINDING_TABLE_MODEL) => self.integers("base", 1)?,
            _ => {
                return Err(
                    Unsupported.because("only `bti` surfaces and `slm` have memory on a CPU")
                );
            }
        };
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
        let in_payload = |index: usize| match is_transposed {
            true => index * lane_size,
            false => self.register.offset(|row| index * (lanes * lane_size).next_multiple_of(row)),
        };
        let piece = |(index, element)| ((element * size) as u64, in_payload(index));
        let mut pieces: Vec<_> = elements.into_iter().enumerate().map(piece).collect();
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
                let operation = Operation::of_cache(self.number("op"));
                self.atomic(operation.ok_or_else(|| self.unsupported())?, ["src1", "src2"])?
            }
        };
        Ok(Scattered { access, surface, offsets: self.cache_offsets()?, size, lane_size, pieces })
    }

    fn cache_offsets(&self) -> Result<Offsets, Stop> {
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
    fn choice<T: Copy>(&self, field: &str, choices: &[T]) -> Result<T, Stop> {
        let choice =
            (self.number(field) as usize).checked_sub(1).and_then(|index| choices.get(index));
        choice
            .copied()
            .ok_or_else(|| Unsupported.because(format!("its {field} is not one that can run")))
    }
}
