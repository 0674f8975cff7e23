//! Compiles vISA code to GEN binaries, with Intel's `GenX_IR`.
//!
//! With the feature `file`, a `Compiler` runs it. It is given a [`CleanCopy`] of each kernel.
//! Which platforms and kernels are accepted follows Intel's tool, and may change in a later release.

#[cfg(feature = "file")]
mod compiler;
mod hardware;
#[cfg(feature = "file")]
mod tool;

use std::collections::BTreeSet;

#[cfg(feature = "file")]
pub use self::compiler::Compiler;
use super::calls::{Callee, Directory};
use super::inst::behaviour::{Behaviour, Branch};
use super::inst::{Operand, Reference};
use super::{Attribute, AttributeType, Attributes, Body, Kernel, Object, Relocations};
use super::{Gpu, StringPool, Version, predefined};
use crate::{Error, Name, Result, printable};

/// `GenX_IR` reads each string into a buffer of 1,024 bytes.
const LONGEST_STRING: usize = 1023;

/// One kernel and the functions that it calls, as an object that is safe to give to `GenX_IR`.
///
/// `GenX_IR` takes the paths of its output files from the object's names and attributes. The copy
/// has fixed ones, so that an untrusted object cannot choose where they are written.
///
/// ```
/// use isakit::visa::{Object, compile::CleanCopy};
///
/// let object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
/// let copy = Object::parse(CleanCopy::new(&object, object.kernel("copy")?, "skl".parse()?)?.bytes)?;
/// assert_eq!(copy.kernels.len(), 1);
/// assert_eq!(copy.kernels[0].body.attribute("AsmName"), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CleanCopy {
    /// The object to compile.
    pub bytes: Vec<u8>,
    /// The attributes that were left out because `GenX_IR` does not know them.
    pub unknown_attributes: BTreeSet<Name>,
}

impl CleanCopy {
    /// The file in which `GenX_IR -binary` leaves the GEN code, in its working folder.
    pub const OUTPUT: &str = "kernel.dat";

    /// Copies `kernel`, one of those of `object`. Fails on what `GenX_IR` would crash on or misread,
    /// and on what `gpu` cannot run.
    pub fn new(object: &Object, kernel: &Kernel, gpu: Gpu) -> Result<Self> {
        let mut copy = Object::new(object.version);
        copy.kernels.push(kernel.clone());
        let called = called_functions(object, kernel, gpu)?;
        copy.functions.extend(called.into_iter().map(|index| object.functions[index].clone()));

        let mut unknown_attributes = BTreeSet::new();
        let kernel = &mut copy.kernels[0];
        kernel.name = "kernel".into();
        kernel.relocations = Relocations::default();
        kernel.gen_binaries.clear();
        clean(&mut kernel.body, "kernel", &mut unknown_attributes)?;
        // The format's default is CM, but without the attribute `GenX_IR` compiles a 3D shader.
        if kernel.body.attribute("Target").is_none() {
            add_attribute(&mut kernel.body, "Target", [0])?;
        }
        for function in &mut copy.functions {
            function.relocations = Relocations::default();
            if let Some(body) = &mut function.body {
                clean(body, "function", &mut unknown_attributes)?;
            }
        }
        // `GenX_IR` reads the ids of predefined variables as today's, whatever the version.
        if predefined::has_old_ids(copy.version) {
            copy.convert(predefined::RENUMBERED_IN)?;
        }
        copy.compact();
        if let Some(finding) = copy.check().into_iter().find(|finding| finding.is_error()) {
            return Err(Error::malformed(format_args!("{}; see `isakit check`", finding.message)));
        }
        Ok(Self { bytes: copy.to_bytes()?, unknown_attributes })
    }
}

/// The indexes of the functions that `kernel` reaches. Every body on the way must be fit to compile.
///
/// `GenX_IR` takes every callee for a name, whichever compiler wrote it.
fn called_functions(object: &Object, kernel: &Kernel, gpu: Gpu) -> Result<BTreeSet<usize>> {
    let directory = Directory::of(object);
    let mut called = BTreeSet::new();
    let mut pending = vec![("the kernel".to_owned(), &kernel.body, &kernel.relocations)];
    while let Some((caller, body, relocations)) = pending.pop() {
        let refuse = |why: &str| Error::unsupported(format_args!("{caller} {why}"));
        if let Some(why) = obstacle(body) {
            return Err(refuse(why));
        }
        for name in callees(&caller, body, object.version, gpu)? {
            if !relocations.functions.is_empty() {
                return Err(refuse("calls functions through relocations, which GenX_IR ignores"));
            }
            let cannot_call = |why| refuse(&format!("calls `{}`, which {why}", printable(name)));
            let undefined = || cannot_call("the object does not define");
            let Callee::Function(index) = directory.named(name).ok_or_else(undefined)? else {
                return Err(cannot_call("is the name of several functions"));
            };
            let function = &object.functions[index];
            let body = function.body.as_ref().ok_or_else(undefined)?;
            if called.insert(index) {
                pending.push((
                    format!("function `{}`", function.name),
                    body,
                    &function.relocations,
                ));
            }
        }
    }
    Ok(called)
}

