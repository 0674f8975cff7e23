//! From bytes to instructions.
//!
//! This is the hottest loop of the library, so it reads fixed-size chunks and not nom fields: one
//! bounds check per operand, and a fault that fits in a register.

use std::iter::FusedIterator;

use super::form::{Dialect, Form, IdWidth, Kind};
use super::operand::is_wide;
use super::table::{FORMS, OpcodeIndex, by_opcode};
use super::{Exec, Instruction, Modifier, Operand, Predication, Region};
use crate::visa::{Body, Type, Version};
use crate::wire::Width;
use crate::{Blob, Error, Result};

/// The instructions of a body. After an error it ends, since instructions do not state their length.
///
/// An error's offset counts from the start of the code, and its path is like `code[17].src0`.
///
/// ```
/// use isakit::visa::Version;
/// use isakit::visa::inst::Instructions;
///
/// let mut instructions = Instructions::new(vec![0x59, 0x34, 0, 0, 0, 0xff], Version::LATEST);
/// assert_eq!(instructions.next().unwrap()?.mnemonic(), "barrier");
/// assert_eq!(instructions.next().unwrap()?.mnemonic(), "ret");
/// assert_eq!(instructions.next().unwrap().unwrap_err().path(), "code[2].opcode");
/// assert_eq!((instructions.offset(), instructions.next()), (5, None));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Instructions {
    code: Blob,
    dialect: Dialect,
    forms: Forms,
    offset: usize,
    index: usize,
    has_failed: bool,
    /// The name of the kernel or function, for errors.
    owner: Option<String>,
    /// The last instruction, which the next is decoded over.
    current: Instruction,
}

/// The forms of one era. It has a `Debug` of its own, so that the table is not printed.
#[derive(Clone, Copy)]
struct Forms(&'static OpcodeIndex);

impl std::fmt::Debug for Forms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Body {
    /// Decodes the code, one instruction at a time. `version` is that of the object.
    pub fn instructions(&self, version: Version) -> Instructions {
        Instructions {
            owner: Some(self.strings.display(self.name).to_string()),
            ..Instructions::new(self.code.clone(), version)
        }
    }
}

impl Instructions {
    /// Decodes code that stands alone.
    pub fn new(code: impl Into<Blob>, version: Version) -> Self {
        let dialect = Dialect::of(version);
        Self {
            code: code.into(),
            dialect,
            forms: Forms(by_opcode(dialect.era)),
            offset: 0,
            index: 0,
            has_failed: false,
            owner: None,
            current: Instruction::empty(&FORMS[0]),
        }
    }

    /// Where the next instruction starts in the code; after an error, where the bad one does.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Each instruction with its offset in the code.
    pub(crate) fn with_offsets(mut self) -> impl Iterator<Item = Result<(usize, Instruction)>> {
        std::iter::from_fn(move || {
            let offset = self.offset;
            Some(self.next()?.map(|instruction| (offset, instruction)))
        })
    }

    /// Decodes the next instruction and returns a reference to it. This is [`next`](Iterator::next)
    /// without the copy, and faster.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Result<&Instruction>> {
        let code: &[u8] = &self.code;
        let (&opcode, mut rest) =
            code.get(self.offset..).filter(|_| !self.has_failed)?.split_first()?;
        let Some(form) = find_form(self.forms, opcode, rest) else {
            return Some(Err(self.unknown_form()));
        };
        let slots = self.current.reset(form, form.fields.len());
        let mut after = rest;
        if form.is_regular && regular_operands(slots, &mut after, self.dialect).is_some() {
            rest = after;
        } else if let Err(index) = operands(&mut self.current, &mut rest, self.dialect) {
            let offset = code.len() - rest.len();
            return Some(Err(self.bad_operand(form, index, offset)));
        }
        (self.offset, self.index) = (code.len() - rest.len(), self.index + 1);
        Some(Ok(&self.current))
    }

    #[cold]
    fn fail(&mut self, offset: usize, field: &str, fault: std::fmt::Arguments<'_>) -> Error {
        self.has_failed = true;
        let owner = self
            .owner
            .as_ref()
            .map(|name| format!(", in the code of `{name}`"))
            .unwrap_or_default();
        Error::malformed(format_args!("{fault}{owner}"))
            .at(offset)
            .within(field)
            .within_item(self.index)
            .within("code")
    }

    #[cold]
    fn unknown_form(&mut self) -> Error {
        let offset = self.offset;
        let opcode = self.code[self.offset];
        let Some(selector) =
            self.forms.0[usize::from(opcode)].first().and_then(|form| form.selector)
        else {
            return self.fail(offset, "opcode", format_args!("{opcode:#04x} is not an opcode"));
        };
        let at = offset + 1 + selector.field;
        match self.code.get(at).copied() {
            Some(byte) => self.fail(
                at,
                "op",
                format_args!("{byte:#04x} is not a sub-opcode of {opcode:#04x}"),
            ),
            None => {
                self.fail(self.code.len(), "op", format_args!("opcode {opcode:#04x} is cut short"))
            }
        }
    }

    #[cold]
    fn bad_operand(&mut self, form: &Form, index: usize, offset: usize) -> Error {
        let field = &form.fields[index];
        let class =
            self.code.get(offset).map(|tag| tag & 7).filter(|_| {
                matches!(field.kind, Kind::Destination | Kind::Source | Kind::TexelOffset)
            });
        match class {
            Some(class @ (4 | 7)) => self.fail(
                offset,
                field.name,
                format_args!("`{}` has the unknown operand class {class}", form.mnemonic),
            ),
            _ => self.fail(offset, field.name, format_args!("`{}` is cut short", form.mnemonic)),
        }
    }
}

