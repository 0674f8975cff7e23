//! The content of a file after an edit.

use std::fmt::{self, Debug};
use std::io::{self, Write};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::c_source::{NewText, Source};
use crate::Blob;

/// The whole of an edited file. It dereferences to its bytes, and converts to a `Vec<u8>` or a [`Blob`].
///
/// A C source is many times the size of its objects, so its text is made only when it is needed.
/// [`write_to`](Self::write_to) never holds all of it.
#[derive(Clone, Default)]
pub struct EditedBytes {
    whole: OnceLock<Vec<u8>>,
    pending: Option<PendingSource>,
}

#[derive(Clone)]
struct PendingSource {
    source: Arc<Source>,
    object: Vec<u8>,
    text: NewText,
}

impl EditedBytes {
    pub(crate) fn whole(bytes: Vec<u8>) -> Self {
        Self { whole: bytes.into(), pending: None }
    }

    pub(super) fn source(source: Arc<Source>, object: Vec<u8>, text: NewText) -> Self {
        Self { whole: OnceLock::new(), pending: Some(PendingSource { source, object, text }) }
    }

    /// Writes the file to `out`.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match (self.whole.get(), &self.pending) {
            (None, Some(PendingSource { source, object, text })) => text.write(source, object, out),
            _ => out.write_all(self),
        }
    }

    fn render(&self) -> Vec<u8> {
        self.pending.as_ref().map_or_else(Vec::new, |it| it.text.to_vec(&it.source, &it.object))
    }
}

impl Deref for EditedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.whole.get_or_init(|| self.render())
    }
}

impl AsRef<[u8]> for EditedBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<EditedBytes> for Vec<u8> {
    fn from(mut bytes: EditedBytes) -> Self {
        bytes.whole.take().unwrap_or_else(|| bytes.render())
    }
}

impl From<EditedBytes> for Blob {
    fn from(bytes: EditedBytes) -> Self {
        Vec::from(bytes).into()
    }
}

impl Debug for EditedBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EditedBytes").finish_non_exhaustive()
    }
}
