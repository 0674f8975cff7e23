//! Jumps whose distance the driver fills in. On disk they look all alike, so a listing names the
//! record of each in a comment.

use std::collections::{HashMap, HashSet};

use super::Edit;
use super::draft::{Draft, Target};
use crate::native::lineup::Code;
use crate::native::text::Assembly;
use crate::native::{Anchor, Opcode, Role};
use crate::printable;

/// The offset of each instruction whose comment names a record, with that name.
pub(super) type Claims = Vec<(usize, String)>;

pub(super) fn claims(text: &str, assembly: &Assembly) -> Claims {
    let text = text.replace("\r\n", "\n");
    let lines = Vec::from_iter(text.split(['\n', '\r']));
    let mut claims = Vec::new();
    for assembled in &assembly.instructions {
        let line = lines.get(assembled.line - 1).copied().unwrap_or_default();
        let comments = line.split("//").skip(1).map(str::trim);
        for claim in comments.filter(|comment| Anchor::names_linked_jump(comment)) {
            claims.push((assembled.offset, claim.to_owned()));
        }
    }
    claims
}

/// The old and the new index of each linked jump that is claimed as often as it is recorded.
pub(super) fn pairs(
    anchors: &[Anchor],
    old: &Code<'_>,
    new: &Code<'_>,
    claims: &Claims,
) -> Vec<(usize, usize)> {
    let mut named = HashMap::<String, (Vec<usize>, Vec<usize>)>::new();
    for anchor in anchors.iter().filter(|anchor| anchor.is_relocated()) {
        let index = old.instruction_at(anchor.position);
        named.entry(anchor.to_string()).or_default().0.extend(index);
    }
    for (offset, claim) in claims {
        if let Some((_, found)) = named.get_mut(claim) {
            found.extend(new.instruction_at(*offset));
        }
    }
    let mut pairs = Vec::new();
    for (mut before, after) in named.into_values() {
        before.sort_unstable();
        if before.len() == after.len() {
            pairs.extend(before.into_iter().zip(after));
        }
    }
    pairs.retain(|&(before, after)| old.items[before].opcode() == new.items[after].opcode());
    pairs.sort_unstable();
    pairs
}

impl Edit<'_> {
    /// Objects to each jump that the driver would not link, or not as its comment says.
    pub(super) fn judge_links(&self, draft: &Draft, objections: &mut Vec<String>) {
        if self.original.role != Role::Fragment || self.original.anchors.is_empty() {
            return;
        }
        let mut records = HashMap::<usize, HashSet<String>>::new();
        for (anchor, target) in draft.anchors.iter().filter(|(it, _)| it.is_linked_jump()) {
            if let Target::Line(index) = *target {
                records.entry(index).or_default().insert(anchor.to_string());
            }
        }
        let mut unlinked = self.unlinked_jumps(draft);
        for (offset, claim) in &self.claims {
            let Some(index) = self.new.instruction_at(*offset) else { continue };
            match records.get(&index) {
                Some(own) if !own.contains(claim) => objections.push(format!(
                    "{} has another record, and a comment cannot make that {}",
                    self.describe(index),
                    printable(claim)
                )),
                None if draft.lines[index].is_jump() => unlinked.push(index),
                _ => {}
            }
        }
        unlinked.sort_unstable();
        unlinked.dedup();
        for index in unlinked {
            objections.push(format!(
                "{} is new and has no relocation, so the driver would not link it",
                self.describe(index)
            ));
        }
    }

    /// The new jumps whose distance can only be a stand-in.
    fn unlinked_jumps(&self, draft: &Draft) -> Vec<usize> {
        let lines = &draft.lines;
        let returns = Vec::from_iter((0..lines.len()).filter(|&it| lines[it].is(Opcode::Ret)));
        let linked = lines.iter().zip(&self.new.items).filter(|(line, _)| line.is_linked);
        let stand_ins: HashSet<&[u8]> = linked.map(|(_, item)| item.bytes).collect();
        let mut unlinked = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.origin.is_none()) {
            let is_lost = match line.targets[0] {
                _ if line.is(Opcode::Jmpi) => stand_ins.contains(self.new.items[index].bytes),
                _ if !line.is(Opcode::Call) => false,
                // A subroutine ends in a `ret`, and does not call itself.
                Some(Target::Line(start)) => {
                    let end = returns.get(returns.partition_point(|&it| it < start));
                    end.is_none_or(|&end| (start..=end).contains(&index))
                }
                outside => outside.is_some(),
            };
            if is_lost {
                unlinked.push(index);
            }
        }
        unlinked
    }
}
