//! How many of an object's bytes each of its parts takes.

use std::fmt::{self, Display};

use super::{Body, Extent, Header, Object};
use crate::Result;

/// The size of one part of an object, such as the code of one kernel. See [`Object::footprint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// The kernel or function that the bytes belong to, or else the object.
    pub owner: Owner,
    /// What the bytes hold.
    pub content: Section,
    /// The size in bytes.
    pub size: usize,
}

/// The part of an object that a [`Footprint`] belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// The object as a whole.
    Object,
    /// The kernel at this index of [`Object::kernels`].
    Kernel(usize),
    /// The function at this index of [`Object::functions`].
    Function(usize),
}

/// What a [`Footprint`] holds. Displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// The header.
    Header,
    /// A body's strings, with their count.
    Strings,
    /// The rest of a body before its code: symbols, inputs and attributes.
    Tables,
    /// vISA code.
    Code,
    /// GEN binaries.
    Gen,
    /// Gaps, slack after code, and the trailer.
    Unreferenced,
}

impl Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Header => "header",
            Self::Strings => "strings",
            Self::Tables => "tables",
            Self::Code => "code",
            Self::Gen => "gen",
            Self::Unreferenced => "unreferenced",
        })
    }
}

impl Object {
    /// Accounts for every byte that the object writes: the header, each kernel, each function, and
    /// what is unreferenced. Parts without bytes are left out.
    ///
    /// The sizes add up to the length of [`to_bytes`](Self::to_bytes), and this fails where that does.
    ///
    /// ```
    /// use isakit::visa::Object;
    ///
    /// let bytes = std::fs::read("corpora/samples/sum_skl.isa")?;
    /// let parts = Object::parse(&bytes[..])?.footprint()?;
    /// assert_eq!(parts.iter().map(|part| part.size).sum::<usize>(), bytes.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn footprint(&self) -> Result<Vec<Footprint>> {
        let bytes = crate::Blob::from(self.to_bytes()?);
        let mut header = Header::parse(&bytes)?;
        super::short_sizes::correct(&mut header, &bytes);
        let count_size = self.version.widths()?.index.bytes();
        let starts = header.section_starts();
        let split = |body: &Body, extent: Extent| {
            let strings = count_size + body.strings.size();
            let code = body.code.len();
            let tables = starts.clip(extent).size as usize - strings - code - body.slack().len();
            [(Section::Strings, strings), (Section::Tables, tables), (Section::Code, code)]
        };

        let mut parts = Vec::new();
        let mut left = bytes.len();
        let mut add = |owner, (content, size)| {
            left -= size;
            parts.push(Footprint { owner, content, size });
        };
        add(Owner::Object, (Section::Header, header.size));
        for (index, (kernel, entry)) in self.kernels.iter().zip(&header.kernels).enumerate() {
            let native = kernel.gen_binaries.iter().map(|binary| binary.bytes.len()).sum();
            for part in split(&kernel.body, entry.body).into_iter().chain([(Section::Gen, native)])
            {
                add(Owner::Kernel(index), part);
            }
        }
        for (index, (function, entry)) in self.functions.iter().zip(&header.functions).enumerate() {
            for part in function.body.iter().flat_map(|body| split(body, entry.body)) {
                add(Owner::Function(index), part);
            }
        }
        parts.push(Footprint { owner: Owner::Object, content: Section::Unreferenced, size: left });
        parts.retain(|part| part.size > 0);
        Ok(parts)
    }
}
