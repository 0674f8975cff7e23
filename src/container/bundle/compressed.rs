//! A compressed bundle in its file, unpacked only while it is needed.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Wrapper;
use crate::container::View;
use crate::{Blob, Result, limits};

pub(crate) struct Compressed {
    pub span: Range<usize>,
    /// How far the bundle may grow, over zeros. `None` if what follows it may move.
    pub limit: Option<usize>,
    wrapper: Wrapper,
    cache: Arc<UnpackCache>,
    /// Its key in the cache.
    key: Key,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    id: usize,
    /// How many containers lie around the bundle.
    depth: usize,
}

/// The bundles of one file that were unpacked last, so that their members share the work.
pub(crate) struct UnpackCache {
    capacity: usize,
    state: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    bundles: Vec<(Key, Blob)>,
    next_id: usize,
}

impl UnpackCache {
    pub fn for_file(size: usize) -> Arc<Self> {
        // All that a small file unpacks to is bounded, and unpacking it again and again would not be.
        let capacity = if size <= limits::SMALL_FILE { limits::UNPACKED_BUNDLES } else { 1 };
        Arc::new(Self { capacity, state: Mutex::default() })
    }

    fn recent(&self) -> MutexGuard<'_, Recent> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_or(&self, key: Key, unpack: impl FnOnce() -> Result<Blob>) -> Result<Blob> {
        let mut recent = self.recent();
        if let Some((_, bytes)) = recent.bundles.iter().find(|(other, _)| *other == key) {
            return Ok(bytes.clone());
        }
        // A bundle never takes the place of one around it, which its neighbours will need too.
        let is_peer = |(other, _): &(Key, Blob)| other.depth == key.depth;
        if recent.bundles.iter().filter(|it| is_peer(it)).count() >= self.capacity
            && let Some(oldest) = recent.bundles.iter().position(is_peer)
        {
            recent.bundles.remove(oldest);
        }
        let bytes = unpack()?;
        recent.bundles.push((key, bytes.clone()));
        Ok(bytes)
    }
}

impl Compressed {
    /// Unpacks the bundle at `start`, out of `budget`.
    pub fn open(
        outer: View<'_>,
        start: usize,
        depth: usize,
        budget: &mut u64,
        cache: &Arc<UnpackCache>,
    ) -> Result<(Self, Blob)> {
        let key = Key { id: cache.recent().next_id, depth };
        cache.recent().next_id += 1;
        let mut header = None;
        let bytes = cache.get_or(key, || {
            let (wrapper, bytes, end) = Wrapper::expand(outer, start, budget)?;
            header = Some((wrapper, end));
            Ok(bytes)
        })?;
        let (wrapper, end) = header.expect("a new id is not in the cache");
        Ok((Self { span: start..end, limit: Some(end), wrapper, cache: cache.clone(), key }, bytes))
    }

    pub fn unpack(&self, outer: View<'_>) -> Result<Blob> {
        // The size was held against the file's budget when the bundle was opened.
        let expand = || Ok(Wrapper::expand(outer, self.span.start, &mut { limits::FILE })?.1);
        self.cache.get_or(self.key, expand)
    }

    /// `outer`, with this bundle holding `unpacked`.
    pub fn repack(&self, outer: Vec<u8>, unpacked: &[u8]) -> Result<Vec<u8>> {
        self.wrapper.replace(outer, self.span.clone(), self.limit, unpacked)
    }
}
