//! Copies a text with some of its ranges replaced.

use std::ops::Range;

/// A range of a file, and the text that takes its place.
pub(super) type Splice = (Range<usize>, String);

/// A copy of a text with some ranges replaced, written from start to end.
pub(super) struct Output<'a> {
    text: &'a [u8],
    /// How much of `text` is copied or replaced.
    done: usize,
    /// The splices still to make, last first.
    splices: Vec<Splice>,
    out: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(text: &'a [u8], mut splices: Vec<Splice>, growth: usize) -> Self {
        splices.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let capacity =
            text.len() + growth + splices.iter().map(|(_, new)| new.len()).sum::<usize>();
        Self { text, done: 0, splices, out: Vec::with_capacity(capacity) }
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
        self.out.extend_from_slice(&self.text[self.done..span.start]);
        self.done = span.end;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.replace(self.text.len()..self.text.len());
        self.out
    }
}
