mod folders;
mod text;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use isakit::file::{Comparison, Entry};
use isakit::gpu::Platform;
use serde_json::{Value, json};

use self::text::Line;
use crate::input::{Input, ObjectChoice, Reading, is_standard_stream, label};
use crate::select::platform;
use crate::{Status, json, output, tree, ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit diff old.isa new.isa
  git show HEAD:kernels.c | isakit diff - kernels.c
  isakit diff old-tree/ new-tree/ --stat
  isakit diff libdriver.so patched.isa --object FILL

For whole commits:
  git config difftool.isakit.cmd 'isakit diff \"$LOCAL\" \"$REMOTE\"'
  git difftool --dir-diff --tool=isakit HEAD~ HEAD

Exit status: 0 no difference, 1 a difference, 2 could not compare everything.
Git does not pass that on, so a script should call `isakit diff` itself.")]
pub struct Args {
    /// The earlier object, a C source or library that holds objects, or a folder
    #[arg(value_name = "A")]
    old: PathBuf,

    /// The later one
    #[arg(value_name = "B")]
    new: PathBuf,

    #[command(flatten)]
    reading: Reading,

    /// Print just a line for each changed kernel or member
    #[arg(long, conflicts_with_all = ["json", "lines"])]
    stat: bool,

    /// Also list the LOC and FILE markers that differ
    #[arg(long)]
    lines: bool,

    /// Also list the native instructions that differ
    #[arg(long)]
    native: bool,

    /// The GPU of native code, where no tag, patch pack or array's name says it
    #[arg(short, long, value_name = "P", value_parser = platform(), requires = "native")]
    platform: Option<Platform>,

    /// Print one line of JSON per pair of objects
    #[arg(long)]
    json: bool,
}

/// The output for one pair of files. It is kept as text, so that the files need not stay open.
#[derive(Default)]
struct Report {
    text: Vec<u8>,
    errors: Vec<anyhow::Error>,
    differs: bool,
    is_incomplete: bool,
}

impl Report {
    fn print(self) -> Result<Status> {
        self.errors.iter().for_each(|error| _ = ui::fail(error));
        if !self.text.is_empty() {
            output::print_verdict(|out| Ok(out.write_all(&self.text)?))?;
        }
        Ok(match self.is_incomplete || !self.errors.is_empty() {
            true => Status::Failed,
            false if self.differs => Status::Finding,
            false => Status::Done,
        })
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let other = match (tree::is_folder(&self.old), tree::is_folder(&self.new)) {
            (true, true) => return self.compare_folders(),
            (false, false) => return self.compare_files()?.print(),
            (true, false) => &self.new,
            (false, true) => &self.old,
        };
        if !is_standard_stream(other) {
            other.metadata().with_context(|| format!("cannot read {}", label(other)))?;
        }
        bail!("compare two files or two folders, not one of each")
    }

    fn compare_files(&self) -> Result<Report> {
        let options = self.reading.options()?;
        let (old, new) = (&Input::open(&self.old, &options)?, &Input::open(&self.new, &options)?);
        let (before, after) = (self.entries(old, new)?, self.entries(new, old)?);
        let pairs = match (&before[..], &after[..]) {
            ([a], [b]) if a.error().is_some() || b.error().is_some() => {
                let errors =
                    [old.ensure_valid(a), new.ensure_valid(b)].into_iter().filter_map(Result::err);
                return Ok(Report { errors: errors.collect(), ..Report::default() });
            }
            ([a], [b]) if self.reading.choice.is_given() => vec![a.diff(b)?],
            _ => old.file.diff(&new.file)?,
        };
        self.report(old, new, &pairs)
    }

    fn report(&self, old: &Input, new: &Input, pairs: &[Comparison<'_>]) -> Result<Report> {
        let mut report = Report::default();
        for pair in pairs {
            let sides = [(old, pair.old), (new, pair.new)].into_iter();
            report
                .errors
                .extend(sides.filter_map(|(input, entry)| input.ensure_valid(entry?).err()));
            report.differs |= !pair.changes.is_empty();
            report.is_incomplete |= pair.changes.iter().any(|change| change.kind == "unreadable");

            let native = match (pair.old, pair.new) {
                // An entry that cannot be read has been reported.
                (Some(before), Some(after)) if self.native && !pair.changes.is_empty() => {
                    before.diff_native(after, self.platform).unwrap_or_default()
                }
                _ => Vec::new(),
            };
            let changes = pair.changes.iter().map(|change| Line::of(change, self.lines));
            let lines = text::with_native(changes.collect(), &native);
            let heading = self.heading(old, new, pair);
            if self.json {
                json::write_line(&mut report.text, json_line(old, new, pair, &lines))?;
            } else if self.stat {
                text::write_stat(&mut report.text, heading, &lines)?;
            } else {
                text::write(&mut report.text, heading, &lines)?;
            }
        }
        Ok(report)
    }

    /// Which objects the changes are about. Two bare files need no introduction.
    fn heading(&self, old: &Input, new: &Input, pair: &Comparison<'_>) -> Option<String> {
        let mut labels: Vec<String> = match (pair.old, pair.new) {
            (None, None) => vec![old.label.clone(), new.label.clone()],
            (before, after) => [(old, before), (new, after)]
                .into_iter()
                .filter_map(|(input, entry)| Some(input.label_of(entry?)))
                .collect(),
        };
        labels.dedup();
        (tree::is_folder(&self.old) || !old.is_bare() || !new.is_bare())
            .then(|| labels.join(" -> "))
    }

    /// Between a host and a bare object, `--object` is about the host.
    fn entries<'a>(&self, input: &'a Input, other: &Input) -> Result<Vec<&'a Entry>> {
        let all = ObjectChoice::default();
        input.chosen(if input.is_bare() && !other.is_bare() { &all } else { &self.reading.choice })
    }
}

fn json_line(old: &Input, new: &Input, pair: &Comparison<'_>, lines: &[Line<'_>]) -> Value {
    let entry = pair.new.or(pair.old);
    // The data outside the entries has a file on each side, and no entry on either.
    let side = |input: &Input, side: Option<&Entry>| {
        (side.is_some() || entry.is_none()).then(|| input.json_line(side, json!({})))
    };
    json!({
        "format": entry.map(|entry| entry.format().name()),
        "old": side(old, pair.old),
        "new": side(new, pair.new),
        "changes": Value::from_iter(lines.iter().map(Line::to_json)),
    })
}
