//! What `File` asks of a format.

use serde_json::Value;

use crate::container::View;
use crate::file::gate::Review;
use crate::file::{Description, Document, Entry, OpenOptions, Part};
use crate::{Blob, Change, Finding, Result};

/// Recognises, measures and describes the objects of one format.
pub(crate) trait Handler {
    /// Its name in `--format` and in JSON.
    fn name(&self) -> &'static str;

    /// Its name in a sentence.
    fn title(&self) -> &'static str {
        self.name()
    }

    /// The bytes that its objects start with, if they are rare enough to search a binary for.
    /// Without a signature, objects are found only as whole files, arrays and sized symbols.
    fn signature(&self) -> Option<&'static [u8]> {
        None
    }

    /// Whether `view` looks like one whole object, perhaps a damaged one. This must stay cheap.
    fn recognises(&self, view: View<'_>) -> bool;

    /// Smaller arrays and symbols are not worth reading to see whether they are its objects.
    fn smallest(&self) -> usize {
        128
    }

    /// The size of the object that `view` starts with, or why it has none. Other bytes may follow.
    /// `None` means that no object starts there.
    fn measure(&self, view: View<'_>, _start: Start) -> Option<Result<usize>> {
        (view.size() >= self.smallest() && self.recognises(view)).then(|| Ok(view.size()))
    }

    /// How many of the `bytes` of a new object go into a container, which has its own padding.
    /// `None` means that the object would not be found there again.
    fn stored_size(&self, bytes: &Blob, start: Start) -> Option<Result<usize>> {
        self.measure(View::of(bytes), start)
    }

    fn parse(&self, bytes: Blob, context: &Context<'_>) -> Result<Document>;

    /// Finds out whether an object is valid. If that takes parsing it, the document is returned too.
    fn open(&self, view: View<'_>, context: &Context<'_>) -> Result<(Summary, Option<Document>)>;

    /// As [`open`](Self::open), for a search, which keeps no document.
    fn summarise(&self, view: View<'_>, context: &Context<'_>) -> Result<Summary> {
        Ok(self.open(view, context)?.0)
    }

    /// The text of `info`, after a first line that is its headline.
    fn describe(&self, entry: &Entry) -> Result<Description>;

    /// The keys of `info --json` that are the format's own.
    fn keys(&self, entry: &Entry, warnings: &mut Vec<String>) -> Result<Value>;

    /// What `extract` writes.
    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()>;

    /// Checks an entry, which may take its neighbours into account.
    fn check(&self, entry: &Entry) -> Result<Vec<Finding>> {
        Ok(entry.document()?.check())
    }

    /// Checks a document that is to take the place of `old`.
    fn check_replacement(&self, _old: &Entry, new: &Document) -> Vec<Finding> {
        new.check()
    }

    /// Objects to what `check` cannot see: how `new` relates to `old`, if it replaces an entry.
    fn review(&self, _old: Option<&Entry>, _new: &Document, _review: &mut Review) {}

    fn outline(&self, entry: &Entry) -> Result<String> {
        Ok(entry.document()?.outline())
    }

    fn diff(&self, old: &Entry, new: &Entry) -> Result<Vec<Change>> {
        old.document()?.diff(&new.document()?)
    }

    /// A short description, shown when the entry has no name.
    fn hint(&self, entry: &Entry) -> Option<String> {
        entry.summary().map(str::to_owned)
    }

    /// What `diff` pairs an entry by, when neither its name nor its bytes have a match.
    fn identity(&self, _entry: &Entry) -> Option<Identity> {
        None
    }

    /// Advice for a document that is too large for its room.
    fn how_to_shrink(&self, _document: &Document) -> Option<String> {
        None
    }
}

/// Why an object is expected at the start of some bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// They are an array, so a signature is no accident.
    Known,
    /// A search of a binary led there, and code or text may hold a signature by chance.
    Searched,
}

/// What `scan` says of a valid object.
#[derive(Clone)]
pub(crate) struct Summary {
    pub text: String,
    pub version: Option<String>,
    /// Whether the object is text already, which `textconv` leaves as it is.
    pub is_text: bool,
}

impl Summary {
    pub fn new(text: String) -> Self {
        Self { text, version: None, is_text: false }
    }
}

/// What an object holds, in terms that survive a rebuild.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    /// Such as `kernel fill`.
    pub names: Vec<String>,
    /// What tells builds of the same kernels apart, such as their GPUs.
    pub variant: String,
}

/// What a parser needs to know of the file around an object.
pub(crate) struct Context<'a> {
    pub options: &'a OpenOptions,
    /// All the MessagePack of one file draws on this.
    pub values: std::cell::RefCell<crate::msgpack::Budget>,
    /// How much more the file's archives may unpack to.
    pub unpacked: std::cell::Cell<Option<u64>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a OpenOptions, file_size: usize) -> Self {
        Self {
            options,
            values: crate::msgpack::Budget::for_file(file_size).into(),
            unpacked: Some(crate::limits::kpack_unpacked(file_size as u64)).into(),
        }
    }
}
