//! Dropping build paths, vISA code and GEN code.

use std::collections::HashSet;

use crate::visa::calls::Directory;
use crate::visa::{Attribute, AttributeType, AttributeValue, Body, Object, StringPool};

impl Object {
    /// Cuts every build path down to its file name, and returns how many there were.
    ///
    /// Strings keep their indexes, so the code is untouched.
    pub fn strip_paths(&mut self) -> usize {
        let functions = Directory::of(self);
        let paths: Vec<_> = self.bodies().map(|(_, body)| body.path_strings(&functions)).collect();
        self.bodies_mut().zip(paths).map(|(body, paths)| body.strip_paths(&paths)).sum()
    }

    /// Drops the vISA code of every kernel and function, and returns how many bytes that was.
    ///
    /// The tables stay, so arguments keep their names. Drivers without a JIT compiler do not need
    /// the code.
    pub fn strip_instructions(&mut self) -> usize {
        let strip = |body: &mut Body| {
            if !body.code.is_empty() {
                body.stale.stripped = None;
            }
            std::mem::take(&mut body.code).len()
        };
        self.bodies_mut().map(strip).sum()
    }

    /// Drops every GEN binary, and returns how many there were.
    pub fn strip_gen_binaries(&mut self) -> usize {
        self.kernels.iter_mut().map(|kernel| std::mem::take(&mut kernel.gen_binaries).len()).sum()
    }
}

impl Body {
    /// The strings that are build paths. A name with a slash in it is only one if it is absolute,
    /// and never if it is that of one of the `functions`, which the code may call by it.
    pub(in crate::visa) fn path_strings(&self, functions: &Directory<'_>) -> Vec<u32> {
        // Few bodies have any, and this spares them an index of their strings.
        if !has_folder(self.strings.as_bytes()) {
            return Vec::new();
        }
        let mut paths: Vec<u32> = (0..)
            .zip(self.strings.iter())
            .filter(|(_, string)| has_folder(string) && functions.named(string).is_none())
            .map(|(index, _)| index)
            .collect();
        if !paths.is_empty() {
            let names: HashSet<u32> = self.names_in_use().collect();
            paths.retain(|&index| {
                index != self.name
                    && (!names.contains(&index) || self.strings.get(index).is_some_and(is_absolute))
            });
        }
        paths
    }

    pub(crate) fn holds_path(&self, attribute: &Attribute) -> bool {
        let names_a_file = self.strings.get(attribute.name).and_then(AttributeType::well_known)
            == Some(AttributeType::String);
        match self.attribute_value(attribute) {
            AttributeValue::String(text) => {
                is_absolute(&text) || (names_a_file && has_folder(&text))
            }
            _ => false,
        }
    }

    fn strip_paths(&mut self, paths: &[u32]) -> usize {
        let attributes: Vec<usize> = (0..self.attributes.len())
            .filter(|&index| self.holds_path(&self.attributes[index]))
            .collect();
        for &index in &attributes {
            let value = &mut self.attributes[index].value;
            *value = file_name(value).to_vec();
        }
        if !paths.is_empty() {
            let cut = |(index, string)| {
                if paths.binary_search(&index).is_ok() { file_name(string) } else { string }
            };
            self.strings = StringPool::from_parts((0..).zip(self.strings.iter()).map(cut));
        }
        attributes.len() + paths.len()
    }
}

fn has_folder(text: &[u8]) -> bool {
    memchr::memchr2(b'/', b'\\', text).is_some()
}

fn is_absolute(text: &[u8]) -> bool {
    matches!(text, [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

fn file_name(path: &[u8]) -> &[u8] {
    memchr::memrchr2(b'/', b'\\', path).map_or(path, |slash| &path[slash + 1..])
}
