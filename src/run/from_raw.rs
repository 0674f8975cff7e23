//! A raw kernel of the media driver, with the launch that the tables beside it describe.

use super::interface::{Content, Field, Filter, Input, Interface, Resource, Takes};
use super::parameter::Aspect;
use super::sampler::Sampler;
use super::{Number, Program};
use crate::gpu::{Generation, Platform};
use crate::raw::{self, Addressing, Argument, ArgumentKind, ImplicitPointer};
use crate::{Error, Name, Result};

/// The rows that the launch fills, by how their names end. They are the compiler's names.
const IMPLICIT: [(&str, Content); 6] = [
    ("_GLOBAL_ID_OFFSET", Content::Zero),
    ("_GLOBAL_SIZE", Content::GlobalSize),
    ("_LOCAL_SIZE", Content::LocalSize),
    ("_GROUP_COUNT", Content::GroupCount),
    ("_WORK_DIMENSIONS", Content::Dimensions),
    ("_PRIVATE_BASE_STATELESS", Content::Private),
];

/// How the driver sets each sampler up, by how its name ends.
const SAMPLERS: [(&str, Filter); 4] = [
    ("_LINEAR_CLAMP_EDGE", Filter::Bilinear),
    ("_NEAREST_CLAMP_EDGE", Filter::Nearest),
    ("_HDR_MANDATORY_SAMPLE0", Filter::Bilinear),
    ("_HDR_MANDATORY_SAMPLE1", Filter::Nearest),
];

/// The one kernel that has no tables, since the driver's code fills its arguments.
const WITHOUT_TABLES: &str = "IGVP3DLUT_GENERATION_XE2_HPG";

impl Program {
    /// Translates the kernel that `tables` describe in `array`. It is launched with
    /// [work items](super::Grid::work_items), and its inputs are sorted by name.
    pub fn raw(array: &[u8], tables: &raw::Interface, platform: Platform) -> Result<Self> {
        let generation = Generation::of(platform)?;
        let interface = interface(tables, generation)?;
        let code = tables.code(array);
        let mut program = Self::from_interface(tables.name.clone(), code, generation, &interface)?;
        program.skipped = interface.entry.min(tables.entry().try_into().unwrap_or(usize::MAX));
        Ok(program)
    }

    /// The same for the array called `name`, if its launch is known without tables.
    pub(crate) fn raw_without_tables(
        name: &Name,
        array: &[u8],
        platform: Platform,
    ) -> Result<Self> {
        if *name != WITHOUT_TABLES {
            let message = "no `KRN_ARG` and `KRN_EXECUTE_ENV` tables beside it say how it is \
                           launched; run it from its C++ source";
            return Err(Error::not_found(message));
        }
        let input = |name: &str, takes| Input { name: name.into(), takes, is_optional: false };
        let interface = Interface {
            simd_size: 1,
            register_count: 128,
            entry: 128,
            local_id_axes: 3,
            inputs: vec![
                input("LUT", Takes::Buffer(None)),
                input("COEFFICIENTS", Takes::Buffer(None)),
                input("LUTSIZE", Takes::Value(Number::U16, 2)),
            ],
            fields: vec![Field {
                offset: 24,
                size: 2,
                content: Content::Input(2, Aspect::Bytes(0)),
            }],
            bindings: vec![(1, Resource::Input(0)), (2, Resource::Input(1))],
            ..Interface::default()
        };
        Self::from_interface(name.clone(), array, Generation::of(platform)?, &interface)
    }
}

fn interface(tables: &raw::Interface, generation: Generation) -> Result<Interface> {
    let setting = |name| tables.setting(name).map_or(0, raw::Stated::as_offset);
    let simd_size = setting("simd_size");
    let row = simd_size.saturating_mul(2).max(generation.register_size());
    let mut interface = Interface {
        simd_size,
        register_count: setting("grf_count"),
        // What comes before it only loads the local ids, which the launch puts in place.
        entry: setting(raw::Interface::ENTRY_OFFSET),
        // Tables that state no size get all three.
        local_id_axes: match setting("local_id_size") {
            0 => 3,
            size => size / row,
        },
        inline_size: setting("inline_data_payload_size"),
        local_size: setting("slm_size"),
        scratch_size: setting("private_size"),
        private_size: setting("private_size"),
        inputs: inputs(tables),
        ..Interface::default()
    };
    for argument in rows(tables) {
        let content = content(argument, &mut interface)?;
        if argument.bytes().is_some() {
            let start =
                if argument.kind == ArgumentKind::Inline { 0 } else { interface.inline_size };
            let offset = start.saturating_add(argument.offset.as_offset());
            interface.fields.push(Field { offset, size: argument.size.as_offset(), content });
        }
    }
    for binding in bindings(tables) {
        let Ok(index) = u8::try_from(binding.index.value) else {
            return Err(Error::refused(format!(
                "the binding index of {} is over 255",
                binding.name
            )));
        };
        interface.bindings.push((index, Resource::Input(index_of(&binding.name, &interface))));
    }
    Ok(interface)
}

