//! Names for values, which stay as they are when a compiler puts the values in other registers.

use super::accesses::Slot;
use super::code::{Code, Shape};
use super::values::{Origin, Values};
use crate::fingerprint::Fingerprint;
use crate::native::{Instruction, Operand, RegisterFile, RegisterOperand};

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
        let mut names = Vec::new();
        for (step, inputs) in values.inputs.iter().enumerate() {
            // Constants are left out, so that editing one changes one line.
            let mut hash = Fingerprint::of(&outline(code.instruction(step)));
            let mut writers = Vec::new();
            for input in inputs.iter().filter(|input| matches!(input.slot, Slot::Source(_))) {
                writers
                    .extend(input.writer().map(|it| (input.slot, outline(code.instruction(it)))));
            }
            writers.sort_unstable();
            writers.dedup();
            for (_, writer) in writers {
                hash = hash.and(&writer);
            }
            names.push(format!(
                "{}_{:03x}",
                code.instruction(step).opcode.name(),
                hash.short() >> 8
            ));
        }
        Some(Self { code, values, names })
    }

    /// The `text` of a step, with names for its general registers and without its marks.
    pub fn rewrite(&self, step: usize, text: &str) -> String {
        let Shape::Instruction(unmarked) = self.code.shape(step, true) else { return text.into() };
        let instruction = self.code.instruction(step);
        let mut names = Vec::new();
        if instruction.destination.as_ref().is_some_and(is_general) {
            names.push(Some(self.names[step].clone()));
        }
        for (index, source) in (0..).zip(instruction.sources.iter()) {
            if matches!(source, Operand::Register(source) if is_general(source)) {
                names.push(self.source(step, Slot::Source(index)));
            }
        }
        let mut names = names.into_iter();
        let operation = text.split(" {").next().unwrap_or_default();
        let mut line = String::new();
        for word in operation.split_inclusive([' ', '<', ':', '(', ')', '-', '~', '&']) {
            let end = word.trim_end_matches(|it: char| !it.is_ascii_alphanumeric()).len();
            match numbered(&word[..end]) {
                Some("r") => line += names.next().flatten().as_deref().unwrap_or(&word[..end]),
                Some(file @ ("f" | "acc")) => line += file,
                _ => line += &word[..end],
            }
            line += &word[end..];
        }
        let options = Vec::from_iter(unmarked.options.names());
        if !options.is_empty() {
            line += &format!(" {{{}}}", options.join(","));
        }
        line
    }

    /// `None` for what the thread was given, which only its register names.
    fn source(&self, step: usize, slot: Slot) -> Option<String> {
        let mut parts = Vec::new();
        for input in self.values.inputs[step].iter().filter(|input| input.slot == slot) {
            let Origin::Step { step: writer, start, .. } = input.origin else { continue };
            let name = &self.names[writer];
            parts.push(match start - input.start {
                shift @ 1.. => (0, format!("{name}+{shift}")),
                shift => (-shift, name.clone()),
            });
        }
        parts.sort_unstable();
        parts.dedup();
        let mut names = Vec::from_iter(parts.iter().map(|(_, name)| name.as_str()));
        if names.len() > MOST_NAMED {
            names.splice(MOST_NAMED.., ["..."]);
        }
        Some(names.join("|")).filter(|names| !names.is_empty())
    }
}

/// Its opcode, size and type.
fn outline(instruction: &Instruction) -> Vec<u8> {
    let data_type = instruction.destination.map_or(0, |it| it.data_type.bits() as u8);
    let sizes = [instruction.execution_size, instruction.channel_offset, data_type];
    [instruction.opcode.name().as_bytes(), &sizes].concat()
}

fn is_general(operand: &RegisterOperand) -> bool {
    operand.register().is_some_and(|register| register.file == RegisterFile::General)
}

/// The `r` of `r12.3`.
fn numbered(word: &str) -> Option<&str> {
    let file = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    Some(file).filter(|file| file.len() < word.len())
}
