//! Keeping a search linear. Each false start in a binary may examine much of the file, so together
//! they get a budget of bytes, which grows with what the search has passed.

use std::cell::Cell;
use std::ops::Range;

use crate::container::{Storage, View};
use crate::{Blob, Error, Result, limits};

pub(super) struct Budget {
    /// How many more signatures may be looked at. Compressed data could hold millions.
    candidates: usize,
    // With separate accounts, many bad headers cannot keep a valid object after them from being read.
    pub headers: Account,
    pub bodies: Account,
}

impl Budget {
    pub fn for_file(size: usize) -> Self {
        let candidates = limits::SEARCH_CANDIDATES.saturating_add(size / 2);
        Self { candidates, headers: Account::default(), bodies: Account::default() }
    }

    /// Pays for one signature. An object costs more, since every command says something of it.
    pub fn spend_candidate(&mut self, is_object: bool) -> Result<()> {
        let left = self.candidates.checked_sub(if is_object { 8 } else { 1 });
        let too_many =
            || Error::does_not_fit("it unpacks to too many objects for a file of this size");
        self.candidates = left.ok_or_else(too_many)?;
        Ok(())
    }
}

/// How many bytes a search has read for one purpose.
#[derive(Default)]
pub(super) struct Account {
    spent: Cell<usize>,
}

impl Account {
    /// Spends `cost`, unless the budget for a search that has reached `position` is used up.
    pub fn spend(&self, position: usize, cost: usize) -> Result<()> {
        let earned = position.saturating_mul(limits::SEARCH_BUDGET_PER_BYTE);
        if self.spent.get() > earned.saturating_add(limits::SEARCH_BUDGET) {
            return Err(Error::malformed(
                "not examined, since it follows too many damaged objects",
            ));
        }
        self.spent.set(self.spent.get().saturating_add(cost));
        Ok(())
    }

    /// `view`, for a candidate at `position`, with its reads paid from this account.
    pub fn meter<'a>(&'a self, view: View<'a>, position: usize) -> Metered<'a> {
        Metered { account: self, view, position }
    }
}

/// A view whose reads are paid from an account.
pub(super) struct Metered<'a> {
    account: &'a Account,
    view: View<'a>,
    position: usize,
}

impl Storage for Metered<'_> {
    fn size(&self) -> usize {
        self.view.size()
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        /// What a read costs beyond its bytes.
        const OVERHEAD: usize = 64;
        if range.end > self.position + limits::FIRST_LOOK {
            self.account.spend(self.position, range.len() + OVERHEAD)?;
        }
        self.view.slice(range).read()
    }
}
