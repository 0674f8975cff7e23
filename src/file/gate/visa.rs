//! The gate's rules for vISA objects, whose GEN binaries must go with their vISA code.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Proposal, Review, code, findings};
use crate::file::Document;
use crate::gpu::{USUAL_REGISTER_SIZE, register_size};
use crate::text::some_of;
use crate::visa::compile::Compiler;
use crate::visa::{GenBinary, Kernel, Loader, Object, Platform, Relocations};
use crate::{Finding, Name, Result};

/// Gives `new` what its text left out, compiles or objects to stale code, and repairs it.
pub(super) fn prepare(
    old: Option<&Object>,
    new: &mut Proposal,
    compiler: Option<&Compiler>,
    review: &mut Review,
) -> Result<()> {
    let Document::Visa(object) = &mut new.document else { return Ok(()) };
    if let Some(old) = old.filter(|_| new.is_from_text) {
        carry_over(old, object);
        review_losses(old, object, review);
    }
    for index in stale_kernels(old, object, &new.stale_kernels) {
        let Some(compiler) = compiler else {
            review.object_to_stale_code(stale_code(&object.kernels[index]));
            continue;
        };
        review.compiled.extend(compiler.recompile(object, index)?);
        // With an earlier object, `review` sees to this.
        let kernel = &object.kernels[index];
        for binary in kernel.gen_binaries.iter().filter(|_| old.is_none()) {
            review_inputs(kernel, binary, review);
        }
    }
    let is_edit = !new.is_untouched || !review.compiled.is_empty();
    if is_edit && !old.is_some_and(|old| has_same_layout(old, object)) {
        object.repair();
    }
    Ok(())
}

/// Holds each new GEN binary against the one that it replaces, its kernel's inputs and its loader.
pub(crate) fn review(old: Option<&Object>, new: &Object, review: &mut Review) {
    // Without an earlier object nothing is replaced, and `check` is the only judge.
    let Some(old) = old else { return };
    let earlier = by_name(old);
    let kept = LazyCell::new(|| binaries(old));
    let is_real = has_real_code(old);
    for kernel in &new.kernels {
        let before = earlier.get(&kernel.name);
        for binary in &kernel.gen_binaries {
            let platform = binary.platform;
            let name = format_args!("the GEN binary of `{}` for {platform}", kernel.name);
            let replaced = before.and_then(|it| it.gen_binary(Some(platform)).ok());
            let replaced = replaced.map(|it| &*it.bytes);
            let is_new = replaced != Some(&binary.bytes) && !kept.contains(&*binary.bytes);
            if code::is_stand_in(&binary.bytes) && replaced.is_none_or(code::is_stand_in) {
                // `check` only warns of these. A kernel from elsewhere brings what it has.
                if before.is_some()
                    && is_new
                    && is_real
                    && let Some(flaw) = code::flaw(&binary.bytes, platform)
                {
                    review.object(format!("{name} would be no kernel: {flaw}"));
                }
                continue;
            }
            if replaced.is_some() || is_new {
                code::review(name, replaced, &binary.bytes, Some(platform), review);
            }
            if before
                .is_some_and(|old| replaced.is_none() || input_in_header(old, binary).is_none())
            {
                review_inputs(kernel, binary, review);
            }
        }
    }
    note_unclaimed_tags(old, new, review);
    if is_real {
        let known = findings::error_codes(&old.check_loader(loader_of(new), None));
        review_loading(new, &known, review);
    }
}

/// Whether a GPU could run it. Objects for tests have a few bytes in the place of each GEN binary.
fn has_real_code(object: &Object) -> bool {
    let mut binaries = object.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
    binaries.any(|binary| !binary.bytes.is_empty() && !code::is_stand_in(&binary.bytes))
}

/// What the loader of the object's GPUs would find. Without real GEN code an object is on its way
/// to the compiler, and no loader sees it.
pub(super) fn loader_findings(object: &Object) -> Vec<Finding> {
    if !has_real_code(object) {
        return Vec::new();
    }
    object.check_loader(loader_of(object), None)
}

fn loader_of(object: &Object) -> Loader {
    let is_for_cm = tags(object).into_iter().any(|tag| Loader::of(tag.into()) == Loader::Cm);
    if is_for_cm { Loader::Cm } else { Loader::Vp }
}

/// Objects to each reason, beyond the `known` ones, for which its loader would reject or misread it.
pub(super) fn review_loading(object: &Object, known: &[String], review: &mut Review) {
    let loader = loader_of(object);
    for error in findings::beyond(&loader_findings(object), known) {
        review.object(format!("the {loader} loader would meet {error}; {}", error.help));
    }
}

/// Notes each new tag that no GPU takes today. An older driver may.
fn note_unclaimed_tags(old: &Object, new: &Object, review: &mut Review) {
    for &tag in tags(new).difference(&tags(old)) {
        for warning in new.check_new_tag(tag).iter().filter(|finding| !finding.is_error()) {
            review.notes.push(format!("{}; {}", warning.message, warning.help));
        }
    }
}

fn tags(object: &Object) -> BTreeSet<Platform> {
    let binaries = object.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
    binaries.map(|binary| binary.platform).collect()
}

