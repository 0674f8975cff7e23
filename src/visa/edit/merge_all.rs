//! Merging any number of objects.

use super::Duplicates;
use crate::visa::Object;
use crate::{Error, Result};

/// Each merge looks at every name so far, so many objects are first joined in batches. This is the
/// square root of the most kernels that an object holds.
const BATCH: usize = 256;

impl Object {
    /// [Merges](Self::merge) `objects` in their order. Each comes after what to call it in an error.
    pub fn merge_all(objects: Vec<(String, Self)>, duplicates: Duplicates) -> Result<Self> {
        let mut batches = Vec::new();
        let mut rest = objects.into_iter();
        while rest.len() > 0 {
            let batch = Vec::from_iter(rest.by_ref().take(BATCH));
            let label = format!("those from {} to {}", batch[0].0, batch[batch.len() - 1].0);
            batches.push((label, merge_in_turn(batch, duplicates)?));
        }
        merge_in_turn(batches, duplicates)
    }
}

fn merge_in_turn(objects: Vec<(String, Object)>, duplicates: Duplicates) -> Result<Object> {
    let mut objects = objects.into_iter();
    let (_, mut merged) = objects.next().ok_or_else(|| Error::refused("there is no object"))?;
    for (label, object) in objects {
        let outcome = merged.merge(object, duplicates);
        outcome.map_err(|error| error.after(format_args!("cannot merge {label}")))?;
    }
    Ok(merged)
}
