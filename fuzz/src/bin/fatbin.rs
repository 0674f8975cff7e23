//! Offload bundles: replacing an entry changes that entry alone.

#![no_main]

use std::io::Cursor;

use isakit::amdhsa::{BundleEntry, Fatbin};
use isakit_fuzz::{Script, assert_plain, containers, survives};

isakit_fuzz::mutator!(scripted);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, document) = Script::split(input);
    // Wrapping comes after mutation, so that what is compressed is damaged too.
    let bytes = match script.index(8) {
        0 => containers::compressed(document, script.pick(&[1, 2, 3]), script.flag()),
        1 => containers::elf(document, ".hip_fatbin", false),
        2 => document.repeat(2),
        _ => document.to_vec(),
    };
    survives(Fatbin::recognises(&bytes, Cursor::new(&bytes)));
    let Ok(fatbin) = Fatbin::parse(&bytes).map_err(assert_plain) else { return };
    assert!(fatbin.bundles().iter().all(|bundle| bundle.range().end <= bytes.len()));
    assert!(fatbin.code_objects().all(|entry| entry.file_offset() < bytes.len()));

    let mut expected = entries(&fatbin);
    let index = script.index(expected.len());
    let Some(entry) = expected.get_mut(index) else { return };
    let new = script.damaged(&entry.bytes);
    let Ok(replaced) = fatbin.replace(entry, &new).map_err(assert_plain) else { return };
    assert_eq!(replaced == bytes, *entry.bytes == new);
    entry.bytes = new.into();
    let content = |entry: BundleEntry| (entry.id, entry.bytes);
    let found = entries(&Fatbin::parse(replaced).unwrap()).into_iter().map(content);
    assert!(found.eq(expected.into_iter().map(content)));
});

fn entries(fatbin: &Fatbin) -> Vec<BundleEntry> {
    fatbin.bundles().iter().flat_map(|bundle| bundle.entries()).cloned().collect()
}
