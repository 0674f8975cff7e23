//! A few files of one revision in a temporary folder, with the files that they are read with.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::repository::{Blobs, Item, ItemKind, Repository, Tree, normalised, path_of};
use crate::container::c_source::array_stems;
use crate::file::folder::includes::{included_names, text_of};
use crate::file::folder::open::is_source;
use crate::file::{Folder, Unreadable};
use crate::{Error, Result, limits};

pub(super) struct Snapshot<'a> {
    tree: &'a Tree,
    blobs: Blobs,
    folder: TempDir,
    /// For each file that was asked for, whether it could be written.
    written: HashMap<PathBuf, bool>,
    /// The sources of the revision, by what a pack's source shares with its header and its partner.
    families: HashMap<&'a [u8], Vec<&'a Path>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(repository: &Repository, tree: &'a Tree) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("isakit-").tempdir().map_err(Error::io)?;
        // The search for a header of names ends here, as at the top of a work tree.
        fs::create_dir(folder.path().join(".git")).map_err(Error::io)?;
        let mut families = HashMap::<_, Vec<_>>::new();
        for path in tree.keys().filter(|path| is_source(path)) {
            families.entry(family(path)).or_default().push(path.as_path());
        }
        let blobs = repository.blobs();
        Ok(Self { tree, blobs, folder, written: HashMap::new(), families })
    }

    /// Writes the file at `path` and what it is read with. Says whether the history has it.
    pub fn add(&mut self, path: &Path) -> Result<bool> {
        let mut waiting = vec![path.to_owned()];
        if is_source(path) {
            for name in [family(path), NAMES] {
                waiting.extend(self.families.get(name).into_iter().flatten().map(PathBuf::from));
            }
        }
        while let Some(path) = waiting.pop() {
            if self.written.contains_key(&path) {
                continue;
            }
            let is_written = self.write(&path)?;
            waiting.extend(self.includes(&path));
            self.written.insert(path, is_written);
        }
        Ok(self.written[path])
    }

    /// The text of a file that was added. Of any other, or a huge one, nothing.
    pub fn text(&self, path: &Path) -> crate::Blob {
        text_of(&self.folder.path().join(path))
    }

    /// Whether a file, which need not have been added, may define an array with one of `stems`.
    pub fn may_define(&mut self, path: &Path, stems: &HashSet<String>) -> Result<bool> {
        let Some(item) = self.content(path)? else { return Ok(false) };
        let mut text = Vec::new();
        self.blobs.copy(&item.id, &mut text)?;
        Ok(array_stems(&text).any(|stem| stems.contains(&stem)))
    }

    fn includes(&self, path: &Path) -> Vec<PathBuf> {
        let text = if is_plain(path) { self.text(path) } else { Default::default() };
        let paths = included_names(&text).map(|name| path.with_file_name(name.replace('\\', "/")));
        paths.filter_map(|it| normalised(&it)).filter(|it| self.tree.contains_key(it)).collect()
    }

    fn write(&mut self, path: &Path) -> Result<bool> {
        let item = self.content(path)?.filter(|_| is_plain(path));
        let Some(item) = item else { return Ok(false) };
        let place = self.folder.path().join(path);
        fs::create_dir_all(place.with_file_name("")).map_err(Error::io)?;
        let mut file = fs::File::create_new(&place).map_err(Error::io)?;
        let is_written = self.blobs.copy(&item.id, &mut file)?;
        if !is_written {
            fs::remove_file(&place).map_err(Error::io)?;
        }
        Ok(is_written)
    }

    /// The file at `path`, or the one of this revision that it links to. No link is ever written.
    fn content(&mut self, path: &Path) -> Result<Option<&'a Item>> {
        let mut path = path.to_owned();
        for _ in 0..limits::LINKED_VISITS {
            let Some(item) = self.tree.get(&path) else { break };
            if item.kind != ItemKind::Link {
                return Ok(Some(item).filter(|item| item.kind == ItemKind::File));
            }
            let mut target = Vec::new();
            self.blobs.copy(&item.id, &mut target)?;
            path = normalised(&path.with_file_name(path_of(&target))).unwrap_or_default();
        }
        Ok(None)
    }

    /// Why a file could not be added.
    pub fn lacking(&self, path: &Path, commit: &str) -> Unreadable {
        let cause = match self.tree.get(path).map(|item| item.kind) {
            Some(ItemKind::Submodule) => "it is a submodule",
            Some(ItemKind::Link) => "it is a link to no file of the repository",
            _ => "this clone lacks its content",
        };
        let error = Error::not_found(format!("it is not compared: at {commit:.9}, {cause}"));
        Unreadable { path: path.to_owned(), error }
    }

    /// A folder with those of `files` that the revision has.
    pub fn into_folder<'p>(self, files: impl IntoIterator<Item = &'p PathBuf>) -> Folder {
        let files = files.into_iter().filter(|path| self.tree.contains_key(*path));
        let folder = Folder::of(self.folder.path(), files);
        Folder { shown_root: PathBuf::new(), _temporary: Some(Arc::new(self.folder)), ..folder }
    }
}

/// The family of all headers of names.
const NAMES: &[u8] = b"krnheader";

fn family(path: &Path) -> &[u8] {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    if stem.ends_with(NAMES) {
        return NAMES;
    }
    stem.strip_suffix(b"_cmfcpatch").or(stem.strip_suffix(b"_cmfc")).unwrap_or(stem)
}

/// Whether it stays below the folder. A forged commit can hold any path.
fn is_plain(path: &Path) -> bool {
    path.components().all(|it| matches!(it, Component::Normal(name) if name != ".git"))
}
