//! The rules for instructions.

use std::fmt::Display;

use crate::finding::{Findings, Rule};
use crate::text::counted;
use crate::visa::calls::{Callee, Directory};
use crate::visa::describe::short;
use crate::visa::inst::behaviour::Behaviour::{Barrier, Branch, NamedBarrier, SplitBarrier};
use crate::visa::inst::behaviour::Branch::CallFunction;
use crate::visa::inst::table::{FUNC, LABEL};
use crate::visa::inst::{Instruction, Reference};
use crate::visa::layout::Section;
use crate::visa::{Body, LabelKind, Object, Relocations, Table, Version};

const REASSEMBLE: &str = "recompile the kernel, or correct it with `isakit dis` and `isakit asm`";
const DANGLING_OPERAND: Rule = Rule::error("dangling-operand", REASSEMBLE);
const UNDEFINED_LABEL: Rule = Rule::error("undefined-label", REASSEMBLE);
const DUPLICATE_LABEL: Rule = Rule::error("duplicate-label", REASSEMBLE);
const FORBIDDEN_BARRIER: Rule =
    Rule::error("forbidden-barrier", "remove `NoBarrier` with `isakit attr remove`");
const UNDECODABLE: Rule = Rule::warning(
    "undecodable-code",
    "drivers run the GEN binary all the same, but the code cannot be checked or compiled again",
);

pub(super) fn check(object: &Object, findings: &mut Findings) {
    let directory = Directory::of(object);
    let mut survey = |section, body, relocations| {
        Survey::of(object, &directory, section, body, relocations, findings)
    };
    let kernels: Vec<Survey> = (object.kernels.iter().enumerate())
        .map(|(index, kernel)| survey(Section::Kernel(index), &kernel.body, &kernel.relocations))
        .collect();
    let functions: Vec<Survey> = (object.functions.iter().enumerate())
        .map(|(index, function)| match &function.body {
            Some(body) => survey(Section::Function(index), body, &function.relocations),
            None => Survey::default(),
        })
        .collect();

    let reached = barriers_reached(&functions);
    for (index, (kernel, survey)) in object.kernels.iter().zip(&kernels).enumerate() {
        let own = survey.barrier.map(|at| (at, "is a barrier".to_owned()));
        let called = || {
            let (at, holder) =
                survey.calls.iter().find_map(|&(at, callee)| Some((at, reached[callee]?)))?;
            Some((at, format!("leads to a barrier in `{}`", short(&object.functions[holder].name))))
        };
        if let (Some((at, fault)), Some(_)) =
            (own.or_else(called), kernel.body.attribute("NoBarrier"))
        {
            findings.report(
                FORBIDDEN_BARRIER,
                format_args!("{}.code[{at}]", Section::Kernel(index)),
                format_args!("{fault}, but the kernel is marked NoBarrier"),
            );
        }
    }
}

/// The facts about a body's code that matter to the kernels that call it.
#[derive(Default)]
struct Survey {
    /// The position of the first barrier.
    barrier: Option<usize>,
    /// The position of each `fcall`, and of its function.
    calls: Vec<(usize, usize)>,
}

impl Survey {
    /// Reads the code once, and adds the faults that lie within it to `findings`.
    fn of(
        object: &Object,
        directory: &Directory<'_>,
        section: Section,
        body: &Body,
        relocations: &Relocations,
        findings: &mut Findings,
    ) -> Self {
        let mut survey = Self::default();
        let mut checker = Checker::new(section, body, object.version, findings);
        let mut callee_of = directory.resolver(body, relocations);
        let mut instructions = body.instructions(object.version);
        for at in 0.. {
            let instruction = match instructions.advance() {
                None => break,
                Some(Ok(instruction)) => instruction,
                Some(Err(error)) => {
                    let error = error.within(section);
                    findings.report(UNDECODABLE, error.path(), error.message());
                    return Self::default();
                }
            };
            let callee = callee_of(instruction);
            checker.operands(at, instruction, callee);
            match (instruction.form.behaviour, callee) {
                (Barrier | SplitBarrier | NamedBarrier, _) => _ = survey.barrier.get_or_insert(at),
                (Branch(CallFunction), Some(Callee::Function(callee))) => {
                    survey.calls.push((at, callee))
                }
                _ => {}
            }
        }
        checker.finish();
        survey
    }
}

