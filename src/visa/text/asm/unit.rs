//! One kernel or function. Its lines are read in passes, so they may come in any order.

use std::collections::HashSet;

use super::Remarks;
use super::code::Code;
use super::declarations::Tables;
use super::extras::Extras;
use super::source::{Line, directive};
use crate::Name;
use crate::visa::text::attribute::{ParsedAttribute, attribute};
use crate::visa::text::numbering::{has_raw_ids, symbols_hash};
use crate::visa::text::{Diagnostics, Scope};
use crate::visa::{Body, Function, Kernel, Version};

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

/// A unit `is_edited` if its hash shows that GEN code was compiled from other instructions.
pub(super) enum Assembled {
    Kernel { kernel: Kernel, is_edited: bool },
    Function { function: Function, is_edited: bool },
}

impl Unit<'_> {
    pub fn assemble(
        self,
        version: Version,
        register: Option<u32>,
        diagnostics: &mut Diagnostics,
        remarks: &mut Remarks,
    ) -> Assembled {
        let Self { kind, name, heading, lines } = self;
        let (mut scope, mut extras) = (Scope::default(), Extras::default());

        // Read the extra directives first, since the order of strings and labels decides every index.
        let mut rest: Vec<Line<'_>> = Vec::with_capacity(lines.len());
        for line in lines {
            scope.is_listing |= line.cursor().sees(".strings");
            line.attempt(diagnostics, |cursor| {
                if !extras.line(line, cursor, kind, &mut scope.strings)? {
                    rest.push(line);
                }
                Ok(())
            });
        }
        extras.check_sizes(diagnostics);
        (scope.strings.listed, scope.register) = (scope.strings.pool.len(), register);
        let mut body = Body::default();
        if kind == UnitKind::Extern {
            rest.iter().for_each(|line| {
                line.report(diagnostics, "an external function has no body; use `.global_function`")
            });
            return Assembled::Function { function: extras.function(name, None), is_edited: false };
        }
        remarks.has_typed_body |= !scope.is_listing;
        scope.calls_by_index = !extras.relocations.functions.is_empty();
        heading.attempt(diagnostics, |cursor| {
            body.name =
                extras.body_name(&name, &mut scope.strings).map_err(|error| cursor.blame(error))?;
            Ok(())
        });

        let first_raw = extras
            .numbering
            .as_ref()
            .and_then(|_| rest.iter().copied().find(|line| has_raw_ids(line.cursor().rest())));
        let mut tables = Tables::default();
        rest.retain(|&line| !tables.declare(line, &mut scope, diagnostics));
        tables.report_open_braces(diagnostics);
        tables.resolve_aliases(&mut scope, diagnostics);

        let (mut code, mut inputs) = (Code::new(version), Vec::new());
        let (mut attribute_names, mut doubts) = (HashSet::new(), HashSet::new());
        for line in rest {
            scope.line = line.number;
            line.attempt(diagnostics, |cursor| {
                let start = *cursor;
                match &*directive(cursor) {
                    "kernel_attr" => {
                        let written = attribute(cursor, &mut scope.strings)?;
                        let is_repeat = !attribute_names.insert(written.attribute.name);
                        review_attribute(line, &written, is_repeat, &mut remarks.hazards);
                        body.attributes.push(written.attribute);
                    }
                    name if name == "input" || name.starts_with("implicit") => {
                        if kind != UnitKind::Kernel {
                            return Err(start.mistake("only a kernel has inputs"));
                        }
                        inputs.push(super::declarations::input(name, start, cursor, &scope)?);
                    }
                    _ => {
                        *cursor = start;
                        code.line(line, cursor, &mut scope)?;
                    }
                }
                cursor.end()
            });
            if let Some(doubt) = scope.doubt.take().filter(|&doubt| doubts.insert(doubt)) {
                line.report(&mut remarks.warnings, doubt);
            }
            if let Some(hazard) = scope.hazard.take().filter(|&hazard| doubts.insert(hazard)) {
                line.report(&mut remarks.hazards, hazard);
            }
        }
        body.code = code.finish(&scope, &tables.placements, diagnostics).into();
        if let Some(line) = first_raw
            && extras.numbering != Some(symbols_hash(&scope, version))
        {
            remarks.is_renumbered = true;
            line.report(&mut remarks.hazards, "the declarations, strings or version changed, so raw ids from here on may now mean something else; check them, then delete this body's `.numbering` line");
        }
        heading.attempt(diagnostics, |cursor| {
            tables.finish(scope, &mut body).map_err(|error| cursor.blame(error))
        });

        let is_edited = extras.was_compiled_from_other(&body, &inputs);
        match kind {
            UnitKind::Kernel => {
                Assembled::Kernel { kernel: extras.kernel(name, body, inputs), is_edited }
            }
            UnitKind::Function | UnitKind::Extern => {
                Assembled::Function { function: extras.function(name, Some(body)), is_edited }
            }
        }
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
