//! Bytes without a header: a native kernel, a firmware image or any other array.
//!
//! | [`Content`] | Recognised by |
//! |---|---|
//! | `native-kernel` | At least 16 instructions, 98% of them with opcodes of one GPU family, and a send that ends the thread. From 64 instructions on, any send and an `add` will do. In a source, four flawless ones will |
//! | `native-fragment` | Flawless instructions that are no such kernel. It is found unasked in rows or a compound literal |
//! | `firmware` | A HuC header whose two sections and 384-byte signature fill the array |
//! | `data` | Any other array of numbers, or symbol with a size |
//!
//! The JSON has the one key `bytes`, in hex.

mod interface;

use std::fmt::{self, Display};

use byteorder::{ByteOrder, LE};
use serde::{Deserialize, Serialize};

pub(crate) use self::interface::check as check_interfaces;
pub use self::interface::{
    Addressing, Argument, ArgumentKind, Binding, ImplicitPointer, Interface, Setting, Stated,
};
use crate::change::byte_difference;
use crate::finding::Findings;
use crate::fingerprint::size_and_hash;
use crate::gpu::Specs;
use crate::json::{self, Hex};
use crate::native::{self, Encoding, Instructions, ShortCode};
use crate::text::counted;
use crate::{Blob, Change, Finding, Result};

pub(crate) const FORMAT: &str = "raw";

/// An array or a symbol, taken as it is.
///
/// ```
/// use isakit::raw::{Content, Raw};
///
/// let object = isakit::visa::Object::parse(std::fs::read("corpora/samples/sum_dg2.isa")?)?;
/// let kernel = Raw::new(object.kernels[0].gen_binaries[0].bytes.clone());
/// assert_eq!(kernel.content(), Content::NativeKernel);
/// assert!(kernel.check().is_empty());
/// assert_eq!(Raw::new(vec![1, 2, 3]).content(), Content::Data);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Raw {
    /// The content.
    pub bytes: Blob,
}

/// What the bytes of a [`Raw`] look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// Instructions for an Intel GPU.
    NativeKernel,
    /// Instructions that do not end a thread, and are too few to be sure of.
    NativeFragment,
    /// A signed image for the HuC microcontroller.
    Firmware,
    /// Anything else.
    Data,
}

impl Content {
    /// A stable name for scripts: `native-kernel`, `native-fragment`, `firmware` or `data`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NativeKernel => "native-kernel",
            Self::NativeFragment => "native-fragment",
            Self::Firmware => "firmware",
            Self::Data => "data",
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: String,
    format_version: u32,
    bytes: Hex,
}

impl Raw {
    /// Takes any bytes.
    pub fn new(bytes: impl Into<Blob>) -> Self {
        Self { bytes: bytes.into() }
    }

    /// The bytes. It cannot fail, and returns a `Result` as every format does.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.bytes.to_vec())
    }

    /// What the bytes look like.
    pub fn content(&self) -> Content {
        self.recognise().0
    }

    fn recognise(&self) -> (Content, Option<Encoding>) {
        if is_firmware(&self.bytes, self.bytes.len()) {
            return (Content::Firmware, None);
        }
        if let Some(encoding) = native::kernel_encoding(&self.bytes) {
            return (Content::NativeKernel, Some(encoding));
        }
        match native::short_code(&self.bytes) {
            Some(ShortCode::Kernel(encoding)) => (Content::NativeKernel, Some(encoding)),
            Some(ShortCode::Fragment) => (Content::NativeFragment, None),
            None => (Content::Data, None),
        }
    }

    /// For a native kernel, whether it splits into whole instructions and ends its thread.
    pub fn check(&self) -> Vec<Finding> {
        if self.content() == Content::NativeKernel {
            self.check_as_kernel(&[], None)
        } else {
            Vec::new()
        }
    }

    /// Checks the code of the kernels that are launched through `interfaces`, or from its start.
    pub(crate) fn check_as_kernel(
        &self,
        interfaces: &[Interface],
        gpu: Option<&Specs>,
    ) -> Vec<Finding> {
        let entries = interface::entries(interfaces, &self.bytes);
        let registers = interfaces.iter().map(Interface::register_count).max().unwrap_or(u64::MAX);
        let narrow = |checker: &mut native::Checker| {
            checker.entries.clone_from(&entries);
            checker.register_count = registers.min(checker.register_count.into()) as u32;
        };
        if let Some(gpu) = gpu {
            let mut checker = native::Checker::new(gpu, native::Role::Kernel);
            narrow(&mut checker);
            return checker.check(&self.bytes);
        }
        let mut findings = Findings::default();
        native::check_for_any_gpu(&self.bytes, narrow, &mut findings);
        findings.finish()
    }

    /// What it is, in a few words.
    pub(crate) fn headline(&self) -> String {
        let instructions = || counted(Instructions::of(&self.bytes).count(), "instruction");
        match self.recognise() {
            (_, Some(encoding)) => {
                format!("native kernel for a GPU {}, {}", encoding.name(), instructions())
            }
            (Content::NativeFragment, _) => format!("native fragment, {}", instructions()),
            (Content::Firmware, _) => "HuC firmware".to_owned(),
            _ => "data".to_owned(),
        }
    }

    /// One line, with a hash.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| writeln!(f, "{}: {}", self.headline(), size_and_hash(&self.bytes)))
    }

    /// How the bytes changed from these to `new`.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let noun = match new.content() {
            Content::NativeKernel | Content::NativeFragment => "native code",
            Content::Firmware => "firmware",
            Content::Data => "data",
        };
        let change = |how| Change::new("bytes-changed", format!("{noun} changed: {how}"));
        byte_difference(&self.bytes, &new.bytes).map(change).into_iter().collect()
    }

    /// The JSON of `isakit dump`.
    pub fn to_json(&self) -> String {
        json::write(&Record {
            format: FORMAT.into(),
            format_version: json::FORMAT_VERSION,
            bytes: Hex(self.bytes.clone()),
        })
    }

    /// Reads the JSON of [`to_json`](Self::to_json).
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read(json.as_ref(), FORMAT, |record: Record| Ok(Self::new(record.bytes.0)))
    }
}

/// Whether `head` starts a HuC image of `size` bytes: a header, two sections and a signature.
pub(crate) fn is_firmware(head: &[u8], size: usize) -> bool {
    const HEADER_SIZE: u64 = 64;
    const SIGNATURE_SIZE: u64 = 384;
    let word = |index: usize| u64::from(LE::read_u32(&head[4 * index..]));
    head.len() >= 32
        && word(3) == HEADER_SIZE
        && (1..=word(6)).contains(&(word(3) + word(4)))
        && word(6) + word(7) + SIGNATURE_SIZE == size as u64
}
