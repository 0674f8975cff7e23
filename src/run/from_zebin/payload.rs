//! What the rows of `payload_arguments` hold, and the samplers that a kernel declares.

use super::binding_index;
use crate::run::interface::{Content, Field, Interface, Resource};
use crate::run::parameter::Aspect;
use crate::run::sampler::Sampler;
use crate::zebin::{KernelInfo, PayloadArgument};
use crate::{Error, Result, printable};

/// Adds the fields and samplers to an `interface` that has its inputs.
pub(super) fn describe(info: &KernelInfo, interface: &mut Interface) -> Result<()> {
    for declared in &info.inline_samplers {
        let mut sampler: Sampler =
            format!("{},{}", declared.filtermode, declared.addrmode).parse()?;
        sampler.is_normalised = declared.normalized;
        interface.set_sampler(sampler_index(Some(declared.sampler_index))?, sampler);
    }
    for row in &info.payload_arguments {
        if let Some(index) = row.bti_value {
            interface.bindings.push((binding_index(index)?, resource(row, interface)?));
        }
        if row.size > 0 {
            let content = content(row, interface)?;
            interface.fields.push(Field {
                offset: row.offset as usize,
                size: row.size as usize,
                content,
            });
        }
    }
    Ok(())
}

fn content(row: &PayloadArgument, interface: &Interface) -> Result<Content> {
    Ok(match row.arg_type.as_str() {
        "arg_byvalue" => told(row, Aspect::Bytes(row.source_offset.unwrap_or(0) as usize))?,
        "arg_bypointer" if row.addrmode == "slm" => told(row, Aspect::Bytes(0))?,
        "arg_bypointer" | "inline_sampler" if row.addrspace == "sampler" => {
            Content::Sampler(sampler_index(row.sampler_index)?)
        }
        "arg_bypointer" | "const_base" | "global_base" if row.addrmode == "bindless" => {
            Content::Handle(resource(row, interface)?)
        }
        "arg_bypointer" | "buffer_address" | "const_base" | "global_base" => {
            Content::Address(resource(row, interface)?)
        }
        "image_width" => told(row, Aspect::Width)?,
        "image_height" => told(row, Aspect::Height)?,
        "image_channel_order" => told(row, Aspect::ChannelOrder)?,
        "image_channel_data_type" => told(row, Aspect::ChannelType)?,
        "buffer_size" => told(row, Aspect::Width)?,
        "sampler_address" => told(row, Aspect::Bytes(Sampler::EDGE_OFFSET))?,
        "sampler_normalized" => told(row, Aspect::Bytes(Sampler::NORMALISED_OFFSET))?,
        "global_id_offset" | "buffer_offset" | "image_depth" | "image_array_size" => Content::Zero,
        // It asks the code to make up for a GPU's rounding.
        "sampler_snap_wa" => Content::Zero,
        "global_size" => Content::GlobalSize,
        "local_size" | "enqueued_local_size" => Content::LocalSize,
        "group_count" => Content::GroupCount,
        "work_dimensions" => Content::Dimensions,
        "private_base_stateless" => Content::Private,
        "scratch_pointer" => Content::Scratch,
        "indirect_data_pointer" | "implicit_arg_buffer" => Content::IndirectData,
        other => return Err(lacks(other)),
    })
}

pub(super) fn lacks(arg_type: &str) -> Error {
    Error::unsupported(match arg_type {
        "printf_buffer" => "it calls `printf`, whose buffer only a driver can read".to_owned(),
        _ => format!("it takes `{}`, which only a driver can give", printable(arg_type)),
    })
}

fn told(row: &PayloadArgument, aspect: Aspect) -> Result<Content> {
    Ok(Content::Input(input_of(row)?, aspect))
}

fn input_of(row: &PayloadArgument) -> Result<usize> {
    let index = row.arg_index.map(|index| index as usize);
    index.ok_or_else(|| {
        Error::refused(format!("its `{}` has no `arg_index`", printable(&row.arg_type)))
    })
}

/// Without variables, `global_base` may point anywhere.
fn resource(row: &PayloadArgument, interface: &Interface) -> Result<Resource> {
    Ok(match (row.arg_type.as_str(), &interface.variables) {
        ("global_base", Some((input, _))) => Resource::Input(*input),
        ("const_base" | "global_base", _) => Resource::Constants,
        _ => Resource::Input(input_of(row)?),
    })
}

fn sampler_index(index: Option<u32>) -> Result<usize> {
    let most = Sampler::MOST;
    let index = index.and_then(Sampler::index);
    index.ok_or_else(|| Error::does_not_fit(format!("a sampler has an index below {most}")))
}
