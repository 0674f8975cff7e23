//! Searching a binary for several signatures in one pass.

use std::sync::{Mutex, PoisonError};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::container::View;
use crate::container::view::PIECE;
use crate::{Blob, Result};

#[derive(Clone)]
pub(crate) struct Finder(AhoCorasick);

impl Finder {
    /// Building one takes longer than searching a small file, so each is kept.
    pub fn shared(signatures: Vec<&'static [u8]>) -> Self {
        type Signatures = Vec<&'static [u8]>;
        static BUILT: Mutex<Vec<(Signatures, Finder)>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, finder)) = built.iter().find(|(other, _)| *other == signatures) {
            return finder.clone();
        }
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::ContiguousNFA));
        let finder =
            Self(builder.build(&signatures).expect("a few short patterns fit any automaton"));
        built.push((signatures, finder.clone()));
        finder
    }

    pub fn matches<'a>(&'a self, view: View<'a>) -> Matches<'a> {
        Matches { automaton: &self.0, view, window: Blob::default(), window_start: 0 }
    }
}

pub(crate) struct Matches<'a> {
    automaton: &'a AhoCorasick,
    view: View<'a>,
    window: Blob,
    window_start: usize,
}

impl Matches<'_> {
    /// The offset of the first match at or after `from`, and which signature it is.
    /// `from` must not decrease between calls.
    pub fn next_from(&mut self, mut from: usize) -> Result<Option<(usize, usize)>> {
        loop {
            let rest = self.window.get(from - self.window_start..).unwrap_or_default();
            if let Some(found) = self.automaton.find(rest) {
                return Ok(Some((from + found.start(), found.pattern().as_usize())));
            }
            let window_end = self.window_start + self.window.len();
            if window_end >= self.view.size() {
                return Ok(None);
            }
            // Windows overlap, since a signature may cross their border.
            from = from.max(window_end.saturating_sub(self.automaton.max_pattern_len()));
            self.window = self.view.after(from).slice(0..PIECE).read()?;
            self.window_start = from;
        }
    }
}
