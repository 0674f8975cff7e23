use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use anstyle::Style;
use anyhow::{Context, Result, anyhow, bail};
use isakit::file::{Format, OpenOptions};
use isakit::{Field, visa, zebin};

use crate::input::{Input, NamesChoice, Source};
use crate::text::counted;
use crate::ui::{ERROR, FAINT, NAME, styled};
use crate::{Status, output};

const BYTES_PER_LINE: usize = 8;
const LINES_PER_FIELD: usize = 3;

type Visit<'a> = dyn FnMut(Field<'_>) -> ControlFlow<()> + 'a;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit explain kernels.isa | less
  isakit explain damaged.isa | grep -B5 fault:
  isakit explain igvpkrn_xe_hpg.c --member LinkFile

A damaged object is shown as far as it can be read, and the exit status is 2.")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Show all the bytes of long fields, such as code
    #[arg(long)]
    full: bool,

    /// Of a pack, show only this slot or name
    #[arg(long, value_name = "M")]
    member: Option<String>,
    #[command(flatten)]
    names: NamesChoice,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Source { file, choice } = &self.source;
        let mut input = Input::open(file, &OpenOptions::new().format(Format::Visa))?;
        // Beside vISA objects, an index counts only those.
        let no_visa = match input.chosen(choice) {
            Ok(_) if self.member.is_none() => return self.explain_object(input),
            Ok(_) => anyhow!("{}: --member is only for a pack", input.label),
            Err(error) => error,
        };
        let has_visa = !input.file.entries().is_empty();
        input.reopen(&self.names.options()?)?;
        if self.member.is_none()
            && let Ok(chosen) = input.chosen(choice)
            && chosen.iter().all(|entry| entry.format() == Format::Zebin)
        {
            return self.explain_object(input);
        }
        let entries = input.file.entries();
        let mut packs = entries
            .iter()
            .filter(|it| matches!(it.format(), Format::KernelPack | Format::KernelTable));
        let pack = match (packs.clone().next(), entries.first()) {
            _ if has_visa => packs.find(|pack| choice.is_name_of(pack)).ok_or(no_visa)?,
            (Some(_), _) => input.one(choice)?,
            (None, Some(other)) => {
                bail!(
                    "{}: this is only for vISA, zebins and packs, and the format is {}",
                    input.label,
                    other.format()
                )
            }
            (None, None) => return Err(no_visa),
        };
        let members = pack.members().with_context(|| input.label_of(pack))?;
        let verdict = self.print(|visit| members.explain(self.member.as_deref(), visit))?;
        verdict.with_context(|| input.label_of(pack))?;
        Ok(Status::Done)
    }

    fn explain_object(&self, input: Input) -> Result<Status> {
        let entry = input.one(&self.source.choice)?;
        let bytes = entry.bytes()?;
        let error = entry.error().cloned();
        let label = input.label_of(entry);
        let format = entry.format();
        // It may hold the object's tree, and explaining builds another.
        drop(input);
        let verdict = self.print(|visit| match format {
            Format::Zebin => zebin::explain(bytes, visit),
            _ => visa::explain(bytes, visit),
        })?;
        // The host may know more, such as the line at which an array stops making sense.
        error.map_or(verdict, Err).context(label)?;
        Ok(Status::Done)
    }

    /// Prints the fields that `explain` visits, and gives its verdict.
    fn print<T>(&self, explain: impl FnOnce(&mut Visit<'_>) -> T) -> io::Result<T> {
        // An object has a field for every few bytes, so styles are not made only to be dropped.
        let styles = if output::shows_colour() { [FAINT, NAME, ERROR] } else { [Style::new(); 3] };
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut written = Ok(());
        let verdict = explain(&mut |field| {
            written = self.write(&mut out, field, styles);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written.and_then(|()| out.flush())?;
        Ok(verdict)
    }

    fn write(&self, out: &mut impl Write, field: Field<'_>, styles: [Style; 3]) -> io::Result<()> {
        let Field { offset, bytes, path, value, fault, .. } = field;
        let [faint, name, error] = styles;
        // The last line that would say what is left out may as well show it.
        let is_whole = self.full || bytes.len() <= (LINES_PER_FIELD + 1) * BYTES_PER_LINE;
        let shown = if is_whole { bytes } else { &bytes[..LINES_PER_FIELD * BYTES_PER_LINE] };

        let mut lines = shown.chunks(BYTES_PER_LINE);
        write_address(out, offset, faint)?;
        out.write_all(&hex_line(lines.next().unwrap_or_default()))?;
        if name.is_plain() {
            writeln!(out, " {path} = {value}")?;
        } else {
            writeln!(out, " {} = {value}", styled(name, path))?;
        }
        for (index, line) in (1..).zip(lines) {
            write_address(out, offset + index * BYTES_PER_LINE, faint)?;
            out.write_all(hex_line(line).trim_ascii_end())?;
            out.write_all(b"\n")?;
        }
        if !is_whole {
            write_address(out, offset + shown.len(), faint)?;
            let rest = counted(bytes.len() - shown.len(), "more byte");
            writeln!(out, "{}", styled(faint, format_args!("... {rest}")))?;
        }
        fault.map_or(Ok(()), |fault| {
            writeln!(out, "{:8}  {} {fault}", "", styled(error, "^^ fault:"))
        })
    }
}

fn write_address(out: &mut impl Write, offset: usize, style: Style) -> io::Result<()> {
    if !style.is_plain() {
        return write!(out, "{}  ", styled(style, format_args!("{offset:08x}")));
    }
    // An object is smaller than 4 GiB.
    out.write_all((offset as u32).to_be_bytes().map(hex).as_flattened())?;
    out.write_all(b"  ")
}

/// Up to a line of bytes in hex, padded with spaces.
fn hex_line(bytes: &[u8]) -> [u8; 3 * BYTES_PER_LINE] {
    let mut line = [b' '; 3 * BYTES_PER_LINE];
    for (cell, &byte) in line.chunks_exact_mut(3).zip(bytes) {
        cell[..2].copy_from_slice(&hex(byte));
    }
    line
}

fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}
