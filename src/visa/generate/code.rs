//! Valid code, drawn from the instruction table.

use std::ops::RangeInclusive;

use super::random::Choices;
use crate::Result;
use crate::visa::inst::form::{Dialect, FieldSpec, Form, Kind};
use crate::visa::inst::table::{FORMS, FUNC, LABEL};
use crate::visa::inst::{Exec, Instruction, Modifier, Operand, Predication, Region};
use crate::visa::{Body, LabelKind, Object, Table, Type};

/// The length of the variables that code works on: enough for any region or payload.
pub(super) const ELEMENTS: u16 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Kernel,
    Function,
}

/// Gives `body` code that places each of its labels, and works on the variables in `variables`.
pub(super) fn write(
    choices: &mut Choices,
    body: &mut Body,
    object: &Object,
    variables: RangeInclusive<u32>,
    role: Role,
) -> Result<()> {
    let labels_of = |kind| -> Vec<u32> {
        (0..).zip(&body.labels).filter(|(_, label)| label.kind == kind).map(|(id, _)| id).collect()
    };
    let blocks = labels_of(LabelKind::BLOCK);
    let subroutines = labels_of(LabelKind::SUBROUTINE);
    let label =
        |mnemonic, id| Instruction::new(mnemonic, [Operand::Symbol { table: Table::Labels, id }]);
    let leave = |mnemonic| {
        Instruction::new(
            mnemonic,
            [Operand::Exec(Exec(0)), Operand::Predication(Predication::NONE)],
        )
    };
    let entry = subroutines[0];
    let subroutine = subroutines.get(1).copied();
    let mut coder =
        Coder { choices, body, object, variables, blocks: &blocks, subroutine, exec: Exec(0) };

    // Retired forms are left out, since no compiler of today would take the object.
    let forms: Vec<_> = FORMS.iter().filter(|form| !form.is_retired()).collect();
    let mut code = vec![label("func", entry)?];
    for &block in &blocks {
        for _ in 0..coder.choices.within(0..=8) {
            let form = forms[coder.choices.index(forms.len())];
            if coder.can_use(form) {
                code.push(coder.instruction(form)?);
            }
        }
        code.push(label("label", block)?);
    }
    code.push(leave(if role == Role::Kernel { "ret" } else { "fret" })?);
    if let Some(id) = subroutine {
        code.extend([label("func", id)?, leave("ret")?]);
    }
    body.splice_instructions(object.version, 0..0, &code)
}

struct Coder<'a, 'b> {
    choices: &'a mut Choices<'b>,
    body: &'a mut Body,
    object: &'a Object,
    variables: RangeInclusive<u32>,
    blocks: &'a [u32],
    subroutine: Option<u32>,
    /// Of the instruction being made.
    exec: Exec,
}

impl Coder<'_, '_> {
    fn can_use(&self, form: &Form) -> bool {
        match form.mnemonic {
            _ if !form.exists_in(Dialect::of(self.object.version).era) => false,
            "call" => self.subroutine.is_some(),
            "fcall" | "faddr" => !self.object.functions.is_empty(),
            "ret" | "fret" => false,
            _ => !matches!(form.opcode, FUNC | LABEL),
        }
    }

    fn instruction(&mut self, form: &'static Form) -> Result<Instruction> {
        let is_scalar = form.position(Kind::Exec).is_none()
            || matches!(form.mnemonic, "jmp" | "switchjmp" | "addr_add" | "movs");
        let lanes: &[u8] = if form.position(Kind::Raw).is_some() { &[3, 4] } else { &[0, 2, 3, 4] };
        self.exec = Exec(if is_scalar { 0 } else { self.choices.pick(lanes) });

        let mut instruction = Instruction::empty(form);
        let mut mode = 0;
        let mut repeats = 1;
        for (index, field) in form.fields.iter().enumerate() {
            for _ in 0..if index + 1 == form.fields.len() { repeats } else { 1 } {
                let operand = match form.selector.filter(|selector| selector.field == index) {
                    Some(selector) if matches!(form.mnemonic, "cmp" | "cmpn") => {
                        Operand::Number(u32::from(selector.value) | self.choices.within(0..=5))
                    }
                    Some(selector) => Operand::Number(selector.value.into()),
                    None if field.is_present(mode) => self.operand(form, field)?,
                    None => Operand::Absent,
                };
                match field.kind {
                    Kind::Mode => mode = operand.number(),
                    Kind::Count => repeats = operand.number(),
                    _ => {}
                }
                instruction.push(operand);
            }
        }
        Ok(instruction)
    }

