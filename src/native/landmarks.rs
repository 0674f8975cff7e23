//! The places in native code that a linker cares about.

use super::{Encoding, FULL_SIZE, Generation, Instructions, Opcode};

/// `call` has this opcode in every generation.
const CALL: u8 = Opcode::Call.number(Generation::Gen8).unwrap();

/// Where some code's instructions are, found without knowing its GPU.
pub(crate) struct Landmarks {
    starts: Vec<usize>,
    /// Where the last instruction ends. Only padding follows.
    end: usize,
    /// The calls that are not compacted, and so have room for a distance.
    calls: Vec<usize>,
    pub ends_thread: bool,
}

impl Landmarks {
    pub fn of(code: &[u8], encoding: Encoding) -> Self {
        let mut found = Self { starts: Vec::new(), end: 0, calls: Vec::new(), ends_thread: false };
        for instruction in Instructions::of(code) {
            found.starts.push(found.end);
            if instruction.opcode() == CALL && instruction.0.len() == FULL_SIZE {
                found.calls.push(found.end);
            }
            found.ends_thread |= instruction.ends_thread(encoding);
            found.end += instruction.0.len();
        }
        found
    }

    pub fn is_inside_instruction(&self, position: usize) -> bool {
        position < self.end && self.starts.binary_search(&position).is_err()
    }

    pub fn has_call_at(&self, position: usize) -> bool {
        self.calls.binary_search(&position).is_ok()
    }
}
