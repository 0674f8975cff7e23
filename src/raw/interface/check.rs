//! Holds an interface against itself and against its code.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::{Argument, ArgumentKind, Interface, Stated};
use crate::finding::{Findings, Rule};
use crate::native::{CACHE_LINE, instruction_offsets};
use crate::text::counted;

const COUNT: Rule = Rule::error("interface-count", "pass the number of rows that the table has");
const ENTRY: Rule =
    Rule::error("interface-entry", "name an instruction at a multiple of 64 bytes; pad with nop");
const OVERLAP: Rule = Rule::error("argument-overlap", "give each argument bytes of its own");
const OUTSIDE: Rule =
    Rule::error("argument-out-of-bounds", "move the argument, or state a larger size");
const REPEATED: Rule = Rule::error("interface-repeat", "remove or correct one of the rows");

/// Reports what is wrong with the `interfaces` of the kernels in `array`.
pub(crate) fn check(interfaces: &[Interface], array: &[u8], findings: &mut Findings) {
    let starts = instruction_offsets(array);
    for interface in interfaces {
        interface.check(array, &starts, findings);
    }
}

/// Where threads may start in `array`: at each kernel's prologue, and after it.
pub(in crate::raw) fn entries(interfaces: &[Interface], array: &[u8]) -> Vec<usize> {
    let mut entries = vec![0];
    if interfaces.is_empty() {
        return entries;
    }
    for interface in interfaces {
        let start = interface.start.value;
        let places = [start, start.saturating_add(interface.entry())];
        entries.extend(places.into_iter().filter_map(|place| usize::try_from(place).ok()));
    }
    // The others have a finding of their own.
    let starts = instruction_offsets(array);
    entries.retain(|entry| *entry == 0 || starts.binary_search(entry).is_ok());
    entries.sort_unstable();
    entries.dedup();
    entries
}

impl Interface {
    fn check(&self, array: &[u8], starts: &[usize], findings: &mut Findings) {
        let mut check = Check { interface: self, findings };
        check.count("argument", self.argument_count.as_ref(), self.arguments.len());
        check.count("binding", self.binding_count.as_ref(), self.bindings.len());
        check.entry(array, starts);
        check.repeats();
        let (inline, others): (Vec<_>, Vec<_>) =
            self.arguments.iter().partition(|argument| argument.kind == ArgumentKind::Inline);
        check.layout("inline", inline, self.inline_size());
        check.layout("cross-thread", others, self.cross_thread_size.value);
    }
}

struct Check<'a> {
    interface: &'a Interface,
    findings: &'a mut Findings,
}

impl Check<'_> {
    fn report(&mut self, rule: Rule, place: &Stated, message: impl Display) {
        let path = format_args!("kernel {}", self.interface.name);
        match place.line {
            0 => self.findings.report(rule, path, message),
            line => self.findings.report(rule, path, format_args!("line {line}: {message}")),
        }
    }

    fn count(&mut self, noun: &str, stated: Option<&Stated>, rows: usize) {
        if let Some(stated) = stated.filter(|stated| stated.value != rows as u64) {
            let count = counted(stated.as_offset(), noun);
            self.report(
                COUNT,
                stated,
                format_args!("the call states {count}, and the table has {rows}"),
            );
        }
    }

    fn entry(&mut self, array: &[u8], starts: &[usize]) {
        let interface = self.interface;
        let Some(stated) = interface.setting(Interface::ENTRY_OFFSET) else { return };
        let offset = stated.value;
        let code = interface.code(array);
        let position = interface.start.as_offset().saturating_add(stated.as_offset());
        let fault = if offset >= code.len() as u64 {
            "is past the end of the kernel"
        } else if starts.binary_search(&position).is_err() {
            "is not the start of an instruction"
        } else if !interface.entry().is_multiple_of(CACHE_LINE as u64) {
            "is not a multiple of 64"
        } else {
            return;
        };
        self.report(ENTRY, stated, format_args!("{}, {offset}, {fault}", Interface::ENTRY_OFFSET));
    }

    /// The driver keeps the first row of each name, and one surface at each index.
    fn repeats(&mut self) {
        let mut names = HashSet::new();
        for Argument { name, offset, .. } in &self.interface.arguments {
            if !names.insert(name) {
                self.report(REPEATED, offset, format_args!("argument {name} has a second row"));
            }
        }
        names.clear();
        let mut surfaces = HashMap::new();
        for binding in &self.interface.bindings {
            let name = &binding.name;
            let index = binding.index.value;
            if !names.insert(name) {
                self.report(
                    REPEATED,
                    &binding.index,
                    format_args!("surface {name} has a second row"),
                );
            } else if let Some(other) = surfaces.insert(index, name) {
                let message = format_args!("{other} and {name} both have binding index {index}");
                self.report(REPEATED, &binding.index, message);
            }
        }
    }

    /// Checks the `arguments` that share the `size` bytes of one kind of data.
    fn layout(&mut self, data: &str, mut arguments: Vec<&Argument>, size: u64) {
        arguments.sort_by_key(|argument| argument.offset.value);
        let mut furthest: Option<(u64, &Argument)> = None;
        for argument in arguments {
            let Some(bytes) = argument.bytes().filter(|bytes| !bytes.is_empty()) else { continue };
            let name = &argument.name;
            if bytes.end > size {
                let message =
                    format!("{name} ends at {}, and the {data} data at {size}", bytes.end);
                self.report(OUTSIDE, &argument.offset, message);
            }
            if let Some((end, other)) = furthest.filter(|&(end, _)| bytes.start < end) {
                let message = format!(
                    "{name} starts at {} in the {data} data, and {} reaches to {end}",
                    bytes.start, other.name
                );
                self.report(OVERLAP, &argument.offset, message);
            }
            if furthest.is_none_or(|(end, _)| end < bytes.end) {
                furthest = Some((bytes.end, argument));
            }
        }
    }
}
