//! Constant expressions, and the bits that they give an immediate.

use super::cursor::{Cursor, Parsed, mistake, starts_word};
use crate::limits::NATIVE_EXPRESSION_DEPTH;
use crate::native::{Immediate, Type};

#[derive(Clone, Copy)]
enum Value {
    Integer(i128),
    Float(f64),
    Nan { is_negative: bool, is_quiet: bool, payload: u64 },
}

/// The value of an expression, before it has a type.
pub struct Constant {
    value: Value,
    at: usize,
    /// Decimal numbers are meant as values. With a number in hex or binary it may be a pattern of bits.
    is_pattern: bool,
}

/// The words that are constants, and so are no labels.
pub fn is_constant_name(word: &str) -> bool {
    ["inf", "nan", "qnan", "snan"].iter().any(|name| name.eq_ignore_ascii_case(word))
}

impl Constant {
    pub fn parse(cursor: &mut Cursor<'_>) -> Parsed<Self> {
        Self::parse_above(cursor, 0, false)
    }

    /// A number or a bracketed expression, where an operator would belong to what follows.
    pub fn parse_term(cursor: &mut Cursor<'_>) -> Parsed<Self> {
        Self::parse_above(cursor, u8::MAX, false)
    }

    /// The truth table of `bfn`, whose expression may name the sources.
    pub fn parse_truth_table(cursor: &mut Cursor<'_>) -> Parsed<u8> {
        let is_expression = cursor.peek() == b'(';
        let constant = Self::parse_above(cursor, u8::MAX, is_expression)?;
        match constant.value {
            Value::Integer(table) if is_expression => Ok(table as u8),
            _ => constant.integer("a truth table"),
        }
    }

    fn parse_above(cursor: &mut Cursor<'_>, precedence: u8, is_boolean: bool) -> Parsed<Self> {
        let at = cursor.at;
        let mut expression = Expression { cursor, depth: 0, is_boolean, is_pattern: false };
        let value = expression.above(precedence)?;
        Ok(Self { value, at, is_pattern: expression.is_pattern })
    }

    pub fn integer<T: TryFrom<i128>>(&self, what: &str) -> Parsed<T> {
        let Value::Integer(integer) = self.value else {
            return mistake(self.at, format_args!("{what} must be an integer"));
        };
        T::try_from(integer)
            .or_else(|_| mistake(self.at, format_args!("{integer} does not fit {what}")))
    }

    pub fn immediate(&self, data_type: Type) -> Parsed<Immediate> {
        let width = data_type.bits();
        let mask = u64::MAX >> (64 - width);
        let mantissa_bits = match data_type {
            Type::Hf => Some(10),
            Type::F => Some(23),
            Type::Df => Some(52),
            _ => None,
        };
        let bits = match (self.value, mantissa_bits) {
            (Value::Integer(integer), Some(_))
                if integer < 0 || integer > 0 && !self.is_pattern =>
            {
                return mistake(
                    self.at,
                    format_args!("write a float as {integer}.0, or its bits in hex"),
                );
            }
            (Value::Integer(integer), _) => {
                let largest = if !self.is_pattern && data_type.is_signed() && data_type != Type::V {
                    mask / 2
                } else {
                    mask
                };
                if !(-(1 << (width - 1))..=i128::from(largest)).contains(&integer) {
                    return mistake(
                        self.at,
                        format_args!("{integer} does not fit the type {data_type}"),
                    );
                }
                integer as u64 & mask
            }
            (_, None) => {
                return mistake(self.at, format_args!("the type {data_type} takes an integer"));
            }
            (Value::Float(float), Some(mantissa_bits)) => {
                let bits = match data_type {
                    Type::Hf => float_to_half(float as f32).into(),
                    Type::F => (float as f32).to_bits().into(),
                    _ => float.to_bits(),
                };
                let magnitude = bits & (mask >> 1);
                let overflows = float.is_finite() && magnitude == infinity(width, mantissa_bits);
                if overflows || float != 0.0 && magnitude == 0 {
                    return mistake(
                        self.at,
                        format_args!("{float:?} does not fit the type {data_type}"),
                    );
                }
                bits
            }
            (Value::Nan { is_negative, is_quiet, payload }, Some(mantissa_bits)) => {
                let quiet_bit = 1 << (mantissa_bits - 1);
                if payload >= quiet_bit || payload == 0 && !is_quiet {
                    return mistake(
                        self.at,
                        format_args!("no NaN of the type {data_type} has this payload"),
                    );
                }
                let sign = u64::from(is_negative) << (width - 1);
                sign | infinity(width, mantissa_bits)
                    | if is_quiet { quiet_bit } else { 0 }
                    | payload
            }
        };
        Ok(Immediate { bits, data_type })
    }
}

fn infinity(width: u32, mantissa_bits: u32) -> u64 {
    u64::MAX >> (65 - width) >> mantissa_bits << mantissa_bits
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

struct Expression<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    depth: usize,
    is_boolean: bool,
    is_pattern: bool,
}

impl Expression<'_, '_> {
    /// An expression whose operators all bind more tightly than `lowest`. They rank as in C.
    fn above(&mut self, lowest: u8) -> Parsed<Value> {
        let mut left = self.term()?;
        loop {
            let operator = self.cursor.peek();
            let (precedence, length) = match operator {
                b'|' => (1, 1),
                b'^' => (2, 1),
                b'&' => (3, 1),
                b'<' | b'>' if self.cursor.ahead(1) == operator => (4, 2),
                b'+' | b'-' => (5, 1),
                b'*' | b'/' | b'%' => (6, 1),
                _ => (0, 0),
            };
            if precedence <= lowest {
                return Ok(left);
            }
            let at = self.cursor.at;
            if self.is_boolean && !b"|^&".contains(&operator) {
                return mistake(at, "truth values take only `~`, `&`, `^` and `|`");
            }
            self.cursor.advance(length);
            let right = self.above(precedence)?;
            left = apply(operator, left, right).or_else(|reason| mistake(at, reason))?;
        }
    }

