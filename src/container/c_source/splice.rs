//! Copies a text with some of its ranges replaced.

use std::io::{self, Write};
use std::ops::Range;

/// A range of a file, and the text that takes its place.
pub(super) type Splice = (Range<usize>, String);

/// About this much text is held before it is passed on.
pub(super) const BUFFER_SIZE: usize = 64 << 10;

/// A copy of a text with some ranges replaced, written from start to end.
pub(super) struct Output<'a> {
    text: &'a [u8],
    /// How much of `text` is copied or replaced.
    done: usize,
    /// The splices still to make, last first.
    splices: Vec<Splice>,
    out: Vec<u8>,
    sink: &'a mut dyn Write,
    /// After the sink has failed once, it gets nothing more.
    outcome: io::Result<()>,
}

/// The whole of `text`, with `splices` made.
pub(super) fn spliced(text: &[u8], splices: Vec<Splice>) -> Vec<u8> {
    let mut new = Vec::new();
    Output::new(text, splices, &mut new).finish().expect("a vector takes every write");
    new
}

impl<'a> Output<'a> {
    pub fn new(text: &'a [u8], mut splices: Vec<Splice>, sink: &'a mut dyn Write) -> Self {
        splices.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        Self { text, done: 0, splices, out: Vec::new(), sink, outcome: Ok(()) }
    }

    /// Leaves `span` out, and lends the output to write what takes its place.
    #[inline]
    pub fn replace(&mut self, span: Range<usize>) -> &mut Vec<u8> {
        while let Some((earlier, new)) = self.splices.pop_if(|(it, _)| it.start < span.start) {
            // A splice that overlaps one before it is dropped.
            if earlier.start >= self.done {
                self.skip(earlier);
                self.out.extend(new.bytes());
            }
        }
        self.skip(span);
        &mut self.out
    }

    /// Leaves out the text up to `end` too, since the caller has written what takes its place.
    pub fn replace_up_to(&mut self, end: usize) {
        self.done = end;
    }

    fn skip(&mut self, span: Range<usize>) {
        let kept = &self.text[self.done..span.start];
        if self.out.len() + kept.len() < BUFFER_SIZE {
            self.out.extend_from_slice(kept);
        } else {
            self.flush(kept);
        }
        self.done = span.end;
    }

    /// Passes on what is held, and then `more`.
    fn flush(&mut self, more: &[u8]) {
        if self.outcome.is_ok() {
            self.outcome = self.sink.write_all(&self.out).and_then(|()| self.sink.write_all(more));
        }
        self.out.clear();
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.replace(self.text.len()..self.text.len());
        self.flush(&[]);
        self.outcome
    }
}
