//! Locates the metadata notes of a code object, and rewrites them when their size changes.

use std::ops::Range;

use byteorder::{ByteOrder, LE as Le};
use object::LittleEndian as LE;
use object::elf::{NoteType, PT_LOAD, PT_NOTE, SHT_NOTE};
use object::read::elf::{NoteIterator, ProgramHeader, SectionHeader};

use super::Metadata;
use super::elf::{Elf, Header, Section, Segment};
use crate::msgpack::{Budget, Value};
use crate::text::counted;
use crate::wire::span;
use crate::{Error, Result, limits};

const OWNER: &[u8] = b"AMDGPU\0";
const NT_AMDGPU_METADATA: NoteType = NoteType(32);
const HEADER_SIZE: usize = 12;

/// A run of notes: a section or, in a file without sections, a segment.
#[derive(Clone, Debug)]
pub(super) struct Area {
    pub range: Range<usize>,
    align: usize,
    section: Option<usize>,
    pub notes: Vec<Note>,
}

/// One metadata note. Notes of other types are left where they are.
#[derive(Clone, Debug)]
pub(super) struct Note {
    start: usize,
    /// The MessagePack value, which starts the note's content.
    pub value: Range<usize>,
    content_end: usize,
    padded_end: usize,
}

impl Note {
    /// The note's header and value, and what follows them in the note if that is only zeros.
    pub fn extent(&self, image: &[u8]) -> Range<usize> {
        let is_padding = image[self.value.end..self.padded_end].iter().all(|&byte| byte == 0);
        self.start..if is_padding { self.padded_end } else { self.value.end }
    }
}

/// The areas that hold metadata notes, and the content of those notes, in file order.
pub(super) fn read(elf: &Elf<'_>, budget: &mut Budget) -> Result<(Vec<Area>, Vec<Metadata>)> {
    let mut areas = Vec::new();
    let mut add = |(offset, size), align, section| {
        budget.spend(1)?;
        let range = span(offset, size, elf.bytes.len()).map_err(|error| error.within("notes"))?;
        let align = if align == 8 { 8 } else { 4 };
        areas.push(Area { range, align, section, notes: Vec::new() });
        Ok::<_, Error>(())
    };
    for (index, section) in elf.sections.iter().enumerate() {
        if section.sh_type(LE) == SHT_NOTE {
            let place = (section.sh_offset(LE), section.sh_size(LE));
            add(place, section.sh_addralign(LE), Some(index))?;
        }
    }
    for segment in elf.segments {
        if elf.sections.is_empty() && segment.p_type(LE) == PT_NOTE {
            add(segment.file_range(LE), segment.p_align(LE), None)?;
        }
    }
    areas.retain(|area| !area.range.is_empty());
    areas.sort_by_key(|area| area.range.start);
    if let Some(pair) = areas.windows(2).find(|pair| pair[0].range.end > pair[1].range.start) {
        let error = Error::malformed("two sections or segments of notes overlap");
        return Err(error.at(pair[1].range.start).within("notes"));
    }
    let mut documents = Vec::new();
    for area in &mut areas {
        area.read(&elf.bytes[..area.range.end], &mut documents, budget)
            .map_err(|error| error.within_item(documents.len()).within("notes"))?;
    }
    areas.retain(|area| !area.notes.is_empty());
    if let Some(extra) = areas.get(limits::AMDHSA_NOTE_SECTIONS) {
        let limit = limits::AMDHSA_NOTE_SECTIONS;
        let error = Error::unsupported(format_args!("more than {limit} sections hold metadata"));
        return Err(error.at(extra.range.start).within("notes"));
    }
    Ok((areas, documents))
}

impl Area {
    fn read(
        &mut self,
        bytes: &[u8],
        documents: &mut Vec<Metadata>,
        budget: &mut Budget,
    ) -> Result<()> {
        let base = self.range.start;
        let align = self.align;
        let padded = |end: usize| base + (end - base).next_multiple_of(align);
        let mut notes = NoteIterator::<Header>::new(LE, align as u64, &bytes[base..])
            .map_err(|error| Error::malformed(error).at(base))?;
        let mut start = base;
        // Fewer bytes than a header at the end are padding.
        while bytes.len() - start >= HEADER_SIZE {
            let Ok(Some(note)) = notes.next() else {
                let left = counted(bytes.len() - start, "byte");
                let message = format!("the note is larger than the {left} left");
                return Err(Error::malformed(message).at(start));
            };
            let content_start = padded(start + HEADER_SIZE + note.name_bytes().len());
            let content = content_start..content_start + note.desc().len();
            let padded_end = padded(content.end).min(bytes.len());
            if note.n_type(LE) == NT_AMDGPU_METADATA && note.name_bytes() == OWNER {
                budget.spend(1 + content.len() as u64 / limits::AMDHSA_NOTE_BYTES_PER_VALUE)?;
                let (root, length) =
                    Value::read_within(&bytes[content.clone()], content.start, budget)?;
                let value = content.start..content.start + length;
                self.notes.push(Note { start, value, content_end: content.end, padded_end });
                documents.push(root.into());
            }
            start = padded_end;
        }
        Ok(())
    }

