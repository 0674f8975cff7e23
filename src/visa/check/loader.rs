//! What the two loaders of Intel's media driver demand.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::platforms;
use crate::finding::{Findings, Rule};
use crate::gpu::CmRuntime;
use crate::text::counted;
use crate::visa::layout::Section;
use crate::visa::{Gpu, Kernel, Object};
use crate::{Error, Finding, Result, printable};

/// A part of Intel's media driver that loads objects. Parses from `cm` or `vp`, in any letter case.
///
/// [`Object::check_loader`] applies its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Loader {
    /// The C-for-Media runtime, without a JIT compiler.
    Cm,
    /// The video-processing loader.
    Vp,
}

impl Loader {
    /// The loader that takes objects on `gpu`: the C-for-Media runtime, where the driver has one.
    pub fn of(gpu: Gpu) -> Self {
        if gpu.has_cm_runtime() { Self::Cm } else { Self::Vp }
    }
}

impl Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cm => "cm",
            Self::Vp => "vp",
        })
    }
}

impl FromStr for Loader {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "cm" => Ok(Self::Cm),
            "vp" => Ok(Self::Vp),
            _ => Err(Error::not_found(format_args!(
                "unknown loader `{}`; use cm or vp",
                printable(text)
            ))),
        }
    }
}

const NO_GEN_BINARY: Rule = Rule::error("no-gen-binary", "add one with `isakit gen add`");
const EMPTY_GEN_BINARY: Rule = Rule::error(
    "empty-gen-binary",
    "fill it with `isakit gen replace`, or drop it with `isakit gen remove`",
);
const WRONG_LAST_BINARY: Rule = Rule::error(
    "wrong-last-binary",
    "leave this GPU's binary last; `isakit gen remove` drops another",
);
const NAME_LENGTH: Rule = Rule::error("name-length", "use `isakit kernel rename`");
const GEN_BINARY_TOO_LARGE: Rule =
    Rule::error("gen-binary-too-large", "split the kernel, and recompile");
const TOO_MANY_STRINGS: Rule = Rule::error("too-many-strings", "split the kernel, and recompile");
const SLM_SIZE: Rule = Rule::error("slm-size", "set SLMSize to at most 64 with `isakit attr set`");
const BODILESS_FUNCTION: Rule =
    Rule::error("bodiless-function", "link its definition in with `isakit merge`, or remove it");
const ATTRIBUTE_ENDS_FILE: Rule =
    Rule::error("attribute-ends-file", "add a byte to the end of the file");

const MOST_STRINGS: usize = u16::MAX as usize;
const MOST_SLM_KIB: u8 = 64;

pub(super) fn check(object: &Object, loader: Loader, gpu: Option<Gpu>) -> Vec<Finding> {
    let mut checker = Checker { loader, gpu, findings: Findings::default() };
    if loader == Loader::Cm {
        platforms::check(object, gpu, &mut checker.findings);
        checker.cm_last_value(object);
    }
    for (index, kernel) in object.kernels.iter().enumerate() {
        let section = Section::Kernel(index);
        checker.name(section, kernel);
        checker.last_binary(section, kernel);
        checker.inputs(section, kernel);
        if loader == Loader::Cm {
            checker.cm_strings(section, kernel);
            checker.cm_slm_size(section, kernel);
        }
    }
    checker.function_bodies(object);
    checker.findings.finish()
}

pub(super) struct Checker {
    pub loader: Loader,
    gpu: Option<Gpu>,
    findings: Findings,
}

impl Checker {
    pub fn report(&mut self, rule: Rule, path: impl Display, message: impl Display) {
        self.findings.report(rule, path, message);
    }

    /// The limits of the named GPU's runtime, if that is the loader.
    pub fn cm_runtime(&self) -> Option<CmRuntime> {
        self.gpu?.specs()?.cm_runtime.filter(|_| self.loader == Loader::Cm)
    }

    /// Both loaders parse a body for every function, even one that has none.
    fn function_bodies(&mut self, object: &Object) {
        let loader = self.loader;
        for (index, function) in object.functions.iter().enumerate() {
            if function.body.is_none() {
                self.report(
                    BODILESS_FUNCTION,
                    format_args!("{}.size", Section::Function(index)),
                    format_args!(
                        "`{}` has no body, so {loader} parses other bytes as one",
                        function.name
                    ),
                );
            }
        }
    }

