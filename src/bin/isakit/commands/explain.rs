use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use isakit::file::Format;
use isakit::text::counted;
use isakit::visa::{self, Field};

use crate::input::{Input, Source};
use crate::ui::{ERROR, FAINT, NAME, styled};
use crate::{Status, output};

const BYTES_PER_LINE: usize = 8;
const LINES_PER_FIELD: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit explain kernels.isa | less
  isakit explain damaged.isa | grep -B5 fault:

A damaged object is shown as far as it can be read, and the exit status is 2.")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Show all the bytes of long fields, such as code
    #[arg(long)]
    full: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let input = Input::open_as(&self.source.file, Format::Visa)?;
        let entry = input.one(&self.source.choice)?;
        let verdict = output::print(|out| {
            let mut written = Ok(());
            let verdict = visa::explain(entry.bytes()?, |field| {
                written = self.write(out, field);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            Ok(written.map(|()| verdict)?)
        })?;
        // The host may know more, such as the line at which an array stops making sense.
        entry.error().cloned().map_or(verdict, Err).with_context(|| input.label_of(entry))?;
        Ok(Status::Done)
    }

    fn write(&self, out: &mut dyn Write, field: Field<'_>) -> std::io::Result<()> {
        let Field { offset, bytes, path, value, fault, .. } = field;
        // The last line that would say what is left out may as well show it.
        let is_whole = self.full || bytes.len() <= (LINES_PER_FIELD + 1) * BYTES_PER_LINE;
        let shown = if is_whole { bytes } else { &bytes[..LINES_PER_FIELD * BYTES_PER_LINE] };
        let address = |skipped: usize| styled(FAINT, format!("{:08x}", offset + skipped));

        let mut lines = shown.chunks(BYTES_PER_LINE).map(hex);
        let (first, width) = (lines.next().unwrap_or_default(), 3 * BYTES_PER_LINE);
        writeln!(out, "{}  {first:width$} {} = {value}", address(0), styled(NAME, path))?;
        for (index, line) in (1..).zip(lines) {
            writeln!(out, "{}  {line}", address(index * BYTES_PER_LINE))?;
        }
        if !is_whole {
            let rest = counted(bytes.len() - shown.len(), "more byte");
            writeln!(
                out,
                "{}  {}",
                address(shown.len()),
                styled(FAINT, format_args!("... {rest}"))
            )?;
        }
        fault.map_or(Ok(()), |fault| {
            writeln!(out, "{:8}  {} {fault}", "", styled(ERROR, "^^ fault:"))
        })
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}
