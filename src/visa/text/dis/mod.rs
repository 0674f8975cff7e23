//! From an object to assembly text.

mod code;
mod declarations;
mod extras;

use std::collections::HashSet;
use std::io;
use std::ops::Range;

use super::attribute::put_attribute;
use super::cursor::put_string;
use super::numbering::{has_raw_ids, links_hash, object_hash, symbols_hash};
use super::{Scope, put};
use crate::text::hex;
use crate::visa::externals::Externals;
use crate::visa::layout::Stale;
use crate::visa::{Body, Function, Input, Kernel, Object, Relocations};
use crate::{Error, Result};

/// Assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disassembly {
    /// The text. Nothing in it can steer a terminal.
    pub text: String,
    /// Where code could not be decoded. From there on it is given as `.bytes`.
    pub warnings: Vec<Error>,
}

/// The whole object as text that [assembles](super::assemble) to the same bytes.
pub fn disassemble(object: &Object) -> Disassembly {
    Disassembly::collect(object, true, |printer| printer.object())
}

/// The text of [`disassemble`], and where in it each body has its declarations and code: those of
/// the kernels, and then those of the functions.
#[cfg(feature = "file")]
pub(super) fn disassemble_with_bodies(object: &Object) -> (String, Vec<Range<usize>>) {
    let mut bodies = Vec::new();
    let disassembly = Disassembly::collect(object, true, |printer| {
        printer.object();
        bodies = std::mem::take(&mut printer.bodies);
    });
    (disassembly.text, bodies)
}

/// Writes the text of [`disassemble`] a piece at a time, and returns its warnings.
pub fn disassemble_to(object: &Object, mut out: impl io::Write) -> io::Result<Vec<Error>> {
    let mut written = Ok(());
    let mut write = |text: &str| {
        if written.is_ok() {
            written = out.write_all(text.as_bytes());
        }
    };
    let warnings = Printer::run(object, true, &mut write, |printer| printer.object());
    written.map(|()| warnings)
}

/// One kernel for reading: only what Intel's syntax can say, so no strings, layout or GEN code.
pub fn disassemble_kernel(object: &Object, name: impl AsRef<[u8]>) -> Result<Disassembly> {
    let kernel = object.kernel(name)?;
    Ok(Disassembly::collect(object, false, |printer| printer.kernel(kernel)))
}

impl Disassembly {
    fn collect(object: &Object, is_exact: bool, print: impl FnOnce(&mut Printer<'_>)) -> Self {
        let mut text = String::new();
        let warnings = Printer::run(object, is_exact, &mut |piece| text.push_str(piece), print);
        Self { text, warnings }
    }
}

/// About this much text is gathered before it is passed on, so that it stays in the cache.
const PIECE: usize = 32 << 10;

struct Printer<'a> {
    object: &'a Object,
    externals: Externals<'a>,
    /// Whether to add what makes the text assemble to the same bytes.
    is_exact: bool,
    /// Whether a body refers to a file-scope variable or a function by its position.
    has_links: bool,
    /// Whether the text of the current body has a symbol or a string by its number.
    has_raw_ids: bool,
    /// The size of a register, if the GEN binaries show it.
    register: Option<u32>,
    /// What has not gone to `sink` yet.
    out: String,
    sink: &'a mut dyn FnMut(&str),
    /// How much has gone to `sink`.
    flushed: usize,
    /// Where the last heading starts.
    heading_start: usize,
    /// For each body so far, the text from its heading to the end of its code.
    bodies: Vec<Range<usize>>,
    warnings: Vec<Error>,
    scope: Scope,
}

impl<'a> Printer<'a> {
    fn run(
        object: &'a Object,
        is_exact: bool,
        sink: &'a mut dyn FnMut(&str),
        print: impl FnOnce(&mut Self),
    ) -> Vec<Error> {
        let mut printer = Self {
            register: object.register_size(),
            externals: Externals::of(object),
            object,
            is_exact,
            has_links: false,
            has_raw_ids: false,
            out: format!(".version {}\n", object.version),
            sink,
            flushed: 0,
            heading_start: 0,
            bodies: Vec::new(),
            warnings: Vec::new(),
            scope: Scope::default(),
        };
        print(&mut printer);
        printer.flush();
        printer.warnings
    }

    fn flush(&mut self) {
        (self.sink)(&self.out);
        self.flushed += self.out.len();
        self.out.clear();
    }

