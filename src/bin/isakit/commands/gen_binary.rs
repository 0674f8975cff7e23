use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use isakit::Blob;
use isakit::file::{Entry, Format, Piece};
use isakit::visa::{Object, Platform};

use super::gen_compile::Compile;
use super::gen_text::{Asm, Dis};
use crate::edit::Target;
use crate::input::{Input, Source};
use crate::output::Report;
use crate::select::{KernelChoice, platform};
use crate::text::counted;
use crate::{Status, input};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make GEN code from the vISA code of every kernel, or of one, with Intel's GenX_IR
    #[command(
        after_help = "Example:\n  isakit gen compile kernels.isa --platform tgllp --in-place"
    )]
    Compile(Compile),
    /// Show a GEN binary, a kernel of a zebin, a pack member or a raw kernel as assembly
    #[command(after_help = "Examples:
  isakit gen dis kernels.isa --kernel fill
  isakit gen dis igvpkrn_xe_hpg.c --member CSC_444_16 -o csc.asm
  isakit gen dis igvpfc_fp_xe2.cpp --dot | dot -Tsvg > fp.svg")]
    Dis(Dis),
    /// Assemble the edited text of `gen dis`, and put it in the place of that code
    #[command(after_help = "Examples:
  isakit gen asm kernels.isa --kernel fill --with fill.asm --in-place
  isakit gen asm igvpkrn_xe_hpg.c --member CSC_444_16 --with csc.asm --in-place
  isakit gen asm --platform lnl --with new.asm -o new.dat")]
    Asm(Asm),
    /// Write one GEN binary, or the code of a zebin's kernel, to a file
    #[command(after_help = "Example:\n  isakit gen extract kernels.isa --kernel fill -o fill.dat")]
    Extract {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        choice: BinaryChoice,
        /// Write the GEN binary to this file
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        report: Report,
    },
    /// Add a GEN binary for another GPU
    #[command(
        after_help = "Example:\n  isakit gen add kernels.isa --kernel fill --platform dg2 --with fill.dat --in-place"
    )]
    Add {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
        /// The GPU that the code is for, by name or id
        #[arg(short, long, value_name = "P", value_parser = platform())]
        platform: Platform,
        /// The file with the native code
        #[arg(long, value_name = "BIN")]
        with: PathBuf,
    },
    /// Swap a GEN binary, or the code of a zebin's kernel, for one of any size
    #[command(
        after_help = "Example:\n  isakit gen replace kernels.isa --kernel fill --with fill.dat --in-place"
    )]
    Replace {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        choice: BinaryChoice,
        /// The file with the new native code
        #[arg(long, value_name = "BIN")]
        with: PathBuf,
    },
    /// Remove a GEN binary
    #[command(
        after_help = "Example:\n  isakit gen remove kernels.isa --kernel fill --platform skl --in-place"
    )]
    Remove {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        choice: BinaryChoice,
    },
    /// Tag a GEN binary for another GPU, leaving its code as it is
    #[command(
        after_help = "Example:\n  isakit gen retag kernels.isa --kernel fill --platform icl --to icllp --in-place"
    )]
    Retag {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        choice: BinaryChoice,
        /// The GPU to tag it for, by name or id
        #[arg(long, value_name = "Q", value_parser = platform())]
        to: Platform,
    },
}

// One GEN binary of one kernel.
#[derive(clap::Args)]
pub struct BinaryChoice {
    #[command(flatten)]
    kernel: KernelChoice,

    /// The GEN binary's GPU, by name or id; may be left out where there is only one
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Compile(compile) => compile.run(),
            Self::Dis(dis) => dis.run(),
            Self::Asm(asm) => asm.run(),
            Self::Extract { source, choice, output, report } => {
                let input = Input::open_with_kernels(&source)?;
                let piece = choice.piece(&input, input.one(&source.choice)?)?;
                report.write(&output, &piece.bytes, "")
            }
            Self::Add { target, kernel, platform, with } => {
                let code = input::read(&with)?;
                target.edit_visa(|object| {
                    let kernel = kernel.of_mut(object)?;
                    kernel.add_gen_binary(platform, code.clone())?;
                    let size = counted(code.len(), "byte");
                    Ok(format!("{}: added a GEN binary for {platform}, {size}", kernel.name))
                })
            }
            Self::Replace { target, choice, with } => replace(&target, &choice, &with),
            Self::Remove { target, choice } => target.edit_visa(|object| {
                let kernel = choice.kernel.of_mut(object)?;
                let old = kernel.remove_gen_binary(choice.platform)?;
                Ok(format!(
                    "{}: removed the GEN binary for {}, {}",
                    kernel.name,
                    old.platform,
                    counted(old.bytes.len(), "byte")
                ))
            }),
            Self::Retag { target, choice, to } => target.edit_visa(|object| {
                let kernel = choice.kernel.of_mut(object)?;
                let old = kernel.retag_gen_binary(choice.platform, to)?;
                Ok(format!("{}: retagged the GEN binary, {old} -> {to}", kernel.name))
            }),
        }
    }
}

impl BinaryChoice {
    fn piece(&self, input: &Input, entry: &Entry) -> Result<Piece> {
        entry.piece(&self.kernel.piece(self.platform)).with_context(|| input.label_of(entry))
    }
}

fn replace(target: &Target, choice: &BinaryChoice, with: &Path) -> Result<Status> {
    let code = input::read(with)?;
    let output = target.saving.begin(&target.source.file)?;
    let input = Input::open_with_kernels(&target.source)?;
    let entry = input.one(&target.source.choice)?;
    let (new, summary) = if entry.format() == Format::Zebin {
        let piece = choice.piece(&input, entry)?;
        let sizes = format!("{} -> {} bytes", piece.bytes.len(), code.len());
        let new = piece.replace(&code).with_context(|| input.label_of(entry))?;
        (new, format!("{}: replaced the code, {sizes}", piece.subject))
    } else {
        let mut object = input.parse(entry)?;
        let summary =
            replace_binary(&mut object, choice, code).with_context(|| input.label_of(entry))?;
        (object.into(), summary)
    };
    let edited = target.saving.gate().update(&input.file, entry, new);
    output.save(&input, edited.with_context(|| input.label_of(entry))?, vec![summary])
}

fn replace_binary(object: &mut Object, choice: &BinaryChoice, code: Blob) -> Result<String> {
    let kernel = choice.kernel.of_mut(object)?;
    let platform = kernel.gen_binary(choice.platform)?.platform;
    let size = code.len();
    let old = kernel.replace_gen_binary(choice.platform, code)?;
    Ok(format!(
        "{}: replaced the GEN binary for {platform}, {} -> {size} bytes",
        kernel.name,
        old.len()
    ))
}
