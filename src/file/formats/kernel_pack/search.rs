//! Tells packs and tables from other data. Neither has a magic number, so each test here only makes
//! one more likely.
//!
//! An array, symbol or file is a pack if its offsets account for its length and it holds a link
//! file, patch information or a table. Without those, a member must start like code, with more than
//! small numbers, and the offsets must not go on rising as a lookup table's do. Such a pack
//! followed by zeros needs 973 or 18 slots, as today's have, or two or more members that all start
//! like code.
//!
//! In a library without symbols, a pack needs 973 or 18 slots and a link file, patch information or
//! a table. A table there ends with the last instruction that its last kernel can reach, and an
//! edit writes nothing past that.

use std::ops::Range;

use crate::container::View;
use crate::container::binary::Room;
use crate::file::Format;
use crate::pack::{
    self, CODEC_FIRST_TABLE, CODEC_SLOTS, LinkFile, PatchInfo, Starts, Table, VP_LINK_SLOT,
    VP_SLOTS, words,
};
use crate::{Blob, Error, Result, limits, native};

/// The size of a native instruction that is not compacted. No useful member is smaller.
const INSTRUCTION: usize = 16;
/// Two slots, and one instruction.
pub(super) const SMALLEST_PACK: usize = 12 + INSTRUCTION;
/// Compilers put large arrays at multiples of this.
const ARRAY_ALIGNMENT: usize = 16;
/// How much of a binary is searched at a time.
const PIECE: usize = 256 << 10;

/// The size of the pack that `view` is, if it is one. Only zeros may follow it.
pub(super) fn pack_size(view: View<'_>) -> Option<usize> {
    if view.size() < SMALLEST_PACK || *view.head(4) != [0; 4] {
        return None;
    }
    let starts = read_starts(view)?;
    let size = starts.pack_size();
    let spans = (0..starts.slot_count()).map(|slot| starts.span(slot));
    let members = Vec::from_iter(spans.filter(|span| !span.is_empty()));
    let payload = members.first()?.start..size;
    let padding = view.size() - size;
    if starts.slot_count() < 2
        || payload.len() < INSTRUCTION * members.len()
        || view.after(size).leading_zeros().ok()? < padding
    {
        return None;
    }
    // Each look is a read, and a VP pack has no other known member than its link file.
    let link = (starts.slot_count() == VP_SLOTS).then(|| starts.span(VP_LINK_SLOT));
    if link.iter().chain(&members).any(|span| is_known_member(view.slice(span.clone()))) {
        return Some(size);
    }
    // The start of an ascending lookup table often passes for a table of starts. Unlike a pack, it
    // goes on rising where the first member should be.
    let largest = members.iter().map(|span| span.len()).max()?;
    let head = view.after(payload.start - 4).head(4 + INSTRUCTION);
    let is_step = |(from, to): (u32, u32)| to >= from && (to - from) as usize <= 4 * largest;
    let is_ramp = words(&head).zip(words(&head).skip(1)).all(is_step);
    // An exact length is strong evidence. With zeros after it, any sparse table has one that fits.
    let is_code = |span: &Range<usize>| may_be_code(view.slice(span.clone()));
    let is_convincing = if padding < 4 || [VP_SLOTS, CODEC_SLOTS].contains(&starts.slot_count()) {
        members.iter().any(is_code)
    } else {
        members.len() >= 2 && members.iter().all(|it| it.len() >= INSTRUCTION && is_code(it))
    };
    (is_convincing && !is_ramp).then_some(size)
}

/// The headline of a pack whose starts account for all of `view`, which makes it valid.
pub(super) fn headline(view: View<'_>) -> Option<String> {
    let starts = read_starts(view).filter(|starts| starts.pack_size() == view.size())?;
    let slots = Vec::from_iter((0..starts.slot_count()).map(|slot| view.slice(starts.span(slot))));
    let is_patch = |member: &View<'_>| PatchInfo::recognises(&member.head(4));
    Some(pack::headline(&slots, |member| member.size() == 0, is_patch))
}

/// The table of starts that `view` begins with. Most packs have few slots, so short heads are
/// tried before the longest table that there can be.
fn read_starts(view: View<'_>) -> Option<Starts> {
    let read = |slots: usize| Starts::read(&view.head(4 * (slots + 1)), view.size()).ok();
    for slots in [8, 1024] {
        let starts = read(slots)?;
        if starts.slot_count() < slots {
            return Some(starts);
        }
    }
    read(limits::PACK_SLOTS)
}

/// An instruction fills the upper halves of its words too, which a table of small numbers does not.
fn may_be_code(view: View<'_>) -> bool {
    words(&view.head(INSTRUCTION)).any(|word| word > 0xffff)
}

fn is_known_member(member: View<'_>) -> bool {
    let head = member.head(16);
    PatchInfo::recognises(&head) || LinkFile::recognises(&head, member.size()) || is_table(member)
}

pub(in crate::file) fn is_table(view: View<'_>) -> bool {
    table_entries(view).is_some()
}

/// The entries of the table that `view` starts with, if its header is as the driver's tools write it.
fn table_entries(view: View<'_>) -> Option<Vec<u32>> {
    let first = Table::first_offset(&view.head(8))?;
    let head = view.head(first);
    let entries = Table::read_entries(&head, view.size()).ok()?;
    let is_padded = head[4 + 4 * entries.len()..].iter().all(|&byte| byte == 0);
    let has_same_low_bits = entries.iter().all(|entry| (entry ^ entries[0]) % 64 == 0);
    let has_kernel = view.after(first).head(INSTRUCTION).iter().any(|&byte| byte != 0);
    (is_padded && has_same_low_bits && has_kernel).then_some(entries)
}

