//! What a file and all its entries share.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::OpenOptions;
use super::search::Found;
use crate::container::c_source::{Header, Lengths, Source};
use crate::container::{Storage, View};
use crate::{Error, Name, Result, limits};

/// The bounds let a `File` cross threads and `catch_unwind`.
pub(super) type SharedStorage = Box<dyn Storage + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(super) struct Origin {
    pub storage: SharedStorage,
    pub path: Option<PathBuf>,
    pub options: OpenOptions,
    /// What the search found, so that an entry can look at the others.
    pub found: OnceLock<Vec<Arc<Found>>>,
    /// For a source. Reading its headers can wait until an entry is checked or replaced.
    pub declarations: OnceLock<Declarations>,
}

/// What a source and its headers say about the lengths of its arrays.
pub(super) struct Declarations {
    pub headers: Vec<(PathBuf, Header)>,
    pub lengths: Lengths,
}

impl Origin {
    pub fn view(&self) -> View<'_> {
        View::of(&*self.storage)
    }

    /// The path at which the file can be replaced.
    pub fn plain_path(&self) -> Result<&Path> {
        let path = self.path.as_deref().filter(|path| crate::fs::is_plain_file(path));
        path.ok_or_else(|| Error::refused("only a plain file can be changed in place"))
    }

    pub fn declarations(&self, source: &Source) -> &Declarations {
        self.declarations.get_or_init(|| {
            let mut headers: Vec<(PathBuf, Header)> = Vec::new();
            for (path, header) in source.includes.iter().filter_map(|name| self.header(name)) {
                if headers.len() == limits::C_HEADERS {
                    break;
                }
                headers.push((path, header));
            }
            let lengths = Lengths::new(source, headers.iter().map(|(_, header)| header));
            Declarations { headers, lengths }
        })
    }

    /// The header that `#include "name"` means, if it lies in the source's own folder.
    fn header(&self, name: &Name) -> Option<(PathBuf, Header)> {
        let source = self.path.as_ref()?;
        let file_name = str::from_utf8(name).ok()?.trim_start_matches("./");
        let path = source.with_file_name(file_name);
        let is_beside = !file_name.contains(['/', '\\', ':']);
        let is_header = is_beside
            && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= limits::C_HEADER_SIZE)
            && !same_file::is_same_file(source, &path).ok()?;
        let text = match self.options.unsaved_headers.iter().find(|header| header.path == path) {
            Some(unsaved) => unsaved.bytes.clone().into(),
            None => is_header.then(|| crate::fs::read(&path).ok())??,
        };
        Some((path, Header { name: file_name.into(), text }))
    }
}
