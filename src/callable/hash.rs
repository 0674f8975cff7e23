//! The two hashes by which the runtime identifies a callable. Neither is stored in the buffer.

use super::Callable;
use crate::Result;
use crate::fingerprint::Fingerprint;

impl Callable {
    /// FNV-1a of the first [`total_size`](Self::total_size) bytes, so patching changes it.
    ///
    /// Fails where [`to_bytes`](Self::to_bytes) does.
    pub fn content_hash(&self) -> Result<u64> {
        Ok(Fingerprint::of(&self.to_bytes()?[..self.total_size()]).value())
    }

    /// FNV-1a of the children's count, func ids, sizes and code. Patching leaves it as it is.
    pub fn aicore_image_hash(&self) -> u64 {
        let size = |size: usize| (size as u32).to_le_bytes();
        let mut hash = Fingerprint::of(&size(self.children.len()));
        for child in &self.children {
            hash = hash.and(&child.func_id.to_le_bytes());
            hash = hash.and(&size(child.binary.len())).and(&child.binary);
        }
        hash.value()
    }
}
