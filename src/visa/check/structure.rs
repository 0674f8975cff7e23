//! The rules that hold for any object, whatever loads it.

use std::collections::HashMap;
use std::fmt::Display;

use crate::Name;
use crate::finding::{Findings, Rule};
use crate::text::counted;
use crate::visa::calls::Directory;
use crate::visa::layout::{Misstated, Section};
use crate::visa::{
    AttributeType, Attributes, Body, Kernel, Object, Relocations, Table, Variable, Version, writer,
};

const RECOMPILE: &str =
    "recompile the kernel, or correct the field with `isakit dump` and `isakit build`";
const DANGLING_STRING: Rule = Rule::error("dangling-string", RECOMPILE);
const DANGLING_ALIAS: Rule = Rule::error("dangling-alias", RECOMPILE);
const ALIAS_CYCLE: Rule = Rule::error("alias-cycle", RECOMPILE);
const DANGLING_INPUT: Rule = Rule::error("dangling-input", RECOMPILE);
const DANGLING_RELOCATION: Rule = Rule::error("dangling-relocation", RECOMPILE);
const WRONG_OFFSET: Rule = Rule::error("wrong-offset", "a compact rewrite corrects it");
const STALE_SIZE: Rule =
    Rule::warning("stale-size", "drivers ignore it; a compact rewrite corrects it");
const DUPLICATE_KERNEL: Rule =
    Rule::error("duplicate-kernel", "drivers only ever find the first; rename or remove one");
const DUPLICATE_FUNCTION: Rule =
    Rule::warning("duplicate-function", "a call by name is ambiguous; rename or remove one");
const UNKNOWN_VERSION: Rule =
    Rule::warning("unknown-version", "confirm which compiler wrote the object");
const NO_KERNELS: Rule = Rule::warning("no-kernels", "add a kernel, or remove the object");
const STRIPPED: Rule =
    Rule::warning("stripped", "drivers load it, but it cannot be disassembled or compiled again");
const SLACK: Rule = Rule::warning("slack", "a compact rewrite drops them");
const NAME_MISMATCH: Rule = Rule::warning("name-mismatch", "`isakit kernel rename` sets both");
const INPUT_OVERLAP: Rule = Rule::error("input-overlap", "move one with `isakit input set`");
const FALSE_FLAG: Rule =
    Rule::warning("false-flag", "remove it with `isakit attr remove` to turn it off");
const BUILD_PATH: Rule = Rule::warning("build-path", "`isakit strip` keeps only the file's name");

pub(super) fn check(object: &Object, findings: &mut Findings) {
    let mut checker = Checker { object, functions: Directory::of(object), findings };
    checker.header();
    checker.derived_fields();
    for (index, kernel) in object.kernels.iter().enumerate() {
        let section = Section::Kernel(index);
        checker.relocations(section, &kernel.relocations);
        checker.body(section, &kernel.name, &kernel.body, &kernel.relocations);
        checker.inputs(section, kernel);
    }
    for (index, function) in object.functions.iter().enumerate() {
        let section = Section::Function(index);
        checker.relocations(section, &function.relocations);
        if let Some(body) = &function.body {
            checker.body(section, &function.name, body, &function.relocations);
        }
    }
}

struct Checker<'a> {
    object: &'a Object,
    functions: Directory<'a>,
    findings: &'a mut Findings,
}

impl<'a> Checker<'a> {
    fn report(&mut self, rule: Rule, path: impl Display, message: impl Display) {
        self.findings.report(rule, path, message);
    }

    fn header(&mut self) {
        let Object { version, kernels, functions, .. } = self.object;
        if !version.is_known() {
            self.report(
                UNKNOWN_VERSION,
                "version",
                format_args!("{version} is not a known version; the latest is {}", Version::LATEST),
            );
        }
        if kernels.is_empty() && functions.is_empty() {
            self.report(NO_KERNELS, "kernels", "the object has no kernel and no function");
        }
        self.repeated_names(
            DUPLICATE_KERNEL,
            Section::Kernel,
            kernels.iter().map(|kernel| &kernel.name),
        );
        self.repeated_names(
            DUPLICATE_FUNCTION,
            Section::Function,
            functions.iter().map(|function| &function.name),
        );
    }

