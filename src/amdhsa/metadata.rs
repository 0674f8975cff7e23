//! The metadata tree, and typed views of its kernels and arguments.

use crate::msgpack::{Data, Value};
use crate::{Error, Result, printable, yaml};

pub(super) const KERNELS: &str = "amdhsa.kernels";
pub(super) const ARGUMENTS: &str = ".args";

/// One metadata document: the content of one note, or of one block of YAML.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The whole tree, unknown keys included.
    pub root: Value,
}

impl From<Value> for Metadata {
    fn from(root: Value) -> Self {
        Self { root }
    }
}

impl Metadata {
    /// The major and minor version of the metadata.
    pub fn version(&self) -> Option<[u64; 2]> {
        numbers(self.root.get("amdhsa.version")?)
    }

    /// The target, such as `amdgcn-amd-amdhsa--gfx90a`. rocRoller names none.
    pub fn target(&self) -> Option<&str> {
        self.root.get("amdhsa.target")?.as_str()
    }

    /// The kernels, in order.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = Kernel<'_>> {
        items(&self.root, KERNELS).iter().map(Kernel)
    }

    /// The tree as a YAML document that LLVM reads.
    pub fn to_yaml(&self) -> Result<String> {
        yaml::write(&self.root)
    }

    /// The tree as MessagePack, with keys in their present order.
    pub fn to_msgpack(&self) -> Result<Vec<u8>> {
        self.root.to_bytes()
    }

    /// Puts the keys of every map in the order that LLVM writes them in.
    pub fn sort_keys(&mut self) {
        sort_keys(&mut self.root);
    }
}

pub(super) fn sort_keys(value: &mut Value) {
    match &mut value.data {
        Data::Array(items) => items.iter_mut().for_each(sort_keys),
        Data::Map(pairs) => {
            pairs.sort_by(|(a, _), (b, _)| a.as_bytes().cmp(&b.as_bytes()));
            pairs.iter_mut().for_each(|(_, value)| sort_keys(value));
        }
        _ => {}
    }
}

fn items<'a>(map: &'a Value, key: &str) -> &'a [Value] {
    map.get(key).and_then(Value::as_array).unwrap_or_default()
}

fn numbers<const N: usize>(list: &Value) -> Option<[u64; N]> {
    let numbers: Option<Vec<u64>> = list.as_array()?.iter().map(Value::as_u64).collect();
    numbers?.try_into().ok()
}

pub(super) fn position<'a>(
    noun: &str,
    name: &[u8],
    names: impl Iterator<Item = Option<&'a [u8]>>,
) -> Result<usize> {
    let mut found = names.enumerate().filter(|&(_, other)| other == Some(name));
    let name = printable(name);
    match (found.next(), found.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some(_), Some(_)) => {
            Err(Error::refused(format_args!("more than one {noun} is called `{name}`")))
        }
        (None, _) => Err(Error::not_found(format_args!("no {noun} is called `{name}`"))),
    }
}

macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $read:path, $key:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Option<$ty> {
            self.0.get($key).and_then($read)
        }
    )*};
}

/// One kernel. A getter gives `None` for a key that is missing or has another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel<'a>(&'a Value);

impl<'a> Kernel<'a> {
    /// The whole map, for keys without a getter.
    pub fn value(&self) -> &'a Value {
        self.0
    }

    /// The name, which is empty if the kernel has none.
    pub fn name(&self) -> &'a [u8] {
        self.0.get(".name").and_then(Value::as_bytes).unwrap_or_default()
    }

    /// The arguments, hidden ones included.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Argument<'a>> + use<'a> {
        items(self.0, ARGUMENTS).iter().map(Argument)
    }

    /// The position of the one argument called `name`.
    pub fn argument_index(&self, name: impl AsRef<[u8]>) -> Result<usize> {
        position("argument", name.as_ref(), self.arguments().map(|argument| argument.name()))
    }

    getters! {
        /// The symbol of the kernel's descriptor.
        symbol: &'a [u8] = Value::as_bytes, ".symbol";
        /// The size in bytes of the kernarg segment, in which the arguments are passed.
        kernarg_segment_size: u64 = Value::as_u64, ".kernarg_segment_size";
        /// The alignment of the kernarg segment.
        kernarg_segment_align: u64 = Value::as_u64, ".kernarg_segment_align";
        /// The bytes of LDS for each workgroup.
        group_segment_fixed_size: u64 = Value::as_u64, ".group_segment_fixed_size";
        /// The bytes of scratch memory for each work-item.
        private_segment_fixed_size: u64 = Value::as_u64, ".private_segment_fixed_size";
        /// Whether the kernel needs more scratch memory than its fixed size.
        uses_dynamic_stack: bool = Value::as_bool, ".uses_dynamic_stack";
        /// The lanes of a wavefront: 32 or 64.
        wavefront_size: u64 = Value::as_u64, ".wavefront_size";
        /// The scalar registers in use.
        sgpr_count: u64 = Value::as_u64, ".sgpr_count";
        /// The vector registers in use.
        vgpr_count: u64 = Value::as_u64, ".vgpr_count";
        /// The accumulation registers in use.
        agpr_count: u64 = Value::as_u64, ".agpr_count";
        /// The most work-items in a workgroup.
        max_flat_workgroup_size: u64 = Value::as_u64, ".max_flat_workgroup_size";
        /// The workgroup size that the source demands.
        reqd_workgroup_size: [u64; 3] = numbers, ".reqd_workgroup_size";
        /// rocRoller's workgroup size.
        workgroup_size: [u64; 3] = numbers, ".workgroup_size";
        /// rocRoller's number of grid dimensions.
        kernel_dimensions: u64 = Value::as_u64, ".kernel_dimensions";
    }
}

/// One argument of a kernel. A getter gives `None` for a key that is missing or has another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument<'a>(&'a Value);

impl<'a> Argument<'a> {
    /// The whole map, for keys without a getter.
    pub fn value(&self) -> &'a Value {
        self.0
    }

    /// Whether the runtime supplies the value, and not the caller.
    pub fn is_hidden(&self) -> bool {
        self.value_kind().is_some_and(|kind| kind.starts_with("hidden_"))
    }

    /// rocRoller's element type, such as `Float`.
    pub fn data_type(&self) -> Option<&'a str> {
        self.0.get(".variableType")?.get("dataType")?.as_str()
    }

    getters! {
        /// The name in the source.
        name: &'a [u8] = Value::as_bytes, ".name";
        /// The type in the source.
        type_name: &'a [u8] = Value::as_bytes, ".type_name";
        /// Where the argument starts in the kernarg segment.
        offset: u64 = Value::as_u64, ".offset";
        /// The size in bytes.
        size: u64 = Value::as_u64, ".size";
        /// How it is passed, such as `by_value` or `global_buffer`.
        value_kind: &'a str = Value::as_str, ".value_kind";
    }
}
