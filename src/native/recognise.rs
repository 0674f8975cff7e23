//! Telling a kernel from other data. It has no header, so only its opcodes can show it.

use super::check::Survey;
use super::{COMPACTED_SIZE, Encoded, Encoding, Instructions};

/// How much of the start of some data shows whether the rest is worth reading.
pub(crate) const SAMPLE_SIZE: usize = 512;
const FEWEST_INSTRUCTIONS: usize = 16;
const INSTRUCTIONS_PER_UNKNOWN: usize = 50;
const ADD: u8 = 0x40;

pub(crate) fn could_start_kernel(sample: &[u8]) -> bool {
    Encoding::ALL.into_iter().any(|encoding| {
        // Most data has too many unknown opcodes in its first few instructions.
        let allowed = sample.len() / COMPACTED_SIZE / INSTRUCTIONS_PER_UNKNOWN;
        let mut unknown =
            Instructions::of(sample).filter(|it| !it.is_padding() && !encoding.has(it.opcode()));
        unknown.nth(allowed).is_none() && has_real_opcodes(&Survey::of(sample, encoding))
    })
}

/// The encoding of `bytes`, if they look like a kernel, perhaps one that is cut or never ends.
pub(crate) fn kernel_encoding(bytes: &[u8]) -> Option<Encoding> {
    // Lower-case letters are all opcodes from Gen12 on, but text has no zeros.
    let zeros = memchr::memchr_iter(0, bytes).count();
    let fits = |&encoding: &Encoding| {
        let survey = Survey::of(bytes, encoding);
        let has = |wanted: &dyn Fn(Encoded<'_>) -> bool| Instructions::of(bytes).any(wanted);
        // Small numbers are all opcodes up to Gen11, but a table of them neither adds nor sends.
        has_real_opcodes(&survey)
            && has(&|it| encoding.end_of_thread_bit(it.opcode()).is_some() && it.0.len() > 8)
            && (survey.ends_thread
                || survey.count >= 4 * FEWEST_INSTRUCTIONS && has(&|it| it.opcode() == ADD))
    };
    Encoding::ALL.into_iter().filter(|_| 16 * zeros > bytes.len()).find(fits)
}

/// More than half of all bytes are some opcode, so almost every instruction must have one.
fn has_real_opcodes(survey: &Survey) -> bool {
    survey.count >= FEWEST_INSTRUCTIONS && survey.unknown * INSTRUCTIONS_PER_UNKNOWN <= survey.count
}
