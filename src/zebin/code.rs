//! What a zebin records about the positions in its code, and making that follow a patch.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::info::Info;
use super::kernel::ENTRY;
use super::section::{Content, Placement, Relocation, Symbol};
use super::{ExecutionEnv, Program, shown};
use crate::msgpack::Value;
use crate::native::patch::Patch;
use crate::native::{self, Anchor, AnchorKind};
use crate::{Error, Name, Result, yaml};

const DEBUG: &str = "the debug information records positions in it; compile it without `-g`";
const POINTED_INTO: &str = "a relocation points into it by a distance from a symbol";

impl Program {
    /// The section of the kernel or function called `name`, or else that of the only kernel.
    /// A section of code may be named too.
    pub(crate) fn pick_code(&self, name: Option<&[u8]>) -> Result<usize> {
        let refusal = match self.pick_kernel(name) {
            Ok(kernel) => return Ok(kernel.section),
            Err(error) => error,
        };
        let Some(name) = name else { return Err(refusal) };
        let is_meant = |&index: &usize| {
            *self.sections[index].name == *name
                || self.symbols_in(index).any(|it| *it.name == *name && it.name != ENTRY)
        };
        self.code_sections().find(is_meant).ok_or(refusal)
    }

    /// The indexes of the sections that hold instructions.
    pub(crate) fn code_sections(&self) -> impl Iterator<Item = usize> {
        (0..self.sections.len()).filter(|&index| self.sections[index].is_code())
    }

    /// The positions in a section of code that the rest of the program records.
    pub(crate) fn anchors(&self, section: usize) -> Vec<Anchor> {
        let mut anchors = Vec::new();
        if let Some(info) = self.info_of(section) {
            anchors.extend(info.execution_env.entries().map(|(_, anchor)| anchor));
        }
        anchors.extend(self.symbols_in(section).map(start_anchor).filter(|it| it.position > 0));
        let starts = HashSet::<_>::from_iter(self.symbols_in(section).map(|it| it.value));
        for symbol in self.symbols_in(section).filter(|symbol| symbol.size > 0) {
            if !starts.contains(&symbol.end()) {
                anchors.push(end_anchor(symbol));
            }
        }
        let instructions = native::instruction_offsets(self.sections[section].bytes());
        for relocation in self.relocations(section) {
            anchors.extend(self.relocation_anchor(relocation, &instructions));
        }
        if self.index.has_debug_information {
            anchors.push(Anchor::new(0, AnchorKind::Unknown).fixed(DEBUG));
        } else if self.index.pointed_into.contains(&section) {
            anchors.push(Anchor::new(0, AnchorKind::Unknown).fixed(POINTED_INTO));
        }
        anchors
    }

    fn relocation_anchor(&self, relocation: &Relocation, instructions: &[usize]) -> Option<Anchor> {
        let start = instruction_holding(relocation.offset, instructions)?;
        Some(Anchor::new(start, AnchorKind::Immediate(relocation.target(self.symbols()))))
    }

    /// Whether `other` says all the same about the positions in its section of that index.
    pub(crate) fn records_the_same(&self, other: &Self, section: usize) -> bool {
        let entries = |program: &Self| {
            program.info_of(section).map(|info| Vec::from_iter(info.execution_env.entries()))
        };
        other.sections.get(section).is_some_and(|it| it.name == self.sections[section].name)
            && self.symbols_in(section).eq(other.symbols_in(section))
            && self.relocations(section).eq(other.relocations(section))
            && entries(self) == entries(other)
    }

    /// Puts a `patch` of the `old` code in a section whose records are still those of that code.
    pub(crate) fn follow(&mut self, section: usize, old: &[u8], patch: &Patch) -> Result<()> {
        if matches!(self.sections[section].placement, Placement::Stated(_)) {
            return Err(Error::refused("the section has no place in the file"));
        }
        self.sections[section].content = Content::Bytes(patch.code.clone().into());
        self.follow_relocations(section, old, patch);
        self.follow_symbols(section, patch);
        self.follow_entries(section, patch)
    }

