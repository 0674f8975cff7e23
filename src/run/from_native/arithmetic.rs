//! What each arithmetic opcode computes, and from which sources.

use super::Context;
use crate::arithmetic::Arithmetic::{self, *};
use crate::gpu::Generation;
use crate::native::{Condition, Function, Math, Opcode, Options};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::number::Number;
use crate::run::op::{Modifier, Origin, Source};

/// An instruction without its destination.
pub(super) struct Formula {
    pub arithmetic: Arithmetic,
    /// A comparison's relation, or the truth table of `bfn`.
    pub function: u8,
    pub sources: Vec<Source>,
}

impl Formula {
    pub fn new(arithmetic: Arithmetic, sources: Vec<Source>) -> Self {
        Self { arithmetic, function: 0, sources }
    }

    pub fn compare(condition: Condition, sources: Vec<Source>) -> Result<Self, Box<Trap>> {
        let function = match condition {
            Condition::Equal => 0,
            Condition::NotEqual => 1,
            Condition::Greater => 2,
            Condition::GreaterOrEqual => 3,
            Condition::Less => 4,
            Condition::LessOrEqual => 5,
            Condition::Unordered => return Ok(Self::new(Unordered, sources)),
            _ => return Err(Unsupported.because(format!("its condition is `{condition}`"))),
        };
        Ok(Self { arithmetic: Compare, function, sources })
    }

    pub fn compare_with_zero(condition: Condition, value: Source) -> Result<Self, Box<Trap>> {
        let zero = Source { number: value.number, ..Source::constant(0) };
        Self::compare(condition, vec![value, zero])
    }
}

impl Context<'_> {
    pub(super) fn formula(&self) -> Result<Formula, Box<Trap>> {
        let instruction = self.instruction;
        let (arithmetic, order): (_, &[usize]) = match instruction.opcode {
            Opcode::Cmp => {
                let condition = instruction.condition;
                let condition = condition.ok_or_else(|| Invalid.because("it has no condition"))?;
                return Formula::compare(condition, self.sources(&[0, 1])?);
            }
            Opcode::Math => return self.math(),
            Opcode::Sel => (self.selection()?, &[0, 1]),
            Opcode::Csel if self.chooses_nothing() => (Move, &[0]),
            Opcode::Csel => (Select, &[0, 1]),
            Opcode::Smov => (Move, &[0]),
            Opcode::Mad | Opcode::Madm => (MultiplyAdd, &[1, 2, 0]),
            Opcode::Mac => (MultiplyAdd, &[0, 1]),
            Opcode::Mach | Opcode::Macl => (FinishMultiply, &[0, 1]),
            Opcode::Mullh => (MultiplyAddWide, &[0, 1]),
            Opcode::Sad2 | Opcode::Sada2 => (PairDifferences, &[0, 1]),
            Opcode::Bfi1 => (BitInsert, &[0, 1]),
            Opcode::Movi if self.has_address_for_each_lane() => (Move, &[0]),
            opcode => match plain(opcode) {
                Some((arithmetic, count)) => (arithmetic, &[0, 1, 2][..count]),
                None => return Err(Unsupported.because(format!("`{opcode}` does not run"))),
            },
        };
        let fewest_lanes = match arithmetic {
            PairDifferences => 2,
            Dot2 | Dot3 | Dot4 | DotHomogeneous => 4,
            _ => 1,
        };
        if self.execution.size < fewest_lanes {
            return Err(Invalid.because(format!("it needs at least {fewest_lanes} lanes")));
        }
        let mut formula = Formula::new(arithmetic, self.sources(order)?);
        formula.sources.extend(self.implied_sources()?);
        if let Function::Boolean(table) = instruction.function {
            formula.function = table;
        }
        Ok(formula)
    }

    /// From Gen10 to DG2, a `mach` that leaves the accumulator alone is a `macl`.
    pub(super) fn gives_high_half(&self) -> bool {
        let instruction = self.instruction;
        let has_choice = (Generation::Gen10..Generation::XeHpc).contains(&instruction.generation);
        let writes_accumulator = instruction.options.contains(Options::ACCUMULATOR_WRITE);
        instruction.opcode == Opcode::Mach && (writes_accumulator || !has_choice)
    }

    /// Compilers put a `csel` of equal sources, without a condition, where the GPU needs a pause.
    pub(super) fn chooses_nothing(&self) -> bool {
        let sources = &self.instruction.sources;
        self.instruction.condition.is_none() && sources.first() == sources.get(1)
    }

    fn sources(&self, order: &[usize]) -> Result<Vec<Source>, Box<Trap>> {
        order.iter().map(|&index| self.source(index)).collect()
    }

    fn implied_sources(&self) -> Result<Vec<Source>, Box<Trap>> {
        let opcode = self.instruction.opcode;
        let constant = |value| Source { number: Number::I32, ..Source::constant(value) };
        Ok(match opcode {
            Opcode::Mullh => vec![constant(0)],
            // All ones, put into zeros.
            Opcode::Bfi1 => vec![constant(-1), constant(0)],
            Opcode::Mac | Opcode::Sada2 | Opcode::Mach | Opcode::Macl => {
                let (number, elements) = self.implied_accumulator()?;
                let is_whole = self.gives_high_half();
                let number = if is_whole { Number::I64 } else { self.in_accumulator(number) };
                let origin = Origin::Elements(elements);
                vec![Source { number, modifier: Modifier::None, origin }]
            }
            _ => Vec::new(),
        })
    }

    fn has_address_for_each_lane(&self) -> bool {
        let source = self.instruction.sources.first().and_then(|source| source.as_register());
        source.is_some_and(|it| it.region.vertical_stride.is_none() && it.region.width == 1)
    }

    fn selection(&self) -> Result<Arithmetic, Box<Trap>> {
        match self.instruction.condition {
            None => Ok(Select),
            Some(_) if self.instruction.predicate.is_some() => {
                Err(Invalid.because("it chooses by both a predicate and a condition"))
            }
            Some(Condition::Less | Condition::LessOrEqual) => Ok(Min),
            Some(Condition::Greater | Condition::GreaterOrEqual) => Ok(Max),
            Some(condition) => Err(Unsupported.because(format!("it chooses by `{condition}`"))),
        }
    }

    fn math(&self) -> Result<Formula, Box<Trap>> {
        let Function::Math(math) = self.instruction.function else {
            return Err(Invalid.because("it names no function"));
        };
        let arithmetic = match math {
            Math::Inv => Reciprocal,
            Math::Log => Log2,
            Math::Exp => Exp2,
            Math::Sqrt => Root,
            Math::Rsqrt => ReciprocalRoot,
            Math::Sin => Sine,
            Math::Cos => Cosine,
            Math::Tanh => HyperbolicTangent,
            Math::Fdiv | Math::Quotient => Divide,
            Math::Pow => Power,
            Math::Remainder => Modulo,
            Math::Invm => DivideFirstStep,
            Math::Rsqrtm => RootFirstStep,
            _ => return Err(Unsupported.because(format!("`math.{math}` does not run"))),
        };
        Ok(Formula::new(arithmetic, self.sources(&[0, 1][..math.source_count()])?))
    }
}

