//! Lists every byte of a zebin with its meaning. It reads the bytes, so a damaged file shows too.

use std::fmt::Display;
use std::ops::{ControlFlow, Range};

use byteorder::{ByteOrder, LE as Le};
use object::LittleEndian as LE;

use super::read::section_names;
use super::section::*;
use super::{Program, shown};
use crate::elf::{self, Elf};
use crate::text::counted;
use crate::wire::{little_endian, span};
use crate::{Blob, Error, Field, Result, limits, printable};

/// The fields of a record, each with its size.
type Layout = [(&'static str, usize)];

#[rustfmt::skip]
const FILE_HEADER: &Layout = &[
    ("magic", 4), ("class", 1), ("byte_order", 1), ("ident_version", 1), ("os_abi", 1),
    ("abi_version", 1), ("padding", 7), ("type", 2), ("machine", 2), ("version", 4), ("entry", 8),
    ("segments_offset", 8), ("sections_offset", 8), ("flags", 4), ("size", 2), ("segment_size", 2),
    ("segment_count", 2), ("section_size", 2), ("section_count", 2), ("section_names", 2),
];
#[rustfmt::skip]
const SECTION_HEADER: &Layout = &[
    ("name", 4), ("type", 4), ("flags", 8), ("address", 8), ("offset", 8), ("size", 8), ("link", 4),
    ("info", 4), ("alignment", 8), ("entry_size", 8),
];
const SYMBOL: &Layout =
    &[("name", 4), ("info", 1), ("other", 1), ("section", 2), ("value", 8), ("size", 8)];
const RELOCATION: &Layout = &[("offset", 8), ("type", 4), ("symbol", 4), ("addend", 8)];
const NOTE: &Layout = &[("owner_size", 4), ("size", 4), ("type", 4)];
const NOTE_HEADER_SIZE: usize = 12;

/// Calls `visit` with each field of a zebin, until it returns `Break`. The fields cover every byte
/// once, in the order of the file.
///
/// # Errors
///
/// After the last field, if the zebin does not parse.
pub fn explain(
    bytes: impl Into<Blob>,
    mut visit: impl FnMut(Field<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let bytes = bytes.into();
    let verdict = Program::parse(bytes.clone()).map(drop);
    let fault = verdict.as_ref().err();
    let _ = Explainer { bytes: &bytes, at: 0, fault, visit: &mut visit }.file();
    verdict
}

struct Explainer<'a> {
    bytes: &'a [u8],
    /// Where the next field starts.
    at: usize,
    /// The parse error, until a field has shown it.
    fault: Option<&'a Error>,
    visit: &'a mut dyn FnMut(Field<'_>) -> ControlFlow<()>,
}

impl<'a> Explainer<'a> {
    fn file(&mut self) -> ControlFlow<()> {
        let rest = if self.fault.is_some() { "unread" } else { "trailer" };
        self.record("header", FILE_HEADER, self.bytes.len(), &[])?;
        if let Ok(elf) = Elf::parse(self.bytes) {
            for (extent, index) in parts(&elf) {
                // What overlaps another part is left out.
                if extent.start >= self.at {
                    self.up_to(extent.start, "gap")?;
                    self.part(&elf, index, extent.end)?;
                }
            }
        }
        self.up_to(self.bytes.len(), rest)?;
        let Some(fault) = self.fault else { return ControlFlow::Continue(()) };
        let path = fault.path();
        (self.visit)(Field { offset: self.at, bytes: &[], path, value: "", fault: Some(fault) })
    }

    /// The section with this index, or else the table of sections.
    fn part(&mut self, elf: &Elf<'a>, index: usize, end: usize) -> ControlFlow<()> {
        let names = strings(elf, section_names(elf).into());
        let Some(header) = elf.sections.get(index) else {
            return self.records("section_headers", SECTION_HEADER, end, names);
        };
        let path = format!("sections[{index}]");
        match header.sh_type.get(LE).0 {
            SHT_SYMTAB => {
                let names = strings(elf, header.sh_link.get(LE) as usize);
                self.records(format_args!("{path}.symbols"), SYMBOL, end, names)?;
            }
            kind @ (SHT_REL | SHT_RELA) => {
                let layout = if kind == SHT_REL { &RELOCATION[..3] } else { RELOCATION };
                self.records(format_args!("{path}.relocations"), layout, end, &[])?;
            }
            SHT_STRTAB => self.pieces(format_args!("{path}.strings"), 0, end)?,
            SHT_ZE_INFO => self.pieces(format_args!("{path}.lines"), b'\n', end)?,
            SHT_NOTE => self.notes(&path, end)?,
            _ => {}
        }
        let name = name_at(names, header.sh_name.get(LE) as usize);
        let size = end - self.at;
        self.field(
            size,
            format_args!("{path}.bytes"),
            format_args!("{name}, {}", counted(size, "byte")),
        )
    }

    fn records(
        &mut self,
        path: impl Display,
        layout: &Layout,
        end: usize,
        names: &[u8],
    ) -> ControlFlow<()> {
        let size: usize = layout.iter().map(|(_, size)| size).sum();
        for index in 0..(end - self.at) / size {
            self.record(format_args!("{path}[{index}]"), layout, end, names)?;
        }
        ControlFlow::Continue(())
    }

    /// As many of its fields as there are before `end`. A `name` is an offset in `names`.
    fn record(
        &mut self,
        path: impl Display,
        layout: &Layout,
        end: usize,
        names: &[u8],
    ) -> ControlFlow<()> {
        for &(field, size) in layout {
            let Some(bytes) = self.bytes[..end].get(self.at..self.at + size) else { break };
            let number = little_endian(bytes);
            let value = match field {
                "magic" => format!("\"{}\"", printable(bytes)),
                "name" => format!("{number} (\"{}\")", name_at(names, number as usize)),
                "addend" => number.cast_signed().to_string(),
                "type" | "flags" | "address" if number > 9 => format!("{number:#x}"),
                _ => number.to_string(),
            };
            self.field(size, format_args!("{path}.{field}"), value)?;
        }
        ControlFlow::Continue(())
    }

    /// Text, in pieces that each end with `separator`.
    fn pieces(&mut self, path: impl Display, separator: u8, end: usize) -> ControlFlow<()> {
        let pieces = self.bytes[self.at..end].split_inclusive(|&byte| byte == separator);
        for (index, piece) in pieces.enumerate() {
            let text = piece.strip_suffix(&[separator]).unwrap_or(piece);
            self.field(
                piece.len(),
                format_args!("{path}[{index}]"),
                format_args!("\"{}\"", printable(text)),
            )?;
        }
        ControlFlow::Continue(())
    }

    fn notes(&mut self, section: &str, end: usize) -> ControlFlow<()> {
        for index in 0.. {
            let rest = &self.bytes[self.at..end];
            let Some(sizes) = rest.get(..NOTE_HEADER_SIZE) else { break };
            let owner = u64::from(Le::read_u32(sizes)).next_multiple_of(4);
            let size = u64::from(Le::read_u32(&sizes[4..])).next_multiple_of(4);
            if owner == 0 || NOTE_HEADER_SIZE as u64 + owner + size > rest.len() as u64 {
                break;
            }
            let (owner, rest) = rest[NOTE_HEADER_SIZE..].split_at(owner as usize);
            let content = &rest[..size as usize];
            let value = match content.len() {
                4 => little_endian(content).to_string(),
                _ => format!("\"{}\"", name_at(content, 0)),
            };
            let path = format!("{section}.notes[{index}]");
            self.record(&path, NOTE, end, &[])?;
            self.field(owner.len(), format_args!("{path}.owner"), name_at(owner, 0))?;
            self.field(content.len(), format_args!("{path}.value"), value)?;
        }
        ControlFlow::Continue(())
    }

    fn up_to(&mut self, end: usize, path: &str) -> ControlFlow<()> {
        self.field(end - self.at, path, counted(end - self.at, "byte"))
    }

    fn field(&mut self, size: usize, path: impl Display, value: impl Display) -> ControlFlow<()> {
        if size == 0 {
            return ControlFlow::Continue(());
        }
        let extent = self.at..self.at + size;
        self.at = extent.end;
        let fault =
            self.fault.take_if(|fault| fault.offset().is_some_and(|at| extent.contains(&at)));
        (self.visit)(Field {
            offset: extent.start,
            bytes: &self.bytes[extent],
            path: &path.to_string(),
            value: &value.to_string(),
            fault,
        })
    }
}

/// The sections that are in the file and their table, each with its index, in the order of the file.
fn parts(elf: &Elf<'_>) -> Vec<(Range<usize>, usize)> {
    let sections = elf.sections.iter().map(|header| extent(elf, header));
    let mut parts = Vec::from_iter(sections.chain([elf.place_of(elf.sections)]).zip(0..));
    parts.retain(|(extent, _)| !extent.is_empty());
    parts.sort_by_key(|(extent, _)| extent.start);
    parts
}

fn extent(elf: &Elf<'_>, header: &elf::Section) -> Range<usize> {
    if is_absent(header.sh_type.get(LE).0) {
        return 0..0;
    }
    span(header.sh_offset.get(LE), header.sh_size.get(LE), elf.bytes.len()).unwrap_or_default()
}

fn strings<'a>(elf: &Elf<'a>, index: usize) -> &'a [u8] {
    elf.sections.get(index).map_or(&[], |header| &elf.bytes[extent(elf, header)])
}

fn name_at(names: &[u8], offset: usize) -> impl Display + '_ {
    let rest = names.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(limits::ZEBIN_REPEATED_NAME + 1)];
    shown(&rest[..memchr::memchr(0, rest).unwrap_or(rest.len())])
}
