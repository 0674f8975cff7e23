//! Code as text in which a small edit changes few lines.

use std::collections::HashMap;
use std::fmt::Write;

use super::Version;
use super::code::{Code, Kind};
use super::value_names::ValueNames;
use crate::Result;
use crate::fingerprint::Fingerprint;
use crate::native::Generation;

/// How many opcodes name a label.
const NAMING: usize = 6;

/// A line for each label and instruction, without offsets or padding. A label is numbered after the
/// opcodes that follow it, so it keeps its name when code is added elsewhere.
///
/// A compiler picks the registers and marks of a kernel anew each time. So there, marks are left out
/// and each value is named after how it is computed.
///
/// It fails only for more than 2 MiB of code.
pub fn outline(version: Version<'_>, generation: Generation) -> Result<Vec<String>> {
    let code = Code::read(version, generation)?;
    let labels = label_numbers(&code);
    let indices = 0..code.flow.instructions().len();
    let is_start_named = indices.clone().flat_map(|it| code.targets(it)).any(|it| it == Some(0));
    let names = ValueNames::of(&code);
    let mut lines = Vec::new();
    for index in indices {
        if let Some(number) = labels.get(&index).filter(|_| index > 0 || is_start_named) {
            lines.push(format!("L{number}:"));
        }
        let step = code.step_of(index);
        if step.is_none() && (names.is_some() || code.waits_in(index..index + 1).is_empty()) {
            continue;
        }
        let mut line = code.text(index, |target| labels[&target]).to_string();
        if let Some((names, step)) = names.as_ref().zip(step) {
            line = names.rewrite(step, &line);
        }
        line.insert_str(0, "  ");
        if let Some(sent) = step.and_then(|step| code.steps[step].sent) {
            _ = write!(line, " // {sent}");
        }
        lines.push(line);
    }
    Ok(lines)
}

/// By the index of its instruction. Labels with the same opcodes are counted in the leading digits.
fn label_numbers(code: &Code<'_>) -> HashMap<usize, u64> {
    const HASHES: u64 = 100_000;
    let mut counts = HashMap::new();
    let mut numbers = HashMap::new();
    for (label, step) in code.steps.iter().enumerate().filter(|(_, it)| it.kind == Kind::Label) {
        let following = label + 1..code.steps.len().min(label + 1 + NAMING);
        let opcodes = following.map(|step| code.instruction(step).opcode.name().to_owned());
        let hash = u64::from(Fingerprint::of_lines(opcodes).short()) % HASHES;
        let count = counts.entry(hash).or_insert(0);
        numbers.insert(step.index, *count * HASHES + hash);
        *count += 1;
    }
    numbers
}
