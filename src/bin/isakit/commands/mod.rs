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
mod edit;
mod embed;
mod encoding;
mod explain;
mod extract;
mod gen_binary;
mod gen_compile;
mod gen_text;
mod generate;
mod info;
mod input;
mod kernel;
mod kpack;
mod layout;
mod man;
mod merge;
mod new_source;
mod pack;
mod rewrite;
mod rocroller;
mod run;
mod scan;
mod strip;
mod textconv;

use anyhow::Result;

use crate::Status;

// Deferred, since building every command's flags would be a good part of a short run. A doc
// comment on a struct of flags would replace its command's line here, so those have plain comments.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Show kernels, arguments, attributes and GEN binaries at a glance
    Info(info::Args),
    /// Check that objects are well formed, and that a driver will load them
    Check(check::Args),
    /// Show every byte of an object, with its field and value
    Explain(explain::Args),
    /// Parse and write; with no flag, the same bytes come out
    Rewrite(rewrite::Args),
    /// Write the whole object as editable JSON
    Dump(dump::Args),
    /// Turn the JSON of `dump` back into an object
    Build(build::Args),
    /// Compile, show, extract, add, replace, remove or retag a kernel's native code
    Gen(Group<gen_binary::Command>),
    /// Set or remove a kernel attribute
    Attr(Group<attr::Command>),
    /// Move or resize a kernel argument
    Input(Group<input::Command>),
    /// Rename, remove or extract a kernel
    Kernel(Group<kernel::Command>),
    /// Write one object with the kernels of all
    Merge(merge::Args),
    /// Drop build paths, vISA code or GEN code
    Strip(strip::Args),
    /// Show what changed, kernel by kernel
    Diff(diff::Args),
    /// Print a file with its objects as stable text, for `git diff`
    Textconv(textconv::Args),
    /// Find every object in files and folders
    Scan(scan::Args),
    /// Copy objects out of a C source, a library or an archive
    Extract(extract::Args),
    /// Put an object back into a C source or a library, or write a new source for it
    Embed(embed::Args),
    /// Print assembly text, which `asm` turns back into the same bytes
    Dis(dis::Args),
    /// Turn assembly text into an object
    Asm(asm::Args),
    /// Open a kernel's code in your editor, and put the result back
    Edit(edit::Args),
    /// Run a kernel on the CPU, or compare two kernels by their results
    Run(run::Args),
    /// Write valid objects, or damaged variants of a real one, to test a loader with
    Generate(generate::Args),
    /// Extract or replace a member of the media driver's kernel packs and tables
    Pack(Group<pack::Command>),
    /// Convert or edit the metadata of AMD GPU kernels
    Amdhsa(Group<amdhsa::Command>),
    /// List, extract and edit the payloads of ROCm kernel archives
    Kpack(Group<kpack::Command>),
    /// Query, compare and edit rocRoller's architecture tables
    Rocroller(Group<rocroller::Command>),
    /// Create or patch a PyPTO ChipCallable, or extract, add, replace or remove a child
    Callable(Group<callable::Command>),
    /// Print a script that lets a shell complete isakit's commands and flags
    Completions(completions::Args),
    /// Print a man page, or write them all into a folder
    Man(man::Args),
}

// A command with commands of its own. Inside a struct, clap builds them only when they are used,
// which halves the time to start.
#[derive(clap::Args)]
pub struct Group<C: clap::Subcommand> {
    #[command(subcommand)]
    command: C,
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
            Self::Gen(group) => group.command.run(),
            Self::Attr(group) => group.command.run(),
            Self::Input(group) => group.command.run(),
            Self::Kernel(group) => group.command.run(),
            Self::Merge(args) => args.run(),
            Self::Strip(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Textconv(args) => args.run(),
            Self::Scan(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Embed(args) => args.run(),
            Self::Dis(args) => args.run(),
            Self::Asm(args) => args.run(),
            Self::Edit(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Pack(group) => group.command.run(),
            Self::Amdhsa(group) => group.command.run(),
            Self::Kpack(group) => group.command.run(),
            Self::Generate(args) => args.run(),
            Self::Rocroller(group) => group.command.run(),
            Self::Callable(group) => group.command.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}
