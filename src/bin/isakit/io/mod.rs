//! Files and standard streams, for every command.

mod atomic;
mod bounded;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use isakit::{Blob, Change, printable};

const BINARY_ON_TERMINAL: &str = "the output is binary; redirect it, or name a file with -o";

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    !is_standard_stream(a)
        && matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// What to call a file in messages.
pub fn label(path: &Path) -> String {
    if is_standard_stream(path) {
        "<stdin>".to_owned()
    } else {
        printable(path.as_os_str().as_encoded_bytes()).to_string()
    }
}

/// Reads a whole file, or standard input.
pub fn read(path: &Path) -> Result<Blob> {
    static STDIN_IS_SPENT: AtomicBool = AtomicBool::new(false);
    let bytes = if is_standard_stream(path) {
        // A second reading would pass for an empty file.
        ensure!(
            !STDIN_IS_SPENT.swap(true, Ordering::Relaxed),
            "only one of the files can be standard input"
        );
        bounded::stream(io::stdin())
    } else {
        bounded::file(path)
    };
    Ok(bytes.with_context(|| format!("cannot read {}", label(path)))?.into())
}

/// Writes a whole file, or standard output. On failure a file keeps its old content.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if !is_standard_stream(path) {
        return write_with(path, &mut |out| out.write_all(bytes));
    }
    let mut out = io::stdout().lock();
    ensure!(!(out.is_terminal() && bytes.contains(&0)), BINARY_ON_TERMINAL);
    Ok(out.write_all(bytes).and_then(|()| out.flush())?)
}

/// As [`write`], for binary content that is made a piece at a time.
pub fn write_with(path: &Path, fill: atomic::Fill) -> Result<()> {
    if !is_standard_stream(path) {
        return atomic::write(path, fill).with_context(|| format!("cannot write {}", label(path)));
    }
    let mut out = io::stdout().lock();
    ensure!(!out.is_terminal(), BINARY_ON_TERMINAL);
    Ok(fill(&mut out).and_then(|()| out.flush())?)
}

/// As [`write`], for text that is made a piece at a time.
pub fn write_text(path: &Path, fill: atomic::Fill) -> Result<()> {
    if !is_standard_stream(path) {
        return write_with(path, fill);
    }
    let mut out = io::stdout().lock();
    Ok(fill(&mut out).and_then(|()| out.flush())?)
}

/// Makes the folder of a `--dir` option.
pub fn create_folder(path: &Path) -> Result<()> {
    ensure!(!is_standard_stream(path), "--dir needs a folder, and `-` is standard output");
    std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", label(path)))
}

/// Writes a file whose name came from the input. A link of that name is replaced, not followed.
pub fn write_entry(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = path.symlink_metadata().ok().filter(|old| old.is_file());
    atomic::replace(path, &mut |out| out.write_all(bytes), old.as_ref())
        .with_context(|| format!("cannot write {}", label(path)))
}

/// Makes a write past `ulimit -f` an error to clean up after, where it would end the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    {
        let unread = std::sync::Arc::new(AtomicBool::new(false));
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread);
    }
}

/// Whether styles on standard output are shown.
pub fn shows_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Prints styled text on standard output.
pub fn print<T>(body: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    let value = body(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Prints the reasons for an exit status, which must stand even if no one reads them to the end.
pub fn print_verdict(body: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    print(body).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// A name as a JSON string: itself if it is UTF-8, else with `\xNN` for the other bytes.
pub fn json_text(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| printable(name).to_string(), str::to_owned)
}

/// A path as a JSON string, as it was given.
pub fn json_path(path: &Path) -> String {
    json_text(path.as_os_str().as_encoded_bytes())
}

/// The `changes` of a comparison.
pub fn json_changes(changes: &[Change]) -> serde_json::Value {
    let keys = |Change { kind, subject, message, details, .. }: &Change| serde_json::json!({"kind": kind, "subject": subject, "message": message, "details": details});
    changes.iter().map(keys).collect()
}

/// Writes a JSON document on one line, with nothing in it that could steer a terminal.
pub fn json_line(out: &mut dyn Write, value: &serde_json::Value) -> io::Result<()> {
    let text = value.to_string();
    for piece in text.split_inclusive(|c| c > '~') {
        match piece.chars().next_back().filter(|&c| c > '~') {
            Some(last) => {
                out.write_all(&piece.as_bytes()[..piece.len() - last.len_utf8()])?;
                last.encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            }
            None => out.write_all(piece.as_bytes())?,
        }
    }
    writeln!(out)
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

// Where an edit goes.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Destination {
    /// Write the result to this file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Replace the input file
    #[arg(long)]
    in_place: bool,
}

impl Destination {
    /// The file to write, for an edit of `input`.
    pub fn path<'a>(&'a self, input: &'a Path) -> Result<&'a Path> {
        match &self.output {
            Some(path) => Ok(path),
            None if is_standard_stream(input) => {
                bail!("standard input cannot be changed in place; use -o")
            }
            None if atomic::descriptor(input).is_some()
                || input.metadata().is_ok_and(|old| !old.is_file()) =>
            {
                bail!("{}: only a plain file can be changed in place; use -o", label(input))
            }
            None => Ok(input),
        }
    }
}
