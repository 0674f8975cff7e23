//! From an object to assembly text.

use std::io;

use super::attribute::{put_attribute, put_attributes};
use super::cursor::{put_named, put_numbers, put_string, put_text};
use super::numbering::{code_hash, has_raw_ids, links_hash, symbols_hash};
use super::scope::{Strings, letter};
use super::{Scope, put};
use crate::text::hex;
use crate::visa::inst::form::Dialect;
use crate::visa::inst::table::{FUNC, LABEL};
use crate::visa::inst::{Instruction, Operand};
use crate::visa::layout::{Misstated, Placement, Stale};
use crate::visa::{
    Body, Function, Global, Input, Kernel, LabelKind, Object, Relocations, Table, Variable, Version,
};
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

/// An instruction with its place and its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// Its offset in the code.
    pub offset: usize,
    /// The instruction.
    pub instruction: Instruction,
    /// Its text, with real names.
    pub text: String,
}

/// The instructions of a body, each with its text. `version` is that of the object.
pub fn list(body: &Body, version: Version) -> impl Iterator<Item = Result<Listed>> + use<> {
    let scope = Scope::of(body);
    body.instructions(version).with_offsets().map(move |decoded| {
        let ((offset, instruction), mut text) = (decoded?, String::new());
        scope.write_instruction(&mut text, &instruction);
        Ok(Listed { offset, instruction, text })
    })
}

/// The names that Intel's text gives to implicit inputs, by the upper five bits of their kind.
pub(super) const IMPLICIT: [(u8, &str); 4] =
    [(1, "LOCAL_SIZE"), (2, "GROUP_COUNT"), (3, "LOCAL_ID"), (16, "PSEUDO_INPUT")];

/// About this much text is gathered before it is passed on, so that it stays in the cache.
const PIECE: usize = 32 << 10;

