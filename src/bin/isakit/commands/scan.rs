use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use walkdir::WalkDir;

use crate::formats::{Format, FormatChoice, Input, Sighting};
use crate::shelf::selector;
use crate::table::Table;
use crate::ui::{self, counted};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit scan media-driver/ /usr/lib/x86_64-linux-gnu/dri
  isakit scan iHD_drv_video.so --json | jq -r .name

Links inside folders are not followed. Damaged objects are reported on standard error.
An unreadable file is reported and passed over, and makes the exit status 2.")]
pub struct Args {
    /// Files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    format: FormatChoice,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

/// What a file has of one format, after the format's name.
type Found = (&'static str, Vec<Sighting>);

/// An object that parses, with its file and its index there.
struct Row<'a> {
    path: &'a Path,
    index: usize,
    sighting: &'a Sighting,
    format: &'static str,
    contents: &'a str,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut status = Status::Done;
        let mut files: Vec<(PathBuf, u64)> = Vec::new();
        for file in self.paths.iter().flat_map(|path| walk(path)) {
            match file {
                Ok(file) => files.push(file),
                Err(error) => status = ui::fail(&error),
            }
        }

        let bar = ProgressBar::new(files.iter().map(|(_, size)| size).sum());
        bar.set_style(ProgressStyle::with_template("scanning {wide_bar} {bytes}/{total_bytes}")?);
        let scan_and_count = |(path, size): &(PathBuf, u64)| {
            let sightings = scan(path, &self.format);
            bar.inc(*size);
            sightings
        };
        let results: Vec<Result<Vec<Found>>> = files.par_iter().map(scan_and_count).collect();
        bar.finish_and_clear();

        let mut rows: Vec<Row<'_>> = Vec::new();
        for ((path, _), result) in files.iter().zip(&results) {
            match result {
                Ok(found) => found.iter().for_each(|found| list(path, found, &mut rows)),
                Err(error) => status = ui::fail(error),
            }
        }
        io::print_verdict(|out| {
            Ok(if self.json { write_json(out, &rows) } else { write_table(out, &rows) }?)
        })?;
        if !self.json {
            ui::note(format_args!(
                "{} in {}",
                counted(rows.len(), "object"),
                counted(files.len(), "file")
            ));
        }
        Ok(status)
    }
}

/// The regular files under a folder, in a stable order, with their sizes. Any other path is itself.
fn walk(root: &Path) -> Vec<Result<(PathBuf, u64)>> {
    if io::is_standard_stream(root) || !root.is_dir() {
        return vec![Ok((root.to_owned(), root.metadata().map_or(0, |metadata| metadata.len())))];
    }
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let files =
        entries.filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()));
    let sized = files.map(|entry| {
        let entry = entry?;
        Ok((entry.path().to_owned(), entry.metadata()?.len()))
    });
    sized.collect()
}

fn scan(path: &Path, choice: &FormatChoice) -> Result<Vec<Found>> {
    let input = Input::open(path)?;
    let find = |format: &'static dyn Format| -> Result<Found> {
        let sightings = format.scan(&input);
        Ok((
            format.json_name(),
            sightings.with_context(|| format!("cannot scan {}", io::label(path)))?,
        ))
    };
    let format = choice.of(&input);
    [format].into_iter().chain(choice.besides(format, &input)).map(find).collect()
}

/// Adds a row for each object that parses, and warns of the others.
fn list<'a>(path: &'a Path, (format, sightings): &'a Found, rows: &mut Vec<Row<'a>>) {
    let first_row = rows.len();
    for sighting in sightings {
        match &sighting.contents {
            Ok(contents) => {
                rows.push(Row { path, index: rows.len() - first_row, sighting, format, contents });
            }
            Err(error) => {
                let name = selector(sighting.name.as_ref(), None, sighting.offset);
                ui::warn(format_args!("{}[{name}]: {error}", io::label(path)));
            }
        }
    }
}

fn write_json(out: &mut dyn Write, rows: &[Row<'_>]) -> std::io::Result<()> {
    rows.iter().try_for_each(|Row { path, index, sighting, format, .. }| {
        let mut line = json!({
            "path": io::json_path(path),
            "object": index,
            "format": format,
            "size": sighting.size,
            "name": sighting.name.as_ref().map(|name| io::json_text(name)),
            "version": sighting.version,
        });
        match sighting.line {
            Some(number) => line["line"] = number.into(),
            None => line["offset"] = sighting.offset.into(),
        }
        io::json_line(out, &line)
    })
}

fn write_table(out: &mut dyn Write, rows: &[Row<'_>]) -> std::io::Result<()> {
    for (position, file) in rows.chunk_by(|_, next| next.index > 0).enumerate() {
        writeln!(
            out,
            "{}{}",
            if position > 0 { "\n" } else { "" },
            ui::styled(ui::HEADING, io::label(file[0].path))
        )?;
        let cells = file.iter().map(|Row { index, sighting, contents, .. }| {
            let place = sighting
                .line
                .map_or_else(|| format!("{:#x}", sighting.offset), |line| format!("line {line}"));
            let name = sighting.name.as_ref().map_or("-".to_owned(), ToString::to_string);
            [index.to_string(), place, sighting.size.to_string(), name, (*contents).to_owned()]
        });
        Table::new([">#", ">at", ">size", "name", "contents"], cells).write(out, "  ")?;
    }
    Ok(())
}
