//! The functions that a thread is in.
//!
//! Each function has one set of variables. A recursive call saves the caller's values, and its
//! return puts them back.

use super::FaultKind::CallDepth;
use super::fault::Stop;
use super::op::Pointer;
use super::registers::Registers;
use super::symbols::Locals;

#[derive(Default)]
pub(super) struct CallStack {
    /// The innermost call is last.
    calls: Vec<Call>,
    /// How many more bytes recursive calls may save.
    room: usize,
}

struct Call {
    body: usize,
    /// How many calls of functions and subroutines were open inside it, itself included.
    depth: usize,
    saved: Option<Saved>,
}

struct Saved {
    locals: Locals,
    bytes: Vec<u8>,
    predicates: Vec<u32>,
    addresses: Vec<Pointer>,
}

impl CallStack {
    pub fn reset(&mut self, room: usize) {
        self.calls.clear();
        self.room = room;
    }

    /// Notes a call of `body`, and returns how many bytes it had to save.
    pub fn push(
        &mut self,
        body: usize,
        depth: usize,
        locals: &Locals,
        registers: &Registers,
    ) -> Result<usize, Stop> {
        let is_recursive = self.calls.iter().any(|call| call.body == body);
        let size = if is_recursive { locals.size() } else { 0 };
        let too_large = || CallDepth.because("its recursion needs too much memory");
        self.room = self.room.checked_sub(size).ok_or_else(too_large)?;
        let saved = is_recursive.then(|| Saved {
            locals: locals.clone(),
            bytes: registers.bytes[locals.bytes.clone()].to_vec(),
            predicates: registers.predicates[locals.predicates.clone()].to_vec(),
            addresses: registers.addresses[locals.addresses.clone()].to_vec(),
        });
        self.calls.push(Call { body, depth, saved });
        Ok(size)
    }

    /// Notes a return that leaves `depth` calls open. One from a subroutine changes nothing here.
    pub fn pop(&mut self, depth: usize, registers: &mut Registers) {
        let call = self.calls.pop_if(|call| call.depth > depth);
        if let Some(Saved { locals, bytes, predicates, addresses }) = call.and_then(|it| it.saved) {
            self.room += locals.size();
            registers.bytes[locals.bytes].copy_from_slice(&bytes);
            registers.predicates[locals.predicates].copy_from_slice(&predicates);
            registers.addresses[locals.addresses].copy_from_slice(&addresses);
        }
    }
}
