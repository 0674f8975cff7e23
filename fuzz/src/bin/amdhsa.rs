//! AMDHSA metadata in each of its carriers: a value that is set reads back, and its descriptor follows.

#![no_main]

use isakit::Result;
use isakit::amdhsa::{Argument, Descriptor, Kernel, Object, Place};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, survives, values};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Amdhsa>(input));

struct Amdhsa;

impl Target for Amdhsa {
    type Format = Object;

    fn inspect(object: &Object, bytes: &[u8], script: &mut Script) {
        survives(Object::recognises(bytes));
        if let Some(code) = object.code_object() {
            survives((code.version(), code.flags()));
        }
        if let Some(kernel) = script.choose(object.kernels()) {
            assert!(object.kernel(kernel.name()).ok().is_none_or(|found| found == kernel));
            inspect_kernel(kernel);
        }
        // Whatever YAML is written must give the same tree.
        let Some(metadata) = script.choose(object.metadata()) else { return };
        survives((metadata.version(), metadata.target(), object.is_template(0)));
        if let (Ok(yaml), Some(_)) = (metadata.to_yaml(), metadata.root.as_map()) {
            let converted = Object::parse(&yaml).unwrap_or_else(|error| panic!("{error}\n{yaml}"));
            assert_eq!(converted.metadata()[0].root, metadata.root, "{yaml}");
            survives(object.diff(&converted));
        }
    }

    fn edit(object: &mut Object, script: &mut Script) -> Result<()> {
        match (script.index(8), script.choose(object.metadata_mut())) {
            (0, Some(metadata)) => metadata.sort_keys(),
            (1..4, Some(metadata)) => values::edit(&mut metadata.root, script),
            _ => set(object, script)?,
        }
        Ok(())
    }

    fn read_back(object: &Object, bytes: &[u8]) -> Object {
        let text = || String::from_utf8_lossy(bytes);
        let read = Object::parse(bytes).unwrap_or_else(|error| panic!("{error}\n{}", text()));
        assert_eq!(read.carrier(), object.carrier());
        assert_eq!(read.metadata(), object.metadata(), "{}", text());
        read
    }

    fn are_comparable(old: &Object, new: &Object) -> bool {
        old.carrier() == new.carrier()
    }
}

fn inspect_kernel(kernel: Kernel) {
    for (index, argument) in kernel.arguments().enumerate() {
        survives((argument.is_hidden(), argument.data_type()));
        match kernel.argument_index(Argument::name(&argument).unwrap_or_default()) {
            Ok(found) => assert!(found == index || argument.name().is_none()),
            Err(error) => assert_plain(error),
        }
    }
}

fn set(object: &mut Object, script: &mut Script) -> Result<()> {
    let kernel = script.index(object.kernels().count() + 1);
    let argument = Place::Argument(kernel, script.index(3));
    let place = script.pick(&[Place::Root, Place::Kernel(kernel), Place::Kernel(kernel), argument]);
    let key = script.text(&Vec::from_iter(place.known_keys()));
    let value = match script.index(3) {
        0 => script.number().into(),
        1 => {
            place.parse_value(&key, &script.text(&["64", "k.kd", "TRUE", "1, 2, 3", "{a: [1]}"]))?
        }
        _ => values::any(script),
    };
    let has_changed_descriptor = object.set(place, &key, value.clone())?;
    assert_eq!(object.map(place).unwrap().get(&key), Some(&value));

    let field = match &*key {
        ".group_segment_fixed_size" => Descriptor::group_segment_fixed_size,
        ".private_segment_fixed_size" => Descriptor::private_segment_fixed_size,
        ".kernarg_segment_size" => Descriptor::kernarg_size,
        _ => return Ok(()),
    };
    if has_changed_descriptor {
        // In assembly, a condition may hide what the descriptor says.
        let stated = field(&object.descriptors().unwrap()[kernel].unwrap());
        assert!(stated.is_none_or(|stated| Some(stated.into()) == value.as_u64()));
    }
    Ok(())
}
