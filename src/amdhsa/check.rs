//! The rules that metadata must follow.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::descriptor::{Descriptors, SharedField};
use super::schema::{self, Key, Need, Type};
use super::sgprs::Sgprs;
use super::text_file::has_parameter;
use super::{Carrier, Kernel, Object};
use crate::finding::{Findings, Rule};
use crate::msgpack::Value;
use crate::text::abridged;
use crate::{Finding, limits};

const NO_METADATA: Rule = Rule::warning("no-metadata", "rebuild the file, if it has kernels");
const UNLOADED_NOTE: Rule = Rule::error("note-not-loaded", "link the object again");
const MISSING_KEY: Rule = Rule::error("missing-key", "add the key");
const ROCROLLER_KEY: Rule =
    Rule::warning("missing-rocroller-key", "add the key, if rocRoller is to read the kernel");
const DUPLICATE_KEY: Rule = Rule::error("duplicate-key", "keep one of them");
const WRONG_TYPE: Rule =
    Rule::error("wrong-type", "correct the value; in YAML, only the tag !str forces a string");
const UNKNOWN_VALUE: Rule = Rule::warning("unknown-value", "check the spelling");
const BAD_VALUE: Rule = Rule::error("bad-value", "correct the value");
const DUPLICATE_KERNEL: Rule = Rule::error("duplicate-kernel", "give each kernel its own symbol");
const OVERLAP: Rule = Rule::error("argument-overlap", "move or shrink one of the arguments");
const OUT_OF_BOUNDS: Rule =
    Rule::error("argument-out-of-bounds", "move the argument, or raise .kernarg_segment_size");
const NO_DESCRIPTOR: Rule = Rule::error("missing-descriptor", "make .symbol name a descriptor");
const UNSEEN_DESCRIPTOR: Rule =
    Rule::warning("unchecked-descriptor", "check a code object that has its section headers");
const MISMATCH: Rule =
    Rule::error("descriptor-mismatch", "`isakit amdhsa set` writes a size to both places");
const TOO_FEW_REGISTERS: Rule =
    Rule::error("too-few-registers", "raise .amdhsa_next_free_vgpr, or correct the count");
const TOO_FEW_SGPRS: Rule =
    Rule::error("too-few-registers", "raise .amdhsa_next_free_sgpr, or correct the count");
const UNEXPANDED_MACRO: Rule =
    Rule::warning("unchecked-macro", "assemble the file, and check the code object");

impl Object {
    /// Checks keys and their types, the layout of arguments, and agreement with the descriptors.
    pub fn check(&self) -> Vec<Finding> {
        let mut check = Check::default();
        let mut unreadable = None;
        let descriptors = self.descriptor_table().unwrap_or_else(|error| {
            unreadable = Some(Finding::from(error));
            None
        });
        // Macros may make descriptors in assembly, and a file without sections lists no symbols.
        let mut shows_all = self.carrier() == Carrier::CodeObject;
        if let Some(code) = self.code_object()
            && let Ok(elf) = code.elf()
        {
            shows_all = !elf.sections.is_empty();
            if !code.areas.iter().all(|area| area.is_loaded(&elf)) {
                check.add(UNLOADED_NOTE, "notes", "no PT_NOTE segment covers the metadata");
            }
        }
        if self.metadata().is_empty() {
            check.add(NO_METADATA, "", "the code object has no metadata note");
        }
        let mut symbols = HashSet::new();
        let mut first = 0;
        for (index, metadata) in self.metadata().iter().enumerate() {
            let path = format_args!("metadata[{index}]");
            check.is_template = self.is_template(index);
            if check.is_template {
                check.add(
                    UNEXPANDED_MACRO,
                    path,
                    "values from a macro's parameters are not checked",
                );
            }
            check.keys(&metadata.root, schema::ROOT, false, &path);
            for (index, kernel) in (first..).zip(metadata.kernels()) {
                let path = format!("kernels[{index}]");
                check.kernel(kernel, &path);
                if !check.is_template
                    && kernel.symbol().is_some_and(|symbol| !symbols.insert(symbol))
                {
                    check.add(DUPLICATE_KERNEL, &path, "an earlier kernel has the same symbol");
                }
                if let Some(descriptors) = &descriptors {
                    check.descriptor(kernel, descriptors, shows_all, &path);
                }
            }
            first += metadata.kernels().len();
        }
        unreadable.into_iter().chain(check.findings.finish()).collect()
    }
}

#[derive(Default)]
struct Check {
    findings: Findings,
    /// Whether the metadata at hand may hold the parameters of a macro.
    is_template: bool,
}

fn member(path: impl Display, key: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{path}.{}", key.trim_start_matches('.')))
}

impl Check {
    fn add(&mut self, rule: Rule, path: impl Display, message: impl Display) {
        self.findings.report(rule, path, message);
    }