    /// The driver's parser gives a value that ends the file as a null pointer. The runtime follows
    /// only that of `SLMSize` without testing it.
    fn cm_last_value(&mut self, object: &Object) {
        let Some(section @ Section::Kernel(index)) = object.section_at_end() else { return };
        let body = &object.kernels[index].body;
        if let Some(last) = body.attributes.last()
            && body.code.is_empty()
            && body.slack().is_empty()
            && body.strings.get(last.name) == Some(b"SLMSize")
        {
            self.report(
                ATTRIBUTE_ENDS_FILE,
                format_args!("{section}.attributes[{}]", body.attributes.len() - 1),
                "the value of SLMSize ends the file, so the runtime reads a null pointer",
            );
        }
    }

    fn name(&mut self, section: Section, kernel: &Kernel) {
        let loader = self.loader;
        let (shortest, longest) = match loader {
            Loader::Cm => (0, 255),
            Loader::Vp => (1, 256),
        };
        if !(shortest..=longest).contains(&kernel.name.len()) {
            let length = counted(kernel.name.len(), "byte");
            self.report(
                NAME_LENGTH,
                format_args!("{section}.name"),
                format_args!("has {length}; {loader} takes {shortest} to {longest}"),
            );
        }
    }

    /// Both loaders run the last GEN binary.
    fn last_binary(&mut self, section: Section, kernel: &Kernel) {
        let Some((last, earlier)) = kernel.gen_binaries.split_last() else {
            let outcome = match self.loader {
                Loader::Cm => "the CM loader rejects the whole object",
                Loader::Vp => "the VP loader reads out of bounds",
            };
            return self.report(
                NO_GEN_BINARY,
                format_args!("{section}.gen_binaries"),
                format_args!("`{}` has none, so {outcome}", kernel.name),
            );
        };
        let path = format_args!("{section}.gen_binaries[{}]", earlier.len());
        let size = last.bytes.len();
        // Only an empty binary can have the offset 0, which fails too.
        if size == 0 {
            let outcome = match self.loader {
                Loader::Cm => "the CM loader rejects the whole object",
                Loader::Vp => "the VP loader launches a kernel without code",
            };
            let message = format_args!("is 0, so {outcome}");
            self.report(EMPTY_GEN_BINARY, format_args!("{path}.size"), message);
        }
        if let Some(limit) = self.cm_runtime().map(|runtime| runtime.largest_binary)
            && size > limit
        {
            let message = format_args!("is {size}, and this GPU's runtime launches up to {limit}");
            self.report(GEN_BINARY_TOO_LARGE, format_args!("{path}.size"), message);
        }
        if self.loader == Loader::Vp
            && let Some(gpu) = self.gpu.filter(|gpu| !gpu.accepts(last.platform))
        {
            let message =
                format_args!("is {}, but the VP loader would run it on {gpu}", last.platform);
            self.report(WRONG_LAST_BINARY, format_args!("{path}.platform"), message);
        }
    }

    fn cm_strings(&mut self, section: Section, kernel: &Kernel) {
        let count = kernel.body.strings.len();
        if count > MOST_STRINGS {
            self.report(
                TOO_MANY_STRINGS,
                format_args!("{section}.strings"),
                format_args!(
                    "there are {count}; past {MOST_STRINGS} the runtime corrupts its memory"
                ),
            );
        }
    }

    /// The runtime keeps the last `SLMSize`: its first byte, rounded up to a power of two in a byte.
    fn cm_slm_size(&mut self, section: Section, kernel: &Kernel) {
        let body = &kernel.body;
        let mut attributes = body.attributes.iter().enumerate();
        let Some((index, attribute)) =
            attributes.rfind(|(_, attribute)| body.strings.get(attribute.name) == Some(b"SLMSize"))
        else {
            return;
        };
        let fault = match *attribute.value {
            [] => "has no value, so the runtime reads out of bounds".to_owned(),
            [first, ref rest @ ..] if rest.iter().any(|&byte| byte != 0) => {
                format!(
                    "is {}, but the runtime reads only its first byte, {first}",
                    body.attribute_value(attribute)
                )
            }
            [0..=MOST_SLM_KIB, ..] => return,
            [size, ..] => match size.checked_next_power_of_two() {
                Some(rounded) => format!(
                    "is {size}, taken as {rounded} KiB, so the kernel fails when enqueued or gets a wrong size"
                ),
                None => {
                    format!("is {size}, which wraps when rounded up, so the kernel gets no SLM")
                }
            },
        };
        self.report(
            SLM_SIZE,
            format_args!("{section}.attributes[{index}]"),
            format_args!("SLMSize {fault}"),
        );
    }
}
