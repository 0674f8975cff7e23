//! What the atomic messages do to a value in memory.

use super::fault::Trap;
use super::number::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Load,
    Exchange,
    /// Stores the second operand if the value equals the first.
    CompareExchange,
    Increment,
    Decrement,
    /// The only one that returns the new value.
    Predecrement,
    Add,
    Subtract,
    /// The operand minus the value.
    ReverseSubtract,
    Min,
    Max,
    SignedMin,
    SignedMax,
    And,
    Or,
    Xor,
    FloatAdd,
    FloatSubtract,
    FloatMin,
    FloatMax,
    FloatCompareExchange,
}

/// An atomic that returns nothing, so that its thread need not see the value.
#[derive(Clone, Copy)]
pub(super) struct Update {
    operation: Operation,
    pub size: u8,
    operand: u64,
}

impl Update {
    pub fn apply(self, old: u64) -> u64 {
        let outcome = self.operation.apply(self.size.into(), old, |_| Ok(self.operand));
        outcome.map_or(old, |(new, _)| new)
    }
}

use Operation::*;

impl Operation {
    /// The operation that `dword_atomic` has this code for.
    pub fn of_dataport(code: u32) -> Option<Self> {
        #[rustfmt::skip]
        const ON_INTEGERS: [Operation; 14] = [
            Add, Subtract, Increment, Decrement, Min, Max, Exchange, CompareExchange, And, Or, Xor,
            SignedMin, SignedMax, Predecrement,
        ];
        const ON_FLOATS: [Operation; 5] =
            [FloatMax, FloatMin, FloatCompareExchange, FloatAdd, FloatSubtract];
        match code.checked_sub(16) {
            None => ON_INTEGERS.get(code as usize).copied(),
            Some(index) => ON_FLOATS.get(index as usize).copied(),
        }
    }

    /// The operation that the LSC has this sub-opcode for.
    pub fn of_lsc(code: u32) -> Option<Self> {
        #[rustfmt::skip]
        const FROM_8: [Operation; 19] = [
            Increment, Decrement, Load, Exchange, Add, Subtract, SignedMin, SignedMax, Min, Max,
            CompareExchange, FloatAdd, FloatSubtract, FloatMin, FloatMax, FloatCompareExchange,
            And, Or, Xor,
        ];
        FROM_8.get(code.checked_sub(8)? as usize).copied()
    }

    /// What it comes to if nothing takes its result. `None` if it needs two operands.
    pub fn without_result(
        self,
        size: usize,
        operand: impl Fn(usize) -> Result<u64, Box<Trap>>,
    ) -> Result<Option<Update>, Box<Trap>> {
        let operand = match self {
            CompareExchange | FloatCompareExchange => return Ok(None),
            Load | Increment | Decrement | Predecrement => 0,
            _ => operand(0)?,
        };
        Ok(Some(Update { operation: self, size: size as u8, operand }))
    }

    /// The value of `size` bytes that it stores, and the one that it returns.
    pub fn apply(
        self,
        size: usize,
        old: u64,
        operand: impl Fn(usize) -> Result<u64, Box<Trap>>,
    ) -> Result<(u64, u64), Box<Trap>> {
        let (signed, float) = match size {
            2 => (Number::I16, Number::F16),
            4 => (Number::I32, Number::F32),
            _ => (Number::I64, Number::F64),
        };
        let as_signed = |bits: &u64| signed.wrap(*bits as i64);
        let as_float = |bits: u64| float.float(bits as i64);
        let on_floats = |combine: fn(f64, f64) -> f64| {
            operand(0).map(|operand| {
                float.lane_of_float(combine(as_float(old), as_float(operand))) as u64
            })
        };
        let new = match self {
            Exchange => operand(0)?,
            CompareExchange if old == operand(0)? => operand(1)?,
            FloatCompareExchange if as_float(old) == as_float(operand(0)?) => operand(1)?,
            Load | CompareExchange | FloatCompareExchange => old,
            Increment => old.wrapping_add(1),
            Decrement | Predecrement => old.wrapping_sub(1),
            Add => old.wrapping_add(operand(0)?),
            Subtract => old.wrapping_sub(operand(0)?),
            ReverseSubtract => operand(0)?.wrapping_sub(old),
            Min => old.min(operand(0)?),
            Max => old.max(operand(0)?),
            SignedMin => std::cmp::min_by_key(old, operand(0)?, as_signed),
            SignedMax => std::cmp::max_by_key(old, operand(0)?, as_signed),
            And => old & operand(0)?,
            Or => old | operand(0)?,
            Xor => old ^ operand(0)?,
            FloatAdd => on_floats(|a, b| a + b)?,
            FloatSubtract => on_floats(|a, b| a - b)?,
            FloatMin => on_floats(f64::min)?,
            FloatMax => on_floats(f64::max)?,
        } & u64::MAX >> (64 - 8 * size);
        Ok((new, if self == Predecrement { new } else { old }))
    }
}
