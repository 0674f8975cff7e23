//! An object as stable text, for tools that compare lines.

use std::fmt::{self, Display, Formatter};

use super::describe::{self, Argument, is_line_marker};
use super::inst::table::{FUNC, LABEL};
use super::long_names::ReviewNames;
use super::stable_names::LocalNames;
use super::text::Scope;
use super::{Body, Function, Input, Kernel, Object, Relocations, Table, Version, stable_names};
use crate::fingerprint::{Fingerprint, size_and_hash};
use crate::printable;
use crate::text::listed;

impl Object {
    /// The object as lines of text, free of file offsets and table indexes, so that a small change
    /// to the object is a small change to the text.
    ///
    /// Each instruction is a line, in which names that a compiler made up from ids give way to ones
    /// that survive a recompile. Symbol tables, `LOC` and `FILE` markers, and code that does not
    /// decode appear as a size and a hash. So do gaps between sections, and stale fields are
    /// listed.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            writeln!(f, "vISA {}", self.version)?;
            for global in &self.globals {
                writeln!(f, "variable {}: {}", global.name, describe::global(global))?;
            }
            self.kernels.iter().try_for_each(|kernel| write_kernel(f, self, kernel))?;
            self.functions.iter().try_for_each(|function| write_function(f, self, function))?;
            describe::layout(self).iter().try_for_each(|line| writeln!(f, "layout: {line}"))?;
            if !self.trailer.is_empty() {
                writeln!(f, "trailer: {}", size_and_hash(&self.trailer))?;
            }
            Ok(())
        })
    }
}

fn write_kernel(f: &mut Formatter<'_>, object: &Object, kernel: &Kernel) -> fmt::Result {
    writeln!(f, "kernel {}", kernel.name)?;
    for argument in Argument::all(kernel) {
        let Argument { name, position, .. } = &argument;
        let is_generated_name = stable_names::is_generated_name(name.as_bytes());
        let name = if is_generated_name { &format!("arg{position}") } else { name };
        writeln!(f, "  argument {name}: {}", argument.summary())?;
    }
    for binary in &kernel.gen_binaries {
        writeln!(f, "  GEN binary for {}: {}", binary.platform, size_and_hash(&binary.bytes))?;
    }
    write_relocations(f, object, &kernel.relocations)?;
    write_body(f, &kernel.body, &kernel.name)?;
    write_code(f, &kernel.body, &kernel.relocations, &kernel.inputs, object.version)
}

fn write_function(f: &mut Formatter<'_>, object: &Object, function: &Function) -> fmt::Result {
    writeln!(f, "function {}: {}", function.name, describe::signature(function))?;
    write_relocations(f, object, &function.relocations)?;
    let Some(body) = &function.body else { return Ok(()) };
    write_body(f, body, &function.name)?;
    write_code(f, body, &function.relocations, &[], object.version)
}

fn write_relocations(f: &mut Formatter<'_>, object: &Object, entries: &Relocations) -> fmt::Result {
    let lines = describe::relocations(object, entries);
    lines.iter().try_for_each(|line| writeln!(f, "  relocation: {line}"))
}

fn write_body(f: &mut Formatter<'_>, body: &Body, name: &[u8]) -> fmt::Result {
    if let Some(name) = describe::inner_name(body, name) {
        writeln!(f, "  name in the body: {name}")?;
    }
    let mut names = ReviewNames::new(&body.strings);
    for attribute in &body.attributes {
        let name = names.get(attribute.name);
        writeln!(f, "  attribute {name}: {}", describe::attribute_value(body, attribute))?;
    }
    for table in Table::ALL.into_iter().filter(|&table| body.count(table) > 0) {
        let declarations =
            Fingerprint::of_lines(describe::declarations(body, table, |id| id.to_string()));
        let names = Fingerprint::of_lines(describe::symbol_names(body, table));
        writeln!(
            f,
            "  {table}: {}, declarations {declarations}, names {names}",
            body.count(table)
        )?;
    }
    // Compilers write some twenty names such as `%r0` into every body, so those share a line.
    let strings = describe::other_strings(body, name).into_iter();
    let (predefined, others): (Vec<_>, Vec<_>) = strings.partition(|name| name.starts_with(b"%"));
    if !predefined.is_empty() {
        writeln!(f, "  predefined names: {}", listed(predefined.into_iter().map(printable)))?;
    }
    for string in others {
        writeln!(f, "  string \"{}\"", printable(string))?;
    }
    Ok(())
}

fn write_code(
    f: &mut Formatter<'_>,
    body: &Body,
    relocations: &Relocations,
    inputs: &[Input],
    version: Version,
) -> fmt::Result {
    if body.code.is_empty() {
        return writeln!(f, "  code: none");
    }
    let decodes = body.instructions(version).all(|instruction| instruction.is_ok());
    let rename = || {
        let mut renamed = stable_names::renamed(body, inputs).ok()?;
        let locals = LocalNames::assign(body, version, &mut renamed).ok()?;
        Some((renamed, locals))
    };
    let Some((renamed, locals)) = decodes.then(rename).flatten() else {
        return writeln!(f, "  code: {}", size_and_hash(&body.code));
    };
    write_markers(f, body, version)?;
    if let Some(hash) = locals.hidden_ids() {
        writeln!(f, "  numbering of local names: hash {hash}")?;
    }
    writeln!(f, "  code:")?;
    let mut scope = Scope::linked(&renamed, relocations);
    let instructions = body.instructions(version).flatten().filter(|it| !is_line_marker(it));
    for (position, mut instruction) in instructions.enumerate() {
        let indent = if matches!(instruction.opcode(), FUNC | LABEL) { "" } else { "  " };
        let introduced = locals.apply(position, &mut instruction);
        write!(f, "    {indent}{}", scope.exact_line(&instruction, version))?;
        if !introduced.is_empty() {
            write!(f, " // new {}", introduced.join(", "))?;
        }
        writeln!(f)?;
    }
    Ok(())
}

/// One line for all `LOC` and `FILE` markers, since a new line of source changes all that follow.
fn write_markers(f: &mut Formatter<'_>, body: &Body, version: Version) -> fmt::Result {
    let mut count = 0usize;
    let mut hash = Fingerprint::of(&[]);
    let instructions = (0u64..).zip(body.instructions(version).flatten());
    for (position, marker) in instructions.filter(|(_, it)| is_line_marker(it)) {
        count += 1;
        hash = hash.and(&position.to_le_bytes()).and(&marker.to_bytes(version).unwrap_or_default());
    }
    if count == 0 { Ok(()) } else { writeln!(f, "  LOC and FILE markers: {count}, hash {hash}") }
}
