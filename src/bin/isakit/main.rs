//! The `isakit` program: arguments in, text out. All knowledge of formats is in the library.

mod commands;
mod edit;
mod guard;
mod highlight;
mod input;
mod json;
mod output;
mod piece;
mod select;
mod signals;
mod tools;
mod tree;
mod ui;

use std::process::ExitCode;

use clap::Parser;
use isakit::text;

/// Read, check, patch and rewrite GPU kernel containers.
#[derive(Parser)]
#[command(name = "isakit", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  isakit diff --rev HEAD
  isakit edit kernels.c --kernel fill --native -o new.c
  isakit run new.c --against kernels.c --kernel fill --threads 4x2 --arg 0=gray:64x32
  isakit check --since origin/main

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
    signals::survive_size_limit();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(usage) if usage.use_stderr() && ui::speaks_json() => Err(usage.into()),
        Err(usage) => usage.exit(),
    };
    let status = match outcome {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => Status::Done,
        Err(error) => ui::fail(&error),
    };
    signals::obey_stop();
    ExitCode::from(status as u8)
}
