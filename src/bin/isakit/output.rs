//! Standard output, and the files that a command writes.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::{EditedBytes, File, Gate, GeneratedFile, Proposal};
use isakit::fs::Batch;
use serde_json::{Value, json};

use crate::input::{is_standard_stream, label};
use crate::text::counted;
use crate::{Status, guard, json, signals, ui};

/// The command that puts an object into a source or library.
pub const EMBED: &str = "embed OBJECT";

/// Prints styled text on standard output.
pub fn print<T>(body: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    let value = body(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// As [`print`], but a closed pipe is no error, so that the command keeps its exit status.
pub fn print_verdict(body: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    print(body).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Whether styles on standard output are shown.
pub fn shows_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a whole file, or standard output. On failure a file keeps its old content.
/// `embed_command` is suggested if `path` turns out to be a source or a library.
pub fn write(path: &Path, bytes: &[u8], embed_command: &str) -> Result<()> {
    guard::refuse_overwriting(path, Some(bytes), embed_command)?;
    refuse_binary_on_terminal(path, || bytes.contains(&0))?;
    fill(path, |out| out.write_all(bytes))
}

/// Writes an edited file, which the caller has cleared with the [`guard`].
pub fn write_edited(path: &Path, bytes: &EditedBytes) -> Result<()> {
    refuse_binary_on_terminal(path, || bytes.contains(&0))?;
    fill(path, |out| bytes.write_to(out))
}

fn refuse_binary_on_terminal(path: &Path, is_binary: impl FnOnce() -> bool) -> Result<()> {
    let is_on_terminal = is_standard_stream(path) && io::stdout().is_terminal();
    ensure!(
        !(is_on_terminal && is_binary()),
        "the output is binary; redirect it, or name a file with -o"
    );
    Ok(())
}

/// As [`write`], for content that is made a piece at a time.
pub fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    guard::refuse_overwriting(path, None, EMBED)?;
    fill(path, content)
}

fn fill(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_standard_stream(path) {
        let mut out = io::stdout().lock();
        return Ok(content(&mut out).and_then(|()| out.flush())?);
    }
    isakit::fs::write_with(path, content).with_context(|| format!("cannot write {}", label(path)))
}

// The `--json` option of a command that writes.
#[derive(clap::Args, Clone)]
pub struct Report {
    /// Print what was changed as one line of JSON
    #[arg(long)]
    pub json: bool,
}

impl Report {
    /// Fails if the report would be mixed with the file on standard output.
    pub fn ensure_apart_from(&self, path: &Path) -> Result<()> {
        let is_mixed = self.json && guard::is_standard_output(path);
        ensure!(!is_mixed, "--json needs standard output for itself; name a file with -o");
        Ok(())
    }

    /// Writes a new file, and says so with `summary`, unless that is empty.
    pub fn write(&self, path: &Path, bytes: &[u8], summary: &str) -> Result<Status> {
        self.ensure_apart_from(path)?;
        let changes = self.changes(path, bytes);
        write(path, bytes, EMBED)?;
        self.finish(path, changes, summary)
    }

    /// Writes a new object as a file of its own, if it passes `gate`.
    pub fn create(
        &self,
        gate: &Gate,
        path: &Path,
        new: impl Into<Proposal>,
        summary: impl FnOnce(usize) -> String,
    ) -> Result<Status> {
        self.create_as(EMBED, gate, path, new.into(), summary)
    }

    /// As [`create`](Self::create), for a command that can itself write into a source or library.
    /// `summary` is given the object's size.
    pub fn create_as(
        &self,
        embed_command: &str,
        gate: &Gate,
        path: &Path,
        new: Proposal,
        summary: impl FnOnce(usize) -> String,
    ) -> Result<Status> {
        self.ensure_apart_from(path)?;
        let label = if is_standard_stream(path) { "<stdout>".to_owned() } else { label(path) };
        let created = gate.create(new).context(label.clone())?;
        let bytes = &created.bytes;
        if gate.is_forced() {
            guard::refuse_replacing_input(path)?;
        } else {
            guard::refuse_overwriting(path, Some(bytes), embed_command)?;
        }
        let changes = self.changes(path, bytes);
        refuse_binary_on_terminal(path, || bytes.contains(&0))?;
        fill(path, |out| out.write_all(bytes))?;
        for line in &created.compiled {
            ui::inform(format_args!("{label}: {line}"));
        }
        ui::warn_of_forced(&label, &created.overruled);
        if let Some(error) = created.inherited.first() {
            ui::warn(format_args!(
                "{label}: like its input, it does not pass `isakit check`: {error}"
            ));
        }
        self.finish(path, changes, &summary(bytes.len()))
    }

    /// As [`write`](Self::write), for `size` bytes of binary content that is made a piece at a time.
    pub fn write_with(
        &self,
        path: &Path,
        size: usize,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        summary: &str,
    ) -> Result<Status> {
        self.ensure_apart_from(path)?;
        refuse_binary_on_terminal(path, || true)?;
        write_with(path, content)?;
        self.finish(path, vec![file_written(path, size)], summary)
    }

    /// Writes a source and its headers, all or none. The source comes first.
    pub fn write_generated(
        &self,
        gate: &Gate,
        files: &[(&Path, GeneratedFile)],
        summary: &str,
    ) -> Result<Status> {
        let mut changes = Vec::new();
        for (path, file) in files {
            self.ensure_apart_from(path)?;
            if gate.is_forced() {
                guard::refuse_replacing_input(path)?;
            } else {
                guard::refuse_generating(path, file)?;
            }
            changes.extend(self.changes(path, file.text().as_bytes()));
        }
        let (printed, saved): (Vec<_>, Vec<_>) = files
            .iter()
            .map(|(path, file)| (*path, file.text().as_bytes()))
            .partition(|(path, _)| is_standard_stream(path));
        for (path, bytes) in printed {
            fill(path, |out| out.write_all(bytes))?;
        }
        isakit::fs::write_together(&saved).context("cannot write")?;
        self.finish(files[0].0, changes, summary)
    }

    /// Makes the folder of a `--dir` option.
    pub fn folder(&self, path: &Path) -> Result<Folder<'_>> {
        ensure!(!is_standard_stream(path), "--dir needs a folder, and `-` is standard output");
        signals::catch_stop();
        let batch =
            Batch::for_folder(path).with_context(|| format!("cannot create {}", label(path)))?;
        Ok(Folder { report: self, path: path.to_owned(), batch, written: 0, changes: Vec::new() })
    }

    /// How the objects in `bytes` differ from those that are at `path` now.
    fn changes(&self, path: &Path, bytes: &[u8]) -> Vec<Value> {
        let compare = || {
            let old = isakit::fs::is_plain_file(path).then(|| File::open(path).ok()).flatten();
            let new = File::parse(bytes).ok().filter(|new| !new.entries().is_empty())?;
            let compared = isakit::file::diff(old.iter().flat_map(File::entries), new.entries());
            Some(Vec::from_iter(compared.into_iter().flat_map(|pair| pair.changes)))
        };
        match self.json.then(compare).flatten() {
            Some(changes) => changes.iter().map(json::of_change).collect(),
            None => vec![file_written(path, bytes.len())],
        }
    }

    /// Says what was done to `path`.
    pub fn finish(&self, path: &Path, changes: Vec<Value>, summary: &str) -> Result<Status> {
        if self.json {
            let line = json!({"path": json::path(path), "changes": changes});
            print_verdict(|out| Ok(json::write_line(out, line)?))?;
        } else if !summary.is_empty() {
            ui::note(summary);
        }
        Ok(Status::Done)
    }
}

/// The entry of `changes` for a file that holds no object.
pub fn file_written(path: &Path, size: usize) -> Value {
    let message = format!("wrote {}", counted(size, "byte"));
    json::change("file-written", &json::path(path), &message, &[])
}

/// A folder that a command fills with all of its files, or with none.
pub struct Folder<'a> {
    report: &'a Report,
    path: PathBuf,
    batch: Batch,
    written: usize,
    changes: Vec<Value>,
}

impl Folder<'_> {
    /// Writes a file. Its name may have come from the input, so a link of that name is replaced.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path.join(name);
        guard::refuse_overwriting(&path, Some(bytes), EMBED)?;
        signals::ensure_not_stopped()?;
        let written = self.batch.add_without_following(&path, bytes);
        written.with_context(|| format!("cannot write {}", label(&path)))?;
        self.written += 1;
        self.changes.extend(self.report.json.then(|| file_written(&path, bytes.len())));
        Ok(path)
    }

    /// Puts the files in place, and says how many of `noun` there are.
    pub fn finish(self, noun: &str) -> Result<Status> {
        signals::ensure_not_stopped()?;
        self.batch.commit().with_context(|| format!("cannot write into {}", label(&self.path)))?;
        let summary = format!("wrote {} into {}", counted(self.written, noun), label(&self.path));
        self.report.finish(&self.path, self.changes, &summary)
    }
}
