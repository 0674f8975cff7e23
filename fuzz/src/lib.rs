//! What the targets share.

use isakit::visa::generate::Mutator;

/// Changes one field of an object now and then, and otherwise leaves the job to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    // Finding the fields costs as much as many executions.
    if seed.is_multiple_of(16)
        && size <= max_size
        && let Ok(mutator) = Mutator::new(data[..size].to_vec())
    {
        let bytes = mutator.variant(seed.into()).bytes;
        data[..bytes.len()].copy_from_slice(&bytes);
        return bytes.len();
    }
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
}
