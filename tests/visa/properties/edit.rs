//! Every public edit, as a value.

use isakit::Result;
use isakit::visa::{AttributeValue, Duplicates, KernelBuilder, Object, Platform, Type, Version};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;

use super::strategies::{bytes, file, platform, text};

#[derive(Clone, Debug)]
pub enum Edit {
    AddGen(Platform, Vec<u8>),
    ReplaceGen(Option<Platform>, Vec<u8>),
    RemoveGen(Option<Platform>),
    RetagGen(Option<Platform>, Platform),
    SetAttribute(Vec<u8>, AttributeValue),
    RemoveAttribute(Vec<u8>),
    MoveInput(Vec<u8>, u16, u16),
    AddKernel(Vec<u8>),
    Rename(Vec<u8>),
    Remove,
    Extract,
    /// Extracts a kernel, removes it and merges it back.
    Rejoin,
    Merge(Vec<u8>, Duplicates),
    StripPaths,
    StripInstructions,
    StripGen,
    Repair,
    Compact,
}

impl Edit {
    /// Edits the object, or the kernel that `target` picks.
    pub fn apply(&self, object: &mut Object, target: Index) -> Result<()> {
        let name = match &object.kernels[..] {
            [] => "absent".into(),
            kernels => target.get(kernels).name.clone(),
        };
        match self.clone() {
            Self::AddGen(tag, bytes) => object.kernel_mut(name)?.add_gen_binary(tag, bytes)?,
            Self::ReplaceGen(tag, bytes) => {
                object.kernel_mut(name)?.replace_gen_binary(tag, bytes)?;
            }
            Self::RemoveGen(tag) => _ = object.kernel_mut(name)?.remove_gen_binary(tag)?,
            Self::RetagGen(tag, to) => _ = object.kernel_mut(name)?.retag_gen_binary(tag, to)?,
            Self::SetAttribute(key, value) => {
                object.kernel_mut(name)?.body.set_attribute(key, value)?;
            }
            Self::RemoveAttribute(key) => {
                _ = object.kernel_mut(name)?.body.remove_attribute(key)?
            }
            Self::MoveInput(symbol, offset, size) => {
                let input = object.kernel_mut(name)?.input_mut(symbol)?;
                (input.offset, input.size) = (offset, size);
            }
            Self::AddKernel(name) => {
                let kernel = KernelBuilder::new(name).surface_input("a").input("b", Type::Q, 2);
                object.add_kernel(kernel.code(b"code").build()?)?;
            }
            Self::Rename(to) => object.rename_kernel(name, to)?,
            Self::Remove => _ = object.remove_kernel(name)?,
            Self::Extract => *object = object.extract_kernel(name)?,
            Self::Rejoin => {
                let (mut rest, part) = (object.clone(), object.extract_kernel(&name)?);
                rest.remove_kernel(name)?;
                rest.merge(part, Duplicates::ShareIdentical)?;
                *object = rest;
            }
            Self::Merge(other, duplicates) => object.merge(Object::parse(other)?, duplicates)?,
            Self::StripPaths => _ = object.strip_paths(),
            Self::StripInstructions => _ = object.strip_instructions(),
            Self::StripGen => _ = object.strip_gen_binaries(),
            Self::Repair => object.repair(),
            Self::Compact => object.compact(),
        }
        Ok(())
    }
}

/// Mostly good names, but also some with a NUL and some too long for a one-byte length.
fn name() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![6 => text(), 1 => Just(b"a\0".to_vec()), 1 => Just(vec![b'n'; 256])]
}

fn attribute_value() -> impl Strategy<Value = AttributeValue> {
    prop_oneof![
        Just(AttributeValue::Flag),
        (0..3u8).prop_map(AttributeValue::U8),
        any::<u16>().prop_map(AttributeValue::U16),
        any::<u32>().prop_map(AttributeValue::U32),
        name().prop_map(|text| AttributeValue::String(text.into())),
        bytes(5).prop_map(AttributeValue::Bytes),
    ]
}

pub fn edit(version: Version) -> impl Strategy<Value = Edit> {
    let tag = || option::of(platform());
    let duplicates = prop_oneof![Just(Duplicates::Refuse), Just(Duplicates::ShareIdentical)];
    prop_oneof![
        2 => (platform(), bytes(4)).prop_map(|(tag, bytes)| Edit::AddGen(tag, bytes)),
        3 => (tag(), bytes(2)).prop_map(|(tag, bytes)| Edit::ReplaceGen(tag, bytes)),
        2 => tag().prop_map(Edit::RemoveGen),
        2 => (tag(), platform()).prop_map(|(tag, to)| Edit::RetagGen(tag, to)),
        3 => (name(), attribute_value()).prop_map(|(key, value)| Edit::SetAttribute(key, value)),
        3 => text().prop_map(Edit::RemoveAttribute),
        3 => (64..0x2000u16, 0..0x2000u16).prop_map(|(at, size)| Edit::MoveInput(b"b".into(), at, size)),
        2 => name().prop_map(Edit::AddKernel),
        3 => name().prop_map(Edit::Rename),
        3 => (file(version), duplicates).prop_map(|(other, rule)| Edit::Merge(other, rule)),
        8 => proptest::sample::select(vec![
            Edit::Remove,
            Edit::Extract,
            Edit::Rejoin,
            Edit::StripPaths,
            Edit::StripInstructions,
            Edit::StripGen,
            Edit::Repair,
            Edit::Compact,
        ]),
    ]
}
