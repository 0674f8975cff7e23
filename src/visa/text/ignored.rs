//! Bits of an instruction that its text does not show.
//!
//! The disassembler reads back each unusual line that it prints. Where a field comes back different, it adds
//! `.ignored field=HEX`: the exclusive or of the two encodings. So the table need not say which bits
//! are ignored, and a line that would assemble to other bytes is never written.

use std::iter;

use super::cursor::{Cursor, Scanned};
use super::print::extended;
use super::syntax::{Piece, Shown, Style, chosen, pieces};
use super::{Scope, put};
use crate::text::hex;
use crate::visa::Version;
use crate::visa::inst::form::{Dialect, FieldSpec, Kind};
use crate::visa::inst::{Instruction, Modifier, Operand, Predication, Region, decode, encode};
use crate::wire::Writer;

pub(super) const DIRECTIVE: &str = ".ignored";

fn encoded(field: &FieldSpec, operand: Operand, dialect: Dialect) -> Option<Vec<u8>> {
    let mut out = Writer::default();
    encode::operand(field, operand, dialect, &mut out).ok().map(|()| out.into_bytes())
}

fn exclusive_or(a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
    (a.len() == b.len()).then(|| a.iter().zip(b).map(|(a, b)| a ^ b).collect())
}

/// Whether each field is either at its default or shown in the usual way, with every bit.
fn hides_nothing(instruction: &Instruction) -> bool {
    let fields = instruction.form.fields;
    let operands = instruction.operands();
    if operands.len() != fields.len() || fields.len() > Instruction::FEW {
        return false;
    }
    if instruction.form.is_regular {
        return iter::zip(fields, operands).all(|(field, &operand)| is_plain(operand, field.kind));
    }
    // The bits of each field that the text shows.
    let mut shown = [0; Instruction::FEW];
    for piece in pieces(instruction.form) {
        match *piece {
            Piece::Literal(_) | Piece::Saturate | Piece::Group { shown: Shown::Always, .. } => {}
            Piece::Field { index, style: Style::Usual }
                if is_plain(operands[index], fields[index].kind) =>
            {
                shown[index] = u32::MAX;
            }
            Piece::Bits { index, mask, ref choices } => {
                let (_, name) = chosen(operands[index].number(), mask, choices);
                if name.is_none_or(str::is_empty) {
                    return false;
                }
                shown[index] |= mask;
            }
            _ => return false,
        }
    }
    iter::zip(fields, operands).zip(shown).all(|((field, &operand), shown)| match operand {
        Operand::Number(value) => (value ^ field.default.number()) & !shown == 0,
        Operand::Predication(_) => is_plain(operand, field.kind),
        _ => shown != 0 || operand == field.default,
    })
}

fn is_plain(operand: Operand, kind: Kind) -> bool {
    match operand {
        Operand::Exec(exec) => exec.lanes() <= 32,
        // A predicate or its inverse, without `.any`, `.all` or unused bits.
        Operand::Predication(predication) => predication.0 & 0x7fff == predication.id(),
        Operand::General { modifier: Modifier::NONE | Modifier::NEGATE, region, .. } => {
            is_plain_region(region, kind)
        }
        Operand::Indirect { modifier: Modifier::NONE, ty, region, .. } => {
            ty.0 < 16 && is_plain_region(region, kind)
        }
        Operand::Immediate { modifier: Modifier::NONE, ty, bits } => {
            kind == Kind::Source && ty.0 < 16 && extended(ty, bits) == bits
        }
        Operand::Predicate { modifier: Modifier::NONE, id } => id <= Predication::ID_MASK,
        Operand::Raw { .. } | Operand::Symbol { .. } | Operand::Number(_) => true,
        _ => false,
    }
}

/// Whether it has the parts that the text has: a stride for a destination, and all three for a source.
fn is_plain_region(region: Region, kind: Kind) -> bool {
    let parts = [region.vertical_stride(), region.width(), region.horizontal_stride()];
    match kind {
        Kind::Destination => parts[2].is_some() && region.0 & 0xf0ff == 0,
        _ => parts.iter().all(Option::is_some) && region.0 & 0xf000 == 0,
    }
}

impl Scope {
    /// The text of `instruction` with its ignored bits, so that two that differ never look alike.
    pub(crate) fn exact_line(&mut self, instruction: &Instruction, version: Version) -> String {
        let mut line = String::new();
        self.write_instruction(&mut line, instruction);
        match self.ignored_bits(&line, instruction, Dialect::of(version)) {
            Some(directive) => line.push_str(&directive),
            None => put!(line, " // {}", hex(&instruction.to_bytes(version).unwrap_or_default())),
        }
        line
    }

