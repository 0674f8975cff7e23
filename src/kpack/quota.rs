//! The bound on what one pass over an archive unpacks.

use crate::{Error, Result, limits};

/// How many more bytes may be unpacked. A payload is charged by its declared size, which the
/// decoder holds it to.
pub(crate) struct Quota {
    total: u64,
    left: u64,
}

impl Quota {
    pub fn for_file(size: u64) -> Self {
        let total = limits::kpack_unpacked(size);
        Self { total, left: total }
    }

    /// A payload that is refused is not charged, so a smaller one may still fit.
    pub fn spend(&mut self, size: u64) -> Result<()> {
        self.left = self.left.checked_sub(size).ok_or_else(|| {
            let most = self.total >> 20;
            Error::does_not_fit(format_args!(
                "the payloads unpack to more than {most} MiB, the limit for a file of this size"
            ))
        })?;
        Ok(())
    }
}
