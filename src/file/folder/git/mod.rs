//! Revisions of a git repository as folders.

mod repository;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use self::repository::{Repository, Tree};
use self::snapshot::Snapshot;
use super::open::is_source;
use super::{Folder, Unreadable};
use crate::container::c_source::{self, Source, stem};
use crate::text::printable_path;
use crate::{Error, Result};

impl Folder {
    /// The files that a commit changes, before and after it, to [compare](Self::diff).
    ///
    /// `revision` is one commit, which is held against its first parent, `A..B` or `A...B`, in the
    /// git work tree around `folder`. If there are `paths`, which count from `folder`, only the files
    /// at or below them are taken. Each is read with the headers and patch packs of its own revision.
    /// One that the history lacks is [`unlisted`](Self::unlisted).
    pub fn of_commit(folder: &Path, revision: &str, paths: &[PathBuf]) -> Result<[Self; 2]> {
        let repository = Repository::around(folder)?;
        let commits = repository.ends(revision)?;
        let mut trees = [Tree::new(), Tree::new()];
        for (tree, commit) in trees.iter_mut().zip(&commits) {
            if let Some(commit) = commit {
                *tree = repository.tree(commit)?;
            }
        }
        let commits = commits.map(Option::unwrap_or_default);
        let all = trees.iter().flat_map(Tree::keys);
        let chosen = choose(&repository, paths, all.clone())?;
        let changed = BTreeSet::from_iter(all.filter(|it| trees[0].get(*it) != trees[1].get(*it)));

        let mut snapshots =
            [Snapshot::new(&repository, &trees[0])?, Snapshot::new(&repository, &trees[1])?];
        let mut files = BTreeSet::new();
        let mut lacking = Vec::new();
        for &path in changed.intersection(&chosen) {
            match add_both(&mut snapshots, &trees, path)? {
                Some(side) => lacking.push(snapshots[side].lacking(path, &commits[side])),
                None => _ = files.insert(path.clone()),
            }
        }
        let mut includable = Vec::new();
        for &path in changed.iter().filter(|it| trees[0].contains_key(**it)) {
            if may_be_included(path) && may_change_includers(&mut snapshots, path)? {
                includable.push(path.as_path());
            }
        }
        let unchanged = Vec::from_iter(chosen.difference(&changed).map(|path| path.as_path()));
        let mut affected = includers(&repository, &commits[1], &includable, &unchanged);
        let stems = resized_elsewhere(&snapshots, &files);
        if !stems.is_empty() {
            for path in trees[1].keys().filter(|it| is_source(it) && !changed.contains(it)) {
                if snapshots[1].may_define(path, &stems)? {
                    affected.push(path.clone());
                }
            }
        }
        for path in affected {
            if add_both(&mut snapshots, &trees, &path)?.is_none() {
                files.insert(path);
            }
        }
        let [old, mut new] = snapshots.map(|snapshot| snapshot.into_folder(&files));
        new.unlisted = lacking;
        Ok([old, new])
    }
}

/// The work tree, and what its files were at some commit.
pub(in crate::file) struct Baseline {
    repository: Repository,
    commit: String,
    /// The chosen files of the work tree, without those that git ignores.
    pub current: Folder,
}

impl Baseline {
    pub fn new(folder: &Path, revision: &str, paths: &[PathBuf]) -> Result<Self> {
        let repository = Repository::around(folder)?;
        let commit = repository.commit(revision)?;
        let files = repository.working_files()?;
        let mut chosen = choose(&repository, paths, files.iter())?;
        chosen.retain(|path| {
            let path = repository.root.join(path);
            !path.is_dir() && path.symlink_metadata().is_ok()
        });
        let current = Folder { shown_root: PathBuf::new(), ..Folder::of(&repository.root, chosen) };
        Ok(Self { repository, commit, current })
    }

    /// Those of `files` that the commit had, and for each of its paths the present one.
    pub fn earlier(&self, files: &BTreeSet<&Path>) -> Result<(Folder, BTreeMap<PathBuf, PathBuf>)> {
        let tree = self.repository.tree(&self.commit)?;
        let mut old_paths = BTreeMap::new();
        if files.iter().any(|&path| !tree.contains_key(path)) {
            old_paths = self.repository.old_paths(&self.commit);
        }
        let mut snapshot = Snapshot::new(&self.repository, &tree)?;
        let mut present_paths = BTreeMap::new();
        let mut lacking = Vec::new();
        for &path in files {
            let old = old_paths.get(path).map_or(path, PathBuf::as_path);
            if !tree.contains_key(old) {
                continue;
            }
            if snapshot.add(old)? {
                present_paths.insert(old.to_owned(), path.to_owned());
            } else {
                lacking
                    .push(Unreadable { path: path.into(), ..snapshot.lacking(old, &self.commit) });
            }
        }
        let folder = Folder { unlisted: lacking, ..snapshot.into_folder(present_paths.keys()) };
        Ok((folder, present_paths))
    }
}

