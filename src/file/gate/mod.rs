//! The gate that every changed object passes on its way to a file.

pub(super) mod code;
mod findings;
mod follow;
mod interface;
mod linked_code;
mod overwrite;
mod proposal;
mod review;
pub(super) mod visa;

pub(super) use self::findings::brought_in;
pub(super) use self::follow::Followers;
pub use self::overwrite::Inventory;
pub use self::proposal::Proposal;
pub(super) use self::review::Review;
use super::{Document, Edited, Entry, File, HeaderUpdate};
use crate::text::printable_path;
use crate::visa::compile::Compiler;
use crate::zebin::Program;
use crate::{Blob, Finding, Result};

/// Makes edits, and refuses those that would end in a broken file.
///
/// An edit is refused if it would:
///
/// - bring in an error that `check` finds, or put what is not code where code was;
/// - leave a GEN binary that was compiled from other instructions, inputs or declarations;
/// - move native code under a recorded position that cannot [follow](crate::native::patch);
/// - give a raw kernel the code of a zebin or a source that has another interface;
/// - leave a size or a length wrong in a source;
/// - drop a kernel or a GEN binary only because some text does not mention it;
/// - take a whole file for native code that is none;
/// - as a copy, take the place of hand-written code, or of a file with other objects.
///
/// [`File::update`] and [`File::replace`] use the default gate.
///
/// ```
/// use isakit::file::{File, Gate};
/// use isakit::visa::Object;
///
/// let file = File::open("corpora/samples/sum_skl.isa")?;
/// let entry = file.only()?;
/// let mut object: Object = entry.parse()?;
/// object.kernels[0].inputs[0].offset += 512;
/// assert!(file.update(entry, object.clone(), None).is_err());
///
/// let edited = Gate::new().force(true).update(&file, entry, object)?;
/// assert!(edited.overruled[0].contains("stale"));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub(super) capacity: Option<usize>,
    force: bool,
    compiler: Option<Compiler>,
}

/// An object that has passed the gate, to be a file of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Created {
    /// The object.
    pub bytes: Vec<u8>,
    /// A line for each GEN binary that was compiled again.
    pub compiled: Vec<String>,
    /// What it would have been refused for, had it not been forced.
    pub overruled: Vec<String>,
    /// The errors that it shares with what it was made from.
    pub inherited: Vec<Finding>,
}

impl Gate {
    /// A gate that refuses every harmful edit.
    pub fn new() -> Self {
        Self::default()
    }

    /// The room of an object in a binary where no symbol gives it. An edit is refused if that room
    /// is not empty.
    pub fn capacity(mut self, capacity: Option<usize>) -> Self {
        self.capacity = capacity;
        self
    }

    /// Lets a harmful edit through. What cannot be written at all is still an error.
    pub fn force(mut self, force: bool) -> Self {
        self.force = force;
        self
    }

    /// Compiles each kernel whose GEN binary would be stale, for the platforms that it had.
    pub fn compiler(mut self, compiler: Option<Compiler>) -> Self {
        self.compiler = compiler;
        self
    }

    /// The errors that `document` has already, its loader's too. An object that is made from it
    /// may [inherit](Proposal::inheriting) them.
    pub fn errors_of(document: &Document) -> Vec<Finding> {
        with_loader_errors(document, &document.check())
    }

    /// Whether it lets a harmful edit through.
    pub fn is_forced(&self) -> bool {
        self.force
    }

    /// As [`File::update`].
    pub fn update(&self, file: &File, entry: &Entry, new: impl Into<Proposal>) -> Result<Edited> {
        let mut new = new.into();
        if new.document.format() != entry.format() {
            return Err(new.document.is_not(entry.format()));
        }
        let mut review = self.prepare(Some(entry), &mut new)?;
        let followers = follow::follow(entry, &mut new, &mut review)?;
        let bytes = new.document.to_bytes()?;
        file.put(entry, bytes.into(), new.document, &followers, self, review)
    }

    /// As [`File::replace`].
    pub fn replace(&self, file: &File, entry: &Entry, bytes: impl Into<Blob>) -> Result<Edited> {
        self.put_bytes(file, entry, bytes.into(), None)
    }

    /// As [`replace`](Self::replace), with the object of an `other` entry. If both are raw kernels
    /// in sources, these must state the same interface.
    pub fn copy(&self, file: &File, entry: &Entry, other: &Entry) -> Result<Edited> {
        other.ensure_valid()?;
        let bytes = other.bytes()?;
        let is_same = entry.with_view(|view| view.equals(&bytes))?;
        self.put_bytes(file, entry, bytes, Some(other).filter(|_| !is_same))
    }

