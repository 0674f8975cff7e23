//! The steps that bring an instruction's sources into shape, and its results into place.

use super::SPARE_SIZE;
use super::step::{
    CHUNK, Operand, Row, Run, Step, converter, flag_constant, lanewise, pack_flag, unpack_flag,
};
use crate::arithmetic::Arithmetic;
use crate::run::layout::Layout;
use crate::run::number::{LANES, Number};
use crate::run::op::{
    Action, Compute, Domain, Elements, Execution, Op, Origin, Region, Sink, Source, Stage, Start,
    Target,
};

/// Where a result goes.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Elements(Operand),
    Flag { index: usize, first_bit: u32 },
}

/// Its methods return `None` if the op has no shortcut.
pub(super) struct Builder<'a> {
    steps: &'a mut Vec<Step>,
    pub layout: &'a Layout,
    pub execution: Execution,
    pub lanes: usize,
    position: usize,
    spare_used: usize,
    outputs: Vec<Output>,
}

impl<'a> Builder<'a> {
    pub fn new(
        steps: &'a mut Vec<Step>,
        layout: &'a Layout,
        execution: Execution,
        position: usize,
    ) -> Self {
        let lanes = execution.size;
        Self { steps, layout, execution, lanes, position, spare_used: 0, outputs: Vec::new() }
    }

    /// Adds the op's steps, and returns what they write.
    pub fn build(mut self, op: &Op) -> Option<Vec<Output>> {
        if !self.lanes.is_power_of_two() {
            return None;
        }
        match &op.action {
            Action::Compute(compute) => self.compute(compute)?,
            Action::Sequence(stages) if op.execution.predicate.is_none() => self.stages(stages)?,
            _ => return None,
        }
        Some(self.outputs)
    }

    /// Only the first may have floats, since those can still refuse to run.
    fn stages(&mut self, stages: &[Stage]) -> Option<()> {
        for (index, Stage { op, .. }) in stages.iter().enumerate() {
            let Action::Compute(compute) = &op.action else { return None };
            if op.execution != self.execution || index > 0 && compute.domain != Domain::Narrow {
                return None;
            }
            self.compute(compute)?;
        }
        Some(())
    }

    fn compute(&mut self, compute: &Compute) -> Option<()> {
        self.spare_used = 0;
        // Compilers wait for a message by moving its reply to nowhere.
        if let (Arithmetic::Move, Sink::Null) = (compute.arithmetic, &compute.target.sink) {
            let is_certain =
                constant_of(&compute.sources[0]).is_some() || direct(&compute.sources[0]).is_some();
            return if is_certain { Some(()) } else { None };
        }
        let output = self.output(&compute.target)?;
        match compute.domain {
            Domain::Float => self.floats(compute, output),
            Domain::Wide if compute.target.number.is_float() => {
                self.floats_from_integers(compute, output)
            }
            Domain::Narrow | Domain::Wide => self.integers(compute, output),
        }
    }

    pub fn output(&mut self, target: &Target) -> Option<Output> {
        let output = match target.sink {
            Sink::Flag(index) => Output::Flag { index, first_bit: self.execution.flag_offset() },
            Sink::Elements(Elements { start: Start::Checked(start), region }) => {
                let size = target.number.size();
                let stride = if self.lanes == 1 { size } else { region.horizontal_stride };
                let operand = Operand::new(start, stride, target.number);
                if stride < size || region.width < self.lanes || self.writes_to(operand) {
                    return None;
                }
                Output::Elements(operand)
            }
            _ => return None,
        };
        self.outputs.push(output);
        Some(output)
    }

    fn writes_to(&self, operand: Operand) -> bool {
        self.outputs.iter().any(|output| match output {
            Output::Elements(other) => other.overlaps(operand, self.lanes),
            Output::Flag { .. } => false,
        })
    }

    /// A source's elements as one row, without its modifier.
    pub fn row_of(&mut self, source: &Source) -> Option<Operand> {
        let Some((start, region)) = direct(source) else {
            return self.repeat(constant_of(source)?, Number::I64);
        };
        let stride = if self.lanes == 1 { 0 } else { region.offset_of(1) };
        if (0..self.lanes).all(|lane| region.offset_of(lane) == lane * stride) {
            return Some(Operand::new(start, stride, source.number));
        }
        self.straighten(start, region, source.number)
    }

    /// Copies a region row by row, or column by column if those are fewer.
    fn straighten(&mut self, start: usize, region: Region, number: Number) -> Option<Operand> {
        let straight = self.spare(number)?;
        let size = number.size();
        let rows = self.lanes / region.width;
        if rows <= region.width {
            for lane in (0..self.lanes).step_by(region.width) {
                let from =
                    Operand::new(start + region.offset_of(lane), region.horizontal_stride, number);
                self.convert(from, Operand::new(straight.row.at(lane), size, number), region.width);
            }
        } else {
            for lane in 0..region.width {
                let from =
                    Operand::new(start + region.offset_of(lane), region.vertical_stride, number);
                self.convert(
                    from,
                    Operand::new(straight.row.at(lane), region.width * size, number),
                    rows,
                );
            }
        }
        Some(straight)
    }

