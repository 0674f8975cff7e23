use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isakit::file::{Comparison, Entry};
use serde_json::{Value, json};

use crate::input::{Input, ObjectChoice, Reading};
use crate::ui::{self, FAINT, HEADING, NAME, styled};
use crate::{Status, json, output};

/// How many lines the text form gives to one change.
const MOST_DETAILS: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit diff old.isa new.isa
  git show HEAD:kernels.c | isakit diff - kernels.c
  isakit diff libdriver.so patched.isa --object FILL

Exit status: 0 no difference, 1 a difference, 2 could not compare everything.")]
pub struct Args {
    /// The earlier object, or a C source or library that holds objects
    #[arg(value_name = "A")]
    old: PathBuf,

    /// The later one
    #[arg(value_name = "B")]
    new: PathBuf,

    #[command(flatten)]
    reading: Reading,

    /// Print one line of JSON per pair of objects
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let options = self.reading.options()?;
        let (old, new) = (&Input::open(&self.old, &options)?, &Input::open(&self.new, &options)?);
        let (before, after) = (self.entries(old, new)?, self.entries(new, old)?);

        let mut status = Status::Done;
        for (input, entries) in [(old, &before), (new, &after)] {
            for error in entries.iter().filter_map(|entry| input.ensure_valid(entry).err()) {
                status = ui::fail(&error);
            }
        }
        if status == Status::Failed && before.len() == 1 && after.len() == 1 {
            return Ok(status);
        }
        let pairs = if self.reading.choice.is_given() {
            let (format, other) = (before[0].format(), after[0].format());
            ensure!(format == other, "cannot compare the formats {format} and {other}");
            isakit::file::diff(before, after)
        } else {
            old.file.diff(&new.file)?
        };
        output::print_verdict(|out| {
            for pair in &pairs {
                if self.json {
                    json::write_line(out, json_line(old, new, pair))?;
                } else if !pair.changes.is_empty() {
                    describe(out, heading(old, new, pair), pair)?;
                }
            }
            Ok(())
        })?;
        let outcomes =
            pairs.iter().flat_map(|pair| &pair.changes).map(|change| match change.kind {
                "unreadable" => Status::Failed,
                _ => Status::Finding,
            });
        Ok(outcomes.fold(status, Status::max))
    }

    /// Between a host and a bare object, `--object` is about the host.
    fn entries<'a>(&self, input: &'a Input, other: &Input) -> Result<Vec<&'a Entry>> {
        let all = ObjectChoice::default();
        input.chosen(if input.is_bare() && !other.is_bare() { &all } else { &self.reading.choice })
    }
}

/// Which objects the changes are about. Two bare objects need no introduction.
fn heading(old: &Input, new: &Input, pair: &Comparison<'_>) -> Option<String> {
    let labels: Vec<String> = match (pair.old, pair.new) {
        (None, None) => vec![old.label.clone(), new.label.clone()],
        (before, after) => [(old, before), (new, after)]
            .into_iter()
            .filter_map(|(input, entry)| Some(input.label_of(entry?)))
            .collect(),
    };
    (!old.is_bare() || !new.is_bare()).then(|| labels.join(" -> "))
}

fn describe(out: &mut dyn Write, heading: Option<String>, pair: &Comparison<'_>) -> Result<()> {
    let indent = if heading.is_some() { "  " } else { "" };
    if let Some(heading) = heading {
        writeln!(out, "{}", styled(HEADING, heading))?;
    }
    for change in &pair.changes {
        match change.subject.as_str() {
            "" => writeln!(out, "{indent}{}", change.message)?,
            subject => writeln!(out, "{indent}{}: {}", styled(NAME, subject), change.message)?,
        }
        for line in change.details.iter().take(MOST_DETAILS) {
            writeln!(out, "{indent}  {}", styled(FAINT, line))?;
        }
        if let Some(rest @ 1..) = change.details.len().checked_sub(MOST_DETAILS) {
            writeln!(out, "{indent}  and {rest} more; --json lists them all")?;
        }
    }
    Ok(())
}

fn json_line(old: &Input, new: &Input, pair: &Comparison<'_>) -> Value {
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
