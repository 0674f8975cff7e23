//! Finds problems that do not stop parsing, but would make ROCm's readers fail or mislead them.

use std::collections::{HashMap, HashSet};

use super::device::why_unfindable;
use super::quota::Quota;
use super::{Archive, Entry, Scheme, VERSION};
use crate::Finding;
use crate::finding::{Findings, Rule};
use crate::msgpack::Value;
use crate::text::counted;

const MISSING_KEY: Rule = Rule::error("missing-key", "add the key with `dump` and `build`");
const DUPLICATE_ENTRY: Rule = Rule::error("duplicate-entry", "remove one with `dump` and `build`");
const BAD_FRAME: Rule = Rule::error("bad-frame", "replace the payload, or restore the archive");
const SIZE_MISMATCH: Rule = Rule::error("size-mismatch", "replace the payload to set its size");
const UNSIZED_FRAME: Rule = Rule::warning("unsized-frame", "compress the archive again");
const UNADVERTISED: Rule = Rule::error("unadvertised-arch", "add it to `gfx_arches`");
const UNFINDABLE: Rule =
    Rule::error("unfindable-arch", "add the payload again under the name that devices report");
const OVER_LIMIT: Rule = Rule::error("does-not-fit", "try each payload with `kpack extract`");
const FORMAT_VERSION: Rule = Rule::warning("format-version", "set it to 1");
const UNUSED_PAYLOAD: Rule = Rule::warning("unused-payload", "`kpack filter` drops it");
const TRAILER: Rule = Rule::warning("trailing-bytes", "remove them with `dump` and `build`");

impl Archive {
    /// Finds errors and oddities. Each frame is decompressed to check it, and none is kept in memory.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Findings::default();
        self.check_labels(&mut findings);
        self.check_names(&mut findings);
        let unused = self.check_payloads(&mut findings);
        if unused > 0 {
            let payloads = counted(unused, "stored payload");
            findings.report(UNUSED_PAYLOAD, "toc", format_args!("no entry refers to {payloads}"));
        }
        if !self.trailer.is_empty() {
            let bytes = counted(self.trailer.len(), "byte");
            findings.report(TRAILER, "", format_args!("{bytes} after the table of contents"));
        }
        findings.finish()
    }

    fn check_labels(&self, findings: &mut Findings) {
        let toc = self.toc.labels();
        for key in ["group_name", "gfx_arch_family"] {
            if toc.get(key).and_then(Value::as_str).is_none() {
                findings.report(MISSING_KEY, key, "is missing, or is not a string");
            }
        }
        let arches = toc.get("gfx_arches").and_then(Value::as_array);
        if !arches.is_some_and(|arches| arches.iter().all(|arch| arch.as_str().is_some())) {
            findings.report(MISSING_KEY, "gfx_arches", "is missing, or is not a list of strings");
        }
        if toc.get("format_version").and_then(Value::as_u64) != Some(VERSION.into()) {
            findings.report(FORMAT_VERSION, "format_version", "differs from the header's version");
        }
    }

    fn check_names(&self, findings: &mut Findings) {
        let advertised: HashSet<&[u8]> = self.toc.arches().collect();
        for (entry, is_repeat) in self.toc.entries().iter().zip(repeats(self.toc.entries())) {
            let mut report = |rule: Rule, message: &str| {
                findings.report_with(rule, || rule.at(entry.path(), message));
            };
            if let Some(reason) = why_unfindable(entry.arch()) {
                report(UNFINDABLE, &reason);
            }
            if is_repeat {
                report(DUPLICATE_ENTRY, "occurs twice");
            }
            if !advertised.contains(entry.key().1) {
                report(UNADVERTISED, "is not in `gfx_arches`, so the runtime cannot find it");
            }
        }
    }

    /// Returns the number of payloads that no entry uses.
    fn check_payloads(&self, findings: &mut Findings) -> usize {
        // A block is read once, however many entries share it.
        let mut first_users: HashMap<usize, &Entry> = HashMap::new();
        let mut quota = self.quota();
        for (entry, block) in self.placed_entries() {
            let first = *first_users.entry(block).or_insert(entry);
            if !entry.states_size || entry.size() != first.size() {
                let message =
                    format!("`original_size` is not {}, the payload's size", first.size());
                findings.report_with(SIZE_MISMATCH, || SIZE_MISMATCH.at(entry.path(), message));
            }
            if first.place == entry.place && self.toc.scheme() == Scheme::Zstd {
                self.check_frame(entry, &self.store.blocks[block].bytes, &mut quota, findings);
            }
        }
        self.store.blocks.len() - first_users.len()
    }

    fn check_frame(&self, entry: &Entry, frame: &[u8], quota: &mut Quota, findings: &mut Findings) {
        if let Err(error) = quota.spend(entry.size()) {
            let message = format_args!("was not checked: {}", error.message());
            return findings.report_with(OVER_LIMIT, || OVER_LIMIT.at(entry.path(), message));
        }
        if let Err(error) = self.open(entry).and_then(|payload| payload.for_each_piece(|_| ())) {
            let finding = BAD_FRAME.at(error.path(), error.message());
            return findings
                .report_with(BAD_FRAME, || Finding { offset: error.offset(), ..finding });
        }
        if zstd::zstd_safe::get_frame_content_size(frame).ok().flatten() != Some(entry.size()) {
            let message = "the frame does not record its size, which the Python reader needs";
            findings.report_with(UNSIZED_FRAME, || UNSIZED_FRAME.at(entry.path(), message));
        }
    }
}

/// Whether each entry has the names of an earlier one. Sorting takes far less memory than a set.
fn repeats(entries: &[Entry]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_unstable_by_key(|&index| (entries[index].key(), index));
    let mut repeats = vec![false; entries.len()];
    for pair in order.windows(2) {
        repeats[pair[1]] = entries[pair[0]].key() == entries[pair[1]].key();
    }
    repeats
}
