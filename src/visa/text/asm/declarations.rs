//! `.decl`, `.label` and `.input`.

use super::source::{Line, directive};
use crate::visa::text::attribute::attributes;
use crate::visa::text::cursor::{Cursor, Scanned};
use crate::visa::text::newer::refuse_newer_type;
use crate::visa::text::spelling::{IMPLICIT, letter};
use crate::visa::text::{Diagnostics, Scope};
use crate::visa::{
    Alignment, Attributes, Body, Input, InputKind, Label, LabelKind, Symbol, Table, Type, Variable,
};
use crate::{Result, parse_integer};

/// The symbol tables of a body, as they are declared.
#[derive(Default)]
pub(super) struct Tables<'a> {
    body: Body,
    /// Aliases wait until every variable is declared: its position, and where its target is named.
    aliases: Vec<(usize, Line<'a>, Cursor<'a>)>,
    /// The positions of labels that state no kind, and so take it from their use.
    open_kinds: Vec<usize>,
    /// How often each `.label` says that it is placed.
    pub placements: Vec<u32>,
    /// The lines of the braces that are still open.
    open_braces: Vec<Line<'a>>,
}

/// The keys of one declaration.
#[derive(Default)]
struct Keys<'a> {
    table: Option<Table>,
    ty: Option<Type>,
    alignment: Option<Alignment>,
    elements: Option<u16>,
    alias: Option<(Cursor<'a>, u16)>,
    alias_scope: u8,
    kind: Option<LabelKind>,
    placed: Option<u32>,
    real_name: Option<Vec<u8>>,
    name_index: Option<u32>,
    /// `v_name=#9`, for a string that is missing or long.
    raw_name: Option<u32>,
    attributes: Attributes,
}

impl<'a> Tables<'a> {
    /// Reads the line if it is a declaration or a brace, and returns whether it was.
    pub fn declare(
        &mut self,
        line: Line<'a>,
        scope: &mut Scope,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let mut cursor = line.cursor();
        if matches!(cursor.peek(), Some(b'{' | b'}')) {
            line.attempt(diagnostics, |cursor| self.braces(line, cursor, scope));
            return true;
        }
        let is_label = match &*directive(&mut cursor) {
            "decl" => false,
            "label" => true,
            _ => return false,
        };
        line.attempt(diagnostics, |_| self.declaration(line, cursor, is_label, scope));
        true
    }

    fn braces(
        &mut self,
        line: Line<'a>,
        cursor: &mut Cursor<'_>,
        scope: &mut Scope,
    ) -> Scanned<()> {
        while !cursor.is_done() {
            let start = *cursor;
            if cursor.eat("{") {
                self.open_braces.push(line);
                scope.blocks.open();
            } else if cursor.eat("}") {
                self.open_braces.pop().ok_or_else(|| start.mistake("this brace closes nothing"))?;
                scope.blocks.close(line.number);
            } else {
                return Err(start.mistake("a brace needs a line of its own"));
            }
        }
        Ok(())
    }

    pub fn report_open_braces(&self, diagnostics: &mut Diagnostics) {
        for line in &self.open_braces {
            line.report(diagnostics, "this brace is never closed");
        }
    }

    fn declaration(
        &mut self,
        line: Line<'a>,
        mut cursor: Cursor<'a>,
        is_label: bool,
        scope: &mut Scope,
    ) -> Scanned<()> {
        let start = cursor;
        let spelling = cursor.name();
        if spelling.is_empty() || spelling.starts_with(|c: char| c.is_ascii_digit() || c == '%') {
            return Err(start.mistake("expected a name, which starts with a letter or `_`"));
        }
        let mut keys = Keys { table: is_label.then_some(Table::Labels), ..Keys::default() };
        // A symbol with a mistake in its keys is still declared, so that its uses are not mistakes too.
        let read = cursor.properties(|key, cursor| keys.read(key, cursor, scope));
        let table = keys.table.unwrap_or(Table::Variables);
        let is_local = scope.blocks.is_open() && !is_label;
        let is_taken = if is_local {
            scope.blocks.declares(spelling)
        } else {
            scope.declared(table, spelling).is_some()
        };
        if is_taken {
            return Err(start.mistake(format!("`{spelling}` is already declared")));
        }
        let real_name = keys.real_name.take().unwrap_or_else(|| spelling.into());
        let name =
            keys.raw_name.map_or_else(|| scope.strings.index(real_name, keys.name_index), Ok);
        let name = name.map_err(|error| start.blame(error))?;
        // The spelling was found free above. In the body, a block's symbol gets one that cannot be typed.
        if !is_local {
            let _ = scope.declare(table, spelling);
        } else if let Ok(id) = scope.declare(table, &format!("{spelling}:{}", line.number)) {
            scope.blocks.declare(spelling, line.number, (table, id));
        }

        let lacks_type = table == Table::Variables && keys.ty.is_none();
        let is_misplaced = table != Table::Variables && (keys.ty.is_some() || keys.alias.is_some());
        self.add(line, table, name, keys, scope);
        read?;
        match (lacks_type, is_misplaced) {
            (true, _) => Err(start.mistake("a general variable needs a type, such as `type=d`")),
            (_, true) => Err(start.mistake("only a general variable has a type or an alias")),
            _ => Ok(()),
        }
    }

