//! Instructions one at a time, each with its text.

use super::Scope;
use crate::Result;
use crate::visa::inst::Instruction;
use crate::visa::{Body, Relocations, Version};

/// An instruction with its place and its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// Its offset in the code.
    pub offset: usize,
    /// The instruction.
    pub instruction: Instruction,
    /// Its text, with real names.
    pub text: String,
}

/// The instructions of a body, each with its text. The `relocations` of its kernel or function
/// say how to read a call, and `version` is that of the object.
pub fn list(
    body: &Body,
    relocations: &Relocations,
    version: Version,
) -> impl Iterator<Item = Result<Listed>> + use<> {
    let scope = Scope::linked(body, relocations);
    body.instructions(version).with_offsets().map(move |decoded| {
        let ((offset, instruction), mut text) = (decoded?, String::new());
        scope.write_instruction(&mut text, &instruction);
        Ok(Listed { offset, instruction, text })
    })
}
