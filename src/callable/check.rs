//! Finds problems that do not stop parsing, but would cause trouble in the runtime.

use std::collections::HashSet;

use super::layout::CHILD_ALIGNMENT;
use super::read::is_zero;
use super::{Callable, Direction};
use crate::Finding;
use crate::finding::{Findings, Rule};
use crate::text::counted;

const DIRECTION: Rule = Rule::error("unknown-direction", "use SCALAR, IN, OUT or INOUT");
const ID_RANGE: Rule = Rule::error("func-id-range", "use a func id from 0 to 1023");
const ID_REPEATED: Rule = Rule::error("duplicate-func-id", "give each child its own func id");
const MISALIGNED: Rule =
    Rule::error("misaligned-child", "build it from JSON that has no `placement` keys");
const NO_NAME: Rule = Rule::warning("empty-func-name", "name the orchestration's entry symbol");
const NO_CODE: Rule = Rule::warning("empty-binary", "supply the code");
const NO_KERNEL: Rule =
    Rule::error("empty-binary", "supply the code; a call would run what follows");
const ADDRESSES: Rule = Rule::warning("stray-addresses", "patch it for the device's base address");
const PADDING: Rule =
    Rule::warning("nonzero-padding", "build it from JSON that has no `unused` or `placement` keys");
const TRAILING: Rule = Rule::warning("trailing-bytes", "cut the file to its total_size");

impl Callable {
    /// Everything wrong or unusual about the buffer.
    pub fn check(&self) -> Vec<Finding> {
        let mut found = Findings::default();
        check_directions("", &self.signature, &mut found);
        if self.func_name.is_empty() {
            found.report(NO_NAME, "func_name", "the entry symbol is empty");
        }
        if self.binary.is_empty() {
            found.report(NO_CODE, "binary", "the orchestration binary is empty");
        }
        let mut ids = HashSet::new();
        for (index, (child, offset)) in self.children.iter().zip(self.child_offsets()).enumerate() {
            let path = format!("children[{index}]");
            let id = child.func_id;
            if !child.has_usable_id() {
                found.report(ID_RANGE, &path, format!("the runtime refuses func id {id}"));
            }
            if !ids.insert(id) {
                found.report(ID_REPEATED, &path, format!("an earlier child has func id {id}"));
            }
            if offset % CHILD_ALIGNMENT != 0 {
                found.report(MISALIGNED, &path, format!("offset {offset} is not a multiple of 64"));
            }
            if child.binary.is_empty() {
                found.report(NO_KERNEL, &path, "the kernel is empty");
            }
            check_directions(&format!("{path}."), &child.signature, &mut found);
        }
        if self.base().is_none() && self.children.iter().any(|child| child.resolved_addr != 0) {
            found.report(ADDRESSES, "children", "the addresses do not agree on one base");
        }
        if !self.unused.is_empty()
            || self.children.iter().any(|child| !child.unused.is_empty())
            || self.kept_placements().iter().flatten().any(|placement| !is_zero(&placement.gap))
        {
            found.report(PADDING, "", "padding is not zero, which changes content_hash");
        }
        if !self.trailer.is_empty() {
            let bytes = counted(self.trailer.len(), "byte");
            found.report(TRAILING, "trailer", format!("{bytes} after total_size"));
        }
        self.ensure_fits().err().map(Finding::from).into_iter().chain(found.finish()).collect()
    }
}

fn check_directions(parent: &str, signature: &[Direction], found: &mut Findings) {
    let unknown = signature.iter().enumerate().filter(|(_, direction)| direction.name().is_none());
    for (slot, direction) in unknown {
        let path = format_args!("{parent}signature[{slot}]");
        found.report(DIRECTION, path, format_args!("{direction} is not a direction"));
    }
}
