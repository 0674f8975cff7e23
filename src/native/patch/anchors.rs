//! Where the anchors of edited code go. This is the one place that moves them.

use std::collections::HashMap;

use super::draft::{Draft, Layout, Target, is_aligned_entry};
use super::{CACHE_LINE, Edit, Patch};
use crate::native::lineup::Code;
use crate::native::text::Assembly;
use crate::native::{Anchor, AnchorKind, FULL_SIZE};

/// The linked jumps that the text still names in the comment of their line, as old and new index.
/// They may look all alike, so nothing else tells two apart that have changed places.
pub(super) fn commented(
    anchors: &[Anchor],
    old: &Code<'_>,
    new: &Code<'_>,
    text: &str,
    assembly: &Assembly,
) -> Vec<(usize, usize)> {
    let mut named = HashMap::<String, (Vec<usize>, Vec<usize>)>::new();
    for anchor in anchors.iter().filter(|anchor| anchor.is_linked_jump()) {
        let index = old.index_at(anchor.position as i64).filter(|&it| it < old.items.len());
        named.entry(anchor.to_string()).or_default().0.extend(index);
    }
    if named.is_empty() {
        return Vec::new();
    }
    let text = text.replace("\r\n", "\n");
    let lines = Vec::from_iter(text.split(['\n', '\r']));
    for assembled in &assembly.instructions {
        let index = new.index_at(assembled.offset as i64).filter(|&it| it < new.items.len());
        let line = lines.get(assembled.line - 1).copied().unwrap_or_default();
        for comment in line.split("//").skip(1) {
            if let Some((_, found)) = named.get_mut(comment.trim()) {
                found.extend(index);
            }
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
    pub(super) fn place_anchors(&self, draft: &mut Draft, objections: &mut Vec<String>) {
        let labels = self.assembly.iter().flat_map(|assembly| &assembly.labels);
        let mut labels: HashMap<&str, usize> = labels.map(|it| (&*it.name, it.offset)).collect();
        for anchor in self.original.anchors {
            // A record that names no instruction is stale already, and stays as it is.
            let Some(old) = Target::at(anchor.position as i64, &self.old) else { continue };
            let label = anchor.label().and_then(|label| labels.remove(&*label));
            let target = match (old, label) {
                (_, Some(offset)) => Target::at(offset as i64, &self.new),
                (Target::Line(index), _) if anchor.is_linked_jump() => {
                    self.lineup.heirs[index].map(Target::Line)
                }
                _ if anchor.position == 0 => Some(Target::FromStart(0)),
                (Target::Line(index), _) => {
                    self.lineup.successor(index).map(|it| Target::of_index(it, &self.new))
                }
                (past_the_end, _) => Some(past_the_end),
            };
            let Some(target) = target else {
                objections.push(format!(
                    "the instruction at {position} ({position:#x}) is gone, and {anchor} points \
                     at it",
                    position = anchor.position
                ));
                continue;
            };
            if let (Target::Line(index), true) = (target, anchor.is_linked_jump()) {
                draft.lines[index].is_linked = true;
                draft.lines[index].targets = [None; 2];
            }
            draft.anchors.push((anchor.clone(), target));
        }
    }

    pub(super) fn move_anchors(&self, draft: &Draft, layout: &Layout, patch: &mut Patch) {
        for (anchor, target) in &draft.anchors {
            let old = anchor.position;
            let new = match *target {
                Target::Line(index) if anchor.is_linked_jump() => {
                    if draft.lines[index].size() < FULL_SIZE {
                        patch.objections.push(format!(
                            "the instruction with {anchor} is compacted, and the driver writes \
                             into 16 bytes there"
                        ));
                    }
                    layout.instructions[index]
                }
                _ => layout.offset(*target) as usize,
            };
            if anchor.kind == AnchorKind::Unknown {
                let moved = patch.moves.iter().find(|(old, new)| old != new);
                if let (Some((old, _)), Some(why)) = (moved, anchor.fixed_because) {
                    let objection = format!("the instruction at {old:#x} would move, and {why}");
                    patch.objections.push(objection);
                }
            } else if new == old {
                continue;
            } else if let Some(why) = anchor.fixed_because {
                patch.objections.push(format!(
                    "{anchor} would move from {old} to {new}, and {why}; keep the size of the code \
                     before it"
                ));
            } else if is_aligned_entry(anchor) && !new.is_multiple_of(CACHE_LINE) {
                patch.objections.push(format!(
                    "{anchor} would move from {old} to {new}, and threads start only at multiples \
                     of {CACHE_LINE}; pad the code before it"
                ));
            } else {
                patch.notes.push(format!("{anchor} moved from {old} to {new}"));
                patch.moved_anchors.insert(anchor.clone(), new);
            }
        }
    }
}