/// For each function, one with a barrier that it reaches.
fn barriers_reached(functions: &[Survey]) -> Vec<Option<usize>> {
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, survey) in functions.iter().enumerate() {
        survey.calls.iter().for_each(|&(_, callee)| callers[callee].push(caller));
    }
    let mut reached: Vec<Option<usize>> =
        functions.iter().enumerate().map(|(index, survey)| survey.barrier.map(|_| index)).collect();
    let mut pending: Vec<usize> = reached.iter().flatten().copied().collect();
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee] {
            if reached[caller].is_none() {
                reached[caller] = reached[callee];
                pending.push(caller);
            }
        }
    }
    reached
}

#[derive(Clone, Copy, Default)]
struct LabelUse {
    placed_at: Option<usize>,
    first_branch: Option<usize>,
}

struct Checker<'a> {
    section: Section,
    body: &'a Body,
    labels: Vec<LabelUse>,
    version: Version,
    /// Whether all of the code decodes. It is worked out at the first fault.
    decodes: Option<bool>,
    findings: &'a mut Findings,
}

impl<'a> Checker<'a> {
    fn new(section: Section, body: &'a Body, version: Version, findings: &'a mut Findings) -> Self {
        let labels = vec![LabelUse::default(); body.labels.len()];
        Self { section, body, labels, version, decodes: None, findings }
    }

    /// Code that fails to decode part way may be garbage throughout, so its findings are dropped.
    fn report(&mut self, rule: Rule, at: usize, field: &str, message: impl Display) {
        let decodes = || self.body.instructions(self.version).all(|decoded| decoded.is_ok());
        if *self.decodes.get_or_insert_with(decodes) {
            self.findings.report(
                rule,
                format_args!("{}.code[{at}].{field}", self.section),
                message,
            );
        }
    }

    fn operands(&mut self, at: usize, instruction: &Instruction, callee: Option<Callee>) {
        let body = self.body;
        let is_dangling = |index| match callee {
            Some(callee) => callee == Callee::Dangling,
            None => body.strings.get(index).is_none(),
        };
        for (position, operand) in instruction.operands().iter().enumerate() {
            let field = || instruction.fields().nth(position).map_or("", |(field, _)| field);
            match operand.reference() {
                Some(Reference::Symbol(table, id)) if !body.defines(table, id) => {
                    let message = format_args!("{} {id} is not declared", table.noun());
                    self.report(DANGLING_OPERAND, at, field(), message);
                }
                Some(Reference::Symbol(Table::Labels, id)) => {
                    self.label(at, id as usize, matches!(instruction.opcode(), FUNC | LABEL));
                }
                Some(Reference::String(index)) if is_dangling(index) => {
                    let strings = counted(body.strings.len(), "string");
                    let message = format_args!("is string {index}, but the body has {strings}");
                    self.report(DANGLING_OPERAND, at, field(), message);
                }
                _ => {}
            }
        }
    }

    fn label(&mut self, at: usize, id: usize, places_it: bool) {
        let body = self.body;
        let label = &mut self.labels[id];
        if !places_it {
            label.first_branch.get_or_insert(at);
        } else if let Some(first) = label.placed_at {
            let name = body.strings.display(body.labels[id].name);
            let message = format_args!("`{name}` is already defined at code[{first}]");
            self.report(DUPLICATE_LABEL, at, "label", message);
        } else {
            label.placed_at = Some(at);
        }
    }

    fn finish(mut self) {
        let body = self.body;
        for (label, uses) in body.labels.iter().zip(std::mem::take(&mut self.labels)) {
            // A fast-composite label stands for another kernel, which is linked in later.
            if let (Some(at), None) = (uses.first_branch, uses.placed_at)
                && label.kind != LabelKind::FAST_COMPOSITE
            {
                let name = body.strings.display(label.name);
                let message = format_args!("`{name}` is declared, but is nowhere in the code");
                self.report(UNDEFINED_LABEL, at, "label", message);
            }
        }
    }
}
