//! Reading one operand.

use super::Scope;
use super::cursor::{Cursor, Scanned};
use super::diagnostic::NEEDS_PLATFORM;
use super::newer::cannot_hold;
use super::print::{STATE_ELEMENT, extended};
use super::syntax::{EXTREMA, Style};
use crate::gpu::USUAL_REGISTER_SIZE;
use crate::visa::inst::form::{FieldSpec, Kind};
use crate::visa::inst::{Exec, Modifier, Operand, Region};
use crate::visa::{Table, Type};

impl Scope {
    pub(super) fn parse_operand(
        &mut self,
        cursor: &mut Cursor<'_>,
        field: &FieldSpec,
        style: Style,
    ) -> Scanned<Operand> {
        let start = *cursor;
        Ok(match field.kind {
            Kind::Exec => Operand::Exec(exec(cursor)?),
            Kind::Destination | Kind::Source | Kind::TexelOffset => {
                self.vector(cursor, field.kind, style)?
            }
            Kind::Raw => {
                let id = self.symbol_in(cursor, Table::Variables)?;
                Operand::Raw {
                    id,
                    offset: if cursor.is_joined() && cursor.eat(".") {
                        cursor.number()?
                    } else {
                        0
                    },
                }
            }
            Kind::Symbol(Table::Labels, _) => match cursor.label() {
                "" => return Err(start.mistake("expected a label")),
                name => Operand::Symbol { table: Table::Labels, id: self.label(name) },
            },
            Kind::Symbol(table, _) => Operand::Symbol { table, id: self.symbol_in(cursor, table)? },
            Kind::String(_) if cursor.peek().is_some_and(|byte| byte.is_ascii_digit()) => {
                Operand::String(cursor.number()?)
            }
            Kind::String(_) => Operand::String(
                self.strings.index(cursor.text()?, None).map_err(|error| start.blame(error))?,
            ),
            _ => Operand::Number(match style {
                Style::Digits => u32::from_str_radix(cursor.word(), 16)
                    .map_err(|_| start.mistake("expected hex digits"))?,
                Style::Signed if !cursor.sees("+") && !cursor.sees("-") => {
                    return Err(start.mistake("expected `+` or `-`"));
                }
                Style::Signed => cursor.signed::<i32>()?.cast_unsigned(),
                _ => cursor.number()?,
            }),
        })
    }

    pub(super) fn symbol(&self, cursor: &mut Cursor<'_>) -> Scanned<(Table, u32)> {
        let start = *cursor;
        match cursor.name() {
            "" => Err(start.mistake("expected a name")),
            name => self.resolve(name).ok_or_else(|| {
                start.mistake(format!("`{name}` is not declared; add a `.decl` line for it"))
            }),
        }
    }

    pub(super) fn symbol_in(&self, cursor: &mut Cursor<'_>, expected: Table) -> Scanned<u32> {
        let start = *cursor;
        match self.symbol(cursor)? {
            (table, id) if table == expected => Ok(id),
            (table, _) => {
                Err(start.mistake(format!("this is one of the {table}, not of the {expected}")))
            }
        }
    }

    fn vector(&mut self, cursor: &mut Cursor<'_>, kind: Kind, style: Style) -> Scanned<Operand> {
        let start = *cursor;
        let modifier = modifier(cursor);
        let mut operand = match cursor.peek() {
            Some(b'0'..=b'9' | b'-' | b'+') if kind == Kind::Destination => {
                return Err(start.mistake("a destination cannot be a constant"));
            }
            Some(b'0'..=b'9' | b'-' | b'+') => immediate(cursor, style)?,
            Some(b'&') if style == Style::Address => self.address_of(cursor)?,
            Some(b'&') => return Err(start.mistake(cannot_hold("an address in this operand"))),
            _ if cursor.eat_all(&["r", "["]) => self.indirect(cursor, kind)?,
            _ => {
                match EXTREMA.iter().position(|name| style == Style::Extrema && cursor.eat(name)) {
                    Some(value) => Operand::immediate(Type::UD, value as u64),
                    None => self.named(cursor, kind, style)?,
                }
            }
        };
        if let Some(slot) = operand.modifier_mut() {
            *slot = modifier;
        }
        Ok(operand)
    }

    fn named(&self, cursor: &mut Cursor<'_>, kind: Kind, style: Style) -> Scanned<Operand> {
        let start = *cursor;
        let modifier = Modifier::NONE;
        Ok(match self.symbol(cursor)? {
            (Table::Variables, id) => {
                let mut row = 0;
                let mut column = 0;
                if cursor.eat("(") {
                    row = cursor.number()?;
                    cursor.expect(",")?;
                    column = cursor.number()?;
                    cursor.expect(")")?;
                }
                let is_implied =
                    matches!(style, Style::Bare | Style::Regionless) && !cursor.sees("<");
                Operand::General {
                    modifier,
                    id,
                    row,
                    column,
                    region: if is_implied { Region::SCALAR } else { region(cursor, kind)? },
                }
            }
            (Table::Addresses, id) => {
                let id = narrow(id, &start)?;
                let offset = element(cursor)?;
                let mut width = 0;
                if cursor.eat("<") {
                    width = log2(cursor)?;
                    cursor.expect(">")?;
                }
                Operand::Address { modifier, id, offset, width }
            }
            (Table::Predicates, _) => {
                Operand::Predicate { modifier, id: self.predicate(&mut { start })? }
            }
            (table @ (Table::Surfaces | Table::Samplers), id) => {
                let offset = if cursor.sees("(") { element(cursor)? } else { 0 };
                Operand::State {
                    modifier,
                    kind: (table == Table::Samplers).into(),
                    id: narrow(id, &start)?,
                    offset,
                }
            }
            (table, _) => return Err(start.mistake(format!("{table} cannot be operands"))),
        })
    }

