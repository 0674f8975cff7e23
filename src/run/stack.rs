//! The functions that a thread is in.
//!
//! Each function has one set of variables. A recursive call saves the caller's values, and its
//! return puts them back.

use super::FaultKind::CallDepth;
use super::fault::Trap;
use super::layout::Locals;
use super::op::Pointer;
use super::registers::Registers;

#[derive(Default)]
pub(super) struct CallStack {
    /// The innermost call is last.
    calls: Vec<Call>,
    /// How many more bytes recursive calls may save.
    room: usize,
}

struct Call {
    function: usize,
    /// How many calls of functions and subroutines were open inside it, itself included.
    depth: usize,
    saved: Option<Saved>,
}

struct Saved {
    locals: Locals,
    bytes: Vec<u8>,
    flags: Vec<u32>,
    addresses: Vec<Pointer>,
}

impl CallStack {
    pub fn reset(&mut self, room: usize) {
        self.calls.clear();
        self.room = room;
    }

    /// Notes a call of `function`, and returns how many bytes it had to save.
    pub fn push(
        &mut self,
        function: usize,
        depth: usize,
        locals: &Locals,
        registers: &Registers,
    ) -> Result<usize, Box<Trap>> {
        let is_recursive = self.calls.iter().any(|call| call.function == function);
        if !is_recursive {
            self.calls.push(Call { function, depth, saved: None });
            return Ok(0);
        }
        let Some(room) = self.room.checked_sub(locals.size()) else {
            return Err(CallDepth.because("its recursion needs too much memory"));
        };
        self.room = room;
        let saved = Saved {
            locals: locals.clone(),
            bytes: registers.bytes[locals.bytes.clone()].to_vec(),
            flags: registers.flags[locals.flags.clone()].to_vec(),
            addresses: registers.addresses[locals.addresses.clone()].to_vec(),
        };
        self.calls.push(Call { function, depth, saved: Some(saved) });
        Ok(locals.size())
    }

    /// Notes a return that leaves `depth` calls open. One from a subroutine changes nothing here.
    pub fn pop(&mut self, depth: usize, registers: &mut Registers) {
        let call = self.calls.pop_if(|call| call.depth > depth);
        if let Some(Saved { locals, bytes, flags, addresses }) = call.and_then(|it| it.saved) {
            self.room += locals.size();
            registers.bytes[locals.bytes].copy_from_slice(&bytes);
            registers.flags[locals.flags].copy_from_slice(&flags);
            registers.addresses[locals.addresses].copy_from_slice(&addresses);
        }
    }
}