    fn operand(&mut self, form: &Form, field: &FieldSpec) -> Result<Operand> {
        Ok(match field.kind {
            Kind::Exec if field.default == Operand::Exec(Exec(0)) => Operand::Exec(self.exec),
            Kind::Predication if form.mnemonic == "sel" || self.choices.one_in(4) => {
                Operand::Predication(Predication(self.symbol(Table::Predicates) as u16))
            }
            Kind::Destination => self.destination(form),
            Kind::Source => self.source(form, field),
            Kind::Raw => Operand::Raw { id: self.symbol(Table::Variables), offset: 0 },
            Kind::Symbol(table, _) => {
                let callee = self.subroutine.filter(|_| form.mnemonic == "call");
                Operand::Symbol { table, id: callee.unwrap_or_else(|| self.symbol(table)) }
            }
            Kind::String(_) if field.name == "callee" => {
                let functions = &self.object.functions;
                let callee = &functions[self.choices.index(functions.len())];
                Operand::String(self.body.strings.intern(&callee.name)?)
            }
            Kind::String(_) => Operand::String(self.body.strings.intern("source.cpp")?),
            Kind::Count => Operand::Number(self.choices.within(1..=4)),
            Kind::Mode => Operand::Number(self.choices.bits(2) as u32 & 0x97c),
            Kind::Number(_) => self.number(form, field).map_or(field.default, Operand::Number),
            _ => field.default,
        })
    }

    /// A value that the field has a meaning for, where its default is none or is dull.
    fn number(&mut self, form: &Form, field: &FieldSpec) -> Option<u32> {
        let is_lsc = form.mnemonic.starts_with("lsc_");
        Some(match field.name {
            "channels" | "elements" | "model" if is_lsc => 1,
            "channels" => self.choices.within(1..=3),
            "mode" if matches!(form.mnemonic, "sample" | "sample_unorm" | "load") => {
                self.choices.within(1..=15)
            }
            "address_size" => 2,
            "data_size" => 3,
            "width" | "height" | "block_width" | "block_height" => self.choices.pick(&[4, 8, 16]),
            "size" => self.choices.within(0..=2),
            "shape" => 0x0808_0707,
            "line" => self.choices.within(1..=999),
            "outputs" | "src_length" | "src0_length" | "dst_length" => self.choices.within(1..=4),
            _ => return None,
        })
    }

    fn symbol(&mut self, table: Table) -> u32 {
        match table {
            Table::Variables => self.choices.within(self.variables.clone()),
            Table::Labels => self.choices.pick(self.blocks),
            _ => table.first_id() + self.choices.index(self.body.count(table)) as u32,
        }
    }

    fn destination(&mut self, form: &Form) -> Operand {
        const UNIT_STRIDE: Region = Region(0x200);
        let modifier = Modifier::NONE;
        match form.mnemonic {
            "addr_add" => Operand::Address { modifier, id: 0, offset: 0, width: 0 },
            "setp" | "cmp" | "cmpn" => {
                Operand::Predicate { modifier, id: self.symbol(Table::Predicates) as u16 }
            }
            "movs" => {
                let id = self.symbol(Table::Surfaces) as u16;
                Operand::State { modifier, kind: 0, id, offset: 0 }
            }
            _ => Operand::general(self.symbol(Table::Variables), UNIT_STRIDE),
        }
    }

    fn source(&mut self, form: &Form, field: &FieldSpec) -> Operand {
        const CONTIGUOUS: Region = Region(0x122);
        let modifier = Modifier::NONE;
        match (form.mnemonic, field.name) {
            ("addr_add", "src0") => {
                return Operand::Address { modifier, id: 0, offset: 0, width: 0 };
            }
            _ if matches!(field.default, Operand::Immediate { .. }) => return field.default,
            _ => {}
        }
        let id = self.symbol(Table::Variables);
        if !form.is_regular {
            return Operand::general(id, Region::SCALAR);
        }
        let ty = self.body.variable(id).map_or(Type::UD, |variable| variable.ty);
        let region = if self.exec.lanes() == 1 { Region::SCALAR } else { CONTIGUOUS };
        match self.choices.index(6) {
            0 => Operand::immediate(ty, self.choices.bits(ty.size().unwrap_or(1))),
            1 => Operand::Indirect { modifier, id: 0, element: 0, offset: 0, ty, region },
            2 => Operand::general(id, Region::SCALAR),
            _ => Operand::General { modifier, id, row: self.choices.byte() & 1, column: 0, region },
        }
    }
}
