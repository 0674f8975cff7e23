//! Finds what does not stop parsing, but would make a driver refuse a program or run it wrongly.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::code::instruction_holding;
use super::section::{Content, SHN_LORESERVE};
use super::{KernelInfo, Program, Section, shown};
use crate::Finding;
use crate::finding::{Findings, Rule};
use crate::gpu::{Platform, Specs};
use crate::native::{
    self, Checker, FULL_SIZE, Instruction, Operand, PREFETCH, Role, instruction_offsets,
};
use crate::text::counted;

const AGAIN: &str = "compile it again, or edit its code with `isakit gen asm`";
const GPU: Rule = Rule::warning("unknown-gpu", "its instructions were not checked");
const NO_CODE: Rule = Rule::error("kernel-without-code", "name its section `.text.` and its name");
const REPEATED: Rule = Rule::error("duplicate-kernel", "give each kernel its own name");
const UNLISTED: Rule = Rule::warning("unlisted-kernel", "list it in `.ze_info`, or remove it");
const SETTING: Rule = Rule::error("bad-setting", "state what the code was compiled for");
const OVERLAP: Rule = Rule::error("argument-overlap", "give each argument bytes of its own");
const BINDING: Rule = Rule::error("bad-binding", "give each argument an index of its own");
const SYMBOL: Rule = Rule::error("bad-symbol", AGAIN);
const RELOCATION: Rule = Rule::error("bad-relocation", AGAIN);
const PADDING: Rule = Rule::warning("short-padding", "end the section with 128 zero bytes");
const TRAILING: Rule = Rule::warning("trailing-bytes", "cut the file after its last part");

impl Program {
    /// Everything wrong or unusual about the program, its instructions too.
    pub fn check(&self) -> Vec<Finding> {
        let mut found = Findings::default();
        let gpu = self.platform().and_then(Platform::specs);
        if gpu.is_none() {
            found.report(GPU, "", "its notes name no GPU that isakit knows");
        }
        self.check_kernels(gpu, &mut found);
        self.check_symbols(&mut found);
        self.check_relocations(gpu, &mut found);
        for section in self.code_sections() {
            self.check_code(section, gpu, &mut found);
        }
        if self.trailer.iter().any(|&byte| byte != 0) {
            let size = counted(self.trailer.len(), "byte");
            found.report(TRAILING, "trailer", format_args!("{size} after the last part"));
        }
        found.finish()
    }

    /// How the instructions of a section are checked.
    pub(crate) fn checker(&self, section: usize, gpu: &Specs) -> Checker {
        let mut checker = Checker::new(gpu, Role::Kernel);
        checker.entries = native::entries(&self.anchors(section));
        if let Some(kernel) = self.kernel_in(section)
            && kernel.info.execution_env.grf_count > 0
        {
            checker.register_count = gpu.register_count.min(kernel.info.execution_env.grf_count);
        }
        checker
    }

    fn check_kernels(&self, gpu: Option<&Specs>, found: &mut Findings) {
        let with_code = HashSet::<_>::from_iter(self.index.kernels.values());
        let mut names = HashSet::new();
        for (position, kernel) in self.info.kernels.iter().enumerate() {
            let path = format!("ze_info.kernels[{position}]");
            let name = shown(&kernel.name);
            if !names.insert(&kernel.name) {
                found.report(REPEATED, &path, format_args!("an earlier kernel is called {name}"));
            } else if !with_code.contains(&position) {
                found.report(NO_CODE, &path, format_args!("no section has the code of {name}"));
            }
            check_settings(kernel, gpu, &path, found);
            check_payload(kernel, &path, found);
            check_bindings(kernel, &path, found);
        }
    }

