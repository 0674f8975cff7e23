//! The pipeline of every edit: lock, open, select, change, write and report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use isakit::Change;
use isakit::file::{Document, Edited, EditedBytes, Format};
use isakit::fs::Lock;
use isakit::visa::Object;
use serde_json::json;

use crate::guard::EarlierOutput;
use crate::input::{Input, Source, is_standard_stream, label};
use crate::output::{self, Report};
use crate::select::number;
use crate::{Status, guard, json, ui};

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
    /// For a command that changes its input unless it is given an `output`.
    pub fn or_in_place(output: Option<PathBuf>) -> Self {
        Self { in_place: output.is_none(), output }
    }

    /// The file to write for an edit of `input`, locked against other edits. Call it before reading.
    pub fn lock<'a>(&'a self, input: &'a Path) -> Result<(&'a Path, Lock)> {
        let path = match &self.output {
            Some(path) => path,
            None if is_standard_stream(input) => {
                bail!("standard input cannot be changed in place; use -o")
            }
            None if input.exists() && !isakit::fs::is_plain_file(input) => {
                bail!("{}: only a plain file can be changed in place; use -o", label(input))
            }
            None => input,
        };
        Ok((path, Lock::acquire(path).with_context(|| format!("cannot lock {}", label(path)))?))
    }
}

// How an edited file is written and reported.
#[derive(clap::Args)]
pub struct Saving {
    #[command(flatten)]
    pub destination: Destination,
    /// In a library without symbols, the bytes that the object may take
    #[arg(long, value_name = "N", value_parser = number::<usize>)]
    pub capacity: Option<usize>,
    #[command(flatten)]
    pub report: Report,
}

/// How an edit was written.
struct Written<'a> {
    path: &'a Path,
    is_in_place: bool,
    /// Only `--json` reports these.
    changes: Option<Vec<Change>>,
}

impl Saving {
    /// Writes an edit of `input` to `path`. `summary` has a line for each thing that was done.
    pub fn save(
        &self,
        input: &Input,
        edited: &Edited,
        path: &Path,
        summary: Vec<String>,
    ) -> Result<Status> {
        let written = self.write(input, edited, path, false)?;
        self.announce(input, edited, written, summary)
    }

    /// Writes the new file. `may_replace` means that `path` is known to hold nothing worth keeping.
    fn write<'a>(
        &self,
        input: &Input,
        edited: &Edited,
        path: &'a Path,
        may_replace: bool,
    ) -> Result<Written<'a>> {
        self.report.ensure_apart_from(path)?;
        guard::allow_replacing(&input.path);
        let changes = self.report.json.then(|| edited.changes()).transpose()?;
        let (is_in_place, failure) =
            (is_in_place(&input.path, path), || format!("cannot write {}", label(path)));
        if is_in_place {
            edited.save_in_place().with_context(failure)?;
        } else if may_replace && !guard::is_input(path) {
            isakit::fs::write_with(path, |out| edited.bytes.write_to(out)).with_context(failure)?;
        } else if output::takes_anything(path) {
            output::write_with(path, |out| edited.bytes.write_to(out))?;
        } else {
            output::write(path, &edited.bytes, output::EMBED)?;
        }
        Ok(Written { path, is_in_place, changes })
    }

    /// Says what the edit did, and which findings it brought in.
    fn announce(
        &self,
        input: &Input,
        edited: &Edited,
        Written { path, is_in_place, changes }: Written<'_>,
        summary: Vec<String>,
    ) -> Result<Status> {
        let (findings, entry) = (edited.new_findings(), edited.old());
        let label = label(if is_standard_stream(path) { &input.path } else { path });
        let mut notes = [summary, edited.notes.clone()].concat();
        for header in &edited.headers {
            let name = self::label(&header.path);
            for note in &header.notes {
                match is_in_place {
                    true => notes.push(format!("in {name}, {note}")),
                    false => ui::warn(format_args!(
                        "{name} needs a hand, since only --in-place changes a header: {}",
                        note.replacen("changed", "change", 1)
                    )),
                }
            }
        }
        let Some(changes) = changes else {
            notes.iter().for_each(|note| ui::note(format_args!("{label}: {note}")));
            findings.iter().for_each(|finding| ui::note(ui::finding(&label, finding)));
            return Ok(Status::Done);
        };
        let keys = json!({
            "format": entry.format().name(),
            "changes": json::changes(&changes),
            "notes": notes,
            "findings": json::findings(&findings),
        });
        let mut line = input.json_line(Some(entry), keys);
        line["path"] = json::path(path).into();
        output::print_verdict(|out| Ok(json::write_line(out, line)?)).map(|()| Status::Done)
    }
}

fn is_in_place(input: &Path, output: &Path) -> bool {
    !is_standard_stream(input)
        && isakit::fs::is_plain_file(output)
        && output.canonicalize().ok() == input.canonicalize().ok()
}

// The object that a command changes, and where the result goes.
#[derive(clap::Args)]
pub struct Target {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub saving: Saving,
}

impl Target {
    /// Edits an object of `format`. `change` returns a line for each thing that it did.
    pub fn edit<T>(
        &self,
        format: Format,
        change: impl FnOnce(&mut T) -> Result<Vec<String>>,
    ) -> Result<Status>
    where
        T: TryFrom<Document, Error = isakit::Error> + Into<Document>,
    {
        self.edit_opened(|path| Input::open_as(path, format), change)
    }

    /// As [`edit`](Self::edit), for a command with its own way to open the file.
    pub fn edit_opened<T>(
        &self,
        open: impl FnOnce(&Path) -> Result<Input>,
        change: impl FnOnce(&mut T) -> Result<Vec<String>>,
    ) -> Result<Status>
    where
        T: TryFrom<Document, Error = isakit::Error> + Into<Document>,
    {
        let (path, _lock) = self.saving.destination.lock(&self.source.file)?;
        let is_copy = !is_in_place(&self.source.file, path);
        let earlier = is_copy.then(|| EarlierOutput::read(path)).flatten();
        let input = open(&self.source.file)?;
        let entry = input.one(&self.source.choice)?;
        let mut document: T = input.parse(entry)?;
        let summary = change(&mut document).with_context(|| input.label_of(entry))?;
        let edited = input.file.update(entry, document, self.saving.capacity);
        let mut edited = edited.with_context(|| input.label_of(entry))?;
        let may_replace = earlier.is_some_and(|earlier| earlier.is_superseded_by(&input.file));
        let written = self.saving.write(&input, &edited, path, may_replace)?;
        // Checking the new object takes as much memory again as the new file, so that is freed first.
        edited.bytes = EditedBytes::default();
        self.saving.announce(&input, &edited, written, summary)
    }

    /// Edits a vISA object, which also corrects any derived field that its file had wrong.
    pub fn edit_visa(&self, change: impl FnOnce(&mut Object) -> Result<String>) -> Result<Status> {
        self.edit(Format::Visa, |object: &mut Object| {
            object.repair();
            Ok(vec![change(object)?])
        })
    }
}