    fn add(&mut self, line: Line<'a>, table: Table, name: u32, keys: Keys<'a>, scope: &mut Scope) {
        let elements = keys.elements.unwrap_or(1);
        let attributes = keys.attributes;
        match table {
            Table::Variables => {
                let mut variable = Variable::new(name, keys.ty.unwrap_or_default(), elements);
                variable.alignment = keys.alignment.unwrap_or(variable.alignment);
                variable.alias_scope = keys.alias_scope;
                variable.attributes = attributes;
                if let Some((target, offset)) = keys.alias {
                    variable.alias_offset = offset;
                    self.aliases.push((self.body.variables.len(), line, target));
                }
                scope.variables.push((variable.ty, elements));
                self.body.variables.push(variable);
            }
            Table::Labels => {
                let kind = keys.kind.unwrap_or(LabelKind::BLOCK);
                self.open_kinds.extend(keys.kind.is_none().then_some(self.body.labels.len()));
                scope.label_kinds.push(kind);
                self.placements.push(keys.placed.unwrap_or(1));
                self.body.labels.push(Label { name, kind, attributes });
            }
            Table::Addresses => self.body.addresses.push(Symbol { name, elements, attributes }),
            Table::Predicates => self.body.predicates.push(Symbol { name, elements, attributes }),
            Table::Samplers => self.body.samplers.push(Symbol { name, elements, attributes }),
            Table::Surfaces => self.body.surfaces.push(Symbol { name, elements, attributes }),
            Table::Vmes => self.body.vmes.push(Symbol { name, elements, attributes }),
        }
    }

    pub fn resolve_aliases(&mut self, scope: &mut Scope, diagnostics: &mut Diagnostics) {
        for (index, line, mut target) in self.aliases.drain(..) {
            let variable = &mut self.body.variables[index];
            scope.line = line.number;
            line.attempt(diagnostics, |_| {
                variable.alias = if variable.alias_scope == 0 {
                    scope.symbol_in(&mut target, Table::Variables)?
                } else {
                    target.number()?
                };
                Ok(())
            });
        }
    }

    /// Moves the tables and strings into `body`, with the labels that the code declared by using them.
    pub fn finish(mut self, mut scope: Scope, body: &mut Body) -> Result<()> {
        for index in self.open_kinds {
            self.body.labels[index].kind = scope.label_kinds[index];
        }
        for index in self.body.labels.len()..scope.label_kinds.len() {
            let spelling = scope.spellings(Table::Labels)[index].to_owned();
            self.body.labels.push(Label::new(
                scope.strings.index(spelling.into(), None)?,
                scope.label_kinds[index],
            ));
        }
        let Body { name, attributes, code, .. } = std::mem::take(body);
        *body = Body { strings: scope.strings.pool, name, attributes, code, ..self.body };
        Ok(())
    }
}

