//! Floats as assembly writes them, and their bits.

use crate::native::Type;

/// A type whose immediates can be written as floats.
#[derive(Clone, Copy)]
pub struct FloatFormat {
    data_type: Type,
    mantissa_bits: u32,
}

impl FloatFormat {
    pub fn of(data_type: Type) -> Option<Self> {
        let mantissa_bits = match data_type {
            Type::Hf => 10,
            Type::F => 23,
            Type::Df => 52,
            _ => return None,
        };
        Some(Self { data_type, mantissa_bits })
    }

    /// The bits of the nearest value, unless only rounding makes that infinite or zero.
    pub fn number(self, float: f64) -> Result<u64, String> {
        let bits = match self.data_type {
            Type::Hf => float_to_half(float as f32).into(),
            Type::F => (float as f32).to_bits().into(),
            _ => float.to_bits(),
        };
        let magnitude = bits & !self.sign_bit();
        let overflows = float.is_finite() && magnitude == self.infinity();
        let underflows = float != 0.0 && magnitude == 0;
        if overflows || underflows {
            return Err(format!("{float:?} does not fit the type {}", self.data_type));
        }
        Ok(bits)
    }

    pub fn nan(self, is_negative: bool, is_quiet: bool, payload: u64) -> Result<u64, String> {
        let quiet_bit = 1 << (self.mantissa_bits - 1);
        if payload >= quiet_bit || payload == 0 && !is_quiet {
            return Err(format!("no NaN of the type {} has this payload", self.data_type));
        }
        let sign = if is_negative { self.sign_bit() } else { 0 };
        let quiet = if is_quiet { quiet_bit } else { 0 };
        Ok(sign | self.infinity() | quiet | payload)
    }

    fn sign_bit(self) -> u64 {
        1 << (self.data_type.bits() - 1)
    }

    fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.mantissa_bits)
    }
}

/// A half's exponent is this much below a float's.
const HALF_SCALE: f32 = f32::from_bits((127 + 112) << 23);

/// Infinities and NaNs all become NaN.
pub fn half_to_float(half: u16) -> f32 {
    if half & 0x7c00 == 0x7c00 {
        return f32::NAN;
    }
    f32::from_bits(u32::from(half & 0x8000) << 16 | u32::from(half & 0x7fff) << 13) * HALF_SCALE
}

/// Rounds to the nearest half, and to the even one of two.
fn float_to_half(float: f32) -> u16 {
    let sign = (float.to_bits() >> 16) as u16 & 0x8000;
    let exponent = (float.abs().to_bits() >> 23).cast_signed() - 127;
    if exponent > 15 {
        return sign | 0x7c00;
    }
    let exponent = exponent.max(-14);
    let steps = (float.abs() * 2_f32.powi(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + steps)
}

/// The value of a literal in decimal or hex, unless it is too large or too small for a double.
pub fn parse_float(literal: &str) -> Option<f64> {
    let float: f64 = hex_float(literal).or_else(|| literal.parse().ok())?;
    let underflows = float == 0.0 && !is_zero(literal);
    if float.is_finite() && !underflows { Some(float) } else { None }
}

/// The length of the float that `text` starts with, if the number there has a point or an exponent.
pub fn float_length(text: &[u8]) -> Option<usize> {
    let is_hex = matches!(text, [b'0', b'x' | b'X', ..]);
    let is_digit =
        |byte: &&u8| if is_hex { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() };
    let after_digits = |start: usize| start + text[start..].iter().take_while(is_digit).count();
    let whole = after_digits(if is_hex { 2 } else { 0 });
    let mut end = if text.get(whole) == Some(&b'.') { after_digits(whole + 1) } else { whole };
    if text.get(end).map(u8::to_ascii_lowercase) == Some(if is_hex { b'p' } else { b'e' }) {
        end += if matches!(text.get(end + 1), Some(b'+' | b'-')) { 2 } else { 1 };
        end += text[end..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    if end > whole { Some(end) } else { None }
}

/// Whether all digits before the exponent are zeros.
fn is_zero(literal: &str) -> bool {
    let exponent = if literal.contains(['x', 'X']) { ['p', 'P'] } else { ['e', 'E'] };
    let rest = literal.trim_start_matches(['0', '.', 'x', 'X']);
    rest.is_empty() || rest.starts_with(exponent)
}

fn hex_float(literal: &str) -> Option<f64> {
    let (_, rest) = literal.split_once(['x', 'X'])?;
    let (digits, exponent) = rest.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent =
        exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
    // In two steps, since the power alone may be out of range.
    Some(mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}
