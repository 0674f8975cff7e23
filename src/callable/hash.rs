//! The two hashes by which the runtime identifies a callable. Neither is stored in the buffer.

use super::Callable;
use crate::Result;

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

impl Callable {
    /// FNV-1a of the first [`total_size`](Self::total_size) bytes, so patching changes it.
    ///
    /// Fails where [`to_bytes`](Self::to_bytes) does.
    pub fn content_hash(&self) -> Result<u64> {
        Ok(fnv1a(FNV_START, &self.to_bytes()?[..self.total_size()]))
    }

    /// FNV-1a of the children's count, func ids, sizes and code. Patching leaves it as it is.
    pub fn aicore_image_hash(&self) -> u64 {
        let size = |size: usize| (size as u32).to_le_bytes();
        self.children.iter().fold(fnv1a(FNV_START, &size(self.children.len())), |hash, child| {
            let parts =
                [&child.func_id.to_le_bytes()[..], &size(child.binary.len()), &child.binary];
            parts.into_iter().fold(hash, fnv1a)
        })
    }
}

fn fnv1a(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
