//! Telling a kernel from other data. It has no header, so only its opcodes can show it.

use super::check::survey::Survey;
use super::{COMPACTED_SIZE, Encoded, Encoding, FULL_SIZE, Instructions};

/// How much of the start of some data shows whether the rest is worth reading.
pub(crate) const SAMPLE_SIZE: usize = 512;
const FEWEST_INSTRUCTIONS: usize = 16;
const FEWEST_IN_SHORT_KERNEL: usize = 4;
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
    by_likelihood(bytes).into_iter().filter(|_| 16 * zeros > bytes.len()).find(fits)
}

/// Whether `sample` is a long run of code with a send, whatever follows it.
pub(crate) fn starts_as_kernel(sample: &[u8]) -> bool {
    let whole = Instructions::of(sample).map(|it| it.0.len()).sum();
    sample.len() >= SAMPLE_SIZE
        && Instructions::of(sample).filter(|it| !it.is_padding()).count() >= FEWEST_INSTRUCTIONS
        && short_code(&sample[..whole]).is_some()
}

/// A kernel or a fragment of any length, in which every instruction is plausible.
#[derive(Clone, Copy)]
pub(crate) enum ShortCode {
    /// It has a few instructions, and the last one ends the thread.
    Kernel(Encoding),
    Fragment,
}

/// What `bytes` are as code, if nothing speaks against it. This alone is weak evidence.
pub(crate) fn short_code(bytes: &[u8]) -> Option<ShortCode> {
    let code = || Instructions::of(bytes).filter(|it| !it.is_padding());
    // Bit 7 is reserved, or a breakpoint.
    let fits = |encoding: &Encoding| code().all(|it| encoding.has(it.0[0]));
    Encoding::ALL.into_iter().find(fits)?;
    let count = code().count();
    // Few instructions leave the upper halves of both first words empty, as small numbers do.
    let with_operands =
        code().filter(|it| it.0[3] != 0 || it.0[6..8] != [0, 0] || it.is_nop()).count();
    let has_zeros = 16 * memchr::memchr_iter(0, bytes).count() > bytes.len();
    if !has_zeros
        || 2 * with_operands <= count
        || Encoded::first_of(bytes)?.is_padding()
        || Instructions::of(bytes).cut_at().is_some()
    {
        return None;
    }
    let last = code().filter(|it| !it.is_nop()).last();
    let ends = |&encoding: &Encoding| last.is_some_and(|it| it.ends_thread(encoding));
    let ending = by_likelihood(bytes).into_iter().filter(fits).find(ends);
    Some(
        ending
            .filter(|_| count >= FEWEST_IN_SHORT_KERNEL)
            .map_or(ShortCode::Fragment, ShortCode::Kernel),
    )
}

/// Both encodings, the likelier first. Many opcodes are in both, but `sync` has that of the older
/// `mov`, and no destination.
fn by_likelihood(bytes: &[u8]) -> [Encoding; 2] {
    let is_older_move =
        |it: Encoded<'_>| it.opcode() == 1 && it.0.len() == FULL_SIZE && it.0[7] != 0;
    if Instructions::of(bytes).take(SAMPLE_SIZE).any(is_older_move) {
        [Encoding::Gen, Encoding::Xe]
    } else {
        [Encoding::Xe, Encoding::Gen]
    }
}

/// More than half of all bytes are some opcode, so almost every instruction must have one.
fn has_real_opcodes(survey: &Survey) -> bool {
    survey.count >= FEWEST_INSTRUCTIONS && survey.unknown * INSTRUCTIONS_PER_UNKNOWN <= survey.count
}
