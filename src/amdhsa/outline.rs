//! Stable text for `git diff`.

use std::fmt::{self, Display};

use super::descriptor::SharedField;
use super::metadata::{ARGUMENTS, KERNELS, sort_keys};
use super::{Descriptor, Object};
use crate::fingerprint::{Fingerprint, size_and_hash};
use crate::msgpack::Value;
use crate::printable;
use crate::text::counted;

impl Object {
    /// The object as text: a line for each key, argument, descriptor field and section.
    ///
    /// The last line has a hash of the file, so that no change goes unseen.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            writeln!(f, "amdhsa {}", self.carrier())?;
            if let Some(code) = self.code_object() {
                writeln!(f, "version {}, flags {:#x}", code.version(), code.flags())?;
            }
            let mut descriptors = self.descriptors().unwrap_or_default().into_iter();
            for metadata in self.metadata() {
                without(&metadata.root, KERNELS).key_lines("").fmt(f)?;
                for kernel in metadata.kernels() {
                    writeln!(f, "\nkernel {}", printable(kernel.name()))?;
                    without(kernel.value(), ARGUMENTS).key_lines("  ").fmt(f)?;
                    if let Some(descriptor) = descriptors.next().flatten() {
                        self.outline_descriptor(descriptor, f)?;
                    }
                    for argument in kernel.arguments() {
                        let mut argument = argument.value().clone();
                        sort_keys(&mut argument);
                        writeln!(f, "  argument {argument}")?;
                    }
                }
            }
            writeln!(f)?;
            for section in self.code_object().iter().flat_map(|code| code.parts(&[]).sections) {
                let name = printable(section.name);
                let flags = section.flags;
                let size = counted(section.content.iter().map(|piece| piece.len()).sum(), "byte");
                let hash = section.content.into_iter().fold(Fingerprint::of(&[]), Fingerprint::and);
                writeln!(f, "section {name}: flags {flags:#x}, {size}, hash {hash}")?;
            }
            match self.written() {
                Ok(bytes) => writeln!(f, "all: {}", size_and_hash(&bytes)),
                Err(error) => writeln!(f, "cannot be written: {error}"),
            }
        })
    }

    fn outline_descriptor(
        &self,
        descriptor: Descriptor,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        for field in SharedField::ALL {
            if let Some(value) = descriptor.get(field) {
                writeln!(f, "  descriptor {}: {}", field.key(), field.show(value))?;
            }
        }
        let settings =
            self.code_object().into_iter().flat_map(|code| descriptor.settings(&code.image));
        settings
            .filter(|&(_, value)| value != 0)
            .try_for_each(|(name, value)| writeln!(f, "  descriptor {name}: {value:#x}"))
    }
}

/// A sorted copy of `map`, without the list under `key`.
pub(super) fn without(map: &Value, key: &str) -> Value {
    let mut map = map.clone();
    if map.get(key).is_some_and(|list| list.as_array().is_some()) {
        map.remove(key);
    }
    sort_keys(&mut map);
    map
}
