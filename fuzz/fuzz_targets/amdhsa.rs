//! AMDHSA metadata that parses comes back exactly, through JSON too, and survives an edit.
#![no_main]

use isakit::amdhsa::{Fatbin, Object, Place};

fn exercise(bytes: &[u8]) {
    let Ok(mut object) = Object::parse(bytes) else { return };
    assert_eq!(object.to_bytes().unwrap(), bytes);
    let built = Object::from_json(object.to_json()).unwrap();
    assert_eq!(built.to_bytes().unwrap(), bytes);
    assert_eq!(built.check(), object.check());
    assert_eq!(built.outline().to_string(), object.outline().to_string());
    assert_eq!(object.diff(&built), []);

    let _ = object.set(Place::Kernel(0), ".group_segment_fixed_size", 70_000u64.into());
    let _ = object.set(Place::Kernel(0), ".name", "k".into());
    let _ = (object.to_bytes(), built.diff(&object));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise(bytes);
    if let Ok(fatbin) = Fatbin::parse(bytes) {
        fatbin.code_objects().for_each(drop);
        for entry in fatbin.bundles()[0].entries().iter().take(4) {
            assert_eq!(fatbin.replace(entry, &entry.bytes).unwrap(), bytes);
            exercise(&entry.bytes);
        }
    }
});
