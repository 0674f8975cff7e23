//! Inserting, replacing and removing instructions.
//!
//! Branches name labels and not offsets, so nothing else has to change.

use std::ops::Range;

use super::form::Dialect;
use super::{Instruction, encode};
use crate::text::counted;
use crate::visa::{Body, Version};
use crate::wire::Writer;
use crate::{Error, Result};

impl Body {
    /// Puts `new` in the place of the instructions whose indexes are in `range`.
    ///
    /// Only the code up to the end of the range has to decode. GEN binaries are not touched, and
    /// they are what drivers run.
    pub fn splice_instructions(
        &mut self,
        version: Version,
        range: Range<usize>,
        new: &[Instruction],
    ) -> Result<()> {
        if range.start > range.end {
            return Err(Error::refused(format_args!("the range {range:?} is reversed")));
        }
        let mut instructions = self.instructions(version);
        let mut start = 0;
        for index in 0..range.end {
            let missing = || {
                Error::not_found(format_args!(
                    "the code has only {}",
                    counted(index, "instruction")
                ))
            };
            instructions.next().ok_or_else(missing)??;
            if index < range.start {
                start = instructions.offset();
            }
        }
        let mut out = Writer::with_capacity(self.code.len());
        out.bytes(&self.code[..start]);
        for (index, instruction) in (range.start..).zip(new) {
            encode::instruction(instruction, Dialect::of(version), &mut out)
                .map_err(|error| error.within_item(index).within("code"))?;
        }
        out.bytes(&self.code[instructions.offset()..]);
        self.code = out.into_bytes().into();
        Ok(())
    }

    /// Inserts an instruction before the one at `index`, or at the end.
    pub fn insert_instruction(
        &mut self,
        version: Version,
        index: usize,
        instruction: &Instruction,
    ) -> Result<()> {
        self.splice_instructions(version, index..index, std::slice::from_ref(instruction))
    }

    /// Replaces the instruction at `index`.
    pub fn replace_instruction(
        &mut self,
        version: Version,
        index: usize,
        instruction: &Instruction,
    ) -> Result<()> {
        self.splice_instructions(
            version,
            index..index.saturating_add(1),
            std::slice::from_ref(instruction),
        )
    }

    /// Removes the instruction at `index`.
    pub fn remove_instruction(&mut self, version: Version, index: usize) -> Result<()> {
        self.splice_instructions(version, index..index.saturating_add(1), &[])
    }
}
