//! The launch of a kernel of work items, from its interface.

use std::array;

use super::files::{Files, Sizes};
use super::parameters::MOST_SURFACES;
use super::send::{INDIRECT_DATA_ADDRESS, PRIVATE_ADDRESS, SCRATCH_HANDLE, handle_of};
use super::{Kernel, Resources, check_code};
use crate::gpu::Generation;
use crate::run::fault::check_input_count;
use crate::run::interface::{Content, Field, Interface, Takes};
use crate::run::layout::{Builtin, Layout, Preload};
use crate::run::number::LANES;
use crate::run::op::Pointer;
use crate::run::parameter::Aspect;
use crate::run::sampler::Sampler;
use crate::run::work_items::ItemValue;
use crate::run::{Parameter, Program};
use crate::{Error, Name, Result, limits};

/// The bytes that the implicit arguments take at the start of the indirect data.
const IMPLICIT_SIZE: usize = 128;
/// Those of a thread's row in their table of local ids, which is at its end.
const IDS_SIZE: usize = 3 * 2 * LANES;

impl Interface {
    /// Where the arguments that are not inline start in the indirect data.
    pub(in crate::run) fn arguments_offset(&self) -> usize {
        if self.has_implicit_arguments { IMPLICIT_SIZE } else { 0 }
    }
}

impl Program {
    /// Translates native code that is launched with [work items](crate::run::Grid::work_items).
    pub(in crate::run) fn from_interface(
        name: Name,
        code: &[u8],
        generation: Generation,
        interface: &Interface,
    ) -> Result<Self> {
        check_code(code, generation)?;
        check_interface(interface)?;
        let mut builder = Builder::new(generation, interface)?;
        builder.fill_header();
        for field in &interface.fields {
            builder.fill(field)?;
        }
        if interface.has_implicit_arguments {
            builder.fill_implicit_arguments();
        }
        let resources = builder.resources()?;
        let Builder { layout, files, parameters, .. } = builder;
        let kernel = Kernel { name, code, entry: interface.entry, layout, files, resources };
        let mut program = kernel.translate()?;
        program.parameters = parameters;
        program.local_size = interface.local_size;
        program.simd_size = Some(interface.simd_size as u32);
        program.required_group = interface.required_group;
        Ok(program)
    }
}

fn check_interface(interface: &Interface) -> Result<()> {
    check_input_count(interface.inputs.len())?;
    let surfaces = interface.inputs.iter().filter(|input| input.takes_surface()).count();
    let sizes = interface.inputs.iter().map(|input| input.size());
    let ends = interface.fields.iter().map(|field| field.offset.saturating_add(field.size));
    let problem = if ![1, 8, 16, 32].contains(&interface.simd_size) {
        format!("a thread has 1, 8, 16 or 32 work items, not {}", interface.simd_size)
    } else if interface.local_id_axes > 3 {
        "local ids have at most three axes".to_owned()
    } else if surfaces > MOST_SURFACES {
        format!("the kernel has more than {MOST_SURFACES} surfaces")
    } else if sizes.chain(ends).any(|end| end > limits::RUN_ARGUMENT_BYTES)
        || interface.fields.len() > limits::RUN_ARGUMENT_BYTES
    {
        format!("the arguments have more than {} bytes", limits::RUN_ARGUMENT_BYTES)
    } else if interface.local_size > limits::RUN_LOCAL_KIB as usize * 1024 {
        format!("the kernel asks for more than {} KiB of local memory", limits::RUN_LOCAL_KIB)
    } else if interface.scratch_size.max(interface.second_scratch_size).max(interface.private_size)
        > limits::RUN_REGISTERS
    {
        format!("a thread needs more than {} MiB of its own", limits::RUN_REGISTERS >> 20)
    } else {
        return Ok(());
    };
    Err(Error::does_not_fit(problem))
}

struct Builder<'a> {
    interface: &'a Interface,
    layout: Layout,
    files: Files,
    parameters: Vec<Parameter>,
    /// Where the cross-thread data starts in the registers.
    in_registers: Pointer,
    /// How much of it is there. The rest is the indirect data.
    inline_size: usize,
}