    fn term(&mut self) -> Parsed<Value> {
        let at = self.cursor.at;
        let first = self.cursor.peek();
        if first.is_ascii_digit() {
            return self.number();
        }
        self.depth += 1;
        if self.depth > NATIVE_EXPRESSION_DEPTH {
            return mistake(
                at,
                format_args!("an expression may nest {NATIVE_EXPRESSION_DEPTH} deep"),
            );
        }
        let value = if self.cursor.eat(b'(') {
            self.rest_of_brackets()?
        } else if !self.is_boolean && self.cursor.eat(b'-') {
            match self.term()? {
                Value::Integer(integer) => Value::Integer(integer.saturating_neg()),
                Value::Float(float) => Value::Float(-float),
                Value::Nan { is_negative, is_quiet, payload } => {
                    Value::Nan { is_negative: !is_negative, is_quiet, payload }
                }
            }
        } else if self.cursor.eat(b'~') {
            let Value::Integer(integer) = self.term()? else {
                return mistake(at, "`~` takes an integer");
            };
            Value::Integer(!integer)
        } else if starts_word(first) {
            self.name()?
        } else {
            return self.cursor.expected("a constant");
        };
        self.depth -= 1;
        Ok(value)
    }

    fn rest_of_brackets(&mut self) -> Parsed<Value> {
        let value = self.above(0)?;
        self.cursor.expect(b')')?;
        Ok(value)
    }

    fn name(&mut self) -> Parsed<Value> {
        let nan = |is_quiet, payload| Value::Nan { is_negative: false, is_quiet, payload };
        let is_boolean = self.is_boolean;
        let value = self.cursor.word("a register or a constant", |word| match word {
            "inf" => Some(Value::Float(f64::INFINITY)),
            "qnan" => Some(nan(true, 0)),
            "snan" | "nan" => Some(nan(false, 1)),
            "s0" if is_boolean => Some(Value::Integer(0xaa)),
            "s1" if is_boolean => Some(Value::Integer(0xcc)),
            "s2" if is_boolean => Some(Value::Integer(0xf0)),
            "zeros" if is_boolean => Some(Value::Integer(0)),
            "ones" if is_boolean => Some(Value::Integer(0xff)),
            _ => None,
        })?;
        let at = self.cursor.at;
        match value {
            Value::Nan { is_quiet, .. } if self.cursor.eat(b'(') => {
                let payload = Constant { value: self.rest_of_brackets()?, at, is_pattern: true };
                Ok(nan(is_quiet, payload.integer("a NaN's payload")?))
            }
            _ => Ok(value),
        }
    }

    fn number(&mut self) -> Parsed<Value> {
        let at = self.cursor.at;
        let Some(length) = float_length(self.cursor.rest()) else {
            self.is_pattern |= self.cursor.ahead(1).is_ascii_alphabetic();
            let integer: u64 = self.cursor.number("a constant")?;
            return match integer {
                1 if self.is_boolean => Ok(Value::Integer(0xff)),
                2.. if self.is_boolean => mistake(at, "a truth value is 0 or 1"),
                _ => Ok(Value::Integer(integer.into())),
            };
        };
        let literal = self.cursor.slice(length);
        self.cursor.advance(length);
        match hex_float(literal).or_else(|| literal.parse().ok()) {
            Some(float) if float.is_finite() && (float != 0.0 || is_zero(literal)) => {
                Ok(Value::Float(float))
            }
            _ => mistake(at, "no float has this value"),
        }
    }
}

/// The length of the float that `text` starts with, if the number there has a point or an exponent.
fn float_length(text: &[u8]) -> Option<usize> {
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

fn apply(operator: u8, left: Value, right: Value) -> Result<Value, &'static str> {
    match (left, right) {
        (Value::Integer(_), Value::Integer(0)) if matches!(operator, b'/' | b'%') => {
            Err("this divides by zero")
        }
        (Value::Integer(left), Value::Integer(right)) => {
            let shift = u32::try_from(right).ok().filter(|&shift| shift < 64);
            let result = match operator {
                b'|' => Some(left | right),
                b'^' => Some(left ^ right),
                b'&' => Some(left & right),
                b'<' => shift.and_then(|shift| left.checked_mul(1 << shift)),
                b'>' => shift.map(|shift| left >> shift),
                b'+' => left.checked_add(right),
                b'-' => left.checked_sub(right),
                b'*' => left.checked_mul(right),
                b'/' => left.checked_div(right),
                _ => left.checked_rem(right),
            };
            result.map(Value::Integer).ok_or("the result is out of range")
        }
        (Value::Float(left), Value::Float(right)) => {
            let result = match operator {
                b'+' => left + right,
                b'-' => left - right,
                b'*' => left * right,
                b'/' => left / right,
                _ => return Err("this operator takes integers"),
            };
            let overflows =
                result.is_infinite() && left.is_finite() && right.is_finite() && right != 0.0;
            if result.is_nan() {
                Err("the result is no number")
            } else if overflows {
                Err("the result is out of range")
            } else {
                Ok(Value::Float(result))
            }
        }
        _ => Err("both sides must be integers, or both be floats"),
    }
}
