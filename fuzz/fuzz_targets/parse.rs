//! No input makes a reader or a check panic, and every refusal says where the fault is.

#![no_main]

use isakit::Error;
use isakit::visa::Reader;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    isakit_fuzz::mutate(data, size, max_size, seed)
});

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
    std::hint::black_box(object.check());
    Ok(())
}
