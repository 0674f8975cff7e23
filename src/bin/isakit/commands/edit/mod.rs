mod editor;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use isakit::Choice;
use isakit::file::{Edited, Entry, Format, Gate, OpenOptions, Proposal};
use isakit::visa::Object;
use isakit::visa::text::{Assembly, Excerpt};

use self::editor::{Draft, ask};
use super::asm::{show_mistake, show_warnings};
use crate::Status;
use crate::edit::{Destination, Force, Saving};
use crate::input::{Input, Source, is_standard_stream, label};
use crate::output::Report;
use crate::piece::{self, Selection};
use crate::select::number;
use crate::text::counted;
use crate::tools::Compiling;

#[derive(clap::Args)]
#[command(
    mut_arg("member", |arg| arg.requires("native")),
    mut_arg("format", |arg| arg.requires("native")),
    mut_arg("compile", |arg| arg.conflicts_with("native")),
    mut_arg("genx_ir", |arg| arg.conflicts_with("native")),
    mut_arg("timeout", |arg| arg.conflicts_with("native")),
    after_help = "Examples:
  isakit edit kernels.c --kernel fill --compile
  isakit edit kernels.c --function weigh
  isakit edit libdriver.so --object FILL --native
  isakit edit igvpkrn.c --member 12 --native --platform TGLLP

The editor is $VISUAL or $EDITOR. If the edit cannot be saved, the text stays in a file that the
message names. Questions are answered from standard input; at its end, and with --json, the answer
is no. Unless that input is a terminal, the editor opens five times at most.

To add or remove a kernel or a function, use `dis` and `asm --into`."
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Edit this function's vISA code, and not a kernel's
    #[arg(long, value_name = "NAME", conflicts_with_all = ["kernel", "native", "member", "names", "format"])]
    function: Option<OsString>,

    /// Edit the native code, and not the vISA code
    #[arg(long)]
    native: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    compiling: Compiling,

    /// Write the result to this file, and leave FILE as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace FILE, which is also what happens without -o
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// In a library without symbols, the bytes that the object may take
    #[arg(long, value_name = "N", value_parser = number::<usize>)]
    capacity: Option<usize>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

/// The entry as it was when the editor opened.
struct Original {
    input: Input,
    entry: Entry,
    bytes: Vec<u8>,
}

/// An edit of the original that has passed the gate.
enum Accepted {
    Visa(Box<Edited>, String),
    /// What its text changes beside the entry is worked out again when it is saved.
    Native(String),
}

impl Args {
    pub fn run(self) -> Result<Status> {
        ensure!(
            !is_standard_stream(&self.source.file),
            "the editor needs standard input, so FILE must be a file"
        );
        self.report.ensure_apart_from(self.written())?;
        let (input, entry) = self.open()?;
        let original = Original { bytes: input.bytes(&entry)?.to_vec(), input, entry };
        if self.native { self.edit_native(&original) } else { self.edit_visa(&original) }
    }

    fn open(&self) -> Result<(Input, Entry)> {
        if self.native {
            return self.selection.open(&self.source);
        }
        let input = Input::open(&self.source.file, &OpenOptions::new().format(Format::Visa))?;
        ensure!(
            !input.file.entries().is_empty(),
            "{}: it has no vISA object; --native edits zebins, packs, tables and raw kernels",
            input.label
        );
        let entry = input.one(&self.source.choice)?.clone();
        Ok((input, entry))
    }

    fn gate(&self) -> Gate {
        self.force.gate().capacity(self.capacity)
    }

    fn edit_native(&self, original: &Original) -> Result<Status> {
        let Original { input, entry, .. } = original;
        let gate = self.gate();
        let piece = self.selection.piece(input, entry)?;
        let draft = Draft::new(piece.disassemble().with_context(|| input.label_of(entry))?, "asm")?;
        let accepted = draft.edit(|text| {
            let patched = piece::patch(&piece, text, &label(&draft.path))?;
            let _tried = gate.update(&input.file, entry, patched)?;
            Ok(Accepted::Native(text.to_owned()))
        });
        let saved = accepted.and_then(|accepted| self.save(original, accepted));
        draft.finish(saved)
    }

