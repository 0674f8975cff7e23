//! Searching a binary for several signatures in one pass.

use std::sync::{Arc, Mutex, PoisonError};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind, packed};

use super::Scout;
use crate::container::View;
use crate::container::view::PIECE;
use crate::{Blob, Result};

/// After a false start, this many bytes are searched for whole signatures. Data that is full of
/// false starts then costs no more than a plain search.
const CLOSE_LOOK: usize = 256;

pub(crate) struct Finder {
    signatures: Vec<&'static [u8]>,
    whole: AhoCorasick,
    /// Finds the first two bytes of each signature, in little more than half the time. It needs
    /// vector instructions, which not every processor has.
    starts: Option<packed::Searcher>,
}

impl Finder {
    /// Building one takes longer than searching a small file, so each is kept.
    pub fn shared(signatures: Vec<&'static [u8]>) -> Arc<Self> {
        static BUILT: Mutex<Vec<Arc<Finder>>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(finder) = built.iter().find(|finder| finder.signatures == signatures) {
            return finder.clone();
        }
        let finder = Arc::new(Self::new(signatures));
        built.push(finder.clone());
        finder
    }

    fn new(signatures: Vec<&'static [u8]>) -> Self {
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::ContiguousNFA));
        Self {
            whole: builder.build(&signatures).expect("a few short patterns fit any automaton"),
            starts: packed::Searcher::new(signatures.iter().map(|signature| &signature[..2])),
            signatures,
        }
    }

    pub(super) fn longest(&self) -> usize {
        self.whole.max_pattern_len()
    }

    /// The offset of the first signature in `bytes`, and which one it is.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<(usize, usize)> {
        let find_whole = |start: usize, end: usize| {
            let found = self.whole.find(&bytes[start..end.min(bytes.len())])?;
            Some((start + found.start(), found.pattern().as_usize()))
        };
        let Some(starts) = &self.starts else { return find_whole(0, bytes.len()) };
        let mut from = 0;
        loop {
            let start = from + starts.find(bytes.get(from..)?)?.start();
            if let Some(which) =
                self.signatures.iter().position(|it| bytes[start..].starts_with(it))
            {
                return Some((start, which));
            }
            from = start + CLOSE_LOOK;
            let found = find_whole(start, from + self.longest());
            if let Some(found) = found.filter(|&(offset, _)| offset < from) {
                return Some(found);
            }
        }
    }

    pub fn matches<'a>(&'a self, view: View<'a>, scout: Option<Scout>) -> Matches<'a> {
        Matches { finder: self, view, scout, window: Blob::default(), window_start: 0 }
    }
}

pub(crate) struct Matches<'a> {
    finder: &'a Finder,
    view: View<'a>,
    scout: Option<Scout>,
    window: Blob,
    window_start: usize,
}

impl Matches<'_> {
    /// The offset of the first match at or after `from`, and which signature it is.
    /// `from` must not decrease between calls.
    pub fn next_from(&mut self, mut from: usize) -> Result<Option<(usize, usize)>> {
        loop {
            let rest = self.window.get(from - self.window_start..).unwrap_or_default();
            if let Some((offset, signature)) = self.finder.find(rest) {
                return Ok(Some((from + offset, signature)));
            }
            let window_end = self.window_start + self.window.len();
            if window_end >= self.view.size() {
                return Ok(None);
            }
            // Windows overlap, since a signature may cross their border.
            from = from.max(window_end.saturating_sub(self.finder.longest()));
            from = self.scout.as_ref().map_or(from, |scout| scout.skip_from(from));
            let earlier = std::mem::take(&mut self.window);
            self.window = self.view.after(from).slice(0..PIECE).read_reusing(earlier)?;
            self.window_start = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::{CLOSE_LOOK, Finder};

    const SIGNATURES: [&[u8]; 3] = [b"CISA", b"CCOB", b"__LONG_SIGNATURE_OF_CI__"];

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..<_>::default() })]

        #[test]
        fn false_starts_hide_no_signature(
            pieces in prop::collection::vec(
                (select(&SIGNATURES[..]), 1..30usize, CLOSE_LOOK - 30..CLOSE_LOOK + 4),
                0..6,
            ),
        ) {
            let mut bytes = Vec::new();
            for (signature, length, gap) in pieces {
                let length = if length > 20 { signature.len() } else { length % signature.len() };
                bytes.extend(&signature[..length]);
                bytes.extend(vec![0; gap]);
            }
            let expected = (0..bytes.len()).find_map(|at| {
                Some((at, SIGNATURES.iter().position(|it| bytes[at..].starts_with(it))?))
            });
            prop_assert_eq!(Finder::new(SIGNATURES.into()).find(&bytes), expected);
        }
    }
}
