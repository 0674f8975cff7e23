//! A vISA object that parses comes back byte for byte, and reading it on demand gives the same
//! parts. Every refusal says where the fault is.

#![no_main]

use isakit::Error;
use isakit::visa::Reader;
use libfuzzer_sys::fuzz_target;

isakit_fuzz::mutator!(document);

fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = read(bytes) {
        assert!(error.offset().is_some_and(|offset| offset <= bytes.len()), "{error}");
        assert!(!error.path().is_empty(), "{error}");
    }
});

fn read(bytes: &[u8]) -> Result<(), Error> {
    let reader = Reader::new(bytes)?;
    // Reading on demand skips the test for overlap, so it meets bodies that a whole parse does not.
    let (kernel, function) = (reader.kernel(0), reader.function(0));
    let object = reader.into_object()?;
    assert_eq!(kernel.ok().as_ref(), object.kernels.first());
    assert_eq!(function.ok().as_ref(), object.functions.first());
    assert!(object.to_bytes().unwrap() == bytes);
    Ok(())
}
