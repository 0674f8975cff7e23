//! What kernels and functions have in common: strings, symbol tables, attributes and code.

use std::fmt::{self, Display};

use nom::Parser;

use super::{Attributes, Label, StringPool, Symbol, Variable};
use crate::text::counted;
use crate::visa::layout::{Misstated, Stale, Stripped, offset_field};
use crate::visa::version::Widths;
use crate::wire::read::{self, Input, Parsed, Reads, bytes, field, index, position};
use crate::wire::{Trace, Width, Writer};
use crate::{Blob, Error, Result};

/// The tables and code of a kernel or a function.
///
/// ```
/// use isakit::visa::{AttributeValue, Body, Table, Type, Variable};
///
/// let mut body = Body::new("fill")?;
/// let name = body.strings.intern("colour")?;
/// body.variables.push(Variable::new(name, Type::F, 4));
/// assert_eq!(body.symbol_name(Table::Variables, 32), Some(name));
///
/// body.set_attribute("SLMSize", AttributeValue::U8(4))?;
/// assert_eq!(body.attribute("SLMSize"), Some(AttributeValue::U8(4)));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// The strings that every `name` in this body indexes.
    pub strings: StringPool,
    /// The index of the body's own name.
    pub name: u32,
    /// General variables, with ids from 32.
    pub variables: Vec<Variable>,
    /// Address variables, with ids from 0.
    pub addresses: Vec<Symbol>,
    /// Predicates, with ids from 1.
    pub predicates: Vec<Symbol>,
    /// Labels, with ids from 0.
    pub labels: Vec<Label>,
    /// Samplers, with ids from 0.
    pub samplers: Vec<Symbol>,
    /// Surfaces, with ids from 6.
    pub surfaces: Vec<Symbol>,
    /// Video motion estimation variables, with ids from 0.
    pub vmes: Vec<Symbol>,
    /// The attributes of the kernel or function.
    pub attributes: Attributes,
    /// The encoded vISA instructions.
    pub code: Blob,
    pub(crate) stale: Stale,
}

/// One of a body's symbol tables. Displays as its field's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Table {
    /// [`Body::variables`]
    Variables,
    /// [`Body::addresses`]
    Addresses,
    /// [`Body::predicates`]
    Predicates,
    /// [`Body::labels`]
    Labels,
    /// [`Body::samplers`]
    Samplers,
    /// [`Body::surfaces`]
    Surfaces,
    /// [`Body::vmes`]
    Vmes,
}

impl Table {
    /// Every table, in the order of the file.
    pub(crate) const ALL: [Self; 7] = [
        Self::Variables,
        Self::Addresses,
        Self::Predicates,
        Self::Labels,
        Self::Samplers,
        Self::Surfaces,
        Self::Vmes,
    ];

    /// The id of the first declared symbol. Lower ids are predefined.
    pub const fn first_id(self) -> u32 {
        match self {
            Self::Variables => 32,
            Self::Surfaces => 6,
            Self::Predicates => 1,
            Self::Addresses | Self::Labels | Self::Samplers | Self::Vmes => 0,
        }
    }

    /// Whether `id` means something without a declaration.
    pub const fn is_predefined(self, id: u32) -> bool {
        const BINDLESS_SAMPLER: u32 = 31;
        id < self.first_id() || matches!((self, id), (Self::Samplers, BINDLESS_SAMPLER))
    }

    /// What one entry is called.
    pub(crate) const fn noun(self) -> &'static str {
        match self {
            Self::Variables => "variable",
            Self::Addresses => "address",
            Self::Predicates => "predicate",
            Self::Labels => "label",
            Self::Samplers => "sampler",
            Self::Surfaces => "surface",
            Self::Vmes => "vme",
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.noun(), if *self == Self::Addresses { "es" } else { "s" })
    }
}

