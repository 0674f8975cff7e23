//! Checks, as a pass of their own after parsing.

mod structure;

use super::Object;
use crate::Finding;

impl Object {
    /// Looks for dangling indexes, wrong derived fields, repeated names and other faults of structure.
    pub fn check(&self) -> Vec<Finding> {
        structure::check(self)
    }
}
