//! From a line of text to an instruction.

use super::Scope;
use super::cursor::{Cursor, Mistake, Scanned};
use super::newer::{self, cannot_hold};
use super::syntax::{Choice, Piece, Shown, Style, forms_called, pieces};
use crate::text::listed;
use crate::visa::inst::form::{Form, Kind};
use crate::visa::inst::table::LSC_UNTYPED;
use crate::visa::inst::{Instruction, Modifier, Operand, Predication};
use crate::visa::{LabelKind, Table};

/// Today's compilers mark the send that ends a thread by its mnemonic, and not by `.eot`.
const EOT_SUFFIX: &str = "_eot";
const EOT_BIT: u32 = 2;

impl Scope {
    /// Reads an instruction, up to the end of the line or a directive after it. Labels and strings
    /// that are new get declared.
    pub(super) fn parse_instruction(&mut self, cursor: &mut Cursor<'_>) -> Scanned<Instruction> {
        let line = *cursor;
        let predication =
            if cursor.eat("(") { self.predication(cursor)? } else { Predication::NONE };
        let is_composite = cursor.sees("fccall") && cursor.eat("fc");
        let draft = self.first_fitting_form(cursor)?;
        let instruction = draft.finish(predication).map_err(|message| line.mistake(message))?;
        if is_composite && let Some(&Operand::Symbol { id, .. }) = instruction.operand("label") {
            self.set_label_kind(id, LabelKind::FAST_COMPOSITE);
        }
        Ok(instruction)
    }

    /// Tries each form that has the mnemonic at `cursor`.
    #[inline]
    fn first_fitting_form(&mut self, cursor: &mut Cursor<'_>) -> Scanned<Draft> {
        let word = { *cursor }.word();
        let ends_thread =
            ["raw_sends_eot", "raw_sendsc_eot"].iter().any(|name| name.eq_ignore_ascii_case(word));
        let stem = if ends_thread { &word[..word.len() - EOT_SUFFIX.len()] } else { word };
        let mut furthest: Option<Mistake> = None;
        for &form in forms_called(stem) {
            let mut ahead = *cursor;
            if !ahead.eat(form.mnemonic) || (ends_thread && !ahead.eat(EOT_SUFFIX)) {
                continue;
            }
            // Intel's text leaves out unused coordinates, so a typed message can look like an untyped one.
            if form.opcode == LSC_UNTYPED && !self.is_listing && ahead.sees(".tgm") {
                continue;
            }
            let mut draft = Draft::new(form);
            if let Err(mistake) = self.pieces(pieces(form), &mut ahead, &mut draft) {
                furthest = Some(further(furthest, mistake));
                continue;
            }
            *cursor = ahead;
            if ends_thread && let Some(op) = draft.instruction.operand_mut("op") {
                *op = Operand::Number(op.number() | EOT_BIT);
            }
            return Ok(draft);
        }
        let mistake = furthest.unwrap_or_else(|| match word {
            "" => cursor.mistake("expected an instruction, a label or a directive"),
            _ => cursor.mistake(format!("no instruction is called `{word}`")),
        });
        Err(newer::explain(*cursor, mistake))
    }

    pub(super) fn set_label_kind(&mut self, id: u32, kind: LabelKind) {
        if let Some(slot) = self.label_kinds.get_mut(id as usize) {
            *slot = kind;
        }
    }

    fn predication(&mut self, cursor: &mut Cursor<'_>) -> Scanned<Predication> {
        let inverted = u16::from(cursor.eat("!")) << 15;
        let id = self.predicate(cursor)?;
        let control = [".any", ".all"]
            .iter()
            .position(|name| cursor.eat(name))
            .map_or(0, |index| index as u16 + 1);
        cursor.expect(")")?;
        Ok(Predication(inverted | control << 13 | id))
    }

    fn pieces(
        &mut self,
        mut rest: &[Piece],
        cursor: &mut Cursor<'_>,
        draft: &mut Draft,
    ) -> Scanned<()> {
        while let [piece, after @ ..] = rest {
            rest = after;
            match piece {
                Piece::Literal(" ") => {}
                Piece::Literal(text) => cursor.expect(text)?,
                Piece::Saturate => draft.saturates = cursor.eat_all(&[".", "sat"]),
                Piece::Bits { index, mask, choices } => {
                    let shift = mask.trailing_zeros();
                    let value = choice(cursor, choices, mask >> shift)?;
                    let operand = &mut draft.instruction.operands_mut()[*index];
                    *operand = Operand::Number(operand.number() & !mask | value << shift);
                }
                &Piece::Repeat { index, original } => {
                    let operands = draft.instruction.operands_mut();
                    operands[index] = operands[original];
                }
                &Piece::Field { index, style } => self.parse_field(cursor, draft, index, style)?,
                Piece::Group { length, shown: Shown::IfOneOf { index, values } } => {
                    if !values.contains(&draft.instruction.operands()[*index].number()) {
                        rest = &after[*length..];
                    }
                }
                // What follows may be all that tells whether the group is there, as in `16x8` and `2x16x8`.
                Piece::Group { length, .. } => {
                    let before = (*cursor, draft.clone());
                    let Err(with) = self.pieces(after, cursor, draft) else { return Ok(()) };
                    (*cursor, *draft) = before;
                    return self
                        .pieces(&after[*length..], cursor, draft)
                        .map_err(|without| further(Some(with), without));
                }
            }
        }
        if is_at_end(cursor) {
            Ok(())
        } else {
            Err(cursor.mistake("expected the end of the instruction"))
        }
    }

