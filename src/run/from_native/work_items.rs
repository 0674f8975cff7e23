//! The launch of a kernel of work items, from its interface.

use super::files::{Files, Sizes};
use super::send::{
    CONSTANTS_BINDING, INDIRECT_DATA_ADDRESS, PRIVATE_ADDRESS, SCRATCH_ADDRESS, SCRATCH_HANDLE,
    address_of, handle_of,
};
use super::{Kernel, Resources, check_code};
use crate::gpu::Generation;
use crate::run::interface::{Channels, Content, Field, Input, Interface, Resource, Takes};
use crate::run::layout::{Builtin, Layout, Preload};
use crate::run::op::Pointer;
use crate::run::parameter::Aspect;
use crate::run::work_items::ItemValue;
use crate::run::{Number, Parameter, ParameterKind, Program};
use crate::{Error, Name, Result, limits};

/// Each input has two binding indices, for a picture with chroma.
const MOST_SURFACES: usize = 125;

impl Program {
    /// Translates native code that is launched with [work items](crate::run::Grid::work_items).
    pub fn from_interface(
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
        let resources = builder.resources()?;
        let Builder { layout, files, parameters, .. } = builder;
        let kernel = Kernel { name, code, entry: interface.entry, layout, files, resources };
        let mut program = kernel.translate()?;
        program.parameters = parameters;
        program.local_size = interface.local_size;
        program.simd_size = Some(interface.simd_size as u32);
        Ok(program)
    }
}

fn check_interface(interface: &Interface) -> Result<()> {
    let surfaces = interface.inputs.iter().filter(|input| takes_surface(input)).count();
    let sizes = interface.inputs.iter().map(size_of_input);
    let ends = interface.fields.iter().map(|field| field.offset.saturating_add(field.size));
    let problem = if ![1, 8, 16, 32].contains(&interface.simd_size) {
        format!("a thread has 1, 8, 16 or 32 work items, not {}", interface.simd_size)
    } else if interface.local_id_axes > 3 {
        "local ids have at most three axes".to_owned()
    } else if interface.inputs.len() > limits::RUN_INPUTS {
        format!("the kernel has more than {} inputs", limits::RUN_INPUTS)
    } else if surfaces > MOST_SURFACES {
        format!("the kernel has more than {MOST_SURFACES} surfaces")
    } else if sizes.chain(ends).any(|end| end > limits::RUN_ARGUMENT_BYTES)
        || interface.fields.len() > limits::RUN_ARGUMENT_BYTES
    {
        format!("the arguments have more than {} bytes", limits::RUN_ARGUMENT_BYTES)
    } else if interface.local_size > limits::RUN_LOCAL_KIB as usize * 1024 {
        format!("the kernel asks for more than {} KiB of local memory", limits::RUN_LOCAL_KIB)
    } else if interface.scratch_size.max(interface.private_size) > limits::RUN_REGISTERS {
        format!("a thread needs more than {} MiB of its own", limits::RUN_REGISTERS >> 20)
    } else {
        return Ok(());
    };
    Err(Error::does_not_fit(problem))
}

fn takes_surface(input: &Input) -> bool {
    matches!(input.takes, Takes::Buffer(_) | Takes::Image(_))
}

fn size_of_input(input: &Input) -> usize {
    match input.takes {
        Takes::Value(_, size) => size,
        _ => 4,
    }
}

