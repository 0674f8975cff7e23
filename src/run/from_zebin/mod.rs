//! A kernel of Intel's OpenCL compiler, with the launch that its `.ze_info` describes.

mod inputs;
mod link;
mod payload;
mod spirv;

use self::link::Linker;
use super::Program;
use super::interface::{Input, Interface, Resource, Takes};
use crate::gpu::{Generation, Platform};
use crate::zebin::{self, Kernel, KernelInfo};
use crate::{Error, Result, limits, printable};

/// The input, behind the kernel's arguments, that holds the program's global variables.
const VARIABLES: &str = "program_variables";

impl Program {
    /// Translates one kernel of `zebin`, with the functions that it calls. It is launched with
    /// [work items](super::Grid::work_items), and its inputs are the kernel's arguments.
    pub fn zebin(zebin: &zebin::Program, kernel: &Kernel<'_>, platform: Platform) -> Result<Self> {
        let generation = Generation::of(platform)?;
        let linker = Linker::new(zebin, kernel, generation)?;
        let mut interface = interface(kernel.info, generation)?;
        interface.inputs = inputs::inputs(zebin, kernel, generation)?;
        if linker.has_variables() {
            interface.variables = Some((interface.inputs.len(), Vec::new()));
            let takes = Takes::Buffer(None);
            interface.inputs.push(Input { name: VARIABLES.into(), takes, is_optional: true });
        }
        payload::describe(kernel.info, &mut interface)?;
        for binding in &kernel.info.binding_table_indices {
            let input = Resource::Input(binding.arg_index as usize);
            interface.bindings.push((binding_index(binding.bti_value)?, input));
        }
        // The older compiler puts two things in one place, so its prologue cannot load the arguments.
        if interface.has_implicit_arguments && !linker.moves_arguments() {
            interface.entry = kernel.entry.unwrap_or(0);
            interface.inline_size = limits::RUN_ARGUMENT_BYTES;
        }
        let code = linker.link(&mut interface)?;
        Self::from_interface(kernel.name.clone(), &code, generation, &interface)
    }
}

/// All but the arguments.
fn interface(info: &KernelInfo, generation: Generation) -> Result<Interface> {
    let settings = &info.execution_env;
    if settings.get("has_printf_calls") == Some("true") {
        return Err(payload::lacks("printf_buffer"));
    }
    let simd_size = settings.simd_size as usize;
    let mut interface = Interface {
        simd_size,
        register_count: settings.grf_count as usize,
        // What comes before it only loads the local ids, which the launch puts in place.
        entry: settings.offset_to_skip_per_thread_data_load as usize,
        inline_size: settings.inline_data_payload_size as usize,
        local_size: settings.slm_size as usize,
        adds_local_size: settings.slm_alloc_mode == 0,
        has_implicit_arguments: settings.has_stack_calls
            || settings.get("require_iab") == Some("true"),
        required_group: Some(settings.required_work_group_size).filter(|sides| *sides != [0; 3]),
        ..Interface::default()
    };
    for ids in &info.per_thread_payload_arguments {
        let row = simd_size.saturating_mul(2).max(generation.register_size());
        interface.local_id_axes = match ids.arg_type.as_str() {
            "local_id" => ids.size as usize / row,
            "packed_local_ids" => 3,
            other => return Err(payload::lacks(other)),
        };
    }
    for buffer in &info.per_thread_memory_buffers {
        let lanes = if buffer.is_simt_thread { simd_size } else { 1 };
        let size = lanes.saturating_mul(buffer.size as usize);
        match (buffer.kind.as_str(), buffer.slot) {
            ("global", _) => interface.private_size = size,
            ("scratch", 0) => interface.scratch_size = size,
            ("scratch", 1) => interface.second_scratch_size = size,
            (kind, slot) => {
                let kind = printable(kind);
                return Err(Error::unsupported(format!("it needs `{kind}` memory in slot {slot}")));
            }
        }
    }
    Ok(interface)
}

fn binding_index(index: u32) -> Result<u8> {
    u8::try_from(index)
        .map_err(|_| Error::refused(format!("the binding index {index} is over 255")))
}
