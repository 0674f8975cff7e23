//! Finds and evaluates the constant expressions in a line of `iga64`'s assembly.

/// The binary operators, from the loosest to the tightest. They bind as in C.
const OPERATORS: [&[&str]; 6] =
    [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
/// How deep parentheses may nest. Anything deeper counts as an overflow.
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
pub enum Value {
    Integer(i128),
    Float(f64),
    /// A step of the computation left the range of 64 bits, which `iga64` computes in.
    Overflow,
}

/// An expression such as `(1 << 4):uw`.
pub struct Constant<'a> {
    /// As it is written, including its type.
    pub text: &'a str,
    pub value: Value,
    pub ty: Option<&'a str>,
}

/// Reads a line from left to right, and passes over everything that is not a constant.
pub struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line }
    }

    pub fn next_constant(&mut self) -> Option<Constant<'a>> {
        loop {
            self.rest = self.rest.trim_start();
            let start = self.rest;
            let first = start.chars().next()?;
            if let Some(value) = self.expression(0, 0) {
                let ty = self.take(&[":"]).map(|_| self.word());
                let text = start[..start.len() - self.rest.len()].trim_end();
                return Some(Constant { text, value, ty });
            }
            if self.rest.len() == start.len() {
                self.rest = &start[first.len_utf8()..];
            }
        }
    }

    /// Reads operands that are joined by the operators of `level`, inside `depth` parentheses.
    fn expression(&mut self, level: usize, depth: usize) -> Option<Value> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(depth) };
        let mut value = self.expression(level + 1, depth)?;
        while let Some(operator) = self.take(operators) {
            value = apply(value, operator, self.expression(level + 1, depth)?)?;
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<Value> {
        let sign = self.take(&["-", "~"]);
        let value = match self.take(&["("]) {
            Some(_) if depth == DEEPEST => Value::Overflow,
            Some(_) => self.expression(0, depth + 1).inspect(|_| _ = self.take(&[")"]))?,
            None => literal(self.word())?,
        };
        Some(match (sign, value) {
            (Some("-"), Value::Float(float)) => Value::Float(-float),
            (Some("-"), Value::Integer(integer)) => in_range(Some(-integer)),
            (Some(_), Value::Integer(integer)) => in_range(Some(!integer)),
            _ => value,
        })
    }

    /// Takes one of `symbols`, if it comes next.
    fn take(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        self.rest = self.rest.trim_start();
        let symbol = symbols.iter().find(|&symbol| self.rest.starts_with(symbol))?;
        self.rest = &self.rest[symbol.len()..];
        Some(symbol)
    }

    /// Takes a name, a register or a number. It is empty if something else comes next.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
        let mut rest = text.trim_start_matches(is_in_word);
        // The sign of an exponent, as in `1e-3`, belongs to the number.
        let mantissa = text[..text.len() - rest.len()].strip_suffix(['e', 'E']);
        if mantissa.is_some_and(|mantissa| mantissa.parse::<f64>().is_ok()) {
            rest = rest.strip_prefix(['+', '-']).unwrap_or(rest).trim_start_matches(is_in_word);
        }
        self.rest = rest;
        &text[..text.len() - rest.len()]
    }
}

fn literal(word: &str) -> Option<Value> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', _, ..] => (&word[2..], 2),
        [b'0'..=b'9', ..] => (word, 10),
        _ => return None,
    };
    match digits.chars().all(|c| c.is_digit(radix)) {
        true => Some(in_range(i128::from_str_radix(digits, radix).ok())),
        false => word.parse().ok().map(Value::Float),
    }
}

/// Gives `None` for an operation that `iga64` itself refuses.
fn apply(left: Value, operator: &str, right: Value) -> Option<Value> {
    Some(match (left, right) {
        (Value::Overflow, _) | (_, Value::Overflow) => Value::Overflow,
        (Value::Integer(a), Value::Integer(b)) => in_range(match operator {
            "|" => Some(a | b),
            "^" => Some(a ^ b),
            "&" => Some(a & b),
            "<<" => (0..64).contains(&b).then(|| a << b),
            ">>" => (0..64).contains(&b).then(|| a >> b),
            "+" => Some(a + b),
            "-" => Some(a - b),
            "*" => a.checked_mul(b),
            "/" => Some(a.checked_div(b)?),
            _ => Some(a.checked_rem(b)?),
        }),
        (Value::Float(a), Value::Float(b)) => Value::Float(match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            _ => return None,
        }),
        _ => return None,
    })
}

fn in_range(integer: Option<i128>) -> Value {
    let range = i128::from(i64::MIN)..=i128::from(u64::MAX);
    integer.filter(|integer| range.contains(integer)).map_or(Value::Overflow, Value::Integer)
}
