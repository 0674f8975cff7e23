//! Which platform ids the CM loader accepts.

use std::collections::HashSet;

use crate::finding::{Findings, Rule};
use crate::text::listed;
use crate::visa::layout::Section;
use crate::visa::{Gpu, Object, Platform};

const NO_CM_RUNTIME: Rule =
    Rule::error("no-cm-runtime", "check it for the VP loader, which is how this GPU loads objects");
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

pub(super) fn check(object: &Object, gpu: Option<Gpu>, findings: &mut Findings) {
    let Some(gpu) = gpu else {
        mix(object, findings);
        return unclaimed(object, |_| true, findings);
    };
    if !gpu.has_cm_runtime() {
        let message = format_args!("the driver has no CM runtime for {gpu}");
        return findings.report(NO_CM_RUNTIME, "", message);
    }
    for (section, tag) in tags(object).filter(|&(_, tag)| !gpu.accepts(tag)) {
        let own = gpu.driver_id();
        // A GPU can have the same name as a tag that it refuses.
        let hint = if tag == gpu.platform() {
            format!(": it takes {own} ({}), not {}", own.0, tag.0)
        } else {
            String::new()
        };
        findings.report(
            FOREIGN_PLATFORM,
            format_args!("{section}.platform"),
            format_args!("is {tag}, so on {gpu} the CM loader rejects the whole object{hint}"),
        );
    }
    unclaimed(object, |tag| gpu.accepts(tag), findings);
}

/// Reports the first tag that no GPU accepts together with the tags before it.
pub(super) fn mix(object: &Object, findings: &mut Findings) {
    let mut gpus: Vec<Gpu> = Gpu::in_driver().collect();
    let culprit = distinct_tags(object).enumerate().find(|&(earlier, (_, tag))| {
        gpus.retain(|gpu| gpu.accepts(tag));
        earlier > 0 && gpus.is_empty()
    });
    if let Some((_, (section, _))) = culprit {
        let mix = listed(distinct_tags(object).map(|(_, tag)| tag));
        findings.report(
            PLATFORM_MIX,
            format_args!("{section}.platform"),
            format_args!("no GPU accepts all of {mix}, so the CM loader rejects the whole object"),
        );
    }
}

/// Reports each tag that `matters` and that the CM loader accepts on no GPU.
pub(super) fn unclaimed(
    object: &Object,
    matters: impl Fn(Platform) -> bool,
    findings: &mut Findings,
) {
    for (section, tag) in distinct_tags(object) {
        if matters(tag) && !cm_gpus().any(|gpu| gpu.accepts(tag)) {
            findings.report(
                UNCLAIMED_PLATFORM,
                format_args!("{section}.platform"),
                format_args!("no GPU accepts {tag} (id {}) in today's CM loader", tag.0),
            );
        }
    }
}

fn cm_gpus() -> impl Iterator<Item = Gpu> {
    Gpu::in_driver().filter(|gpu| gpu.has_cm_runtime())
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