impl Body {
    /// A body that has just its name, after the empty string that the specification puts first.
    pub fn new(name: impl AsRef<[u8]>) -> Result<Self> {
        let mut body = Self::default();
        body.strings.push("")?;
        body.name = body.strings.push(name)?;
        Ok(body)
    }

    /// Whether the code was cut off after compiling, which leaves `code_size` and `entry` stale or zero.
    pub fn is_stripped(&self) -> bool {
        self.stripped().is_some()
    }

    /// The number of symbols declared in `table`.
    pub fn count(&self, table: Table) -> usize {
        match table {
            Table::Variables => self.variables.len(),
            Table::Labels => self.labels.len(),
            _ => self.symbols(table).len(),
        }
    }

    /// The string index of the name of the declared symbol with this id.
    pub fn symbol_name(&self, table: Table, id: u32) -> Option<u32> {
        self.declaration(table, id.checked_sub(table.first_id())? as usize).map(|(name, _)| name)
    }

    /// The declared variable with this id.
    pub fn variable(&self, id: u32) -> Option<&Variable> {
        self.variables.get(id.checked_sub(Table::Variables.first_id())? as usize)
    }

    /// Whether `id` is predefined or declared.
    pub(crate) fn defines(&self, table: Table, id: u32) -> bool {
        table.is_predefined(id) || ((id - table.first_id()) as usize) < self.count(table)
    }

    /// The entries of a table of plain symbols; none for variables and labels.
    pub(crate) fn symbols(&self, table: Table) -> &[Symbol] {
        match table {
            Table::Addresses => &self.addresses,
            Table::Predicates => &self.predicates,
            Table::Samplers => &self.samplers,
            Table::Surfaces => &self.surfaces,
            Table::Vmes => &self.vmes,
            Table::Variables | Table::Labels => &[],
        }
    }

    fn declaration(&self, table: Table, index: usize) -> Option<(u32, &Attributes)> {
        match table {
            Table::Variables => {
                self.variables.get(index).map(|entry| (entry.name, &entry.attributes))
            }
            Table::Labels => self.labels.get(index).map(|entry| (entry.name, &entry.attributes)),
            _ => self.symbols(table).get(index).map(|entry| (entry.name, &entry.attributes)),
        }
    }

    /// The name and attributes of each symbol in `table`.
    pub(crate) fn declarations(&self, table: Table) -> impl Iterator<Item = (u32, &Attributes)> {
        (0..).map_while(move |index| self.declaration(table, index))
    }

    /// Every string index that a symbol or an attribute has as its name.
    pub(crate) fn names_in_use(&self) -> impl Iterator<Item = u32> {
        let symbols = Table::ALL.into_iter().flat_map(|table| self.declarations(table));
        symbols
            .flat_map(|(name, attributes)| {
                attributes.iter().map(|attribute| attribute.name).chain([name])
            })
            .chain(self.attributes.iter().map(|attribute| attribute.name))
    }

    pub(crate) fn stripped(&self) -> Option<Stripped> {
        self.stale.stripped.filter(|_| self.code.is_empty())
    }

    /// The bytes that are written after the code. A stripped body ends before them.
    pub(crate) fn slack(&self) -> &[u8] {
        if self.is_stripped() { &[] } else { &self.stale.slack }
    }

