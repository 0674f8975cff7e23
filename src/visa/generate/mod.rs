//! Objects for testing loaders: valid ones from nothing, and damaged variants of real ones.
//!
//! [`Object`] also implements `arbitrary::Arbitrary`, for fuzzers.
//!
//! ```
//! use isakit::visa::generate::{self, Mutator};
//!
//! let object = generate::object(7, None)?;
//! assert!(object.check().is_empty());
//!
//! let bytes = object.to_bytes()?;
//! let variant = Mutator::new(bytes.clone())?.variant(7);
//! assert_ne!(variant.bytes, bytes);
//! # Ok::<(), isakit::Error>(())
//! ```

mod code;
mod container;
mod mutate;
mod random;

use arbitrary::{Arbitrary, Unstructured};

pub use mutate::{Mutator, Variant};

use super::{Object, Version};
use crate::Result;
use random::{Choices, Random};

/// A valid object, in `version` or in one that the seed picks.
///
/// One release of isakit makes the same object from a seed on every machine; a later one may
/// make another. Fails only if the version is not a known one.
pub fn object(seed: u64, version: Option<Version>) -> Result<Object> {
    version.map_or(Ok(()), Version::ensure_known)?;
    let mut random = Random::new(seed);
    container::object(&mut Choices(&mut || random.byte()), version)
}

/// A valid object in any known version, however few bytes there are.
impl<'a> Arbitrary<'a> for Object {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        container::object(&mut Choices(&mut || data.arbitrary().unwrap_or(0)), None)
            .map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