/// The opcodes whose sources are those of the arithmetic, with how many they are.
fn plain(opcode: Opcode) -> Option<(Arithmetic, usize)> {
    Some(match opcode {
        Opcode::Bfrev => (BitReverse, 1),
        Opcode::Cbit => (BitCount, 1),
        Opcode::Fbh => (FirstBitHigh, 1),
        Opcode::Fbl => (FirstBitLow, 1),
        Opcode::Frc => (Fraction, 1),
        Opcode::Lzd => (LeadingZeros, 1),
        Opcode::Mov => (Move, 1),
        Opcode::Not => (Not, 1),
        Opcode::Rndd => (RoundDown, 1),
        Opcode::Rnde => (RoundEven, 1),
        Opcode::Rndu => (RoundUp, 1),
        Opcode::Rndz => (RoundToZero, 1),
        Opcode::Add => (Add, 2),
        Opcode::Addc => (AddCarry, 2),
        Opcode::And => (And, 2),
        Opcode::Asr => (ShiftRightSigned, 2),
        Opcode::Avg => (Average, 2),
        Opcode::Dp2 => (Dot2, 2),
        Opcode::Dp3 => (Dot3, 2),
        Opcode::Dp4 => (Dot4, 2),
        Opcode::Dph => (DotHomogeneous, 2),
        Opcode::Mul => (Multiply, 2),
        Opcode::Or => (Or, 2),
        Opcode::Rol => (RotateLeft, 2),
        Opcode::Ror => (RotateRight, 2),
        Opcode::Shl => (ShiftLeft, 2),
        Opcode::Shr => (ShiftRight, 2),
        Opcode::Subb => (SubtractBorrow, 2),
        Opcode::Xor => (Xor, 2),
        Opcode::Add3 => (Add3, 3),
        Opcode::Bfe => (BitExtract, 3),
        Opcode::Bfi2 => (BitMerge, 3),
        Opcode::Bfn => (Boolean, 3),
        Opcode::Dp4a => (DotAccumulate, 3),
        Opcode::Lrp => (Interpolate, 3),
        _ => return None,
    })
}
