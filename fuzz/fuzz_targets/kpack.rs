//! An archive that parses comes back byte for byte, also through JSON, and survives an edit.

#![no_main]

use std::io::Cursor;

use isakit::kpack::{Archive, Reader};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let Ok(mut archive) = Archive::parse(bytes) else { return };
    assert_eq!(archive.to_bytes().unwrap(), bytes);
    assert_eq!(Archive::from_json(archive.to_json()).unwrap().to_bytes().unwrap(), bytes);

    // A small frame may rightly expand to a gigabyte, which would only slow the search.
    if archive.toc().entries().iter().all(|entry| entry.size() < 1 << 20) {
        let mut reader = Reader::new(Cursor::new(bytes)).unwrap();
        for entry in archive.toc().entries() {
            assert_eq!(reader.payload(entry).ok(), archive.payload(entry).ok());
        }
        archive.check();
        assert_eq!(archive.diff(&archive), []);
    }

    archive.retain(|entry| entry.ordinal() % 2 == 0).unwrap();
    assert_eq!(Archive::parse(archive.to_bytes().unwrap()).unwrap().toc(), archive.toc());
});
