mod highlight;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use isakit::visa::text::{Disassembly, disassemble_kernel, disassemble_to, graph, list};
use isakit::visa::{Body, Object, Relocations, Version};
use isakit::{Error, Name};
use serde_json::json;

use self::highlight::Highlighter;
use crate::select::KernelChoice;
use crate::source::Source;
use crate::{Status, io, ui};

/// Print assembly text, which `asm` turns back into the same bytes
#[derive(clap::Args)]
#[command(mut_arg("kernel", |arg| arg.help("Show only this kernel")))]
#[command(after_help = "Examples:
  isakit dis kernels.isa -o kernels.visaasm
  isakit dis kernels.isa --kernel fill | less
  isakit dis kernels.isa --kernel fill --dot | dot -Tsvg > fill.svg

With --kernel, the text is for reading: it has that kernel's declarations and code, and no more.")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    kernel: KernelChoice,

    /// Print one line of JSON per instruction
    #[arg(long)]
    json: bool,

    /// Print the control-flow graph of each kernel and function, for Graphviz
    #[arg(long, conflicts_with = "json")]
    dot: bool,

    /// Write the text to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (chosen, object) = self.source.with(&self.output, |object| {
            Ok((self.kernel.is_given().then(|| self.kernel.index(&object)).transpose()?, object))
        })?;
        // The output is a few times the size of the object, and need not be held.
        let mut write = |out: &mut dyn Write| {
            for warning in self.write(out, &object, chosen)? {
                ui::warn(format_args!("{}: {warning}", io::label(&self.source.file)));
            }
            Ok(())
        };
        if !self.json && !self.dot && io::is_standard_stream(&self.output) && io::shows_colour() {
            io::print(|out| Ok(write(&mut Highlighter::new(out))?))?;
        } else {
            io::write_text(&self.output, &mut write)?;
        }
        Ok(Status::Done)
    }

    /// Returns where code did not decode.
    fn write(
        &self,
        out: &mut dyn Write,
        object: &Object,
        chosen: Option<usize>,
    ) -> std::io::Result<Vec<Error>> {
        if self.json || self.dot {
            let write_body = if self.json { write_json } else { write_graph };
            let (mut out, mut warnings) = (BufWriter::with_capacity(1 << 16, out), Vec::new());
            let bodies = bodies(object, chosen);
            for &(name, body, relocations) in &bodies {
                warnings
                    .extend(write_body(&mut out, name, body, relocations, object.version)?.err());
            }
            if let Some(first) =
                warnings.first().filter(|_| self.dot && warnings.len() == bodies.len())
            {
                let label = io::label(&self.source.file);
                return Err(std::io::Error::other(format!("{label}: nothing to draw: {first}")));
            }
            return out.flush().map(|()| warnings);
        }
        let Some(index) = chosen else { return disassemble_to(object, out) };
        let Disassembly { text, warnings, .. } =
            disassemble_kernel(object, &object.kernels[index].name)
                .map_err(std::io::Error::other)?;
        out.write_all(text.as_bytes()).map(|()| warnings)
    }
}

/// The chosen kernel, or every kernel and function.
fn bodies(object: &Object, chosen: Option<usize>) -> Vec<(&Name, &Body, &Relocations)> {
    let kernels =
        object.kernels.iter().map(|kernel| (&kernel.name, &kernel.body, &kernel.relocations));
    let functions = object.functions.iter().filter_map(|function| {
        Some((&function.name, function.body.as_ref()?, &function.relocations))
    });
    match chosen {
        Some(index) => kernels.skip(index).take(1).collect(),
        None => kernels.chain(functions).collect(),
    }
}

/// Whether a body could be written, and then whether its code decoded.
type Written = std::io::Result<Result<(), Error>>;

fn write_json(
    out: &mut dyn Write,
    name: &Name,
    body: &Body,
    relocations: &Relocations,
    version: Version,
) -> Written {
    // The name is repeated on every line, so one of 64 KB would multiply the output.
    const LONGEST_NAME: usize = 512;
    let name = io::json_text(&name[..name.len().min(LONGEST_NAME)]);
    for listed in list(body, relocations, version) {
        let listed = match listed {
            Ok(listed) => listed,
            Err(error) => return Ok(Err(error)),
        };
        let (offset, mnemonic, text) = (listed.offset, listed.instruction.mnemonic(), listed.text);
        let line = json!({"kernel": name, "offset": offset, "mnemonic": mnemonic, "text": text});
        io::json_line(out, &line)?;
    }
    Ok(Ok(()))
}

/// Half a graph would mislead, so code that does not decode gets none.
fn write_graph(
    out: &mut dyn Write,
    _: &Name,
    body: &Body,
    relocations: &Relocations,
    version: Version,
) -> Written {
    match graph(body, relocations, version) {
        Ok(graph) => out.write_all(graph.as_bytes()).map(Ok),
        Err(error) => Ok(Err(error)),
    }
}