    fn check_symbols(&self, found: &mut Findings) {
        // A variable that starts as zeros has its symbol in `.data.X`, and lies in the `.bss.X` behind.
        let mut zeros = HashMap::new();
        for section in &self.sections {
            if let Some(suffix) = section.name.strip_prefix(b".bss") {
                zeros.insert(suffix, section.size());
            }
        }
        let room = |section: &Section| {
            let behind = section.name.strip_prefix(b".data").and_then(|suffix| zeros.get(suffix));
            section.size().saturating_add(behind.copied().unwrap_or(0))
        };
        for (index, symbol) in self.symbols().iter().enumerate() {
            let number = usize::from(symbol.section);
            if number == 0 || number >= SHN_LORESERVE {
                continue;
            }
            let path = format_args!("symbols[{index}]");
            let name = shown(&symbol.name);
            match self.sections.get(number) {
                None => found.report(SYMBOL, path, format_args!("{name} is in no section")),
                Some(section) if symbol.end() > room(section) => {
                    found.report(SYMBOL, path, format_args!("{name} ends past its section"));
                }
                Some(_) => {}
            }
        }
    }

    fn check_relocations(&self, gpu: Option<&Specs>, found: &mut Findings) {
        let mut instructions = HashMap::new();
        for (index, table) in self.sections.iter().enumerate() {
            let Content::Relocations(relocations) = &table.content else { continue };
            let Some(target) = self.sections.get(table.info as usize) else {
                found.report(RELOCATION, format_args!("sections[{index}]"), "it is for no section");
                continue;
            };
            for (number, relocation) in relocations.iter().enumerate() {
                let size = relocation.kind.size();
                let end = relocation.offset.saturating_add(size.unwrap_or(1) as u64);
                let fault = if relocation.symbol as usize >= self.symbols().len() {
                    "has no symbol"
                } else if end > target.size() {
                    "lies outside its section"
                } else if let (Some(gpu), Some(size), true) = (gpu, size, target.is_code()) {
                    let code = target.bytes();
                    let starts =
                        instructions.entry(table.info).or_insert_with(|| instruction_offsets(code));
                    if is_immediate(relocation.offset as usize, size, code, starts, gpu) {
                        continue;
                    }
                    "is not at the immediate of an instruction"
                } else {
                    continue;
                };
                let path = format_args!("sections[{index}].relocations[{number}]");
                let offset = relocation.offset;
                let target = relocation.target(self.symbols());
                let message = format_args!("at {offset:#x}, the relocation for {target} {fault}");
                found.report(RELOCATION, path, message);
            }
        }
    }

    fn check_code(&self, index: usize, gpu: Option<&Specs>, found: &mut Findings) {
        let section = &self.sections[index];
        let path = format!("sections[{}]", shown(&section.name));
        let code = section.bytes();
        let (instructions, padding) = native::split_padding(code);
        if section.kernel_name().is_some() && self.info_of(index).is_none() {
            found.report(UNLISTED, &path, "`.ze_info` has no kernel for this section");
        }
        if padding.len() < PREFETCH {
            let size = counted(padding.len(), "byte");
            found.report(
                PADDING,
                &path,
                format_args!("the GPU fetches past its {size} of padding"),
            );
        }
        self.check_code_symbols(index, instructions.len(), &path, found);
        if let Some(gpu) = gpu.filter(|_| !code.is_empty() || self.info_of(index).is_some()) {
            self.checker(index, gpu).check_at(code, &path, found);
        }
    }

    /// Holds the symbols of a section against its instructions, which reach to `end`.
    fn check_code_symbols(&self, index: usize, end: usize, path: &str, found: &mut Findings) {
        let section = &self.sections[index];
        let starts = instruction_offsets(section.bytes());
        let is_inside =
            |offset: u64| offset < end as u64 && starts.binary_search(&(offset as usize)).is_err();
        let function_starts = self.symbols_in(index).filter(|it| it.is_function());
        let function_starts = HashSet::<_>::from_iter(function_starts.map(|it| it.value));
        for symbol in self.symbols_in(index).filter(|symbol| symbol.end() <= section.size()) {
            let name = shown(&symbol.name);
            let stated = symbol.end();
            let is_routine = symbol.is_function() || section.kernel_name() == Some(&symbol.name);
            let ends_well =
                [end as u64, section.size()].contains(&stated) || function_starts.contains(&stated);
            if is_inside(symbol.value) || is_inside(stated) {
                found.report(SYMBOL, path, format_args!("{name} starts or ends in an instruction"));
            } else if is_routine && symbol.size > 0 && !ends_well {
                let message = format_args!(
                    "{name} ends at {stated}, where no function starts, and the instructions at {end}"
                );
                found.report(SYMBOL, path, message);
            }
        }
    }
}

