//! The directives for what Intel's syntax cannot say: string order, relocations, layout and GEN code.

use std::cell::LazyCell;

use super::source::{Line, directive};
use super::unit::UnitKind;
use crate::visa::compiled_from::{code_hash, declarations_hash};
use crate::visa::externals::Externals;
use crate::visa::layout::{Misstated, Placement, Stale, Stripped};
use crate::visa::text::Diagnostics;
use crate::visa::text::cursor::{Cursor, Scanned};
use crate::visa::text::strings::Strings;
use crate::visa::{
    Body, Function, GenBinary, Input, Kernel, Linkage, Platform, Relocation, Relocations,
};
use crate::{Name, Result};

#[derive(Default)]
pub(super) struct Extras<'a> {
    /// The hash of the declarations that raw ids were written for.
    pub numbering: Option<String>,
    pub relocations: Relocations,
    has_strings: bool,
    body_name: Option<BodyName>,
    linkage: Linkage,
    input_size: Option<u8>,
    return_size: Option<u8>,
    pub hashes: StatedHashes,
    placement: Placement,
    stale: Stale,
    binaries: Vec<Binary<'a>>,
}

/// The hashes of the body that the GEN binaries were compiled from.
#[derive(Default)]
pub(super) struct StatedHashes {
    code: Vec<String>,
    declarations: Vec<String>,
}

impl StatedHashes {
    /// Whether one of them is that of another body than this.
    pub fn show_edit(
        &self,
        body: &Body,
        inputs: &[Input],
        relocations: &Relocations,
        externals: &Externals<'_>,
    ) -> bool {
        let code = LazyCell::new(|| code_hash(body));
        let declarations = LazyCell::new(|| {
            declarations_hash(body, inputs, &externals.used_by(body, relocations))
        });
        self.code.iter().any(|stated| *stated != *code)
            || self.declarations.iter().any(|stated| *stated != *declarations)
    }
}

enum BodyName {
    /// The header's name, but not the first string that equals it.
    Index(u32),
    /// Not the header's name.
    Other(u32),
}

struct Binary<'a> {
    line: Line<'a>,
    size: Option<usize>,
    platform: Platform,
    placement: Placement,
    bytes: Vec<u8>,
}

impl<'a> Extras<'a> {
    /// Reads the line if it has one of these directives, and returns whether it had.
    pub fn line(
        &mut self,
        line: Line<'a>,
        cursor: &mut Cursor<'_>,
        unit: UnitKind,
        strings: &mut Strings,
    ) -> Scanned<bool> {
        let start = *cursor;
        match (&*directive(cursor), unit) {
            ("strings", _) => {
                self.has_strings = true;
                while !cursor.is_done() {
                    let at = *cursor;
                    strings.push(&cursor.string()?).map_err(|error| at.blame(error))?;
                }
            }
            ("body_name", _) => cursor.properties(|key, cursor| {
                let name = if key == "index" { BodyName::Index } else { BodyName::Other };
                self.body_name = Some(name(cursor.number()?));
                Ok(matches!(key, "index" | "other"))
            })?,
            ("numbering", _) => self.numbering = Some(cursor.word().to_ascii_lowercase()),
            ("relocation", _) => self.relocation(cursor)?,
            ("layout", _) => cursor.properties(|key, cursor| {
                Ok(placement(&mut self.placement, key, cursor)?
                    || stale(&mut self.stale, key, cursor)?)
            })?,
            ("signature", UnitKind::Kernel) => {
                return Err(start.mistake("only a function has a signature"));
            }
            ("signature", _) => cursor.properties(|key, cursor| self.signature(key, cursor))?,
            ("gen", UnitKind::Kernel) => self.binary(line, cursor)?,
            ("gen", _) => return Err(start.mistake("only a kernel has GEN binaries")),
            ("data", _) => {
                let binary = self
                    .binaries
                    .last_mut()
                    .ok_or_else(|| start.mistake("`.data` needs a `.gen` line before it"))?;
                binary.bytes.extend(cursor.hex()?);
            }
            _ => return Ok(false),
        }
        cursor.end().map(|()| true)
    }

    fn relocation(&mut self, cursor: &mut Cursor<'_>) -> Scanned<()> {
        let table = if cursor.eat("variable") {
            &mut self.relocations.variables
        } else if cursor.eat("function") {
            &mut self.relocations.functions
        } else {
            return Err(cursor.mistake("expected `variable` or `function`"));
        };

        table.push(Relocation { symbolic: cursor.number()?, resolved: cursor.number()? });
        Ok(())
    }