impl<'a> Builder<'a> {
    fn new(generation: Generation, interface: &'a Interface) -> Result<Self> {
        let size = interface.fields.iter().map(|it| it.offset + it.size).max().unwrap_or(0);
        let inline_size = if generation < Generation::XeHp { size } else { interface.inline_size };
        // The code loads whole registers.
        let loaded_size = size.saturating_sub(inline_size).next_multiple_of(64) + 64;
        let ids_size = if interface.has_implicit_arguments { IDS_SIZE } else { 0 };
        let sizes = Sizes {
            registers: interface.register_count,
            indirect_data: interface.arguments_offset() + loaded_size + ids_size,
            scratch: interface.scratch_size,
            private: interface.private_size,
        };
        let mut layout = Layout::default();
        let files = Files::new(generation, &sizes, &mut layout)?;

        let register = files.register_size();
        let row = match interface.simd_size {
            1 => 2,
            lanes => (2 * lanes).next_multiple_of(register),
        };
        for axis in 0..interface.local_id_axes {
            layout.local_ids.push((axis, files.general.plus((register + axis * row) as i64)));
        }
        let mut start = register + (interface.local_id_axes * row).next_multiple_of(register);
        // Where the GPU loads them, it skips a register even if there are none.
        if generation < Generation::XeHp {
            start = start.max(2 * register);
        }
        let in_registers = files.general.plus(start as i64);
        if in_registers.range(inline_size.min(size)).is_none() {
            return Err(Error::does_not_fit("the arguments do not fit the thread's registers"));
        }
        let parameters = interface.parameters();
        Ok(Self { interface, layout, files, parameters, in_registers, inline_size })
    }

    fn fill_header(&mut self) {
        let files = self.files;
        let items = [
            (ItemValue::GroupId(0), files.header(1)),
            (ItemValue::GroupId(1), files.header(6)),
            (ItemValue::GroupId(2), files.header(7)),
            (ItemValue::DispatchMask, files.state.plus(8)),
            (ItemValue::DispatchMask, files.state.plus(12)),
        ];
        for (value, pointer) in items {
            self.layout.preloads.push(Preload { value: Builtin::Item(value), pointer, size: 4 });
        }
        if files.generation >= Generation::XeHp {
            let value = Builtin::Item(ItemValue::ThreadInGroup);
            self.layout.preloads.push(Preload { value, pointer: files.header(2), size: 4 });
        }
        if files.generation >= Generation::Xe3P {
            self.preload(files.header(14).part(8), &constant(INDIRECT_DATA_ADDRESS.into()));
        }
        files.point_to_memory(&mut self.layout);
    }

    /// A function that is called through the stack reads the launch from this structure.
    fn fill_implicit_arguments(&mut self) {
        let data = self.files.indirect_data;
        let lanes = self.interface.simd_size;
        // Each thread has only its own row of the table of local ids.
        let row = (2 * lanes).max(32);
        let ids = data.size as usize - IDS_SIZE;
        for axis in 0..3 {
            self.layout.local_ids.push((axis, data.plus((ids + axis * row) as i64)));
        }
        let own_row = INDIRECT_DATA_ADDRESS + ids as u32;
        let table = ItemValue::TableOfThreads { own_row, row_size: 3 * row as u32 };

        // Each has its offset and its size.
        let mut fields = vec![
            (0, 2, Builtin::Constant(IMPLICIT_SIZE as u32)),
            (2, 1, Builtin::Item(ItemValue::Dimensions)),
            (3, 1, Builtin::Constant(lanes as u32)),
            (72, 8, Builtin::Item(table)),
        ];
        for axis in 0..3 {
            fields.push((4 + 4 * axis, 4, Builtin::Item(ItemValue::LocalSize(axis))));
            fields.push((16 + 8 * axis, 8, Builtin::Item(ItemValue::GlobalSize(axis))));
            fields.push((80 + 4 * axis, 4, Builtin::Item(ItemValue::GroupCount(axis))));
        }
        for (offset, size, value) in fields {
            self.layout.preloads.push(Preload { value, pointer: data.plus(offset as i64), size });
        }
    }

