//! Mutations that keep more inputs readable than libFuzzer's own.
//!
//! Each takes a buffer, the size of the input in it, the largest size allowed and a seed, and returns
//! the new size.

use std::ops::Range;

use fastrand::Rng;
use isakit::visa::generate::Mutator;
use libfuzzer_sys::fuzzer_mutate;

use crate::Script;

/// Makes one of this module's functions the target's mutator.
#[macro_export]
macro_rules! mutator {
    ($function:ident) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::$function(data, size, most, seed)
        });
    };
}

/// For a [`Script`] and a document. It changes one of them.
pub fn scripted(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    if size.min(most) <= Script::SIZE {
        return fuzzer_mutate(data, size, most);
    }
    let (script, rest) = data.split_at_mut(Script::SIZE);
    if !seed.is_multiple_of(3) {
        return Script::SIZE + document(rest, size - Script::SIZE, most - Script::SIZE, seed);
    }
    let mut random = Rng::with_seed(seed.into());
    match random.u8(..4) {
        0 => random.fill(script),
        1 => _ = fuzzer_mutate(script, Script::SIZE, Script::SIZE),
        // The first decisions matter most.
        _ => script[random.usize(..Script::SIZE).min(random.usize(..16))] = random.u8(..),
    }
    size.min(most)
}

/// For a file of any format, binary or text.
pub fn document(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    if size < 8 || size > most || random.bool() {
        return fuzzer_mutate(data, size, most);
    }
    let old = &mut data[..size];
    let is_text = old[..8].iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let new = if is_text && !old.contains(&0) {
        Some(change_text(old, random))
    } else if old.starts_with(b"CISA") && random.u8(..) == 0 {
        // Finding the fields costs as much as a hundred executions.
        Mutator::new(old.to_vec()).ok().map(|fields| fields.variant(seed.into()).bytes)
    } else {
        overwrite(old, random);
        None
    };
    let Some(new) = new.filter(|new| new.len() <= most) else { return size };
    data[..new.len()].copy_from_slice(&new);
    new.len()
}

/// Nothing moves, so the offsets in a binary stay right.
fn overwrite(bytes: &mut [u8], random: &mut Rng) {
    let (size, width) = (bytes.len(), 1 << random.usize(..4));
    let field = &mut bytes[random.usize(..=size - width)..][..width];
    let largest = u64::MAX >> (64 - 8 * width);
    let numbers = [0, random.u64(..32), random.u64(..=size as u64), largest, largest / 2 + 1];
    match numbers.get(random.usize(..2 * numbers.len())) {
        Some(number) => field.copy_from_slice(&number.to_le_bytes()[..width]),
        None => _ = fuzzer_mutate(field, width, width),
    }
}

/// Removes, copies or replaces a line or a word.
fn change_text(text: &[u8], random: &mut Rng) -> Vec<u8> {
    const NUMBERS: [&str; 8] =
        ["0", "1", "-1", "255", "256", "65536", "4294967295", "18446744073709551615"];
    let is_in_line: fn(&u8) -> bool = |&byte| byte != b'\n';
    let is_in_word: fn(&u8) -> bool = |&byte| byte.is_ascii_alphanumeric() || byte == b'_';
    let mut any = |belongs| run_around(text, random.usize(..text.len()), belongs);
    let [line, other_line] =
        [any(is_in_line), any(is_in_line)].map(|line| line.start..text.len().min(line.end + 1));
    let (word, other_word) = (any(is_in_word), any(is_in_word));
    let (old, new) = match random.u8(..6) {
        0 | 1 => (line, &[][..]),
        2 => (line.start..line.start, &text[other_line]),
        3 => (word, NUMBERS[random.usize(..NUMBERS.len())].as_bytes()),
        _ => (word, &text[other_word]),
    };
    [&text[..old.start], new, &text[old.end..]].concat()
}

fn run_around(text: &[u8], at: usize, belongs: fn(&u8) -> bool) -> Range<usize> {
    let before = text[..at].iter().rev().take_while(|byte| belongs(byte)).count();
    at - before..at + text[at..].iter().take_while(|byte| belongs(byte)).count()
}
