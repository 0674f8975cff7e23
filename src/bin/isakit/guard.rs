//! The one check that keeps a command from destroying its input, or a source or library.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use isakit::file::{File, GeneratedFile, Inventory};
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
    if is_standard_stream(output) || !output.is_file() {
        return false;
    }
    let Ok(output) = Handle::from_path(output) else { return false };
    if is_standard_stream(input) {
        return Handle::stdin().is_ok_and(|input| input == output);
    }
    input.is_file() && Handle::from_path(input).is_ok_and(|input| input == output)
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

/// What a write to `output` would put at risk.
pub fn inventory_at(output: &Path) -> Option<Inventory> {
    if is_standard_stream(output) { None } else { Inventory::at(output) }
}

/// Refuses to write `new` to `output` if that would lose something. `embed_command` is the start of the
/// command that puts such a result into a source or library.
pub fn refuse_overwriting(output: &Path, new: Option<&[u8]>, embed_command: &str) -> Result<()> {
    refuse_replacing_input(output)?;
    let Some(old) = inventory_at(output) else { return Ok(()) };
    let new = new.and_then(|bytes| File::parse(bytes).ok()).map(|file| Inventory::of(&file));
    let Some(loss) = old.loss_to(new.as_ref()) else { return Ok(()) };
    let label = label(output);
    bail!(
        "{label}: {loss}; to put it in there, run `isakit {embed_command} --into {} --in-place`, or \
         else remove the file first",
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
