//! Hashes of what GEN binaries were compiled from, by which text and JSON show that they are stale.

use std::collections::HashSet;

use super::calls::Directory;
#[cfg(feature = "file")]
use super::externals::Externals;
use super::externals::Uses;
use super::{Body, Input, Object, Table};
use crate::fingerprint::Fingerprint;

/// The hash of a body's instructions, which take their types from the variables.
pub(super) fn code_hash(body: &Body) -> String {
    let mut hash = Fingerprint::of(&body.code).and(&[0]);
    for variable in &body.variables {
        hash = hash.and(&[variable.ty.0]);
        hash = hash.and(&variable.elements.to_le_bytes());
        hash = hash.and(&variable.alias.to_le_bytes());
        hash = hash.and(&variable.alias_offset.to_le_bytes());
    }
    hash.to_string()
}

/// The hash of the inputs, of what [`code_hash`] leaves out of the declarations, and of what the
/// body `uses` outside itself.
pub(super) fn declarations_hash(body: &Body, inputs: &[Input], uses: &Uses) -> String {
    let mut bytes = Vec::new();
    for input in inputs {
        bytes.push(input.kind.0);
        bytes.extend(input.id.to_le_bytes());
        bytes.extend(input.offset.to_le_bytes());
        bytes.extend(input.size.to_le_bytes());
    }
    bytes.extend(body.variables.iter().map(|variable| variable.alignment.0));
    for table in Table::ALL {
        bytes.push(u8::MAX);
        bytes.extend(body.symbols(table).iter().flat_map(|symbol| symbol.elements.to_le_bytes()));
    }
    uses.write(&mut bytes);
    Fingerprint::of_bulk(&bytes).to_string()
}

/// The positions of the kernels with a GEN binary that are among the edited `kernels`, or that may
/// call edited `functions`.
pub(super) fn stale_kernels(
    object: &Object,
    kernels: &HashSet<usize>,
    functions: HashSet<usize>,
) -> Vec<usize> {
    let calls_edited = Directory::of(object).may_reach(functions);
    let compiled = object.kernels.iter().enumerate().filter(|(_, it)| !it.gen_binaries.is_empty());
    let stale = compiled.filter(|(index, kernel)| kernels.contains(index) || calls_edited(kernel));
    stale.map(|(index, _)| index).collect()
}

/// For each GEN binary, `BINARY:KERNEL` with the hashes of both, and the hash of each function.
/// It holds however kernels are renamed, removed or reordered.
#[cfg(feature = "file")]
pub(crate) struct CompiledFrom(pub Vec<String>);

#[cfg(feature = "file")]
impl CompiledFrom {
    pub fn of(object: &Object) -> Self {
        let externals = Externals::of(object);
        let mut hashes = Vec::new();
        for kernel in &object.kernels {
            let source = kernel_hash(kernel, &externals);
            for binary in &kernel.gen_binaries {
                hashes.push(format!("{}:{source}", Fingerprint::of_bulk(&binary.bytes)));
            }
        }
        if !hashes.is_empty() {
            hashes.extend(object.functions.iter().filter_map(|it| function_hash(it, &externals)));
        }
        Self(hashes)
    }

    /// The positions of the kernels of `object` that have changed, and still have an old binary.
    pub fn stale_kernels(&self, object: &Object) -> Vec<usize> {
        let known: HashSet<&str> = self.0.iter().map(String::as_str).collect();
        let binaries: HashSet<&str> =
            known.iter().filter_map(|it| Some(it.split_once(':')?.0)).collect();
        let externals = Externals::of(object);
        let mut keeping = HashSet::new();
        let mut edited = HashSet::new();
        for (index, kernel) in object.kernels.iter().enumerate() {
            let source = kernel_hash(kernel, &externals);
            for binary in &kernel.gen_binaries {
                let binary = Fingerprint::of_bulk(&binary.bytes).to_string();
                if binaries.contains(&*binary) {
                    keeping.insert(index);
                    if !known.contains(&*format!("{binary}:{source}")) {
                        edited.insert(index);
                    }
                }
            }
        }
        let mut functions = HashSet::new();
        for (index, function) in object.functions.iter().enumerate() {
            if function_hash(function, &externals).is_some_and(|hash| !known.contains(&*hash)) {
                functions.insert(index);
            }
        }
        let mut stale = stale_kernels(object, &edited, functions);
        stale.retain(|index| keeping.contains(index));
        stale
    }
}

#[cfg(feature = "file")]
fn kernel_hash(kernel: &super::Kernel, externals: &Externals<'_>) -> String {
    let uses = externals.used_by(&kernel.body, &kernel.relocations);
    body_hash(&kernel.body, &kernel.inputs, &uses)
}

#[cfg(feature = "file")]
fn function_hash(function: &super::Function, externals: &Externals<'_>) -> Option<String> {
    let body = function.body.as_ref()?;
    Some(body_hash(body, &[], &externals.used_by(body, &function.relocations)))
}

#[cfg(feature = "file")]
fn body_hash(body: &Body, inputs: &[Input], uses: &Uses) -> String {
    let code = Fingerprint::of(code_hash(body).as_bytes());
    code.and(declarations_hash(body, inputs, uses).as_bytes()).to_string()
}
