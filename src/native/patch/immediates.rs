//! Instructions into whose immediate the driver writes. The relocation must stay with its
//! instruction, since anywhere else it would overwrite a value that was meant.

use std::collections::{HashMap, HashSet};

use super::Edit;
use super::draft::{Draft, Target};
use crate::native::lineup::{Code, Item};
use crate::native::{Anchor, AnchorKind, Operand};
use crate::printable;

impl Edit<'_> {
    /// Objects to each relocation that has no sure place, and takes those that have none from `draft`.
    pub(super) fn judge_immediates(&self, draft: &mut Draft, patch: &mut super::Patch) {
        if !self.original.anchors.iter().any(is_immediate) {
            return;
        }
        let mut unused = HashSet::<_>::from_iter(self.claims.iter().cloned());
        let old_counts = counts(&self.old);
        let new_counts = counts(&self.new);
        draft.anchors.retain(|(anchor, target)| {
            if !is_immediate(anchor) {
                return true;
            }
            let Target::Line(index) = *target else { return true };
            let Some(origin) = self.lineup.origins[index] else { return true };
            let old = &self.old.items[origin];
            let new = &self.new.items[index];
            let is_claimed = unused.remove(&(new.offset, anchor.to_string()));
            // Without its comment, only an unchanged instruction is surely the same, and only
            // while none like it has come or gone.
            let key = old.key_without_marks();
            let is_same = key == new.key_without_marks() && old_counts[&key] == new_counts[&key];
            let position = anchor.position;
            if !is_claimed && !is_same {
                patch.objections.push(format!(
                    "the instruction at {position} ({position:#x}) is gone, or has changed and lost \
                     its comment, and {anchor} points at it"
                ));
                patch.lost_anchors.insert(anchor.clone());
                return false;
            }
            if !has_same_constants(old, new) {
                patch.objections.push(format!(
                    "{} has another immediate, and the driver writes there for {anchor}; change \
                     the value with a further instruction",
                    self.describe(index)
                ));
            }
            true
        });
        for claim @ (offset, record) in &self.claims {
            if unused.contains(claim)
                && let Some(index) = self.new.instruction_at(*offset)
            {
                patch.objections.push(format!(
                    "{} is new, and a comment cannot give it {}; copy the value from a register",
                    self.describe(index),
                    printable(record)
                ));
            }
        }
    }
}

fn is_immediate(anchor: &Anchor) -> bool {
    matches!(anchor.kind, AnchorKind::Immediate(_))
}

fn counts(code: &Code<'_>) -> HashMap<u64, usize> {
    let mut counts = HashMap::new();
    for item in &code.items {
        *counts.entry(item.key_without_marks()).or_default() += 1;
    }
    counts
}

fn has_same_constants(old: &Item<'_>, new: &Item<'_>) -> bool {
    let (Some(old), Some(new)) = (old.instruction, new.instruction) else {
        return old.bytes == new.bytes;
    };
    old.descriptors == new.descriptors
        && old.sources.iter().map(constant).eq(new.sources.iter().map(constant))
}

fn constant(operand: &Operand) -> Option<&Operand> {
    Some(operand).filter(|operand| operand.as_register().is_none())
}
