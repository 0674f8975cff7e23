//! Adding, renaming and removing kernels.

use crate::visa::{Kernel, Object};
use crate::{Error, Name, Result};

impl Kernel {
    /// Changes the name in the header and in the body. Symbols that shared the old name keep it.
    pub fn rename(&mut self, name: impl Into<Name>) -> Result<()> {
        let name = name.into();
        let body = &mut self.body;
        if name.is_empty() {
            return Err(Error::refused("a kernel needs a name"));
        }
        let old = body.strings.get(body.name);
        if old.is_some() && body.names_in_use().all(|index| index != body.name) {
            body.strings.set(body.name, &name)?;
        } else if old != Some(&name) {
            // An equal string may belong to the code, and the next rename would overwrite it.
            body.name = body.strings.push(&name)?;
        }
        self.name = name;
        Ok(())
    }
}

impl Object {
    /// Adds a kernel at the end. Fails if its name is taken, or too long for this version.
    pub fn add_kernel(&mut self, kernel: Kernel) -> Result<()> {
        self.ensure_unused(&kernel.name)?;
        self.ensure_fits(&kernel.name)?;
        self.kernels.push(kernel);
        Ok(())
    }

    /// [Renames](Kernel::rename) a kernel. Fails if the new name is taken, or too long for this version.
    pub fn rename_kernel(&mut self, name: impl AsRef<[u8]>, to: impl Into<Name>) -> Result<()> {
        let index = self.kernel_index(name)?;
        let to = to.into();
        if self.kernels[index].name != to {
            self.ensure_unused(&to)?;
        }
        self.ensure_fits(&to)?;
        let kernel = &mut self.kernels[index];
        // The kernel may call a function of its own name by the same string, which must then stay.
        if !to.is_empty() && self.functions.iter().any(|function| function.name == kernel.name) {
            kernel.body.name = kernel.body.strings.push(&to)?;
        }
        kernel.rename(to)
    }

    /// Removes a kernel, and returns it. Functions and file-scope variables stay.
    pub fn remove_kernel(&mut self, name: impl AsRef<[u8]>) -> Result<Kernel> {
        self.kernel_index(name).map(|index| self.kernels.remove(index))
    }

    fn ensure_fits(&self, name: &Name) -> Result<()> {
        let version = self.version;
        let longest = self.version.widths()?.name_length.max();
        if name.len() as u64 > longest {
            return Err(Error::does_not_fit(format_args!(
                "the name has {} bytes, and version {version} allows {longest}",
                name.len()
            )));
        }
        Ok(())
    }

    fn ensure_unused(&self, name: &Name) -> Result<()> {
        match self.kernel_index(name) {
            Ok(_) => Err(Error::refused(format_args!("a kernel is already called `{name}`"))),
            Err(_) => Ok(()),
        }
    }
}