impl<'a> Keys<'a> {
    fn read(&mut self, key: &str, cursor: &mut Cursor<'a>, scope: &mut Scope) -> Scanned<bool> {
        match (key, self.table == Some(Table::Labels)) {
            ("v_name", _) if cursor.eat("#") => self.raw_name = Some(cursor.number()?),
            ("v_name", _) => self.real_name = Some(cursor.text()?),
            ("name_index", _) => self.name_index = Some(cursor.number()?),
            ("attrs", _) => self.attributes = attributes(cursor, &mut scope.strings)?,
            ("kind", true) => self.kind = Some(cursor.parsed()?),
            ("placed", true) => self.placed = Some(cursor.number()?),
            ("v_type", false) => self.table = Some(table(cursor)?),
            ("type", false) => {
                refuse_newer_type(*cursor)?;
                self.ty = Some(cursor.parsed()?);
            }
            ("num_elts", false) => self.elements = Some(cursor.number()?),
            ("align", false) => self.alignment = Some(alignment(cursor)?),
            ("alias_scope", false) => self.alias_scope = cursor.number()?,
            ("alias", false) => {
                cursor.expect("<")?;
                let target = *cursor;
                cursor.name();
                cursor.expect(",")?;
                self.alias = Some((target, cursor.number()?));
                cursor.expect(">")?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn table(cursor: &mut Cursor<'_>) -> Scanned<Table> {
    let start = *cursor;
    let word = cursor.word();
    let is_named = |table: &Table| {
        word.eq_ignore_ascii_case(if *table == Table::Variables { "G" } else { letter(*table) })
    };
    Table::ALL
        .into_iter()
        .filter(|&table| table != Table::Labels)
        .find(is_named)
        .ok_or_else(|| start.mistake("expected G, A, P, S, T or VME"))
}

/// A name, or a number of bytes. The stored values 10 to 15 have no name, and stand for themselves.
pub(super) fn alignment(cursor: &mut Cursor<'_>) -> Scanned<Alignment> {
    let start = *cursor;
    let word = cursor.word();
    Ok(match (parse_integer::<u64>(word), &*word.to_ascii_lowercase()) {
        (Some(1), _) => Alignment::BYTE,
        (Some(2), _) => Alignment::WORD,
        (Some(4), _) => Alignment::DWORD,
        (Some(8), _) => Alignment::QWORD,
        (Some(16), _) => Alignment::OWORD,
        (Some(32), _) => Alignment::BYTES_32,
        (Some(64), _) | (_, "32word") => Alignment::BYTES_64,
        (Some(128), _) | (_, "64word") => Alignment::BYTES_128,
        (_, "2grf") => Alignment::TWO_GRFS,
        (Some(stored @ 10..=15), _) => Alignment(stored as u8),
        _ => word.parse().ok().filter(|_| parse_integer::<u64>(word).is_none()).ok_or_else(|| {
            start.mistake("expected 1, 2, 4, 8, 16, 32, 64 or 128 bytes, or one of byte, word, dword, qword, oword, hword, wordx32, wordx64, GRF and GRFx2")
        })?,
    })
}

/// The upper five bits of the kind of input that a directive declares.
fn implicit_bits(directive: &str) -> Option<u8> {
    if directive == "input" {
        return Some(0);
    }
    let name = directive.strip_prefix("implicit_")?;
    match IMPLICIT.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)) {
        Some(&(bits, _)) => Some(bits),
        None => parse_integer(name.strip_prefix("undefined_")?).filter(|&bits| bits < 32),
    }
}

/// `.input x offset=32 size=4`, or the same after `.implicit_LOCAL_ID` and the like.
pub(super) fn input(
    directive: &str,
    start: Cursor<'_>,
    cursor: &mut Cursor<'_>,
    scope: &Scope,
) -> Scanned<Input> {
    let implicit = implicit_bits(directive)
        .ok_or_else(|| start.mistake("this kind of implicit input is unknown"))?;

    let named = *cursor;
    let (table, id) = scope.symbol(cursor)?;
    let mut class = match table {
        Table::Variables => InputKind::GENERAL.0,
        Table::Samplers => InputKind::SAMPLER.0,
        Table::Surfaces => InputKind::SURFACE.0,
        Table::Vmes => InputKind::VME.0,
        _ => return Err(named.mistake(format!("{table} cannot be inputs"))),
    };
    let mut offset: Option<u16> = None;
    let mut size: Option<u16> = None;
    cursor.properties(|key, cursor| {
        match key {
            "offset" => offset = Some(cursor.number()?),
            "size" => size = Some(cursor.number()?),
            "class" => class = cursor.number::<u8>()? & 7,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let (offset, size) =
        offset.zip(size).ok_or_else(|| cursor.mistake("an input needs `offset=` and `size=`"))?;
    Ok(Input::new(InputKind(implicit << 3 | class), id, offset, size))
}
