use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::file::{Entry, Format};
use isakit::visa::Object;
use serde_json::Value;

use super::layout;
use crate::input::{Input, Reading};
use crate::ui::{self, HEADING, NAME, styled};
use crate::{Status, json, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit info kernels.isa
  isakit info kernels.isa --layout
  isakit info *.isa --json | jq -r '.kernels[].name'")]
pub struct Args {
    /// Objects of any format, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    /// Show where the bytes of a vISA object go, by kernel and section
    #[arg(long)]
    layout: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,

    /// Take every object, which is the default
    #[arg(long)]
    all: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut gap = "";
        self.reading.for_each(&self.paths, |input| {
            let mut entries = input.chosen(&self.reading.choice)?;
            if self.layout && entries.iter().any(|entry| entry.format() == Format::Visa) {
                entries.retain(|entry| entry.format() == Format::Visa);
            }
            for entry in input.valid(entries)? {
                let gap = std::mem::replace(&mut gap, "\n");
                let shown = output::print(|out| self.show(out, input, entry, gap));
                shown.with_context(|| input.label_of(entry))?;
            }
            Ok(Status::Done)
        })
    }

    fn show(&self, out: &mut dyn Write, input: &Input, entry: &Entry, gap: &str) -> Result<()> {
        ensure!(
            !self.layout || entry.format() == Format::Visa,
            "--layout is only for vISA objects"
        );
        let description = if self.json { entry.describe_json() } else { entry.describe() }?;
        let object = self.layout.then(|| entry.parse::<Object>()).transpose()?;
        description.warnings.iter().for_each(ui::warn);
        if self.json {
            let Some(object) = object else { return Ok(json::write_line(out, description.text)?) };
            let mut keys: Value = serde_json::from_str(&description.text)?;
            keys["layout"] = layout::to_json(&object, &object.footprint()?);
            return Ok(json::write_line(out, keys)?);
        }
        let mut lines = description.text.lines();
        let label = styled(HEADING, input.label_of(entry));
        writeln!(out, "{gap}{label}: {}", lines.next().unwrap_or_default())?;
        if let Some(object) = object {
            return Ok(layout::draw(out, &object, &object.footprint()?)?);
        }
        for line in lines {
            match line.split_once(' ').filter(|(noun, _)| ["kernel", "function"].contains(noun)) {
                Some((noun, name)) => writeln!(out, "{noun} {}", styled(NAME, name))?,
                None => writeln!(out, "{line}")?,
            }
        }
        Ok(())
    }
}
