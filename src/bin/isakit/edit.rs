//! The pipeline of every edit: lock, open, select, change, write and report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use isakit::Change;
use isakit::file::{Document, Edited, Format, Gate, Inventory};
use isakit::fs::Lock;
use isakit::visa::Object;
use serde_json::json;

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

    /// The file that `-o` names.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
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
        Ok((
            path,
            Lock::acquire_with(path, ui::waiting)
                .with_context(|| format!("cannot lock {}", label(path)))?,
        ))
    }
}

// The `--force` option.
#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Write the result even if it is broken, or destroys something
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn gate(self) -> Gate {
        Gate::new().force(self.force)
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
    pub force: Force,
    #[command(flatten)]
    pub report: Report,
}

impl Saving {
    pub fn gate(&self) -> Gate {
        self.force.gate().capacity(self.capacity)
    }

    /// Locks the place where an edit of `input` goes. Call it before reading.
    pub fn begin<'a>(&'a self, input: &'a Path) -> Result<Output<'a>> {
        let (path, _lock) = self.destination.lock(input)?;
        self.report.ensure_apart_from(path)?;
        let is_in_place = is_in_place(input, path);
        // Looking now keeps that file and the input from being in memory together.
        let earlier = if is_in_place { None } else { guard::inventory_at(path) };
        Ok(Output { path, saving: self, is_in_place, earlier, _lock })
    }
}

/// The locked file that an edit is saved to.
pub struct Output<'a> {
    pub path: &'a Path,
    pub saving: &'a Saving,
    is_in_place: bool,
    /// What another file at `path` holds.
    earlier: Option<Inventory>,
    _lock: Lock,
}

impl Output<'_> {
    /// Writes an edit of `input`. `summary` has a line for each thing that was done.
    pub fn save(&self, input: &Input, mut edited: Edited, summary: Vec<String>) -> Result<Status> {
        let changes = self.saving.report.json.then(|| edited.changes()).transpose()?;
        if self.is_in_place {
            edited
                .save_in_place_with(ui::waiting)
                .with_context(|| format!("cannot write {}", label(self.path)))?;
        } else {
            guard::allow_replacing(&input.path);
            guard::refuse_replacing_input(self.path)?;
            let gate = self.saving.gate();
            let overruled = gate.allow_copy(&input.file, &edited.headers, self.earlier.as_ref());
            edited.overruled.extend(overruled.with_context(|| label(self.path))?);
            output::write_edited(self.path, &edited.bytes)?;
        }
        self.announce(input, &edited, changes, summary)
    }

    /// Says what the edit did, and which findings it brought in. Only `--json` has `changes`.
    fn announce(
        &self,
        input: &Input,
        edited: &Edited,
        changes: Option<Vec<Change>>,
        summary: Vec<String>,
    ) -> Result<Status> {
        let Self { path, is_in_place, .. } = *self;
        let findings = edited.new_findings();
        let entry = edited.old();
        let label = label(if is_standard_stream(path) { &input.path } else { path });
        let mut notes = [summary, edited.compiled.clone(), edited.notes.clone()].concat();
        for header in edited.headers.iter().filter(|_| is_in_place) {
            let name = self::label(&header.path);
            notes.extend(header.notes.iter().map(|note| format!("in {name}, {note}")));
        }
        let Some(changes) = changes else {
            notes.iter().for_each(|note| ui::note(format_args!("{label}: {note}")));
            // The errors are among what was forced.
            for finding in findings.iter().filter(|finding| !finding.is_error()) {
                ui::note(ui::finding(&label, finding));
            }
            ui::warn_of_forced(&label, &edited.overruled);
            return Ok(Status::Done);
        };
        ui::warn_of_forced(&label, &edited.overruled);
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
        self.edit_through(&self.saving.gate(), open, change)
    }

    /// As [`edit_opened`](Self::edit_opened), for a command with its own gate.
    pub fn edit_through<T>(
        &self,
        gate: &Gate,
        open: impl FnOnce(&Path) -> Result<Input>,
        change: impl FnOnce(&mut T) -> Result<Vec<String>>,
    ) -> Result<Status>
    where
        T: TryFrom<Document, Error = isakit::Error> + Into<Document>,
    {
        let output = self.saving.begin(&self.source.file)?;
        let input = open(&self.source.file)?;
        let entry = input.one(&self.source.choice)?;
        let mut document: T = input.parse(entry)?;
        let summary = change(&mut document).with_context(|| input.label_of(entry))?;
        let edited = gate.update(&input.file, entry, document);
        output.save(&input, edited.with_context(|| input.label_of(entry))?, summary)
    }

    /// Edits a vISA object. `change` says what it did.
    pub fn edit_visa(&self, change: impl FnOnce(&mut Object) -> Result<String>) -> Result<Status> {
        self.edit(Format::Visa, |object: &mut Object| Ok(vec![change(object)?]))
    }
}
