//! Architecture names, and the runtime's search for the one that suits a device.

use super::{Entry, Toc};
use crate::text::listed;
use crate::{Error, Result, limits, printable};

const TRIPLE: &str = "amdgcn-amd-amdhsa-";

impl Toc {
    /// The entry that ROCm's runtime loads for a device such as `gfx942:sramecc+:xnack-`.
    ///
    /// It tries the device with all its features, then with fewer, and takes the first name that
    /// the archive advertises and `binary` has a payload for.
    pub fn entry_for_device(&self, binary: impl AsRef<[u8]>, device: &str) -> Result<&Entry> {
        let names = compatible_names(device)?;
        let is_advertised = |name: &&String| self.arches().any(|arch| arch == name.as_bytes());
        let lookups = names.iter().filter(is_advertised).map(|arch| self.entry(&binary, arch));
        lookups.reduce(Result::or).unwrap_or_else(|| {
            let tried = listed(names.iter().map(printable));
            let advertised = super::toc::distinct(self.arches());
            Err(Error::not_found(format_args!(
                "no architecture suits the device (tried {tried}); the archive advertises {advertised}"
            )))
        })
    }
}

/// How the runtime would spell `arch`: in lower case, without a triple or spaces, and with the
/// features in the order in which devices report them. It compares names byte for byte.
fn runtime_spelling(arch: &str) -> String {
    let arch = without_triple(arch);
    let mut words: Vec<&str> = arch.split(':').map(str::trim).collect();
    words[1..].sort_unstable();
    words.retain(|word| !word.is_empty());
    words.join(":")
}

/// The reason why the runtime can never find `arch`, or `None` if it can.
pub(super) fn why_unfindable(arch: &[u8]) -> Option<String> {
    let spelling = runtime_spelling(&String::from_utf8_lossy(arch));
    if spelling.as_bytes() != arch {
        return Some(format!("the runtime asks for `{}`", printable(&spelling)));
    }
    let lacks_sign = spelling.split(':').skip(1).any(|feature| !feature.ends_with(['+', '-']));
    lacks_sign.then(|| "the runtime asks only for features that end in `+` or `-`".into())
}

/// The architecture in lower case, without its target triple. A bundle's id has a kind such as
/// `hipv4-` before the triple.
fn without_triple(name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    name.split_once(TRIPLE).map_or(&*name, |(_, rest)| rest.trim_start_matches('-')).to_owned()
}

/// The names that suit `device`, best first.
fn compatible_names(device: &str) -> Result<Vec<String>> {
    let device = runtime_spelling(device);
    let mut words = device.split(':');
    let processor = words.next().unwrap_or_default();
    let features: Vec<&str> = words.collect();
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

/// The processor without its features: `gfx942` for `gfx942:xnack-`.
pub(super) fn processor(arch: &[u8]) -> &[u8] {
    arch.split(|&byte| byte == b':').next().unwrap_or(arch)
}
