//! The one check that keeps a command from destroying its input, or a source or library.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use isakit::file::{File, FileKind, Format, GeneratedFile};
use isakit::text::counted;
use same_file::Handle;

use crate::input::{is_standard_stream, label};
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

/// Refuses to write `new` to `output` if that would lose something. `meant` is the start of the
/// command that puts such a result into a source or library.
pub fn refuse_overwriting(output: &Path, new: Option<&[u8]>, meant: &str) -> Result<()> {
    if is_standard_stream(output) || !isakit::fs::is_plain_file(output) {
        return Ok(());
    }
    refuse_replacing_input(output)?;
    let label = label(output);
    let Ok(old) = File::open(output) else { return Ok(()) };
    let what = match (old.kind(), old.entries().len()) {
        (FileKind::Source, 0) if is_c_source(output) => "a C source".to_owned(),
        (FileKind::Bare, _) | (_, 0) => return Ok(()),
        (FileKind::Source, count) => format!("a source that holds {}", counted(count, "object")),
        (_, count) => format!("a binary that holds {}", counted(count, "object")),
    };
    // Writing a source or a library again, as a build does, is what the user asked for.
    let new = new.and_then(|bytes| File::parse(bytes).ok());
    if new.is_some_and(|new| new.kind() == old.kind() && !new.entries().is_empty()) {
        return Ok(());
    }
    bail!(
        "{label}: the result would replace {what}; to put it in there, run `isakit {meant} --into {} \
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
    // The driver keeps a raw kernel in one file with the code that registers it.
    let has_raw = |old: File| old.entries().iter().any(|entry| entry.format() == Format::Raw);
    let holds_code = isakit::fs::is_plain_file(output) && File::open(output).is_ok_and(has_raw);
    let new = (!holds_code).then(|| new.text().as_bytes());
    refuse_overwriting(output, new, crate::output::EMBED)
}

fn refuse_replacing_input(output: &Path) -> Result<()> {
    let label = label(output);
    if inputs().iter().any(|input| is_same_file(input, output)) {
        bail!(
            "{label}: the result would replace a file that it is made from; run the command with \
             another file, such as `-o {}`",
            shell_word(&format!("{label}.new"))
        );
    }
    Ok(())
}

fn is_c_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 8] = ["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"];
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && path.metadata().is_ok_and(|file| file.len() > 0)
}