fn review_inputs(kernel: &Kernel, binary: &GenBinary, review: &mut Review) {
    let Some(offset) = input_in_header(kernel, binary) else { return };
    review.object(format!(
        "`{}` has an input at offset {offset}, and on {} the first {} bytes are the thread's header, \
         so nothing would load it; move the inputs past them",
        kernel.name,
        binary.platform,
        register_size(binary.platform)
    ));
}

/// The offset of an input that is laid out for narrower registers than the binary's GPU has.
fn input_in_header(kernel: &Kernel, binary: &GenBinary) -> Option<u32> {
    let header = USUAL_REGISTER_SIZE..register_size(binary.platform);
    let mut offsets = kernel.inputs.iter().map(|input| u32::from(input.offset));
    offsets.find(|offset| header.contains(offset))
}

/// Keeps the GEN binaries, and the functions that they were compiled with, where text has none.
fn carry_over(old: &Object, new: &mut Object) {
    let earlier = by_name(old);
    let mut is_excerpt = false;
    for kernel in new.kernels.iter_mut().filter(|kernel| kernel.gen_binaries.is_empty()) {
        let Some(before) = earlier.get(&kernel.name) else { continue };
        let binaries = before.gen_binaries.iter();
        kernel
            .gen_binaries
            .extend(binaries.map(|it| GenBinary::new(it.platform, it.bytes.clone())));
        is_excerpt |= !kernel.gen_binaries.is_empty();
        if kernel.relocations == Relocations::default() && kernel.body.code == before.body.code {
            kernel.relocations = before.relocations.clone();
        }
    }
    let has_own_links = new.functions.iter().any(|it| it.body.is_some()) || !new.globals.is_empty();
    if is_excerpt && !has_own_links && old.version == new.version {
        new.functions.clone_from(&old.functions);
        new.globals.clone_from(&old.globals);
    }
}

/// Objects to each kernel and GEN binary that would be gone only because the text lacks it.
fn review_losses(old: &Object, new: &Object, review: &mut Review) {
    let kernels = by_name(new);
    let kept = binaries(new);
    let is_same_object = old.kernels.iter().any(|kernel| kernels.contains_key(&kernel.name));
    let mut lost = Vec::new();
    for before in &old.kernels {
        let Some(kernel) = kernels.get(&before.name) else {
            let is_renamed = match before.gen_binaries.last() {
                Some(binary) => kept.contains(&*binary.bytes),
                None => !is_same_object,
            };
            // Kernels may share their code, but a rename leaves their number as it was.
            if !is_renamed || (is_same_object && new.kernels.len() < old.kernels.len()) {
                lost.push(&before.name);
            }
            continue;
        };
        if kernel.gen_binaries.len() < before.gen_binaries.len() {
            review.object(format!(
                "the text lacks a GEN binary that `{}` has; `isakit gen remove` drops one",
                kernel.name
            ));
        }
    }
    if !lost.is_empty() {
        review.object(format!(
            "the text does not mention {}, which would be gone; edit the text of the whole object, \
             or use `isakit edit` or `isakit kernel remove`",
            some_of(lost.iter())
        ));
    }
}

/// The positions of the kernels that keep a GEN binary which was compiled from something else.
/// `suspects` are those that the hashes in their text or JSON point to.
fn stale_kernels(old: Option<&Object>, new: &Object, suspects: &[usize]) -> BTreeSet<usize> {
    let Some(old) = old else { return suspects.iter().copied().collect() };
    let compared = new.stale_kernels(old).filter_map(|kernel| new.kernels.element_offset(kernel));
    // A hash also changes with a line marker, so it counts only where nothing can be compared.
    let kept = LazyCell::new(|| binaries(old));
    let is_from_elsewhere = |&index: &usize| {
        new.kernels[index].gen_binaries.iter().all(|binary| !kept.contains(&*binary.bytes))
    };
    compared.chain(suspects.iter().copied().filter(is_from_elsewhere)).collect()
}

fn stale_code(kernel: &Kernel) -> String {
    format!(
        "`{}` has changed, and drivers would run its stale GEN binary for {}",
        kernel.name,
        some_of(kernel.gen_binaries.iter().map(|binary| binary.platform))
    )
}

/// Whether at most the content of GEN binaries differs. Such a patch changes no other byte.
fn has_same_layout(old: &Object, new: &Object) -> bool {
    old.version == new.version
        && old.functions == new.functions
        && old.kernels.len() == new.kernels.len()
        && old.kernels.iter().zip(&new.kernels).all(|(old, new)| is_laid_out_alike(old, new))
}

fn is_laid_out_alike(old: &Kernel, new: &Kernel) -> bool {
    fn slots(kernel: &Kernel) -> impl Iterator<Item = (Platform, usize)> {
        kernel.gen_binaries.iter().map(|binary| (binary.platform, binary.bytes.len()))
    }
    old.name == new.name
        && old.inputs == new.inputs
        && old.body == new.body
        && slots(old).eq(slots(new))
}

/// Of two kernels with one name it has the first, as the driver does.
fn by_name(object: &Object) -> HashMap<&Name, &Kernel> {
    object.kernels.iter().rev().map(|kernel| (&kernel.name, kernel)).collect()
}

fn binaries(object: &Object) -> HashSet<&[u8]> {
    let binaries = object.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
    binaries.map(|binary| &*binary.bytes).collect()
}