/// The driver reads only as many rows as it is told to.
fn rows(tables: &raw::Interface) -> impl Iterator<Item = &Argument> {
    let count = tables.argument_count.as_ref().map_or(usize::MAX, raw::Stated::as_offset);
    tables.arguments.iter().take(count)
}

fn bindings(tables: &raw::Interface) -> impl Iterator<Item = &raw::Binding> {
    let count = tables.binding_count.as_ref().map_or(usize::MAX, raw::Stated::as_offset);
    tables.bindings.iter().take(count)
}

/// They are sorted, so that two builds of a kernel have them in one order.
fn inputs(tables: &raw::Interface) -> Vec<Input> {
    let of_arguments = rows(tables).filter_map(|argument| {
        let size = argument.size.as_offset();
        let takes = match (argument.kind, argument.addressing) {
            _ if implicit(argument).is_some() => return None,
            (ArgumentKind::Sampler, _) => return None,
            (_, Addressing::Stateless) => Takes::Buffer(None),
            (ArgumentKind::Surface, _) | (_, Addressing::Bindless) => Takes::Surface,
            _ if size.is_multiple_of(4) => Takes::Value(Number::U32, size),
            _ => Takes::Value(Number::U16, size),
        };
        Some((&argument.name, takes))
    });
    let of_bindings = bindings(tables).map(|binding| (&binding.name, Takes::Surface));
    // A launch uses only some of a kernel's planes and layers.
    let mut inputs = Vec::from_iter(of_arguments.chain(of_bindings).map(|(name, takes)| Input {
        name: name.clone(),
        takes,
        is_optional: takes == Takes::Surface,
    }));
    inputs.sort_by(|a, b| a.name[..].cmp(&b.name));
    inputs.dedup_by(|a, b| a.name == b.name);
    inputs
}

fn index_of(name: &Name, interface: &Interface) -> usize {
    interface.inputs.partition_point(|input| input.name[..] < name[..])
}

fn by_ending<T: Copy>(table: &[(&str, T)], name: &Name) -> Option<T> {
    table.iter().find(|(ending, _)| name.ends_with(ending.as_bytes())).map(|&(_, value)| value)
}

fn implicit(argument: &Argument) -> Option<Content> {
    match argument.implicit {
        Some(ImplicitPointer::IndirectData) => Some(Content::IndirectData),
        Some(ImplicitPointer::Scratch) => Some(Content::Scratch),
        None => by_ending(&IMPLICIT, &argument.name),
    }
}

/// What a row's bytes hold. A sampler is added to the table.
fn content(argument: &Argument, interface: &mut Interface) -> Result<Content> {
    if let Some(content) = implicit(argument) {
        return Ok(content);
    }
    if argument.kind == ArgumentKind::Sampler {
        return add_sampler(argument, interface).map(Content::Sampler);
    }
    let input = index_of(&argument.name, interface);
    Ok(match argument.addressing {
        Addressing::Stateless => Content::Address(Resource::Input(input)),
        Addressing::Bindless => Content::Handle(Resource::Input(input)),
        Addressing::Stateful => Content::Input(input, Aspect::Bytes(0)),
    })
}

fn add_sampler(argument: &Argument, interface: &mut Interface) -> Result<usize> {
    let name = &argument.name;
    let Some(filter) = by_ending(&SAMPLERS, name) else {
        return Err(Error::unsupported(format!("only the driver knows how {name} filters")));
    };
    let index = match argument.addressing {
        Addressing::Stateful => argument.offset.as_offset(),
        _ => interface.samplers.len(),
    };
    if index >= Sampler::MOST {
        return Err(Error::does_not_fit(format!(
            "a kernel has at most {} samplers",
            Sampler::MOST
        )));
    }
    interface.set_sampler(index, filter.into());
    Ok(index)
}
