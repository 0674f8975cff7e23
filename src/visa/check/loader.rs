//! What the two loaders of Intel's media driver demand.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::str::FromStr;

use crate::finding::Rule;
use crate::text::{counted, listed};
use crate::visa::layout::Section;
use crate::visa::{InputKind, Kernel, Object, Platform};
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
const FOREIGN_PLATFORM: Rule = Rule::error(
    "foreign-platform",
    "drop it with `isakit gen remove`, or use `isakit gen retag` if only the tag is wrong",
);
const PLATFORM_MIX: Rule =
    Rule::error("platform-mix", "keep one object for each GPU; `isakit gen remove` drops a binary");
const UNCLAIMED_PLATFORM: Rule = Rule::warning(
    "unclaimed-platform",
    "use `isakit gen retag` if the tag is wrong: the driver's Ice Lake is ICLLP (10), and its PVC is PVCXT (15)",
);
const WRONG_LAST_BINARY: Rule = Rule::warning(
    "wrong-last-binary",
    "leave this GPU's binary last; `isakit gen remove` drops another",
);
const NAME_LENGTH: Rule = Rule::error("name-length", "use `isakit kernel rename`");
const TOO_MANY_INPUTS: Rule =
    Rule::error("too-many-inputs", "pass some of the arguments in a buffer, and recompile");
const ARGUMENTS_TOO_LARGE: Rule =
    Rule::error("arguments-too-large", "pass some of the arguments in a buffer, and recompile");
const PSEUDO_INPUT: Rule = Rule::error(
    "pseudo-input",
    "recompile the kernel without it, or load it through the CM runtime",
);
const TOO_MANY_STRINGS: Rule = Rule::error("too-many-strings", "split the kernel, and recompile");
const LOW_INPUT_OFFSET: Rule =
    Rule::error("low-input-offset", "move it with `isakit input set --offset`");
const SLM_SIZE: Rule = Rule::error("slm-size", "set SLMSize to at most 64 with `isakit attr set`");

const MOST_INPUTS: usize = 255;
const MOST_ARGUMENT_BYTES: u64 = 2016;
const MOST_STRINGS: usize = u16::MAX as usize;
const MOST_SLM_KIB: u8 = 64;
/// The payload's first register holds the thread's header.
const FIRST_ARGUMENT_OFFSET: u16 = 32;

/// The ids that the driver's GPUs have as their own.
const DRIVER_GPUS: [Platform; 8] = [
    Platform::BDW,
    Platform::SKL,
    Platform::BXT,
    Platform::ICLLP,
    Platform::XEHP_SDV,
    Platform::TGLLP,
    Platform::DG2,
    Platform::PVCXT,
];

/// Whether `gpu` takes code tagged `tag`. The driver's one PVC has the id that compilers call PVCXT.
fn accepts(gpu: Platform, tag: Platform) -> bool {
    gpu == tag
        || matches!(
            (gpu, tag),
            (Platform::BXT, Platform::SKL)
                | (Platform::DG2 | Platform::PVC | Platform::PVCXT, Platform::XEHP_SDV)
                | (Platform::PVC, Platform::PVCXT)
        )
}

/// The tag of every GEN binary.
fn tags(object: &Object) -> impl Iterator<Item = (Section, Platform)> {
    object.kernels.iter().enumerate().flat_map(|(kernel, entry)| {
        let binaries = entry.gen_binaries.iter().enumerate();
        binaries.map(move |(index, binary)| (Section::GenBinary { kernel, index }, binary.platform))
    })
}

/// Each tag, where it first appears.
fn distinct_tags(object: &Object) -> impl Iterator<Item = (Section, Platform)> {
    let mut seen = HashSet::new();
    tags(object).filter(move |&(_, tag)| seen.insert(tag))
}

/// Blames the first tag that leaves no GPU to accept it along with those before it.
pub(super) fn platform_mix(object: &Object) -> Option<Finding> {
    let mut gpus = DRIVER_GPUS.to_vec();
    let (_, (section, _)) = distinct_tags(object).enumerate().find(|&(earlier, (_, tag))| {
        gpus.retain(|&gpu| accepts(gpu, tag));
        earlier > 0 && gpus.is_empty()
    })?;
    let mix = listed(distinct_tags(object).map(|(_, tag)| tag));
    Some(PLATFORM_MIX.at(
        format_args!("{section}.platform"),
        format_args!("no GPU accepts all of {mix}, so the CM loader rejects the whole object"),
    ))
}

