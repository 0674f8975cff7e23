//! A file as stable text, for `git diff`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::folder::git;
use super::{Entry, File, FileKind, Format, Piece};
use crate::container::{Slot, View};
use crate::fingerprint::SizeAndHash;
use crate::{Error, Result, native};

impl File {
    /// Git gives a text converter each old version in a temporary file, far from the header that names
    /// a pack's members. If this is such a pack, this reads it as if it lay where the work tree around
    /// `folder` has a file of its name. Any other file stays as it is.
    pub fn placed_in_work_tree(self, folder: &Path) -> Result<Self> {
        let has_pack = self.entries.iter().any(|entry| entry.format() == Format::KernelPack);
        let copy = self.origin.path.as_deref().filter(|_| has_pack);
        match copy.and_then(|copy| git::original_of(copy, folder)) {
            Some(path) => {
                self.origin.options.read(Box::new(self.origin.view().read()?), Some(path))
            }
            None => Ok(self),
        }
    }

    /// Writes the file with the outline of each of `entries` in its place, as `isakit textconv` does.
    ///
    /// A source keeps its other text, and the rest of a binary becomes a hash. A damaged entry
    /// appears as its error and a hash. Without entries, or if it is text, the file is copied.
    pub fn write_outline<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.offset());
        match (self.kind, &entries[..]) {
            (FileKind::Bare, [entry]) if entry.line().is_none() => write_entry(entry, out),
            (FileKind::Source, [_, ..]) => self.write_source(&entries, out),
            (FileKind::Binary, [_, ..]) => self.write_binary(&entries, out),
            _ => copy(self.origin.view(), out),
        }
    }

    fn write_source(&self, entries: &[&Entry], out: &mut dyn Write) -> io::Result<()> {
        let arrays = self.other_data.iter().filter_map(|region| match region.location.slots() {
            [Slot::Array { source, index, .. }] if source.arrays[*index].fault.is_none() => {
                Some((source.arrays[*index].span.start, (region, &source.arrays[*index].bytes)))
            }
            _ => None,
        });
        let arrays: HashMap<_, _> = arrays.collect();
        let text = self.origin.view();
        let mut copied = 0;
        for in_array in entries.chunk_by(|a, b| a.offset() == b.offset()) {
            let span = in_array[0].span();
            copy(text.slice(copied..span.start), out)?;
            copied = span.end.max(copied);
            writeln!(out)?;
            in_array.iter().try_for_each(|entry| write_entry(entry, out))?;
            let Some(&(region, bytes)) = arrays.get(&span.start) else { continue };
            let view = View::of(bytes);
            // Only the array's own bytes show a change to the tables of a container in it.
            let is_nested = in_array[0].location().slots().len() > 1;
            let whole = 0..view.size();
            let free = if is_nested { Ok(vec![whole]) } else { region.free(view, whole) };
            let free = free.map_err(io::Error::other)?;
            if !free.is_empty() {
                write_other_data(view, free, out)?;
            }
        }
        copy(text.after(copied), out)
    }

    fn write_binary(&self, entries: &[&Entry], out: &mut dyn Write) -> io::Result<()> {
        let mut free = Vec::new();
        let mut start = 0;
        for entry in entries {
            let name = entry.name().map(|name| format!(" {name}")).unwrap_or_default();
            writeln!(out, "object{name}")?;
            write_entry(entry, out)?;
            // A compressed bundle holds more than its entries, so it counts as other data too.
            if entry.location().slots().iter().all(|slot| matches!(slot, Slot::Span { .. })) {
                free.push(start..entry.offset());
                start = entry.span().end.max(start);
            }
        }
        free.push(start..usize::MAX);
        write_other_data(self.origin.view(), free, out)
    }
}

fn copy(view: View<'_>, out: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut view.reader(), out).map(drop)
}

fn write_entry(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    // Git stops at a failure, so damage is part of the text.
    let outline = entry.format().handler().outline(entry).or_else(|error| damage(entry, &error));
    out.write_all(outline.map_err(io::Error::other)?.as_bytes())?;
    let platform = entry.origin().options.native_diff.platform;
    entry.pieces_on(platform).unwrap_or_default().iter().try_for_each(|it| write_piece(it, out))
}

/// Code that cannot be read is left to the hash in its entry's outline.
fn write_piece(piece: &Piece, out: &mut dyn Write) -> io::Result<()> {
    let (Some(platform), Ok(generation)) = (piece.platform, piece.generation()) else {
        return Ok(());
    };
    let lines = piece.with_version(|version| native::diff::outline(version, generation));
    let lines = lines.unwrap_or_default();
    match piece.subject.as_str() {
        _ if lines.is_empty() => {}
        "" => writeln!(out, "native code for {platform}")?,
        subject => writeln!(out, "native code of {subject} for {platform}")?,
    }
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

/// The error is shown without its line, which would shift with every edit above it.
fn damage(entry: &Entry, error: &Error) -> Result<String> {
    let stored = digest(entry.origin().view(), vec![entry.span()])?;
    Ok(format!("damaged: {}\n  {stored}\n", error.clone().without_line()))
}

fn write_other_data(
    view: View<'_>,
    spans: Vec<Range<usize>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "other data: {}", digest(view, spans).map_err(io::Error::other)?)
}

fn digest(view: View<'_>, spans: Vec<Range<usize>>) -> Result<SizeAndHash> {
    let mut digest = SizeAndHash::default();
    for span in spans {
        view.slice(span).for_each_piece(|piece| digest.add(piece))?;
    }
    Ok(digest)
}