impl Iterator for Instructions {
    type Item = Result<Instruction>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(|lent| lent.cloned())
    }
}

impl FusedIterator for Instructions {}

#[inline]
fn find_form(forms: Forms, opcode: u8, rest: &[u8]) -> Option<&'static Form> {
    let is_selected = |form: &&Form| {
        form.selector.is_none_or(|selector| {
            rest.get(selector.field).is_some_and(|&byte| selector.accepts(byte))
        })
    };
    forms.0[usize::from(opcode)].iter().find(is_selected)
}

/// Writes each operand straight into its slot: building one elsewhere and moving it stalls the processor.
#[inline(always)]
fn regular_operands(slots: &mut [Operand], rest: &mut &[u8], dialect: Dialect) -> Option<()> {
    let [exec, predication, vectors @ ..] = slots else { return None };
    let [lanes, predicate @ ..] = take::<3>(rest)?;
    (*exec, *predication) = (
        Operand::Exec(Exec(lanes)),
        Operand::Predication(Predication(u16::from_le_bytes(predicate))),
    );
    for slot in vectors {
        vector(slot, rest, dialect)?;
    }
    Some(())
}

/// Reads the operands of any form. On failure `rest` starts at the bad field, whose index is the error.
fn operands(
    instruction: &mut Instruction,
    rest: &mut &[u8],
    dialect: Dialect,
) -> Result<(), usize> {
    let form = instruction.form;
    let slots = instruction.operands_mut();
    let mut mode: u32 = 0;
    let mut repeats: Option<u32> = None;
    for (index, (field, slot)) in form.fields.iter().zip(slots).enumerate() {
        if repeats.is_some() && index + 1 == form.fields.len() {
            break;
        }
        if !field.is_present(mode) {
            *slot = Operand::Absent;
            continue;
        }
        operand(field.kind, slot, rest, dialect).ok_or(index)?;
        match field.kind {
            Kind::Mode => mode = slot.number(),
            Kind::Count => repeats = Some(slot.number()),
            _ => {}
        }
    }
    repeats.map_or(Ok(()), |repeats| repeated_operands(instruction, repeats, rest, dialect))
}

#[cold]
fn repeated_operands(
    instruction: &mut Instruction,
    repeats: u32,
    rest: &mut &[u8],
    dialect: Dialect,
) -> Result<(), usize> {
    let form = instruction.form;
    let last = instruction.form.fields.len() - 1;
    let mut list = instruction.operands()[..last].to_vec();
    list.resize(last + repeats as usize, Operand::Absent);
    list[last..]
        .iter_mut()
        .try_for_each(|slot| operand(form.fields[last].kind, slot, rest, dialect))
        .ok_or(last)?;
    *instruction = Instruction::from_parts(form, &list);
    Ok(())
}

