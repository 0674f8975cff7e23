//! From an instruction to its line of text.

use super::cursor::{put_named, put_numbers, put_string, put_text};
use super::syntax::{EXTREMA, Piece, Shown, Style, chosen, pieces};
use super::{Scope, put};
use crate::gpu::USUAL_REGISTER_SIZE;
use crate::visa::inst::form::{FieldSpec, Kind};
use crate::visa::inst::{Exec, Instruction, Modifier, Operand, Predication, Reference, Region};
use crate::visa::{LabelKind, Table, Type};

/// The size of an element of a surface or sampler variable.
pub(super) const STATE_ELEMENT: u32 = 4;

impl Scope {
    /// Appends an instruction in Intel's syntax, which leaves out ignored bits.
    pub(crate) fn write_instruction(&self, out: &mut String, instruction: &Instruction) {
        let operands = instruction.operands();
        if let Some(index) = instruction.form.position(Kind::Predication)
            && let Operand::Predication(predication) = operands[index]
            && predication != Predication::NONE
        {
            out.push_str(if predication.is_inverted() { "(!" } else { "(" });
            self.put_name(out, Table::Predicates, predication.id().into());
            out.push_str([") ", ".any) ", ".all) ", ") "][usize::from(predication.0 >> 13 & 3)]);
        }
        if instruction.mnemonic() == "call"
            && self.target_kind(instruction) == Some(LabelKind::FAST_COMPOSITE)
        {
            out.push_str("fc");
        }
        out.push_str(instruction.form.spelling);

        let mut rest = pieces(instruction.form);
        while let [piece, after @ ..] = rest {
            rest = after;
            match piece {
                Piece::Literal(" ") if out.ends_with(' ') => {}
                Piece::Literal(" ") => out.push(' '),
                Piece::Literal(text) => out.push_str(text),
                Piece::Saturate if saturates(instruction) => out.push_str(".sat"),
                Piece::Saturate | Piece::Repeat { .. } => {}
                Piece::Bits { index, mask, choices } => {
                    match chosen(operands[*index].number(), *mask, choices) {
                        (_, Some(name)) => out.push_str(name),
                        (value, None) => put!(out, "{value}"),
                    }
                }
                &Piece::Field { index, style } => self.field(out, instruction, index, style),
                Piece::Group { length, shown }
                    if !is_shown(instruction, shown, &after[..*length]) =>
                {
                    rest = &after[*length..]
                }
                Piece::Group { .. } => {}
            }
        }
        out.truncate(out.trim_end_matches(' ').len());
    }

    fn target_kind(&self, instruction: &Instruction) -> Option<LabelKind> {
        let &Operand::Symbol { id, .. } = instruction.operand("label")? else { return None };
        self.label_kinds.get(id as usize).copied()
    }

    fn field(&self, out: &mut String, instruction: &Instruction, index: usize, style: Style) {
        let field = &instruction.form.fields[index];
        let operands = instruction.operands();
        let is_last = index + 1 == instruction.form.fields.len();
        for (repeat, &operand) in
            operands[index..if is_last { operands.len() } else { index + 1 }].iter().enumerate()
        {
            if repeat > 0 {
                out.push_str(if field.kind == Kind::Raw { " " } else { ", " });
            }
            match operand {
                Operand::String(index)
                    if self.calls_by_index && instruction.mnemonic() == "fcall" =>
                {
                    put!(out, "{index}")
                }
                _ => self.operand(out, field, operand, style),
            }
        }
    }

