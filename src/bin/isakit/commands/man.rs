use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use isakit::printable;

use crate::output::{Folder, Report};
use crate::{Cli, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit man gen replace | man -l -
  isakit man --dir ~/.local/share/man/man1")]
pub struct Args {
    /// The command whose page to print [default: isakit itself]
    command: Vec<String>,

    /// Write every page into this folder
    #[arg(long, conflicts_with = "command", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut program = Cli::command().disable_help_subcommand(true);
        program.build();
        if let Some(folder) = &self.dir {
            let mut folder = self.report.folder(folder)?;
            write_pages(&program, &mut folder)?;
            return folder.finish("page");
        }
        let command = self.command.iter().try_fold(&program, |parent, name| {
            parent.find_subcommand(name).with_context(|| {
                format!("`{}` has no command `{}`", parent.get_name(), printable(name))
            })
        })?;
        self.report.write(Path::new("-"), &page(command)?.1, "")
    }
}

/// Writes the page of `command` and those of the commands under it.
fn write_pages(command: &Command, folder: &mut Folder<'_>) -> Result<()> {
    let (name, text) = page(command)?;
    folder.write(&name, &text)?;
    command.get_subcommands().try_for_each(|child| write_pages(child, folder))
}

/// The file name and the text of a page.
fn page(command: &Command) -> Result<(String, Vec<u8>)> {
    // The generator's own synopsis leaves out the values of flags, and it runs examples together.
    let usage = command.clone().render_usage().to_string();
    let plain = command.clone().override_usage(usage.replacen("Usage: ", "", 1)).after_help(None);
    let man = Man::new(plain).source(concat!("isakit ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render(&mut text)?;
    if let Some(examples) = command.get_after_help().map(ToString::to_string) {
        let mut section = Roff::new();
        section.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.lines().filter(|line| !matches!(*line, "Example:" | "Examples:")) {
            section.text([roman(line)]);
        }
        section.control("fi", []).to_writer(&mut text)?;
    }
    Ok((man.get_filename(), text))
}
