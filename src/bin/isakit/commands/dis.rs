use std::io::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use isakit::visa::text::{disassemble, disassemble_kernel, disassemble_to, graph, list};
use isakit::visa::{Body, Object};
use isakit::{Error, Name};
use serde_json::json;

use crate::select::KernelChoice;
use crate::source::Source;
use crate::ui::{self, FAINT, NAME, styled};
use crate::{Status, io};

/// Print assembly text, which `asm` turns back into the same bytes
#[derive(clap::Args)]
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
        let is_text = !self.json && !self.dot;
        let is_coloured = is_text && io::is_standard_stream(&self.output) && io::shows_colour();
        if is_text && !is_coloured && !self.kernel.is_given() {
            return self.stream();
        }
        let (text, warnings) = self.source.with(&self.output, |object| self.render(&object))?;
        self.warn(&warnings);
        if is_coloured {
            io::print(|out| {
                Ok(String::from_utf8_lossy(&text)
                    .lines()
                    .try_for_each(|line| highlight(out, line))?)
            })?;
        } else {
            io::write(&self.output, &text)?;
        }
        Ok(Status::Done)
    }

    /// The text of a whole object is a few times its size, and need not be held.
    fn stream(&self) -> Result<Status> {
        let object = self.source.with(&self.output, Ok)?;
        io::write_text(&self.output, &mut |out| {
            disassemble_to(&object, out).map(|warnings| self.warn(&warnings))
        })?;
        Ok(Status::Done)
    }

    fn warn(&self, warnings: &[Error]) {
        for warning in warnings {
            ui::warn(format_args!("{}: {warning}", io::label(&self.source.file)));
        }
    }

    fn render(&self, object: &Object) -> Result<(Vec<u8>, Vec<Error>)> {
        if self.json {
            return self.json_lines(object);
        }
        if self.dot {
            let bodies = self.bodies(object)?.into_iter();
            let graphs: Result<String, Error> =
                bodies.map(|(_, body)| graph(body, object.version)).collect();
            return Ok((graphs?.into_bytes(), Vec::new()));
        }
        let listing = match self.kernel.is_given() {
            true => disassemble_kernel(object, &self.kernel.of(object)?.name)?,
            false => disassemble(object),
        };
        Ok((listing.text.into_bytes(), listing.warnings))
    }

    /// The chosen kernel, or every kernel and function.
    fn bodies<'a>(&self, object: &'a Object) -> Result<Vec<(&'a Name, &'a Body)>> {
        if self.kernel.is_given() {
            return self.kernel.of(object).map(|kernel| vec![(&kernel.name, &kernel.body)]);
        }
        let functions = object
            .functions
            .iter()
            .filter_map(|function| Some((&function.name, function.body.as_ref()?)));
        Ok(object
            .kernels
            .iter()
            .map(|kernel| (&kernel.name, &kernel.body))
            .chain(functions)
            .collect())
    }

    fn json_lines(&self, object: &Object) -> Result<(Vec<u8>, Vec<Error>)> {
        // The name is repeated on every line, so one of 64 KB would multiply the output.
        const LONGEST_NAME: usize = 512;
        let (mut out, mut warnings) = (Vec::new(), Vec::new());
        for (name, body) in self.bodies(object)? {
            let name = io::json_text(&name[..name.len().min(LONGEST_NAME)]);
            for listed in list(body, object.version) {
                match listed {
                    Ok(listed) => {
                        let mnemonic = listed.instruction.mnemonic();
                        io::json_line(
                            &mut out,
                            &json!({"kernel": name, "offset": listed.offset, "mnemonic": mnemonic, "text": listed.text}),
                        )?;
                    }
                    Err(error) => warnings.push(error),
                }
            }
        }
        Ok((out, warnings))
    }
}

fn highlight(out: &mut dyn Write, line: &str) -> std::io::Result<()> {
    const DIRECTIVE: Style = AnsiColor::Magenta.on_default();
    const MNEMONIC: Style = AnsiColor::Green.on_default().bold();
    const GUARD: Style = AnsiColor::Yellow.on_default();

    let text = line.trim_start();
    let (guard, text) = text.split_at(if text.starts_with('(') {
        text.find(' ').map_or(0, |space| space + 1)
    } else {
        0
    });
    let (head, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let indent = &line[..line.len() - guard.len() - text.len()];
    let style = match head {
        "//" | ".strings" | ".data" | ".label" => return writeln!(out, "{}", styled(FAINT, line)),
        ".kernel" | ".global_function" => return writeln!(out, "{}", styled(NAME, line)),
        _ if head.starts_with('.') => DIRECTIVE,
        _ if head.ends_with(':') => NAME,
        _ => MNEMONIC,
    };
    writeln!(out, "{indent}{}{}{rest}", styled(GUARD, guard), styled(style, head))
}
