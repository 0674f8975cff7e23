//! The verbs of the media driver's kernel packs and kernel tables.

use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::file::Format;

use crate::Status;
use crate::edit::Target;
use crate::input::{self, Input, NamesChoice, Source};
use crate::output::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write one member
    #[command(after_help = "Examples:
  isakit pack extract igvpkrn_xe_hpg.c --member CSC_444_16 -o csc.dat
  isakit pack extract iHD_drv_video.so --object IGCODECKRN_G9 --member 4.2 -o kernel.dat")]
    Extract(Extract),
    /// Swap one member for one of any size
    #[command(after_help = "Example:
  isakit pack replace igvpkrn_xe_hpg.c --member CSC_444_16 --with csc.dat --in-place")]
    Replace(Replace),
    /// Take one member from another revision, with its link records and patch information
    #[command(after_help = "Example:
  isakit pack copy igvpkrn_xe_hpg.c --member CSC_444_16 --from ../newer/igvpkrn_xe_hpg.c --in-place")]
    Copy(CopyMember),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Extract(args) => args.run(),
            Self::Replace(args) => args.run(),
            Self::Copy(args) => args.run(),
        }
    }
}

// The `--member` option, and the header that gives members their names.
#[derive(clap::Args)]
struct MemberChoice {
    /// A slot, a name, or SLOT.INDEX for a kernel in a slot's table
    #[arg(long, value_name = "M")]
    member: String,
    #[command(flatten)]
    names: NamesChoice,
}

#[derive(clap::Args)]
pub struct Extract {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    choice: MemberChoice,

    /// Write the member to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Extract {
    fn run(self) -> Result<Status> {
        let (input, entry) = self.choice.names.open_pack(&self.source)?;
        let member = entry.members().and_then(|members| members.get(&self.choice.member));
        self.report.write(&self.output, &member.with_context(|| input.label_of(&entry))?, "")
    }
}

#[derive(clap::Args)]
pub struct Replace {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    choice: MemberChoice,

    /// The file with the new member
    #[arg(long, value_name = "BIN")]
    with: PathBuf,
}

impl Replace {
    fn run(self) -> Result<Status> {
        let Target { source, saving } = &self.target;
        let bytes = input::read(&self.with)?;
        let output = saving.begin(&source.file)?;
        let (input, entry) = self.choice.names.open_pack(source)?;
        let edited = entry.members().and_then(|mut members| {
            let summary = members.replace(&self.choice.member, bytes)?;
            Ok((saving.gate().update(&input.file, &entry, members)?, summary))
        });
        let (edited, summary) = edited.with_context(|| input.label_of(&entry))?;
        output.save(&input, edited, summary)
    }
}

#[derive(clap::Args)]
pub struct CopyMember {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    choice: MemberChoice,

    /// The source or library with the other revision of the pack
    #[arg(long, value_name = "OTHER")]
    from: PathBuf,

    /// The pack in OTHER [default: the one of the same name]
    #[arg(long, value_name = "SEL")]
    from_object: Option<String>,

    /// The header that names the members of OTHER [default: the one in its tree]
    #[arg(long, value_name = "HEADER")]
    from_names: Option<PathBuf>,
}

impl CopyMember {
    fn run(self) -> Result<Status> {
        let Target { source, saving } = &self.target;
        let output = saving.begin(&source.file)?;
        let (input, entry) = self.choice.names.open_pack(source)?;
        let options = NamesChoice { names: self.from_names }.options()?;
        let other = Input::open(&self.from, &options.format(Format::KernelPack))?;
        let other_entry = match &self.from_object {
            Some(selector) => other.file.find(selector),
            None => other.file.revision_of(&entry),
        };
        let other_entry = other_entry.with_context(|| other.label.clone())?;
        let copied = entry.copy_member(&self.choice.member, other_entry);
        let (pack, summary) = copied.with_context(|| input.label_of(&entry))?;
        let edited = saving.gate().update(&input.file, &entry, pack);
        output.save(&input, edited.with_context(|| input.label_of(&entry))?, summary)
    }
}