    fn keys(&mut self, map: &Value, keys: &[Key], is_rocroller: bool, path: &dyn Display) {
        let Some(pairs) = map.as_map() else {
            if !(self.is_template && has_parameter(map)) {
                self.add(WRONG_TYPE, path, "must be a map");
            }
            return;
        };
        let mut missing = Vec::new();
        let mut missed_by_rocroller = Vec::new();
        for &(key, ty, need) in keys {
            let path = member(path, key);
            let mut values = pairs.iter().filter(|(k, _)| k.as_bytes() == Some(key.as_bytes()));
            match (values.next().map(|(_, value)| value), ty) {
                (None, _) if need == Need::Llvm => missing.push(key),
                (None, _) if need == Need::RocRoller => missed_by_rocroller.push(key),
                (Some(value), _) if self.is_template && has_parameter(value) => {}
                (Some(value), _) if !ty.admits(value) => {
                    self.add(WRONG_TYPE, &path, format_args!("must be {ty}"));
                }
                (Some(value), Type::Word(words))
                    if !value.as_str().is_some_and(|word| words.contains(&word)) =>
                {
                    let word = abridged(
                        value.as_bytes().unwrap_or_default(),
                        limits::AMDHSA_REPEATED_NAME,
                    );
                    self.add(
                        UNKNOWN_VALUE,
                        &path,
                        format_args!("LLVM 19 does not know \"{word}\""),
                    );
                }
                _ => {}
            }
            if values.next().is_some() {
                self.add(DUPLICATE_KEY, &path, "is given more than once");
            }
        }
        if !missing.is_empty() {
            self.add(MISSING_KEY, path, format_args!("has no {}", missing.join(", ")));
        }
        if is_rocroller && !missed_by_rocroller.is_empty() {
            let missing = missed_by_rocroller.join(", ");
            self.add(ROCROLLER_KEY, path, format_args!("has no {missing}"));
        }
    }

    fn kernel(&mut self, kernel: Kernel<'_>, path: &str) {
        let has_command = kernel.value().get(".command").is_some();
        let is_rocroller = kernel.kernel_dimensions().is_some() || has_command;
        self.keys(kernel.value(), schema::KERNEL, is_rocroller, &path);
        for (index, argument) in kernel.arguments().enumerate() {
            let path = format_args!("{path}.args[{index}]");
            self.keys(argument.value(), schema::ARGUMENT, is_rocroller, &path);
        }
        self.sizes(kernel, path);
        self.layout(kernel, path);
    }

    fn sizes(&mut self, kernel: Kernel<'_>, path: &str) {
        let mut bad = |key, message: String| self.add(BAD_VALUE, member(path, key), message);
        if let Some(lanes) = kernel.wavefront_size().filter(|lanes| ![32, 64].contains(lanes)) {
            bad(".wavefront_size", format!("is {lanes}, not 32 or 64"));
        }
        if let Some(align) = kernel.kernarg_segment_align().filter(|n| !n.is_power_of_two()) {
            bad(".kernarg_segment_align", format!("{align} is not a power of two"));
        }
        let Some(most) = kernel.max_flat_workgroup_size() else { return };
        for (key, size) in [
            (".reqd_workgroup_size", kernel.reqd_workgroup_size()),
            (".workgroup_size", kernel.workgroup_size()),
        ] {
            let items = size.map_or(0, |size| size.into_iter().fold(1, u64::saturating_mul));
            if items > most {
                bad(key, format!("has {items} work-items, but .max_flat_workgroup_size is {most}"));
            }
        }
    }

    fn layout(&mut self, kernel: Kernel<'_>, path: &str) {
        let mut spans: Vec<_> = (kernel.arguments().enumerate())
            .filter_map(|(index, argument)| {
                let start = u128::from(argument.offset()?);
                Some((start, start + u128::from(argument.size()?), index))
            })
            .collect();
        spans.sort_unstable();
        let segment = kernel.kernarg_segment_size();
        let mut reach = 0;
        let mut furthest = 0;
        for (start, end, index) in spans {
            let path = format_args!("{path}.args[{index}]");
            if let Some(size) = segment.filter(|&size| end > size.into()) {
                let message = format_args!("ends at {end}, past the {size} bytes of arguments");
                self.add(OUT_OF_BOUNDS, path, message);
            }
            if start < reach && start < end {
                let message = format_args!("starts at {start}, inside args[{furthest}]");
                self.add(OVERLAP, path, message);
            }
            if end > reach {
                (reach, furthest) = (end, index);
            }
        }
    }

    fn sgprs(&mut self, kernel: Kernel<'_>, sgprs: Sgprs, path: &str) {
        let Sgprs { encoded, allocated, preloaded } = sgprs;
        let stated = kernel.sgpr_count().unwrap_or(0);
        let message = if stated > allocated.into() {
            format!("is {stated}, but the descriptor allows for {encoded}")
        } else if preloaded > allocated {
            format!(
                "with the preloaded arguments {preloaded} SGPRs are in use, but the descriptor allows for {encoded}"
            )
        } else {
            return;
        };
        self.add(TOO_FEW_SGPRS, member(path, ".sgpr_count"), message);
    }

    fn descriptor(
        &mut self,
        kernel: Kernel<'_>,
        all: &Descriptors<'_>,
        shows_all: bool,
        path: &str,
    ) {
        let Some(symbol) = kernel.symbol() else { return };
        let Some(descriptor) = all.get(symbol) else {
            let rule = if shows_all { NO_DESCRIPTOR } else { UNSEEN_DESCRIPTOR };
            let symbol = abridged(symbol, limits::AMDHSA_REPEATED_NAME);
            let message = format_args!("found no descriptor named {symbol}");
            return self.add(rule, member(path, ".symbol"), message);
        };
        if let (Some(used), Some(allocated)) = (kernel.vgpr_count(), descriptor.vgprs)
            && used > allocated.into()
        {
            let message = format_args!("is {used}, but the descriptor allocates {allocated}");
            self.add(TOO_FEW_REGISTERS, member(path, ".vgpr_count"), message);
        }
        if let Some(sgprs) = descriptor.sgprs {
            self.sgprs(kernel, sgprs, path);
        }
        for field in SharedField::ALL {
            if let (Some(found), Some(expected)) = (descriptor.get(field), field.expected(kernel))
                && u64::from(found) != expected
                // A descriptor may give the size of the arguments as 0, which means unspecified.
                && (field, found) != (SharedField::KernargSize, 0)
                && let Some(stated) = kernel.value().get(field.key())
            {
                let message = format!("is {stated}, but the descriptor has {}", field.show(found));
                self.add(MISMATCH, member(path, field.key()), message);
            }
        }
    }
}