    fn position(&self) -> usize {
        self.flushed + self.out.len()
    }

    /// Flushes declarations, code or labels, which are where raw ids can be.
    fn flush_symbols(&mut self) {
        self.has_raw_ids = self.has_raw_ids || has_raw_ids(&self.out);
        self.flush();
    }

    /// Ends a line of declarations, code or labels.
    fn end_line(&mut self) {
        self.out.push('\n');
        if self.out.len() >= PIECE {
            self.flush_symbols();
        }
    }

    fn object(&mut self) {
        let object = self.object;
        object.globals.iter().for_each(|global| self.global(global));
        object.kernels.iter().for_each(|kernel| self.kernel(kernel));
        let is_compiled = object.kernels.iter().any(|kernel| !kernel.gen_binaries.is_empty());
        object.functions.iter().for_each(|function| self.function(function, is_compiled));
        if self.has_links {
            put!(self.out, "\n.link_order {}\n", links_hash(object));
        }
        self.out.extend((!object.trailer.is_empty()).then_some('\n'));
        self.data(".trailer", &object.trailer);
        if let Ok(bytes) = object.to_bytes() {
            put!(self.out, "\n.object_hash {}\n", object_hash(&bytes));
        }
        for error in object.check_structure().iter().filter(|finding| finding.is_error()) {
            put!(self.out, ".known_error \"{}\"\n", error.code);
        }
    }

    fn data(&mut self, directive: &str, bytes: &[u8]) {
        for piece in bytes.chunks(PIECE / 2) {
            put_data(&mut self.out, directive, piece);
            self.flush();
        }
    }

    fn heading(&mut self, directive: &str, name: &[u8]) {
        self.out.push('\n');
        self.heading_start = self.position();
        put!(self.out, "{directive} ");
        put_string(&mut self.out, name);
        self.out.push('\n');
    }

    fn kernel(&mut self, kernel: &Kernel) {
        self.heading(".kernel", &kernel.name);
        self.body(&kernel.name, &kernel.body, &kernel.inputs, &kernel.relocations);
        if !self.is_exact {
            return;
        }
        self.links(&kernel.relocations, &kernel.placement, &kernel.body.stale);
        self.gen_binaries(kernel);
    }

    /// If the object `is_compiled`, its GEN binaries may hold the function.
    fn function(&mut self, function: &Function, is_compiled: bool) {
        let Function { linkage, name, relocations, input_size, return_size, .. } = function;
        self.heading(
            if function.body.is_some() { ".global_function" } else { ".extern_function" },
            name,
        );
        if let Some(body) = &function.body {
            self.body(name, body, &[], relocations);
        }
        put!(
            self.out,
            ".signature linkage={linkage} input_size={input_size} return_size={return_size}"
        );
        if let Some(body) = function.body.as_ref().filter(|_| is_compiled) {
            let hashes = self.hashes(body, &[], relocations);
            put!(self.out, " {hashes}");
        }
        self.out.push('\n');
        self.links(
            relocations,
            &function.placement,
            function.body.as_ref().map_or(&Stale::default(), |body| &body.stale),
        );
    }

    fn body(&mut self, name: &[u8], body: &Body, inputs: &[Input], relocations: &Relocations) {
        self.scope = Scope::linked(body, relocations);
        self.scope.register = self.register;
        self.flush();
        self.has_raw_ids = false;
        self.declarations(body, relocations);
        inputs.iter().for_each(|input| self.input(input));
        let mut seen = HashSet::new();
        for attribute in &body.attributes {
            let is_repeat = !seen.insert(attribute.name) && self.is_exact;
            self.out.push_str(".kernel_attr ");
            put_attribute(&mut self.out, &self.scope.strings, attribute, is_repeat);
            self.out.push('\n');
        }
        let placed = self.code(body);
        self.bodies.push(self.heading_start..self.position());
        if self.is_exact {
            self.out.push_str("\n// The rest makes the bytes come back exactly, and seldom needs care after an edit.\n");
            self.labels(body, &placed);
            self.flush_symbols();
            self.strings(name, body);
            if self.has_raw_ids {
                put!(self.out, ".numbering {}\n", symbols_hash(&self.scope, self.object.version));
            }
        }
    }
}

fn put_data(out: &mut String, directive: &str, bytes: &[u8]) {
    const PER_LINE: usize = 128;
    bytes.chunks(PER_LINE).for_each(|chunk| put!(out, "{directive} {}\n", hex(chunk)));
}