    /// Reads a body that fills `input`. Kernels and functions each add fields of their own, in
    /// `before` and `after` the code's size and entry.
    pub(crate) fn read<'a, B, A, W: Trace>(
        input: Input<'a, W>,
        source: &Blob,
        widths: Widths,
        before: impl Reads<'a, B, W>,
        after: impl Reads<'a, A, W>,
    ) -> Parsed<'a, (Self, B, A), W> {
        let start = input.offset();
        let (
            input,
            (strings, name, variables, addresses, predicates, labels, samplers, surfaces, vmes),
        ) = (
            StringPool::reader(source, widths),
            field("name", index(widths.index)),
            Variable::table_reader(widths),
            Symbol::table_reader("addresses", Width::U16, widths),
            Symbol::table_reader("predicates", Width::U16, widths),
            Label::table_reader(widths),
            Symbol::table_reader("samplers", Width::U8, widths),
            Symbol::table_reader("surfaces", Width::U8, widths),
            Symbol::table_reader("vmes", Width::U8, widths),
        )
            .parse(input)?;
        let (input, (before, code_size_at, code_size, entry, after, attributes)) = (
            before,
            position,
            field("code_size", read::u32),
            field("entry", read::u32),
            after,
            Attributes::reader(Width::U16, widths),
        )
            .parse(input)?;

        let mut stale = Stale::default();
        let left = input.rest.len();
        let (input, code) = if left == 0 && (code_size > 0 || entry == 0) {
            stale.stripped = Some(Stripped { code_size, entry });
            (input, Blob::default())
        } else if code_size as usize > left && !input.trace.is_truncated() {
            let error = Error::malformed(format_args!(
                "the code needs {}, {left} left",
                counted(code_size as usize, "byte")
            ));
            return Err(Input::new(&[], code_size_at).fail_with(error.within("code_size")));
        } else {
            stale.entry = Misstated::new(entry, input.offset() - start);
            field("code", bytes(code_size as usize)).map(|code| source.share(code)).parse(input)?
        };
        let (input, slack) = field("slack", bytes(input.rest.len())).parse(input)?;
        stale.slack = source.share(slack);

        let body = Self {
            strings,
            name,
            variables,
            addresses,
            predicates,
            labels,
            samplers,
            surfaces,
            vmes,
            attributes,
            code,
            stale,
        };
        Ok((input, (body, before, after)))
    }

    /// Writes the body, with a kernel's or function's own fields where [`read`](Self::read) has them.
    /// Returns what `before` returned, and the distance to the code.
    pub(crate) fn write<B>(
        &self,
        out: &mut Writer,
        widths: Widths,
        before: impl FnOnce(&mut Writer) -> Result<B>,
        after: &[u8],
    ) -> Result<(B, u32)> {
        let start = out.position();
        let symbol = |symbol: &Symbol, out: &mut Writer| symbol.write(out, widths);
        self.strings.write(out, widths)?;
        out.uint("name", widths.index, self.name)?;
        Variable::write_table(&self.variables, out, widths)?;
        out.table("addresses", Width::U16, &self.addresses, symbol)?;
        out.table("predicates", Width::U16, &self.predicates, symbol)?;
        out.table("labels", Width::U16, &self.labels, |label, out| label.write(out, widths))?;
        out.table("samplers", Width::U8, &self.samplers, symbol)?;
        out.table("surfaces", Width::U8, &self.surfaces, symbol)?;
        out.table("vmes", Width::U8, &self.vmes, symbol)?;
        let before = before(out)?;

        let stripped = self.stripped();
        out.count(
            "code_size",
            Width::U32,
            stripped.map_or(self.code.len(), |stripped| stripped.code_size as usize),
        )?;
        let entry_at = out.position();
        out.u32(0);
        out.bytes(after);
        self.attributes.write(out, Width::U16, widths)?;
        let actual = offset_field(out.position() - start)?;
        let entry =
            stripped.map_or(Misstated::or(self.stale.entry, actual), |stripped| stripped.entry);
        out.overwrite(entry_at, &entry.to_le_bytes());

        if stripped.is_none() {
            out.bulk(&self.code);
            out.bulk(&self.stale.slack);
        }
        Ok((before, actual))
    }

    /// About how many bytes the body takes, without walking its tables.
    pub(crate) fn size_hint(&self, widths: Widths) -> usize {
        let symbols: usize = Table::ALL[1..].iter().map(|&table| self.count(table)).sum();
        let tables = self.variables.len() * Variable::least_size(widths)
            + symbols * Symbol::least_size(widths);
        self.strings.size() + tables + self.code.len() + self.stale.slack.len()
    }
}
