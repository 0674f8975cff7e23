//! The `isakit` program.

mod commands;
mod formats;
mod io;
mod select;
mod shelf;
mod source;
mod table;
mod tools;
mod ui;

use std::process::ExitCode;

use clap::Parser;

/// Read, check, patch and rewrite GPU kernel containers.
#[derive(Parser)]
#[command(name = "isakit", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  isakit info kernels.isa
  isakit attr set kernels.isa --kernel fill SLMSize=4 --in-place
  isakit gen replace kernels.isa --kernel fill --with fill.dat -o patched.isa

A file of `-` is standard input or output.
Exit status: 0 done, 1 a finding, 2 could not do the job.";

/// How a command ended. The worst of several outcomes is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    Finding = 1,
    Failed = 2,
}

fn main() -> ExitCode {
    io::survive_size_limit();
    let status = match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if io::is_closed_pipe(&error) => Status::Done,
        Err(error) => ui::fail(&error),
    };
    ExitCode::from(status as u8)
}