    fn repeated_names(
        &mut self,
        rule: Rule,
        section: fn(usize) -> Section,
        names: impl Iterator<Item = &'a Name>,
    ) {
        let mut seen: HashMap<&Name, usize> = HashMap::new();
        for (index, name) in names.enumerate() {
            let first = *seen.entry(name).or_insert(index);
            if first != index {
                self.report(
                    rule,
                    format_args!("{}.name", section(index)),
                    format_args!("`{name}` is also the name of {}", section(first)),
                );
            }
        }
    }

    fn derived_fields(&mut self) {
        match writer::misstated_fields(self.object) {
            Err(error) => self.findings.push(error.into()),
            Ok(misstated) => {
                for (section, field, Misstated { stated, actual }) in misstated {
                    self.report(
                        if field == "size" { STALE_SIZE } else { WRONG_OFFSET },
                        format_args!("{section}.{field}"),
                        format_args!("is {stated:#x}, but should be {actual:#x}"),
                    );
                }
            }
        }
    }

    fn relocations(&mut self, section: Section, relocations: &Relocations) {
        let tables = [
            ("variables", &relocations.variables, self.object.globals.len(), "file-scope variable"),
            ("functions", &relocations.functions, self.object.functions.len(), "function"),
        ];
        for (table, entries, count, noun) in tables {
            for (index, entry) in
                entries.iter().enumerate().filter(|(_, entry)| usize::from(entry.resolved) >= count)
            {
                let path = format_args!("{section}.relocations.{table}[{index}].resolved");
                self.report(
                    DANGLING_RELOCATION,
                    path,
                    format_args!(
                        "is {}, but the object has {}",
                        entry.resolved,
                        counted(count, noun)
                    ),
                );
            }
        }
    }

    fn body(&mut self, section: Section, name: &Name, body: &Body, relocations: &Relocations) {
        if body.code.is_empty() {
            self.report(
                STRIPPED,
                format_args!("{section}.code"),
                format_args!("`{name}` is stripped: it has no vISA code"),
            );
        }
        if !body.slack().is_empty() {
            let slack = counted(body.slack().len(), "byte");
            self.report(
                SLACK,
                format_args!("{section}.size"),
                format_args!("covers {slack} after the code"),
            );
        }
        self.string(body, &section, body.name);
        if body.strings.get(body.name).is_some_and(|own| own != name.as_bytes()) {
            let own = body.strings.display(body.name);
            self.report(
                NAME_MISMATCH,
                format_args!("{section}.name"),
                format_args!("is `{name}` in the header, but `{own}` in the body"),
            );
        }
        for table in Table::ALL {
            for (index, (name, attributes)) in body.declarations(table).enumerate() {
                let path = format_args!("{section}.{table}[{index}]");
                self.string(body, &path, name);
                self.attributes(body, &path, attributes);
            }
        }
        self.attributes(body, &section, &body.attributes);
        self.aliases(section, body, relocations);
        self.build_paths(section, body);
    }

    fn build_paths(&mut self, section: Section, body: &Body) {
        for index in body.path_strings(&self.functions) {
            self.report(
                BUILD_PATH,
                format_args!("{section}.strings[{index}]"),
                format_args!("holds the build path \"{}\"", body.strings.display(index)),
            );
        }
        for (index, attribute) in body.attributes.iter().enumerate() {
            if body.holds_path(attribute) {
                self.report(
                    BUILD_PATH,
                    format_args!("{section}.attributes[{index}]"),
                    format_args!("holds the build path {}", body.attribute_value(attribute)),
                );
            }
        }
    }

    fn string(&mut self, body: &Body, owner: &dyn Display, index: u32) {
        if index as usize >= body.strings.len() {
            let strings = counted(body.strings.len(), "string");
            self.report(
                DANGLING_STRING,
                format_args!("{owner}.name"),
                format_args!("is string {index}, but the body has {strings}"),
            );
        }
    }

