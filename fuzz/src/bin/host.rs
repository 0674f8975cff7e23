//! The streaming scan finds what `Host::new` finds, and an unchanged object changes no byte.

#![no_main]

use std::io::Cursor;

use isakit::host::{Host, scan};
use libfuzzer_sys::fuzz_target;

isakit_fuzz::mutator!(document);

fuzz_target!(|bytes: &[u8]| {
    let host = Host::new(bytes.to_vec());
    let mut held: Vec<_> = host.objects().iter().chain(host.faults()).collect();
    held.sort_by_key(|embedded| embedded.span().start);
    let Ok(streamed) = scan(Cursor::new(bytes)) else {
        return assert!(host.objects().is_empty() && !host.faults().is_empty());
    };
    assert_eq!(streamed.len(), held.len());
    for (seen, embedded) in streamed.iter().zip(held) {
        assert_eq!((seen.offset, seen.size), (embedded.span().start, embedded.bytes().len()));
        assert_eq!((seen.name.as_ref(), seen.line), (embedded.name(), embedded.line()));
        assert_eq!(seen.header.as_ref().err(), embedded.fault());
    }
    for embedded in host.objects() {
        assert!(embedded.parse().unwrap().to_bytes().unwrap() == embedded.bytes()[..]);
        assert!(host.replace(embedded, embedded.bytes(), None).unwrap().bytes == bytes);
    }
});
