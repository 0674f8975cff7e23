//! Lists every byte of a pack or a table with its meaning.

use std::fmt::{Display, Write};
use std::ops::ControlFlow;

use byteorder::{ByteOrder, LE};

use super::patch::{self, PatchPlatform, Section};
use super::patch_layout::RegisterAccess;
use super::{LinkFile, MemberKind, Names, Pack, PatchInfo, Table};
use crate::text::counted;
use crate::{Error, Field, Result, printable};

const SECTION_TYPES: [&str; 8] = [
    "null",
    "code",
    "relocations",
    "symbols",
    "strings",
    "first_accesses",
    "last_accesses",
    "tokens",
];

type Visit<'a> = &'a mut dyn FnMut(Field<'_>) -> ControlFlow<()>;

impl Pack {
    /// Calls `visit` with each field of the pack, or of the `member` that a
    /// [selector](Self::member) means, until it returns `Break`. The fields cover every byte once,
    /// and their offsets count from the start of the pack.
    ///
    /// # Errors
    ///
    /// If there is no such member, or after the last field if a member is damaged.
    pub fn explain(&self, member: Option<&str>, visit: Visit<'_>) -> Result<()> {
        let names = self.names();
        let only = member.map(|selector| self.select(selector, &names)).transpose()?;
        if let Some((slot, Some(index))) = only {
            // A kernel is shown with its whole table, but it must be there.
            self.table(slot, &names)?.span(index)?;
        }
        let bytes = self.to_bytes()?;
        let mut explainer = Explainer::new(&bytes, visit);
        let _ = explainer.pack(self, &names, only.map(|(slot, _)| slot));
        explainer.first_fault.map_or(Ok(()), Err)
    }
}

impl Table {
    /// As [`Pack::explain`].
    pub fn explain(&self, visit: Visit<'_>) -> Result<()> {
        let _ = Explainer::new(&self.to_bytes()?, visit).table(self);
        Ok(())
    }
}

struct Explainer<'a, 'v> {
    bytes: &'a [u8],
    /// Where the next field starts.
    at: usize,
    /// What each path starts with.
    prefix: String,
    visit: Visit<'v>,
    first_fault: Option<Error>,
}

impl<'a, 'v> Explainer<'a, 'v> {
    fn new(bytes: &'a [u8], visit: Visit<'v>) -> Self {
        Self { bytes, at: 0, prefix: String::new(), visit, first_fault: None }
    }

    fn pack(&mut self, pack: &Pack, names: &Names, only: Option<usize>) -> ControlFlow<()> {
        let count = pack.members.len();
        if only.is_none() {
            for slot in 0..=count {
                self.number(4, format_args!("starts[{slot}]"))?;
            }
        }
        self.at = 4 * (count + 1);
        for (slot, member) in pack.filled() {
            if only.is_some_and(|only| only != slot) {
                self.at += member.len();
                continue;
            }
            let path = format!("members[{slot}]");
            self.prefix = format!("{path}.");
            match pack.content(slot) {
                MemberKind::Link(link) => self.link_file(&link, names)?,
                MemberKind::Patch(info) => self.patch(member, &info)?,
                MemberKind::Table(table) => self.table(&table)?,
                MemberKind::Opaque => self.whole(member.len(), &path, names.label(slot), None)?,
                MemberKind::Damaged(what, error) => {
                    let fault = error.within_item(slot).within("members");
                    self.whole(member.len(), &path, format!("damaged {what}"), Some(&fault))?;
                    self.first_fault.get_or_insert(fault);
                }
            }
        }
        self.prefix.clear();
        self.skip_to(self.bytes.len(), "padding")
    }

    fn link_file(&mut self, link: &LinkFile, names: &Names) -> ControlFlow<()> {
        self.field(4, "version", format_args!("{:#x}", link.version))?;
        for name in ["records_size", "imports", "exports"] {
            self.number(4, name)?;
        }
        for (index, record) in link.records.iter().enumerate() {
            let mut slot = record.slot.to_string();
            if let Some(name) = names.get(record.slot.into()) {
                let _ = write!(slot, " ({name})");
            }
            self.field(2, format_args!("links[{index}].slot"), slot)?;
            self.number(2, format_args!("links[{index}].label"))?;
            self.field(4, format_args!("links[{index}].flags"), record)?;
        }
        ControlFlow::Continue(())
    }

    fn table(&mut self, table: &Table) -> ControlFlow<()> {
        let start = self.at;
        self.number(4, "count")?;
        let mut spans = Vec::from_iter(table.spans().into_iter().enumerate());
        for (index, span) in &spans {
            self.field(4, format_args!("entries[{index}]"), format_args!("{:#x}", span.start))?;
        }
        spans.sort_by_key(|(_, span)| span.start);
        for (index, span) in spans {
            self.skip_to(start + span.start, "gap")?;
            self.skip_to(start + span.end, format_args!("kernels[{index}]"))?;
        }
        ControlFlow::Continue(())
    }

    fn patch(&mut self, member: &[u8], info: &PatchInfo) -> ControlFlow<()> {
        let start = self.at;
        let table_offset = LE::read_u32(&member[12..]) as usize;
        self.field(4, "magic", "CMPI")?;
        self.number(2, "version")?;
        let PatchPlatform(id) = info.platform;
        self.field(2, "platform", format_args!("{id} ({})", info.platform))?;
        self.number(2, "section_count")?;
        self.number(2, "program_count")?;
        self.number(4, "section_table")?;
        self.number(4, "program_table")?;

        let sections = patch::sections(member).unwrap_or_default();
        let filled = sections.iter().filter(|section| !section.data.is_empty());
        let mut places = Vec::from_iter(filled.map(|section| (section.offset, Some(section))));
        places.push((table_offset, None));
        places.sort_by_key(|&(offset, _)| offset);
        for (offset, section) in places {
            // Bytes that two parts share are shown as the first.
            if start + offset < self.at {
                continue;
            }
            self.skip_to(start + offset, "gap")?;
            match section {
                Some(section) => self.section(section, &sections)?,
                None => self.section_table(&sections)?,
            }
        }
        self.skip_to(start + member.len(), "padding")
    }

    fn section_table(&mut self, sections: &[Section<'_>]) -> ControlFlow<()> {
        for (index, section) in sections.iter().enumerate() {
            let kind = format_args!("{} ({})", section.kind, type_name(section));
            self.field(2, format_args!("sections[{index}].type"), kind)?;
            for (size, name) in
                [(2, "link"), (2, "second_link"), (2, "zero"), (4, "offset"), (4, "size")]
            {
                self.number(size, format_args!("sections[{index}].{name}"))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The data of a section of patch information that has been read without a fault.
    fn section(&mut self, section: &Section<'_>, all: &[Section<'_>]) -> ControlFlow<()> {
        let name = type_name(section);
        let data = section.data;
        match section.kind {
            patch::RELOCATIONS => {
                for index in 0..data.len() / 8 {
                    self.position(format_args!("{name}[{index}].position"))?;
                    self.number(4, format_args!("{name}[{index}].symbol"))?;
                }
            }
            patch::SYMBOLS => {
                for (index, entry) in data.chunks_exact(12).enumerate() {
                    let symbol = patch::name_at(all[section.link].data, LE::read_u32(entry));
                    let symbol = format!("\"{}\"", symbol.unwrap_or_default());
                    self.field(4, format_args!("{name}[{index}].name"), symbol)?;
                    self.position(format_args!("{name}[{index}].position"))?;
                    self.number(2, format_args!("{name}[{index}].section"))?;
                    let role = ["none", "caller", "callee", "unknown"][usize::from(entry[10] & 3)];
                    self.field(2, format_args!("{name}[{index}].role"), role)?;
                }
            }
            patch::STRINGS => {
                for (index, string) in data.split_inclusive(|&byte| byte == 0).enumerate() {
                    let text = printable(string.strip_suffix(b"\0").unwrap_or(string));
                    self.field(
                        string.len(),
                        format_args!("{name}[{index}]"),
                        format_args!("\"{text}\""),
                    )?;
                }
            }
            patch::FIRST_ACCESSES | patch::LAST_ACCESSES => {
                for (index, access) in data.chunks_exact(8).map(RegisterAccess::read).enumerate() {
                    self.access(&format!("{name}[{index}]"), access)?;
                }
            }
            patch::TOKENS => {
                for index in 0..data.len() / 2 {
                    self.number(2, format_args!("{name}[{index}]"))?;
                }
            }
            _ => self.skip_to(self.at + data.len(), name)?,
        }
        ControlFlow::Continue(())
    }

    fn access(&mut self, path: &str, access: RegisterAccess) -> ControlFlow<()> {
        self.position(format_args!("{path}.position"))?;
        let register = access.register.map_or("none".to_owned(), |number| format!("r{number}"));
        self.field(2, format_args!("{path}.register"), register)?;
        let kinds = ["full use", "part use", "full definition", "part definition"];
        let mut kind = kinds[access.kind as usize].to_owned();
        if let Some(token) = access.token {
            let _ = write!(kind, ", token {token}");
        }
        self.field(2, format_args!("{path}.kind"), kind)
    }

    fn position(&mut self, path: impl Display) -> ControlFlow<()> {
        let position = LE::read_u32(&self.bytes[self.at..]);
        self.field(4, path, format_args!("{position:#x}"))
    }

    fn number(&mut self, size: usize, path: impl Display) -> ControlFlow<()> {
        self.field(size, path, LE::read_uint(&self.bytes[self.at..], size))
    }

    /// Gives the bytes before `end` as one field, if there are any.
    fn skip_to(&mut self, end: usize, path: impl Display) -> ControlFlow<()> {
        match end.saturating_sub(self.at) {
            0 => ControlFlow::Continue(()),
            size => self.field(size, path, counted(size, "byte")),
        }
    }

    fn field(&mut self, size: usize, path: impl Display, value: impl Display) -> ControlFlow<()> {
        self.whole(size, &format!("{}{path}", self.prefix), value.to_string(), None)
    }

    fn whole(
        &mut self,
        size: usize,
        path: &str,
        value: String,
        fault: Option<&Error>,
    ) -> ControlFlow<()> {
        let offset = self.at;
        self.at += size;
        (self.visit)(Field {
            offset,
            bytes: &self.bytes[offset..self.at],
            path,
            value: &value,
            fault,
        })
    }
}

fn type_name(section: &Section<'_>) -> &'static str {
    SECTION_TYPES.get(usize::from(section.kind)).unwrap_or(&"unknown")
}
