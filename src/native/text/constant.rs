//! Constant expressions, and the bits that they give an immediate.

use super::cursor::{Cursor, Parsed, mistake, starts_word};
use super::float::{FloatFormat, float_length, parse_float};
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
        let bits = match (self.value, FloatFormat::of(data_type)) {
            (Value::Integer(integer), None) => self.integer_bits(integer, data_type),
            (_, None) => Err(format!("the type {data_type} takes an integer")),
            (Value::Integer(integer), Some(_))
                if integer < 0 || integer > 0 && !self.is_pattern =>
            {
                Err(format!("write a float as {integer}.0, or its bits in hex"))
            }
            (Value::Integer(pattern), Some(_)) => self.integer_bits(pattern, data_type),
            (Value::Float(float), Some(format)) => format.number(float),
            (Value::Nan { is_negative, is_quiet, payload }, Some(format)) => {
                format.nan(is_negative, is_quiet, payload)
            }
        };
        match bits {
            Ok(bits) => Ok(Immediate { bits, data_type }),
            Err(message) => mistake(self.at, message),
        }
    }

    fn integer_bits(&self, integer: i128, data_type: Type) -> Result<u64, String> {
        let width = data_type.bits();
        let mask = u64::MAX >> (64 - width);
        let keeps_sign_bit = !self.is_pattern && data_type.is_signed() && data_type != Type::V;
        let largest = if keeps_sign_bit { mask / 2 } else { mask };
        if !(-(1 << (width - 1))..=i128::from(largest)).contains(&integer) {
            return Err(format!("{integer} does not fit the type {data_type}"));
        }
        Ok(integer as u64 & mask)
    }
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
        match parse_float(literal) {
            Some(float) => Ok(Value::Float(float)),
            None => mistake(at, "no float has this value"),
        }
    }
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
