//! Architecture names, and the runtime's search for the one that suits a device.

use super::{Entry, Toc};
use crate::text::listed;
use crate::{Error, Result, limits, printable};

const TRIPLE: &str = "amdgcn-amd-amdhsa--";

impl Toc {
    /// The entry that ROCm's runtime loads for a device such as `gfx942:sramecc+:xnack-`.
    ///
    /// It tries the device with all its features, then with fewer. The first name that the archive
    /// advertises is final, even if `binary` has no payload for it.
    pub fn entry_for_device(&self, binary: impl AsRef<[u8]>, device: &str) -> Result<&Entry> {
        let names = compatible_names(device)?;
        let is_advertised = |name: &&String| self.arches().any(|arch| arch == name.as_bytes());
        let Some(arch) = names.iter().find(is_advertised) else {
            let tried = listed(names.iter().map(printable));
            let advertised = super::toc::some_of(self.arches());
            return Err(Error::not_found(format_args!(
                "no architecture suits the device (tried {tried}); the archive advertises {advertised}"
            )));
        };
        self.entry(binary, arch)
    }
}

/// The names that suit `device`, best first.
fn compatible_names(device: &str) -> Result<Vec<String>> {
    let device = device.trim().to_ascii_lowercase();
    let mut words = device.strip_prefix(TRIPLE).unwrap_or(&device).split(':');
    let processor = words.next().unwrap_or_default();
    let features: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if features.len() > limits::KPACK_DEVICE_FEATURES {
        let most = limits::KPACK_DEVICE_FEATURES;
        return Err(Error::refused(format_args!("a device has at most {most} features")));
    }
    let suffixes = features.iter().rev().fold(vec![String::new()], |without, feature| {
        let with = without.iter().map(|rest| format!(":{feature}{rest}"));
        with.chain(without.iter().cloned()).collect()
    });
    Ok(suffixes.iter().map(|suffix| format!("{processor}{suffix}")).collect())
}

/// `gfx942`, for `gfx942:xnack-`.
pub(super) fn processor(arch: &[u8]) -> &[u8] {
    arch.split(|&byte| byte == b':').next().unwrap_or(arch)
}