    fn parse_field(
        &mut self,
        cursor: &mut Cursor<'_>,
        draft: &mut Draft,
        index: usize,
        style: Style,
    ) -> Scanned<()> {
        let form = draft.instruction.form;
        let field = &form.fields[index];
        if index + 1 == form.fields.len() && form.position(Kind::Count).is_some() {
            while !is_at_end(cursor) && !cursor.sees(")") {
                draft.instruction.push(self.parse_operand(cursor, field, style)?);
                cursor.eat(",");
            }
            return Ok(());
        }
        let mode =
            form.position(Kind::Mode).map_or(0, |mode| draft.instruction.operands()[mode].number());
        let operand = if !field.is_present(mode) {
            Operand::Absent
        } else if is_at_end(cursor) {
            let message = format!("`{}` needs its {} operand", form.mnemonic, field.name);
            return Err(cursor.mistake(message));
        } else {
            self.parse_operand(cursor, field, style)?
        };
        draft.instruction.operands_mut()[index] = operand;
        Ok(())
    }

    pub(super) fn predicate(&self, cursor: &mut Cursor<'_>) -> Scanned<u16> {
        let start = *cursor;
        let id = self.symbol_in(cursor, Table::Predicates)?;
        u16::try_from(id)
            .ok()
            .filter(|&id| id <= Predication::ID_MASK)
            .ok_or_else(|| start.mistake("an instruction reaches only 4095 predicates"))
    }
}

/// An instruction whose operands start at their defaults.
#[derive(Clone)]
struct Draft {
    instruction: Instruction,
    saturates: bool,
}

impl Draft {
    fn new(form: &'static Form) -> Self {
        let mut instruction = Instruction::empty(form);
        let fixed = form.fields.len() - usize::from(form.position(Kind::Count).is_some());
        form.fields[..fixed].iter().for_each(|field| instruction.push(field.default));
        if let Some(selector) = form.selector {
            instruction.operands_mut()[selector.field] = Operand::Number(selector.value.into());
        }
        Self { instruction, saturates: false }
    }

    fn finish(self, predication: Predication) -> Result<Instruction, String> {
        let Self { mut instruction, saturates } = self;
        let form = instruction.form;
        match form.position(Kind::Predication) {
            Some(index) => instruction.operands_mut()[index] = Operand::Predication(predication),
            None if predication != Predication::NONE && form.mnemonic == "dpas" => {
                return Err(cannot_hold("a predicate on `dpas`"));
            }
            None if predication != Predication::NONE => {
                return Err(format!("`{}` takes no predicate", form.mnemonic));
            }
            None => {}
        }
        if let Some(index) = form.position(Kind::Count) {
            let repeats = instruction.operands().len() + 1 - form.fields.len();
            instruction.operands_mut()[index] = Operand::Number(repeats as u32);
        }
        if saturates
            && let Some(modifier) = instruction.operand_mut("dst").and_then(Operand::modifier_mut)
        {
            *modifier = Modifier::SATURATE;
        }
        Ok(instruction)
    }
}

fn is_at_end(cursor: &Cursor<'_>) -> bool {
    cursor.is_done() || cursor.sees(super::ignored::DIRECTIVE)
}

/// Of two failed attempts to parse, the one that got further has the more useful error.
fn further(first: Option<Mistake>, second: Mistake) -> Mistake {
    first.filter(|first| first.at >= second.at).unwrap_or(second)
}

/// The position of the longest of `choices` that is next; without choices, a number up to `most`.
fn choice(cursor: &mut Cursor<'_>, choices: &[Choice], most: u32) -> Scanned<u32> {
    let start = *cursor;
    if choices.is_empty() {
        return Some(cursor.number()?)
            .filter(|&value| value <= most)
            .ok_or_else(|| start.mistake(format!("the largest value here is {most}")));
    }
    let is_whole = |name: &str| {
        !(name.ends_with(|c: char| c.is_ascii_digit())
            && cursor.rest()[name.len()..].starts_with(|c: char| c.is_ascii_digit()))
    };
    // A flag belongs to the word before it: in `V1:d32 t0`, `t0` is an operand.
    let is_flag = choices.iter().any(|choice| choice.name() == Some(""));
    let may_follow = |name: &str| name.is_empty() || cursor.is_joined() || !is_flag;
    let spellings = (0..)
        .zip(choices)
        .flat_map(|(value, choice)| choice.0.iter().map(move |name| (value, name)));
    let seen =
        spellings.filter(|&(_, &name)| cursor.sees(name) && is_whole(name) && may_follow(name));
    let (value, name) = seen.max_by_key(|(_, name)| name.len()).ok_or_else(|| {
        start
            .mistake(format!("expected one of {}", listed(choices.iter().filter_map(Choice::name))))
    })?;
    cursor.eat(name);
    Ok(value)
}