/// Reads one operand into `slot`, or reads nothing at all.
#[inline(always)]
pub(crate) fn operand(
    kind: Kind,
    slot: &mut Operand,
    rest: &mut &[u8],
    dialect: Dialect,
) -> Option<()> {
    match kind {
        Kind::Exec => *slot = Operand::Exec(Exec(u8::from_le_bytes(take(rest)?))),
        Kind::Predication => {
            *slot = Operand::Predication(Predication(u16::from_le_bytes(take(rest)?)))
        }
        Kind::TexelOffset if !dialect.wide_ids => {
            *slot = Operand::immediate(Type::UW, number(rest, Width::U16)?.into())
        }
        Kind::Destination | Kind::Source | Kind::TexelOffset => vector(slot, rest, dialect)?,
        Kind::Raw => {
            let mut after = *rest;
            let id = number(&mut after, dialect.width(IdWidth::Versioned))?;
            *slot = Operand::Raw { id, offset: u16::from_le_bytes(take(&mut after)?) };
            *rest = after;
        }
        Kind::Symbol(table, width) => {
            *slot = Operand::Symbol { table, id: number(rest, dialect.width(width))? }
        }
        Kind::String(width) => *slot = Operand::String(number(rest, dialect.width(width))?),
        Kind::Number(width) => *slot = Operand::Number(number(rest, width)?),
        Kind::FunctionId if !dialect.has_function_id => *slot = Operand::Number(0),
        Kind::Count | Kind::FunctionId => *slot = Operand::Number(number(rest, Width::U8)?),
        Kind::SamplerOp if !dialect.wide_sampler_op => {
            let op = number(rest, Width::U8)?;
            *slot = Operand::Number(op & 0x1f | op >> 5 << 8);
        }
        Kind::Mode | Kind::SamplerOp => *slot = Operand::Number(number(rest, Width::U16)?),
    }
    Some(())
}

#[inline(always)]
fn vector(slot: &mut Operand, rest: &mut &[u8], dialect: Dialect) -> Option<()> {
    let word = |low, high| u16::from_le_bytes([low, high]);
    let tag = *rest.first()?;
    let modifier = Modifier(tag >> 3);
    match tag & 7 {
        0 if dialect.wide_ids => {
            let [_, id @ .., row, column, r0, r1] = take::<9>(rest)?;
            *slot = Operand::General {
                modifier,
                id: u32::from_le_bytes(id),
                row,
                column,
                region: Region(word(r0, r1)),
            };
        }
        0 => {
            let [_, i0, i1, row, column, r0, r1] = take(rest)?;
            *slot = Operand::General {
                modifier,
                id: word(i0, i1).into(),
                row,
                column,
                region: Region(word(r0, r1)),
            };
        }
        1 => {
            let [_, i0, i1, offset, width] = take(rest)?;
            *slot = Operand::Address { modifier, id: word(i0, i1), offset, width };
        }
        2 => {
            let [_, i0, i1] = take(rest)?;
            *slot = Operand::Predicate { modifier, id: word(i0, i1) };
        }
        3 => {
            let [_, i0, i1, element, o0, o1, ty, r0, r1] = take(rest)?;
            let offset = word(o0, o1).cast_signed();
            let region = Region(word(r0, r1));
            *slot = Operand::Indirect {
                modifier,
                id: word(i0, i1),
                element,
                offset,
                ty: Type(ty),
                region,
            };
        }
        5 if is_wide(Type(*rest.get(1)?)) => {
            let [_, ty, bits @ ..] = take::<10>(rest)?;
            *slot = Operand::Immediate { modifier, ty: Type(ty), bits: u64::from_le_bytes(bits) };
        }
        5 => {
            let [_, ty, bits @ ..] = take::<6>(rest)?;
            *slot = Operand::Immediate {
                modifier,
                ty: Type(ty),
                bits: u32::from_le_bytes(bits).into(),
            };
        }
        6 => {
            let [_, kind, i0, i1, offset] = take(rest)?;
            *slot = Operand::State { modifier, kind, id: word(i0, i1), offset };
        }
        _ => return None,
    }
    Some(())
}

#[inline]
fn number(rest: &mut &[u8], width: Width) -> Option<u32> {
    match width {
        Width::U8 => take(rest).map(u8::from_le_bytes).map(u32::from),
        Width::U16 => take(rest).map(u16::from_le_bytes).map(u32::from),
        Width::U32 | Width::U64 => take(rest).map(u32::from_le_bytes),
    }
}

#[inline(always)]
fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let (&chunk, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(chunk)
}
