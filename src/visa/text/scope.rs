//! The names of one body: how each symbol is spelled, and what each spelling means.

use std::ops::Index;

use super::blocks::Blocks;
use super::lookup::Lookup;
use super::put;
use super::spelling::{is_reserved, numbered, put_identifier, put_undeclared, undeclared};
use super::strings::Strings;
use crate::gpu::USUAL_REGISTER_SIZE;
use crate::visa::predefined::VARIABLES;
use crate::visa::{Body, LabelKind, Relocations, Table, Type};

/// The spellings of one table's symbols, end to end.
#[derive(Default)]
pub(super) struct Spellings {
    text: String,
    ends: Vec<usize>,
}

impl Spellings {
    pub fn get(&self, index: usize) -> Option<&str> {
        (index < self.ends.len()).then(|| &self[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| &self[index])
    }
}

impl Index<usize> for Spellings {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

/// A declared symbol: its table, and its position there.
type Declared = (Table, u32);

fn spelling_of<'a>(tables: &'a [Spellings]) -> impl Fn(Declared) -> &'a [u8] {
    |(table, index)| tables[table as usize][index as usize].as_bytes()
}

/// The names of one body. Each symbol has a spelling of its own, even where its real name is
/// shared or is no identifier. Labels have a name space to themselves.
#[derive(Default)]
pub(crate) struct Scope {
    pub(super) strings: Strings,
    spellings: [Spellings; Table::ALL.len()],
    symbols: Lookup<Declared>,
    labels: Lookup<Declared>,
    /// The type of each declared variable, and the number of its elements.
    pub(super) variables: Vec<(Type, u16)>,
    pub(super) label_kinds: Vec<LabelKind>,
    /// Whether `fcall` goes through the function relocations, and not through a string.
    pub(super) calls_by_index: bool,
    /// Whether the text is an exact listing from `dis`, of this release or an earlier one. Such a
    /// text keeps its meaning, even where today's compilers would mean something else by it.
    pub(super) is_listing: bool,
    /// The size of the GPU's registers, if it is known.
    pub(super) register: Option<u32>,
    pub(super) blocks: Blocks,
    /// The number of the line being read, which decides what a name from a block means.
    pub(super) line: usize,
    /// Whether the first 3D sampler had a paired surface, once there is one.
    pub(super) has_paired_surfaces: Option<bool>,
    /// A guess that was made while parsing an instruction, which the assembler warns about.
    pub(super) doubt: Option<&'static str>,
    /// Why the bytes of the instruction being read do not mean what its text says.
    pub(super) hazard: Option<&'static str>,
}

impl Scope {
    /// The names of a body that may call through its `relocations`.
    pub(crate) fn linked(body: &Body, relocations: &Relocations) -> Self {
        let mut scope = Self {
            strings: Strings::of(&body.strings),
            symbols: Lookup::with_capacity(body.variables.len()),
            labels: Lookup::with_capacity(body.labels.len()),
            variables: body.variables.iter().map(|it| (it.ty, it.elements)).collect(),
            label_kinds: body.labels.iter().map(|label| label.kind).collect(),
            calls_by_index: !relocations.functions.is_empty(),
            is_listing: true,
            ..Self::default()
        };
        let mut spelling = String::new();
        for table in Table::ALL {
            for (id, (name, _)) in (table.first_id()..).zip(body.declarations(table)) {
                spelling.clear();
                put_identifier(
                    &mut spelling,
                    scope.strings.short(name).unwrap_or_default(),
                    table,
                    id,
                );
                while is_reserved(&spelling) || scope.declare(table, &spelling).is_err() {
                    put!(spelling, "_{id}");
                }
            }
        }
        scope
    }

    pub(super) fn has_wide_registers(&self) -> bool {
        self.register.is_some_and(|size| size != USUAL_REGISTER_SIZE)
    }

    /// Adds a symbol and returns its id. If the spelling is taken, the error is the id that has it.
    pub(super) fn declare(&mut self, table: Table, spelling: &str) -> Result<u32, u32> {
        let index = self.spellings(table).ends.len() as u32;
        let names = if table == Table::Labels { &mut self.labels } else { &mut self.symbols };
        let taken = names.insert(spelling.as_bytes(), (table, index), spelling_of(&self.spellings));
        if let Some((table, index)) = taken {
            return Err(table.first_id() + index);
        }
        let Spellings { text, ends } = &mut self.spellings[table as usize];
        text.push_str(spelling);
        ends.push(text.len());
        Ok(table.first_id() + index)
    }

    /// The declared symbol with this spelling, in the name space of `table`.
    pub(super) fn declared(&self, table: Table, spelling: &str) -> Option<(Table, u32)> {
        let names = if table == Table::Labels { &self.labels } else { &self.symbols };
        let (table, index) = names.get(spelling.as_bytes(), spelling_of(&self.spellings))?;
        Some((table, table.first_id() + index))
    }

    /// The declared or predefined symbol, other than a label, that `name` means.
    pub(super) fn resolve(&self, name: &str) -> Option<(Table, u32)> {
        self.blocks
            .resolve(name, self.line)
            .or_else(|| self.declared(Table::Variables, name))
            .or_else(|| undeclared(name))
    }

    /// The id of a label, which is declared by its first use.
    pub(super) fn label(&mut self, name: &str) -> u32 {
        if let Some((Table::Labels, id)) = numbered(name).filter(|_| name.starts_with('%')) {
            return id;
        }
        // Intel's tools replace these where a label is placed, but not at each use.
        let name = name.replace(['.', '$'], "_");
        match self.declare(Table::Labels, &name) {
            Ok(new) => {
                self.label_kinds.push(LabelKind::BLOCK);
                new
            }
            Err(known) => known,
        }
    }

    pub(super) fn spellings(&self, table: Table) -> &Spellings {
        &self.spellings[table as usize]
    }

    pub(crate) fn put_name(&self, out: &mut String, table: Table, id: u32) {
        match id
            .checked_sub(table.first_id())
            .and_then(|index| self.spellings(table).get(index as usize))
        {
            Some(name) => out.push_str(name),
            None => put_undeclared(out, table, id),
        }
    }

    /// The type and the number of elements of the declared variable with this id.
    pub(super) fn declared_variable(&self, id: u32) -> Option<(Type, u16)> {
        let index = id.checked_sub(Table::Variables.first_id())?;
        self.variables.get(index as usize).copied()
    }

    /// The size of a variable's elements, which the address of one of them depends on.
    pub(super) fn element_size(&self, id: u32) -> u32 {
        let ty = match VARIABLES.get(id as usize) {
            Some(&(_, ty)) => Some(ty),
            None => self.declared_variable(id).map(|(ty, _)| ty),
        };
        ty.and_then(Type::size).unwrap_or(1).into()
    }
}
