//! Putting what an instruction must wait for into marks that can be encoded.

use super::{Hazard, Repair, Wait, pipes};
use crate::native::{
    Address, Distance, Function, Generation, Instruction, Opcode, Operand, Options, Pipe, Region,
    Register, RegisterOperand, Swsb, SyncFunction, Token, TokenMode, Type,
};

/// All that an instruction must wait for.
pub(super) struct Marks {
    instruction: Instruction,
    distance: Option<Distance>,
    /// The waits that the instruction does not have yet.
    tokens: Vec<Token>,
}

impl Marks {
    pub fn with(instruction: &Instruction, hazards: &[Hazard]) -> Option<Self> {
        let mut marks =
            Self { instruction: *instruction, distance: instruction.swsb.distance, tokens: vec![] };
        for hazard in hazards {
            match hazard.wait {
                Wait::Distance(distance) => marks.add_distance(distance),
                Wait::Token(token) => marks.add_token(token),
                Wait::Impossible => return None,
            }
        }
        Some(marks)
    }

    fn add_distance(&mut self, new: Distance) {
        let Some(old) = self.distance else {
            self.distance = Some(new);
            return;
        };
        let pipes = [old, new].map(|distance| pipes::waited_pipe(&self.instruction, distance));
        let pipe = if pipes[0] == pipes[1] { old.pipe } else { Some(Pipe::All) };
        self.distance = Some(Distance { pipe, count: old.count.min(new.count) });
    }

    fn add_token(&mut self, new: Token) {
        match self.tokens.iter_mut().find(|token| token.id == new.id) {
            Some(old) if new.mode == TokenMode::Destination => *old = new,
            Some(_) => {}
            None => self.tokens.push(new),
        }
    }

    /// Puts on the instruction what it can encode, and the rest on `sync`s.
    pub fn repair(mut self, index: usize) -> Option<Repair> {
        let own = pipes::token(&self.instruction);
        let token = own.or_else(|| self.tokens.pop());
        let choices = [
            Swsb { distance: self.distance, token },
            Swsb { distance: self.distance, token: own },
            Swsb { distance: None, token },
            Swsb { distance: None, token: own },
        ];
        let swsb = choices.into_iter().find(|&swsb| can_encode(&self.instruction, swsb))?;
        let mut rest = Vec::new();
        if swsb.distance != self.distance {
            // A bare distance would mean another pipe on a `sync`.
            let generation = self.instruction.generation;
            let distance = self.distance.map(|it| {
                let pipe = pipes::waited_pipe(&self.instruction, it);
                pipes::distance(generation, pipe, it.count.into())
            });
            rest.push(Swsb { distance, token: None });
        }
        self.tokens.extend(token.filter(|_| swsb.token != token));
        rest.extend(self.tokens.iter().map(|&token| Swsb { distance: None, token: Some(token) }));
        let syncs = rest.into_iter().map(|swsb| sync(self.instruction.generation, swsb)).collect();
        Some(Repair { index, swsb, syncs })
    }
}

impl Repair {
    /// All its waits as `sync`s, for where its instruction is not there to take a mark.
    pub(in crate::native) fn into_syncs(self, generation: Generation) -> Vec<Instruction> {
        let Swsb { distance, token } = self.swsb;
        let own = [Swsb { distance, token: None }, Swsb { distance: None, token }];
        let mut syncs = self.syncs;
        syncs.extend(own.into_iter().filter(|&it| it != Swsb::NONE).map(|it| sync(generation, it)));
        syncs
    }
}

fn can_encode(instruction: &Instruction, swsb: Swsb) -> bool {
    let mut marked = Instruction { swsb, original: None, ..*instruction };
    marked.options.set(Options::COMPACTED, false);
    marked.encode().is_ok()
}

/// A `sync.nop` with these marks, which runs whatever channels are enabled.
fn sync(generation: Generation, swsb: Swsb) -> Instruction {
    let mut sync = Instruction::new(generation, Opcode::Sync);
    sync.function = Function::Sync(SyncFunction::Nop);
    sync.no_mask = true;
    sync.swsb = swsb;
    let null = RegisterOperand::new(Address::Direct(Register::NULL), Region::SCALAR, Type::Ub);
    sync.sources.push(Operand::Register(null));
    sync
}