    /// Puts one encoded value in each note. `out` starts as a copy of the file.
    pub fn write(&self, elf: &Elf<'_>, values: &[Vec<u8>], out: &mut Vec<u8>) -> Result<()> {
        let start = self.range.start;
        let old_size = self.range.len();
        let mut content = self.lay_out(elf.bytes, values, 0)?;
        let is_followed =
            self.segments(elf).any(|segment| end_of(segment) != self.range.end as u64);
        if is_followed && content.len() < old_size {
            // A gap would hide the segment's later notes. Readers ignore what follows the value.
            content = self.lay_out(elf.bytes, values, old_size - content.len())?;
        }
        if content.len() == old_size {
            out[self.range.clone()].copy_from_slice(&content);
            return Ok(());
        }
        let room = if is_followed { old_size } else { self.room(elf) };
        if content.len() > room && !elf.segments.is_empty() {
            return Err(Error::does_not_fit(format_args!(
                "the note would grow by {}, and in a linked object what follows it has a fixed \
                 address; edit the assembly or the .o file and link again",
                counted(content.len() - room, "byte")
            )));
        }
        out[self.range.clone()].fill(0);
        let start = if content.len() > room { out.len().next_multiple_of(8) } else { start };
        out.resize(out.len().max(start + content.len()), 0);
        out[start..][..content.len()].copy_from_slice(&content);
        self.record(elf, start as u64, content.len() as u64, out);
        Ok(())
    }

    /// The area's bytes with new values, and `slack` more zeros in the last note.
    fn lay_out(&self, bytes: &[u8], values: &[Vec<u8>], slack: usize) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(self.range.len());
        let mut copied = self.range.start;
        for (index, (note, value)) in self.notes.iter().zip(values).enumerate() {
            let size_at = out.len() + (note.start - copied) + 4;
            out.extend_from_slice(&bytes[copied..note.value.start]);
            let content_start = out.len();
            out.extend_from_slice(value);
            copied = note.value.end;
            let slack = if index + 1 == values.len() { slack } else { 0 };
            if value.len() == note.value.len() && slack == 0 {
                continue;
            }
            let tail = &bytes[note.value.end..note.content_end];
            if tail.iter().any(|&byte| byte != 0) {
                out.extend_from_slice(tail);
            }
            out.resize(out.len() + slack, 0);
            let size = u32::try_from(out.len() - content_start)
                .map_err(|_| Error::does_not_fit("a note holds less than 4 GiB"))?;
            Le::write_u32(&mut out[size_at..], size);
            out.resize(out.len().next_multiple_of(self.align), 0);
            copied = note.padded_end;
        }
        out.extend_from_slice(&bytes[copied..self.range.end]);
        Ok(out)
    }

    /// The note segments that the area starts in.
    fn segments<'a>(&self, elf: &Elf<'a>) -> impl Iterator<Item = &'a Segment> {
        let start = self.range.start as u64;
        elf.segments.iter().filter(move |s| s.p_type(LE) == PT_NOTE && holds(s, start))
    }

    /// The space that the area can grow into: its size, plus the unused zeros after it.
    fn room(&self, elf: &Elf<'_>) -> usize {
        let start = self.range.start as u64;
        let end = self.range.end as u64;
        if self.section.is_none() {
            return self.range.len();
        }
        let sections = elf.sections.iter().filter_map(|section| section.file_range(LE));
        let segments = elf.segments.iter().map(|segment| segment.file_range(LE));
        let starts = sections.chain(segments).filter(|&(_, size)| size > 0).map(|(at, _)| at);
        let tables = [elf.header.e_phoff.get(LE), elf.header.e_shoff.get(LE)];
        let loaded = elf.segments.iter().filter(|s| s.p_type(LE) == PT_LOAD && holds(s, start));
        let next = starts.chain(tables).chain(loaded.map(end_of)).filter(|&at| at >= end).min();
        let free = next.map_or(usize::MAX, |next| (next - end) as usize);
        let zeros = elf.bytes[self.range.end..].iter().take(free).take_while(|&&byte| byte == 0);
        self.range.len() + zeros.count()
    }

    /// Updates the section and segment headers with the area's new offset and size.
    fn record(&self, elf: &Elf<'_>, start: u64, size: u64, out: &mut [u8]) {
        use std::mem::offset_of;

        if let Some(index) = self.section {
            let header = &mut out[elf.place_of(&elf.sections[index])];
            Le::write_u64(&mut header[offset_of!(Section, sh_offset)..], start);
            Le::write_u64(&mut header[offset_of!(Section, sh_size)..], size);
        }
        for segment in self.segments(elf) {
            let size = start + size - segment.p_offset(LE);
            let header = &mut out[elf.place_of(segment)];
            Le::write_u64(&mut header[offset_of!(Segment, p_filesz)..], size);
            Le::write_u64(&mut header[offset_of!(Segment, p_memsz)..], size);
        }
    }

    /// Whether a loader, which goes by segments, would find the whole area.
    pub fn is_loaded(&self, elf: &Elf<'_>) -> bool {
        elf.segments.is_empty() || self.segments(elf).any(|s| end_of(s) >= self.range.end as u64)
    }
}

fn end_of(segment: &Segment) -> u64 {
    segment.p_offset(LE).saturating_add(segment.p_filesz(LE))
}

fn holds(segment: &Segment, offset: u64) -> bool {
    (segment.p_offset(LE)..end_of(segment)).contains(&offset)
}
