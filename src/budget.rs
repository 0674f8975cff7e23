//! The bound on the size of the trees that are read from one file.

use crate::{Error, Result, limits};

/// How many more values may be read. One byte can become a value of 48 bytes, and compression
/// multiplies that again, so all the trees of a file draw on one budget.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    total: u64,
    spent: u64,
}

impl Budget {
    /// For a file that is stored in `size` bytes, whatever it unpacks to.
    pub fn for_file(size: usize) -> Self {
        Self::of(limits::MSGPACK_VALUES.saturating_add(size as u64))
    }

    pub fn of(total: u64) -> Self {
        Self { total, spent: 0 }
    }

    /// Gives back what has been spent since `earlier`.
    pub fn restore(&mut self, earlier: &Self) {
        self.spent = earlier.spent;
    }

    pub fn spend(&mut self, values: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(values);
        if self.spent > self.total {
            let total = self.total;
            let message = format!("the file holds more than its limit of {total} values");
            return Err(Error::does_not_fit(message));
        }
        Ok(())
    }
}
