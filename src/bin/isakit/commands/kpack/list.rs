use std::path::PathBuf;

use anyhow::Result;

use super::open;
use crate::shelf::about;
use crate::table::Table;
use crate::{formats, io};

/// List the entries, reading only the table of contents
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit kpack list blas.kpack")]
pub struct Args {
    /// The archive
    file: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let reader = open(&self.file)?;
        let rows = reader.toc().entries().iter().map(|entry| {
            [entry.binary().to_string(), entry.arch().to_string(), entry.size().to_string()]
        });
        io::print(|out| {
            if self.json {
                let keys = formats::kpack::summary(reader.toc());
                return Ok(io::json_line(
                    out,
                    &about(io::json_path(&self.file), Some(0), None, keys),
                )?);
            }
            Ok(Table::new(["binary", "arch", ">size"], rows).write(out, "")?)
        })
    }
}