fn obstacle(body: &Body) -> Option<&'static str> {
    if body.code.is_empty() {
        Some("has no vISA code: it is stripped or empty")
    } else if body.variables.iter().any(|variable| variable.alias_scope != 0) {
        Some("uses file-scope variables, which GenX_IR no longer supports")
    } else if body.strings.iter().any(|string| string.len() > LONGEST_STRING) {
        Some("has a string of 1,024 bytes or more, which GenX_IR cannot read")
    } else {
        None
    }
}

/// Decodes all of a body's code, and returns the names of the functions that it calls.
fn callees<'a>(caller: &str, body: &'a Body, version: Version, gpu: Gpu) -> Result<Vec<&'a [u8]>> {
    let mut names = Vec::new();
    for decoded in body.instructions(version).with_offsets() {
        let (offset, instruction) = decoded?;
        let mnemonic = instruction.mnemonic();
        let place = || format!("`{mnemonic}` at {offset:#x} in the code of {caller}");
        if matches!(
            instruction.form.behaviour,
            Behaviour::FunctionAddress | Behaviour::Branch(Branch::CallAddress)
        ) {
            return Err(Error::unsupported(format_args!(
                "{} needs a function's address, and no loader puts one into a GEN binary",
                place()
            )));
        }
        if let Some(why) = hardware::obstacle(gpu, body, &instruction) {
            return Err(Error::unsupported(format_args!("{} {why}", place())));
        }
        if instruction.form.is_retired() {
            return Err(Error::unsupported(format_args!(
                "{} is a retired instruction, which GenX_IR cannot read",
                place()
            )));
        }
        let is_declared = |reference| match reference {
            Reference::Symbol(table, id) => body.defines(table, id),
            Reference::String(index) => body.strings.get(index).is_some(),
        };
        if !instruction.operands().iter().filter_map(Operand::reference).all(is_declared) {
            return Err(Error::malformed(format_args!("{} has an undeclared operand", place())));
        }
        if let Some(&Operand::String(index)) = instruction.operand("callee") {
            names.extend(body.strings.get(index));
        }
    }
    Ok(names)
}

/// Leaves `body` with attributes that `GenX_IR` knows, and with `stem` as the name for its files.
fn clean(body: &mut Body, stem: &str, unknown: &mut BTreeSet<Name>) -> Result<()> {
    let symbols = [
        &mut body.addresses,
        &mut body.predicates,
        &mut body.samplers,
        &mut body.surfaces,
        &mut body.vmes,
    ];
    (symbols.into_iter().flatten().map(|symbol| &mut symbol.attributes))
        .chain(body.variables.iter_mut().map(|variable| &mut variable.attributes))
        .chain(body.labels.iter_mut().map(|label| &mut label.attributes))
        .chain([&mut body.attributes])
        .try_for_each(|attributes| keep_known(attributes, &body.strings, unknown))?;
    add_attribute(body, "OutputAsmPath", stem)
}

fn keep_known(
    attributes: &mut Attributes,
    strings: &StringPool,
    unknown: &mut BTreeSet<Name>,
) -> Result<()> {
    for attribute in std::mem::take(attributes).iter() {
        let name = strings.get(attribute.name).unwrap_or_default();
        let spelling = if name == b"crossThreadInputSize" { b"CrossThreadInputSize" } else { name };
        match (AttributeType::well_known(spelling), attribute.value.len()) {
            // The only well-known strings are the two paths.
            (Some(AttributeType::String), _) => {}
            (Some(_), 0 | 1 | 2 | 4) => attributes.push(attribute.clone()),
            (Some(_), size) => {
                return Err(Error::malformed(format_args!(
                    "attribute `{}` has {size} bytes, and GenX_IR reads only 0, 1, 2 or 4",
                    printable(name)
                )));
            }
            (None, _) => {
                unknown.insert(name.into());
            }
        }
    }
    Ok(())
}

fn add_attribute(body: &mut Body, name: &str, value: impl Into<Vec<u8>>) -> Result<()> {
    let name = body.strings.intern(name)?;
    body.attributes.push(Attribute::new(name, value));
    Ok(())
}