    /// What to add to `line`, the text of `instruction`, so that it assembles exactly. `None` if
    /// that is impossible.
    pub(super) fn ignored_bits(
        &mut self,
        line: &str,
        instruction: &Instruction,
        dialect: Dialect,
    ) -> Option<String> {
        // Reading back is most of the cost of a line. Tests and fuzzers do it all the same.
        if hides_nothing(instruction) {
            debug_assert!(
                self.parse_instruction(&mut Cursor::new(line))
                    .is_ok_and(|read| read == *instruction),
                "{line}"
            );
            return Some(String::new());
        }
        let read = self.parse_instruction(&mut Cursor::new(line)).ok()?;
        if read == *instruction {
            return Some(String::new());
        }
        let mut directive = format!(" {DIRECTIVE}");
        for ((field, &ours), &theirs) in
            instruction.form.fields.iter().zip(instruction.operands()).zip(read.operands())
        {
            if ours != theirs {
                let difference = exclusive_or(
                    &encoded(field, ours, dialect)?,
                    &encoded(field, theirs, dialect)?,
                )?;
                put!(directive, " {}=\"{}\"", field.name, hex(&difference));
            }
        }
        let restored = self.restore_ignored(&mut Cursor::new(&directive), read, dialect).ok()?;
        (restored == *instruction).then_some(directive)
    }

    /// Applies the directive at `cursor`, if there is one. Where the instruction was edited and the
    /// bits would now change what it says, they are dropped.
    pub(super) fn restore_ignored(
        &self,
        cursor: &mut Cursor<'_>,
        mut instruction: Instruction,
        dialect: Dialect,
    ) -> Scanned<Instruction> {
        if !cursor.eat(DIRECTIVE) {
            return Ok(instruction);
        }
        let text = |instruction: &Instruction| {
            let mut text = String::new();
            self.write_instruction(&mut text, instruction);
            text
        };
        let said = text(&instruction);
        cursor.properties(|name, cursor| {
            let difference = cursor.quoted_hex()?;
            let with_bits = || {
                let index = instruction.form.fields.iter().position(|field| field.name == name)?;
                let field = &instruction.form.fields[index];
                let mut changed = instruction.clone();
                let operand = changed.operands_mut().get_mut(index)?;
                let bytes = exclusive_or(&encoded(field, *operand, dialect)?, &difference)?;
                decode::operand(field.kind, operand, &mut &bytes[..], dialect)?;
                encode::instruction(&changed, dialect, &mut Writer::default()).ok()?;
                (text(&changed) == said).then_some(changed)
            };
            if let Some(changed) = with_bits() {
                instruction = changed;
            }
            Ok(instruction.form.fields.iter().any(|field| field.name == name))
        })?;
        Ok(instruction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visa::Body;
    use crate::visa::inst::form::Form;
    use crate::visa::inst::table::FORMS;

    fn read_back(instruction: &Instruction) -> Option<Instruction> {
        let mut scope = Scope::default();
        let mut line = String::new();
        scope.write_instruction(&mut line, instruction);
        scope.parse_instruction(&mut Cursor::new(&line)).ok()
    }

    fn plain_bytes(form: &'static Form) -> Option<Vec<u8>> {
        let mut operands: Vec<Operand> = form.fields.iter().map(|field| field.default).collect();
        if let Some(selector) = form.selector {
            operands[selector.field] = Operand::Number(selector.value.into());
        }
        read_back(&Instruction::from_parts(form, &operands))?.to_bytes(Version::LATEST).ok()
    }

    #[test]
    fn a_line_that_is_not_read_back_would_have_come_back_the_same() {
        // Each bit, and each class of operand.
        const FLIPS: [u8; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128];
        let mut spared = 0;
        for plain in FORMS.iter().filter_map(plain_bytes) {
            for (at, flip) in (1..plain.len()).flat_map(|at| FLIPS.map(|flip| (at, flip))) {
                let mut code = [&plain[..], &[0; 16]].concat();
                code[at] ^= flip;
                let body = Body { code: code.into(), ..Body::default() };
                if let Some(Ok(instruction)) = body.instructions(Version::LATEST).next()
                    && hides_nothing(&instruction)
                {
                    assert_eq!(read_back(&instruction).as_ref(), Some(&instruction));
                    spared += 1;
                }
            }
        }
        assert!(spared > 10_000, "{spared}");
    }
}
