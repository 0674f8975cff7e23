use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use isakit::file::{Entry, FileKind, OpenOptions};
use isakit::text::{Table, counted};
use rayon::prelude::*;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::input::{self, FormatChoice, Input};
use crate::{Status, json, output, ui};

/// Several files are scanned at once, and text is read whole.
const LARGEST_TEXT: usize = 256 << 20;
/// An array of this many bytes could be a kernel of a kind that is not recognised.
const LARGE_ARRAY: usize = 4096;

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

    /// Also list every other array of numbers, and every other sized symbol, as `raw`
    #[arg(long, conflicts_with = "format")]
    all: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

/// What is printed for one file. The file itself is closed by then.
#[derive(Default)]
struct Listing {
    text: Vec<u8>,
    objects: usize,
    large_arrays: usize,
    warnings: Vec<String>,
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
        let options = self.format.options().all(self.all).text_limit(LARGEST_TEXT);
        let scan_and_count = |(path, size): &(PathBuf, u64)| {
            let listing = self.scan(path, &options);
            bar.inc(*size);
            listing
        };
        let results: Vec<Result<Listing>> = files.par_iter().map(scan_and_count).collect();
        bar.finish_and_clear();

        let (mut listings, mut large_arrays) = (Vec::new(), 0);
        for result in results {
            match result {
                Ok(listing) => {
                    listing.warnings.iter().for_each(ui::warn);
                    large_arrays += listing.large_arrays;
                    listings.extend((listing.objects > 0).then_some(listing));
                }
                Err(error) => status = ui::fail(&error),
            }
        }
        let texts = Vec::from_iter(listings.iter().map(|listing| &listing.text[..]));
        let gap: &[u8] = if self.json { b"" } else { b"\n" };
        output::print_verdict(|out| Ok(out.write_all(&texts.join(gap))?))?;
        if !self.json {
            let objects = counted(listings.iter().map(|listing| listing.objects).sum(), "object");
            ui::note(format_args!("{objects} in {}", counted(files.len(), "file")));
            if large_arrays > 0 {
                let arrays = counted(large_arrays, "other large array");
                ui::note(format_args!("--all would also show {arrays}, and the smaller ones"));
            }
        }
        Ok(status)
    }

    fn scan(&self, path: &Path, options: &OpenOptions) -> Result<Listing> {
        let input = Input::open(path, options)?;
        let mut listing = Listing::default();
        let mut valid = Vec::new();
        for entry in input.file.entries() {
            match input.ensure_valid(entry) {
                Ok(()) => valid.push(entry),
                Err(error) => listing.warnings.push(format!("{error:#}")),
            }
        }
        listing.objects = valid.len();
        if input.file.kind() == FileKind::Source && self.format.format().is_none() {
            let large = input.file.unlisted().iter().filter(|entry| entry.size() >= LARGE_ARRAY);
            listing.large_arrays = large.count();
        }
        if self.json {
            let line = |entry| json::write_line(&mut listing.text, json_line(&input, entry));
            valid.into_iter().try_for_each(line)?;
        } else {
            writeln!(listing.text, "{}", ui::styled(ui::HEADING, &input.label))?;
            let headings = [">#", ">at", ">size", "name", "contents"];
            write!(
                listing.text,
                "{}",
                Table::new(headings, valid.into_iter().map(row)).indented()
            )?;
        }
        Ok(listing)
    }
}

/// The regular files under a folder, in a stable order, with their sizes. Any other path is itself.
fn walk(root: &Path) -> Vec<Result<(PathBuf, u64)>> {
    if input::is_standard_stream(root) || !root.is_dir() {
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

fn json_line(input: &Input, entry: &Entry) -> Value {
    let keys =
        json!({"format": entry.format().name(), "size": entry.size(), "version": entry.version()});
    let mut line = input.json_line(Some(entry), keys);
    match entry.line() {
        Some(number) => line["line"] = number.into(),
        None => line["offset"] = entry.offset().into(),
    }
    line
}

fn row(entry: &Entry) -> [String; 5] {
    [
        entry.index().unwrap_or_default().to_string(),
        entry
            .line()
            .map_or_else(|| format!("{:#x}", entry.offset()), |line| format!("line {line}")),
        entry.size().to_string(),
        entry.name().map_or("-".to_owned(), ToString::to_string),
        entry.summary().unwrap_or_default().to_owned(),
    ]
}
