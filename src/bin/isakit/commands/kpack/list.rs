use anyhow::Result;

use super::open;
use crate::input::Source;
use crate::text::Table;
use crate::{Status, json, output};

/// List the entries, reading only the table of contents
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit kpack list blas.kpack")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (input, archive, reader) = open(&self.source)?;
        let rows = reader.toc().entries().iter().map(|entry| {
            [entry.binary().to_string(), entry.arch().to_string(), entry.size().to_string()]
        });
        output::print(|out| {
            if self.json {
                let keys = serde_json::from_str(&reader.toc().describe_json())?;
                json::write_line(out, input.json_line(Some(&archive), keys))?;
            } else {
                write!(out, "{}", Table::new(["binary", "arch", ">size"], rows))?;
            }
            Ok(Status::Done)
        })
    }
}
