//! One state of a file. An edit or a save gives a new one, so threads never see half of either.

use std::io;
use std::path::{Path, PathBuf};

use isakit::file::{Draft, Edited, FileKind, Gate, OpenOptions};
use isakit::native::text::assemble;
use isakit::printable;
use isakit::visa::Object;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::attribute;
use crate::entry::{Change, Entry, Finding, changes, findings};
use crate::gate::Options;
use crate::native::Choice;
use crate::problem::{Problem, Subject, refuse};

#[pyclass(frozen, module = "isakit._native")]
pub struct File {
    draft: Draft,
    subject: Subject,
    /// The path that was opened, whatever the working directory is by now.
    absolute_path: Option<PathBuf>,
    /// Counts the edits that changed which entries there are.
    epoch: usize,
}

/// How an entry is found again in a later state of its file.
#[derive(FromPyObject, IntoPyObject)]
enum Key {
    /// The epoch, and a position in the list of entries.
    Listed(usize, usize),
    /// The selector of an array or symbol that is not in that list.
    Unlisted(Vec<u8>),
}

/// The edited file, its new findings, the notes, and the warnings.
type Outcome = (File, Vec<Finding>, Vec<String>, Vec<String>);

#[pymethods]
impl File {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<Self> {
        let subject = Subject::new(Some(&path));
        let path = std::path::absolute(&path).unwrap_or(path);
        let draft = subject.call(py, || Ok(Draft::open(&path, &options(format)?)?))?;
        Ok(Self { draft, subject, absolute_path: Some(path), epoch: 0 })
    }

    #[staticmethod]
    fn parse(py: Python<'_>, data: PyBackedBytes, format: Option<&str>) -> PyResult<Self> {
        let subject = Subject::new(None);
        let draft = subject.call(py, || Ok(Draft::parse(data.to_vec(), &options(format)?)?))?;
        Ok(Self { draft, subject, absolute_path: None, epoch: 0 })
    }

    fn entry_keys(&self) -> Vec<Key> {
        (0..self.entries().len()).map(|position| Key::Listed(self.epoch, position)).collect()
    }

    fn find(&self, py: Python<'_>, selector: &[u8]) -> PyResult<Key> {
        let entry = self.subject.call(py, || Ok(self.draft.file().find(selector)?))?;
        Ok(self.key(entry).unwrap_or_else(|| Key::Unlisted(selector.to_vec())))
    }

    fn entry(&self, py: Python<'_>, key: Key) -> PyResult<Entry> {
        let entry = match key {
            Key::Listed(epoch, position) => {
                self.entries().get(position).filter(|_| epoch == self.epoch).ok_or_else(|| {
                    let stale = "an edit has changed which entries it has; get this one again";
                    self.subject.raise(py, Problem::Refused(stale.to_owned()))
                })
            }
            Key::Unlisted(name) => self.subject.call(py, || Ok(self.draft.file().find(name)?)),
        }?;
        let mut subject = self.subject.clone();
        if self.draft.file().kind() != FileKind::Bare {
            subject.label = format!("{}[{}]", subject.label, entry.selector());
        }
        Ok(Entry { entry: entry.clone(), subject })
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.subject.call(py, || Ok(self.draft.file().to_bytes()?))
    }

    /// What `check` finds in a file that has no entry.
    fn check_not_empty(&self) -> Vec<Finding> {
        findings(self.draft.file().require_entries().err().map(Into::into))
    }

    #[expect(clippy::type_complexity, reason = "Python takes it apart at once")]
    fn diff(
        &self,
        py: Python<'_>,
        new: &Self,
    ) -> PyResult<Vec<(Option<Key>, Option<Key>, Vec<Change>)>> {
        // Two files that hold nothing must not pass for equal.
        for file in [self, new] {
            file.subject.call(py, || Ok(file.draft.file().require_entries()?))?;
        }
        let pairs = self.subject.call(py, || Ok(self.draft.file().diff(new.draft.file())?))?;
        let pairs = pairs.into_iter().map(|pair| {
            let old = pair.old.and_then(|entry| self.key(entry));
            (old, pair.new.and_then(|entry| new.key(entry)), changes(pair.changes))
        });
        Ok(pairs.collect())
    }

    fn replace(
        &self,
        py: Python<'_>,
        key: Key,
        data: PyBackedBytes,
        options: Options,
    ) -> PyResult<Outcome> {
        let Entry { entry, subject } = self.entry(py, key)?;
        subject.call(py, || {
            let edited = options.gate()?.replace(self.draft.file(), &entry, data.to_vec())?;
            self.apply(edited, &subject)
        })
    }

    fn copy_member(
        &self,
        py: Python<'_>,
        key: Key,
        member: &str,
        other: &Entry,
        options: Options,
    ) -> PyResult<Outcome> {
        let Entry { entry, subject } = self.entry(py, key)?;
        subject.call(py, || {
            let (pack, notes) = entry.copy_member(member, &other.entry)?;
            let mut edited = options.gate()?.update(self.draft.file(), &entry, pack)?;
            edited.notes.splice(..0, notes);
            self.apply(edited, &subject)
        })
    }

    fn set_attribute(
        &self,
        py: Python<'_>,
        key: Key,
        kernel: Option<&[u8]>,
        name: &str,
        value: attribute::Value,
        options: Options,
    ) -> PyResult<Outcome> {
        let Entry { entry, subject } = self.entry(py, key)?;
        subject.call(py, || {
            let mut object: Object = entry.parse()?;
            let kernel = object.pick_kernel(kernel)?;
            attribute::set(&mut object.kernels[kernel].body, name, value)?;
            self.apply(options.gate()?.update(self.draft.file(), &entry, object)?, &subject)
        })
    }

