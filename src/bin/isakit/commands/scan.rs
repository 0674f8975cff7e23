use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use isakit::file::{Entry, FileKind, OpenOptions};
use serde_json::{Value, json};

use crate::input::{FormatChoice, Input};
use crate::text::{Table, counted};
use crate::tree::{self, Links};
use crate::{Status, json, output, ui};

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
        let mut files = Vec::new();
        for file in self.paths.iter().flat_map(|path| tree::files(path, Links::Skip)) {
            match file {
                Ok(file) => files.push(file),
                Err(error) => status = ui::fail(&error),
            }
        }
        let options = self.format.options().all(self.all).text_limit(tree::LARGEST_TEXT);
        // A file that is named is read as --format says, and one in a folder only if it looks so.
        let in_folder = options.clone().only_recognised(true);
        let named = HashSet::<_>::from_iter(&self.paths);
        let scan = |path: &PathBuf| {
            self.scan(path, if named.contains(path) { &options } else { &in_folder })
        };
        let results = tree::map("scanning", &files, |path| tree::size_of_file(path), scan);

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
        } else if !valid.is_empty() {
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
