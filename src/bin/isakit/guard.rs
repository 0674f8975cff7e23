//! The one check that keeps a command from destroying its input, or a source or library.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use isakit::Name;
use isakit::file::{File, FileKind, Format, GeneratedFile};
use same_file::Handle;

use crate::input::{is_standard_stream, label};
use crate::text::counted;
use crate::ui::shell_word;

/// Every file that the command has read. They are recorded as they are opened, so that no command
/// can forget one.
fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note_input(path: &Path) {
    inputs().push(path.to_owned());
}

/// Lets the result replace an input, because it is a new version of that input.
pub fn allow_replacing(path: &Path) {
    let mut inputs = inputs();
    if let Some(position) = inputs.iter().rposition(|input| input == path) {
        inputs.remove(position);
    }
}

/// Whether `input`, which may be standard input, is the plain file `output`.
pub fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = || match is_standard_stream(input) {
        true => Handle::stdin().ok(),
        false => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    !is_standard_stream(output)
        && output.is_file()
        && Handle::from_path(output).is_ok_and(|output| input() == Some(output))
}

/// Whether the command has read the file `output`.
pub fn is_input(output: &Path) -> bool {
    inputs().iter().any(|input| is_same_file(input, output))
}

/// Refuses to write `new` to `output` if that would lose something. `embed_command` is the start of the
/// command that puts such a result into a source or library.
pub fn refuse_overwriting(output: &Path, new: Option<&[u8]>, embed_command: &str) -> Result<()> {
    if is_standard_stream(output) || !isakit::fs::is_plain_file(output) {
        return Ok(());
    }
    refuse_replacing_input(output)?;
    let label = label(output);
    let Ok(old) = File::open(output) else { return Ok(()) };
    let what = match (old.kind(), old.entries().len()) {
        (FileKind::Source, 0) if is_c_source(output) || !old.unlisted().is_empty() => {
            "a C source".to_owned()
        }
        (FileKind::Bare, _) | (_, 0) => return Ok(()),
        (FileKind::Source, count) => format!("a source that holds {}", counted(count, "object")),
        (_, count) => format!("a binary that holds {}", counted(count, "object")),
    };
    if new.and_then(|bytes| File::parse(bytes).ok()).is_some_and(|new| is_new_version(&old, &new)) {
        return Ok(());
    }
    bail!(
        "{label}: the result would replace {what}; to put it in there, run `isakit {embed_command} --into {} \
         --in-place`, or else remove the file first",
        shell_word(&label)
    )
}

/// Writing a source or a library again, as a build does, is what the user asked for.
fn is_new_version(old: &File, new: &File) -> bool {
    if old.kind() != FileKind::Source || new.kind() != FileKind::Source {
        return old.kind() == new.kind() && !new.entries().is_empty();
    }
    let [before, after] = [old, new].map(array_names);
    // A script may use one file for the source of one object after another.
    let is_scratch = before.len() == 1 && !(old.entries().is_empty() || new.entries().is_empty());
    is_scratch || !before.is_empty() && before.is_subset(&after)
}

/// A file at the output path that an earlier run may have left.
///
/// [`refuse_overwriting`] opens it while the input and the result are both in memory. Looking at it
/// before the edit settles the usual cases with less memory, and leaves all others to that check.
pub enum EarlierOutput {
    Object,
    Source { arrays: HashSet<Option<Name>> },
}

impl EarlierOutput {
    pub fn read(output: &Path) -> Option<Self> {
        let is_file = !is_standard_stream(output) && isakit::fs::is_plain_file(output);
        let file = is_file.then(|| File::open(output))?.ok()?;
        match file.kind() {
            FileKind::Bare => Some(Self::Object),
            FileKind::Source => Some(Self::Source { arrays: array_names(&file) }),
            _ => None,
        }
    }

    /// Whether any edit of `input` may take its place.
    pub fn is_superseded_by(&self, input: &File) -> bool {
        match self {
            Self::Object => true,
            Self::Source { arrays } => {
                input.kind() == FileKind::Source
                    && !arrays.is_empty()
                    && arrays.is_subset(&array_names(input))
            }
        }
    }
}

fn array_names(source: &File) -> HashSet<Option<Name>> {
    source.entries().iter().chain(source.unlisted()).map(|entry| entry.name().cloned()).collect()
}

/// As [`refuse_overwriting`], but a build may write a generated file again.
pub fn refuse_generating(output: &Path, new: &GeneratedFile) -> Result<()> {
    if isakit::fs::is_plain_file(output)
        && isakit::fs::read(output).is_ok_and(|old| new.supersedes(&old))
    {
        return refuse_replacing_input(output);
    }
    // The driver keeps a raw kernel in one file with the code that registers it.
    let has_raw = |old: File| old.entries().iter().all(|entry| entry.format() == Format::Raw);
    let holds_code = isakit::fs::is_plain_file(output) && File::open(output).is_ok_and(has_raw);
    let new = (!holds_code).then(|| new.text().as_bytes());
    refuse_overwriting(output, new, crate::output::EMBED)
}

fn refuse_replacing_input(output: &Path) -> Result<()> {
    let label = label(output);
    if is_input(output) {
        bail!(
            "{label}: the result would replace a file that it is made from; run the command with \
             another file, such as `-o {}`",
            shell_word(&format!("{label}.new"))
        );
    }
    Ok(())
}

fn is_c_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 11] =
        ["c", "cc", "cpp", "cu", "cxx", "h", "hh", "hip", "hpp", "hxx", "inl"];
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && path.metadata().is_ok_and(|file| file.len() > 0)
}
