//! The one check that keeps a command from destroying its input, or a source or library.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use isakit::Name;
use isakit::file::{File, FileKind, GeneratedFile};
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

/// Whether what is written to `output` comes out on standard output, as with `/dev/stdout`.
pub fn is_standard_output(output: &Path) -> bool {
    // Only the numbers are compared, because opening a named pipe would wait for its writer.
    #[cfg(unix)]
    if let (Ok(stdout), Ok(file)) = (Handle::stdout(), output.metadata()) {
        use std::os::unix::fs::MetadataExt;
        let is_stdout = (file.dev(), file.ino()) == (stdout.dev(), stdout.ino());
        if is_stdout && output != Path::new("/dev/null") {
            return true;
        }
    }
    is_standard_stream(output)
}

/// Whether the command has read the file `output`.
pub fn is_input(output: &Path) -> bool {
    inputs().iter().any(|input| is_same_file(input, output))
}

/// What a file holds, as far as that decides whether another may take its place.
pub struct Contents {
    kind: FileKind,
    objects: usize,
    /// For a source, the names of all its arrays.
    arrays: HashSet<Name>,
    /// For a source, the names that its other code uses.
    hand_written: HashSet<String>,
}

impl Contents {
    pub fn of(file: &File) -> Self {
        let arrays = file.array_names().cloned().collect();
        let hand_written = file.hand_written_names();
        Self { kind: file.kind(), objects: file.entries().len(), arrays, hand_written }
    }

    /// What a write to `output` would replace.
    pub fn at(output: &Path) -> Option<Self> {
        let is_file = !is_standard_stream(output) && isakit::fs::is_plain_file(output);
        Some(Self::of(&is_file.then(|| File::open(output))?.ok()?))
    }

    /// Writing a source or a library again, as a build does, is what the user asked for.
    fn is_superseded_by(&self, new: &Self) -> bool {
        if self.kind != FileKind::Source || new.kind != FileKind::Source {
            return self.kind == new.kind && new.objects > 0;
        }
        // A script may use one file for the source of one object after another.
        let is_scratch = self.arrays.len() == 1 && self.objects > 0 && new.objects > 0;
        let keeps_arrays = !self.arrays.is_empty() && self.arrays.is_subset(&new.arrays);
        (is_scratch || keeps_arrays) && self.hand_written.is_subset(&new.hand_written)
    }
}

/// Refuses to write `new` to `output` if that would lose something. `embed_command` is the start of the
/// command that puts such a result into a source or library.
pub fn refuse_overwriting(output: &Path, new: Option<&[u8]>, embed_command: &str) -> Result<()> {
    let new = || Some(Contents::of(&File::parse(new?).ok()?));
    refuse_replacing(output, Contents::at(output).as_ref(), new, embed_command)
}

/// As [`refuse_overwriting`], for a caller that already knows what `output` holds.
pub fn refuse_replacing(
    output: &Path,
    old: Option<&Contents>,
    new: impl FnOnce() -> Option<Contents>,
    embed_command: &str,
) -> Result<()> {
    refuse_replacing_input(output)?;
    let Some(old) = old else { return Ok(()) };
    let what = match (old.kind, old.objects) {
        (FileKind::Source, 0) if is_c_source(output) || !old.arrays.is_empty() => {
            "a C source".to_owned()
        }
        (FileKind::Bare, _) | (_, 0) => return Ok(()),
        (FileKind::Source, count) => format!("a source that holds {}", counted(count, "object")),
        (_, count) => format!("a binary that holds {}", counted(count, "object")),
    };
    if new().is_some_and(|new| old.is_superseded_by(&new)) {
        return Ok(());
    }
    let label = label(output);
    bail!(
        "{label}: the result would replace {what}; to put it in there, run `isakit {embed_command} --into {} \
         --in-place`, or else remove the file first",
        shell_word(&label)
    )
}

/// As [`refuse_overwriting`], but a build may write a generated file again.
pub fn refuse_generating(output: &Path, new: &GeneratedFile) -> Result<()> {
    if isakit::fs::is_plain_file(output)
        && isakit::fs::read(output).is_ok_and(|old| new.supersedes(&old))
    {
        return refuse_replacing_input(output);
    }
    refuse_overwriting(output, Some(new.text().as_bytes()), crate::output::EMBED)
}

pub fn refuse_replacing_input(output: &Path) -> Result<()> {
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
