//! Stable text for `git diff`.

use std::fmt::Write;

use super::Object;
use super::metadata::{ARGUMENTS, KERNELS, sort_keys};
use crate::fingerprint::size_and_hash;
use crate::msgpack::Value;
use crate::printable;

impl Object {
    /// The metadata as text, a line for each key and argument, in an order that no carrier changes.
    pub fn outline(&self) -> String {
        let mut out = format!("amdhsa {}\n", self.carrier());
        if let Some(code) = self.code_object() {
            let _ = writeln!(out, "version {}, flags {:#x}", code.version(), code.flags());
        }
        if let Some(code) = self.machine_code() {
            let _ = writeln!(out, "code: {}", size_and_hash(code));
        }
        for metadata in self.metadata() {
            keys(&mut out, "", &without(&metadata.root, KERNELS));
            for kernel in metadata.kernels() {
                let _ = writeln!(out, "\nkernel {}", printable(kernel.name()));
                keys(&mut out, "  ", &without(kernel.value(), ARGUMENTS));
                for argument in kernel.arguments() {
                    let mut argument = argument.value().clone();
                    sort_keys(&mut argument);
                    let _ = writeln!(out, "  argument {argument}");
                }
            }
        }
        out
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

fn keys(out: &mut String, indent: &str, map: &Value) {
    for (key, value) in map.as_map().into_iter().flatten() {
        let _ = match key.as_bytes() {
            Some(key) => writeln!(out, "{indent}{}: {value}", printable(key)),
            None => writeln!(out, "{indent}{key}: {value}"),
        };
    }
}