pub(super) fn check(object: &Object, loader: Loader, gpu: Option<Platform>) -> Vec<Finding> {
    let mut checker = Checker { loader, gpu, findings: Vec::new() };
    if loader == Loader::Cm {
        checker.cm_platforms(object);
    }
    for (index, kernel) in object.kernels.iter().enumerate() {
        let section = Section::Kernel(index);
        checker.limits(section, kernel);
        checker.last_binary(section, kernel);
        match loader {
            Loader::Cm => {
                checker.cm_arguments(section, kernel);
                checker.cm_strings(section, kernel);
                checker.cm_slm_size(section, kernel);
            }
            Loader::Vp => checker.vp_arguments(section, kernel),
        }
    }
    checker.findings
}

struct Checker {
    loader: Loader,
    gpu: Option<Platform>,
    findings: Vec<Finding>,
}

impl Checker {
    fn report(&mut self, rule: Rule, path: impl Display, message: impl Display) {
        self.findings.push(rule.at(path, message));
    }

    fn cm_platforms(&mut self, object: &Object) {
        if let Some(gpu) = self.gpu {
            for (section, tag) in tags(object).filter(|&(_, tag)| !accepts(gpu, tag)) {
                self.report(
                    FOREIGN_PLATFORM,
                    format_args!("{section}.platform"),
                    format_args!("is {tag}, so on {gpu} the CM loader rejects the whole object"),
                );
            }
        } else {
            self.findings.extend(platform_mix(object));
        }
        for (section, tag) in distinct_tags(object) {
            if !DRIVER_GPUS.contains(&tag) && self.gpu.is_none_or(|gpu| gpu == tag) {
                self.report(
                    UNCLAIMED_PLATFORM,
                    format_args!("{section}.platform"),
                    format_args!("is {tag}, and no GPU in today's driver accepts id {}", tag.0),
                );
            }
        }
    }

    fn limits(&mut self, section: Section, kernel: &Kernel) {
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
        if kernel.inputs.len() > MOST_INPUTS {
            self.report(
                TOO_MANY_INPUTS,
                format_args!("{section}.inputs"),
                format_args!(
                    "there are {}; {loader} takes at most {MOST_INPUTS}",
                    kernel.inputs.len()
                ),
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
        match (self.loader, self.gpu) {
            // Only an empty binary can have the offset 0, which fails too.
            (Loader::Cm, _) if last.bytes.is_empty() => self.report(
                EMPTY_GEN_BINARY,
                format_args!("{path}.size"),
                "is 0, so the CM loader rejects the whole object",
            ),
            (Loader::Vp, Some(gpu)) if !accepts(gpu, last.platform) => self.report(
                WRONG_LAST_BINARY,
                format_args!("{path}.platform"),
                format_args!("is {}, but the VP loader would run it on {gpu}", last.platform),
            ),
            _ => {}
        }
    }

    fn cm_arguments(&mut self, section: Section, kernel: &Kernel) {
        let arguments = kernel.inputs.iter().take_while(|input| input.kind != InputKind::PSEUDO);
        let total: u64 = arguments.clone().map(|input| u64::from(input.size)).sum();
        if total > MOST_ARGUMENT_BYTES {
            self.report(
                ARGUMENTS_TOO_LARGE,
                format_args!("{section}.inputs"),
                format_args!(
                    "the arguments total {total} bytes; cm takes at most {MOST_ARGUMENT_BYTES}"
                ),
            );
        }
        for (index, input) in arguments.enumerate() {
            if input.offset < FIRST_ARGUMENT_OFFSET {
                self.report(
                    LOW_INPUT_OFFSET,
                    format_args!("{section}.inputs[{index}].offset"),
                    format_args!(
                        "is {}, which wraps when the runtime subtracts {FIRST_ARGUMENT_OFFSET}",
                        input.offset
                    ),
                );
            }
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
                    "is {size}, taken as {rounded} KiB, so the kernel fails when it is enqueued"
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

    fn vp_arguments(&mut self, section: Section, kernel: &Kernel) {
        if let Some(index) = kernel.inputs.iter().position(|input| input.kind == InputKind::PSEUDO)
        {
            self.report(
                PSEUDO_INPUT,
                format_args!("{section}.inputs[{index}].kind"),
                "is pseudo (0x80), which the VP loader refuses",
            );
        }
    }
}