    fn edit_visa(&self, original: &Original) -> Result<Status> {
        let Original { input, entry, .. } = original;
        let gate = self.gate().compiler(self.compiling.compiler()?);
        let excerpt = self.excerpt(&input.parse(entry)?).with_context(|| input.label_of(entry))?;
        let draft = Draft::new(excerpt.text(), "visaasm")?;
        let accepted = draft.edit(|text| {
            let assembly = assemble(&excerpt, text, &label(&draft.path))?;
            let edited = self.update_or_offer_to_compile(&gate, original, assembly.into())?;
            Ok(Accepted::Visa(edited.into(), format!("{}: assembled", excerpt.name())))
        });
        let saved = accepted.and_then(|accepted| self.save(original, accepted));
        draft.finish(saved)
    }

    fn excerpt(&self, object: &Object) -> Result<Excerpt> {
        let Selection { kernel, platform, .. } = &self.selection;
        Ok(match self.function.as_deref().map(OsStr::as_encoded_bytes) {
            Some(name) => Excerpt::of_function(object, name, *platform)?,
            None => Excerpt::of_kernel(object, kernel.index(object)?, *platform)?,
        })
    }

    fn update_or_offer_to_compile(
        &self,
        gate: &Gate,
        original: &Original,
        new: Proposal,
    ) -> Result<Edited> {
        const QUESTION: &str = "Drivers would run the old GEN code. Compile it again with GenX_IR?";
        let Original { input, entry, .. } = original;
        match gate.update(&input.file, entry, new.clone()) {
            Err(error) if error.needs() == Some(Choice::Compile) && ask(QUESTION, false) => {
                let compiler = self.compiling.find()?;
                Ok(gate.clone().compiler(Some(compiler)).update(&input.file, entry, new)?)
            }
            edited => Ok(edited?),
        }
    }

    /// The file is not locked while a person types, so it is read again here.
    fn save(&self, original: &Original, accepted: Option<Accepted>) -> Result<Status> {
        if accepted.is_none() && self.output.is_none() {
            let summary = "the text was not changed, so nothing was written";
            return self.report.finish(self.written(), Vec::new(), summary);
        }
        let saving = Saving {
            destination: Destination::or_in_place(self.output.clone()),
            capacity: self.capacity,
            force: self.force,
            report: self.report.clone(),
        };
        let output = saving.begin(&self.source.file)?;
        let (input, entry) = self.open()?;
        let label = input.label_of(&entry);
        ensure!(
            *input.bytes(&entry)? == *original.bytes,
            "{label} changed while the editor was open"
        );
        let gate = saving.gate();
        match accepted {
            None => {
                let copy = input.file.replace(&entry, original.bytes.clone(), None);
                let summary = vec!["the text was not changed".to_owned()];
                output.save(&input, copy.context(label)?, summary)
            }
            Some(Accepted::Native(text)) => {
                let patched = piece::patch(&self.selection.piece(&input, &entry)?, &text, &label)?;
                let edited = gate.update(&input.file, &entry, patched).context(label)?;
                output.save(&input, edited, Vec::new())
            }
            Some(Accepted::Visa(tried, summary)) => {
                let edited = gate.update(&input.file, &entry, tried.document().clone());
                let mut edited = edited.context(label)?;
                edited.compiled = tried.compiled;
                edited.overruled = tried.overruled;
                output.save(&input, edited, vec![summary])
            }
        }
    }

    fn written(&self) -> &Path {
        self.output.as_deref().unwrap_or(&self.source.file)
    }
}

/// Assembles the `text` called `label`, and shows its mistakes.
fn assemble(excerpt: &Excerpt, text: &str, label: &str) -> Result<Assembly> {
    let assembly = excerpt.assemble(text).map_err(|mistakes| {
        mistakes.iter().for_each(|mistake| show_mistake(label, mistake));
        anyhow!("the text has {}", counted(mistakes.total(), "error"))
    })?;
    show_warnings(label, &assembly);
    Ok(assembly)
}