    fn signature(&mut self, key: &str, cursor: &mut Cursor<'_>) -> Scanned<bool> {
        match key {
            "linkage" => self.linkage = cursor.parsed()?,
            "input_size" => self.input_size = Some(cursor.number()?),
            "return_size" => self.return_size = Some(cursor.number()?),
            _ => return Ok(self.hash(key, cursor)),
        }
        Ok(true)
    }

    fn hash(&mut self, key: &str, cursor: &mut Cursor<'_>) -> bool {
        let hashes = match key {
            "code_hash" => &mut self.hashes.code,
            "decl_hash" => &mut self.hashes.declarations,
            _ => return false,
        };
        hashes.push(cursor.word().to_ascii_lowercase());
        true
    }

    fn binary(&mut self, line: Line<'a>, cursor: &mut Cursor<'_>) -> Scanned<()> {
        let mut binary = Binary {
            line,
            size: None,
            platform: cursor.parsed()?,
            placement: Placement::default(),
            bytes: Vec::new(),
        };
        cursor.properties(|key, cursor| {
            match key {
                "code_hash" | "decl_hash" => return Ok(self.hash(key, cursor)),
                "size" => binary.size = Some(cursor.number()?),
                _ => return placement(&mut binary.placement, key, cursor),
            }
            Ok(true)
        })?;
        self.binaries.push(binary);
        Ok(())
    }

    /// The index of the body's own name. Typed text starts with the empty string, as the specification asks.
    pub fn body_name(&self, name: &Name, strings: &mut Strings) -> Result<u32> {
        if !self.has_strings {
            strings.push(b"")?;
        }
        match self.body_name {
            Some(BodyName::Other(index)) => Ok(index),
            Some(BodyName::Index(index)) if strings.pool.get(index) == Some(name) => Ok(index),
            _ => strings.index(name.to_vec(), None),
        }
    }

    /// A `.data` line that was lost or copied would leave code that no GPU can run.
    pub fn check_sizes(&self, diagnostics: &mut Diagnostics) {
        for Binary { line, size, bytes, .. } in &self.binaries {
            if let Some(size) = size.filter(|&size| size != bytes.len()) {
                line.report(
                    diagnostics,
                    format!("the size is {size}, but that of the `.data` lines is {}", bytes.len()),
                );
            }
        }
    }

    pub fn kernel(self, name: Name, body: Body, inputs: Vec<Input>) -> Kernel {
        let binary = |Binary { platform, placement, bytes, .. }| GenBinary {
            platform,
            bytes: bytes.into(),
            placement,
        };
        let Self { relocations, placement, stale, binaries, .. } = self;
        Kernel {
            name,
            relocations,
            body: Body { stale, ..body },
            inputs,
            gen_binaries: binaries.into_iter().map(binary).collect(),
            placement,
        }
    }

    /// Intel's text gives a function's sizes only as attributes.
    pub fn function(self, name: Name, body: Option<Body>) -> Function {
        let attribute = |name| body.as_ref()?.attribute(name)?.as_integer()?.try_into().ok();
        let input_size = self.input_size.or_else(|| attribute("ArgSize")).unwrap_or(0);
        let return_size = self.return_size.or_else(|| attribute("RetValSize")).unwrap_or(0);
        let Self { relocations, linkage, placement, stale, .. } = self;
        Function {
            linkage,
            name,
            relocations,
            body: body.map(|body| Body { stale, ..body }),
            input_size,
            return_size,
            placement,
        }
    }
}

fn placement(placement: &mut Placement, key: &str, cursor: &mut Cursor<'_>) -> Scanned<bool> {
    match key {
        "rank" => placement.rank = Some(cursor.number()?),
        "gap" => placement.gap = cursor.quoted_hex()?.into(),
        "offset" => placement.stray_offset = Some(cursor.number()?),
        _ => return Ok(false),
    }
    Ok(true)
}

fn stale(stale: &mut Stale, key: &str, cursor: &mut Cursor<'_>) -> Scanned<bool> {
    let misstated = |(stated, actual)| Some(Misstated { stated, actual });
    match key {
        "slack" => stale.slack = cursor.quoted_hex()?.into(),
        "stripped" => {
            stale.stripped =
                pair(cursor).map(|(code_size, entry)| Some(Stripped { code_size, entry }))?
        }
        "entry" => stale.entry = misstated(pair(cursor)?),
        "size" => stale.size = misstated(pair(cursor)?),
        "input_offset" => stale.input_offset = misstated(pair(cursor)?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// `<1, 2>`
fn pair(cursor: &mut Cursor<'_>) -> Scanned<(u32, u32)> {
    cursor.expect("<")?;
    let first = cursor.number()?;
    cursor.expect(",")?;
    let second = cursor.number()?;
    cursor.expect(">").map(|()| (first, second))
}
