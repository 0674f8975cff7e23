//! The keys that LLVM and rocRoller define, and the type of each.

use std::fmt::{self, Display};

use crate::msgpack::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Number,
    Numbers(usize),
    Flag,
    Text,
    /// Text from a list that later releases of LLVM may add to.
    Word(&'static [&'static str]),
    List,
    Map,
}

impl Type {
    pub fn admits(self, value: &Value) -> bool {
        match self {
            Self::Number => value.as_u64().is_some(),
            Self::Numbers(count) => value.as_array().is_some_and(|items| {
                items.len() == count && items.iter().all(|item| item.as_u64().is_some())
            }),
            Self::Flag => value.as_bool().is_some(),
            Self::Text | Self::Word(_) => matches!(value.data, crate::msgpack::Data::Str(_)),
            Self::List => value.as_array().is_some(),
            Self::Map => value.as_map().is_some(),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "a whole number from 0",
            Self::Numbers(count) => return write!(f, "a list of {count} whole numbers"),
            Self::Flag => "true or false",
            Self::Text | Self::Word(_) => "a string",
            Self::List => "a list",
            Self::Map => "a map",
        })
    }
}

/// Which tool requires a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Llvm,
    RocRoller,
    Optional,
}

pub(super) type Key = (&'static str, Type, Need);

use Need::{Llvm, Optional, RocRoller};
use Type::{Flag, List, Map, Number, Numbers, Text, Word};

pub(super) const ROOT: &[Key] = &[
    ("amdhsa.version", Numbers(2), Llvm),
    ("amdhsa.kernels", List, Llvm),
    ("amdhsa.target", Text, Optional),
    ("amdhsa.printf", List, Optional),
];

pub(super) const KERNEL: &[Key] = &[
    (".name", Text, Llvm),
    (".symbol", Text, Llvm),
    (".kernarg_segment_size", Number, Llvm),
    (".kernarg_segment_align", Number, Llvm),
    (".group_segment_fixed_size", Number, Llvm),
    (".private_segment_fixed_size", Number, Llvm),
    (".wavefront_size", Number, Llvm),
    (".sgpr_count", Number, Llvm),
    (".vgpr_count", Number, Llvm),
    (".max_flat_workgroup_size", Number, Llvm),
    (".agpr_count", Number, RocRoller),
    (".args", List, RocRoller),
    (".workgroup_size", Numbers(3), RocRoller),
    (".kernel_dimensions", Number, RocRoller),
    (".workitem_count", List, RocRoller),
    (".dynamic_sharedmemory_bytes", Map, RocRoller),
    (".command", Map, RocRoller),
    (".kernel_graph", Map, Optional),
    (".kernel_graph_dot", Text, Optional),
    (".language", Word(LANGUAGES), Optional),
    (".language_version", Numbers(2), Optional),
    (".vec_type_hint", Text, Optional),
    (".device_enqueue_symbol", Text, Optional),
    (".sgpr_spill_count", Number, Optional),
    (".vgpr_spill_count", Number, Optional),
    (".workgroup_processor_mode", Number, Optional),
    (".uniform_work_group_size", Number, Optional),
    (".uses_dynamic_stack", Flag, Optional),
    (".reqd_workgroup_size", Numbers(3), Optional),
    (".workgroup_size_hint", Numbers(3), Optional),
];

pub(super) const ARGUMENT: &[Key] = &[
    (".size", Number, Llvm),
    (".offset", Number, Llvm),
    (".value_kind", Word(VALUE_KINDS), Llvm),
    (".name", Text, RocRoller),
    (".type_name", Text, Optional),
    (".pointee_align", Number, Optional),
    (".address_space", Word(ADDRESS_SPACES), Optional),
    (".access", Word(ACCESSES), Optional),
    (".actual_access", Word(ACCESSES), Optional),
    (".is_const", Flag, Optional),
    (".is_restrict", Flag, Optional),
    (".is_volatile", Flag, Optional),
    (".is_pipe", Flag, Optional),
    (".expression", Map, Optional),
    (".variableType", Map, Optional),
];

const LANGUAGES: &[&str] = &["OpenCL C", "OpenCL C++", "HCC", "HIP", "OpenMP", "Assembler"];
const ADDRESS_SPACES: &[&str] = &["private", "global", "constant", "local", "generic", "region"];
const ACCESSES: &[&str] = &["read_only", "write_only", "read_write"];
const VALUE_KINDS: &[&str] = &[
    "by_value",
    "global_buffer",
    "dynamic_shared_pointer",
    "sampler",
    "image",
    "pipe",
    "queue",
    "hidden_block_count_x",
    "hidden_block_count_y",
    "hidden_block_count_z",
    "hidden_group_size_x",
    "hidden_group_size_y",
    "hidden_group_size_z",
    "hidden_remainder_x",
    "hidden_remainder_y",
    "hidden_remainder_z",
    "hidden_global_offset_x",
    "hidden_global_offset_y",
    "hidden_global_offset_z",
    "hidden_grid_dims",
    "hidden_none",
    "hidden_printf_buffer",
    "hidden_hostcall_buffer",
    "hidden_heap_v1",
    "hidden_default_queue",
    "hidden_completion_action",
    "hidden_multigrid_sync_arg",
    "hidden_dynamic_lds_size",
    "hidden_private_base",
    "hidden_shared_base",
    "hidden_queue_ptr",
];
