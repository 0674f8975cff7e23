//! The names of one body: how each symbol is spelled, and what each spelling means.

use std::ops::Index;

use super::cursor::is_word_byte;
use super::lookup::Lookup;
use super::put;
use crate::Result;
use crate::visa::{Body, LabelKind, Relocations, StringPool, Table, Type};

/// The predefined variables, by id.
const VARIABLES: [(&str, Type); 21] = [
    ("%null", Type::UD),
    ("%thread_x", Type::UW),
    ("%thread_y", Type::UW),
    ("%group_id_x", Type::UD),
    ("%group_id_y", Type::UD),
    ("%group_id_z", Type::UD),
    ("%tsc", Type::UD),
    ("%r0", Type::UD),
    ("%arg", Type::UD),
    ("%retval", Type::UD),
    ("%sp", Type::UQ),
    ("%fp", Type::UQ),
    ("%hw_id", Type::UD),
    ("%sr0", Type::UD),
    ("%cr0", Type::UD),
    ("%ce0", Type::UD),
    ("%dbg0", Type::UD),
    ("%color", Type::UW),
    ("%impl_arg_buf_ptr", Type::UQ),
    ("%local_id_buf_ptr", Type::UQ),
    ("%msg0", Type::UD),
];
/// The predefined surfaces, by id.
const SURFACES: [&str; 6] = ["%slm", "T1", "T2", "TSS", "%bss", "%scratch"];
const BINDLESS_SAMPLER: &str = "S31";

/// The letter of a table in `v_type=` and in a numbered name such as `%T9`.
pub(super) fn letter(table: Table) -> &'static str {
    match table {
        Table::Variables => "V",
        Table::Addresses => "A",
        Table::Predicates => "P",
        Table::Labels => "L",
        Table::Samplers => "S",
        Table::Surfaces => "T",
        Table::Vmes => "VME",
    }
}

/// A string pool that finds a string's first index at once.
#[derive(Default)]
pub(super) struct Strings {
    pub pool: StringPool,
    first: Lookup<u32>,
    is_first: Vec<bool>,
}

impl Strings {
    fn of(pool: &StringPool) -> Self {
        let mut first = Lookup::with_capacity(pool.len());
        let is_first = (0..)
            .zip(pool.iter())
            .map(|(index, string)| first.insert(string, index, string_of(pool)).is_none())
            .collect();
        Self { pool: pool.clone(), first, is_first }
    }

    pub fn push(&mut self, string: &[u8]) -> Result<u32> {
        let index = self.pool.push(string)?;
        self.is_first.push(self.first.insert(string, index, string_of(&self.pool)).is_none());
        Ok(index)
    }

    pub fn position(&self, string: &[u8]) -> Option<u32> {
        self.first.get(string, string_of(&self.pool))
    }

    /// The string at `index`, unless it is missing or too long to repeat at each use.
    pub fn short(&self, index: u32) -> Option<&[u8]> {
        self.pool.get(index).filter(|string| string.len() <= StringPool::LONG)
    }

    /// The string at `index`, if its text alone leads back there.
    pub fn unambiguous(&self, index: u32) -> Option<&[u8]> {
        self.short(index).filter(|_| self.is_first[index as usize])
    }

    /// The index for `text`, which is added if it is new. A `stated` index holds while it has that text.
    pub fn index(&mut self, text: Vec<u8>, stated: Option<u32>) -> Result<u32> {
        let stated = stated.filter(|&index| self.short(index) == Some(&text));
        stated.or_else(|| self.position(&text)).map_or_else(|| self.push(&text), Ok)
    }
}

fn string_of<'a>(pool: &'a StringPool) -> impl Fn(u32) -> &'a [u8] {
    |index| pool.get(index).unwrap_or_default()
}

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
    pub(super) variable_types: Vec<Type>,
    pub(super) label_kinds: Vec<LabelKind>,
    /// Whether `fcall` goes through the function relocations, and not through a string.
    pub(super) calls_by_index: bool,
}

