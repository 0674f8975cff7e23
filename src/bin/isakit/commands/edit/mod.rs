mod editor;
mod visa;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::{Document, Entry, Format, OpenOptions};
use isakit::visa::{Gpu, Object};

use self::editor::{Draft, ask};
use self::visa::{Listing, Routine};
use super::gen_compile::Compiler;
use crate::edit::{Destination, Saving};
use crate::input::{Input, Source, is_standard_stream, label};
use crate::native::{Code, EditOptions};
use crate::output::Report;
use crate::select::number;
use crate::text::some_of;
use crate::tools::GenxIr;
use crate::{Status, ui};

#[derive(clap::Args)]
#[command(
    mut_arg("member", |arg| arg.requires("native")),
    mut_arg("iga", |arg| arg.requires("native")),
    mut_arg("force", |arg| arg.requires("native")),
    after_help = "Examples:
  isakit edit kernels.c --kernel fill
  isakit edit kernels.c --function weigh
  isakit edit libdriver.so --object FILL --native
  isakit edit igvpkrn.c --member 12 --native --platform TGLLP

The editor is $VISUAL or $EDITOR. If the edit cannot be saved, the text stays in a file that the
message names."
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Edit this function's vISA code, and not a kernel's
    #[arg(long, value_name = "NAME", conflicts_with_all = ["kernel", "native", "member", "names", "iga", "force"])]
    function: Option<OsString>,

    /// Edit the native code, with Intel's iga64, and not the vISA code
    #[arg(long)]
    native: bool,
    #[command(flatten)]
    options: EditOptions,

    /// The compiler that is offered after a vISA edit, if it is not on PATH
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::ExecutablePath, conflicts_with = "native")]
    genx_ir: Option<PathBuf>,

    /// Write the result to this file, and leave FILE as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// In a library without symbols, the bytes that the object may take
    #[arg(long, value_name = "N", value_parser = number::<usize>)]
    capacity: Option<usize>,
    #[command(flatten)]
    report: Report,
}