struct Printer<'a> {
    object: &'a Object,
    /// Whether to add what makes the text assemble to the same bytes.
    is_exact: bool,
    /// Whether a body refers to a file-scope variable or a function by its position.
    has_links: bool,
    /// Whether the text of the current body has a symbol or a string by its number.
    has_raw_ids: bool,
    /// What has not gone to `sink` yet.
    out: String,
    sink: &'a mut dyn FnMut(&str),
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
            object,
            is_exact,
            has_links: false,
            has_raw_ids: false,
            out: format!(".version {}\n", object.version),
            sink,
            warnings: Vec::new(),
            scope: Scope::default(),
        };
        print(&mut printer);
        printer.flush();
        printer.warnings
    }

    fn flush(&mut self) {
        (self.sink)(&self.out);
        self.out.clear();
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
        object.functions.iter().for_each(|function| self.function(function));
        if self.has_links {
            put!(self.out, "\n.link_order {}\n", links_hash(object));
        }
        self.out.extend((!object.trailer.is_empty()).then_some('\n'));
        self.data(".trailer", &object.trailer);
    }

    fn data(&mut self, directive: &str, bytes: &[u8]) {
        for piece in bytes.chunks(PIECE / 2) {
            put_data(&mut self.out, directive, piece);
            self.flush();
        }
    }

    fn heading(&mut self, directive: &str, name: &[u8]) {
        put!(self.out, "\n{directive} ");
        put_string(&mut self.out, name);
        self.out.push('\n');
    }

    fn global(&mut self, global: &Global) {
        let Global { linkage, name, ty, alignment, elements, attributes } = global;
        self.out.push_str(".global ");
        put_string(&mut self.out, name);
        put!(self.out, " type={ty} num_elts={elements} align={alignment} linkage={linkage}");
        put_attributes(&mut self.out, &Strings::default(), attributes);
        self.out.push('\n');
    }

    fn kernel(&mut self, kernel: &Kernel) {
        self.heading(".kernel", &kernel.name);
        self.body(&kernel.name, &kernel.body, &kernel.inputs, &kernel.relocations);
        if !self.is_exact {
            return;
        }
        self.links(&kernel.relocations, &kernel.placement, &kernel.body.stale);
        let code_hash = (!kernel.gen_binaries.is_empty()).then(|| code_hash(&kernel.body));
        for (binary, code_hash) in kernel.gen_binaries.iter().zip(code_hash.iter().cycle()) {
            put!(
                self.out,
                ".gen {} size={} code_hash={code_hash}{}\n",
                binary.platform,
                binary.bytes.len(),
                placement(&binary.placement)
            );
            self.data(".data", &binary.bytes);
        }
    }

    fn function(&mut self, function: &Function) {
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
            ".signature linkage={linkage} input_size={input_size} return_size={return_size}\n"
        );
        self.links(
            relocations,
            &function.placement,
            function.body.as_ref().map_or(&Stale::default(), |body| &body.stale),
        );
    }

    fn body(&mut self, name: &[u8], body: &Body, inputs: &[Input], relocations: &Relocations) {
        self.scope = Scope::linked(body, relocations);
        self.flush();
        self.has_raw_ids = false;
        self.declarations(body, relocations);
        inputs.iter().for_each(|input| self.input(input));
        for attribute in &body.attributes {
            self.out.push_str(".kernel_attr ");
            put_attribute(&mut self.out, &self.scope.strings, attribute);
            self.out.push('\n');
        }
        let placed = self.code(body);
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

    fn declarations(&mut self, body: &Body, relocations: &Relocations) {
        let resolve = relocations.global_resolver();
        for table in Table::ALL.into_iter().filter(|&table| table != Table::Labels) {
            for (index, (name, attributes)) in body.declarations(table).enumerate() {
                self.out.push_str(".decl ");
                self.out.push_str(&self.scope.spellings(table)[index]);
                let variable = body.variables.get(index).filter(|_| table == Table::Variables);
                match variable {
                    Some(variable) => self.variable(variable),
                    None => put!(
                        self.out,
                        " v_type={} num_elts={}",
                        letter(table),
                        body.symbols(table)[index].elements
                    ),
                }
                self.real_name(table, index, name);
                put_attributes(&mut self.out, &self.scope.strings, attributes);
                let global = variable
                    .and_then(Variable::global_alias)
                    .and_then(|alias| self.object.globals.get(resolve(alias) as usize));
                if let Some(global) = global.filter(|global| global.name.len() < 80) {
                    put!(self.out, " // {}", global.name);
                }
                self.end_line();
            }
        }
    }

    fn variable(&mut self, variable: &Variable) {
        let &Variable { ty, alignment, elements, alias, alias_offset, alias_scope, .. } = variable;
        put_named(&mut self.out, " v_type=G type=", ty.name(), ty.0);
        put_numbers(&mut self.out, [(" num_elts=", elements.into())], "");
        put_named(&mut self.out, " align=", alignment.name(), alignment.0);
        if alias_scope != 0 {
            self.has_links = true;
            put!(self.out, " alias=<{alias}, {alias_offset}> alias_scope={alias_scope}");
        } else if (alias, alias_offset) != (0, 0) {
            self.out.push_str(" alias=<");
            self.scope.put_name(&mut self.out, Table::Variables, alias);
            put_numbers(&mut self.out, [(", ", alias_offset.into())], ">");
        }
    }

    /// What a symbol's spelling does not say of its name.
    fn real_name(&mut self, table: Table, index: usize, name: u32) {
        let strings = &self.scope.strings;
        if let Some(real) = strings
            .short(name)
            .filter(|&real| real != self.scope.spellings(table)[index].as_bytes())
        {
            self.out.push_str(" v_name=");
            put_text(&mut self.out, real);
        }
        if self.is_exact && strings.short(name).is_none() {
            put!(self.out, " v_name=#{name}");
        } else if self.is_exact && strings.unambiguous(name).is_none() {
            put!(self.out, " name_index={name}");
        }
    }

    fn input(&mut self, input: &Input) {
        let implicit = input.kind.0 >> 3;
        match IMPLICIT.iter().find(|&&(value, _)| value == implicit) {
            Some((_, name)) => put!(self.out, ".implicit_{name} "),
            None if implicit != 0 => put!(self.out, ".implicit_UNDEFINED_{implicit} "),
            None => self.out.push_str(".input "),
        }
        self.scope.put_name(&mut self.out, input.table().unwrap_or(Table::Variables), input.id);
        put!(self.out, " offset={} size={}", input.offset, input.size);
        if input.table().is_none() {
            put!(self.out, " class={}", input.kind.class().0);
        }
        self.out.push('\n');
    }

    /// Returns how often each label is placed, and whether by a `.function` line.
    fn code(&mut self, body: &Body) -> Vec<(u32, bool)> {
        let mut placed = vec![(0, false); body.labels.len()];
        let mut instructions = body.instructions(self.object.version);
        let (mut line, mut start) = (String::new(), 0);
        while let Some(decoded) = instructions.advance() {
            let instruction = match decoded {
                Ok(instruction) => instruction,
                Err(error) => {
                    put!(self.out, "    // {error}\n");
                    put_data(&mut self.out, "    .bytes", &body.code[start..]);
                    self.warnings.push(error);
                    break;
                }
            };
            line.clear();
            if let (FUNC | LABEL, &[Operand::Symbol { table, id }]) =
                (instruction.opcode(), instruction.operands())
            {
                self.scope.put_name(&mut line, table, id);
                if instruction.opcode() == FUNC {
                    put!(self.out, "\n.function \"{line}\"\n");
                }
                self.out.extend(["\n", &line, ":"]);
                if let Some((count, is_function)) = placed.get_mut(id as usize) {
                    *count += 1;
                    *is_function |= instruction.opcode() == FUNC;
                }
            } else {
                self.scope.write_instruction(&mut line, instruction);
                let ignored = match self.is_exact {
                    true => self.scope.ignored_bits(
                        &line,
                        instruction,
                        Dialect::of(self.object.version),
                    ),
                    false => Some(String::new()),
                };
                if let Some(ignored) = ignored {
                    self.out.push_str("    ");
                    self.out.push_str(&line);
                    self.out.push_str(&ignored);
                } else {
                    let bytes = hex(&body.code[start..instructions.offset()]);
                    put!(self.out, "    .bytes {bytes} // {line}");
                }
            }
            self.end_line();
            start = instructions.offset();
        }
        placed
    }

    fn labels(&mut self, body: &Body, placed: &[(u32, bool)]) {
        for (index, label) in body.labels.iter().enumerate() {
            put!(self.out, ".label {}", &self.scope.spellings(Table::Labels)[index]);
            let (count, is_function) = placed[index];
            if label.kind != LabelKind::BLOCK || is_function {
                put!(self.out, " kind={}", label.kind);
            }
            self.real_name(Table::Labels, index, label.name);
            if count != 1 {
                put!(self.out, " placed={count}");
            }
            put_attributes(&mut self.out, &self.scope.strings, &label.attributes);
            self.end_line();
        }
    }

    fn strings(&mut self, name: &[u8], body: &Body) {
        const LINE: usize = 240;
        let mut line_start = self.out.len();
        self.out.push_str(".strings");
        for string in body.strings.iter() {
            if self.out.len() - line_start > LINE {
                line_start = self.out.len();
                self.out.push_str("\n.strings");
            }
            self.out.push(' ');
            put_string(&mut self.out, string);
        }
        self.out.push('\n');
        if self.scope.strings.unambiguous(body.name) != Some(name) {
            let key = if body.strings.get(body.name) == Some(name) { "index" } else { "other" };
            put!(self.out, ".body_name {key}={}\n", body.name);
        }
    }

    fn links(&mut self, relocations: &Relocations, place: &Placement, stale: &Stale) {
        for (table, entries) in
            [("variable", &relocations.variables), ("function", &relocations.functions)]
        {
            self.has_links |= !entries.is_empty();
            for entry in entries {
                put!(self.out, ".relocation {table} {} {}\n", entry.symbolic, entry.resolved);
            }
        }
        let mut layout = placement(place);
        if !stale.slack.is_empty() {
            put!(layout, " slack=\"{}\"", hex(&stale.slack));
        }
        if let Some(stripped) = stale.stripped {
            put!(layout, " stripped=<{}, {}>", stripped.code_size, stripped.entry);
        }
        for (key, misstated) in [("entry", stale.entry), ("input_offset", stale.input_offset)] {
            if let Some(Misstated { stated, actual }) = misstated {
                put!(layout, " {key}=<{stated}, {actual}>");
            }
        }
        if !layout.is_empty() {
            put!(self.out, ".layout{layout}\n");
        }
    }
}

fn placement(placement: &Placement) -> String {
    let rank = placement.rank.map(|rank| format!(" rank={rank}"));
    let gap = (!placement.gap.is_empty()).then(|| format!(" gap=\"{}\"", hex(&placement.gap)));
    let offset = placement.stray_offset.map(|offset| format!(" offset={offset}"));
    [rank, gap, offset].into_iter().flatten().collect()
}

fn put_data(out: &mut String, directive: &str, bytes: &[u8]) {
    const PER_LINE: usize = 128;
    bytes.chunks(PER_LINE).for_each(|chunk| put!(out, "{directive} {}\n", hex(chunk)));
}
