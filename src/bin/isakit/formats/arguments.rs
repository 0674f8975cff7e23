//! The arguments of the commands that take every format.

use std::path::PathBuf;

use anyhow::Result;

use super::{Format, Input, Opened, VISA};
use crate::select::Offering;
use crate::shelf::ObjectChoice;
use crate::{Status, io, ui};

// The `--format` option.
#[derive(clap::Args, Default)]
pub struct FormatChoice {
    /// Read it as this format, whatever its content suggests
    #[arg(long, value_name = "F", value_parser = Offering(super::named, super::names))]
    format: Option<&'static dyn Format>,
}

impl FormatChoice {
    pub fn given(&self) -> Option<&'static dyn Format> {
        self.format
    }

    pub fn of(&self, input: &Input) -> &'static dyn Format {
        self.format.unwrap_or_else(|| super::detect(input))
    }

    /// What else to look for in a file of the format `found`: one library may serve two vendors.
    pub fn besides(
        &self,
        found: &'static dyn Format,
        input: &Input,
    ) -> Option<&'static dyn Format> {
        (self.format.is_none() && !found.is_visa() && input.is_elf()).then_some(VISA)
    }
}

// One file of any format.
#[derive(clap::Args)]
pub struct AnyFile {
    /// An object of any format, or a C source or library that holds objects
    #[arg(value_name = "FILE")]
    pub path: PathBuf,
    #[command(flatten)]
    pub choice: ObjectChoice,
    #[command(flatten)]
    format: FormatChoice,
}

impl AnyFile {
    /// See [`Opened::read`].
    pub fn open(&self) -> Result<Vec<Opened>> {
        Opened::read(&self.path, &self.format, &self.choice)
    }

    /// For a command that needs one object.
    pub fn open_one(&self) -> Result<Opened> {
        let mut files = self.open()?;
        match &files[..] {
            [first, second, ..] => Err(first.needs_format(second)),
            _ => Ok(files.remove(0)),
        }
    }
}

// Files of any format.
#[derive(clap::Args)]
pub struct AnyFiles {
    /// Objects of any format, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub choice: ObjectChoice,
    #[command(flatten)]
    format: FormatChoice,
}

impl AnyFiles {
    /// Visits each file, and goes on past one that fails. The worst outcome counts.
    pub fn for_each(&self, mut visit: impl FnMut(&Opened) -> Result<Status>) -> Result<Status> {
        let mut status = Status::Done;
        for path in &self.paths {
            let visited = Opened::read(path, &self.format, &self.choice).and_then(|files| {
                files.iter().try_for_each(|file| {
                    status = status.max(visit(file)?);
                    Ok(())
                })
            });
            match visited {
                Err(error) if !io::is_closed_pipe(&error) => status = ui::fail(&error),
                visited => visited?,
            }
        }
        Ok(status)
    }
}
