//! What `.ze_info` says. Fields have the names of its keys, and a word that is left out is empty.

mod read;

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::shown;
use crate::Name;
use crate::msgpack::Value;
use crate::text::listed;

/// All of `.ze_info`.
#[derive(Debug)]
pub(super) struct Info {
    /// The index of its section.
    pub section: usize,
    pub version: String,
    pub kernels: Vec<KernelInfo>,
    pub functions: Vec<Function>,
    /// The whole document, with a string for each scalar.
    pub tree: Value,
}

/// How a kernel is launched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The kernel's name.
    pub name: Name,
    /// What its threads need.
    pub execution_env: ExecutionEnv,
    /// The data that all threads get. One argument of the source may have several entries.
    pub payload_arguments: Vec<PayloadArgument>,
    /// The data that differs between threads, which is their local ids.
    pub per_thread_payload_arguments: Vec<PayloadArgument>,
    /// The arguments that are reached through the binding table.
    pub binding_table_indices: Vec<Binding>,
    /// Scratch and private memory.
    pub per_thread_memory_buffers: Vec<MemoryBuffer>,
    /// The samplers that the source declares as constants.
    pub inline_samplers: Vec<InlineSampler>,
    /// The arguments as the source declares them, from `kernels_misc_info`.
    pub args_info: Vec<ArgumentInfo>,
}

/// What the threads of a kernel need. A number that is left out is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExecutionEnv {
    /// The work items of one thread.
    pub simd_size: u32,
    /// The general registers of one thread.
    pub grf_count: u32,
    /// The bytes of local memory that the kernel itself declares.
    pub slm_size: u32,
    /// 1 if the driver adds `slm_size` to arguments that point to local memory, 0 if the code does.
    pub slm_alloc_mode: u32,
    /// The barriers of one group.
    pub barrier_count: u32,
    /// How many bytes of the payload arrive in a register, and need no loading.
    pub inline_data_payload_size: u32,
    /// Where a thread starts if the hardware makes its local ids.
    pub offset_to_skip_per_thread_data_load: u32,
    /// Where a thread starts if it must not set its fixed-function id.
    pub offset_to_skip_set_ffid_gp: u32,
    /// The bytes of private variables.
    pub private_size: u32,
    /// The bytes of spilled registers.
    pub spill_size: u32,
    /// The only size that a group may have, or zeros.
    pub required_work_group_size: [u32; 3],
    /// Whether it calls functions that have a stack.
    pub has_stack_calls: bool,
    settings: Vec<(String, String)>,
}

/// One value that a launch passes. Displays as what it is, without its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PayloadArgument {
    /// `arg_byvalue`, `arg_bypointer`, or an implicit one such as `global_id_offset`.
    pub arg_type: String,
    /// In bytes from the start of the payload.
    pub offset: u32,
    /// In bytes. It is 0 for an argument that is only in the binding table.
    pub size: u32,
    /// The argument of the source that it belongs to.
    pub arg_index: Option<u32>,
    /// `stateless`, `stateful`, `bindless` or `slm`.
    pub addrmode: String,
    /// `global`, `local`, `constant`, `image` or `sampler`.
    pub addrspace: String,
    /// `readonly`, `writeonly` or `readwrite`.
    pub access_type: String,
    /// Such as `image_2d`.
    pub image_type: String,
    /// For a part of a structure, its offset in that.
    pub source_offset: Option<u32>,
    /// For a sampler, its index.
    pub sampler_index: Option<u32>,
    /// For local memory, what its offset is a multiple of.
    pub slm_alignment: u32,
    /// For the program's constants or variables, their binding index.
    pub bti_value: Option<u32>,
}

/// The binding index of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The index in the binding table.
    pub bti_value: u32,
    /// The argument of the source.
    pub arg_index: u32,
}

/// Memory that each thread has to itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryBuffer {
    /// The key `type`: `scratch`, `global` or `slm`.
    pub kind: String,
    /// `private_space`, `spill_fill_space` or `single_space`.
    pub usage: String,
    /// In bytes.
    pub size: u32,
    /// Which scratch space it is.
    pub slot: u32,
    /// Whether `size` is for each work item.
    pub is_simt_thread: bool,
}

/// A sampler that is a constant of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlineSampler {
    /// The index by which messages name it.
    pub sampler_index: u32,
    /// `none`, `clamp_border`, `clamp_edge`, `repeat` or `mirror`.
    pub addrmode: String,
    /// `nearest` or `linear`.
    pub filtermode: String,
    /// Whether coordinates go from 0 to 1.
    pub normalized: bool,
}

/// An argument as the source declares it, and it displays so.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentInfo {
    /// Its position.
    pub index: u32,
    /// Its name.
    pub name: String,
    /// Such as `__global`.
    pub address_qualifier: String,
    /// Such as `__read_only`, or `NONE`.
    pub access_qualifier: String,
    /// Such as `float*`, without the size that the compiler appends.
    pub type_name: String,
    /// The size of that type in bytes.
    pub type_size: Option<u32>,
    /// Such as `const`, or `NONE`.
    pub type_qualifiers: String,
}

/// A function that can be called from outside its program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The name of its symbol.
    pub name: Name,
    /// What it needs of the kernel that calls it.
    pub execution_env: ExecutionEnv,
}

impl KernelInfo {
    /// The arguments of the source, by their index.
    pub(crate) fn declared_arguments(&self) -> HashMap<u32, &ArgumentInfo> {
        self.args_info.iter().map(|argument| (argument.index, argument)).collect()
    }
}

impl ExecutionEnv {
    /// Every key that is stated, with its value as text. A list looks like `8, 8, 1`.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value of one of those keys.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.settings().find(|&(name, _)| name == key).map(|(_, value)| value)
    }
}

impl Display for PayloadArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.image_type.is_empty() { &self.addrspace } else { &self.image_type };
        write!(f, "{}", shown(&self.arg_type))?;
        for word in [&self.addrmode, space, &self.access_type] {
            if !word.is_empty() {
                write!(f, " {}", shown(word))?;
            }
        }
        match self.source_offset {
            Some(offset @ 1..) => write!(f, " from byte {offset}"),
            _ => Ok(()),
        }
    }
}

impl Display for ArgumentInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only images have an access qualifier, and a source gives them no address space.
        let is_plain = self.access_qualifier == "NONE";
        let qualifier = if is_plain { &self.address_qualifier } else { &self.access_qualifier };
        for word in [qualifier, &self.type_qualifiers] {
            if !["", "NONE", "__private"].contains(&word.as_str()) {
                write!(f, "{} ", shown(word))?;
            }
        }
        write!(f, "{} {}", shown(&self.type_name), shown(&self.name))
    }
}

/// A value of the document on one line.
pub(super) fn as_text(value: &Value) -> String {
    if let Some(items) = value.as_array() {
        return listed(items.iter().map(as_text));
    }
    if let Some(entries) = value.as_map() {
        let entries = entries.iter().map(|(key, it)| format!("{} {}", as_text(key), as_text(it)));
        return format!("{{{}}}", listed(entries));
    }
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