    /// `donor` is the entry that `bytes` come from.
    fn put_bytes(
        &self,
        file: &File,
        entry: &Entry,
        mut bytes: Blob,
        donor: Option<&Entry>,
    ) -> Result<Edited> {
        if Program::recognises(&bytes) && entry.is_raw_kernel() {
            let compiled = entry.with_compiled_code(&Program::parse(bytes)?, None)?;
            return self.update(file, entry, compiled);
        }
        let document = entry.format().handler().parse(bytes.clone(), &entry.context())?;
        let mut new = Proposal::untouched(document);
        let mut review = self.prepare(Some(entry), &mut new)?;
        let followers = follow::follow(entry, &mut new, &mut review)?;
        if let Some(donor) = donor {
            interface::review(entry, donor, followers.entry_offset, &mut review);
        }
        if !review.compiled.is_empty() || followers.has_changed_document {
            bytes = new.document.to_bytes()?.into();
        }
        file.put(entry, bytes, new.document, &followers, self, review)
    }

    /// The bytes of an object that takes the place of none. Untouched text or JSON passes whatever
    /// its faults are, since converting it is no edit.
    pub fn create(&self, new: impl Into<Proposal>) -> Result<Created> {
        let mut new = new.into();
        let mut review = self.prepare(None, &mut new)?;
        let mut inherited = new.document.check();
        if !new.sources.is_empty() && !with_loader_errors(&new.document, &inherited).is_empty() {
            for source in std::mem::take(&mut new.sources) {
                new = new.inheriting(&Self::errors_of(&source));
            }
        }
        if !new.is_untouched {
            review.inspect(None, &new.document, &findings::beyond(&inherited, &new.known_errors));
            if let Document::Visa(object) = &new.document {
                visa::review_loading(object, &new.known_errors, &mut review);
            }
        }
        inherited.retain(|it| it.is_error() && (new.is_untouched || new.knows(it)));
        let bytes = new.document.to_bytes()?;
        let compiled = std::mem::take(&mut review.compiled);
        Ok(Created { bytes, compiled, overruled: self.decide(review)?, inherited })
    }

    /// Decides whether an edit of `file` may be saved as a copy, which leaves its `headers` as they
    /// are, and takes the place of what is `replaced`. Returns what was overruled.
    pub fn allow_copy(
        &self,
        file: &File,
        headers: &[HeaderUpdate],
        replaced: Option<&Inventory>,
    ) -> Result<Vec<String>> {
        let mut review = Review::default();
        // An edit changes neither the kind of a file nor the names in it.
        if let Some(loss) = replaced.and_then(|old| old.loss_to(Some(&Inventory::of(file)))) {
            review.object(format!("{loss}; edit that file in place, or remove it first"));
        }
        for header in headers {
            let name = printable_path(&header.path);
            let notes = header.notes.join("; ");
            review.object(format!(
                "{name} must change too; only an edit in place does that, and would report \"{notes}\""
            ));
        }
        self.decide(review)
    }

    /// Completes `new`, and starts its review with what only its history shows.
    fn prepare(&self, old: Option<&Entry>, new: &mut Proposal) -> Result<Review> {
        let mut review = Review::default();
        review.settled.clone_from(&new.settled);
        review.notes.append(&mut new.notes);
        for hazard in new.hazards.drain(..) {
            review.object(hazard);
        }
        if matches!(new.document, Document::Visa(_)) {
            let old = old.and_then(|entry| entry.parse().ok());
            visa::prepare(old.as_ref(), new, self.compiler.as_ref(), &mut review)?;
        }
        Ok(review)
    }

    /// The refusal, or else the objections that were overruled.
    pub(super) fn decide(&self, review: Review) -> Result<Vec<String>> {
        match review.refusal() {
            Some(refusal) if !self.force => Err(refusal),
            _ => Ok(review.lines()),
        }
    }
}

/// The errors among the `findings` of `document`, and those that its loader would meet.
fn with_loader_errors(document: &Document, findings: &[Finding]) -> Vec<Finding> {
    let mut errors = findings.to_vec();
    if let Document::Visa(object) = document {
        errors.extend(visa::loader_findings(object));
    }
    errors.retain(Finding::is_error);
    errors
}
