//! Telling a kernel from other data. It has no header, so only its opcodes can show it.

use super::check::survey::Survey;
use super::{COMPACTED_SIZE, Encoded, Encoding, FULL_SIZE, Generation, Instructions, Opcode};

/// How much of the start of some data shows whether the rest is worth reading.
pub(crate) const SAMPLE_SIZE: usize = 512;
const FEWEST_INSTRUCTIONS: usize = 16;
const FEWEST_IN_SHORT_KERNEL: usize = 4;
const INSTRUCTIONS_PER_UNKNOWN: usize = 50;
/// `add` has this opcode in every generation.
const ADD: u8 = Opcode::Add.number(Generation::Gen8).unwrap();
/// `mov` up to Gen11, and `sync` from Gen12 on.
const OLDER_MOV: u8 = Opcode::Mov.number(Generation::Gen8).unwrap();

pub(crate) fn could_start_kernel(sample: &[u8]) -> bool {
    let allowed = sample.len() / COMPACTED_SIZE / INSTRUCTIONS_PER_UNKNOWN;
    Encoding::ALL.into_iter().any(|encoding| {
        // Most data has too many unknown opcodes in its first few instructions.
        let mut unknown = without_zeros(sample).filter(|it| !encoding.has(it.opcode()));
        unknown.nth(allowed).is_none() && has_real_opcodes(&Survey::of(sample, encoding))
    })
}

/// The encoding of `bytes`, if they look like a kernel, perhaps one that is cut or never ends.
pub(crate) fn kernel_encoding(bytes: &[u8]) -> Option<Encoding> {
    if !has_zeros(bytes) {
        return None;
    }
    by_likelihood(bytes).into_iter().find(|&encoding| is_kernel(bytes, encoding))
}

fn is_kernel(bytes: &[u8], encoding: Encoding) -> bool {
    let survey = Survey::of(bytes, encoding);
    if !has_real_opcodes(&survey) {
        return false;
    }
    if survey.ends_thread {
        return true;
    }
    // Small numbers are all opcodes up to Gen11, but a table of them neither adds nor sends.
    survey.count >= 4 * FEWEST_INSTRUCTIONS
        && Instructions::of(bytes).any(|it| it.opcode() == ADD)
        && Instructions::of(bytes).any(|it| is_full_send(it, encoding))
}

fn is_full_send(instruction: Encoded<'_>, encoding: Encoding) -> bool {
    instruction.0.len() == FULL_SIZE && encoding.end_of_thread_bit(instruction.opcode()).is_some()
}

/// Whether `sample` is a long run of code with a send, whatever follows it.
pub(crate) fn starts_as_kernel(sample: &[u8]) -> bool {
    let whole = Instructions::of(sample).map(|it| it.0.len()).sum();
    sample.len() >= SAMPLE_SIZE
        && without_zeros(sample).count() >= FEWEST_INSTRUCTIONS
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
    if !Encoding::ALL.into_iter().any(|encoding| has_only_opcodes(bytes, encoding)) {
        return None;
    }
    let count = without_zeros(bytes).count();
    let with_operands = without_zeros(bytes).filter(|&it| has_operands(it) || it.is_nop()).count();
    if !has_zeros(bytes)
        || 2 * with_operands <= count
        || Encoded::first_of(bytes)?.is_padding()
        || Instructions::of(bytes).cut_at().is_some()
    {
        return None;
    }
    if count >= FEWEST_IN_SHORT_KERNEL
        && let Some(last) = without_zeros(bytes).filter(|it| !it.is_nop()).last()
    {
        for encoding in by_likelihood(bytes) {
            if last.ends_thread(encoding) && has_only_opcodes(bytes, encoding) {
                return Some(ShortCode::Kernel(encoding));
            }
        }
    }
    Some(ShortCode::Fragment)
}

fn without_zeros(bytes: &[u8]) -> impl Iterator<Item = Encoded<'_>> {
    Instructions::of(bytes).filter(|it| !it.is_padding())
}

fn has_only_opcodes(bytes: &[u8], encoding: Encoding) -> bool {
    without_zeros(bytes).all(|it| encoding.has(it.opcode()))
}

/// Few instructions leave the upper halves of both first words empty, as small numbers do.
fn has_operands(instruction: Encoded<'_>) -> bool {
    instruction.0[3] != 0 || instruction.0[6..8] != [0, 0]
}

/// Lower-case letters are all opcodes from Gen12 on, but text has no zeros.
fn has_zeros(bytes: &[u8]) -> bool {
    16 * memchr::memchr_iter(0, bytes).count() > bytes.len()
}

/// Both encodings, the likelier first. Many opcodes are in both, but `sync` has that of the older
/// `mov`, and no destination.
fn by_likelihood(bytes: &[u8]) -> [Encoding; 2] {
    let is_older_move =
        |it: Encoded<'_>| it.opcode() == OLDER_MOV && it.0.len() == FULL_SIZE && it.0[7] != 0;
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