    /// After `r[`: `A0(0),16]<1;1,0>:d`.
    fn indirect(&self, cursor: &mut Cursor<'_>, kind: Kind) -> Scanned<Operand> {
        let start = *cursor;
        let id = narrow(self.symbol_in(cursor, Table::Addresses)?, &start)?;
        let element = element(cursor)?;
        let offset = if cursor.eat(",") { cursor.signed()? } else { 0 };
        cursor.expect("]")?;
        let region = region(cursor, kind)?;
        cursor.expect(":")?;
        Ok(Operand::Indirect {
            modifier: Modifier::NONE,
            id,
            element,
            offset,
            ty: ty(cursor)?,
            region,
        })
    }

    /// `&V1`, `&V1[32]` or `&V1+32`.
    fn address_of(&mut self, cursor: &mut Cursor<'_>) -> Scanned<Operand> {
        cursor.expect("&")?;
        let start = *cursor;
        let modifier = Modifier::NONE;
        let (table, id) = self.symbol(cursor)?;
        let mut offset: u32 = 0;
        if cursor.eat("[") {
            offset = cursor.number()?;
            cursor.expect("]")?;
        } else if cursor.eat("+") {
            offset = cursor.number()?;
        }
        let size = if table == Table::Variables { self.element_size(id) } else { STATE_ELEMENT };
        if !offset.is_multiple_of(size) {
            return Err(
                start.mistake(format!("the offset must be a multiple of the element size, {size}"))
            );
        }
        match table {
            Table::Variables => {
                let register = self.register_for(offset, &start)?;
                let row = narrow(offset / register, &start)?;
                let column = (offset % register / size) as u8;
                Ok(Operand::General { modifier, id, row, column, region: Region::SCALAR })
            }
            Table::Surfaces | Table::Samplers => {
                let id = narrow(id, &start)?;
                let offset = narrow(offset / size, &start)?;
                Ok(Operand::State { modifier, kind: (table == Table::Samplers).into(), id, offset })
            }
            _ => Err(start.mistake(format!("{table} have no address"))),
        }
    }

    /// The register size that splits `offset` into a row and a column.
    fn register_for(&self, offset: u32, at: &Cursor<'_>) -> Scanned<u32> {
        if offset >= USUAL_REGISTER_SIZE {
            if self.is_listing && self.has_wide_registers() {
                return Err(at.mistake(
                    "a listing from `dis` counts this offset in registers of 32 bytes, and this GPU's have 64; name no platform, or write a row and a column, as in `x(1,0)<0;1,0>`",
                ));
            }
            if !self.is_listing && self.register.is_none() {
                return Err(at.mistake(NEEDS_PLATFORM));
            }
        }
        Ok(self.register.unwrap_or(USUAL_REGISTER_SIZE))
    }
}

fn narrow<T: TryFrom<u32>>(value: u32, at: &Cursor<'_>) -> Scanned<T> {
    T::try_from(value).map_err(|_| at.mistake("this is beyond what the operand can reach"))
}

/// `(M1, 16)`, `(M5_NM, 8)` or `(16)`.
fn exec(cursor: &mut Cursor<'_>) -> Scanned<Exec> {
    if !cursor.eat("(") {
        return Err(cursor.mistake("expected an execution size, such as `(M1, 16)`"));
    }
    let start = *cursor;
    let mut mask = 0;
    if cursor.eat_all(&["NoMask", ","]) {
        mask = 8;
    } else if cursor.eat("M") {
        let part = cursor.number::<u8>().ok().filter(|part| (1..=8).contains(part));
        mask = part.ok_or_else(|| start.mistake("the masks are M1 to M8"))? - 1
            + 8 * u8::from(cursor.eat("_NM"));
        cursor.expect(",")?;
    }
    let size = log2(cursor)?;
    cursor.expect(")")?;
    Ok(Exec(mask << 4 | size))
}

fn log2(cursor: &mut Cursor<'_>) -> Scanned<u8> {
    let start = *cursor;
    Exec::new(cursor.number()?)
        .map(|exec| exec.0)
        .ok_or_else(|| start.mistake("expected 1, 2, 4, 8, 16 or 32"))
}

