//! What a file and all its entries share.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::OpenOptions;
use super::search::{Found, Includes};
use crate::container::c_source::{Lengths, Source};
use crate::container::{Storage, View};
use crate::{Error, Result};

/// The bounds let a `File` cross threads and `catch_unwind`.
pub(super) type SharedStorage = Box<dyn Storage + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(super) struct Origin {
    pub storage: SharedStorage,
    pub path: Option<PathBuf>,
    pub real_path: OnceLock<Option<PathBuf>>,
    pub options: OpenOptions,
    /// What the search found, so that an entry can look at the others.
    pub found: OnceLock<Vec<Arc<Found>>>,
    /// For a source. Reading its headers can wait until an entry is checked or replaced.
    pub lengths: OnceLock<Lengths>,
}

impl Origin {
    pub fn view(&self) -> View<'_> {
        View::of(&*self.storage)
    }

    /// Its path without links.
    pub fn real_path(&self) -> Option<&Path> {
        self.real_path.get_or_init(|| self.path.as_ref()?.canonicalize().ok()).as_deref()
    }

    /// The path at which the file can be replaced.
    pub fn plain_path(&self) -> Result<&Path> {
        let path = self.path.as_deref().filter(|path| crate::fs::is_plain_file(path));
        path.ok_or_else(|| Error::refused("only a plain file can be changed in place"))
    }

    /// What the source and its headers say about the lengths of its arrays.
    pub fn lengths(&self, source: &Arc<Source>) -> &Lengths {
        self.lengths.get_or_init(|| Includes(self).lengths(source))
    }
}