fn parameters(inputs: &[Input]) -> Vec<Parameter> {
    let mut next_binding = 1;
    let mut parameters = Vec::new();
    for input in inputs {
        let size = size_of_input(input);
        let (kind, element) = match input.takes {
            Takes::Value(number, _) if size.is_multiple_of(number.size()) => {
                (ParameterKind::Value, number)
            }
            Takes::Value(..) => (ParameterKind::Value, Number::U8),
            Takes::Local => (ParameterKind::Local, Number::U32),
            Takes::Buffer(_) | Takes::Image(_) => (ParameterKind::Surface, Number::U32),
        };
        let mut parameter = Parameter::new(&input.name, kind, size, element);
        parameter.is_required = !input.is_optional;
        parameter.role = "optional".to_owned();
        if let Takes::Buffer(unit) = input.takes {
            parameter.unit = unit;
        }
        if takes_surface(input) {
            parameter.binding = Some(next_binding);
            next_binding += 2;
        }
        parameters.push(parameter);
    }
    parameters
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
        let sizes = Sizes {
            registers: interface.register_count,
            // The code loads whole registers.
            indirect_data: size.saturating_sub(inline_size).next_multiple_of(64) + 64,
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
        let rows = (0..interface.local_id_axes).map(|axis| register + axis * row);
        layout.local_ids = rows.map(|offset| files.general.plus(offset as i64)).collect();
        let start = register + (interface.local_id_axes * row).next_multiple_of(register);
        let in_registers = files.general.plus(start as i64);
        if in_registers.range(inline_size.min(size)).is_none() {
            return Err(Error::does_not_fit("the arguments do not fit the thread's registers"));
        }
        let parameters = parameters(&interface.inputs);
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
        files.point_to_memory(&mut self.layout);
    }

    fn fill(&mut self, field: &Field) -> Result<()> {
        let Field { offset, size, content } = *field;
        // Some of it may be inline, and the rest not.
        let inline = self.inline_size.saturating_sub(offset).min(size);
        if inline > 0 {
            self.fill_part(content, 0, self.in_registers.plus(offset as i64).part(inline))?;
        }
        if inline < size {
            let first = self.files.indirect_data.plus((offset + inline - self.inline_size) as i64);
            self.fill_part(content, inline, first.part(size - inline))?;
        }
        Ok(())
    }

    /// `place` takes the bytes of `content` from `skip` on.
    fn fill_part(&mut self, content: Content, skip: usize, place: Pointer) -> Result<()> {
        let axes = |value: fn(usize) -> ItemValue| [0, 1, 2].map(|it| Builtin::Item(value(it)));
        let words = match content {
            Content::Value { input, from } => {
                return self.pass(input, Aspect::Bytes(from.saturating_add(skip)), place);
            }
            Content::Width(input) => return self.pass(input, Aspect::Width, place),
            Content::Height(input) => return self.pass(input, Aspect::Height, place),
            Content::Address(resource) => constant(address_of(self.binding(resource)?)),
            Content::Handle(resource) => constant(handle_of(self.binding(resource)?).into()),
            Content::Sampler(index) if index < self.interface.samplers.len().min(16) => {
                constant(handle_of(index as u32 + 1).into())
            }
            Content::Sampler(index) => {
                return Err(Error::not_found(format!("there is no sampler {index}")));
            }
            Content::Zero => constant(0),
            Content::Private => constant(PRIVATE_ADDRESS.into()),
            Content::Scratch => constant(SCRATCH_HANDLE.into()),
            Content::IndirectData => constant(INDIRECT_DATA_ADDRESS.into()),
            Content::GlobalSize => axes(ItemValue::GlobalSize),
            Content::LocalSize => axes(ItemValue::LocalSize),
            Content::GroupCount => axes(ItemValue::GroupCount),
            Content::Dimensions => [Builtin::Item(ItemValue::Dimensions); 3],
        };
        for (index, &value) in words.iter().skip(skip / 4).enumerate() {
            let pointer = place.plus(4 * index as i64);
            if pointer.range(1).is_some() {
                self.layout.preloads.push(Preload { value, pointer, size: 4 });
            }
        }
        Ok(())
    }

    fn pass(&mut self, input: usize, aspect: Aspect, place: Pointer) -> Result<()> {
        let parameter = self.parameters.get_mut(input);
        let parameter =
            parameter.ok_or_else(|| Error::not_found(format!("there is no input {input}")))?;
        parameter.places.push((aspect, place));
        Ok(())
    }

    fn binding(&self, resource: Resource) -> Result<u32> {
        let Resource::Input(input) = resource else { return Ok(CONSTANTS_BINDING) };
        let binding = self.parameters.get(input).and_then(|parameter| parameter.binding);
        binding.ok_or_else(|| Error::refused(format!("input {input} is no buffer and no picture")))
    }

    fn resources(&self) -> Result<Resources> {
        let interface = self.interface;
        let mut table = vec![0; 256];
        for &(index, resource) in &interface.bindings {
            table[usize::from(index)] = self.binding(resource)?;
        }
        let mut unsigned = Vec::new();
        for (input, parameter) in interface.inputs.iter().zip(&self.parameters) {
            if input.takes == Takes::Image(Channels::Unsigned) {
                unsigned.extend(parameter.binding);
            }
        }
        Ok(Resources {
            table: Some(table),
            inputs: self
                .parameters
                .iter()
                .filter_map(|it| Some((it.binding?, it.name.clone())))
                .collect(),
            unsigned,
            samplers: interface.samplers.clone(),
            constants: interface.constants.clone(),
        })
    }
}

fn constant(value: u64) -> [Builtin; 3] {
    [value as u32, (value >> 32) as u32, 0].map(Builtin::Constant)
}

impl Files {
    /// Has `r0` say where the indirect data and scratch space are.
    pub(in crate::run) fn point_to_memory(&self, layout: &mut Layout) {
        for (word, address) in [(0, INDIRECT_DATA_ADDRESS), (5, SCRATCH_ADDRESS)] {
            let value = Builtin::Constant(address);
            layout.preloads.push(Preload { value, pointer: self.header(word), size: 4 });
        }
    }
}