    /// The table lies in the thread's bytes, since a launch may give some of its samplers.
    fn fill_samplers(&mut self) -> Result<Pointer> {
        let table = self.layout.allocate(Sampler::MOST * Sampler::SIZE)?;
        let entries: [Pointer; Sampler::MOST] =
            array::from_fn(|index| table.plus((index * Sampler::SIZE) as i64).part(Sampler::SIZE));
        for (&entry, sampler) in entries.iter().zip(&self.interface.samplers) {
            if let Some(sampler) = sampler {
                self.preload(entry, &sampler.words().map(Builtin::Constant));
            }
        }
        for (input, parameter) in self.interface.inputs.iter().zip(&mut self.parameters) {
            if let Takes::Sampler(Some(index)) = input.takes {
                parameter.places.push((Aspect::Bytes(0), entries[index]));
            }
        }
        Ok(table)
    }

    fn fill(&mut self, field: &Field) -> Result<()> {
        let Field { offset, size, content } = *field;
        // Some of it may be inline, and the rest not.
        let inline = self.inline_size.saturating_sub(offset).min(size);
        if inline > 0 {
            self.fill_part(content, 0, self.in_registers.plus(offset as i64).part(inline))?;
        }
        if inline < size {
            let start = self.interface.arguments_offset() + offset + inline - self.inline_size;
            let first = self.files.indirect_data.plus(start as i64);
            self.fill_part(content, inline, first.part(size - inline))?;
        }
        Ok(())
    }

    /// `place` takes the bytes of `content` from `skip` on.
    fn fill_part(&mut self, content: Content, skip: usize, place: Pointer) -> Result<()> {
        let axes = |value: fn(usize) -> ItemValue| [0, 1, 2].map(|it| Builtin::Item(value(it)));
        let words = match content {
            Content::Input(input, Aspect::Bytes(from)) => {
                return self.pass(input, Aspect::Bytes(from.saturating_add(skip)), place);
            }
            Content::Input(input, aspect) => return self.pass(input, aspect, place),
            Content::Address(resource) => constant(self.interface.address_of(resource)?),
            Content::Handle(resource) => {
                constant(handle_of(self.interface.binding_of(resource)?).into())
            }
            Content::Sampler(index) => constant(handle_of(index as u32 + 1).into()),
            Content::Zero => constant(0),
            Content::Private => constant(PRIVATE_ADDRESS.into()),
            Content::Scratch => constant(SCRATCH_HANDLE.into()),
            Content::IndirectData => constant(INDIRECT_DATA_ADDRESS.into()),
            Content::GlobalSize => axes(ItemValue::GlobalSize),
            Content::LocalSize => axes(ItemValue::LocalSize),
            Content::GroupCount => axes(ItemValue::GroupCount),
            Content::Dimensions => [Builtin::Item(ItemValue::Dimensions); 3],
        };
        self.preload(place, words.get(skip / 4..).unwrap_or_default());
        Ok(())
    }

    /// Those that `place` has no room for are left out.
    fn preload(&mut self, place: Pointer, words: &[Builtin]) {
        for (index, &value) in words.iter().enumerate() {
            let pointer = place.plus(4 * index as i64);
            if pointer.range(1).is_some() {
                self.layout.preloads.push(Preload { value, pointer, size: 4 });
            }
        }
    }

    fn pass(&mut self, input: usize, aspect: Aspect, place: Pointer) -> Result<()> {
        let parameter = self.parameters.get_mut(input);
        let parameter =
            parameter.ok_or_else(|| Error::not_found(format!("there is no input {input}")))?;
        parameter.places.push((aspect, place));
        Ok(())
    }

    fn resources(&mut self) -> Result<Resources> {
        let interface = self.interface;
        let mut table = vec![0; 256];
        for &(index, resource) in &interface.bindings {
            table[usize::from(index)] = interface.binding_of(resource)?;
        }
        let mut channels = Vec::new();
        let mut inputs = Vec::new();
        for parameter in &self.parameters {
            let Some(binding) = parameter.binding else { continue };
            inputs.push((binding, parameter.name.clone()));
            channels.extend(parameter.channels.map(|channels| (binding, channels)));
        }
        let samplers = self.fill_samplers()?;
        let second_scratch =
            self.layout.allocate_undefined(interface.second_scratch_size, b"spills")?;
        Ok(Resources {
            table: Some(table),
            inputs,
            channels,
            samplers,
            second_scratch,
            constants: interface.constants.clone(),
        })
    }
}

fn constant(value: u64) -> [Builtin; 3] {
    [value as u32, (value >> 32) as u32, 0].map(Builtin::Constant)
}
