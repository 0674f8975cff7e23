//! Dependency marks, carried through an edit.

use std::collections::HashSet;

use super::Edit;
use super::draft::{Draft, Target, encode};
use crate::Result;
use crate::native::flow::Flow;
use crate::native::footprint::Footprints;
use crate::native::{
    Function, Generation, Opcode, RegisterFile, Role, SyncFunction, hazards, text,
};
use crate::text::counted;

/// A distance that leaves any code that can be patched.
const ELSEWHERE: Target = Target::FromStart(-(1 << 24));

/// Stands for the code after a fragment, which may read or write any register.
const NEXT_FRAGMENT: &str = "(W) mov (1|M0) r[a0.0]<1>:ud r[a0.0]<0;1,0>:ud";

impl Edit<'_> {
    /// Gives `draft` the marks and `sync`s that it needs, and says what that took.
    pub(super) fn mend_marks(&self, draft: &mut Draft) -> Result<Vec<String>> {
        let Some(generation) = self.original.generation.filter(|it| it.token_count() > 0) else {
            return Ok(Vec::new());
        };
        let old = self.flow(self.old_draft(), generation)?;
        let new = self.flow(draft.clone(), generation)?;
        let mut origins = Vec::from_iter(draft.lines.iter().map(|line| line.origin));
        if self.original.settles_at_end {
            origins.push(old.instructions().len().checked_sub(1));
        }
        // Bytes that are no whole instructions split otherwise once they are joined.
        if draft.lines.is_empty() || origins.len() != new.instructions().len() {
            return Ok(Vec::new());
        }
        let mut marks = 0;
        let mut syncs = 0;
        for repair in hazards::mend(&old, &new, &origins)? {
            let Some(line) = draft.lines.get_mut(repair.index) else {
                for sync in repair.into_syncs(generation) {
                    draft.closing_syncs.extend_from_slice(&encode(&sync)?);
                    syncs += 1;
                }
                continue;
            };
            let Some(mut instruction) = line.instruction else { continue };
            if instruction.swsb != repair.swsb {
                instruction.swsb = repair.swsb;
                line.encode(instruction)?;
                marks += 1;
            }
            for sync in &repair.syncs {
                line.syncs.extend_from_slice(&encode(sync)?);
                syncs += 1;
            }
        }
        if self.original.role == Role::Fragment {
            syncs += keep_opening_waits(&old, &new, draft)?;
        }
        let mut notes = Vec::new();
        if marks > 0 {
            notes.push(format!("set the dependency marks of {}", counted(marks, "instruction")));
        }
        if syncs > 0 {
            notes.push(format!("added {} for dependencies", counted(syncs, "sync")));
        }
        Ok(notes)
    }

    fn old_draft(&self) -> Draft {
        let mut draft = Draft::of(&self.old, &vec![None; self.old.items.len()]);
        for anchor in self.original.anchors {
            let Some(target) = Target::at(anchor.position as i64, &self.old) else { continue };
            if let Target::Line(index) = target {
                draft.lines[index].is_linked |= anchor.is_relocated();
            }
            draft.anchors.push((anchor.clone(), target));
        }
        draft
    }

    fn flow(&self, mut draft: Draft, generation: Generation) -> Result<Flow> {
        // The distance that a linked jump has on disk is a stand-in, which may point into the code.
        for line in draft.lines.iter_mut().filter(|line| line.is_linked) {
            if line.instruction.is_some_and(|jump| jump.targets(0).next().is_some()) {
                line.targets[0] = Some(ELSEWHERE);
            }
        }
        let mut layout = draft.lay_out()?;
        let mut entries = vec![0];
        for (anchor, target) in &draft.anchors {
            if anchor.is_entered() {
                entries.push(layout.offset(*target) as usize);
            }
        }
        if self.original.settles_at_end {
            // As an entry, it knows no address.
            entries.push(layout.code.len());
            layout.code.extend(text::assemble(NEXT_FRAGMENT, generation)?.code);
        }
        let mut flow = Flow::decode(&layout.code, generation, &entries)?;
        if self.original.role == Role::Fragment {
            flow.reach_everything();
        }
        Ok(flow)
    }
}

/// From PVC on the driver's linker adds no `sync`, so a fragment opens with its own, which wait for
/// the fragments before. They are repeated for an instruction that now comes first. Returns how many.
fn keep_opening_waits(old: &Flow, new: &Flow, draft: &mut Draft) -> Result<usize> {
    let footprints = Footprints::of(new);
    let first = (0..draft.lines.len()).find(|&index| {
        let footprint = footprints.get(index);
        footprint.reads.iter().chain(footprint.writes).any(|span| span.file != RegisterFile::Null)
    });
    let Some(first) = first else { return Ok(0) };
    let present: HashSet<_> = new.instructions()[..first].iter().map(|it| it.function).collect();
    let mut count = 0;
    for sync in old.instructions().iter().take_while(|it| it.opcode == Opcode::Sync) {
        let is_for_all =
            matches!(sync.function, Function::Sync(SyncFunction::AllRead | SyncFunction::AllWrite));
        if is_for_all && !present.contains(&sync.function) {
            draft.lines[first].syncs.extend_from_slice(&encode(sync)?);
            count += 1;
        }
    }
    Ok(count)
}
