//! A generated object stays sound through any edits and reads back as it was written. A refused edit
//! changes nothing, and `diff` is empty exactly when the bytes are equal.

#![no_main]

use isakit::visa::inst::{Instruction, Operand};
use isakit::visa::{AttributeValue, Duplicates, Object, Platform, Version, generate};
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

/// An edit is four bytes: which one, its kernel, and two arguments.
const EDIT_SIZE: usize = 4;

fuzz_target!(|input: &[u8]| {
    let Some((count, rest)) = input.split_first() else { return };
    let (edits, rest) = rest.split_at(rest.len().min(usize::from(count % 8) * EDIT_SIZE));
    let mut object: Object = Unstructured::new(rest).arbitrary().unwrap();
    assert_eq!(object.check(), []);
    let mut bytes = object.to_bytes().unwrap();
    for &edit in edits.as_chunks::<EDIT_SIZE>().0 {
        let (old, old_bytes) = (Object::parse(&bytes).unwrap(), bytes);
        let outcome = apply(&mut object, edit);
        bytes = object.to_bytes().unwrap();
        assert!(outcome.is_ok() || bytes == old_bytes, "{edit:?}: {outcome:?}");

        let new = Object::parse(&bytes).unwrap();
        assert_eq!(new, object, "{edit:?}");
        assert_eq!(new.check().iter().find(|finding| finding.is_error()), None, "{edit:?}");
        assert_eq!(old.diff(&new).is_empty(), bytes == old_bytes, "{edit:?}");
    }
});

fn apply(object: &mut Object, [which, target, a, b]: [u8; EDIT_SIZE]) -> isakit::Result<()> {
    let index = usize::from(target) % object.kernels.len().max(1);
    let name = object.kernels.get(index).map_or("absent".into(), |kernel| kernel.name.clone());
    let (version, tag) = (object.version, (a > 0).then_some(Platform(a % 16)));
    let key = ["SLMSize", "AsmName", "Target", "Custom", "", "a\0"][usize::from(a % 6)];
    let native = vec![b; usize::from(b % 4) * 16];
    match which % 18 {
        0 => object.kernel_mut(name)?.add_gen_binary(Platform(a % 16), native)?,
        1 => _ = object.kernel_mut(name)?.replace_gen_binary(tag, native)?,
        2 => _ = object.kernel_mut(name)?.remove_gen_binary(tag)?,
        3 => _ = object.kernel_mut(name)?.retag_gen_binary(tag, Platform(b % 16))?,
        4 => {
            let value = match b % 3 {
                0 => AttributeValue::U8(b),
                1 => AttributeValue::U32(b.into()),
                _ => AttributeValue::String("/build/".repeat(b.into()).into()),
            };
            object.kernel_mut(name)?.body.set_attribute(key, value)?;
        }
        5 => _ = object.kernel_mut(name)?.body.remove_attribute(key)?,
        6 => object.kernel_mut(name)?.input_mut(format!("argument{}", a % 4))?.offset = b.into(),
        7 => object.rename_kernel(name, key.repeat(b.into()))?,
        8 => _ = object.remove_kernel(name)?,
        9 => *object = object.extract_kernel(name)?,
        10 => object.merge(generate::object(a.into(), Some(version))?, Duplicates::Refuse)?,
        11 => {
            let (mut rest, part) = (object.clone(), object.extract_kernel(&name)?);
            rest.remove_kernel(name)?;
            rest.merge(part, Duplicates::ShareIdentical)?;
            *object = rest;
        }
        12 => object.convert(Version::new(3 + a % 2, b % 9))?,
        13 => {
            let line = Instruction::new("loc", [Operand::Number(b.into())])?;
            let body = &mut object.kernel_mut(name)?.body;
            // Code in a stripped body would bring back the need for its variables.
            if !body.is_stripped() {
                body.insert_instruction(version, a.into(), &line)?;
            }
        }
        14 => _ = object.strip_paths(),
        15 => _ = object.strip_instructions(),
        16 => _ = object.strip_gen_binaries(),
        _ => object.compact(),
    }
    Ok(())
}