impl Scope {
    pub(crate) fn of(body: &Body) -> Self {
        let mut scope = Self {
            strings: Strings::of(&body.strings),
            symbols: Lookup::with_capacity(body.variables.len()),
            labels: Lookup::with_capacity(body.labels.len()),
            variable_types: body.variables.iter().map(|variable| variable.ty).collect(),
            label_kinds: body.labels.iter().map(|label| label.kind).collect(),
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
                while is_reserved(&spelling) || scope.declare(table, &spelling).is_none() {
                    put!(spelling, "_{id}");
                }
            }
        }
        scope
    }

    /// The names of a body that may call through its `relocations`.
    pub(crate) fn linked(body: &Body, relocations: &Relocations) -> Self {
        Self { calls_by_index: !relocations.functions.is_empty(), ..Self::of(body) }
    }

    /// Adds a symbol and returns its id, unless the spelling is taken.
    pub(super) fn declare(&mut self, table: Table, spelling: &str) -> Option<u32> {
        let index = self.spellings(table).ends.len() as u32;
        let names = if table == Table::Labels { &mut self.labels } else { &mut self.symbols };
        if names.insert(spelling.as_bytes(), (table, index), spelling_of(&self.spellings)).is_some()
        {
            return None;
        }
        let Spellings { text, ends } = &mut self.spellings[table as usize];
        text.push_str(spelling);
        ends.push(text.len());
        Some(table.first_id() + index)
    }

    /// The declared symbol with this spelling, in the name space of `table`.
    pub(super) fn declared(&self, table: Table, spelling: &str) -> Option<(Table, u32)> {
        let names = if table == Table::Labels { &self.labels } else { &self.symbols };
        let (table, index) = names.get(spelling.as_bytes(), spelling_of(&self.spellings))?;
        Some((table, table.first_id() + index))
    }

    /// The declared or predefined symbol, other than a label, that `name` means.
    pub(super) fn resolve(&self, name: &str) -> Option<(Table, u32)> {
        let named = |table, position: Option<usize>| position.map(|id| (table, id as u32));
        self.declared(Table::Variables, name)
            .or_else(|| {
                named(
                    Table::Variables,
                    VARIABLES.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)),
                )
            })
            .or_else(|| {
                named(
                    Table::Surfaces,
                    SURFACES.iter().position(|known| known.eq_ignore_ascii_case(name)),
                )
            })
            .or_else(|| {
                // `v1` is a person's own variable, left undeclared, and not Intel's `V1`.
                numbered(name).filter(|_| !name.starts_with('v')).filter(|&(table, id)| {
                    table != Table::Labels && (name.starts_with('%') || table.is_predefined(id))
                })
            })
    }

    /// The id of a label, which is declared by its first use.
    pub(super) fn label(&mut self, name: &str) -> u32 {
        if let Some((Table::Labels, id)) = numbered(name).filter(|_| name.starts_with('%')) {
            return id;
        }
        // Intel's tools replace these where a label is placed, but not at each use.
        let name = name.replace(['.', '$'], "_");
        if self.declare(Table::Labels, &name).is_some() {
            self.label_kinds.push(LabelKind::BLOCK);
        }
        self.declared(Table::Labels, &name).map_or(0, |(_, id)| id)
    }

    pub(super) fn spellings(&self, table: Table) -> &Spellings {
        &self.spellings[table as usize]
    }

    pub(super) fn put_name(&self, out: &mut String, table: Table, id: u32) {
        match id
            .checked_sub(table.first_id())
            .and_then(|index| self.spellings(table).get(index as usize))
        {
            Some(name) => out.push_str(name),
            None => put_undeclared(out, table, id),
        }
    }

    /// The size of a variable's elements, which the address of one of them depends on.
    pub(super) fn element_size(&self, id: u32) -> u32 {
        let ty = match id.checked_sub(Table::Variables.first_id()) {
            Some(index) => self.variable_types.get(index as usize).copied(),
            None => VARIABLES.get(id as usize).map(|&(_, ty)| ty),
        };
        ty.and_then(Type::size).unwrap_or(1).into()
    }
}

/// Appends the name of a predefined symbol, or else its id.
fn put_undeclared(out: &mut String, table: Table, id: u32) {
    let name = match table {
        Table::Variables => VARIABLES.get(id as usize).map(|&(name, _)| name),
        Table::Surfaces => SURFACES.get(id as usize).copied(),
        Table::Samplers => table.is_predefined(id).then_some(BINDLESS_SAMPLER),
        _ => None,
    };
    match name {
        Some(name) => out.push_str(name),
        None => put!(out, "%{}{id}", letter(table)),
    }
}

/// `V7` or `%V7`: a symbol by its id.
fn numbered(name: &str) -> Option<(Table, u32)> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let table = Table::ALL.into_iter().find(|&table| letter(table).eq_ignore_ascii_case(prefix))?;
    Some((table, digits.parse().ok()?))
}

/// Predefined names without a `%`. A variable spelled `V1` would silently become the predefined one
/// if its declaration were deleted.
fn is_reserved(spelling: &str) -> bool {
    SURFACES.contains(&spelling)
        || spelling == BINDLESS_SAMPLER
        || (spelling.starts_with('V')
            && matches!(numbered(spelling), Some((table @ Table::Variables, id)) if table.is_predefined(id)))
}

/// Appends the nearest thing to `name` that can stand in the text.
fn put_identifier(out: &mut String, name: &[u8], table: Table, id: u32) {
    match name {
        [] => put!(out, "{}{id}", letter(table)),
        [b'0'..=b'9', ..] => out.push('_'),
        _ => {}
    }
    out.extend(name.iter().map(|&byte| if is_word_byte(byte) { char::from(byte) } else { '_' }));
}
