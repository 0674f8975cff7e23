//! The steps by which a result reaches the destination, the accumulator and the flag.

use super::arithmetic::Formula;
use super::files::{FLAGS, SPARE_FLAG};
use super::operands::{accumulator_target, file_of, line, number_of};
use super::{Context, flag_of};
use crate::arithmetic::Arithmetic::*;
use crate::native::{Condition, Opcode, Operand, Options, Register, RegisterFile};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::number::{LANES, Number};
use crate::run::op::{
    Action, Compute, Domain, Elements, Execution, Math, Modifier, Op, Origin, Pointer, Predicate,
    PredicateControl, Sink, Source, Stage, Target,
};

/// Every bit of a flag.
const WHOLE_FLAG: Execution = Execution { size: LANES, ..Execution::ALWAYS };
const BY_SPARE_FLAG: Predicate =
    Predicate { flag: SPARE_FLAG, control: PredicateControl::Sequential, is_inverted: false };
/// `tm0.4`.
const PAUSE_COUNTER: Register =
    Register { offset: 16, ..Register::new(RegisterFile::Timestamp, 0) };

impl Context<'_> {
    pub(super) fn arithmetic(&self) -> Result<Op, Box<Trap>> {
        if self.is_pause() {
            return Ok(Op::new(Execution::ALWAYS, Action::Sequence(Vec::new())));
        }
        let mut stages = self.copy_state()?;
        self.compute(&mut stages)?;
        if file_of(self.destination()?) == Some(RegisterFile::Flag) {
            stages.extend((0..FLAGS).map(|flag| self.restore_flag(flag)));
        }
        Ok(Op::sequence(self.execution, stages))
    }

    /// Where the GPU needs a pause, compilers add `null` to something or read the clock, and keep
    /// nothing. Between two tries for a lock they set the pause counter.
    fn is_pause(&self) -> bool {
        let instruction = self.instruction;
        if instruction.condition.is_some()
            || instruction.options.contains(Options::ACCUMULATOR_WRITE)
        {
            return false;
        }
        let source = instruction.sources.first().and_then(Operand::as_register).and_then(file_of);
        let Some(destination) = instruction.destination else { return false };
        match (instruction.opcode, source) {
            (Opcode::Add, Some(RegisterFile::Null)) => destination.is_null(),
            (Opcode::Mov, Some(RegisterFile::Timestamp)) => destination.is_null(),
            (Opcode::Mov, _) => destination.register() == Some(PAUSE_COUNTER),
            _ => false,
        }
    }

    fn compute(&self, stages: &mut Vec<Stage>) -> Result<(), Box<Trap>> {
        let instruction = self.instruction;
        let formula = self.formula()?;
        let mut execution = self.execution;
        let mut condition = instruction.condition;
        match instruction.opcode {
            Opcode::Sel => condition = None,
            Opcode::Csel if self.chooses_nothing() => {}
            Opcode::Smov => execution.predicate = Some(self.scatter_lanes(stages)?),
            Opcode::Csel => execution.predicate = Some(self.choose(condition.take(), stages)?),
            _ => {}
        }
        let target = self.target()?;
        if instruction.opcode == Opcode::Cmp && matches!(target.sink, Sink::Null) {
            stages.push(shown(execution, formula, flag_target(flag_of(instruction)?), None)?);
            return Ok(());
        }
        if matches!(formula.arithmetic, DivideFirstStep | RootFirstStep) {
            if condition != Some(Condition::EarlyOut) {
                return Err(Invalid.because("it has no flag for its early out"));
            }
            let early_out = flag_target(flag_of(instruction)?);
            stages.push(shown(execution, formula, target, Some(early_out))?);
            return Ok(());
        }
        let second = self.second_target(&target)?;
        let copies_to_accumulator = instruction.options.contains(Options::ACCUMULATOR_WRITE)
            && second.is_none()
            && !self.is_to_accumulator();
        if condition.is_none() && !copies_to_accumulator && self.goes_straight(&formula) {
            let target = Target { saturates: instruction.saturate, ..target };
            stages.push(self.main_stage(execution, formula, target, second)?);
            return Ok(());
        }

        let number = number_of(self.destination()?.data_type)?;
        let sink = Sink::Elements(self.temporary(number));
        let temporary = Target { number, saturates: instruction.saturate, sink };
        let is_selection = formula.arithmetic == Select;
        stages.push(hidden(self.main_stage(execution, formula, temporary, second)?));
        if is_selection {
            // The predicate has chosen the source, and turns no lane off.
            execution.predicate = None;
        }
        stages.push(shown(execution, self.copy_of_temporary(number), target, None)?);
        if copies_to_accumulator {
            let (_, elements) = self.implied_accumulator()?;
            let accumulator = accumulator_target(number, elements);
            let copy = shown(execution, self.copy_of_temporary(number), accumulator, None)?;
            stages.push(hidden(copy));
        }
        // The flag comes last, since it may also be the predicate.
        if let Some(condition) = condition {
            let test = self.test(condition, number)?;
            stages.push(shown(execution, test, flag_target(flag_of(instruction)?), None)?);
        }
        Ok(())
    }

    /// `mach` leaves the whole product in the accumulator, and its high half in the destination.
    fn main_stage(
        &self,
        execution: Execution,
        formula: Formula,
        target: Target,
        second: Option<Target>,
    ) -> Result<Stage, Box<Trap>> {
        match second {
            Some(accumulator) if self.gives_high_half() => {
                if target.saturates {
                    return Err(Unsupported.because("it saturates the high half of a product"));
                }
                shown(execution, formula, accumulator, Some(target))
            }
            second => shown(execution, formula, target, second),
        }
    }

    /// Where a carry, a borrow or the other half of a product goes.
    fn second_target(&self, first: &Target) -> Result<Option<Target>, Box<Trap>> {
        let opcode = self.instruction.opcode;
        if matches!(opcode, Opcode::Addc | Opcode::Subb) || self.gives_high_half() {
            let (number, elements) = self.implied_accumulator()?;
            return Ok(Some(accumulator_target(number, elements)));
        }
        if opcode != Opcode::Mullh {
            return Ok(None);
        }
        let (Some(register), Sink::Elements(low)) = (self.destination()?.register(), &first.sink)
        else {
            return Err(Unsupported.because("its destination is not a register that it names"));
        };
        let stride = low.region.horizontal_stride;
        let lanes = self.execution.size;
        let skip = (lanes * stride).next_multiple_of(self.files.register_size());
        let high = line(self.pointer(register)?.plus(skip as i64), stride, first.number, lanes);
        Ok(Some(Target { number: first.number, saturates: false, sink: Sink::Elements(high) }))
    }

    fn is_to_accumulator(&self) -> bool {
        self.instruction.destination.as_ref().and_then(file_of) == Some(RegisterFile::Accumulator)
    }

    /// Only sums and products keep more bits in an accumulator than their type has.
    fn goes_straight(&self, formula: &Formula) -> bool {
        let is_float = self.instruction.destination.is_some_and(|it| it.data_type.is_float());
        if !self.is_to_accumulator() || is_float {
            return true;
        }
        matches!(formula.arithmetic, Add | Add3 | Multiply | MultiplyAdd | PairDifferences)
            && !self.instruction.saturate
            && !formula.sources.iter().any(|source| source.number.is_float())
    }

    /// The predicate that says where the third source of a `csel` meets its condition.
    fn choose(
        &self,
        condition: Option<Condition>,
        stages: &mut Vec<Stage>,
    ) -> Result<Predicate, Box<Trap>> {
        let condition = condition.ok_or_else(|| Invalid.because("it has no condition"))?;
        let test = Formula::compare_with_zero(condition, self.source(2)?)?;
        stages.push(hidden(shown(self.execution, test, flag_target(SPARE_FLAG), None)?));
        Ok(BY_SPARE_FLAG)
    }

    /// The second source of an `smov` has a bit for each lane that it writes.
    fn scatter_lanes(&self, stages: &mut Vec<Stage>) -> Result<Predicate, Box<Trap>> {
        if self.execution.predicate.is_some() {
            return Err(Unsupported.because("`smov` does not run with a predicate"));
        }
        let action = Action::SetFlag { target: flag_target(SPARE_FLAG), source: self.source(1)? };
        stages.push(Stage { op: Op::new(self.execution, action), is_traced: false });
        Ok(BY_SPARE_FLAG)
    }

    /// What a condition modifier gives its flag.
    fn test(&self, condition: Condition, number: Number) -> Result<Formula, Box<Trap>> {
        if self.instruction.opcode == Opcode::Cmp {
            // Any byte of the result says whether the relation holds.
            let origin = Origin::Elements(self.temporary(number));
            let byte = Source { number: Number::U8, modifier: Modifier::None, origin };
            return Ok(Formula::new(Move, vec![byte]));
        }
        Formula::compare_with_zero(condition, self.temporary_source(number))
    }

    fn temporary(&self, number: Number) -> Elements {
        line(self.files.temporary, number.size(), number, self.execution.size)
    }

    fn temporary_source(&self, number: Number) -> Source {
        Source {
            number,
            modifier: Modifier::None,
            origin: Origin::Elements(self.temporary(number)),
        }
    }

    fn copy_of_temporary(&self, number: Number) -> Formula {
        Formula::new(Move, vec![self.temporary_source(number)])
    }

    /// The flags and the execution mask are not bytes, so operands that name them get a copy.
    fn copy_state(&self) -> Result<Vec<Stage>, Box<Trap>> {
        let sources = self.instruction.sources.iter().filter_map(Operand::as_register);
        let named =
            Vec::from_iter(sources.chain(&self.instruction.destination).filter_map(file_of));
        let mut stages = Vec::new();
        if named.contains(&RegisterFile::Flag) {
            let flags = self.files.flags;
            stages.extend((0..FLAGS).map(|flag| copy_flag(flag, flags.plus(4 * flag as i64))));
        }
        if named.contains(&RegisterFile::ChannelEnable) {
            for (bit, no_mask) in [(0, true), (1, false)] {
                let formula = Formula::new(Move, vec![one_bit(bit)]);
                let execution = Execution { no_mask, ..WHOLE_FLAG };
                stages.push(hidden(shown(execution, formula, flag_target(SPARE_FLAG), None)?));
            }
            stages.push(copy_flag(SPARE_FLAG, self.files.channel_enable));
        }
        Ok(stages)
    }

    fn restore_flag(&self, flag: usize) -> Stage {
        let origin = Origin::Elements(word_at(self.files.flags.plus(4 * flag as i64)));
        let source = Source { number: Number::U32, modifier: Modifier::None, origin };
        let action = Action::SetFlag { target: flag_target(flag), source };
        Stage { op: Op::new(WHOLE_FLAG, action), is_traced: false }
    }
}

