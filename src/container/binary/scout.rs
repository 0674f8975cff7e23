//! A second thread for the search of a large file.
//!
//! The search goes forwards, since what it finds decides where it goes on. The scout comes from the
//! end to meet it, and marks the stretches that the search need not read. It changes no result.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};

use super::Finder;
use crate::Blob;
use crate::container::view::PIECE;
use crate::container::{Storage, View};

pub(crate) struct Scout {
    map: Arc<Map>,
    /// `None` if the system has no thread to spare.
    thread: Option<JoinHandle<()>>,
}

/// What the scout and the search tell each other.
struct Map {
    /// The size of a stretch. A piece holds one, and the rest of a signature that starts in it.
    stride: usize,
    /// For each stretch, whether it is known that no signature starts in it.
    is_clear: Vec<AtomicBool>,
    searched: AtomicUsize,
}

impl Scout {
    /// `file` must be a handle of its own, or the two threads would wait for each other's reads.
    pub fn start(finder: Arc<Finder>, file: impl Storage + Send + 'static) -> Self {
        let stride = PIECE - finder.longest();
        let is_clear = (0..file.size().div_ceil(stride)).map(|_| false.into()).collect();
        let map = Arc::new(Map { stride, is_clear, searched: 0.into() });
        let shared = map.clone();
        let thread = thread::Builder::new().spawn(move || shared.fill(&finder, View::of(&file)));
        Self { map, thread: thread.ok() }
    }

    /// The first offset at or after `from` where a signature may start.
    pub fn skip_from(&self, mut from: usize) -> usize {
        let Map { stride, is_clear, searched } = &*self.map;
        while is_clear.get(from / stride).is_some_and(|is_clear| is_clear.load(Relaxed)) {
            from += stride - from % stride;
        }
        searched.store(from, Relaxed);
        from
    }
}

impl Map {
    fn fill(&self, finder: &Finder, file: View<'_>) {
        let mut piece = Blob::default();
        for (index, is_clear) in self.is_clear.iter().enumerate().rev() {
            let start = index * self.stride;
            if start < self.searched.load(Relaxed) {
                return;
            }
            // The search will read it too, and report the error.
            let Ok(bytes) = file.after(start).slice(0..PIECE).read_reusing(piece) else { return };
            is_clear.store(finder.find(&bytes).is_none(), Relaxed);
            piece = bytes;
        }
    }
}

impl Drop for Scout {
    fn drop(&mut self) {
        self.map.searched.store(usize::MAX, Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::{Blob, Finder, PIECE, Scout, View};

    const SIGNATURE: &[u8] = b"SIGNATURE";
    const STRIDE: usize = PIECE - SIGNATURE.len();

    /// A file of five stretches, and a scout that has been through all of it.
    fn scouted(signature_at: usize) -> (Blob, Scout) {
        let mut bytes = vec![0; 5 * STRIDE - 1];
        bytes[signature_at..][..SIGNATURE.len()].copy_from_slice(SIGNATURE);
        let file = Blob::from(bytes);
        let mut scout = Scout::start(Finder::shared(vec![SIGNATURE]), file.clone());
        scout.thread.take().unwrap().join().unwrap();
        (file, scout)
    }

    #[test]
    fn only_stretches_without_a_signature_are_skipped() {
        let (_, scout) = scouted(2 * STRIDE + 100);
        assert_eq!(scout.skip_from(7), 2 * STRIDE);
        assert_eq!(scout.skip_from(2 * STRIDE + 101), 2 * STRIDE + 101);
        assert_eq!(scout.skip_from(3 * STRIDE), 5 * STRIDE);
    }

    #[test]
    fn a_signature_at_any_border_is_found_once() {
        let finder = Finder::shared(vec![SIGNATURE]);
        let size = SIGNATURE.len();
        for offset in (3 * STRIDE - size - 1..3 * STRIDE + size).chain([0, 5 * STRIDE - 1 - size]) {
            let (file, scout) = scouted(offset);
            let mut matches = finder.matches(View::of(&file), Some(scout));
            assert_eq!(matches.next_from(0), Ok(Some((offset, 0))));
            assert_eq!(matches.next_from(offset + 1), Ok(None));
        }
    }
}
