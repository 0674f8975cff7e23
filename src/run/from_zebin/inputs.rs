//! What each argument of a kernel takes.

use super::spirv;
use crate::gpu::Generation;
use crate::run::Number;
use crate::run::fault::check_input_count;
use crate::run::interface::{Channels, Input, Takes};
use crate::run::sampler::Sampler;
use crate::zebin::{self, ArgumentInfo, Kernel, PayloadArgument};
use crate::{Error, Result, printable};

/// All that `.ze_info` says of one argument. The compiler leaves out what the code does not use.
#[derive(Default)]
struct Argument<'a> {
    declared: Option<&'a ArgumentInfo>,
    rows: Vec<&'a PayloadArgument>,
}

pub(super) fn inputs(
    zebin: &zebin::Program,
    kernel: &Kernel<'_>,
    generation: Generation,
) -> Result<Vec<Input>> {
    let mut arguments = Vec::new();
    for declared in &kernel.info.args_info {
        argument_at(&mut arguments, declared.index)?.declared = Some(declared);
    }
    for row in &kernel.info.payload_arguments {
        if let Some(index) = row.arg_index {
            argument_at(&mut arguments, index)?.rows.push(row);
        }
    }
    let mut inputs = Vec::from_iter(arguments.iter().map(Argument::input));
    if inputs.iter().any(|input| matches!(input.takes, Takes::Image(_))) {
        check_images(&kernel.info.payload_arguments, generation)?;
        for (index, integers) in spirv::integer_images(zebin, kernel.name)? {
            if let Some(Input { takes: Takes::Image(channels), .. }) = inputs.get_mut(index) {
                *channels = integers;
            }
        }
    }
    Ok(inputs)
}

fn argument_at<'a, 'z>(
    arguments: &'a mut Vec<Argument<'z>>,
    index: u32,
) -> Result<&'a mut Argument<'z>> {
    let index = index as usize;
    check_input_count(index.saturating_add(1))?;
    arguments.resize_with(arguments.len().max(index + 1), Argument::default);
    Ok(&mut arguments[index])
}

fn check_images(rows: &[PayloadArgument], generation: Generation) -> Result<()> {
    if generation == Generation::XeHpc {
        let message = "it takes an image, and PVC has none: its compiler leaves the reads out";
        return Err(Error::unsupported(message));
    }
    let known = ["", "image_2d", "image_2d_media", "image_2d_media_block"];
    match rows.iter().find(|row| !known.contains(&row.image_type.as_str())) {
        Some(row) => {
            let kind = printable(&row.image_type);
            Err(Error::unsupported(format!("it takes an `{kind}`, and pictures have two axes")))
        }
        None => Ok(()),
    }
}

impl Argument<'_> {
    fn input(&self) -> Input {
        let name = self.declared.map_or("", |declared| &declared.name);
        let is_unknown = self.declared.is_none() && self.rows.is_empty();
        Input { name: name.into(), takes: self.takes(), is_optional: is_unknown }
    }

    fn takes(&self) -> Takes {
        let type_name = self.declared.map_or("", |declared| declared.type_name.trim());
        let qualifier = self.declared.map_or("", |declared| &declared.address_qualifier);
        let pointer = self.rows.iter().find(|row| row.arg_type == "arg_bypointer");
        let space = pointer.map_or("", |row| &row.addrspace);
        if space == "sampler" || type_name == "sampler_t" {
            return Takes::Sampler(pointer.and_then(|row| Sampler::index(row.sampler_index?)));
        }
        if space == "image" || type_name.starts_with("image") && type_name.ends_with("_t") {
            return Takes::Image(Channels::Normalised);
        }
        if space == "local" || qualifier == "__local" {
            return Takes::Local;
        }
        match type_name.strip_suffix('*') {
            Some(element) => Takes::Buffer(number_of(element)),
            None if pointer.is_some() => Takes::Buffer(None),
            None => Takes::Value(number_of(type_name).unwrap_or(Number::U8), self.value_size()),
        }
    }

    /// The rows say less: they leave out what is not used, and the older compiler rounds them up.
    fn value_size(&self) -> usize {
        let rows = self.rows.iter().filter(|row| row.arg_type == "arg_byvalue");
        let end = rows.map(|row| row.source_offset.unwrap_or(0).saturating_add(row.size)).max();
        let declared = self.declared.and_then(|declared| declared.type_size);
        declared.or(end).unwrap_or(0).max(1) as usize
    }
}

/// The elements of a scalar or a vector of OpenCL C.
fn number_of(type_name: &str) -> Option<Number> {
    let scalar = type_name.trim().trim_end_matches(|mark: char| mark.is_ascii_digit());
    Some(match scalar.strip_prefix("atomic_").unwrap_or(scalar) {
        "uchar" => Number::U8,
        "char" => Number::I8,
        "ushort" => Number::U16,
        "short" => Number::I16,
        "uint" => Number::U32,
        "int" => Number::I32,
        "ulong" => Number::U64,
        "long" => Number::I64,
        "half" => Number::F16,
        "float" => Number::F32,
        "double" => Number::F64,
        _ => return None,
    })
}
