//! A kernel's GEN binary, with the launch of its vISA code.

use super::hardware::row_shift;
use super::inputs::parameter_at;
use super::link::{assumptions, kernel_of, local_memory_size};
use crate::gpu::{Generation, Platform};
use crate::native;
use crate::native::message::{Addresses, Memory, Message};
use crate::run::Program;
use crate::run::from_native::{self, Files, Resources, Sizes, check_code};
use crate::run::layout::{Builtin, Layout, Preload};
use crate::text::some_of;
use crate::visa::inst::Reference;
use crate::visa::{GenBinary, Kernel, Object, Table, predefined};
use crate::{Choice, Error, Result};

/// Inputs start behind `r0`.
const FIRST_INPUT: usize = 32;
/// All that the offset in a scratch message reaches.
const SCRATCH_SIZE: usize = 128 << 10;

impl Program {
    /// Translates the GEN binary that the kernel at index `kernel` has for `platform`, or its only
    /// one. It takes the same launches as the kernel's vISA code.
    pub fn native(object: &Object, kernel: usize, platform: Option<Platform>) -> Result<Self> {
        let index = kernel;
        let kernel = kernel_of(object, index)?;
        let binary = pick_binary(kernel, platform)?;
        let generation = Generation::of(binary.platform)?;
        check_code(&binary.bytes, generation)?;
        check_launch(kernel, generation)?;

        let mut layout = Layout::default();
        let files = Files::new(generation, &sizes(kernel, binary, generation), &mut layout)?;
        fill_header(object, kernel, &files, &mut layout);
        // Only the vISA code says which implicit inputs are used.
        let visa = Self::for_platform(object, index, binary.platform).ok();
        let mut parameters = Vec::new();
        for (index, input) in kernel.inputs.iter().enumerate() {
            let offset = i64::from(input.offset);
            let first = if generation < Generation::XeHp {
                files.general.plus(offset)
            } else {
                files.indirect_data.plus(offset - FIRST_INPUT as i64)
            };
            let size = usize::from(input.size);
            if offset < FIRST_INPUT as i64 || first.range(size).is_none() {
                return Err(Error::refused(format!("input {index} lies outside the registers")));
            }
            let mut parameter = parameter_at(kernel, input, Some(first.part(size)));
            parameter.is_required = match &visa {
                Some(visa) => visa.parameters[index].is_required,
                None => parameter.preloads.is_empty(),
            };
            parameters.push(parameter);
        }

        let name = kernel.name.clone();
        let resources = Resources::default();
        let code = &binary.bytes;
        let mut program =
            from_native::Kernel { name, code, entry: 0, layout, files, resources }.translate()?;
        program.parameters = parameters;
        program.local_size = local_memory_size(kernel)?;
        program.assumptions = assumptions(&program);
        Ok(program)
    }
}

fn pick_binary(kernel: &Kernel, platform: Option<Platform>) -> Result<&GenBinary> {
    let menu = || some_of(kernel.gen_binaries.iter().map(|binary| binary.platform));
    match (platform, &kernel.gen_binaries[..]) {
        (_, []) => Err(Error::not_found("the kernel has no GEN binary")),
        (None, [only]) => Ok(only),
        (None, _) => {
            let error = Error::refused(format!("the kernel has GEN binaries for {}", menu()));
            Err(error.needing(Choice::Platform))
        }
        (Some(platform), binaries) => {
            binaries.iter().find(|binary| binary.platform == platform).ok_or_else(|| {
                Error::not_found(format!(
                    "the kernel has no GEN binary for {platform}, only for {}",
                    menu()
                ))
            })
        }
    }
}

fn check_launch(kernel: &Kernel, generation: Generation) -> Result<()> {
    if generation >= Generation::XeHpc {
        let message = "a GEN binary runs only up to DG2, since later GPUs place inputs in a way \
                       that the object does not record";
        return Err(Error::unsupported(message));
    }
    let per_thread = kernel.body.attribute("PerThreadInputSize").and_then(|it| it.as_integer());
    if generation >= Generation::XeHp && per_thread.is_some_and(|size| size > 0) {
        return Err(Error::unsupported("the GEN binary loads inputs for each thread by itself"));
    }
    Ok(())
}

fn sizes(kernel: &Kernel, binary: &GenBinary, generation: Generation) -> Sizes {
    let ends = kernel.inputs.iter().map(|it| i64::from(it.offset) + i64::from(it.size));
    let inputs = ends.max().unwrap_or(0).max(0) as usize;
    let loads_inputs = generation >= Generation::XeHp;
    Sizes {
        // The object does not say whether the driver asks for the larger register file.
        registers: if loads_inputs { 256 } else { 128 },
        indirect_data: if loads_inputs { inputs.next_multiple_of(128) + 128 } else { 0 },
        scratch: if spills(&binary.bytes, generation) { SCRATCH_SIZE } else { 0 },
        private: 0,
    }
}

fn spills(code: &[u8], generation: Generation) -> bool {
    let mut addresses = Addresses::default();
    for instruction in native::decode(code, generation).filter_map(|it| it.instruction.ok()) {
        let message = addresses.send(&instruction).and_then(|sent| sent.message);
        if let Some(Memory::Scratch | Memory::SurfaceState(_)) =
            message.as_ref().and_then(Message::memory)
        {
            return true;
        }
        addresses.step(&instruction);
    }
    false
}

/// The vISA machine gives a thread both its place and its group's, in any launch. `r0.1` has room
/// for one of them, which is the one that the vISA code reads.
fn fill_header(object: &Object, kernel: &Kernel, files: &Files, layout: &mut Layout) {
    let row_shift = row_shift(files.generation);
    let column = if names(object, kernel, &["%thread_x", "%thread_y"]) {
        Builtin::ThreadPlace { row_shift }
    } else if names(object, kernel, &["%group_id_x", "%group_id_y"]) {
        Builtin::GroupId(0)
    } else {
        Builtin::HeaderWord1 { row_shift: Some(row_shift) }
    };
    let row = match column {
        Builtin::HeaderWord1 { .. } => Builtin::HeaderWord6,
        _ => Builtin::GroupId(1),
    };
    for (word, value) in [(1, column), (6, row)] {
        layout.preloads.push(Preload { value, pointer: files.header(word), size: 4 });
    }
    files.point_to_memory(layout);
}

/// Whether the kernel's vISA code names one of these predefined variables, or an alias of one.
fn names(object: &Object, kernel: &Kernel, wanted: &[&str]) -> bool {
    let is_wanted =
        |id| predefined::name(id, object.version).is_some_and(|it| wanted.contains(&it));
    for instruction in kernel.body.instructions(object.version).map_while(Result::ok) {
        for operand in instruction.operands() {
            if let Some(Reference::Symbol(Table::Variables, id)) = operand.reference()
                && (is_wanted(id) || kernel.body.variable(id).is_some_and(|it| is_wanted(it.alias)))
            {
                return true;
            }
        }
    }
    false
}
