//! The native instruction behind a fault or a line of a trace.

use super::Files;
use crate::native::{self, Fault, Instruction};
use crate::run::CodeLocation;
use crate::run::fault::too_many_instructions;
use crate::run::op::Pointer;
use crate::run::program::Listing;
use crate::{Name, Result, limits};

pub(super) struct NativeListing {
    name: Name,
    code: Vec<u8>,
    files: Files,
    /// Without the padding at the end.
    pub instructions: Vec<Result<Instruction, Fault>>,
    /// Where each starts, and then where the last ends.
    pub offsets: Vec<usize>,
}

impl NativeListing {
    pub fn new(name: Name, code: &[u8], files: Files) -> Result<Self> {
        let mut decoded = Vec::from_iter(native::decode(code, files.generation));
        while decoded.pop_if(|last| last.is_padding()).is_some() {}
        if decoded.len() > limits::RUN_INSTRUCTIONS {
            return Err(too_many_instructions());
        }
        let end = decoded.last().map_or(0, |last| last.offset + last.bytes.len());
        let offsets = decoded.iter().map(|it| it.offset).chain([end]).collect();
        let instructions = decoded.into_iter().map(|it| it.instruction).collect();
        Ok(Self { name, code: code.to_vec(), files, instructions, offsets })
    }
}

impl Listing for NativeListing {
    fn location(&self, position: usize) -> CodeLocation {
        let text = match self.instructions.get(position) {
            Some(Ok(instruction)) => instruction.to_string(),
            Some(Err(_)) => "bytes that do not decode".to_owned(),
            None => "the end of the code".to_owned(),
        };
        let offset = Some(self.offsets[position]);
        let body = self.name.clone();
        CodeLocation { body, index: position, offset, text, file: None, line: None }
    }

    fn native_code(&self) -> &[u8] {
        &self.code
    }

    fn describe(&self, pointer: Pointer, _position: usize) -> String {
        self.files.describe(pointer)
    }
}
