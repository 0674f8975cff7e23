//! A file that holds metadata, in any of its four forms.

use std::fmt::{self, Display};

use memchr::memmem;

use super::descriptor::Descriptors;
use super::metadata::position;
use super::text_file::{TextFile, has_parameter};
use super::{CodeObject, Descriptor, Kernel, Metadata, elf};
use crate::msgpack::{Budget, Value};
use crate::{Blob, Error, Result, limits, text};

/// What holds the metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Carrier {
    /// The notes of an ELF file.
    CodeObject,
    /// The `.amdgpu_metadata` blocks of assembly text.
    Assembly,
    /// A YAML document.
    Yaml,
    /// A MessagePack map, as cut from a note.
    MessagePack,
}

impl Carrier {
    /// A stable name for scripts: `code-object`, `assembly`, `yaml` or `msgpack`.
    pub fn name(self) -> &'static str {
        match self {
            Self::CodeObject => "code-object",
            Self::Assembly => "assembly",
            Self::Yaml => "yaml",
            Self::MessagePack => "msgpack",
        }
    }

    /// Whether the metadata is written as YAML, and not as MessagePack.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Assembly | Self::Yaml)
    }
}

impl Display for Carrier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CodeObject => "code object",
            Self::Assembly => "assembly",
            Self::Yaml => "YAML",
            Self::MessagePack => "MessagePack",
        })
    }
}

/// Metadata together with the file that carries it.
///
/// ```
/// use isakit::amdhsa::{Object, Place};
///
/// let mut object = Object::parse(std::fs::read("corpora/amdhsa/three-gfx90a-v5.hsaco")?)?;
/// assert_eq!(object.kernels().count(), 3);
///
/// let kernel = Place::Kernel(object.kernel_index("tile_sum")?);
/// object.set(kernel, ".group_segment_fixed_size", 512u64.into())?;
/// let patched = Object::parse(object.to_bytes()?)?;
/// assert_eq!(patched.kernel("tile_sum")?.group_segment_fixed_size(), Some(512));
/// assert!(patched.check().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Object(pub(super) Body);

#[derive(Clone, Debug)]
pub(super) enum Body {
    Code(CodeObject),
    Text(TextFile),
    Packed { metadata: [Metadata; 1], trailer: Blob },
}

fn starts_a_map(bytes: &[u8]) -> bool {
    matches!(bytes.first(), Some(0x80..=0x8f | 0xde | 0xdf))
}

impl Object {
    /// Whether `bytes`, a file or a part of one, look like one of the [`Carrier`]s.
    pub fn recognises(bytes: &[u8]) -> bool {
        if bytes.starts_with(elf::MAGIC) {
            return CodeObject::recognises(bytes);
        }
        if starts_a_map(bytes) {
            return memmem::find(bytes, b"amdhsa.").is_some();
        }
        let decoded = text::is_utf16(bytes).then(|| text::decode_exact(bytes).ok()).flatten();
        let text = decoded.as_ref().map_or(text::without_bom(bytes), |text| text.as_bytes());
        mentions_amd(text) && memchr::memchr(0, text).is_none() && text::lines(text).any(is_marked)
    }

