use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::formats::{FormatChoice, Opened};
use crate::shelf::ObjectChoice;
use crate::ui::{self, HEADING, styled};
use crate::{Status, io};

/// Show kernels, arguments, attributes and GEN binaries at a glance
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit info kernels.isa
  isakit info kernels.isa --layout
  isakit info *.isa --json | jq -r '.kernels[].name'")]
pub struct Args {
    /// Objects of any format, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    choice: ObjectChoice,

    #[command(flatten)]
    format: FormatChoice,

    /// Show where the bytes go, by kernel and section
    #[arg(long)]
    layout: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (mut status, mut is_first) = (Status::Done, true);
        for path in &self.files {
            match self.show(path, &mut is_first) {
                Err(error) if !io::is_closed_pipe(&error) => status = ui::fail(&error),
                shown => shown?,
            }
        }
        Ok(status)
    }

    fn show(&self, path: &Path, is_first: &mut bool) -> Result<()> {
        let file = Opened::read(path, &self.format)?;
        for entry in file.sound(&self.choice)? {
            let (document, label) = (file.document(entry)?, file.label_of(entry));
            let mut bars: Vec<u8> = Vec::new();
            let layout = self
                .layout
                .then(|| document.layout(&mut bars))
                .transpose()
                .with_context(|| label.clone())?;
            let shown = io::print(|out| {
                if self.json {
                    let mut keys = document.summary()?;
                    if let Some(layout) = layout {
                        keys["layout"] = layout;
                    }
                    return Ok(io::json_line(out, &file.json_line(Some(entry), keys))?);
                }
                let gap = if std::mem::take(is_first) { "" } else { "\n" };
                writeln!(out, "{gap}{}: {}", styled(HEADING, &label), document.headline())?;
                if self.layout { Ok(out.write_all(&bars)?) } else { document.describe(out) }
            });
            shown.context(label)?;
        }
        Ok(())
    }
}
