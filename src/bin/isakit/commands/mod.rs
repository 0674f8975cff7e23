//! One file per command.

mod amdhsa;
mod asm;
mod attr;
mod build;
mod callable;
mod check;
mod completions;
mod diff;
mod dis;
mod dump;
mod embed;
mod explain;
mod extract;
mod gen_binary;
mod gen_compile;
mod generate;
mod info;
mod input;
mod kernel;
mod kpack;
mod man;
mod merge;
mod rewrite;
mod rocroller;
mod scan;
mod strip;
mod textconv;

use anyhow::Result;

use crate::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Info(info::Args),
    Check(check::Args),
    Explain(explain::Args),
    Rewrite(rewrite::Args),
    Dump(dump::Args),
    Build(build::Args),
    #[command(subcommand)]
    Gen(gen_binary::Command),
    #[command(subcommand)]
    Attr(attr::Command),
    #[command(subcommand)]
    Input(input::Command),
    #[command(subcommand)]
    Kernel(kernel::Command),
    Merge(merge::Args),
    Strip(strip::Args),
    Diff(diff::Args),
    Textconv(textconv::Args),
    Scan(scan::Args),
    Extract(extract::Args),
    Embed(embed::Args),
    Dis(dis::Args),
    Asm(asm::Args),
    Generate(generate::Args),
    #[command(subcommand)]
    Amdhsa(amdhsa::Command),
    #[command(subcommand)]
    Kpack(kpack::Command),
    #[command(subcommand)]
    Rocroller(rocroller::Command),
    #[command(subcommand)]
    Callable(callable::Command),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Rewrite(args) => args.run(),
            Self::Dump(args) => args.run(),
            Self::Build(args) => args.run(),
            Self::Gen(command) => command.run(),
            Self::Attr(command) => command.run(),
            Self::Input(command) => command.run(),
            Self::Kernel(command) => command.run(),
            Self::Merge(args) => args.run(),
            Self::Strip(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Textconv(args) => args.run(),
            Self::Scan(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Embed(args) => args.run(),
            Self::Dis(args) => args.run(),
            Self::Asm(args) => args.run(),
            Self::Amdhsa(command) => command.run(),
            Self::Kpack(command) => command.run(),
            Self::Generate(args) => args.run(),
            Self::Rocroller(command) => command.run(),
            Self::Callable(command) => command.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}
