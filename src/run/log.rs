//! What groups do to the surfaces while others run beside them, and whether one saw too little.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::alarm::Alarm;
use super::atomic::Update;
use super::memory::{Surfaces, Usage};
use crate::limits;

/// What some groups did to the surfaces.
pub(super) struct Log {
    /// In their order, which is also that of `bytes` for the writes, and of `updates`.
    accesses: Vec<Access>,
    bytes: Vec<u8>,
    updates: Vec<Update>,
    usage: Usage,
    /// For each surface, whether the reads of its buffers are listed.
    lists_reads: Vec<bool>,
    /// The most bytes that it may take.
    room: usize,
    /// It rings if the log is full, or cannot show that no group has missed a write.
    pub alarm: Arc<Alarm>,
}

struct Access {
    surface: u32,
    kind: Kind,
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Read,
    Write,
    Update,
}

impl Log {
    /// To list reads takes time, so it is done only for surfaces that have been written before.
    pub fn new(before: &Usage, cores: usize, alarm: &Arc<Alarm>) -> Self {
        Self {
            accesses: Vec::new(),
            bytes: Vec::new(),
            updates: Vec::new(),
            usage: Usage::new(before.was_written.len()),
            lists_reads: before.was_written.clone(),
            room: limits::RUN_LOG.min(limits::RUN_LOGS / cores),
            alarm: Arc::clone(alarm),
        }
    }

    #[inline]
    pub fn read(&mut self, surface: usize, ranges: impl IntoIterator<Item = Range<usize>>) {
        if !self.lists_reads[surface] {
            return self.read_anywhere(surface);
        }
        self.usage.was_read[surface] = true;
        if self.has_room() {
            for range in ranges {
                self.add(surface, Kind::Read, range);
            }
        }
    }

    pub fn read_anywhere(&mut self, surface: usize) {
        self.usage.was_read[surface] = true;
        self.alarm.note_unlisted_read(surface);
    }

    pub fn write(&mut self, surface: usize, offset: usize, bytes: &[u8]) {
        self.note_write(surface);
        if self.has_room() {
            self.add(surface, Kind::Write, offset..offset + bytes.len());
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub fn update(&mut self, surface: usize, range: Range<usize>, update: Update) {
        self.note_write(surface);
        if self.has_room() {
            self.add(surface, Kind::Update, range);
            self.updates.push(update);
        }
    }

    fn note_write(&mut self, surface: usize) {
        self.usage.was_written[surface] = true;
        self.alarm.note_write(surface);
    }

    #[inline]
    fn has_room(&self) -> bool {
        let has_room = self.size() <= self.room;
        if !has_room {
            self.alarm.ring();
        }
        has_room
    }

    #[inline]
    fn add(&mut self, surface: usize, kind: Kind, range: Range<usize>) {
        let surface = surface as u32;
        if let Some(last) = self.accesses.last_mut()
            && (last.surface, last.kind, last.range.end) == (surface, kind, range.start)
            && kind != Kind::Update
        {
            last.range.end = range.end;
        } else {
            self.accesses.push(Access { surface, kind, range });
        }
    }

    fn size(&self) -> usize {
        size_of_val(&self.accesses[..]) + self.bytes.len() + size_of_val(&self.updates[..])
    }

    pub fn apply(&self, surfaces: &mut Surfaces<'_>) {
        surfaces.usage.add(&self.usage);
        let mut bytes = &self.bytes[..];
        let mut updates = self.updates.iter();
        for Access { surface, kind, range } in &self.accesses {
            match kind {
                Kind::Read => {}
                Kind::Write => {
                    let (written, rest) = bytes.split_at(range.len());
                    surfaces.write(*surface as usize, range.start, written);
                    bytes = rest;
                }
                Kind::Update => {
                    let update = updates.next().expect("each update was kept with its access");
                    surfaces.update(*surface as usize, range.start, *update);
                }
            }
        }
    }
}

/// Whether no group has read a byte that it, or one before it in `logs`, had written.
pub(super) fn are_independent(logs: &[&Log], surfaces: usize) -> bool {
    if logs.iter().any(|log| log.alarm.has_rung()) {
        return false;
    }
    (0..surfaces).all(|surface| {
        let is_written = logs.iter().any(|log| log.usage.was_written[surface]);
        let is_read = logs.iter().any(|log| log.usage.was_read[surface]);
        !is_written || !is_read || reads_come_first(logs, surface)
    })
}

fn reads_come_first(logs: &[&Log], surface: usize) -> bool {
    // Where each run of written bytes starts, and where it ends. No two overlap.
    let mut written = BTreeMap::new();
    for access in logs.iter().flat_map(|log| &log.accesses) {
        if access.surface as usize != surface {
            continue;
        }
        let Range { mut start, mut end } = access.range;
        while let Some((&other_start, &other_end)) = written.range(..end).next_back()
            && other_end > start
        {
            if access.kind == Kind::Read {
                return false;
            }
            written.remove(&other_start);
            start = start.min(other_start);
            end = end.max(other_end);
        }
        if access.kind != Kind::Read {
            written.insert(start, end);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::Kind::{Read, Write};
    use super::*;
    use crate::run::atomic::Operation;

    /// Each access is that of another core. The surface has been written before.
    fn is_kept(accesses: &[(Kind, Range<usize>)]) -> bool {
        let before = Usage { was_read: vec![false], was_written: vec![true] };
        let increment = Operation::Increment.without_result(4, |_| Ok(0)).unwrap().unwrap();
        let alarm = Arc::new(Alarm::new(1));
        let mut logs = Vec::new();
        for (kind, range) in accesses.iter().cloned() {
            let mut log = Log::new(&before, accesses.len(), &alarm);
            match kind {
                Read => log.read(0, [range]),
                Write => log.write(0, range.start, &vec![1; range.len()]),
                Kind::Update => log.update(0, range, increment),
            }
            logs.push(log);
        }
        are_independent(&Vec::from_iter(&logs), 1)
    }

    #[test]
    fn a_wave_is_dropped_only_if_a_written_byte_is_read() {
        assert!(is_kept(&[(Read, 0..8), (Write, 0..8), (Read, 8..16), (Write, 4..16)]));
        assert!(is_kept(&[(Write, 0..4), (Write, 8..12), (Read, 4..8)]));
        assert!(!is_kept(&[(Write, 0..8), (Read, 7..9)]));
        assert!(!is_kept(&[(Write, 0..64), (Write, 8..12), (Read, 32..33)]));
    }

    #[test]
    fn many_cores_share_the_room_for_logs() {
        for (cores, is_full) in [(2, false), (1024, true)] {
            let alarm = Arc::new(Alarm::new(1));
            let mut log = Log::new(&Usage::new(1), cores, &alarm);
            log.write(0, 0, &vec![1; 1 << 20]);
            log.write(0, 0, &[1]);
            assert_eq!(alarm.has_rung(), is_full);
        }
    }

    #[test]
    fn atomics_without_a_result_read_nothing() {
        assert!(is_kept(&[(Write, 0..4), (Kind::Update, 0..4), (Kind::Update, 0..4)]));
        assert!(!is_kept(&[(Kind::Update, 0..4), (Read, 3..4)]));
    }
}