/// If `copy` is a temporary file of git's, the first file of its name in the work tree around `folder`.
pub(in crate::file) fn original_of(copy: &Path, folder: &Path) -> Option<PathBuf> {
    let parent = copy.parent()?;
    let mut name = copy.file_name()?.to_str()?;
    // Git once put six random letters before the name, and now makes a folder.
    if !parent.file_name()?.as_encoded_bytes().starts_with(b"git-blob-") {
        name = name.get(6..)?.strip_prefix('_').filter(|_| parent == std::env::temp_dir())?;
    }
    let repository = Repository::around(folder).ok()?;
    let files = repository.working_files().ok()?;
    Some(repository.root.join(files.iter().find(|path| path.ends_with(name))?))
}

/// Those of `files` that are at or below one of `paths`, or all. A mistyped path must not pass.
fn choose<'a>(
    repository: &Repository,
    paths: &[PathBuf],
    files: impl Iterator<Item = &'a PathBuf> + Clone,
) -> Result<BTreeSet<&'a PathBuf>> {
    if paths.is_empty() {
        return Ok(files.collect());
    }
    let mut chosen = BTreeSet::new();
    for path in paths {
        let start = repository.locate(path)?;
        let mut below = files.clone().filter(|file| file.starts_with(&start)).peekable();
        if below.peek().is_none() {
            return Err(Error::not_found(format!("git has no file at {}", printable_path(path))));
        }
        chosen.extend(below);
    }
    Ok(chosen)
}

/// Gives the side that should have the file and lacks it, if there is one.
fn add_both(
    snapshots: &mut [Snapshot<'_>; 2],
    trees: &[Tree; 2],
    path: &Path,
) -> Result<Option<usize>> {
    for (side, snapshot) in snapshots.iter_mut().enumerate() {
        if trees[side].contains_key(path) && !snapshot.add(path)? {
            return Ok(Some(side));
        }
    }
    Ok(None)
}

/// The stems of the sizes that changed in `files`, but for those whose arrays are there too.
fn resized_elsewhere(snapshots: &[Snapshot<'_>; 2], files: &BTreeSet<PathBuf>) -> HashSet<String> {
    let mut resized = HashSet::new();
    let mut defined = HashSet::new();
    for path in files.iter().filter(|path| is_source(path)) {
        let [old, new] =
            snapshots.each_ref().map(|snapshot| Source::read_header(&snapshot.text(path)));
        resized.extend(c_source::resized(&old, &new).into_iter().map(|size| size.stem));
        defined.extend(new.arrays.iter().map(|array| stem(&array.name)));
    }
    &resized - &defined
}

fn may_be_included(path: &Path) -> bool {
    let extension = super::open::extension(path);
    !["c", "cc", "cpp", "cxx", "cmake", "md", "txt", ""].contains(&extension.as_str())
}

/// Whether a change to `path` may be one to an array's values or its size. Searching for what
/// includes a file is slow, and most headers change in other ways.
fn may_change_includers(snapshots: &mut [Snapshot<'_>; 2], path: &Path) -> Result<bool> {
    for snapshot in snapshots.iter_mut() {
        snapshot.add(path)?;
    }
    let [old, new] = snapshots.each_ref().map(|snapshot| snapshot.text(path));
    Ok(!is_source(path)
        || differ_in_values_or_sizes(&old, &new)
        || c_source::redefines_a_constant(&Source::read_header(&old), &Source::read_header(&new)))
}

/// Whether a line came or went that may hold an array's values or its size.
fn differ_in_values_or_sizes(old: &[u8], new: &[u8]) -> bool {
    let texts = [old, new].map(|text| String::from_utf8_lossy(text).to_ascii_lowercase());
    let [old, new] = texts.each_ref().map(|text| HashSet::<&str>::from_iter(text.lines()));
    old.symmetric_difference(&new).any(|line| {
        let is_values = line.trim_start_matches([' ', '\t', '{']).starts_with(char::is_numeric);
        let is_size = ["size", "sz", "len", "["].iter().any(|word| line.contains(word));
        is_values || is_size && line.contains(char::is_numeric)
    })
}

/// Those of the `unchanged` sources that name one of `files`, and lie near it: in a folder above it,
/// in its own, or in one beside that.
fn includers(
    repository: &Repository,
    commit: &str,
    files: &[&Path],
    unchanged: &[&Path],
) -> Vec<PathBuf> {
    let above = HashSet::<&Path>::from_iter(files.iter().flat_map(|file| file.ancestors().skip(1)));
    let parents = HashSet::<&Path>::from_iter(files.iter().filter_map(|it| it.parent()?.parent()));
    let is_near = |source: &&Path| {
        let Some(folder) = source.parent() else { return false };
        above.contains(folder) || folder.parent().is_some_and(|it| parents.contains(it))
    };
    let near = Vec::from_iter(unchanged.iter().copied().filter(|it| is_near(it) && is_source(it)));
    let names = Vec::from_iter(files.iter().filter_map(|file| file.file_name()));
    repository.mentioning(commit, &names, &near)
}