fn modifier(cursor: &mut Cursor<'_>) -> Modifier {
    let known: [(&[&str], Modifier); 4] = [
        (&["(", "-", ")"], Modifier::NEGATE),
        (&["(", "abs", ")"], Modifier::ABS),
        (&["(", "-", "abs", ")"], Modifier::NEGATE_ABS),
        (&["(", "~", ")"], Modifier::NOT),
    ];
    if cursor.peek() != Some(b'(') {
        return Modifier::NONE;
    }
    known
        .into_iter()
        .find(|(tokens, _)| cursor.eat_all(tokens))
        .map_or(Modifier::NONE, |(_, modifier)| modifier)
}

fn element(cursor: &mut Cursor<'_>) -> Scanned<u8> {
    cursor.expect("(")?;
    let element = cursor.number()?;
    cursor.expect(")").map(|()| element)
}

fn region(cursor: &mut Cursor<'_>, kind: Kind) -> Scanned<Region> {
    let start = *cursor;
    let is_destination = kind == Kind::Destination;
    let expected = || {
        start.mistake(if is_destination {
            "expected a destination's stride, such as `<1>`"
        } else {
            "expected a source's region, such as `<1;1,0>`"
        })
    };
    if !cursor.eat("<") {
        return Err(expected());
    }
    cursor.eat(";");
    let mut vertical: Option<u8> = None;
    let mut width: Option<u8> = None;
    let mut last: u8 = cursor.number()?;
    if cursor.eat(";") {
        vertical = Some(std::mem::replace(&mut last, cursor.number()?));
    }
    if cursor.eat(",") {
        width = Some(std::mem::replace(&mut last, cursor.number()?));
    }
    cursor.expect(">")?;
    if is_destination != width.is_none() || (is_destination && vertical.is_some()) {
        return Err(expected());
    }
    Region::new(vertical, width, Some(last))
        .ok_or_else(|| start.mistake("each part of a region is 0, 1, 2, 4, 8, 16 or 32"))
}

fn ty(cursor: &mut Cursor<'_>) -> Scanned<Type> {
    let start = *cursor;
    let ty: Type = cursor.word().parse().map_err(|error| start.blame(error))?;
    ty.name().map(|_| ty).ok_or_else(|| start.mistake("expected a type, such as `d` or `f`"))
}

/// `0x10:d`, `-1:w` or `1.5:f`. For a floating-point type, hex digits are the bits.
fn immediate(cursor: &mut Cursor<'_>, style: Style) -> Scanned<Operand> {
    let start = *cursor;
    let literal = cursor.run(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let ty = if cursor.eat(":") {
        ty(cursor)?
    } else if style == Style::Bare {
        Type::UD
    } else {
        return Err(cursor.mistake("a constant needs a type, such as `:d`"));
    };
    let is_hex = start.sees("0x");
    if !is_hex && let Some(message) = misreading(literal, ty) {
        return Err(start.mistake(message));
    }
    let bits = match ty {
        Type::F | Type::DF if !is_hex => float_bits(ty, literal),
        _ => whole_number(literal).and_then(|value| integer_bits(ty, value)),
    };
    let bits = bits.ok_or_else(|| start.mistake(format!("this is not a value of type {ty}")))?;
    Ok(Operand::immediate(ty, bits))
}

/// Why Intel's tools would not read a decimal `literal` as it is meant, if they would not.
fn misreading(literal: &str, ty: Type) -> Option<String> {
    let whole = literal.parse::<i128>().ok();
    match ty {
        Type::F | Type::DF if whole.is_some_and(|value| value != 0) => Some(format!(
            "Intel's tools take a whole number of type {ty} for its bits; \
             write `{literal}.0:{ty}` for the value, or the bits in hex"
        )),
        Type::Q | Type::UQ if whole.is_some_and(|value| i32::try_from(value).is_err()) => {
            Some("Intel's tools cut a decimal number to 32 bits; write this one in hex".into())
        }
        Type::HF | Type::BF | Type::VF if literal != "0" => {
            Some(format!("write a constant of type {ty} as its bits, in hex"))
        }
        _ => None,
    }
}

fn float_bits(ty: Type, literal: &str) -> Option<u64> {
    let double: f64 = literal.parse().ok()?;
    if ty == Type::DF {
        return double.is_finite().then_some(double.to_bits());
    }
    // Intel's parser rounds twice, by way of a double.
    let single = double as f32;
    single.is_finite().then_some(single.to_bits().into())
}

fn whole_number(literal: &str) -> Option<i128> {
    let mut digits = Cursor::new(literal);
    digits.signed().ok().filter(|_| digits.is_done())
}

/// The stored bits, if `value` fits `ty` as a signed or an unsigned number, or already is those bits.
fn integer_bits(ty: Type, value: i128) -> Option<u64> {
    let width = if ty == Type::BOOL { 32 } else { 8 * u32::from(ty.size()?) };
    let bits = extended(ty, if width == 64 { value as u64 } else { u64::from(value as u32) });
    ((-(1 << (width - 1))..1 << width).contains(&value) || value == bits.into()).then_some(bits)
}