fn word_at(pointer: Pointer) -> Elements {
    line(pointer, 4, Number::U32, 1)
}

fn one_bit(bit: i64) -> Source {
    Source { number: Number::U32, ..Source::constant(bit) }
}

fn flag_target(flag: usize) -> Target {
    Target { number: Number::U32, saturates: false, sink: Sink::Flag(flag) }
}

fn copy_flag(flag: usize, to: Pointer) -> Stage {
    let source =
        Source { number: Number::U32, modifier: Modifier::None, origin: Origin::FlagBits(flag) };
    let target =
        Target { number: Number::U32, saturates: false, sink: Sink::Elements(word_at(to)) };
    let action = Action::Compute(Box::new(Compute::mov(source, target, Domain::Narrow)));
    Stage { op: Op::new(Execution::ALWAYS, action), is_traced: false }
}

fn shown(
    execution: Execution,
    Formula { arithmetic, function, sources }: Formula,
    target: Target,
    carry: Option<Target>,
) -> Result<Stage, Box<Trap>> {
    let domain = Domain::of(arithmetic, &sources, &target)?;
    let compute =
        Compute { arithmetic, function, sources, target, carry, domain, math: Math::Direct };
    Ok(Stage { op: Op::new(execution, Action::Compute(Box::new(compute))), is_traced: true })
}

fn hidden(stage: Stage) -> Stage {
    Stage { is_traced: false, ..stage }
}
