//! Names for values, which stay as they are when a compiler puts the values in other registers.

use std::borrow::Cow;

use super::accesses::Slot;
use super::code::{Code, Shape};
use super::values::{Origin, Values};
use crate::fingerprint::Fingerprint;
use crate::native::{Instruction, RegisterFile, RegisterOperand};

/// How many values one operand names. A payload or a merge of many paths may have more.
const MOST_NAMED: usize = 4;

pub(super) struct ValueNames<'a> {
    code: &'a Code<'a>,
    values: Values,
    /// For each step, the name of its result.
    names: Vec<String>,
}

impl<'a> ValueNames<'a> {
    /// There are none for a fragment, whose registers mean something, or if values cannot be followed.
    pub fn of(code: &'a Code<'a>) -> Option<Self> {
        if !code.is_kernel {
            return None;
        }
        let values = Values::of(code)?;
        let outlines =
            Vec::from_iter((0..code.steps.len()).map(|it| Outline::of(code.instruction(it))));
        let mut names = Vec::new();
        let mut writers = Vec::new();
        for (own, inputs) in outlines.iter().zip(&values.inputs) {
            for input in inputs.iter().filter(|input| matches!(input.slot, Slot::Source(_))) {
                writers.extend(input.writer().map(|writer| (input.slot, outlines[writer])));
            }
            writers.sort_unstable();
            writers.dedup();
            // Constants are left out, so that editing one changes one line.
            let mut hash = Fingerprint::of(own.opcode.as_bytes()).and(&own.sizes);
            for (_, writer) in writers.drain(..) {
                hash = hash.and(writer.opcode.as_bytes()).and(&writer.sizes);
            }
            names.push(format!("{}_{:03x}", own.opcode, hash.short() >> 8));
        }
        Some(Self { code, values, names })
    }

    /// The `text` of a step, with names for its general registers and without its marks.
    pub fn rewrite(&self, step: usize, text: &str) -> String {
        let Shape::Instruction(unmarked) = self.code.shape(step, true) else { return text.into() };
        let mut slots = general_slots(&unmarked);
        let options_start = text.rfind('{').unwrap_or(text.len());
        let mut rest = text[..options_start].trim_ascii_end();
        let mut line = String::with_capacity(2 * text.len());
        while !rest.is_empty() {
            let separator = rest.bytes().position(is_separator);
            let (piece, after) = rest.split_at(separator.map_or(rest.len(), |at| at + 1));
            let end = piece.bytes().rposition(|byte| byte.is_ascii_alphanumeric());
            let (word, punctuation) = piece.split_at(end.map_or(0, |at| at + 1));
            match numbered(word) {
                Some("r") if slots.next().is_some_and(|it| self.name(step, it, &mut line)) => {}
                Some(file @ ("f" | "acc")) => line += file,
                _ => line += word,
            }
            line += punctuation;
            rest = after;
        }
        let options = Vec::from_iter(unmarked.options.names());
        if !options.is_empty() {
            line += &format!(" {{{}}}", options.join(","));
        }
        line
    }

    /// Adds the name of an operand to `line`. What the thread was given has none, only its register.
    fn name(&self, step: usize, slot: Slot, line: &mut String) -> bool {
        if slot == Slot::Destination {
            *line += &self.names[step];
            return true;
        }
        let mut parts: Vec<(i32, Cow<'_, str>)> = Vec::new();
        for input in self.values.inputs[step].iter().filter(|input| input.slot == slot) {
            let Origin::Step { step: writer, start, .. } = input.origin else { continue };
            let name = &self.names[writer];
            parts.push(match start - input.start {
                shift @ 1.. => (0, format!("{name}+{shift}").into()),
                shift => (-shift, name.into()),
            });
        }
        parts.sort_unstable();
        parts.dedup();
        for (index, (_, name)) in parts.iter().enumerate().take(MOST_NAMED + 1) {
            *line += if index > 0 { "|" } else { "" };
            *line += if index < MOST_NAMED { name } else { "..." };
        }
        !parts.is_empty()
    }
}

/// The operands that are general registers, in the order of the text.
fn general_slots(instruction: &Instruction) -> impl Iterator<Item = Slot> {
    let destination = instruction.destination.filter(is_general).map(|_| Slot::Destination);
    let sources = (0..).zip(instruction.sources.iter());
    let sources = sources.filter(|(_, source)| source.as_register().is_some_and(is_general));
    destination.into_iter().chain(sources.map(|(index, _)| Slot::Source(index)))
}

/// What of an instruction goes into a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outline {
    opcode: &'static str,
    /// Its execution size, its channel offset and the bits of its result.
    sizes: [u8; 3],
}

impl Outline {
    fn of(instruction: &Instruction) -> Self {
        let data_type = instruction.destination.map_or(0, |it| it.data_type.bits() as u8);
        let sizes = [instruction.execution_size, instruction.channel_offset, data_type];
        Self { opcode: instruction.opcode.name(), sizes }
    }
}

fn is_general(operand: &RegisterOperand) -> bool {
    operand.register().is_some_and(|register| register.file == RegisterFile::General)
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'<' | b':' | b'(' | b')' | b'-' | b'~' | b'&')
}

/// The `r` of `r12.3`.
fn numbered(word: &str) -> Option<&str> {
    let digits = word.bytes().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    if digits == 0 { None } else { Some(&word[..word.len() - digits]) }
}
