//! From assembly text to an object.

mod code;
mod declarations;
mod extras;
mod source;
mod unit;

use std::collections::HashSet;

use self::extras::StatedHashes;
use self::source::Line;
use self::unit::{Assembled, Unit, UnitKind};
use super::attribute::attributes;
use super::cursor::{Cursor, Scanned};
use super::numbering::{links_hash, object_hash};
use super::strings::Strings;
use super::{Diagnostic, Diagnostics};
use crate::Name;
use crate::gpu::register_size;
use crate::visa::compiled_from::stale_kernels;
use crate::visa::externals::Externals;
use crate::visa::{Function, Global, Object, Platform, Type, Version};

/// An object made from text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The object.
    pub object: Object,
    /// Whether the text is that of an existing object, and no edit has changed its meaning.
    pub is_untouched: bool,
    /// The code of each error in the structure of the object that the text was listed from.
    pub known_errors: Vec<String>,
    /// The positions of kernels whose code, inputs, declarations or links, or those of a function they may
    /// call, were edited while a GEN binary stayed. Drivers run that binary.
    pub stale_kernels: Vec<usize>,
    /// The first twenty places where the bytes probably do not mean what the text says, such as a
    /// raw number after an edit.
    pub hazards: Vec<Diagnostic>,
    /// The first twenty places where the text can be read in two ways.
    pub warnings: Vec<Diagnostic>,
}

/// What the assembler notices besides mistakes.
#[derive(Default)]
struct Remarks {
    hazards: Diagnostics,
    warnings: Diagnostics,
    /// Whether some body does not come from a listing.
    has_typed_body: bool,
    /// Whether `.numbering` or `.link_order` shows an edit.
    is_renumbered: bool,
}

/// Assembles text from [`disassemble`](super::disassemble), from Intel's tools or from a person.
pub fn assemble(text: impl AsRef<[u8]>) -> Result<Assembly, Diagnostics> {
    assemble_with(text.as_ref(), None)
}

/// Assembles text that was written for `platform`.
///
/// The object stores an address such as `&x[64]` as a register and an element, and registers have
/// 64 bytes from PVC on. [`assemble`] fails where that matters.
pub fn assemble_for(text: impl AsRef<[u8]>, platform: Platform) -> Result<Assembly, Diagnostics> {
    assemble_with(text.as_ref(), Some(register_size(platform)))
}

fn assemble_with(text: &[u8], register: Option<u32>) -> Result<Assembly, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let text = source::prepare(text, &mut diagnostics);
    let mut file = File::new();
    for line in source::lines(&text) {
        line.attempt(&mut diagnostics, |cursor| file.line(line, cursor));
    }
    let Some(version_line) = file.version_line else {
        let first = source::lines(&text).next().unwrap_or_default();
        if diagnostics.total() == 0 || !file.units.is_empty() {
            first.report(&mut diagnostics, "the text needs a version, such as `.version 3.6`");
        }
        return Err(diagnostics);
    };

    let mut remarks = Remarks::default();
    let hashes = file.assemble_units(register, &mut diagnostics, &mut remarks);
    if diagnostics.total() > 0 {
        return Err(diagnostics);
    }
    file.add_declared_functions();
    file.review_link_order(&mut remarks);
    let File { mut object, object_hash: stated_hash, known_errors, trailer, .. } = file;
    object.trailer = trailer.into();
    let hash = match object.to_bytes() {
        Ok(bytes) => object_hash(&bytes),
        Err(error) => {
            version_line.report(&mut diagnostics, format!("this version cannot hold {error}"));
            return Err(diagnostics);
        }
    };

    let stale_kernels = hashes.stale_kernels(&object);
    let is_untouched = match stated_hash {
        Some(stated) => stated == hash,
        // Listings of release 1.1.0 have no such hash, and must build whatever their faults are.
        None => !remarks.has_typed_body && !remarks.is_renumbered && stale_kernels.is_empty(),
    };
    let mut hazards = Vec::from_iter(remarks.hazards.iter().cloned());
    let mut warnings = Vec::from_iter(remarks.warnings.iter().cloned());
    // The bytes of an existing object are right, however they read.
    if is_untouched {
        warnings.append(&mut hazards);
    }
    Ok(Assembly { object, is_untouched, known_errors, stale_kernels, hazards, warnings })
}

/// The hashes that the text states for each kernel and function, by its position.
#[derive(Default)]
struct Hashes {
    kernels: Vec<StatedHashes>,
    functions: Vec<StatedHashes>,
}

impl Hashes {
    fn stale_kernels(&self, object: &Object) -> Vec<usize> {
        let externals = Externals::of(object);
        let mut kernels = HashSet::new();
        for (index, (kernel, hashes)) in object.kernels.iter().zip(&self.kernels).enumerate() {
            if hashes.show_edit(&kernel.body, &kernel.inputs, &kernel.relocations, &externals) {
                kernels.insert(index);
            }
        }
        let mut functions = HashSet::new();
        for (index, (function, hashes)) in object.functions.iter().zip(&self.functions).enumerate()
        {
            if let Some(body) = &function.body
                && hashes.show_edit(body, &[], &function.relocations, &externals)
            {
                functions.insert(index);
            }
        }
        stale_kernels(object, &kernels, functions)
    }
}

