//! Bits of an instruction that its text does not show.
//!
//! The disassembler reads back each unusual line that it prints. Where a field comes back different, it adds
//! `.ignored field=HEX`: the exclusive or of the two encodings. So the table need not say which bits
//! are ignored, and a line that would assemble to other bytes is never written.

use super::cursor::{Cursor, Scanned};
use super::print::extended;
use super::{Scope, put};
use crate::text::hex;
use crate::visa::Version;
use crate::visa::inst::form::{Dialect, Field, Kind};
use crate::visa::inst::{Guard, Instruction, Modifier, Operand, Region, decode, encode};
use crate::wire::Writer;

pub(super) const DIRECTIVE: &str = ".ignored";

fn encoded(field: &Field, operand: Operand, dialect: Dialect) -> Option<Vec<u8>> {
    let mut out = Writer::default();
    encode::operand(field, operand, dialect, &mut out).ok().map(|()| out.into_bytes())
}

fn exclusive_or(a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
    (a.len() == b.len()).then(|| a.iter().zip(b).map(|(a, b)| a ^ b).collect())
}

/// Whether this is arithmetic on plain variables and constants, whose text shows every bit.
fn hides_nothing(instruction: &Instruction) -> bool {
    let is_shown = |(field, operand): (&Field, &Operand)| match (*operand, field.kind) {
        (Operand::Exec(exec), _) => exec.lanes() <= 32,
        (Operand::Guard(guard), _) => guard == Guard::NONE,
        (Operand::General { modifier: Modifier::NONE, region, .. }, kind) => {
            let (vertical, width) = (region.vertical_stride(), region.width());
            let parts = [vertical, width].map(|part| part.is_some() == (kind == Kind::Source));
            parts == [true; 2]
                && Region::new(vertical, width, region.horizontal_stride().or(Some(0)))
                    == Some(region)
        }
        (Operand::Immediate { modifier: Modifier::NONE, ty, bits }, Kind::Source) => {
            ty.0 < 16 && extended(ty, bits) == bits
        }
        _ => false,
    };
    instruction.form.is_regular
        && instruction.form.fields.iter().zip(instruction.operands()).all(is_shown)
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

    /// What to add to `line`, the text of `instruction`, so that it assembles exactly. `None` if nothing will do.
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
                let (field, mut changed) = (&instruction.form.fields[index], instruction.clone());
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