    fn attributes(&mut self, body: &Body, owner: &dyn Display, attributes: &Attributes) {
        for (index, attribute) in attributes.iter().enumerate() {
            let path = format_args!("{owner}.attributes[{index}]");
            self.string(body, &path, attribute.name);
            let is_flag = body.strings.get(attribute.name).and_then(AttributeType::well_known)
                == Some(AttributeType::Flag);
            if is_flag && body.attribute_value(attribute).as_integer() == Some(0) {
                self.report(
                    FALSE_FLAG,
                    path,
                    format_args!(
                        "{} is 0, which is read as true",
                        body.strings.display(attribute.name)
                    ),
                );
            }
        }
    }

    fn aliases(&mut self, section: Section, body: &Body, relocations: &Relocations) {
        let resolve = relocations.global_resolver();
        for (index, &Variable { alias, alias_scope, .. }) in body.variables.iter().enumerate() {
            let fault = match alias_scope {
                0 if !body.defines(Table::Variables, alias) => {
                    format!("variable {alias} is not declared")
                }
                1 if resolve(alias) as usize >= self.object.globals.len() => {
                    format!("file-scope variable {} is not declared", resolve(alias))
                }
                0 | 1 => continue,
                _ => format!("its scope is {alias_scope}, not 0 (body) or 1 (file)"),
            };
            self.report(DANGLING_ALIAS, format_args!("{section}.variables[{index}].alias"), fault);
        }
        for index in alias_cycles(body) {
            self.report(
                ALIAS_CYCLE,
                format_args!("{section}.variables[{index}].alias"),
                "leads back to the variable itself",
            );
        }
    }

    fn inputs(&mut self, section: Section, kernel: &Kernel) {
        let body = &kernel.body;
        for (index, input) in kernel.inputs.iter().enumerate() {
            let fault = match input.table() {
                // Stripping empties the variable table, and leaves the inputs.
                Some(table)
                    if body.defines(table, input.id)
                        || (body.is_stripped() && body.count(table) == 0) =>
                {
                    continue;
                }
                Some(table) => format!("{} {} is not declared", table.noun(), input.id),
                None => format!("class {} has no table", input.kind.class().0),
            };
            self.report(DANGLING_INPUT, format_args!("{section}.inputs[{index}].id"), fault);
        }

        let mut by_offset: Vec<usize> =
            (0..kernel.inputs.len()).filter(|&index| kernel.inputs[index].size > 0).collect();
        by_offset.sort_by_key(|&index| kernel.inputs[index].offset);
        let mut reach: u32 = 0;
        let mut furthest: usize = 0;
        for index in by_offset {
            let offset = u32::from(kernel.inputs[index].offset);
            let size = u32::from(kernel.inputs[index].size);
            if offset < reach {
                let message =
                    format_args!("{offset} lies inside input {furthest}, which ends at {reach}");
                self.report(
                    INPUT_OVERLAP,
                    format_args!("{section}.inputs[{index}].offset"),
                    message,
                );
            }
            (reach, furthest) = (reach, furthest).max((offset + size, index));
        }
    }
}

/// One variable of each ring of aliases.
fn alias_cycles(body: &Body) -> Vec<usize> {
    let target = |index: usize| {
        let variable = &body.variables[index];
        let target = variable.alias.checked_sub(Table::Variables.first_id())? as usize;
        (variable.alias_scope == 0 && target < body.variables.len()).then_some(target)
    };
    let mut reached_from: Vec<Option<usize>> = vec![None; body.variables.len()];
    let mut cycles = Vec::new();
    for start in 0..body.variables.len() {
        let mut next = Some(start);
        while let Some(index) = next {
            if let Some(walk) = reached_from[index] {
                cycles.extend((walk == start).then_some(index));
                break;
            }
            reached_from[index] = Some(start);
            next = target(index);
        }
    }
    cycles
}
