//! The owned tree. Each record's type, reader and writer stand side by side.

mod attributes;
mod body;
mod function;
mod global;
mod input;
mod kernel;
mod relocation;
mod strings;
mod symbol;
mod variable;

pub use attributes::{Attribute, Attributes};
pub use body::{Body, Table};
pub use function::Function;
pub use global::Global;
pub use input::Input;
pub use kernel::{GenBinary, Kernel};
pub use relocation::{Relocation, Relocations};
pub use strings::StringPool;
pub use symbol::{Label, Symbol};
pub use variable::Variable;

use super::layout::Section;
use super::{Reader, Version, writer};
use crate::{Blob, Error, Result, printable};

/// A whole vISA object.
///
/// Every field can be changed directly; counts, sizes and offsets are derived on write. Beside its
/// fields, a parsed object remembers the order of its sections, the gaps between them and any stale
/// values, so that it writes back exactly.
///
/// Two objects are equal if they have the same content and write the same bytes. Kernels, functions
/// and their parts compare by content alone.
///
/// ```
/// use isakit::visa::{Object, Platform};
///
/// let bytes = std::fs::read("corpora/samples/sum_skl.isa")?;
/// let mut object = Object::parse(bytes.clone())?;
/// assert_eq!(object.to_bytes()?, bytes);
///
/// let old = object.kernel_mut("sum")?.replace_gen_binary(Some(Platform::SKL), vec![0; 16])?;
/// assert_eq!(object.to_bytes()?.len(), bytes.len() - old.len() + 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// The format version. Changing it changes the container's field widths, but not the code.
    pub version: Version,
    /// The entry points.
    pub kernels: Vec<Kernel>,
    /// The file-scope variables.
    pub globals: Vec<Global>,
    /// The functions that kernels may call.
    pub functions: Vec<Function>,
    /// The bytes after the last section.
    pub trailer: Blob,
}

impl Object {
    /// An object with nothing in it.
    pub fn new(version: Version) -> Self {
        Self {
            version,
            kernels: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            trailer: Blob::default(),
        }
    }

    /// Parses a whole object. A `Vec<u8>` or a [`Blob`] is taken without copying.
    ///
    /// It fails only where the file's structure cannot be read within its bounds. Dangling indexes
    /// and the like are left for
    /// [`check`](Self::check), so that a broken file can be inspected and repaired.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        Reader::new(bytes)?.into_object()
    }

    /// Writes the object. Fails if a value is too wide for its field in this version.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        writer::write(self)
    }

    /// The position of the kernel called `name`. Of two with one name it is the first, as in the driver.
    pub fn kernel_index(&self, name: impl AsRef<[u8]>) -> Result<usize> {
        let position = self.kernels.iter().position(|kernel| *kernel.name == *name.as_ref());
        position.ok_or_else(|| {
            Error::not_found(format_args!("no kernel is called `{}`", printable(&name)))
        })
    }

    /// The position of the kernel called `name` or, without a name, of the only one.
    pub fn pick_kernel(&self, name: Option<&[u8]>) -> Result<usize> {
        let names = Vec::from_iter(self.kernels.iter().map(|kernel| kernel.name.as_bytes()));
        crate::choice::pick_kernel(&names, name, |name| self.kernel_index(name))
    }

    /// The kernel called `name`.
    pub fn kernel(&self, name: impl AsRef<[u8]>) -> Result<&Kernel> {
        self.kernel_index(name).map(|index| &self.kernels[index])
    }

    /// The kernel called `name`, for editing.
    pub fn kernel_mut(&mut self, name: impl AsRef<[u8]>) -> Result<&mut Kernel> {
        self.kernel_index(name).map(|index| &mut self.kernels[index])
    }

    /// The body of every kernel, then of every function that has one.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (Section, &Body)> {
        let kernels = self
            .kernels
            .iter()
            .enumerate()
            .map(|(index, kernel)| (Section::Kernel(index), &kernel.body));
        let functions = self.functions.iter().enumerate();
        kernels.chain(functions.filter_map(|(index, function)| {
            Some((Section::Function(index), function.body.as_ref()?))
        }))
    }

    /// The GPU of the first GEN binary that a driver would run.
    pub fn platform(&self) -> Option<super::Platform> {
        self.kernels.iter().find_map(|kernel| Some(kernel.gen_binaries.last()?.platform))
    }

    /// The largest register of the GPUs that the object has GEN binaries for.
    pub(crate) fn register_size(&self) -> Option<u32> {
        let binaries = self.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
        binaries.map(|binary| crate::gpu::register_size(binary.platform)).max()
    }

    pub(crate) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let kernels = self.kernels.iter_mut().map(|kernel| &mut kernel.body);
        kernels.chain(self.functions.iter_mut().filter_map(|function| function.body.as_mut()))
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        fn content(object: &Object) -> impl PartialEq + '_ {
            let Object { version, kernels, globals, functions, trailer: _ } = object;
            (version, kernels, globals, functions)
        }
        // A gap before an empty last section reads back as trailer, so only the bytes can tell.
        let bytes = |object: &Self| object.to_bytes().map_err(|_| object.trailer.clone());
        content(self) == content(other) && bytes(self) == bytes(other)
    }
}

impl Eq for Object {}
