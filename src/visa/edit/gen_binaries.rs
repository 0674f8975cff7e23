//! Changing a kernel's native code.
//!
//! Where a method takes an `Option<Platform>`, `None` means the kernel's only GEN binary.

use crate::text::listed;
use crate::visa::{GenBinary, Kernel, Platform};
use crate::{Blob, Error, Result};

impl Kernel {
    /// The GEN binary for `platform`, or with `None` the only one. Of several for one platform it
    /// is the last, as in the driver.
    pub fn gen_binary(&self, platform: Option<Platform>) -> Result<&GenBinary> {
        self.gen_binary_index(platform).map(|index| &self.gen_binaries[index])
    }

    /// Adds a GEN binary for a platform that has none.
    pub fn add_gen_binary(&mut self, platform: Platform, bytes: impl Into<Blob>) -> Result<()> {
        self.ensure_free(platform)?;
        if self.gen_binaries.len() >= u8::MAX.into() {
            return Err(Error::does_not_fit("a kernel has at most 255 GEN binaries"));
        }
        self.gen_binaries.push(GenBinary::new(platform, bytes));
        Ok(())
    }

    /// Replaces the bytes of a [GEN binary](Self::gen_binary), and returns the old ones.
    pub fn replace_gen_binary(
        &mut self,
        platform: Option<Platform>,
        bytes: impl Into<Blob>,
    ) -> Result<Blob> {
        let index = self.gen_binary_index(platform)?;
        Ok(std::mem::replace(&mut self.gen_binaries[index].bytes, bytes.into()))
    }

    /// Removes a [GEN binary](Self::gen_binary), and returns it.
    pub fn remove_gen_binary(&mut self, platform: Option<Platform>) -> Result<GenBinary> {
        self.gen_binary_index(platform).map(|index| self.gen_binaries.remove(index))
    }

    /// Tags a [GEN binary](Self::gen_binary) for another platform, and returns the old tag.
    pub fn retag_gen_binary(
        &mut self,
        platform: Option<Platform>,
        to: Platform,
    ) -> Result<Platform> {
        let index = self.gen_binary_index(platform)?;
        if self.gen_binaries[index].platform != to {
            self.ensure_free(to)?;
        }
        Ok(std::mem::replace(&mut self.gen_binaries[index].platform, to))
    }

    fn gen_binary_index(&self, platform: Option<Platform>) -> Result<usize> {
        let name = &self.name;
        let binaries = &self.gen_binaries;
        let present = || listed(binaries.iter().map(|binary| binary.platform));
        match (platform, binaries.len()) {
            (_, 0) => Err(Error::not_found(format_args!("kernel `{name}` has no GEN binary"))),
            (None, 1) => Ok(0),
            (None, _) => Err(Error::refused(format_args!(
                "kernel `{name}` has GEN binaries for {}; name the platform",
                present()
            ))),
            (Some(platform), _) => {
                binaries.iter().rposition(|binary| binary.platform == platform).ok_or_else(|| {
                    Error::not_found(format_args!(
                        "kernel `{name}` has no GEN binary for {platform}, only for {}",
                        present()
                    ))
                })
            }
        }
    }

    fn ensure_free(&self, platform: Platform) -> Result<()> {
        if self.gen_binaries.iter().any(|binary| binary.platform == platform) {
            return Err(Error::refused(format_args!(
                "kernel `{}` already has a GEN binary for {platform}",
                self.name
            )));
        }
        Ok(())
    }
}
