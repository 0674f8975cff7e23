//! Only the findings that an earlier commit did not have.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::folder::git::Baseline;
use super::{Checker, OpenOptions, Unreadable, Verdict};
use crate::{Finding, Result};

impl Checker {
    /// Checks the git work tree around `folder`, and keeps the findings that `revision` did not have.
    /// Entries without any are left out. `paths` are as for [`Folder::of_commit`](super::Folder::of_commit).
    ///
    /// A finding that only moved is not new, and neither are those of a file that was renamed.
    pub fn since(
        &mut self,
        folder: &Path,
        revision: &str,
        paths: &[PathBuf],
        options: &OpenOptions,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Result<Verdict, Unreadable>>> {
        let baseline = Baseline::new(folder, revision, paths)?;
        let mut verdicts = self.folder(&baseline.current, options, progress);
        // That the paths hold no object at all is nothing new.
        verdicts.retain(|it| !it.as_ref().is_ok_and(|it| it.path == baseline.current.root()));
        // A loader's findings may come from the kernels of other files.
        let matters = |it: &&Verdict| self.has_loader() || !it.findings.is_empty();
        let files = verdicts.iter().flatten().filter(matters).map(|it| it.path.as_path());
        let (earlier, present_paths) = baseline.earlier(&BTreeSet::from_iter(files))?;

        let mut known = HashMap::<_, Vec<Finding>>::new();
        for verdict in self.afresh().folder(&earlier, options, |_, _| {}).into_iter().flatten() {
            let Some(path) = present_paths.get(&verdict.path) else { continue };
            known.entry((path.clone(), verdict.name)).or_default().extend(verdict.findings);
        }
        let lacking = earlier.unlisted();
        verdicts.retain_mut(|verdict| {
            let Ok(verdict) = verdict else { return true };
            if let Some(known) = known.get_mut(&(verdict.path.clone(), verdict.name.clone())) {
                drop_known(&mut verdict.findings, known);
            }
            !verdict.findings.is_empty() && lacking.iter().all(|it| it.path != verdict.path)
        });
        verdicts.extend(lacking.iter().cloned().map(Err));
        Ok(verdicts)
    }
}

/// Takes each of the `known` findings out of both lists, as far as `findings` has it.
fn drop_known(findings: &mut Vec<Finding>, known: &mut Vec<Finding>) {
    for is_alike in [Finding::eq, has_only_moved, is_no_more] {
        findings.retain(|finding| {
            let earlier = known.iter().position(|earlier| is_alike(earlier, finding));
            earlier.map(|index| known.remove(index)).is_none()
        });
    }
}

fn has_only_moved(old: &Finding, new: &Finding) -> bool {
    let is_same_rule = old.code == new.code && old.severity == new.severity;
    is_same_rule && without_positions(&old.message) == without_positions(&new.message)
}

/// For the finding that ends a long list.
fn is_no_more(old: &Finding, new: &Finding) -> bool {
    let counts = old.unlisted().zip(new.unlisted());
    old.code == new.code && counts.is_some_and(|(before, after)| after <= before)
}

/// The words of a message, but for offsets, and the numbers of lines, slots and instructions.
fn without_positions(message: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut is_position = false;
    for word in message.split(|it: char| !it.is_alphanumeric() && it != '_') {
        let is_numbered = is_position && word.starts_with(char::is_numeric);
        if !is_numbered && !word.starts_with("0x") {
            words.push(word);
        }
        is_position = ["at", "line", "slot", "offset", "position", "instruction"].contains(&word);
    }
    words
}
