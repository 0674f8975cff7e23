//! Refuses constants that do not fit their type. `iga64` would silently store another value.

mod expression;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail};
use isakit::printable;

use self::expression::{Reader, Value};
use crate::text::without_comments;

/// The smallest magnitude that rounds to infinity in half precision.
const HALF_OVERFLOW: f64 = 65520.0;

/// Fails at the first such constant in `text`, which messages call `label`.
pub fn check(text: &str, label: &str) -> Result<()> {
    for (number, line) in (1..).zip(without_comments(text, true).lines()) {
        // A constant without a type is a jump distance or a descriptor. Only `sendg` has wide ones.
        let untyped = if line.contains("sendg") { "uq" } else { "ud" };
        let mut reader = Reader::new(line);
        while let Some(constant) = reader.next_constant() {
            let ty = constant.ty.unwrap_or(untyped);
            if let Some(problem) = misfit(constant.value, ty, constant.text) {
                bail!("{label}:{number}: `{}` {problem}", printable(constant.text));
            }
        }
    }
    Ok(())
}

/// Why `value`, which is written as `text`, cannot be stored as the type `ty`.
fn misfit(value: Value, ty: &str, text: &str) -> Option<String> {
    let integer = match (value, ty) {
        (Value::Integer(integer), _) => integer,
        (Value::Overflow, _) => return Some("is too large to work out in 64 bits".into()),
        (Value::Float(float), "hf" | "f16") if float.abs() >= HALF_OVERFLOW => {
            return Some("is too large for a float of 16 bits".into());
        }
        (Value::Float(float), "f" | "f32") if (float as f32).is_infinite() => {
            return Some("is too large for a float of 32 bits".into());
        }
        (Value::Float(_), _) => return None,
    };
    let bits = match ty {
        "b" | "s8" | "ub" | "u8" => 8,
        "w" | "s16" | "uw" | "u16" | "hf" | "f16" => 16,
        "d" | "s32" | "ud" | "u32" | "f" | "f32" | "v" | "uv" | "vf" => 32,
        _ => 64,
    };
    let is_signed = matches!(ty, "b" | "w" | "d" | "q" | "s8" | "s16" | "s32" | "s64");
    let is_float = matches!(ty, "hf" | "f16" | "f" | "f32" | "df" | "f64");
    // `0xFFFF:w` plainly means the bits of -1, but whoever writes `40000:w` expects 40000.
    let is_bit_pattern = ["0x", "0X", "0b", "0B"].iter().any(|prefix| text.contains(prefix));
    let half = 1 << (bits - 1);
    if !(-half..2 * half).contains(&integer) {
        Some(format!("does not fit in {bits} bits"))
    } else if is_signed && integer >= half && !is_bit_pattern {
        Some(format!("would become {}; use a wider or an unsigned type", integer - 2 * half))
    } else if is_float && integer < 0 {
        Some("negates the bits as an integer; set the sign bit, or write a decimal float".into())
    } else {
        None
    }
}
