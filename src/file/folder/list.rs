//! Lists the files of a folder on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Folder, Unreadable};
use crate::{Error, Result, limits};

/// What a listing does with a symbolic link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// Leaves it out, so that each file appears once.
    Skip,
    /// Takes it for what it leads to, unless that is a folder around it. One that leads nowhere is
    /// a file that cannot be read.
    Follow,
}

impl Folder {
    /// The files under `root`, without git's own.
    pub fn list(root: impl Into<PathBuf>, links: Links) -> Self {
        let folder = Self::of(root, Vec::<PathBuf>::new());
        let root = folder.root.clone();
        let mut listing = Listing {
            folder,
            files: Vec::new(),
            links,
            visits: HashMap::new(),
            link_folders: Vec::new(),
        };
        match root.read_dir() {
            Ok(_) => listing.walk(&root),
            Err(error) => {
                listing.folder.unlisted.push(Unreadable { path: root, error: Error::io(error) })
            }
        }
        Self { files: listing.files.into_iter().collect(), ..listing.folder }
    }
}

struct Listing {
    folder: Folder,
    /// They come in order, so making the set at the end takes few comparisons.
    files: Vec<PathBuf>,
    links: Links,
    /// How often links have led to each folder.
    visits: HashMap<PathBuf, usize>,
    /// The real folders of the links that are being followed.
    link_folders: Vec<PathBuf>,
}

impl Listing {
    fn walk(&mut self, start: &Path) {
        let walk = WalkDir::new(start).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
            match entry {
                Ok(entry) if entry.path_is_symlink() => self.add_link(entry.path()),
                Ok(entry) if entry.file_type().is_file() => self.add_file(entry.path()),
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(start).to_owned();
                    let cause = error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into());
                    self.folder.unlisted.push(Unreadable { path, error: Error::io(cause) });
                }
            }
        }
    }

    fn add_file(&mut self, path: &Path) {
        self.files.extend(path.strip_prefix(&self.folder.root).map(Path::to_owned));
    }

    fn add_link(&mut self, link: &Path) {
        if self.links == Links::Skip {
            return;
        }
        if link.is_file() || !link.exists() {
            self.add_file(link);
        } else if link.is_dir()
            && let Err(error) = self.enter(link)
        {
            self.folder.unlisted.push(Unreadable { path: link.to_owned(), error });
        }
    }

    fn enter(&mut self, link: &Path) -> Result<()> {
        let target = link.canonicalize().map_err(Error::io)?;
        let around = link.with_file_name(".").canonicalize().map_err(Error::io)?;
        if self.link_folders.iter().chain([&around]).any(|folder| folder.starts_with(&target)) {
            return Ok(());
        }
        let visits = self.visits.entry(target).or_default();
        *visits += 1;
        if *visits > limits::LINKED_VISITS {
            let most = limits::LINKED_VISITS;
            return Err(Error::does_not_fit(format_args!(
                "links lead here more than {most} times"
            )));
        }
        self.link_folders.push(around);
        self.walk(link);
        self.link_folders.pop();
        Ok(())
    }
}
