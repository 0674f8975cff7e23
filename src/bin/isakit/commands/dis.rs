use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use isakit::file::Format;
use isakit::visa::text::{Disassembly, Listed, disassemble_kernel, disassemble_to, graph, list};
use isakit::visa::{Body, Object, Relocations};
use isakit::{Error, Name};
use serde_json::json;

use crate::highlight::Highlighter;
use crate::input::Source;
use crate::select::KernelChoice;
use crate::text::json_text;
use crate::{Status, input, json, output, ui};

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
        if self.dot {
            let graphs = self.source.with(Format::Visa, |object| self.graphs(&object))?;
            return output::write(&self.output, graphs.as_bytes(), output::EMBED)
                .map(|()| Status::Done);
        }
        let (chosen, object) =
            self.source.with(Format::Visa, |object| Ok((self.chosen(&object)?, object)))?;
        // The output is a few times the size of the object, and need not be held.
        let write = if self.json { write_json } else { write_text };
        let write =
            |out: &mut dyn Write| write(out, &object, chosen).map(|faults| self.warn(&faults));
        if !self.json && input::is_standard_stream(&self.output) && output::shows_colour() {
            output::print(|out| Ok(write(&mut Highlighter::new(out))?))?;
        } else {
            output::write_with(&self.output, write)?;
        }
        Ok(Status::Done)
    }

    fn chosen(&self, object: &Object) -> Result<Option<usize>> {
        self.kernel.is_given().then(|| self.kernel.index(object)).transpose()
    }

    /// Half a graph would mislead, so code that does not decode gets none.
    fn graphs(&self, object: &Object) -> Result<String> {
        let mut graphs = String::new();
        let mut faults = Vec::new();
        for (_, body, relocations) in bodies(object, self.chosen(object)?) {
            match graph(body, relocations, object.version) {
                Ok(graph) => graphs.push_str(&graph),
                Err(fault) => faults.push(fault),
            }
        }
        if let Some(fault) = faults.first().filter(|_| graphs.is_empty()) {
            bail!("nothing to draw: {fault}");
        }
        self.warn(&faults);
        Ok(graphs)
    }

    fn warn(&self, faults: &[Error]) {
        for fault in faults {
            ui::warn(format_args!("{}: {fault}", input::label(&self.source.file)));
        }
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

/// Where the code that was written did not decode.
type Written = std::io::Result<Vec<Error>>;

fn write_text(out: &mut dyn Write, object: &Object, chosen: Option<usize>) -> Written {
    let Some(index) = chosen else { return disassemble_to(object, out) };
    let Disassembly { text, warnings, .. } =
        disassemble_kernel(object, &object.kernels[index].name).map_err(std::io::Error::other)?;
    out.write_all(text.as_bytes()).map(|()| warnings)
}

fn write_json(out: &mut dyn Write, object: &Object, chosen: Option<usize>) -> Written {
    // The name is repeated on every line, so one of 64 KB would multiply the output.
    const LONGEST_NAME: usize = 512;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let mut faults = Vec::new();
    for (name, body, relocations) in bodies(object, chosen) {
        let name = json_text(&name[..name.len().min(LONGEST_NAME)]);
        for listed in list(body, relocations, object.version) {
            match listed {
                Ok(Listed { offset, instruction, text, .. }) => {
                    let mnemonic = instruction.mnemonic();
                    let line = json!({"kernel": name, "offset": offset, "mnemonic": mnemonic, "text": text});
                    json::write_line(&mut out, &line)?;
                }
                Err(fault) => faults.push(fault),
            }
        }
    }
    out.flush().map(|()| faults)
}
