//! Where the anchors of edited code go. This is the one place that moves them.

use std::collections::{HashMap, HashSet};

use super::draft::{Draft, Layout, Target, is_aligned_entry};
use super::links::Claims;
use super::{Edit, Original, Patch};
use crate::native::text::Assembly;
use crate::native::{AnchorKind, CACHE_LINE, FULL_SIZE};

impl Original<'_> {
    /// Whether the labels and comments of a text leave every anchor where it is.
    pub(super) fn has_anchors_in_place(&self, assembly: &Assembly, claims: &Claims) -> bool {
        let mut positions = HashMap::new();
        let mut records = HashSet::new();
        for anchor in self.anchors {
            if let Some(label) = anchor.label() {
                positions.entry(label).or_insert(anchor.position);
            }
            // A record that points into an instruction is named on that instruction's line.
            let lines = &assembly.instructions;
            let following = lines.partition_point(|line| line.offset <= anchor.position);
            if let Some(line) = lines[..following].last() {
                records.insert((line.offset, anchor.to_string()));
            }
        }
        let mut labels = assembly.labels.iter();
        labels.all(|label| positions.get(&*label.name).is_none_or(|&it| it == label.offset))
            && (records.is_empty() || claims.iter().all(|claim| records.contains(claim)))
    }
}

impl Edit<'_> {
    pub(super) fn place_anchors(&self, draft: &mut Draft, patch: &mut Patch) {
        let labels = self.assembly.iter().flat_map(|assembly| &assembly.labels);
        let mut labels: HashMap<&str, usize> = labels.map(|it| (&*it.name, it.offset)).collect();
        for anchor in self.original.anchors {
            // A record that names no instruction is stale already, and stays as it is.
            let Some(old) = Target::at(anchor.position as i64, &self.old) else { continue };
            let label = anchor.label().and_then(|label| labels.remove(&*label));
            let target = match (old, label) {
                (_, Some(offset)) => Target::at(offset as i64, &self.new),
                (Target::Line(index), _) if anchor.is_relocated() => {
                    self.lineup.heirs[index].map(Target::Line)
                }
                _ if anchor.position == 0 => Some(Target::FromStart(0)),
                (Target::Line(index), _) => self.lineup.successor(index).map(Target::Line),
                (past_the_end, _) => Some(past_the_end),
            };
            let Some(target) = target else {
                patch.lost_anchors.insert(anchor.clone());
                patch.objections.push(format!(
                    "the instruction at {position} ({position:#x}) is gone, and {anchor} points \
                     at it",
                    position = anchor.position
                ));
                continue;
            };
            if let Target::Line(index) = target
                && anchor.is_relocated()
            {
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
                Target::Line(index) if anchor.is_relocated() => {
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
                if !matches!(anchor.kind, AnchorKind::End(_) | AnchorKind::Immediate(_)) {
                    patch.notes.push(format!("{anchor} moved from {old} to {new}"));
                }
                patch.moved_anchors.insert(anchor.clone(), new);
            }
        }
    }
}
