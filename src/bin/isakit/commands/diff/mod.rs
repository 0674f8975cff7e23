mod folders;
mod report;
mod summary;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use isakit::file::{Comparison, Entry, Folder, Links, NativeDiff, OpenOptions};
use isakit::gpu::Platform;
use isakit::native::diff::Detail;
use serde_json::{Value, json};

use self::report::{Report, Section};
use crate::input::{Input, ObjectChoice, Reading, is_standard_stream, label};
use crate::select::platform;
use crate::{Status, json, tree};

#[derive(clap::Args)]
#[command(
    override_usage = "isakit diff [OPTIONS] <A> <B>\n       isakit diff [OPTIONS] --rev <REV> [PATH]...",
    after_help = "Examples:
  isakit diff old.isa new.isa
  isakit diff --rev HEAD
  isakit diff --rev origin/main...HEAD --stat
  git show HEAD:kernels.c | isakit diff - kernels.c
  isakit diff libdriver.so patched.isa --object FILL

Without --full, a listing ends after 200 lines, or 1,000 of native code. If four or more objects
changed, their listings share 1,000 lines. LOC and FILE markers are only counted without --lines,
since one new line of source changes all later ones.

Exit status: 0 no difference, 1 a difference, 2 could not compare everything."
)]
pub struct Args {
    /// The earlier and the later object, C source, library or folder; with --rev, the paths to review
    #[arg(value_name = "PATH", required_unless_present = "rev")]
    paths: Vec<PathBuf>,

    /// In a git work tree, review one commit, or a range A..B or A...B
    #[arg(long, value_name = "REV", conflicts_with = "object")]
    rev: Option<String>,

    #[command(flatten)]
    reading: Reading,

    /// Print just a line for each changed kernel or member
    #[arg(long, conflicts_with_all = ["json", "lines"])]
    stat: bool,

    /// Also list the LOC and FILE markers that differ
    #[arg(long)]
    lines: bool,

    /// Also list the native instructions of kernels whose vISA changed
    #[arg(long)]
    native: bool,

    /// Also list native instructions that differ only in registers, order or dependency marks
    #[arg(long)]
    exact: bool,

    /// Cut no listing short, and show a change each time that it repeats
    #[arg(long)]
    full: bool,

    /// The GPU of native code, where no tag, patch pack or array's name says it
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,

    /// Print one line of JSON per pair of objects
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        if let Some(revision) = &self.rev {
            return self.compare_folders(&Folder::of_commit(
                Path::new("."),
                revision,
                &self.paths,
            )?);
        }
        let [old, new] = &self.paths[..] else {
            bail!("give two files or two folders, or a commit with --rev");
        };
        let other = match (tree::is_folder(old), tree::is_folder(new)) {
            (true, true) => {
                return self.compare_folders(&[old, new].map(|it| Folder::list(it, Links::Follow)));
            }
            (false, false) => return self.print(self.compare_files(old, new)?),
            (true, false) => new,
            (false, true) => old,
        };
        if !is_standard_stream(other) {
            other.metadata().with_context(|| format!("cannot read {}", label(other)))?;
        }
        bail!("compare two files or two folders, not one of each")
    }

    fn options(&self) -> Result<OpenOptions> {
        let mut native = NativeDiff::default();
        native.platform = self.platform;
        native.detail = if self.exact { Detail::Exact } else { Detail::Real };
        native.lists_all = self.native;
        Ok(self.reading.options()?.native_diff(native))
    }

    fn compare_files(&self, old: &Path, new: &Path) -> Result<Report> {
        let options = self.options()?;
        let old = &Input::open(old, &options)?;
        let new = &Input::open(new, &options)?;
        let pairs = match (&self.entries(old, new)?[..], &self.entries(new, old)?[..]) {
            ([a], [b]) if a.error().is_some() || b.error().is_some() => {
                let errors =
                    [old.ensure_valid(a), new.ensure_valid(b)].into_iter().filter_map(Result::err);
                return Ok(Report { errors: errors.collect(), ..Report::default() });
            }
            ([a], [b]) if self.reading.choice.is_given() => vec![a.diff(b)?],
            _ => old.file.diff(&new.file)?,
        };
        // Two bare files need no introduction.
        self.report([old, new], pairs, !old.is_bare() || !new.is_bare())
    }

    fn report(
        &self,
        inputs @ [old, new]: [&Input; 2],
        pairs: Vec<Comparison<'_>>,
        has_headings: bool,
    ) -> Result<Report> {
        let mut report = Report::default();
        for mut pair in pairs {
            for (input, entry) in [(old, pair.old), (new, pair.new)] {
                report.errors.extend(entry.and_then(|entry| input.ensure_valid(entry).err()));
            }
            for change in pair.changes.iter_mut().filter(|it| it.lists_markers && !self.lines) {
                change.details.clear();
                change.listing.clear();
            }
            if self.json {
                json::write_line(&mut report.json, json_line(inputs, &pair))?;
            }
            if !pair.changes.is_empty() {
                let heading = Some(heading(inputs, &pair)).filter(|_| has_headings);
                report.sections.push(Section { heading, changes: pair.changes });
            }
        }
        Ok(report)
    }

    /// Between a host and a bare object, `--object` is about the host.
    fn entries<'a>(&self, input: &'a Input, other: &Input) -> Result<Vec<&'a Entry>> {
        let all = ObjectChoice::default();
        input.chosen(if input.is_bare() && !other.is_bare() { &all } else { &self.reading.choice })
    }
}

/// Which objects the changes are about.
fn heading([old, new]: [&Input; 2], pair: &Comparison<'_>) -> String {
    let mut labels: Vec<String> = match (pair.old, pair.new) {
        (None, None) => vec![old.label.clone(), new.label.clone()],
        (before, after) => [(old, before), (new, after)]
            .into_iter()
            .filter_map(|(input, entry)| Some(input.label_of(entry?)))
            .collect(),
    };
    labels.dedup();
    labels.join(" -> ")
}

fn json_line([old, new]: [&Input; 2], pair: &Comparison<'_>) -> Value {
    let entry = pair.new.or(pair.old);
    // The data outside the entries has a file on each side, and no entry on either.
    let side = |input: &Input, side: Option<&Entry>| {
        (side.is_some() || entry.is_none()).then(|| input.json_line(side, json!({})))
    };

    json!({
        "format": entry.map(|entry| entry.format().name()),
        "old": side(old, pair.old),
        "new": side(new, pair.new),
        "changes": json::changes(&pair.changes),
    })
}