    /// A source as [`apply`](Self::apply) needs it, without its modifier.
    pub fn load(&mut self, source: &Source, number: Number) -> Option<Operand> {
        if let Some(constant) = constant_of(source) {
            return self.repeat(constant, number);
        }
        let operand = self.row_of(source)?;
        self.reshape(operand, number)
    }

    /// Gives its elements the type `number`, and makes them neighbours if a chunk needs that.
    pub fn reshape(&mut self, operand: Operand, number: Number) -> Option<Operand> {
        let cut = Operand { number, ..operand };
        if operand.size() >= number.size() && (self.lanes < CHUNK || cut.is_contiguous()) {
            return Some(cut);
        }
        let mut copy = self.spare(number)?;
        if operand.row.stride == 0 {
            self.convert(operand, copy, self.chunk());
            copy.row.stride = 0;
        } else {
            self.convert(operand, copy, self.lanes);
        }
        Some(copy)
    }

    fn repeat(&mut self, constant: i64, number: Number) -> Option<Operand> {
        let mut chunk = self.spare(number)?;
        self.push(filler(number, self.lanes), &[], chunk.row, self.chunk(), constant);
        chunk.row.stride = 0;
        Some(chunk)
    }

    /// All ones in the lanes whose bit of the flag is set.
    pub fn load_flag(&mut self, index: usize, number: Number) -> Option<Operand> {
        let words = self.spare(Number::I32)?;
        let constant = flag_constant(index, self.execution.flag_offset());
        self.push(unpack_flag, &[], words.row, self.lanes, constant);
        self.reshape(words, number)
    }

    /// Computes elements of the type `number`. They go straight to `output` if that is safe.
    pub fn apply(
        &mut self,
        run: Run,
        sources: &[Operand],
        constant: i64,
        number: Number,
        output: Option<Output>,
    ) -> Option<Operand> {
        let result = match output {
            Some(Output::Elements(target))
                if target.size() == number.size()
                    && (self.lanes < CHUNK || target.is_contiguous())
                    && !sources.iter().any(|&source| self.spoils(source, target)) =>
            {
                Operand { number, ..target }
            }
            _ => self.spare(number)?,
        };
        self.push(run, sources, result.row, self.lanes, constant);
        Some(result)
    }

    pub fn store(&mut self, mut value: Operand, output: Output) -> Option<()> {
        match output {
            Output::Flag { index, first_bit } => {
                let constant = flag_constant(index, first_bit);
                self.push(pack_flag, &[value], Row::default(), self.lanes, constant);
            }
            Output::Elements(target)
                if value.row == target.row && value.size() >= target.size() => {}
            Output::Elements(target) => {
                if self.spoils(value, target) {
                    let copy = self.spare(value.number)?;
                    self.convert(value, copy, self.lanes);
                    value = copy;
                }
                self.convert(value, target, self.lanes);
            }
        }
        Some(())
    }

    /// Whether one lane may write what a later one reads.
    fn spoils(&self, source: Operand, target: Operand) -> bool {
        let is_in_place = source.row == target.row && source.size() <= source.row.stride as usize;
        self.lanes > 1 && !is_in_place && source.overlaps(target, self.lanes)
    }

    fn convert(&mut self, from: Operand, to: Operand, lanes: usize) {
        self.push(converter(from, to, lanes), &[from], to.row, lanes, 0);
    }

    /// The first source stands in for those that are missing.
    pub fn push(
        &mut self,
        run: Run,
        operands: &[Operand],
        target: Row,
        lanes: usize,
        constant: i64,
    ) {
        let mut sources = [operands.first().map_or(target, |first| first.row); 3];
        for (row, operand) in sources.iter_mut().zip(operands) {
            *row = operand.row;
        }
        let position = self.position as u32;
        self.steps.push(Step { run, constant, sources, target, lanes: lanes as u32, position });
    }

    fn chunk(&self) -> usize {
        if self.lanes < CHUNK { 1 } else { CHUNK }
    }

    fn spare(&mut self, number: Number) -> Option<Operand> {
        let start = self.layout.bytes + self.spare_used;
        self.spare_used += (self.lanes * number.size()).next_multiple_of(16);
        if self.spare_used > SPARE_SIZE {
            return None;
        }
        Some(Operand::new(start, number.size(), number))
    }
}

/// The [`Run`] that gives every lane the constant.
pub(super) fn filler(number: Number, lanes: usize) -> Run {
    match number.size() {
        1 => lanewise!(lanes, u8 => u8, |[], constant| constant),
        2 => lanewise!(lanes, u16 => u16, |[], constant| constant),
        4 => lanewise!(lanes, u32 => u32, |[], constant| constant),
        _ => lanewise!(lanes, i64 => i64, |[], constant| constant),
    }
}

/// The value of a source that is the same in every lane and in every run.
pub(super) fn constant_of(source: &Source) -> Option<i64> {
    match &source.origin {
        Origin::Constant(lanes) if **lanes == [lanes[0]; LANES] => Some(lanes[0]),
        _ => None,
    }
}

fn direct(source: &Source) -> Option<(usize, Region)> {
    match source.origin {
        Origin::Elements(Elements { start: Start::Checked(start), region }) => {
            Some((start, region))
        }
        _ => None,
    }
}