/// Whether `size` bytes at `offset` are an immediate of `code`, whose instructions have these `starts`.
fn is_immediate(offset: usize, size: usize, code: &[u8], starts: &[usize], gpu: &Specs) -> bool {
    let Some(start) = instruction_holding(offset as u64, starts) else { return false };
    let Some(bytes) = code[start..].get(..FULL_SIZE) else { return false };
    // What does not decode has a finding of its own.
    let Ok(instruction) = Instruction::decode(bytes, gpu.generation) else { return true };
    let within = offset - start;
    let has_constant = instruction.sources.iter().any(|it| !matches!(it, Operand::Register(_)));
    // Immediates lie in the second half.
    let is_placed = within >= FULL_SIZE / 2 && within + size <= instruction.size();
    is_placed && (has_constant || instruction.descriptors.is_some())
}

fn check_settings(kernel: &KernelInfo, gpu: Option<&Specs>, path: &str, found: &mut Findings) {
    let env = &kernel.execution_env;
    let mut report = |key: &str, message: &dyn Display| {
        found.report(SETTING, format_args!("{path}.execution_env.{key}"), message);
    };
    if ![1, 8, 16, 32].contains(&env.simd_size) {
        report("simd_size", &format_args!("{} is not 1, 8, 16 or 32", env.simd_size));
    }
    if let Some(most) = gpu.map(|gpu| gpu.register_count).filter(|&most| env.grf_count > most) {
        report("grf_count", &format_args!("{} is more than the GPU's {most}", env.grf_count));
    }
    for (key, anchor) in env.entries().filter(|(_, anchor)| !anchor.position.is_multiple_of(64)) {
        report(key, &format_args!("{} is not a multiple of 64", anchor.position));
    }
}

fn check_payload(kernel: &KernelInfo, path: &str, found: &mut Findings) {
    let sized = kernel.payload_arguments.iter().enumerate().filter(|(_, it)| it.size > 0);
    let mut arguments = Vec::from_iter(sized);
    arguments.sort_by_key(|(_, argument)| argument.offset);
    let mut end = 0;
    for (index, argument) in arguments {
        let offset = u64::from(argument.offset);
        if offset < end {
            let message = format_args!("it starts at {offset}, and another ends at {end}");
            found.report(OVERLAP, format_args!("{path}.payload_arguments[{index}]"), message);
        }
        end = end.max(offset + u64::from(argument.size));
    }
}

fn check_bindings(kernel: &KernelInfo, path: &str, found: &mut Findings) {
    let pointers = kernel.payload_arguments.iter().filter(|it| it.arg_type == "arg_bypointer");
    let arguments = HashSet::<_>::from_iter(pointers.map(|it| it.arg_index));
    let mut owners = HashMap::new();
    for (index, binding) in kernel.binding_table_indices.iter().enumerate() {
        let path = format_args!("{path}.binding_table_indices[{index}]");
        let argument = binding.arg_index;
        let owner = *owners.entry(binding.bti_value).or_insert(argument);
        if owner != argument {
            let message = format_args!("arguments {owner} and {argument} have one index");
            found.report(BINDING, path, message);
        } else if !arguments.contains(&Some(argument)) {
            found.report(BINDING, path, format_args!("the payload has no argument {argument}"));
        }
    }
}
