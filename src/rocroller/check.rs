//! Finds problems that do not stop parsing, but would surprise rocRoller or whoever ships the table.

use std::collections::HashSet;

use super::names::PROCESSORS;
use super::target::Target;
use super::{Architecture, Instruction, Numbering, Table};
use crate::finding::{Findings, Rule};
use crate::text::counted;
use crate::{Finding, Name, printable};

const DUPLICATE_TARGET: Rule =
    Rule::error("duplicate-target", "keep one; rocRoller reads only one of them");
const DUPLICATE_CAPABILITY: Rule =
    Rule::error("duplicate-capability", "remove the capability, then set it again");
const DUPLICATE_INSTRUCTION: Rule =
    Rule::error("duplicate-instruction", "keep one; rocRoller reads only one of them");
const NAME_MISMATCH: Rule =
    Rule::warning("name-mismatch", "make both the same; lookups use the key");
const OTHER_TARGET: Rule =
    Rule::error("name-mismatch", "make both the same; rocRoller generates code for the record's");
const UNKNOWN_PROCESSOR: Rule =
    Rule::warning("unknown-processor", "a rocRoller that does not know it refuses the whole table");
const IGNORED_FEATURE: Rule =
    Rule::warning("ignored-feature", "use one feature, `sramecc+` or `xnack+`, or none");
const UNKNOWN_CAPABILITY: Rule = Rule::warning(
    "unknown-capability",
    "the table may number capabilities otherwise; go by ids, not names",
);
const OTHER_NUMBERING: Rule =
    Rule::warning("other-numbering", "take the names from rocRoller's GPUCapability.hpp");
const UNKNOWN_QUEUE: Rule = Rule::warning(
    "unknown-queue",
    "the table may number queues otherwise; go by numbers, not names",
);
const NO_TARGETS: Rule = Rule::warning("no-targets", "restore or rebuild the file");
const TRAILING_BYTES: Rule = Rule::warning("trailing-bytes", "rocRoller ignores them");

impl Table {
    /// The table's faults and oddities.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Findings::default();
        let mut seen = HashSet::new();
        let numbering = self.numbering();
        if let Some(why) = numbering.misfit() {
            findings.report(
                OTHER_NUMBERING,
                "architectures",
                format_args!("the built-in names do not fit: {why}"),
            );
        }
        for (index, architecture) in self.architectures.iter().enumerate() {
            let path = format!("architectures[{index}]");
            let target = &architecture.target;
            if !seen.insert(Target::parse(target)) {
                findings.report(
                    DUPLICATE_TARGET,
                    &path,
                    format_args!("`{target}` is listed again"),
                );
            }
            check_target(architecture, &path, &mut findings);
            check_capabilities(architecture, &numbering, &path, &mut findings);
            check_instructions(&architecture.instructions, &numbering, &path, &mut findings);
        }
        if self.architectures.is_empty() {
            findings.report(NO_TARGETS, "architectures", "the table is empty");
        }
        if !self.trailer.trim_ascii().is_empty() {
            let size = counted(self.trailer.len(), "byte");
            findings.report(TRAILING_BYTES, "trailer", format_args!("{size} after the table"));
        }
        findings.finish()
    }
}

fn check_target(architecture: &Architecture, path: &str, findings: &mut Findings) {
    let target = &architecture.target;
    let (processor, features) =
        target.split_at(memchr::memchr(b':', target).unwrap_or(target.len()));
    let field = format_args!("{path}.target");
    if !PROCESSORS.iter().any(|known| known.as_bytes() == without_revision(processor)) {
        let message = format_args!("`{}` is not a known processor", printable(processor));
        findings.report(UNKNOWN_PROCESSOR, field, message);
    }
    if !matches!(features, b"" | b":sramecc+" | b":xnack+") {
        let message = format_args!("rocRoller may drop features of `{target}`");
        findings.report(IGNORED_FEATURE, field, message);
    }
    let inner = architecture.inner_target.as_ref();
    let is_other = inner.is_some_and(|inner| Target::parse(inner) != Target::parse(target));
    check_copy(if is_other { OTHER_TARGET } else { NAME_MISMATCH }, path, target, inner, findings);
}

/// The processor without its revision: `gfx1250` for `gfx1250rev1`.
fn without_revision(processor: &[u8]) -> &[u8] {
    let digits = processor.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let stem = processor[..processor.len() - digits].strip_suffix(b"rev");
    stem.filter(|_| digits > 0).unwrap_or(processor)
}

fn check_capabilities(
    architecture: &Architecture,
    numbering: &Numbering,
    path: &str,
    findings: &mut Findings,
) {
    let mut seen = HashSet::new();
    for (index, id) in architecture.capabilities.iter().map(|capability| capability.id).enumerate()
    {
        let path = format_args!("{path}.capabilities[{index}]");
        if !seen.insert(id) {
            findings.report(
                DUPLICATE_CAPABILITY,
                path,
                format_args!("id {} is listed again", id.0),
            );
        } else if id.name().is_none() {
            let message = match numbering.capability_name(id) {
                Some(name) => format!("{name} is not among the built-in names"),
                None => format!("id {id} has no known name"),
            };
            findings.report(UNKNOWN_CAPABILITY, path, message);
        }
    }
}

fn check_instructions(
    instructions: &[Instruction],
    numbering: &Numbering,
    path: &str,
    findings: &mut Findings,
) {
    let mut seen = HashSet::new();
    for (index, Instruction { name, inner_name, wait_queues, .. }) in
        instructions.iter().enumerate()
    {
        let path = format!("{path}.instructions[{index}]");
        if !seen.insert(name) {
            findings.report(DUPLICATE_INSTRUCTION, &path, format_args!("`{name}` is listed again"));
        }
        check_copy(NAME_MISMATCH, &path, name, inner_name.as_ref(), findings);
        if let Some(queue) =
            wait_queues.iter().find(|&&queue| numbering.queue_name(queue).is_none())
        {
            let message = format_args!("queue {} has no known name", queue.0);
            findings.report(UNKNOWN_QUEUE, format_args!("{path}.wait_queues"), message);
        }
    }
}

fn check_copy(rule: Rule, path: &str, key: &Name, inner: Option<&Name>, findings: &mut Findings) {
    if let Some(inner) = inner.filter(|inner| *inner != key) {
        let message = format_args!("the key is `{key}`, but its record says `{inner}`");
        findings.report(rule, path, message);
    }
}