    fn compile(
        &self,
        py: Python<'_>,
        key: Key,
        kernel: Option<&[u8]>,
        platform: &str,
        keep_others: bool,
        options: Options,
    ) -> PyResult<Outcome> {
        let Entry { entry, subject } = self.entry(py, key)?;
        subject.call(py, || {
            let gpu = platform.parse()?;
            let mut object: Object = entry.parse()?;
            let kernels = match kernel {
                Some(_) => object.pick_kernel(kernel).map(|index| index..index + 1)?,
                None => 0..object.kernels.len(),
            };
            let done = options.compiler()?.compile(&mut object, kernels, gpu, keep_others)?;
            let mut edited = options.gate()?.update(self.draft.file(), &entry, object)?;
            edited.compiled.extend(done);
            self.apply(edited, &subject)
        })
    }

    fn assemble_native(
        &self,
        py: Python<'_>,
        key: Key,
        text: &str,
        choice: Choice,
        options: Options,
    ) -> PyResult<Outcome> {
        let Entry { entry, subject } = self.entry(py, key)?;
        subject.call(py, || {
            let piece = choice.piece(&entry)?;
            let assembly = assemble(text, piece.generation()?).map_err(isakit::Error::from)?;
            let patched = piece.patch(text, &assembly)?;
            self.apply(options.gate()?.update(self.draft.file(), &entry, patched)?, &subject)
        })
    }

    fn is_at(&self, path: PathBuf) -> bool {
        let own = self.absolute_path.as_ref().and_then(|own| own.canonicalize().ok());
        own.is_some() && own == path.canonicalize().ok()
    }

    fn save(&self, py: Python<'_>) -> PyResult<Self> {
        let mut draft = self.draft.clone();
        if self.absolute_path.is_none() {
            return self.subject.call(py, || refuse("it did not come from a file; give a path"));
        }
        until_not_interrupted(py, &self.subject, || draft.save_with(log_waiting))?;
        Ok(self.with(draft))
    }

    /// Gives a warning for each thing that a forced copy leaves behind or destroys.
    fn save_copy(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<Vec<String>> {
        let gate = Gate::new().force(force);
        let save = || self.draft.save_copy(&path, &gate, log_waiting);
        until_not_interrupted(py, &Subject::new(Some(&path)), save)
    }
}

impl File {
    fn entries(&self) -> &[isakit::file::Entry] {
        self.draft.file().entries()
    }

    fn key(&self, entry: &isakit::file::Entry) -> Option<Key> {
        Some(Key::Listed(self.epoch, self.entries().element_offset(entry)?))
    }

    fn with(&self, draft: Draft) -> Self {
        let [old, new] = [&self.draft, &draft]
            .map(|draft| draft.file().entries().iter().map(|it| (it.format(), it.name())));
        let epoch = self.epoch + usize::from(old.ne(new));
        let (subject, absolute_path) = (self.subject.clone(), self.absolute_path.clone());
        Self { draft, subject, absolute_path, epoch }
    }

    fn apply(&self, edited: Edited, subject: &Subject) -> Result<Outcome, Problem> {
        let new_findings = edited.new_findings();
        // The errors are among what was forced.
        let mut warnings = edited.overruled.clone();
        warnings.extend(new_findings.iter().filter(|it| !it.is_error()).map(ToString::to_string));
        let warnings = warnings.iter().map(|text| format!("{}: {text}", subject.label)).collect();
        let headers = edited.headers.iter().flat_map(|it| header_notes(&it.path, &it.notes));
        let notes = edited.compiled.iter().chain(&edited.notes).cloned().chain(headers).collect();
        let mut draft = self.draft.clone();
        draft.apply(edited)?;
        Ok((self.with(draft), findings(new_findings), notes, warnings))
    }
}

pub fn options(format: Option<&str>) -> isakit::Result<OpenOptions> {
    Ok(match format {
        Some(name) => OpenOptions::new().format(name.parse()?),
        None => OpenOptions::new(),
    })
}

fn header_notes<'a>(path: &'a Path, notes: &'a [String]) -> impl Iterator<Item = String> + 'a {
    let name = printable(path.as_os_str().as_encoded_bytes());
    notes.iter().map(move |note| format!("in {name}, {note}"))
}

/// A signal ends the wait for a file's lock. As with Python's own calls, its handler runs, and the
/// wait goes on unless that raises an exception.
fn until_not_interrupted<T: Send>(
    py: Python<'_>,
    subject: &Subject,
    mut write: impl FnMut() -> isakit::Result<T> + Send,
) -> PyResult<T> {
    let is_interrupted =
        |code| io::Error::from_raw_os_error(code).kind() == io::ErrorKind::Interrupted;
    loop {
        match py.detach(&mut write) {
            Err(error) if error.raw_os_error().is_some_and(is_interrupted) => py.check_signals()?,
            written => return written.map_err(|error| subject.raise(py, error.into())),
        }
    }
}

fn log_waiting(locked: &Path) {
    // A broken handler of the log is no reason to give up a save.
    let _ = Python::attach(|py| -> PyResult<()> {
        let logger = py.import("logging")?.call_method1("getLogger", ("isakit",))?;
        logger.call_method1("warning", ("waiting for the lock on %s", locked))?;
        Ok(())
    });
}
