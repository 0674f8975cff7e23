//! A new object, with what is known of where it came from.

use serde::{Deserialize, Serialize};

use super::findings::error_codes;
use super::linked_code::LinkedCode;
use crate::file::{Document, Format, Piece};
use crate::fingerprint::Fingerprint;
use crate::native::patch::Patch;
use crate::pack::Pack;
use crate::visa::CompiledFrom;
use crate::visa::text::Assembly;
use crate::{Finding, Result, json};

/// An object for the [`Gate`](super::Gate), from a document, from assembly text or from JSON.
///
/// Text and JSON tell more than their object does: whether they were changed at all, and what the
/// GEN binaries in them were compiled from.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub(super) document: Document,
    /// Whether it is an existing object in another notation.
    pub(super) is_untouched: bool,
    /// The code of each error in what it was made from.
    pub(super) known_errors: Vec<String>,
    /// What it was made from, where that has not been checked for errors yet.
    pub(super) sources: Vec<Document>,
    /// The positions of the kernels that have changed since their GEN binaries were compiled.
    pub(super) stale_kernels: Vec<usize>,
    /// Places where its text probably does not mean what its author meant.
    pub(super) hazards: Vec<String>,
    /// Whether it comes from assembly text, which need not mention all that an object has.
    pub(super) is_from_text: bool,
    /// What a person should know of how it was made.
    pub(super) notes: Vec<String>,
    /// Whether its native code comes from a compiler, so that nothing in it needs mending.
    pub(super) is_compiled: bool,
    /// The native code that was edited as text, and what became of it.
    pub(super) patch: Option<(Piece, Patch)>,
    /// The new patch pack of a code pack.
    pub(super) partner: Option<Pack>,
    /// The slots that bring their own link records and patch information.
    pub(super) settled: Vec<usize>,
}

/// What a dump records of its object, so that an edit of the JSON can be told from a conversion.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct DumpedFrom {
    hash: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compiled: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    linked: Vec<String>,
}

impl Proposal {
    /// Reads the JSON of [`Document::dump`], as `format` or else in the format that it states.
    pub fn from_json(json: &[u8], format: Option<Format>) -> Result<Self> {
        let document = match format {
            Some(format) => Document::from_json_as(json, format)?,
            None => Document::from_json(json)?,
        };
        // Dumps of release 1.1.0 have no record, and must build whatever their faults are.
        let Some(origin) = json::read_origin::<DumpedFrom>(json)? else {
            return Ok(Self::untouched(document));
        };
        if hash(&document)? == origin.hash {
            return Ok(Self::untouched(document));
        }
        let mut new = Self { known_errors: origin.errors, ..Self::from(document) };
        match &new.document {
            Document::Visa(object) => {
                new.stale_kernels = CompiledFrom(origin.compiled).stale_kernels(object);
            }
            Document::KernelPack(pack) => new.hazards = LinkedCode::moved_in(&origin.linked, pack),
            _ => {}
        }
        Ok(new)
    }

    /// Says that it was made from an object with these `findings`, whose errors are not its fault.
    pub fn inheriting(mut self, findings: &[Finding]) -> Self {
        self.known_errors.extend(error_codes(findings));
        self
    }

    /// As [`inheriting`](Self::inheriting) the errors of `source`, which is checked only if the
    /// new object has any.
    #[must_use]
    pub fn made_from(mut self, source: impl Into<Document>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// For a code pack, gives what its patch pack becomes. Both are written, or neither.
    #[must_use]
    pub(crate) fn with_partner(self, patches: Pack) -> Self {
        Self { partner: Some(patches), ..self }
    }

    /// For a code pack, says that the records about `slot` are already those of its new code.
    #[must_use]
    pub(crate) fn settled(mut self, slot: usize) -> Self {
        self.settled.push(slot);
        self
    }

    /// The object.
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(in crate::file) fn patched(document: Document, piece: Piece, patch: Patch) -> Self {
        Self { patch: Some((piece, patch)), ..Self::from(document) }
    }

    pub(in crate::file) fn compiled(
        document: Document,
        hazards: Vec<String>,
        notes: Vec<String>,
    ) -> Self {
        Self { is_compiled: true, hazards, notes, ..Self::from(document) }
    }

    pub(super) fn untouched(document: Document) -> Self {
        Self { is_untouched: true, ..Self::from(document) }
    }

    pub(super) fn knows(&self, error: &Finding) -> bool {
        self.known_errors.iter().any(|code| code == error.code)
    }
}

impl<T: Into<Document>> From<T> for Proposal {
    fn from(document: T) -> Self {
        Self {
            document: document.into(),
            is_untouched: false,
            known_errors: Vec::new(),
            sources: Vec::new(),
            stale_kernels: Vec::new(),
            hazards: Vec::new(),
            is_from_text: false,
            notes: Vec::new(),
            is_compiled: false,
            patch: None,
            partner: None,
            settled: Vec::new(),
        }
    }
}

impl From<Assembly> for Proposal {
    fn from(assembly: Assembly) -> Self {
        let hazards = assembly.hazards.iter().map(|it| format!("line {}: {}", it.line, it.message));
        Self {
            is_untouched: assembly.is_untouched,
            known_errors: assembly.known_errors,
            stale_kernels: assembly.stale_kernels,
            hazards: hazards.collect(),
            is_from_text: true,
            ..Self::from(assembly.object)
        }
    }
}

impl Document {
    /// The JSON of `isakit dump`: that of [`to_json`](Self::to_json), and a record by which
    /// [`Proposal::from_json`] sees what an edit of it has changed.
    pub fn dump(&self) -> Result<String> {
        let errors = error_codes(&super::Gate::errors_of(self));
        let mut origin = DumpedFrom { hash: hash(self)?, errors, ..DumpedFrom::default() };
        match self {
            Self::Visa(object) => origin.compiled = CompiledFrom::of(object).0,
            Self::KernelPack(pack) => origin.linked = LinkedCode::record(pack),
            _ => {}
        }
        Ok(json::with_origin(self.to_json(), &origin))
    }
}

fn hash(document: &Document) -> Result<String> {
    Ok(Fingerprint::of_bulk(&document.to_bytes()?).to_string())
}
