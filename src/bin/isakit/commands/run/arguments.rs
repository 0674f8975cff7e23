//! The value of each input: from the command line, from a file, or at random.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use isakit::run::{Argument, Parameter, ParameterKind, Surface};

use super::kernel::{LoadedKernel, takes};
use super::load::read;
use super::shape::Shape;
use super::syntax::{Assignment, Value};
use crate::text::some_of;

/// The bytes of all surfaces of a launch.
const MOST_BYTES: usize = 1 << 30;
/// An input with more elements than a GPU's registers hold gets one random number for all.
const MOST_RANDOM_NUMBERS: usize = 8192;

/// What every run of one command starts from.
pub struct Arguments {
    pub values: BTreeMap<usize, Argument>,
    pub seed: Option<u64>,
    /// The numbers that were picked at random, as `--arg` takes them.
    pub picked: BTreeMap<usize, String>,
}

impl Arguments {
    pub fn new(
        kernel: &LoadedKernel,
        given: &[Assignment<Value>],
        seed: Option<u64>,
    ) -> Result<Self> {
        let given = by_index(kernel, given)?;
        refuse_missing(kernel, &given, seed.is_some())?;
        refuse_too_large(&given)?;
        let mut arguments = Self { values: BTreeMap::new(), seed, picked: BTreeMap::new() };
        let mut streams = seed.map(Rng::with_seed);
        for (index, parameter) in kernel.program.parameters().iter().enumerate() {
            // Each input has its own stream, so that giving one a value leaves the others as they were.
            let random = streams.as_mut().map(Rng::fork);
            let value = match (given.get(&index), random) {
                (Some(value), random) => make(parameter, value, random),
                (None, Some(random)) if parameter.kind == ParameterKind::Value => {
                    let numbers = random_numbers(parameter, random);
                    arguments.picked.insert(index, numbers.clone());
                    make(parameter, &Value::Numbers(numbers), None)
                }
                (None, _) => continue,
            };
            let value = value.with_context(|| format!("input {}", kernel.input_name(index)))?;
            arguments.values.insert(index, value);
        }
        Ok(arguments)
    }

    /// The surfaces as they are before a run, with their inputs' indices.
    pub fn surfaces(&self) -> impl Iterator<Item = (usize, &Surface)> {
        self.values.iter().filter_map(|(&index, argument)| match argument {
            Argument::Surface(surface) => Some((index, surface)),
            _ => None,
        })
    }
}

type Given<'a> = BTreeMap<usize, &'a Value>;

fn by_index<'a>(kernel: &LoadedKernel, assignments: &'a [Assignment<Value>]) -> Result<Given<'a>> {
    let mut given = Given::new();
    for Assignment { input, value } in assignments {
        let index = kernel.input_index(input)?;
        let is_first = given.insert(index, value).is_none();
        ensure!(is_first, "input {} is given twice", kernel.input_name(index));
    }
    Ok(given)
}

/// Names all that is missing at once. A surface cannot be made up, since its shape is unknown.
fn refuse_missing(kernel: &LoadedKernel, given: &Given<'_>, has_seed: bool) -> Result<()> {
    let is_needed = |parameter: &Parameter| match parameter.kind {
        ParameterKind::Surface => true,
        ParameterKind::Value => !has_seed,
        _ => false,
    };
    let missing = kernel.program.parameters().iter().enumerate();
    let missing = missing.filter(|(index, it)| is_needed(it) && !given.contains_key(index));
    let missing = Vec::from_iter(
        missing.map(|(index, it)| format!("{} for input {}", takes(it), kernel.input_name(index))),
    );
    ensure!(
        missing.is_empty(),
        "{} needs {}; give each with --arg INPUT=VALUE",
        kernel.name,
        some_of(missing.iter())
    );
    Ok(())
}

fn refuse_too_large(given: &Given<'_>) -> Result<()> {
    let mut total = 0_u128;
    for value in given.values() {
        if let Value::Surface(shape, _) = value {
            total += shape.size()? as u128;
        }
    }
    let limit = MOST_BYTES >> 30;
    ensure!(
        total <= MOST_BYTES as u128,
        "the surfaces have {total} bytes, and the limit is {limit} GiB"
    );
    Ok(())
}

fn make(parameter: &Parameter, value: &Value, random: Option<Rng>) -> Result<Argument> {
    let (shape, bytes) = match value {
        Value::Numbers(_) if parameter.kind == ParameterKind::Surface => {
            bail!("it takes a surface, such as gray:64x32:in.raw or buffer:1024")
        }
        Value::Numbers(text) => return Ok(Argument::Bytes(parameter.parse(text)?)),
        Value::Surface(shape, _)
            if parameter.kind != ParameterKind::Surface
                && *shape != Shape::Buffer(parameter.size) =>
        {
            let (takes, size) = (takes(parameter), parameter.size);
            bail!("it takes {takes}, not a surface; to read its bytes, give buffer:{size}:PATH")
        }
        Value::Surface(shape, Some(path)) => (shape, read(*shape, path)?),
        Value::Surface(shape, None) => {
            let mut bytes = vec![0; shape.size()?];
            if let Some(mut random) = random {
                random.fill(&mut bytes);
            }
            (shape, bytes)
        }
    };
    Ok(match parameter.kind {
        ParameterKind::Surface => Argument::Surface(shape.with_bytes(bytes)?),
        _ => Argument::Bytes(bytes),
    })
}

/// Small numbers, since most inputs are sizes, offsets and counts. With large ones, a kernel would
/// write outside its surfaces or loop past its budget.
fn random_numbers(parameter: &Parameter, mut random: Rng) -> String {
    let count = Some(parameter.elements()).filter(|it| (1..=MOST_RANDOM_NUMBERS).contains(it));
    let divisor = if parameter.is_float() { 16.0 } else { 1.0 };
    let numbers = (0..count.unwrap_or(1)).map(|_| f32::from(random.u8(1..=32)) / divisor);
    Vec::from_iter(numbers.map(|number| number.to_string())).join(",")
}
