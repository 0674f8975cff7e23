//! What speaks against an edit.

use crate::file::{Document, Entry, Format};
use crate::{Choice, Error, Finding};

/// More objections than these are counted, and not listed.
const MOST_LISTED: usize = 10;

/// The objections to one edit. Each says what is wrong, and the way on.
#[derive(Default)]
pub(crate) struct Review {
    /// A line for each GEN binary that was compiled again.
    pub compiled: Vec<String>,
    /// What a person should know, though it is no reason to refuse.
    pub notes: Vec<String>,
    /// The slots of a pack whose records the edit has seen to. Only these may be emptied.
    pub settled: Vec<usize>,
    listed: Vec<String>,
    unlisted: usize,
    has_stale_code: bool,
}

impl Review {
    pub fn object(&mut self, objection: String) {
        if self.listed.contains(&objection) {
            return;
        }
        if self.listed.len() < MOST_LISTED {
            self.listed.push(objection);
        } else {
            self.unlisted += 1;
        }
    }

    pub fn object_to_finding(&mut self, finding: &Finding) {
        self.object(format!("the result would have {finding}; {}", finding.help));
    }

    /// An objection that compiling would settle.
    pub fn object_to_stale_code(&mut self, objection: String) {
        self.has_stale_code = true;
        self.object(objection);
    }

    /// Holds `new`, which brings in `findings`, to the rules of its format.
    pub fn inspect(&mut self, old: Option<&Entry>, new: &Document, findings: &[Finding]) {
        if let Some(old) = old.filter(|old| old.is_bare() && old.format() == Format::Raw) {
            super::code::review_whole_file(old, self);
        }
        let count = self.listed.len();
        new.format().handler().review(old, new, self);
        let has_objected = self.listed.len() > count;
        for finding in findings.iter().filter(|finding| finding.is_error()) {
            // The format has said the same in other words.
            if !(has_objected && super::code::is_about_code(finding)) {
                self.object_to_finding(finding);
            }
        }
    }

    pub(super) fn refusal(&self) -> Option<Error> {
        if self.listed.is_empty() {
            return None;
        }
        let way_on = if self.has_stale_code { Choice::Compile } else { Choice::Force };
        Some(Error::refused(self.lines().join("\n  ")).needing(way_on))
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = self.listed.clone();
        if self.unlisted > 0 {
            lines.push(format!("and {} more like these", self.unlisted));
        }
        lines
    }
}
