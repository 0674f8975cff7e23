//! Keeping a search linear. Each false start in a binary may examine much of the file, so together
//! they get a budget of bytes, which grows with what the search has passed.

use std::cell::Cell;
use std::ops::Range;

use crate::container::{Storage, View};
use crate::{Blob, Error, Result, limits};

#[derive(Default)]
pub(super) struct Budget {
    // They are apart, so that a flood of bad headers cannot starve a valid object behind it.
    pub headers: Account,
    pub bodies: Account,
}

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
