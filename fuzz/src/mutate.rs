//! Mutations that keep more inputs readable than libFuzzer's own.
//!
//! Each takes a buffer, the size of the input in it, the largest size allowed and a seed, and returns
//! the new size.

use std::ops::Range;

use fastrand::Rng;
use isakit::native::{Generation, decode};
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

/// For a [`Script`], a byte that picks the GPU, and native code. Instructions stay whole.
pub fn instructions(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    const START: usize = Script::SIZE + 1;
    if size <= START || size > most || seed % 8 < 3 {
        return scripted(data, size, most, seed);
    }
    let mut random = Rng::with_seed(seed.into());
    // Where an instruction ends is the same on every GPU.
    let items = decode(&data[START..size], Generation::Gen9);
    let mut code = Vec::from_iter(items.map(|item| item.bytes.to_vec()));
    let index = random.usize(..code.len());
    match random.u8(..8) {
        0 => _ = code.remove(index),
        1 => code.insert(random.usize(..=code.len()), code[index].clone()),
        2 => code[index..].rotate_left(1),
        _ => {
            let bit = random.usize(..8 * code[index].len());
            code[index][bit / 8] ^= 1 << (bit % 8);
        }
    }
    replace(data, START, &code.concat(), most).unwrap_or(size)
}

/// For a byte that picks the GPU, and text.
pub fn assembly(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    if size < 2 || size > most || random.u8(..4) > 0 {
        return fuzzer_mutate(data, size, most);
    }
    let text = change_text(&data[1..size], random);
    replace(data, 1, &text, most).unwrap_or(size)
}

/// Puts `new` in the place of everything from `start` on, if it fits. Returns the new size.
fn replace(data: &mut [u8], start: usize, new: &[u8], most: usize) -> Option<usize> {
    let end = start + new.len();
    data[..most].get_mut(start..end)?.copy_from_slice(new);
    Some(end)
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
    new.and_then(|new| replace(data, 0, &new, most)).unwrap_or(size)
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
