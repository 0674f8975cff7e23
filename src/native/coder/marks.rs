//! The dependency marks.

use super::Coder;
use crate::native::fault::{FieldName, Problem};
use crate::native::layout::marks::{Marked, Marks, NO_ACCUMULATOR_SCOREBOARD};
use crate::native::{Distance, Generation, Options, Swsb, Token};

impl<const WRITES: bool> Coder<'_, WRITES> {
    pub(super) fn marks(&mut self) {
        let field = &self.layout.control.dependency_marks;
        let code = if WRITES { self.wanted_marks() } else { field.read(&self.words) };
        self.fill(field, code);
        if code == 0 {
            return;
        }
        if code == NO_ACCUMULATOR_SCOREBOARD && self.generation >= Generation::XeHpc {
            self.found.options.set(Options::NO_ACCUMULATOR_SCOREBOARD, true);
            return;
        }
        for kind in self.kinds_of_marks() {
            if let Some(swsb) = self.unpack_marks(kind, code) {
                self.found.swsb = swsb;
                return;
            }
        }
        self.fail(Problem::Reserved(FieldName::new("dependency mark")));
    }

    fn kinds_of_marks(&self) -> impl Iterator<Item = &'static Marks> + use<WRITES> {
        let own = if self.found.opcode.is_send() {
            Marked::Send
        } else if self.found.is_out_of_order() {
            Marked::OutOfOrder
        } else {
            Marked::InOrder
        };
        self.layout.marks.iter().filter(move |kind| kind.on == Marked::Any || kind.on == own)
    }

    /// The bits of the token in marks of this kind.
    fn token_bits(&self, kind: &Marks) -> u32 {
        if kind.token.is_some() { self.generation.token_count().ilog2() } else { 0 }
    }

    /// The code of the wanted marks, or 0 if they have none.
    fn wanted_marks(&self) -> u64 {
        let Swsb { distance, token } = self.wanted.swsb;
        if self.wanted.swsb == Swsb::NONE {
            let is_special = self.wanted.options.contains(Options::NO_ACCUMULATOR_SCOREBOARD)
                && self.generation >= Generation::XeHpc;
            return if is_special { NO_ACCUMULATOR_SCOREBOARD } else { 0 };
        }
        let pipe = distance.map(|distance| distance.pipe);
        let mode = token.map(|token| token.mode);
        let found = self.kinds_of_marks().find(|kind| kind.distance == pipe && kind.token == mode);
        let Some(kind) = found else { return 0 };
        let count = distance.map_or(0, |distance| distance.count % 8);
        let id = token.map_or(0, |token| token.id % self.generation.token_count());
        u64::from(kind.code) | u64::from(count) << self.token_bits(kind) | u64::from(id)
    }

    fn unpack_marks(&self, kind: &Marks, code: u64) -> Option<Swsb> {
        let token_bits = self.token_bits(kind);
        let value_bits = token_bits + if kind.distance.is_some() { 3 } else { 0 };
        if code >> value_bits << value_bits != u64::from(kind.code) {
            return None;
        }
        let count = (code >> token_bits & 7) as u8;
        let id = (code & ((1 << token_bits) - 1)) as u8;
        Some(Swsb {
            distance: kind.distance.filter(|_| count > 0).map(|pipe| Distance { pipe, count }),
            token: kind.token.map(|mode| Token { id, mode }),
        })
    }
}
