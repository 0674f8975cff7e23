//! No source causes a panic, an unchanged object changes no byte, and a new one reads back.

#![no_main]

use isakit::host::{Host, HostKind};
use libfuzzer_sys::fuzz_target;

const OTHERS: [&[u8]; 2] = [
    include_bytes!("../../../corpora/valid/undecodable_code.isa"),
    include_bytes!("../../../corpora/valid/version_3_6.isa"),
];

isakit_fuzz::mutator!(document);

fuzz_target!(|text: &[u8]| {
    let host = Host::new(text.to_vec());
    if host.kind() != HostKind::Source {
        return;
    }
    for embedded in host.faults() {
        assert!(embedded.fault().is_some_and(|fault| fault.line().is_some()));
    }
    let Some(embedded) = host.objects().first() else { return };
    std::hint::black_box(host.check(embedded));
    assert_eq!(host.replace(embedded, embedded.bytes(), None).unwrap().bytes, text);
    for other in OTHERS {
        let Ok(replaced) = host.replace(embedded, other, None) else { continue };
        let new = Host::new(replaced.bytes);
        // Stray NULs can make a file that has shrunk count as binary.
        if new.kind() == HostKind::Source {
            assert_eq!(&new.objects()[0].bytes()[..], other);
        }
    }
});
