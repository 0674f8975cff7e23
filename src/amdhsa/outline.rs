//! Stable text for `git diff`.

use std::fmt::{self, Display};

use super::Object;
use super::metadata::{ARGUMENTS, KERNELS, sort_keys};
use crate::fingerprint::size_and_hash;
use crate::msgpack::Value;
use crate::printable;

impl Object {
    /// The metadata as text, a line for each key and argument, in an order that no carrier changes.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            writeln!(f, "amdhsa {}", self.carrier())?;
            if let Some(code) = self.code_object() {
                writeln!(f, "version {}, flags {:#x}", code.version(), code.flags())?;
            }
            if let Some(code) = self.machine_code() {
                writeln!(f, "code: {}", size_and_hash(code))?;
            }
            for metadata in self.metadata() {
                without(&metadata.root, KERNELS).key_lines("").fmt(f)?;
                for kernel in metadata.kernels() {
                    writeln!(f, "\nkernel {}", printable(kernel.name()))?;
                    without(kernel.value(), ARGUMENTS).key_lines("  ").fmt(f)?;
                    for argument in kernel.arguments() {
                        let mut argument = argument.value().clone();
                        sort_keys(&mut argument);
                        writeln!(f, "  argument {argument}")?;
                    }
                }
            }
            Ok(())
        })
    }

    pub(super) fn machine_code(&self) -> Option<&[u8]> {
        self.code_object()?.elf().ok()?.section_named(".text")
    }
}

/// A sorted copy of `map`, less the list under `key`.
pub(super) fn without(map: &Value, key: &str) -> Value {
    let mut map = map.clone();
    if map.get(key).is_some_and(|list| list.as_array().is_some()) {
        map.remove(key);
    }
    sort_keys(&mut map);
    map
}
