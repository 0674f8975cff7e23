//! One kernel or function. Its lines are read in passes, so they may come in any order.

use std::collections::HashSet;

use super::Remarks;
use super::code::Code;
use super::declarations::Tables;
use super::extras::{Extras, StatedHashes};
use super::source::{Line, directive};
use crate::Name;
use crate::visa::text::attribute::{ParsedAttribute, attribute};
use crate::visa::text::cursor::{Cursor, Scanned};
use crate::visa::text::numbering::{has_raw_ids, symbols_hash};
use crate::visa::text::{Diagnostics, Scope};
use crate::visa::{Body, Function, Input, Kernel, Version};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitKind {
    Kernel,
    Function,
    /// A function without a body.
    Extern,
}

pub(super) struct Unit<'a> {
    pub kind: UnitKind,
    pub name: Name,
    pub heading: Line<'a>,
    pub lines: Vec<Line<'a>>,
}

pub(super) enum Assembled {
    Kernel(Kernel),
    Function(Function),
}

const RENUMBERED: &str = "the declarations, strings or version changed, so raw ids from here on \
    may now mean something else; check them, then delete this body's `.numbering` line";

impl<'a> Unit<'a> {
    pub fn assemble(
        self,
        version: Version,
        register: Option<u32>,
        diagnostics: &mut Diagnostics,
        remarks: &mut Remarks,
    ) -> (Assembled, StatedHashes) {
        let mut scope = Scope::default();
        scope.register = register;
        // These come first, since the order of strings and labels decides every index.
        let (mut extras, mut rest) = self.read_extras(&mut scope, diagnostics);
        let hashes = std::mem::take(&mut extras.hashes);
        let Self { kind, name, heading, lines } = self;
        drop(lines);
        if kind == UnitKind::Extern {
            for line in rest {
                line.report(
                    diagnostics,
                    "an external function has no body; use `.global_function`",
                );
            }
            return (Assembled::Function(extras.function(name, None)), hashes);
        }
        remarks.has_typed_body |= !scope.is_listing;

        let mut body = Body::default();
        heading.attempt(diagnostics, |cursor| {
            body.name =
                extras.body_name(&name, &mut scope.strings).map_err(|error| cursor.blame(error))?;
            Ok(())
        });
        let first_raw = match extras.numbering {
            Some(_) => rest.iter().copied().find(|line| has_raw_ids(line.cursor().rest())),
            None => None,
        };

        let mut tables = Tables::default();
        rest.retain(|&line| !tables.declare(line, &mut scope, diagnostics));
        tables.report_open_braces(diagnostics);
        tables.resolve_aliases(&mut scope, diagnostics);

        let mut statements = Statements::new(kind, body, version);
        statements.read_all(rest, &mut scope, diagnostics, remarks);
        let Statements { mut body, inputs, code, .. } = statements;
        body.code = code.finish(&scope, &tables.placements, diagnostics).into();
        if let Some(line) = first_raw
            && extras.numbering != Some(symbols_hash(&scope, version))
        {
            remarks.is_renumbered = true;
            line.report(&mut remarks.hazards, RENUMBERED);
        }
        heading.attempt(diagnostics, |cursor| {
            tables.finish(scope, &mut body).map_err(|error| cursor.blame(error))
        });

        if kind == UnitKind::Kernel {
            (Assembled::Kernel(extras.kernel(name, body, inputs)), hashes)
        } else {
            (Assembled::Function(extras.function(name, Some(body))), hashes)
        }
    }

    /// Reads the directives that Intel's syntax lacks, and returns them with the other lines.
    fn read_extras(
        &self,
        scope: &mut Scope,
        diagnostics: &mut Diagnostics,
    ) -> (Extras<'a>, Vec<Line<'a>>) {
        let mut extras = Extras::default();
        let mut rest = Vec::with_capacity(self.lines.len());
        for &line in &self.lines {
            scope.is_listing |= line.cursor().sees(".strings");
            line.attempt(diagnostics, |cursor| {
                if !extras.line(line, cursor, self.kind, &mut scope.strings)? {
                    rest.push(line);
                }
                Ok(())
            });
        }
        extras.check_sizes(diagnostics);
        scope.strings.listed = scope.strings.pool.len();
        scope.calls_by_index = !extras.relocations.functions.is_empty();
        (extras, rest)
    }
}

/// The last pass, over the lines that use declared names: attributes, inputs and code.
struct Statements<'a> {
    kind: UnitKind,
    body: Body,
    inputs: Vec<Input>,
    code: Code<'a>,
    attribute_names: HashSet<u32>,
}

impl<'a> Statements<'a> {
    fn new(kind: UnitKind, body: Body, version: Version) -> Self {
        let code = Code::new(version);
        Self { kind, body, inputs: Vec::new(), code, attribute_names: HashSet::new() }
    }

    fn read_all(
        &mut self,
        lines: Vec<Line<'a>>,
        scope: &mut Scope,
        diagnostics: &mut Diagnostics,
        remarks: &mut Remarks,
    ) {
        // Each remark is made once for a body.
        let mut made = HashSet::new();
        for line in lines {
            scope.line = line.number;
            line.attempt(diagnostics, |cursor| self.read(line, cursor, scope, remarks));
            if let Some(doubt) = scope.doubt.take()
                && made.insert(doubt)
            {
                line.report(&mut remarks.warnings, doubt);
            }
            if let Some(hazard) = scope.hazard.take()
                && made.insert(hazard)
            {
                line.report(&mut remarks.hazards, hazard);
            }
        }
    }

    fn read(
        &mut self,
        line: Line<'a>,
        cursor: &mut Cursor<'a>,
        scope: &mut Scope,
        remarks: &mut Remarks,
    ) -> Scanned<()> {
        let start = *cursor;
        match &*directive(cursor) {
            "kernel_attr" => {
                let written = attribute(cursor, &mut scope.strings)?;
                let is_repeat = !self.attribute_names.insert(written.attribute.name);
                review_attribute(line, &written, is_repeat, &mut remarks.hazards);
                self.body.attributes.push(written.attribute);
            }
            name if name == "input" || name.starts_with("implicit") => {
                if self.kind != UnitKind::Kernel {
                    return Err(start.mistake("only a kernel has inputs"));
                }
                self.inputs.push(super::declarations::input(name, start, cursor, scope)?);
            }
            _ => {
                *cursor = start;
                self.code.line(line, cursor, scope)?;
            }
        }
        cursor.end()
    }
}

fn review_attribute(
    line: Line<'_>,
    written: &ParsedAttribute,
    is_repeat: bool,
    hazards: &mut Diagnostics,
) {
    if is_repeat && !written.states_index {
        line.report(hazards, "this attribute is given more than once; drivers take the last, and Intel's compiler refuses the kernel");
    }
    if written.is_stray_text {
        line.report(hazards, "this attribute is no string, but the letters in quotes are stored as its bytes; for a number, leave the quotes out");
    }
}
