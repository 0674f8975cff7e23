//! A target's name, as rocRoller understands it.

use crate::Name;

/// A processor, and the two features that rocRoller knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target<'a> {
    pub processor: &'a [u8],
    pub sramecc: bool,
    pub xnack: bool,
}

impl<'a> Target<'a> {
    /// Any other feature is dropped, as it is by rocRoller.
    pub fn parse(name: &'a [u8]) -> Self {
        let parts = name.split(|&byte| byte == b':');
        Self {
            processor: parts.clone().next().unwrap_or_default(),
            sramecc: parts.clone().skip(1).any(|feature| feature == b"sramecc+"),
            xnack: parts.skip(1).any(|feature| feature == b"xnack+"),
        }
    }

    pub fn name(self) -> Name {
        let mut name = self.processor.to_vec();
        if self.sramecc {
            name.extend(b":sramecc+");
        }
        if self.xnack {
            name.extend(b":xnack+");
        }
        name[..].into()
    }
}
