use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::file::Format;

use super::{Compression, load, save};
use crate::edit::{Destination, Force};
use crate::guard;
use crate::input::Input;
use crate::output::Report;
use crate::{Status, input};

/// Join archives. The result has the labels and the compression of the first
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  isakit kpack merge parts/*.kpack --family gfx110X -o blas.kpack"
)]
pub struct Args {
    /// The archives
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Set the build group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Set the family of GPUs
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (path, _lock) = self.destination.lock(&self.files[0])?;
        let load = |file: &PathBuf| {
            let input = Input::open_as(file, Format::Kpack)?;
            if input.is_bare() {
                guard::allow_replacing(file);
            }
            load(&input)
        };
        let mut archive = load(&self.files[0])?;
        let compression = Compression { scheme: archive.toc().scheme(), level: None };
        let mut inherited = archive.check();
        let mut others = Vec::new();
        for file in &self.files[1..] {
            let mut other = load(file)?;
            compression.apply(&mut other).with_context(|| input::label(file))?;
            inherited.extend(other.check());
            others.push(other);
        }
        archive.merge(others)?;
        self.group.map(|group| archive.set_group(&group)).transpose()?;
        self.family.map(|family| archive.set_family(&family)).transpose()?;
        save(archive, &inherited, path, self.force, &self.report)
    }
}
