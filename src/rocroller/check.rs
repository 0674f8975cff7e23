//! What would surprise rocRoller, or the person who ships the table.

use std::collections::HashSet;

use super::names::PROCESSORS;
use super::{Architecture, Instruction, Table};
use crate::finding::Rule;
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
const UNKNOWN_PROCESSOR: Rule =
    Rule::warning("unknown-processor", "a rocRoller that does not know it refuses the whole table");
const IGNORED_FEATURE: Rule =
    Rule::warning("ignored-feature", "use one feature, `sramecc+` or `xnack+`, or none");
const UNKNOWN_CAPABILITY: Rule = Rule::warning(
    "unknown-capability",
    "the table may number capabilities otherwise; go by ids, not names",
);
const UNKNOWN_QUEUE: Rule = Rule::warning(
    "unknown-queue",
    "the table may number queues otherwise; go by numbers, not names",
);
const NO_TARGETS: Rule = Rule::warning("no-targets", "restore or rebuild the file");
const TRAILING_BYTES: Rule = Rule::warning("trailing-bytes", "rocRoller ignores them");

impl Table {
    /// The table's faults and oddities.
    pub fn check(&self) -> Vec<Finding> {
        let (mut findings, mut seen) = (Vec::new(), HashSet::new());
        for (index, architecture) in self.architectures.iter().enumerate() {
            let (path, target) = (format!("architectures[{index}]"), &architecture.target);
            if !seen.insert(target) {
                findings
                    .push(DUPLICATE_TARGET.at(&path, format_args!("`{target}` is listed again")));
            }
            check_target(architecture, &path, &mut findings);
            check_capabilities(architecture, &path, &mut findings);
            check_instructions(&architecture.instructions, &path, &mut findings);
        }
        if self.architectures.is_empty() {
            findings.push(NO_TARGETS.at("architectures", "the table is empty"));
        }
        if !self.trailer.trim_ascii().is_empty() {
            let size = counted(self.trailer.len(), "byte");
            findings.push(TRAILING_BYTES.at("trailer", format_args!("{size} after the table")));
        }
        findings
    }
}

fn check_target(architecture: &Architecture, path: &str, findings: &mut Vec<Finding>) {
    let target = &architecture.target;
    let (processor, features) =
        target.split_at(memchr::memchr(b':', target).unwrap_or(target.len()));
    let field = format_args!("{path}.target");
    if !PROCESSORS.iter().any(|known| known.as_bytes() == processor) {
        let message = format_args!("`{}` is not a known processor", printable(processor));
        findings.push(UNKNOWN_PROCESSOR.at(field, message));
    }
    if !matches!(features, b"" | b":sramecc+" | b":xnack+") {
        let message = format_args!("rocRoller may drop features of `{target}`");
        findings.push(IGNORED_FEATURE.at(field, message));
    }
    findings.extend(mismatch(path, target, architecture.inner_target.as_ref()));
}

fn check_capabilities(architecture: &Architecture, path: &str, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    for (index, id) in architecture.capabilities.iter().map(|capability| capability.id).enumerate()
    {
        let path = format_args!("{path}.capabilities[{index}]");
        if !seen.insert(id) {
            findings.push(DUPLICATE_CAPABILITY.at(path, format_args!("{id} is listed again")));
        } else if id.name().is_none() {
            findings.push(UNKNOWN_CAPABILITY.at(path, format_args!("id {id} has no known name")));
        }
    }
}

fn check_instructions(instructions: &[Instruction], path: &str, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    for (index, Instruction { name, inner_name, wait_queues, .. }) in
        instructions.iter().enumerate()
    {
        let path = format!("{path}.instructions[{index}]");
        if !seen.insert(name) {
            findings
                .push(DUPLICATE_INSTRUCTION.at(&path, format_args!("`{name}` is listed again")));
        }
        findings.extend(mismatch(&path, name, inner_name.as_ref()));
        if let Some(queue) = wait_queues.iter().find(|queue| queue.name().is_none()) {
            let message = format_args!("queue {queue} has no known name");
            findings.push(UNKNOWN_QUEUE.at(format_args!("{path}.wait_queues"), message));
        }
    }
}

fn mismatch(path: &str, key: &Name, inner: Option<&Name>) -> Option<Finding> {
    let inner = inner.filter(|inner| *inner != key)?;
    Some(NAME_MISMATCH.at(path, format_args!("the key is `{key}`, but its record says `{inner}`")))
}
