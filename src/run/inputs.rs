//! The value of each input: as a person gives it, or at random.

use std::borrow::Cow;
use std::collections::BTreeMap;

use fastrand::Rng;

use super::fault::in_context;
use super::{Argument, Launch, Parameter, ParameterKind, Program, Shape, Surface};
use crate::text::{counted, some_of};
use crate::{Error, Result};

/// An input with more elements than a GPU's registers hold gets one random number for all.
const MOST_RANDOM_NUMBERS: usize = 8192;

/// A value as a person gives it. Only the input's type can say what it means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// A list such as `1,-2,0x10`. A single number stands for every element.
    Numbers(String),
    /// A surface of zeros, or of random bytes if the launch has a [seed](Launch::seed).
    Blank(Shape),
    /// A surface with its content. An input that takes numbers gets the bytes of a buffer.
    Surface(Surface),
    /// This many bytes of local memory.
    Local(usize),
}

impl Launch {
    /// Gives `value` to the input of `program` at `index`, which must not have one yet.
    pub fn give(&mut self, program: &Program, index: usize, value: Value) -> Result<()> {
        let parameter = program.parameter(index)?;
        let input = format!("input {}", program.input_name(index));
        if self.arguments.contains_key(&index) {
            return Err(Error::refused(format!("{input} is given twice")));
        }
        let argument = self.argument(parameter, index, value);
        self.set(index, argument.map_err(|error| in_context(error, input))?);
        Ok(())
    }

    /// Picks random numbers for the inputs that lack them, if the launch has a [seed](Self::seed),
    /// and returns them by index. The error names all inputs that are still without a value.
    pub fn complete(&mut self, program: &Program) -> Result<BTreeMap<usize, String>> {
        self.give_variables(program);
        let mut picked = BTreeMap::new();
        let mut missing = Vec::new();
        for (index, parameter) in program.parameters.iter().enumerate() {
            if !parameter.is_required || self.arguments.contains_key(&index) {
                continue;
            }
            match self.stream(index) {
                // A surface cannot be made up, since its shape is unknown.
                Some(random) if parameter.takes_numbers() => {
                    let numbers = random_numbers(parameter, random);
                    self.set(index, Argument::Bytes(parameter.parse(&numbers)?));
                    picked.insert(index, numbers);
                }
                _ => {
                    let input = program.input_name(index);
                    missing.push(format!("{} for input {input}", parameter.takes()));
                }
            }
        }
        if !missing.is_empty() {
            let message = format!("{} needs {}", program.name, some_of(missing.iter()));
            return Err(Error::not_found(message));
        }
        Ok(picked)
    }

    /// Gives the variables of `program` their first values, if they have no others.
    pub(super) fn give_variables(&mut self, program: &Program) {
        if let Some((index, values)) = program.variables() {
            self.arguments.entry(index).or_insert_with(|| Argument::Surface(values.clone()));
        }
    }

    /// The same on a copy, if one is needed.
    pub(super) fn with_variables(&self, program: &Program) -> Cow<'_, Self> {
        let mut launch = Cow::Borrowed(self);
        if program.variables().is_some_and(|(index, _)| !self.arguments.contains_key(&index)) {
            launch.to_mut().give_variables(program);
        }
        launch
    }

    /// Each input has its own stream, so that giving one a value leaves the others as they were.
    fn stream(&self, index: usize) -> Option<Rng> {
        let mut streams = Rng::with_seed(self.seed?);
        std::iter::repeat_with(|| streams.fork()).nth(index)
    }

    fn argument(&self, parameter: &Parameter, index: usize, value: Value) -> Result<Argument> {
        let takes_surface = parameter.kind == ParameterKind::Surface;
        let surface = match value {
            Value::Local(size) if parameter.kind == ParameterKind::Local => {
                return Ok(Argument::Local(size));
            }
            Value::Local(_) => {
                return Err(Error::refused(format!(
                    "it takes {}, not local memory",
                    parameter.takes()
                )));
            }
            _ if parameter.kind == ParameterKind::Local => {
                return Err(Error::refused("it takes a size of local memory"));
            }
            Value::Numbers(_) if takes_surface => {
                return Err(Error::refused("it takes a surface, not a number"));
            }
            Value::Numbers(text) => return parameter.parse(&text).map(Argument::Bytes),
            Value::Blank(shape) => self.blank(shape, index)?,
            Value::Surface(surface) => surface,
        };
        if takes_surface {
            return Ok(Argument::Surface(surface));
        }
        if surface.shape() != Shape::Buffer(parameter.size) {
            return Err(Error::refused(format!("it takes {}, not a surface", parameter.takes())));
        }
        Ok(Argument::Bytes(surface.bytes))
    }

    fn blank(&self, shape: Shape, index: usize) -> Result<Surface> {
        let others = self.surfaces().map(|(_, surface)| surface.shape());
        Shape::check_total(others.chain([shape]))?;
        let mut surface = Surface::zeros(shape)?;
        if let Some(mut random) = self.stream(index) {
            random.fill(&mut surface.bytes);
        }
        Ok(surface)
    }
}

impl Program {
    /// The input that holds its global variables, with their first values.
    pub(super) fn variables(&self) -> Option<(usize, &Surface)> {
        let mut parameters = self.parameters.iter().enumerate();
        parameters.find_map(|(index, parameter)| Some((index, parameter.content.as_ref()?)))
    }

    pub(super) fn parameter(&self, index: usize) -> Result<&Parameter> {
        self.parameters.get(index).ok_or_else(|| {
            let inputs = counted(self.parameters.len(), "input");
            Error::not_found(format!("there is no input {index}: the kernel has {inputs}"))
        })
    }
}

/// Small numbers, since most inputs are sizes, offsets and counts. With large ones, a kernel would
/// write outside its surfaces or loop past its budget.
fn random_numbers(parameter: &Parameter, mut random: Rng) -> String {
    let count = match parameter.elements() {
        count @ 1..=MOST_RANDOM_NUMBERS => count,
        _ => 1,
    };
    let divisor = if parameter.element.is_float() { 16.0 } else { 1.0 };
    let numbers = (0..count).map(|_| f32::from(random.u8(1..=32)) / divisor);
    Vec::from_iter(numbers.map(|number| number.to_string())).join(",")
}