/// The formats that [`unnamed`] finds.
pub(in crate::file) const UNNAMED: [Format; 2] = [Format::KernelPack, Format::KernelTable];

/// The packs, and the tables outside them, in the data of a binary that has no symbols.
pub(in crate::file) fn unnamed(data: View<'_>) -> Result<Vec<(Format, Range<usize>, Room)>> {
    let mut found = Vec::new();
    let mut from = 0;
    let mut buffer = Blob::default();
    for base in (0..data.size()).step_by(PIECE) {
        if from >= base + PIECE {
            continue;
        }
        // Each piece reaches far enough into the next to hold a whole table of starts.
        buffer = data.after(base).slice(0..PIECE + 4 * (VP_SLOTS + 1)).read_reusing(buffer)?;
        let piece = &*buffer;
        // Text has no zeros, and is passed over quickly.
        if memchr::memchr(0, piece).is_none() {
            continue;
        }
        for (index, line) in piece.as_chunks::<ARRAY_ALIGNMENT>().0.iter().enumerate() {
            // Both start with a small number, which rules out most data at once.
            let &[low, high, 0, 0, ..] = line else { continue };
            let at = index * ARRAY_ALIGNMENT;
            let start = base + at;
            if start < from || at >= PIECE {
                continue;
            }
            if [low, high] == [0, 0] {
                if let Some(size) = unnamed_pack(&piece[at..], data.after(start)) {
                    from = start + size;
                    found.push((Format::KernelPack, start..from, Room::Unrecorded));
                }
            } else if Table::first_offset(line).is_some()
                && words(&line[4..12]).is_sorted_by(|first, second| first < second)
                && let Some((code_end, size)) = unnamed_table(data.after(start))
            {
                from = start + size;
                found.push((Format::KernelTable, start..from, Room::Guessed(code_end)));
            }
        }
    }
    Ok(found)
}

/// The zeros before a pack look like empty slots, so only today's numbers of slots can be tried.
fn unnamed_pack(head: &[u8], view: View<'_>) -> Option<usize> {
    let starts = |count: usize| {
        let table = head.get(..4 * (count + 1)).filter(|table| table[4 * count..] != [0; 4])?;
        words(table).is_sorted().then_some(())?;
        Starts::read(table, view.size()).ok().filter(|starts| starts.slot_count() == count)
    };
    let is_vp = |starts: &Starts| {
        let link = view.slice(starts.span(VP_LINK_SLOT));
        let first = (0..VP_SLOTS).map(|slot| starts.span(slot)).find(|span| !span.is_empty());
        LinkFile::recognises(&link.head(16), link.size())
            || first.is_some_and(|span| PatchInfo::recognises(&view.slice(span).head(4)))
    };
    let is_codec = |starts: &Starts| {
        let spans = (CODEC_FIRST_TABLE..CODEC_SLOTS).map(|slot| starts.span(slot));
        spans.filter(|span| span.len() > 64).any(|span| is_table(view.slice(span)))
    };
    let found = starts(VP_SLOTS).filter(is_vp).or_else(|| starts(CODEC_SLOTS).filter(is_codec))?;
    Some(found.pack_size())
}

/// Where the code of a table's last kernel ends, and where the table seems to. Nothing records
/// either. The driver's tools add 128 zeros, which count as the table's if they are there.
fn unnamed_table(view: View<'_>) -> Option<(usize, usize)> {
    const TAIL: usize = 128;
    /// Most kernels are no longer, so this much is read first.
    const USUAL_KERNEL: usize = 64 << 10;

    let entries =
        table_entries(view).filter(|it| it.len() >= 2 && it.is_sorted_by(|a, b| a < b))?;
    let last = (entries.last()? & !63) as usize;
    let size_within = |most| native::kernel_size(&view.after(last).head(most));
    let code_end =
        last + size_within(USUAL_KERNEL).or_else(|| size_within(limits::UNNAMED_KERNEL))?;
    let zeros = view.after(code_end).slice(0..64 + TAIL).leading_zeros().ok()?;
    let ends = [code_end.next_multiple_of(64) + TAIL, code_end + TAIL];
    Some((code_end, ends.into_iter().find(|&end| end <= code_end + zeros).unwrap_or(code_end)))
}

/// The format that `view` starts as, if it is a pack or table that has lost or gained bytes.
pub(in crate::file) fn damaged_pack_or_table(view: View<'_>) -> Option<(Format, Error)> {
    if view.size() < SMALLEST_PACK {
        return None;
    }
    // Both are judged as if they had the room that they state.
    let room = view.size().saturating_mul(2);
    if let Some(first) = Table::first_offset(&view.head(8)) {
        let head = view.head(first);
        let entries = Table::read_entries(&head, room).ok()?;
        let is_table = entries.len() >= 2
            && entries.iter().all(|entry| (entry ^ entries[0]) % 64 == 0)
            && native::short_code(&view.after(first).head(2 * INSTRUCTION)).is_some();
        let error = Table::read_entries(&head, view.size()).err().filter(|_| is_table)?;
        return Some((Format::KernelTable, error));
    }
    let starts = Starts::read(&view.head(4 * (limits::PACK_SLOTS + 1)), room).ok()?;
    let spans = (0..starts.slot_count()).map(|slot| starts.span(slot));
    let members = Vec::from_iter(spans.filter(|span| !span.is_empty()));
    let stated = starts.pack_size();
    let is_pack = members.len() >= 2
        && members.iter().all(|span| span.len() >= INSTRUCTION)
        && stated != view.size()
        && stated > view.size() / 2
        && may_be_code(view.slice(members[0].clone()));
    let message = format!("its starts account for {stated} bytes, but it has {}", view.size());
    is_pack.then(|| (Format::KernelPack, Error::malformed(message)))
}