    /// Reads a code object, YAML or MessagePack, told apart by content.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes: Blob = bytes.into();
        let mut budget = Budget::for_file(bytes.len());
        Self::parse_within(bytes, &mut budget)
    }

    /// As [`parse`](Self::parse), for one of the objects that share a file's `budget`.
    pub(crate) fn parse_within(bytes: Blob, budget: &mut Budget) -> Result<Self> {
        let object = Self::read(bytes, budget)?;
        let shortfall = |least: u64, map: &Value| {
            least.saturating_sub(2 * map.as_map().unwrap_or_default().len() as u64)
        };
        for kernel in object.kernels() {
            budget.spend(shortfall(limits::AMDHSA_KERNEL_VALUES, kernel.value()))?;
            for argument in kernel.arguments() {
                budget.spend(shortfall(limits::AMDHSA_ARGUMENT_VALUES, argument.value()))?;
            }
        }
        Ok(object)
    }

    fn read(bytes: Blob, budget: &mut Budget) -> Result<Self> {
        if bytes.starts_with(elf::MAGIC) {
            return CodeObject::parse(bytes, budget).map(Body::Code).map(Self);
        }
        if starts_a_map(&bytes) {
            let (root, length) = Value::read_within(&bytes, 0, budget)?;
            let trailer = bytes.share(&bytes[length..]);
            return Ok(Self(Body::Packed { metadata: [root.into()], trailer }));
        }
        let source = TextFile::parse(bytes)?;
        if !source.is_assembly && source.metadata[0].root.as_map().is_none() {
            return Err(Error::malformed("no .amdgpu_metadata block, and not a YAML map"));
        }
        Ok(Self(Body::Text(source)))
    }

    /// Writes the file. If nothing was edited, these are the bytes that were parsed.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        // Without a note or a directive around it, only a map can be told to be metadata.
        let is_bare = matches!(self.carrier(), Carrier::Yaml | Carrier::MessagePack);
        if is_bare && self.metadata()[0].root.as_map().is_none() {
            return Err(Error::refused("the root of the metadata must be a map"));
        }
        match &self.0 {
            Body::Code(code) => code.to_bytes(),
            Body::Text(source) => source.to_bytes(),
            Body::Packed { metadata: [metadata], trailer } => {
                Ok([&metadata.to_msgpack()?, &**trailer].concat())
            }
        }
    }

    /// As [`to_bytes`](Self::to_bytes), without a copy of a code object whose notes are as read.
    pub(super) fn written(&self) -> Result<Blob> {
        match &self.0 {
            Body::Code(code) if code.has_notes_as_read() => Ok(code.image.clone()),
            _ => self.to_bytes().map(Blob::from),
        }
    }

    /// What holds the metadata.
    pub fn carrier(&self) -> Carrier {
        match &self.0 {
            Body::Code(_) => Carrier::CodeObject,
            Body::Text(source) if source.is_assembly => Carrier::Assembly,
            Body::Text(_) => Carrier::Yaml,
            Body::Packed { .. } => Carrier::MessagePack,
        }
    }

    /// The code object, if that is the carrier.
    pub fn code_object(&self) -> Option<&CodeObject> {
        if let Body::Code(code) = &self.0 { Some(code) } else { None }
    }

    /// Each note or block of metadata.
    pub fn metadata(&self) -> &[Metadata] {
        match &self.0 {
            Body::Code(code) => &code.metadata,
            Body::Text(source) => &source.metadata,
            Body::Packed { metadata, .. } => metadata,
        }
    }

    /// Whether the block at `index` stands in an assembler macro and uses its parameters.
    ///
    /// Macros are not expanded, so its tree holds the names of the parameters, as strings.
    pub fn is_template(&self, index: usize) -> bool {
        matches!(&self.0, Body::Text(source) if source.is_in_macro.get(index) == Some(&true)
            && has_parameter(&source.metadata[index].root))
    }

    /// The trees, for any edit. Unlike [`set`](Self::set), this leaves the descriptors alone.
    pub fn metadata_mut(&mut self) -> &mut [Metadata] {
        match &mut self.0 {
            Body::Code(code) => &mut code.metadata,
            Body::Text(source) => &mut source.metadata,
            Body::Packed { metadata, .. } => metadata,
        }
    }

    /// The kernels of every note or block.
    pub fn kernels(&self) -> impl Iterator<Item = Kernel<'_>> {
        self.metadata().iter().flat_map(Metadata::kernels)
    }

    /// The position among [`kernels`](Self::kernels) of the one that is called `name`.
    pub fn kernel_index(&self, name: impl AsRef<[u8]>) -> Result<usize> {
        position("kernel", name.as_ref(), self.kernels().map(|kernel| Some(kernel.name())))
    }

    /// The position of the kernel called `name` or, without a name, of the only one.
    pub fn pick_kernel(&self, name: Option<&[u8]>) -> Result<usize> {
        let names = Vec::from_iter(self.kernels().map(|kernel| kernel.name()));
        crate::choice::pick_kernel(&names, name, |name| self.kernel_index(name))
    }

    /// The one kernel called `name`.
    pub fn kernel(&self, name: impl AsRef<[u8]>) -> Result<Kernel<'_>> {
        let index = self.kernel_index(name)?;
        Ok(self.kernels().nth(index).expect("the index was just found"))
    }

    /// For each of [`kernels`](Self::kernels), its descriptor, if the file shows one.
    pub fn descriptors(&self) -> Result<Vec<Option<Descriptor>>> {
        let table = self.descriptor_table()?.unwrap_or_default();
        Ok(self.kernels().map(|kernel| table.get(kernel.symbol()?).copied()).collect())
    }

    /// `None` for a carrier that has no descriptors.
    pub(super) fn descriptor_table(&self) -> Result<Option<Descriptors<'_>>> {
        match &self.0 {
            Body::Code(code) => match code.elf()? {
                elf if elf.sections.is_empty() => Ok(Some(Descriptors::new())),
                elf => elf.descriptors().map(Some),
            },
            Body::Text(source) if source.is_assembly => Ok(Some(source.descriptors())),
            _ => Ok(None),
        }
    }
}

/// Every mark has `amd` in some letter case. This spares most sources of a tree from being split
/// into lines. It has no branch, so that the compiler uses vector instructions.
fn mentions_amd(text: &[u8]) -> bool {
    let mut found = 0;
    for &[a, m, d] in text.array_windows() {
        found |=
            u8::from(a | 0x20 == b'a') & u8::from(m | 0x20 == b'm') & u8::from(d | 0x20 == b'd');
    }
    found != 0
}

/// Whether a line starts with a directive or a root key that only this format has.
fn is_marked(line: &[u8]) -> bool {
    let starts = |line: &[u8], mark: &str| {
        line.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
    };
    let directives = [".amdgcn_target", ".amdgpu_metadata", ".end_amdgpu_metadata"];
    directives.iter().any(|mark| starts(line.trim_ascii_start(), mark))
        || ["amdhsa.kernels", "amdhsa.version"].iter().any(|mark| {
            let line = line.trim_ascii_start();
            starts(line, mark) && line[mark.len()..].trim_ascii_start().starts_with(b":")
        })
}