const RELINKED: &str = "the file-scope variables or functions changed, and `.relocation` lines and \
    aliases with `alias_scope` give their positions; check those, then delete this line";

/// The first pass, which reads what belongs to the file and sorts the other lines into units.
struct File<'a> {
    object: Object,
    version_line: Option<Line<'a>>,
    link_order: Option<(Line<'a>, String)>,
    object_hash: Option<String>,
    known_errors: Vec<String>,
    units: Vec<Unit<'a>>,
    /// Functions that `.funcdecl` names. One without a body in the text is external.
    declared: Vec<Name>,
    trailer: Vec<u8>,
}

impl<'a> File<'a> {
    fn new() -> Self {
        Self {
            object: Object::new(Version::LATEST),
            version_line: None,
            link_order: None,
            object_hash: None,
            known_errors: Vec::new(),
            units: Vec::new(),
            declared: Vec::new(),
            trailer: Vec::new(),
        }
    }

    fn assemble_units(
        &mut self,
        register: Option<u32>,
        diagnostics: &mut Diagnostics,
        remarks: &mut Remarks,
    ) -> Hashes {
        let mut hashes = Hashes::default();
        for unit in self.units.drain(..) {
            match unit.assemble(self.object.version, register, diagnostics, remarks) {
                (Assembled::Kernel(kernel), stated) => {
                    self.object.kernels.push(kernel);
                    hashes.kernels.push(stated);
                }
                (Assembled::Function(function), stated) => {
                    self.object.functions.push(function);
                    hashes.functions.push(stated);
                }
            }
        }
        hashes
    }

    fn add_declared_functions(&mut self) {
        let functions = &mut self.object.functions;
        let mut known: HashSet<Name> = functions.iter().map(|it| it.name.clone()).collect();
        for name in self.declared.drain(..) {
            if known.insert(name.clone()) {
                functions.push(Function::new(name, None));
            }
        }
    }

    fn review_link_order(&self, remarks: &mut Remarks) {
        if let Some((line, stated)) = &self.link_order
            && *stated != links_hash(&self.object)
        {
            remarks.is_renumbered = true;
            line.report(&mut remarks.hazards, RELINKED);
        }
    }

    /// Even with a mistake in its name, the unit takes the lines that follow.
    fn start_unit(
        &mut self,
        kind: UnitKind,
        line: Line<'a>,
        cursor: &mut Cursor<'_>,
    ) -> Scanned<()> {
        let read = cursor.text();
        let name = read.clone().unwrap_or_default().into();
        self.units.push(Unit { kind, name, heading: line, lines: Vec::new() });
        read.map(drop)
    }

    fn line(&mut self, line: Line<'a>, cursor: &mut Cursor<'a>) -> Scanned<()> {
        let start = *cursor;
        match &*source::directive(cursor) {
            "kernel" => self.start_unit(UnitKind::Kernel, line, cursor)?,
            "global_function" => self.start_unit(UnitKind::Function, line, cursor)?,
            "extern_function" => self.start_unit(UnitKind::Extern, line, cursor)?,
            "version" => self.version(line, cursor)?,
            "global" => self.object.globals.push(global(cursor)?),
            "funcdecl" => self.declared.push(cursor.text()?.into()),
            "link_order" => self.link_order = Some((line, cursor.word().to_ascii_lowercase())),
            "object_hash" => self.object_hash = Some(cursor.word().to_ascii_lowercase()),
            "known_error" => self.known_errors.push(Name::from(cursor.text()?).to_string()),
            "trailer" => self.trailer.extend(cursor.hex()?),
            _ => {
                let unit = self.units.last_mut().ok_or_else(|| {
                    start.mistake("expected `.version` or `.kernel \"name\"` first")
                })?;
                unit.lines.push(line);
                return Ok(());
            }
        }
        cursor.end()
    }

    fn version(&mut self, line: Line<'a>, cursor: &mut Cursor<'_>) -> Scanned<()> {
        let start = *cursor;
        let earlier = self.version_line.replace(line);
        let version: Version = cursor.parsed()?;
        version.widths().map_err(|error| start.blame(error))?;
        if earlier.is_some() && version != self.object.version {
            return Err(start.mistake(format!(
                "an object has one version, and this one's is {}",
                self.object.version
            )));
        }
        self.object.version = version;
        Ok(())
    }
}

fn global(cursor: &mut Cursor<'_>) -> Scanned<Global> {
    let mut global = Global::new(cursor.text()?, Type::UD, 1);
    cursor.properties(|key, cursor| {
        match key {
            "type" => global.ty = cursor.parsed()?,
            "num_elts" => global.elements = cursor.number()?,
            "align" => global.alignment = declarations::alignment(cursor)?,
            "linkage" => global.linkage = cursor.parsed()?,
            "attrs" => global.attributes = attributes(cursor, &mut Strings::default())?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(global)
}
