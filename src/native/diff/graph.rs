//! The steps of one version as a graph, with hashes that tell like steps apart by their neighbours.

use std::collections::HashMap;

use super::accesses::Slot;
use super::code::{Code, Shape};
use super::values::{Origin, Values};

/// How many steps away the hashes look, short of looking all the way.
pub(super) const DEEPEST: usize = 6;
/// The depth of the hashes that look all the way.
pub(super) const WHOLE: usize = DEEPEST + 1;

/// A step that another reads from or is read by, and a number for the operand that does the reading.
pub(super) type Link = (usize, u64);

pub(super) struct Graph {
    /// Equal for equal shapes, in both versions.
    pub shapes: Vec<u64>,
    pub writers: Vec<Vec<Link>>,
    pub readers: Vec<Vec<Link>>,
    /// For each depth, a hash of each step with what it is computed from.
    pub ancestry: Vec<Vec<u64>>,
    /// The same, with what is computed from it.
    pub posterity: Vec<Vec<u64>>,
}

impl Graph {
    /// `numbers` gives each shape its number.
    pub fn new<'a>(
        code: &Code<'a>,
        values: &Values,
        keeps_registers: bool,
        numbers: &mut HashMap<Shape<'a>, u64>,
    ) -> Self {
        let count = code.steps.len();
        let mut shapes = Vec::new();
        let mut seeds = Vec::new();
        let mut writers = vec![Vec::new(); count];
        let mut readers = vec![Vec::new(); count];
        for (step, inputs) in values.inputs.iter().enumerate() {
            let next = numbers.len() as u64;
            let shape = *numbers.entry(code.shape(step, keeps_registers)).or_insert(next);
            let mut seed = mix(shape, 0);
            for input in inputs {
                let operand = mix(number(input.slot), input.start as u64);
                match input.origin {
                    Origin::Step { step: writer, .. } => {
                        writers[step].push((writer, operand));
                        readers[writer].push((step, operand));
                    }
                    Origin::Entry { number, start, .. } => {
                        seed = seed.wrapping_add(mix(operand, mix(number.into(), start.into())));
                    }
                }
            }
            shapes.push(shape);
            seeds.push(seed);
        }
        let ancestry = hashes(&shapes, &seeds, &writers, 0..count);
        let posterity = hashes(&shapes, &shapes, &readers, (0..count).rev());
        Self { shapes, writers, readers, ancestry, posterity }
    }
}

/// The hashes for each depth. In `order`, a step comes after all that it links to, loops aside.
fn hashes(
    shapes: &[u64],
    seeds: &[u64],
    links: &[Vec<Link>],
    order: impl Iterator<Item = usize>,
) -> Vec<Vec<u64>> {
    let mut depths = vec![shapes.to_vec()];
    for depth in 0..DEEPEST {
        let steps = seeds.iter().zip(links);
        depths.push(steps.map(|(&seed, links)| hash(seed, links, &depths[depth])).collect());
    }
    let mut whole = shapes.to_vec();
    for step in order {
        whole[step] = hash(seeds[step], &links[step], &whole);
    }
    depths.push(whole);
    depths
}

/// A sum, since the order of the links depends on registers.
fn hash(seed: u64, links: &[Link], hashes: &[u64]) -> u64 {
    let links = links.iter().map(|&(step, operand)| mix(hashes[step], operand));
    mix(seed, links.fold(0, u64::wrapping_add))
}

fn number(slot: Slot) -> u64 {
    match slot {
        Slot::Source(index) => index.into(),
        Slot::Target(index) => 8 + u64::from(index),
        Slot::Destination => 10,
        Slot::Flag => 11,
        Slot::Address => 12,
        Slot::Descriptor => 13,
        Slot::Implicit(file) => 32 + file as u64,
        Slot::Kept(file) => 64 + file as u64,
    }
}

/// A collision can only spoil a guess: every pair is checked afterwards.
pub(super) fn mix(first: u64, second: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let sum = (first ^ ODD).wrapping_mul(ODD).rotate_left(32).wrapping_add(second);
    (sum ^ sum >> 29).wrapping_mul(ODD).rotate_left(27)
}
