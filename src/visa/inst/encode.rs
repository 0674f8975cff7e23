//! From instructions to bytes.

use super::form::{Dialect, Era, FieldSpec, IdWidth, Kind};
use super::operand::is_wide;
use super::table::REUSED_BARRIER;
use super::{Instruction, Modifier, Operand};
use crate::visa::Type;
use crate::wire::{Width, Writer};
use crate::{Error, Result};

/// Appends an instruction. After an error, `out` holds a part of it.
pub(crate) fn instruction(
    instruction: &Instruction,
    dialect: Dialect,
    out: &mut Writer,
) -> Result<()> {
    let form = instruction.form;
    let operands = instruction.operands();
    let number_of = |kind| {
        form.position(kind).and_then(|index| operands.get(index)).map(|operand| operand.number())
    };
    let expected = number_of(Kind::Count)
        .map_or(form.fields.len(), |repeats| form.fields.len() - 1 + repeats as usize);
    if operands.len() != expected {
        return Err(Error::refused(format_args!(
            "`{}` takes {expected} operands, not {}",
            form.mnemonic,
            operands.len()
        )));
    }
    if let Some(selector) =
        form.selector.filter(|selector| !selector.accepts(operands[selector.field].number() as u8))
    {
        return Err(Error::refused(format_args!("is not the sub-opcode of `{}`", form.mnemonic))
            .within(form.fields[selector.field].name));
    }

    ensure_exists(instruction, dialect.era)?;

    out.u8(form.opcode);
    let mode = number_of(Kind::Mode).unwrap_or(0);
    for (field, &value) in (0..).map_while(|index| form.field(index)).zip(operands) {
        match (field.is_present(mode), value) {
            (false, Operand::Absent) => {}
            (false, _) => {
                return Err(Error::refused("the instruction's mode does not include this operand")
                    .within(field.name));
            }
            (true, _) => operand(field, value, dialect, out)?,
        }
    }
    Ok(())
}

/// Refuses an instruction whose bytes mean nothing in `era`, or mean another instruction.
pub(crate) fn ensure_exists(instruction: &Instruction, era: Era) -> Result<()> {
    let form = instruction.form;
    if !form.exists_in(era) {
        let ((first, _), (_, last)) = (form.eras.0.versions(), form.eras.1.versions());
        return Err(Error::does_not_fit(format_args!(
            "only versions {first} to {last} have `{}`",
            form.mnemonic
        )));
    }
    // These operands have the tags 0 and 1, which are the two modes of `sbarrier`.
    if let (
        REUSED_BARRIER,
        Era::V3_6,
        [
            Operand::General { modifier: Modifier::NONE, .. }
            | Operand::Address { modifier: Modifier::NONE, .. },
            ..,
        ],
    ) = (form.opcode, era, instruction.operands())
    {
        return Err(Error::does_not_fit(
            "from version 3.6 on, `pbarrier` with its mask in a variable would be read as `sbarrier`",
        ));
    }
    Ok(())
}

pub(crate) fn operand(
    field: &FieldSpec,
    operand: Operand,
    dialect: Dialect,
    out: &mut Writer,
) -> Result<()> {
    let name = field.name;
    let too_new = |what: &str| Err(Error::does_not_fit(what).within(name));
    match (field.kind, operand) {
        (Kind::Exec, Operand::Exec(exec)) => out.u8(exec.0),
        (Kind::Predication, Operand::Predication(predication)) => out.u16(predication.0),
        (Kind::TexelOffset, _) if !dialect.wide_ids => match operand {
            Operand::Immediate { modifier: Modifier::NONE, ty: Type::UW, bits } => {
                out.uint(name, Width::U16, bits)?
            }
            _ => return too_new("before version 3.4 the texel offset must be a `uw` constant"),
        },
        (Kind::Destination | Kind::Source | Kind::TexelOffset, _) => {
            vector(name, operand, dialect, out)?
        }
        (Kind::Raw, Operand::Raw { id, offset }) => {
            out.uint(name, dialect.width(IdWidth::Versioned), id)?;
            out.u16(offset);
        }
        (Kind::Symbol(expected, width), Operand::Symbol { table, id }) if table == expected => {
            out.uint(name, dialect.width(width), id)?
        }
        (Kind::String(width), Operand::String(index)) => {
            out.uint(name, dialect.width(width), index)?
        }
        (Kind::Number(width), Operand::Number(value)) => out.uint(name, width, value)?,
        (Kind::FunctionId, Operand::Number(0)) if !dialect.has_function_id => {}
        (Kind::FunctionId, Operand::Number(_)) if !dialect.has_function_id => {
            return too_new("before version 3.6 `raw_sends` has no function id, so it must be 0");
        }
        (Kind::Count | Kind::FunctionId, Operand::Number(value)) => {
            out.uint(name, Width::U8, value)?
        }
        (Kind::SamplerOp, Operand::Number(op)) if !dialect.wide_sampler_op => {
            if op & !0x71f != 0 {
                return too_new("before version 4.0 a sampler has 32 sub-opcodes and three flags");
            }
            out.u8((op & 0x1f | op >> 8 << 5) as u8);
        }
        (Kind::Mode | Kind::SamplerOp, Operand::Number(value)) => {
            out.uint(name, Width::U16, value)?
        }
        _ => return Err(unsuitable(name, operand)),
    }
    Ok(())
}

fn vector(name: &'static str, operand: Operand, dialect: Dialect, out: &mut Writer) -> Result<()> {
    let tag = |out: &mut Writer, class: u16, modifier: Modifier| {
        out.uint(name, Width::U8, u16::from(modifier.0) << 3 | class)
    };
    match operand {
        Operand::General { modifier, id, row, column, region } => {
            tag(out, 0, modifier)?;
            out.uint(name, dialect.width(IdWidth::Versioned), id)?;
            out.bytes(&[row, column]);
            out.u16(region.0);
        }
        Operand::Address { modifier, id, offset, width } => {
            tag(out, 1, modifier)?;
            out.u16(id);
            out.bytes(&[offset, width]);
        }
        Operand::Predicate { modifier, id } => {
            tag(out, 2, modifier)?;
            out.u16(id);
        }
        Operand::Indirect { modifier, id, element, offset, ty, region } => {
            tag(out, 3, modifier)?;
            out.u16(id);
            out.u8(element);
            out.u16(offset.cast_unsigned());
            out.u8(ty.0);
            out.u16(region.0);
        }
        Operand::Immediate { modifier, ty, bits } => {
            tag(out, 5, modifier)?;
            out.u8(ty.0);
            out.uint(name, if is_wide(ty) { Width::U64 } else { Width::U32 }, bits)?;
        }
        Operand::State { modifier, kind, id, offset } => {
            tag(out, 6, modifier)?;
            out.u8(kind);
            out.u16(id);
            out.u8(offset);
        }
        _ => return Err(unsuitable(name, operand)),
    }
    Ok(())
}

#[cold]
fn unsuitable(name: &str, operand: Operand) -> Error {
    Error::refused(format_args!("cannot be {operand:?}")).within(name)
}