    fn operand(&self, out: &mut String, field: &FieldSpec, operand: Operand, style: Style) {
        match operand.modifier() {
            Some(Modifier::ABS) => out.push_str("(abs)"),
            Some(Modifier::NEGATE) => out.push_str("(-)"),
            Some(Modifier::NEGATE_ABS) => out.push_str("(-abs)"),
            Some(Modifier::NOT) => out.push_str("(~)"),
            _ => {}
        }
        let name = |out: &mut String| {
            if let Some(Reference::Symbol(table, id)) = operand.reference() {
                self.put_name(out, table, id);
            }
        };
        let address_of = |out: &mut String, offset: u32| {
            out.push('&');
            name(out);
            if offset != 0 {
                put!(out, "[{offset}]");
            }
        };
        let byte_offset = |id, row: u8, column: u8| {
            u32::from(row) * USUAL_REGISTER_SIZE + u32::from(column) * self.element_size(id)
        };
        match (operand, style) {
            (Operand::Exec(exec), _) => put_exec(out, exec),
            // With wide registers, a row and a column are the spelling that no reader can mistake.
            (Operand::General { id, row, column, .. }, Style::Address)
                if !self.has_wide_registers()
                    || byte_offset(id, row, column) < USUAL_REGISTER_SIZE =>
            {
                address_of(out, byte_offset(id, row, column));
            }
            (Operand::State { offset, .. }, Style::Address) => {
                address_of(out, u32::from(offset) * STATE_ELEMENT)
            }
            (
                Operand::General { row: 0, column: 0, .. } | Operand::Raw { offset: 0, .. },
                Style::Bare,
            )
            | (Operand::Predicate { .. } | Operand::Symbol { .. }, _) => name(out),
            (Operand::General { row, column, region, .. }, _) => {
                name(out);
                put_numbers(out, [("(", row.into()), (",", column.into())], ")");
                if !matches!(style, Style::Bare | Style::Regionless) {
                    put_region(out, region, field.kind);
                }
            }
            (Operand::Address { offset, width, .. }, _) => {
                name(out);
                put!(out, "({offset})<{}>", 1 << (width & 15));
            }
            (Operand::Indirect { element, offset, ty, region, .. }, _) => {
                out.push_str("r[");
                name(out);
                put!(out, "({element}),{offset}]");
                put_region(out, region, field.kind);
                put!(out, ":{}", Type(ty.0 & 15));
            }
            (Operand::Immediate { ty: Type::UD, bits, .. }, Style::Bare) => put!(out, "{bits:#X}"),
            (Operand::Immediate { ty: Type::UD, bits: bits @ 0..=2, .. }, Style::Extrema) => {
                out.push_str(EXTREMA[bits as usize])
            }
            (Operand::Immediate { ty, bits, .. }, _) => {
                let ty = Type(ty.0 & 15);
                put!(out, "{:#x}:", extended(ty, bits));
                put_named(out, "", ty.name(), ty.0);
            }
            (Operand::State { offset, .. }, _) => {
                name(out);
                put!(out, "({offset})");
            }
            (Operand::Raw { offset, .. }, _) => {
                name(out);
                put_numbers(out, [(".", offset.into())], "");
            }
            (Operand::String(index), _) => match self.strings.repeatable(index) {
                Some(string) if style == Style::Quoted => put_string(out, string),
                Some(string) => put_text(out, string),
                None => put!(out, "{index}"),
            },
            (Operand::Number(value), Style::Hex) => put!(out, "{value:#x}"),
            (Operand::Number(value), Style::Digits) => put!(out, "{value:x}"),
            (Operand::Number(value), Style::Signed) => {
                let value = value.cast_signed();
                put!(out, "{}{:#x}", if value < 0 { '-' } else { '+' }, value.unsigned_abs());
            }
            (Operand::Number(value), _) => put_numbers(out, [("", value)], ""),
            (Operand::Predication(_) | Operand::Absent, _) => {}
        }
    }
}

fn saturates(instruction: &Instruction) -> bool {
    let is_saturated = |operand: &Operand| operand.modifier() == Some(Modifier::SATURATE);
    // The first test is cheap, and lets most instructions skip the search by name.
    instruction.operands().iter().any(is_saturated)
        && instruction.operand("dst").is_some_and(is_saturated)
}

fn is_shown(instruction: &Instruction, shown: &Shown, group: &[Piece]) -> bool {
    let fields = instruction.form.fields;
    let operands = instruction.operands();
    match shown {
        Shown::Always => true,
        Shown::IfOneOf { index, values } => values.contains(&operands[*index].number()),
        Shown::IfChanged => group.iter().any(|piece| match *piece {
            Piece::Field { index, .. } => operands[index] != fields[index].default,
            Piece::Bits { index, mask, .. } => {
                (operands[index].number() ^ fields[index].default.number()) & mask != 0
            }
            _ => false,
        }),
    }
}

fn put_exec(out: &mut String, exec: Exec) {
    put_numbers(out, [("(M", exec.mask().into())], "");
    if exec.is_no_mask() {
        out.push_str("_NM");
    }
    put_numbers(out, [(", ", exec.lanes())], ")");
}

fn put_region(out: &mut String, region: Region, kind: Kind) {
    let horizontal = region.horizontal_stride().map_or(0, u32::from);
    match (region.vertical_stride(), region.width().filter(|_| kind != Kind::Destination)) {
        (_, None) => put_numbers(out, [("<", horizontal)], ">"),
        (None, Some(width)) => put_numbers(out, [("<", width.into()), (",", horizontal)], ">"),
        (Some(vertical), Some(width)) => {
            put_numbers(out, [("<", vertical.into()), (";", width.into()), (",", horizontal)], ">")
        }
    }
}

/// A constant narrower than its four bytes, with the others as its sign or zero.
pub(super) fn extended(ty: Type, bits: u64) -> u64 {
    match ty {
        Type::W => i32::from(bits as i16).cast_unsigned().into(),
        Type::B => i32::from(bits as i8).cast_unsigned().into(),
        Type::UW | Type::HF | Type::BF => bits & 0xffff,
        Type::UB => bits & 0xff,
        _ => bits,
    }
}
