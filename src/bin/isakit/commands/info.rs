use anyhow::{Context, Result};

use crate::formats::{AnyFiles, Opened};
use crate::ui::{HEADING, styled};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit info kernels.isa
  isakit info kernels.isa --layout
  isakit info *.isa --json | jq -r '.kernels[].name'")]
pub struct Args {
    #[command(flatten)]
    files: AnyFiles,

    /// Show where the bytes of a vISA object go, by kernel and section
    #[arg(long)]
    layout: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut is_first = true;
        self.files.for_each(|file| self.show(file, &mut is_first).map(|()| Status::Done))
    }

    fn show(&self, file: &Opened, is_first: &mut bool) -> Result<()> {
        for entry in file.sound(&self.files.choice)? {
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
