//! No source causes a panic, an unchanged object changes no byte, and a new one reads back.

#![no_main]

use isakit::file::{FileKind, Format, Gate, OpenOptions};
use libfuzzer_sys::fuzz_target;

const OTHERS: [&[u8]; 2] = [
    include_bytes!("../../../corpora/valid/undecodable_code.isa"),
    include_bytes!("../../../corpora/valid/version_3_6.isa"),
];

isakit_fuzz::mutator!(document);

fuzz_target!(|text: &[u8]| {
    let options = OpenOptions::new().format(Format::Visa);
    let Ok(file) = options.parse(text) else { return };
    if file.kind() != FileKind::Source {
        return;
    }
    for error in file.entries().iter().filter_map(|entry| entry.error()) {
        assert!(error.line().is_some(), "{error}");
    }
    let Some(entry) = file.entries().iter().find(|entry| entry.error().is_none()) else { return };
    std::hint::black_box(entry.check());
    assert_eq!(*file.replace(entry, entry.bytes().unwrap(), None).unwrap().bytes, *text);
    for other in OTHERS {
        let Ok(edited) = Gate::new().force(true).replace(&file, entry, other) else { continue };
        let new = options.parse(edited.bytes).unwrap();
        // Stray NULs can make a file that has shrunk count as binary.
        if new.kind() == FileKind::Source {
            let is_other = |bytes: isakit::Blob| *bytes == *other;
            assert!(new.entries().iter().any(|entry| entry.bytes().is_ok_and(is_other)));
        }
    }
});
