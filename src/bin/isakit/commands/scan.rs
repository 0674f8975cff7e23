use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use isakit::file::{self, Entry, FileKind};
use serde_json::{Value, json};

use crate::input::{FormatChoice, Input, is_standard_stream};
use crate::text::{Table, counted};
use crate::{Status, json, output, tree, ui};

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
        let mut listings = Vec::new();
        let mut files = 0;
        let mut large_arrays = 0;
        for result in self.scan() {
            match result {
                Ok(listing) => {
                    listing.warnings.iter().for_each(ui::warn);
                    files += 1;
                    large_arrays += listing.large_arrays;
                    if listing.objects > 0 {
                        listings.push(listing);
                    }
                }
                Err(error) => status = ui::fail(&error),
            }
        }
        let texts = Vec::from_iter(listings.iter().map(|listing| &listing.text[..]));
        let gap: &[u8] = if self.json { b"" } else { b"\n" };
        output::print_verdict(|out| Ok(out.write_all(&texts.join(gap))?))?;
        if !self.json {
            let objects = counted(listings.iter().map(|listing| listing.objects).sum(), "object");
            ui::note(format_args!("{objects} in {}", counted(files, "file")));
            if large_arrays > 0 {
                let arrays = counted(large_arrays, "other large array");
                ui::note(format_args!("--all would also show {arrays}, and the smaller ones"));
            }
        }
        Ok(status)
    }

    fn scan(&self) -> Vec<Result<Listing>> {
        let options = self.format.options().all(self.all);
        let mut listings = Vec::new();
        for paths in self.paths.chunk_by(|a, b| !is_standard_stream(a) && !is_standard_stream(b)) {
            if is_standard_stream(&paths[0]) {
                let input = Input::open(&paths[0], &options);
                listings.push(input.and_then(|input| self.list(input)));
                continue;
            }
            let results = file::scan(paths, &options, tree::progress("scanning"), |path, file| {
                self.list(Input::of(path, file))
            });
            listings.extend(results.into_iter().map(|result| result?));
        }
        listings
    }

    fn list(&self, input: Input) -> Result<Listing> {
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
        } else if !valid.is_empty() {
            writeln!(listing.text, "{}", ui::styled(ui::HEADING, &input.label))?;
            let headings = [">#", ">at", ">size", "name", "contents"];
            let table = Table::new(headings, valid.into_iter().map(row)).indented();
            write!(listing.text, "{table}")?;
        }
        Ok(listing)
    }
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
    let place = match entry.line() {
        Some(line) => format!("line {line}"),
        None => format!("{:#x}", entry.offset()),
    };
    [
        entry.index().unwrap_or_default().to_string(),
        place,
        entry.size().to_string(),
        entry.name().map_or("-".to_owned(), ToString::to_string),
        entry.summary().unwrap_or_default().to_owned(),
    ]
}
