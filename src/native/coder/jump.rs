//! The operands of jumps.

use super::Coder;
use crate::native::fault::Part;
use crate::native::layout::Field;
use crate::native::layout::positions::{
    GEN7_BRANCH_TARGETS, GEN7_STRUCTURED_TARGETS, HAS_SECOND_TARGET, Place, TARGETS,
};
use crate::native::{
    Address, Generation, Opcode, Operand, Region, Register, RegisterFile, RegisterOperand, Type,
};

const POINTER: Register = Register::new(RegisterFile::InstructionPointer, 0);
/// How a return address is read: the instruction pointer, and the mask beside it.
const PAIR: Region = Region::new(2, 2, 1);

impl<const WRITES: bool> Coder<'_, WRITES> {
    pub(super) fn jump(&mut self) {
        use Opcode::*;
        let opcode = self.found.opcode;
        let [basic_destination, first, second] = self.layout.basic[0];
        let [destination, source] = match opcode {
            _ if self.is_xe() => self.layout.jump.each_ref(),
            Jmpi | Call | Calla | Endif | While | Join => [basic_destination, second],
            _ => [basic_destination, first],
        };
        if matches!(opcode, Call | Calla) {
            let wanted = self.wanted_destination();
            self.found.destination = Some(self.jump_register(destination, wanted));
        }
        self.part = Part::Source(0);
        let is_target = matches!(self.wanted.sources.first(), Some(Operand::Target(_)));
        let has_choice = matches!(opcode, Jmpi | Call | Calla | Brd | Brc | Ret);
        // Up to Gen11, structured jumps have targets whatever their register files say.
        let is_target = !has_choice && !self.is_xe() || self.flag(&source.immediate, is_target);
        if is_target && opcode != Ret {
            self.targets();
        } else if has_choice && !is_target {
            let wanted = self.wanted_source(0);
            let register = self.jump_register(source, wanted);
            let is_general = register.register().is_none_or(|it| it.file == RegisterFile::General);
            if WRITES && matches!(opcode, Brd | Brc) && !is_general {
                self.refuse("it must be a general register");
            }
            self.found.sources.push(Operand::Register(register));
        } else {
            self.fail_in(&source.immediate);
        }
        if WRITES && !self.is_xe() {
            self.fill_unused_operands(source, is_target);
        }
    }

    fn jump_register(&mut self, place: &Place, wanted: &RegisterOperand) -> RegisterOperand {
        let address = self.address(place, &Field::ABSENT, wanted.address, Type::D);
        RegisterOperand::new(address, Region::SCALAR, Type::D)
    }

    fn targets(&mut self) {
        use Opcode::*;
        let fields = match self.found.opcode {
            _ if self.generation > Generation::Gen7_5 => &TARGETS,
            Jmpi | Call | Calla => &TARGETS,
            Brd | Brc => &GEN7_BRANCH_TARGETS,
            _ => &GEN7_STRUCTURED_TARGETS,
        };
        let count = self.found.usual_source_count();
        if self.is_xe() && count == 2 {
            self.expect(&HAS_SECOND_TARGET, 1);
        }
        // Up to Gen11, `jmpi` counts from its own end.
        let is_from_end = self.found.opcode == Jmpi && !self.is_xe();
        let base = if is_from_end { self.wanted.size() as i64 } else { 0 };
        for (index, field) in fields[..count].iter().enumerate() {
            self.part = Part::Source(index as u8);
            let wanted = match self.wanted.sources.get(index) {
                Some(Operand::Target(distance)) => i64::from(*distance),
                _ => base,
            };
            match i32::try_from(self.signed(field, wanted - base) + base) {
                Ok(distance) => self.found.sources.push(Operand::Target(distance)),
                Err(_) => self.fail_in(field),
            }
        }
    }

    /// Up to Gen11 a jump has the operands of other instructions, which assemblers fill in one way.
    fn fill_unused_operands(&mut self, source: &Place, is_target: bool) {
        use Generation::*;
        use Opcode::*;
        let opcode = self.found.opcode;
        let [destination, first, _] = self.layout.basic[0];
        let types = self.layout.types[0];
        let (register, data_type) = match opcode {
            Jmpi => (POINTER, Type::Ud),
            Brd | Brc => (POINTER, Type::D),
            Call | Calla => (Register::NULL, Type::D),
            _ => (Register::NULL, Type::Ud),
        };
        let unused = RegisterOperand::new(Address::Direct(register), Region::strided(1), data_type);
        self.destination(destination, &Field::ABSENT, &unused);

        let is_short = self.generation == Gen7_5
            && !matches!(opcode, Jmpi | Call | Calla | Ret | Endif | While);
        self.choice(&source.data_type, types, if is_short { Type::W } else { Type::D });
        if is_target {
            self.fill(&source.register_file, 1);
            self.fill(&source.immediate, 1);
        }
        let region = match (opcode, self.generation) {
            (Jmpi, _) => {
                self.register(first, &Field::ABSENT, POINTER);
                return;
            }
            (Ret, _) | (Call, Gen7_5 | Gen9) | (Calla, Gen7_5 | Gen8 | Gen9 | Gen10) => PAIR,
            (Brc, _) if !is_target => PAIR,
            (Call, Gen11) => Region::new(2, 4, 1),
            _ => return,
        };
        self.region(first, region, unused.address);
    }
}
