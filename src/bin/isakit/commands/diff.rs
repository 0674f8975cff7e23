use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isakit::host::Host;
use serde_json::{Value, json};

use crate::formats::{Compared, Entry, FormatChoice, Opened};
use crate::shelf::ObjectChoice;
use crate::ui::{self, FAINT, HEADING, NAME, styled};
use crate::{Status, io};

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
    choice: ObjectChoice,

    #[command(flatten)]
    format: FormatChoice,

    /// Print one line of JSON per pair of objects
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let read = |path| Opened::read(path, &self.format, &self.choice);
        let (old, new) = (read(&self.old)?, read(&self.new)?);
        if let ([first, second], [_]) | ([_], [first, second]) = (&old[..], &new[..]) {
            return Err(first.needs_format(second));
        }
        let mut formats = old.iter().zip(&new);
        formats.try_fold(Status::Done, |status, (old, new)| Ok(status.max(self.compare(old, new)?)))
    }

    fn compare(&self, old: &Opened, new: &Opened) -> Result<Status> {
        let (before, after) = (self.objects(old, new)?, self.objects(new, old)?);

        let mut status = Status::Done;
        for (file, objects) in [(old, &before), (new, &after)] {
            for error in objects.iter().filter_map(|entry| file.ensure_sound(entry).err()) {
                status = ui::fail(&error);
            }
        }
        if status == Status::Failed && before.len() == 1 && after.len() == 1 {
            return Ok(status);
        }

        let (format, other) = (old.format.name(), new.format.name());
        ensure!(format == other, "cannot compare the formats {format} and {other}");
        let pairs = old.format.diff(&before, &after)?;
        io::print_verdict(|out| {
            for pair in &pairs {
                if self.json {
                    io::json_line(out, &summary(old, new, pair))?;
                } else if !pair.changes.is_empty() {
                    describe(out, heading(old, new, pair), pair)?;
                }
            }
            Ok(())
        })?;
        let differs = pairs.iter().any(|pair| !pair.changes.is_empty());
        Ok(status.max(if differs { Status::Finding } else { Status::Done }))
    }

    /// Between a host and a bare object, `--object` is about the host.
    fn objects<'a>(&self, file: &'a Opened, other: &Opened) -> Result<Vec<&'a Entry>> {
        let all = ObjectChoice::default();
        let objects =
            file.chosen(if file.is_bare() && !other.is_bare() { &all } else { &self.choice })?;
        ensure!(!objects.is_empty(), "{}: {}", file.label, Host::nothing_found().message);
        Ok(objects)
    }
}

/// Which objects the changes are about. Two bare objects need no introduction.
fn heading(old: &Opened, new: &Opened, pair: &Compared<'_>) -> Option<String> {
    let sides = [(old, pair.old), (new, pair.new)].into_iter();
    let labels: Vec<String> = sides.filter_map(|(file, side)| Some(file.label_of(side?))).collect();
    (!old.is_bare() || !new.is_bare()).then(|| labels.join(" -> "))
}

fn describe(out: &mut dyn Write, heading: Option<String>, pair: &Compared<'_>) -> Result<()> {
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

fn summary(old: &Opened, new: &Opened, pair: &Compared<'_>) -> Value {
    json!({
        "format": old.format.json_name(),
        "old": pair.old.map(|entry| old.json_line(Some(entry), json!({}))),
        "new": pair.new.map(|entry| new.json_line(Some(entry), json!({}))),
        "changes": io::json_changes(&pair.changes),
    })
}
