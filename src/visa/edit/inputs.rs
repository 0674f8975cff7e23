//! Finding a kernel's arguments.

use crate::text::listed;
use crate::visa::{Input, Kernel};
use crate::{Error, Result, printable};

impl Kernel {
    /// The position of the input whose symbol is called `name`. Fails if several are.
    pub fn input_index(&self, name: impl AsRef<[u8]>) -> Result<usize> {
        let is_named = |&index: &usize| self.input_name(&self.inputs[index]) == Some(name.as_ref());
        let named: Vec<usize> = (0..self.inputs.len()).filter(is_named).collect();
        let name = printable(&name);
        match named[..] {
            [index] => Ok(index),
            [] => Err(Error::not_found(format_args!(
                "kernel `{}` has no input called `{name}`",
                self.name
            ))),
            _ => Err(Error::refused(format_args!(
                "inputs {} are all called `{name}`; use the index",
                listed(&named)
            ))),
        }
    }

    /// The input whose symbol is called `name`, to move or resize it.
    pub fn input_mut(&mut self, name: impl AsRef<[u8]>) -> Result<&mut Input> {
        self.input_index(name).map(|index| &mut self.inputs[index])
    }
}
