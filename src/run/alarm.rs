//! How the cores of a wave learn early that it will be dropped.
//!
//! A thread that waits for a write which is still in a log would otherwise spin until its budget
//! ends. The moment at which a core hears the alarm changes no result, since all logs are dropped.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

const WRITTEN: u8 = 1;
const READ_UNLISTED: u8 = 2;

pub(super) struct Alarm {
    /// For each surface, what any core has done to it.
    marks: Vec<AtomicU8>,
    has_rung: AtomicBool,
}

impl Alarm {
    pub fn new(surfaces: usize) -> Self {
        let marks = Vec::from_iter((0..surfaces).map(|_| AtomicU8::new(0)));
        Self { marks, has_rung: AtomicBool::new(false) }
    }

    pub fn note_write(&self, surface: usize) {
        self.mark(surface, WRITTEN);
    }

    /// Nothing says which bytes were read, so it may have missed any write.
    pub fn note_unlisted_read(&self, surface: usize) {
        self.mark(surface, READ_UNLISTED);
    }

    /// Cores that only look at a mark need not take its cache line from one another.
    #[inline]
    fn mark(&self, surface: usize, mark: u8) {
        let marks = &self.marks[surface];
        if marks.load(Relaxed) & mark == 0 && marks.fetch_or(mark, Relaxed) & !mark != 0 {
            self.ring();
        }
    }

    pub fn ring(&self) {
        self.has_rung.store(true, Relaxed);
    }

    #[inline]
    pub fn has_rung(&self) -> bool {
        self.has_rung.load(Relaxed)
    }
}
