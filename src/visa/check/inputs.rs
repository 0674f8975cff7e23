//! What the loaders demand of a kernel's inputs, when it is created and when it is launched.

use super::loader::{Checker, Loader};
use crate::finding::Rule;
use crate::text::counted;
use crate::visa::layout::Section;
use crate::visa::{Input, InputKind, Kernel};

const USE_A_BUFFER: &str = "pass some of the arguments in a buffer, and recompile";
const TOO_MANY_INPUTS: Rule = Rule::error("too-many-inputs", USE_A_BUFFER);
const ARGUMENTS_TOO_LARGE: Rule = Rule::error("arguments-too-large", USE_A_BUFFER);
const HIGH_INPUT_OFFSET: Rule = Rule::error("high-input-offset", USE_A_BUFFER);
const LOW_INPUT_OFFSET: Rule = Rule::error("low-input-offset", "move it with `isakit input set`");
const INPUT_SIZE: Rule = Rule::error("input-size", "resize it with `isakit input set`");
const INPUT_KIND: Rule = Rule::error("input-kind", "recompile the kernel with the CM compiler");
const PSEUDO_INPUT: Rule = Rule::error(
    "pseudo-input",
    "recompile the kernel without it, or load it through the CM runtime",
);

const MOST_INPUTS: usize = 255;
const MOST_ARGUMENT_BYTES: u64 = 2016;
/// The bytes of a surface's or a sampler's index.
const INDEX_SIZE: u16 = 4;

fn holds_indexes(input: &Input) -> bool {
    matches!(input.kind.class(), InputKind::SURFACE | InputKind::SAMPLER)
}

/// The CM runtime makes an argument of each element of an array of surfaces or samplers.
fn table_entries(input: &Input) -> usize {
    if holds_indexes(input) { usize::from(input.size / INDEX_SIZE).max(1) } else { 1 }
}

impl Checker {
    pub(super) fn inputs(&mut self, section: Section, kernel: &Kernel) {
        let loader = self.loader;
        let count = match loader {
            Loader::Cm => kernel.inputs.iter().map(table_entries).sum(),
            Loader::Vp => kernel.inputs.len(),
        };
        let most = self.cm_runtime().map_or(MOST_INPUTS, |runtime| runtime.most_inputs);
        if count > most {
            let message = format_args!("there are {count}; {loader} takes at most {most}");
            self.report(TOO_MANY_INPUTS, format_args!("{section}.inputs"), message);
        }

        // The first pseudo input ends the arguments.
        let pseudo = kernel.inputs.iter().position(|input| input.kind == InputKind::PSEUDO);
        let arguments = &kernel.inputs[..pseudo.unwrap_or(kernel.inputs.len())];
        for (index, input) in arguments.iter().enumerate() {
            self.low_offset(section, index, input);
        }
        match (loader, pseudo) {
            (Loader::Cm, _) => self.cm_arguments(section, arguments),
            (Loader::Vp, Some(index)) => self.report(
                PSEUDO_INPUT,
                format_args!("{section}.inputs[{index}].kind"),
                "is pseudo (0x80), which the VP loader refuses",
            ),
            (Loader::Vp, None) => {}
        }
    }

    fn low_offset(&mut self, section: Section, index: usize, input: &Input) {
        let first = Input::FIRST_OFFSET;
        if input.offset < first {
            self.report(
                LOW_INPUT_OFFSET,
                format_args!("{section}.inputs[{index}].offset"),
                format_args!("is {}, which wraps when the loader subtracts {first}", input.offset),
            );
        }
    }

    fn cm_arguments(&mut self, section: Section, arguments: &[Input]) {
        let total: u64 = arguments.iter().map(|input| u64::from(input.size)).sum();
        if total > MOST_ARGUMENT_BYTES {
            let message = format_args!(
                "the arguments total {total} bytes; cm takes at most {MOST_ARGUMENT_BYTES}"
            );
            return self.report(ARGUMENTS_TOO_LARGE, format_args!("{section}.inputs"), message);
        }
        for (index, input) in arguments.iter().enumerate() {
            self.cm_kind(section, index, input);
            self.cm_size(section, index, input);
            self.cm_end(section, index, input);
        }
        // Up to Gen11 the runtime takes these for arguments that the host forgot to set.
        let is_launch_size =
            |input: &Input| matches!(input.kind, InputKind::LOCAL_SIZE | InputKind::GROUP_COUNT);
        if !arguments.is_empty() && arguments.iter().all(is_launch_size) {
            let message = "there is only a local size or a group count, and the runtime may refuse the launch";
            self.report(INPUT_KIND, format_args!("{section}.inputs"), message);
        }
    }

    fn cm_kind(&mut self, section: Section, index: usize, input: &Input) {
        if input.kind.name().is_none() || input.kind == InputKind::VME {
            self.report(
                INPUT_KIND,
                format_args!("{section}.inputs[{index}].kind"),
                format_args!("is {}, which the runtime cannot set", input.kind),
            );
        }
    }

    fn cm_size(&mut self, section: Section, index: usize, input: &Input) {
        let least = if holds_indexes(input) { INDEX_SIZE } else { 1 };
        let path = format_args!("{section}.inputs[{index}].size");
        if input.size < least {
            let least = counted(least.into(), "byte");
            let message =
                format_args!("is {}, but the runtime needs {least} to set it", input.size);
            self.report(INPUT_SIZE, path, message);
        }
    }

    fn cm_end(&mut self, section: Section, index: usize, input: &Input) {
        let end = u32::from(input.offset) + u32::from(input.size);
        if let Some(limit) = self.cm_runtime().map(|runtime| runtime.inputs_end)
            && end > limit
        {
            self.report(
                HIGH_INPUT_OFFSET,
                format_args!("{section}.inputs[{index}].offset"),
                format_args!("the input ends at {end}, and this GPU's runtime takes up to {limit}"),
            );
        }
    }
}