    fn follow_relocations(&mut self, section: usize, old: &[u8], patch: &Patch) {
        let instructions = native::instruction_offsets(old);
        let index = self.index.clone();
        for &table in index.relocation_tables.get(&section).into_iter().flatten() {
            let mut kept = Vec::new();
            for mut relocation in self.sections[table].relocations().iter().copied() {
                if let Some(anchor) = self.relocation_anchor(&relocation, &instructions) {
                    // Only a forced edit gets this far, and the driver must not write into another.
                    if patch.lost_anchors.contains(&anchor) {
                        continue;
                    }
                    let within = relocation.offset - anchor.position as u64;
                    relocation.offset = within.saturating_add(position(&anchor, patch));
                }
                kept.push(relocation);
            }
            self.sections[table].content = Content::Relocations(kept);
        }
    }

    fn follow_symbols(&mut self, section: usize, patch: &Patch) {
        let starts =
            self.symbols_in(section).map(|it| (it.value, position(&start_anchor(it), patch)));
        let starts = HashMap::<_, _>::from_iter(starts);
        let Some(table) = self.index.symbol_table else { return };
        let Content::Symbols(symbols) = &mut self.sections[table].content else { return };
        for &index in self.index.symbols_in(section) {
            let symbol = &mut symbols[index];
            let start = position(&start_anchor(symbol), patch);
            if symbol.size > 0 {
                // A function ends where the next starts, whichever of them new code was given to.
                let end = starts.get(&symbol.end()).copied();
                let end = end.unwrap_or_else(|| position(&end_anchor(symbol), patch));
                symbol.size = end.saturating_sub(start);
            }
            symbol.value = start;
        }
    }

    fn follow_entries(&mut self, section: usize, patch: &Patch) -> Result<()> {
        let Some(&kernel) = self.index.kernels.get(&section) else { return Ok(()) };
        let entries = self.info.kernels[kernel].execution_env.entries();
        let moved = entries.filter_map(|(key, it)| Some((key, *patch.moved_anchors.get(&it)?)));
        let moved = Vec::from_iter(moved);
        if moved.is_empty() {
            return Ok(());
        }
        let text = self.sections[self.info.section].bytes();
        let mut tree = yaml::read(text)?;
        let Some(settings) = execution_env_in(&mut tree, kernel) else {
            return Err(Error::unsupported("the entry cannot be rewritten in `.ze_info`"));
        };
        for (key, offset) in moved {
            settings.insert(key, (offset as u64).into());
        }
        let text = yaml::update(text, &tree)?;
        self.sections[self.info.section].content = Content::Bytes(text.into());
        self.info = Arc::new(Info::of(&self.sections)?);
        Ok(())
    }
}

impl ExecutionEnv {
    /// The places past the start at which threads may start, each with its key.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&'static str, Anchor)> + use<> {
        let offsets = [
            ("offset_to_skip_per_thread_data_load", self.offset_to_skip_per_thread_data_load),
            ("offset_to_skip_set_ffid_gp", self.offset_to_skip_set_ffid_gp),
        ];
        let stated = offsets.into_iter().filter(|&(_, offset)| offset > 0);
        stated.map(|(key, offset)| (key, Anchor::new(offset as usize, AnchorKind::Entry)))
    }
}

/// Of the `starts` of instructions, the last one up to `offset`.
pub(super) fn instruction_holding(offset: u64, starts: &[usize]) -> Option<usize> {
    starts[..starts.partition_point(|&start| start as u64 <= offset)].last().copied()
}

fn execution_env_in(tree: &mut Value, kernel: usize) -> Option<&mut Value> {
    tree.get_mut("kernels")?.as_array_mut()?.get_mut(kernel)?.get_mut("execution_env")
}

fn start_anchor(symbol: &Symbol) -> Anchor {
    // Older compilers give `_entry` the type of a function, but nothing calls it.
    let kind = if symbol.is_function() && symbol.name != ENTRY {
        AnchorKind::Function(label(symbol))
    } else {
        AnchorKind::Label(label(symbol))
    };
    Anchor::new(offset(symbol.value), kind)
}

fn end_anchor(symbol: &Symbol) -> Anchor {
    Anchor::new(offset(symbol.end()), AnchorKind::End(label(symbol)))
}

fn label(symbol: &Symbol) -> Name {
    shown(&symbol.name).to_string().into()
}

/// A damaged symbol may lie anywhere, and sums of positions must not overflow.
fn offset(value: u64) -> usize {
    value.min(i32::MAX as u64) as usize
}

/// Where `anchor` is after the patch.
fn position(anchor: &Anchor, patch: &Patch) -> u64 {
    patch.moved_anchors.get(anchor).copied().unwrap_or(anchor.position) as u64
}