/// The entry as it was when the editor opened.
struct Original {
    input: Input,
    entry: Entry,
    bytes: Vec<u8>,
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
            return self.options.selection.open(&self.source);
        }
        let input = Input::open(&self.source.file, &OpenOptions::new().format(Format::Visa))?;
        ensure!(
            !input.file.entries().is_empty(),
            "{}: it has no vISA object; --native edits packs, tables and raw kernels",
            input.label
        );
        let entry = input.one(&self.source.choice)?.clone();
        Ok((input, entry))
    }

    fn edit_native(&self, original: &Original) -> Result<Status> {
        let code = Code::new(&self.options.selection, &original.input, &original.entry)?;
        let text = code.prove_round_trip(self.options.force).and_then(|()| code.disassemble());
        let draft =
            Draft::new(text.with_context(|| original.input.label_of(&original.entry))?, "asm")?;
        let edited = draft.edit(|text| {
            let (document, summary) = code.put_back(code.assemble(text, &label(&draft.path))?)?;
            self.ensure_room(original, document.clone())?;
            Ok((document, summary))
        });
        let saved = edited.and_then(|edited| match edited {
            Some((document, summary)) => self.save(original, document, summary),
            None => self.leave_untouched(),
        });
        draft.finish(saved)
    }

    fn edit_visa(&self, original: &Original) -> Result<Status> {
        let Original { input, entry, .. } = original;
        let (object, selection): (Object, _) = (input.parse(entry)?, &self.options.selection);
        let routine = match &self.function {
            Some(name) => Routine::function(&object, name.as_encoded_bytes()),
            None => selection.kernel.index(&object).map(Routine::Kernel),
        };
        let routine = routine.with_context(|| input.label_of(entry))?;
        // A function has no GEN binary, and is for the GPU of the object's kernels.
        let kernel = if let Routine::Kernel(index) = routine { index } else { 0 };
        let binary = object.kernels.get(kernel).and_then(|kernel| kernel.gen_binaries.last());
        let platform = selection.platform.or(binary.map(|binary| binary.platform));
        let listing = Listing::of(&object, routine, platform)?;
        let draft = Draft::new(listing.text(), "visaasm")?;
        let edited = draft.edit(|text| {
            let assembly = listing.assemble(text, &label(&draft.path))?;
            self.ensure_room(original, assembly.object.clone().into())?;
            Ok(assembly)
        });
        let saved = edited.and_then(|assembly| {
            let Some(assembly) = assembly else { return self.leave_untouched() };
            let (mut edited, mut stale) = (assembly.object, assembly.stale_kernels);
            if let Routine::Function(_) = routine {
                let callers = edited.stale_kernels(&object);
                stale = callers.filter_map(|it| edited.kernels.element_offset(it)).collect();
            }
            let mut summary = vec![format!("{}: assembled", routine.name(&edited))];
            stale.retain(|&index| match self.offer_to_compile(original, &edited, index) {
                Some((compiled, done)) => {
                    edited = compiled;
                    summary.extend(done);
                    false
                }
                None => true,
            });
            let status = self.save(original, edited.clone().into(), summary)?;
            let selector = (!input.is_bare()).then(|| entry.selector());
            for index in stale {
                ui::warn_of_stale_code(self.written(), selector.as_deref(), &edited.kernels[index]);
            }
            Ok(status)
        });
        draft.finish(saved)
    }

    /// The object with new GEN binaries for kernel `index`, if the user wants them. A compiler
    /// that fails is only a warning, so that the edit is saved all the same.
    fn offer_to_compile(
        &self,
        original: &Original,
        object: &Object,
        index: usize,
    ) -> Option<(Object, Vec<String>)> {
        let kernel = &object.kernels[index];
        let platforms = Vec::from_iter(kernel.gen_binaries.iter().map(|binary| binary.platform));
        let question = format!(
            "Drivers run the GEN code of `{}`. Replace it by compiling for {} with GenX_IR?",
            kernel.name,
            some_of(platforms.iter())
        );
        let compile = || {
            let (mut object, mut summary) = (object.clone(), Vec::new());
            for &platform in &platforms {
                let limit = self.options.selection.iga.limit;
                let tool = GenxIr::find(self.genx_ir.as_deref(), platform, limit)?;
                let compiler = Compiler { tool, gpu: Gpu::from(platform), keep_others: true };
                summary.push(compiler.compile(&mut object, index..index + 1)?);
            }
            self.ensure_room(original, object.clone().into())?;
            anyhow::Ok((object, summary))
        };
        ask(&question, false)
            .then(compile)?
            .map_err(|error| ui::warn(format_args!("{error:#}")))
            .ok()
    }

    /// Tries the edit out, so that code which does not fit its place can still be shortened.
    fn ensure_room(&self, original: &Original, document: Document) -> Result<()> {
        Ok(original.input.file.update(&original.entry, document, self.capacity).map(drop)?)
    }

    /// The file is not locked while a person types, so it is read again here.
    fn save(
        &self,
        original: &Original,
        document: Document,
        summary: Vec<String>,
    ) -> Result<Status> {
        let destination = Destination::or_in_place(self.output.clone());
        let saving = Saving { destination, capacity: self.capacity, report: self.report.clone() };
        let output = saving.begin(&self.source.file)?;
        let (input, entry) = self.open()?;
        let label = input.label_of(&entry);
        ensure!(
            *input.bytes(&entry)? == *original.bytes,
            "{label} changed while the editor was open"
        );
        let mut edited = input.file.update(&entry, document, self.capacity).context(label)?;
        output.save(&input, &mut edited, summary)
    }

    fn written(&self) -> &Path {
        self.output.as_deref().unwrap_or(&self.source.file)
    }

    fn leave_untouched(&self) -> Result<Status> {
        let summary = "the text was not changed, so nothing was written";
        self.report.finish(self.written(), Vec::new(), summary)
    }
}
