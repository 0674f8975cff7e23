//! A kernel that is ready to run, and its inputs as people name them.

use anyhow::{Context, Result, ensure};
use isakit::Name;
use isakit::file::Entry;
use isakit::run::{Parameter, ParameterKind, Program};
use isakit::visa::{Kernel, Object, Platform};
use serde_json::{Value, json};

use crate::input::Input;
use crate::select;
use crate::text::{counted, json_text};

pub struct LoadedKernel {
    pub program: Program,
    pub name: Name,
    /// What to call its object in messages.
    pub label: String,
    /// The keys that say which kernel a line of JSON is about.
    pub keys: Value,
    declaration: Kernel,
}

impl LoadedKernel {
    pub fn new(
        input: &Input,
        entry: &Entry,
        platform: Option<Platform>,
        pick: impl FnOnce(&Object) -> Result<usize>,
    ) -> Result<Self> {
        let (object, label): (Object, _) = (input.parse(entry)?, input.label_of(entry));
        let index = pick(&object).context(label.clone())?;
        let declaration = object.kernels[index].clone();
        let name = declaration.name.clone();
        let program = translate(&object, index, platform)
            .with_context(|| format!("{label}: cannot run {name}"))?;
        let keys = input.json_line(Some(entry), json!({"kernel": json_text(&name)}));
        Ok(Self { program, name, label, keys, declaration })
    }

    /// Whether the two differ in their GEN binaries and not in their vISA code.
    pub fn differs_only_natively_from(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.declaration, &other.declaration);
        let [native, other_native] =
            [ours, theirs].map(|kernel| kernel.gen_binaries.iter().map(|binary| &binary.bytes));
        ours.body.code == theirs.body.code && native.ne(other_native)
    }

    /// The index of the input that `selector` gives by index or by name.
    pub fn input_index(&self, selector: &str) -> Result<usize> {
        select::input_index(&self.declaration, selector)
    }

    /// An input's index with its name, as in `1 (target)`.
    pub fn input_name(&self, index: usize) -> String {
        match &self.program.parameters()[index].name {
            name if name.is_empty() => index.to_string(),
            name => format!("{index} ({name})"),
        }
    }

    /// For each input, the one of `other` that takes its value. Compilers add implicit inputs and
    /// rename all of them, so the explicit ones are paired in order, as a driver sets them.
    pub fn positions_in(&self, other: &Self) -> Result<Vec<Option<usize>>> {
        let (ours, theirs) = (self.program.parameters(), other.program.parameters());
        let [explicit, other_explicit] = [ours, theirs].map(|parameters| {
            let is_explicit = |&index: &usize| parameters[index].kind != ParameterKind::Implicit;
            Vec::from_iter((0..parameters.len()).filter(is_explicit))
        });
        ensure!(
            explicit.len() == other_explicit.len(),
            "the kernels' inputs do not match: {} has {}, and {} has {}",
            self.label,
            counted(explicit.len(), "input"),
            other.label,
            other_explicit.len()
        );
        let of_its_kind =
            |it: &Parameter| theirs.iter().position(|other| other.input_kind == it.input_kind);
        let mut positions = Vec::from_iter(ours.iter().map(of_its_kind));
        for (index, position) in explicit.into_iter().zip(other_explicit) {
            let layout = |it: &Parameter| {
                // Integers are passed as their bits, so their sign does not matter.
                (it.kind, it.size, it.elements(), it.is_float().then_some(it.element))
            };
            ensure!(
                layout(&ours[index]) == layout(&theirs[position]),
                "the kernels' inputs do not match: input {} takes {} in {}, and {} in {}",
                self.input_name(index),
                takes(&ours[index]),
                self.label,
                takes(&theirs[position]),
                other.label
            );
            positions[index] = Some(position);
        }
        Ok(positions)
    }
}

pub fn translate(
    object: &Object,
    index: usize,
    platform: Option<Platform>,
) -> isakit::Result<Program> {
    match platform {
        Some(platform) => Program::for_platform(object, index, platform),
        None => Program::new(object, index),
    }
}

/// What a person must give for an input.
pub fn takes(parameter: &Parameter) -> String {
    match parameter.kind {
        ParameterKind::Surface => "a surface".to_owned(),
        ParameterKind::Value => {
            format!("{} of type {}", counted(parameter.elements(), "number"), parameter.element)
        }
        _ => format!("nothing ({})", parameter.input_kind),
    }
}
