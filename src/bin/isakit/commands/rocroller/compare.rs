use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::rocroller::Table;
use serde_json::json;

use super::{NamesChoice, architecture, read};
use crate::text::json_text;
use crate::ui::{NAME, styled};
use crate::{Status, input, json, output};

/// Show how one target differs from another; `isakit diff` compares whole tables
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rocroller compare arch.msgpack gfx942 gfx950
  isakit rocroller compare old.msgpack gfx942 gfx942 --with new.msgpack

Exit status: 0 no difference, 1 a difference, 2 could not compare.")]
pub struct Args {
    /// The table
    file: PathBuf,

    /// The target to start from
    #[arg(value_name = "A")]
    old: String,

    /// The target to compare it with
    #[arg(value_name = "B")]
    new: String,

    /// Take B from this table
    #[arg(long, value_name = "TABLE")]
    with: Option<PathBuf>,

    #[command(flatten)]
    names: NamesChoice,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let table = read(&self.file, &Default::default())?;
        let other_file = self.with.as_deref().filter(|&path| path != self.file);
        let other = other_file.map(|path| read(path, &Default::default())).transpose()?;
        let other = other.as_ref().unwrap_or(&table);
        let tables = [(&table, self.names.of(&table)?), (other, self.names.of(other)?)];
        let ([table, other], numbering) = Table::comparable(tables);
        let old = architecture(&table, &self.old).with_context(|| input::label(&self.file))?;
        let new = architecture(&other, &self.new)
            .with_context(|| input::label(other_file.unwrap_or(&self.file)))?;
        let changes = numbering.diff(old, new);
        output::print_verdict(|out| {
            if self.json {
                let summary = json!({
                    "old": json_text(&old.target),
                    "new": json_text(&new.target),
                    "changes": json::changes(&changes),
                });
                return Ok(json::write_line(out, &summary)?);
            }
            for change in &changes {
                match change.subject.as_str() {
                    "" => writeln!(out, "{}", change.message)?,
                    subject => writeln!(out, "{}: {}", styled(NAME, subject), change.message)?,
                }
            }
            Ok(())
        })?;
        Ok(if changes.is_empty() { Status::Done } else { Status::Finding })
    }
}
