//! What the words in an operand mean.

use super::CHANNEL_NAMES;
use super::constant::is_constant_name;
use super::cursor::{in_any_case, is_in_word, starts_word};
use crate::native::coder::first_macro_register;
use crate::native::{Generation, Register, RegisterFile, Selector, Type};

/// Whether a jump could name a label that is called `name`.
pub fn is_label_name(name: &str, generation: Generation) -> bool {
    name.bytes().next().is_some_and(starts_word)
        && name.bytes().all(is_in_word)
        && !is_constant_name(name)
        && in_any_case(name, |name| register(name, generation)).is_none()
}

/// The register that `word` names, such as `r12` or `null`.
#[inline]
pub fn register(word: &str, generation: Generation) -> Option<Register> {
    let (name, digits) = word.split_at(word.bytes().take_while(u8::is_ascii_alphabetic).count());
    let file = RegisterFile::from_name(name)?;
    let number = if digits.is_empty() && !file.is_numbered() { 0 } else { digits.parse().ok()? };
    if file == RegisterFile::General {
        return Some(Register::new(file, number));
    }
    match generation.register_count(file) {
        0 => None,
        // Older sources call the math macro registers by the accumulators that they are.
        count if file == RegisterFile::Accumulator && number >= count => {
            Some(Register::new(RegisterFile::MathMacro, number - first_macro_register(generation)))
        }
        _ => Some(Register::new(file, number)),
    }
}

pub fn data_type(word: &str) -> Option<Type> {
    Type::from_name(word).or_else(|| {
        Some(match word {
            "u8" => Type::Ub,
            "s8" => Type::B,
            "u16" => Type::Uw,
            "s16" => Type::W,
            "u32" => Type::Ud,
            "s32" => Type::D,
            "u64" => Type::Uq,
            "s64" => Type::Q,
            "f16" => Type::Hf,
            "f32" => Type::F,
            "f64" => Type::Df,
            "bf16" => Type::Bf,
            _ => return None,
        })
    })
}

pub fn macro_register(word: &str) -> Option<Selector> {
    let number = match word.as_bytes() {
        b"nomme" | b"noacc" => None,
        [b'm', b'm', b'e', digit @ b'0'..=b'7'] => Some(digit - b'0'),
        [b'a', b'c', b'c', digit @ b'2'..=b'9'] => Some(digit - b'2'),
        _ => return None,
    };
    Some(Selector::MathMacro(number))
}

pub fn channel_enable(word: &str) -> Option<Selector> {
    let mut channels = 0;
    for letter in word.strip_prefix("none").unwrap_or(word).bytes() {
        channels |= 1 << CHANNEL_NAMES.iter().position(|&name| name == letter)?;
    }
    Some(Selector::ChannelEnable(channels)).filter(|_| !word.is_empty())
}

pub fn swizzle(word: &str) -> Option<Selector> {
    let mut swizzle = 0;
    for letter in <[u8; 4]>::try_from(word.as_bytes()).ok()?.into_iter().rev() {
        swizzle = swizzle << 2 | CHANNEL_NAMES.iter().position(|&name| name == letter)? as u8;
    }
    Some(Selector::Swizzle(swizzle))
}
