//! One loop over the lanes of an instruction.

use std::array;
use std::ops::Range;

use crate::run::number::{Number, first_lanes};
use crate::run::registers::Registers;

/// This many lanes go through the CPU's vectors together. Fewer go one by one.
pub(super) const CHUNK: usize = 8;

/// Returns whether the instruction can go on. If not, it has as yet changed only spare bytes.
pub(super) type Run = fn(&mut Registers, &Step) -> bool;

pub(super) struct Step {
    pub run: Run,
    pub constant: i64,
    pub sources: [Row; 3],
    pub target: Row,
    pub lanes: u32,
    /// That of its op.
    pub position: u32,
}

/// Evenly spaced elements in a thread's bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Row {
    pub start: u32,
    pub stride: u32,
}

impl Row {
    #[inline(always)]
    pub fn at(self, lane: usize) -> usize {
        self.start as usize + lane * self.stride as usize
    }
}

/// A row with the type of its elements.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub row: Row,
    pub number: Number,
}

impl Operand {
    pub fn new(start: usize, stride: usize, number: Number) -> Self {
        Self { row: Row { start: start as u32, stride: stride as u32 }, number }
    }

    pub fn size(self) -> usize {
        self.number.size()
    }

    pub fn is_contiguous(self) -> bool {
        self.row.stride as usize == self.size()
    }

    pub fn overlaps(self, other: Self, lanes: usize) -> bool {
        let own = self.span(lanes);
        let other = other.span(lanes);
        own.start < other.end && other.start < own.end
    }

    fn span(self, lanes: usize) -> Range<usize> {
        self.row.at(0)..self.row.at(lanes - 1) + self.size()
    }

    /// An element with the bytes behind it, which the spare bytes make sure of.
    #[inline(always)]
    pub fn get(self, bytes: &[u8], lane: usize) -> i64 {
        i64::read(&bytes[self.row.at(lane)..])
    }

    #[inline(always)]
    pub fn set(self, bytes: &mut [u8], lane: usize, value: i64) {
        let bytes = &mut bytes[self.row.at(lane)..];
        match self.size() {
            1 => u8::write(bytes, value),
            2 => u16::write(bytes, value),
            4 => u32::write(bytes, value),
            _ => i64::write(bytes, value),
        }
    }
}

/// A type in the registers. Lanes are written as `i64`, and the compiler narrows them again.
pub(super) trait Element {
    const SIZE: usize;

    fn read(bytes: &[u8]) -> i64;

    fn write(bytes: &mut [u8], lane: i64);
}

macro_rules! elements {
    ($($type:ty),*) => {$(
        impl Element for $type {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> i64 {
                Self::from_le_bytes(*bytes.first_chunk().expect("the row was checked")).into()
            }

            #[inline(always)]
            fn write(bytes: &mut [u8], lane: i64) {
                bytes[..Self::SIZE].copy_from_slice(&(lane as Self).to_le_bytes());
            }
        }
    )*};
}

elements!(u8, i8, u16, i16, u32, i32, i64);

/// `N` elements that lie `STRIDE` elements apart.
#[inline(always)]
pub(super) fn load<S: Element, const N: usize, const STRIDE: usize>(
    bytes: &[u8],
    start: usize,
) -> [i64; N] {
    let bytes = &bytes[start..start + ((N - 1) * STRIDE + 1) * S::SIZE];
    let mut lanes = [0; N];
    for (index, lane) in lanes.iter_mut().enumerate() {
        *lane = S::read(&bytes[index * STRIDE * S::SIZE..]);
    }
    lanes
}

#[inline(always)]
fn store<T: Element, const N: usize, const STRIDE: usize>(
    bytes: &mut [u8],
    start: usize,
    lanes: [i64; N],
) {
    let bytes = &mut bytes[start..start + ((N - 1) * STRIDE + 1) * T::SIZE];
    for (index, &lane) in lanes.iter().enumerate() {
        T::write(&mut bytes[index * STRIDE * T::SIZE..], lane);
    }
}

/// Computes `N` lanes at a time. Their elements are neighbours, so a stride of 0 repeats `N`.
#[inline(always)]
pub(super) fn map<S: Element, T: Element, const N: usize, const SOURCES: usize>(
    registers: &mut Registers,
    step: &Step,
    compute: impl Fn([i64; SOURCES], i64) -> i64,
) -> bool {
    let bytes = &mut registers.bytes[..];
    let mut first = 0;
    while first < step.lanes as usize {
        let mut sources = [[0; N]; SOURCES];
        for (lanes, row) in sources.iter_mut().zip(step.sources) {
            *lanes = load::<S, N, 1>(bytes, row.at(first));
        }
        let mut results = [0; N];
        for (lane, result) in results.iter_mut().enumerate() {
            *result = compute(array::from_fn(|index| sources[index][lane]), step.constant);
        }
        store::<T, N, 1>(bytes, step.target.at(first), results);
        first += N;
    }
    true
}

/// The [`Run`] that gives each of `$lanes` what `$compute` makes of its sources and the constant.
macro_rules! lanewise {
    ($lanes:expr, $from:ty => $to:ty, $compute:expr) => {{
        use $crate::run::shortcut::step::{CHUNK, Run, map};
        let run: Run = if $lanes >= CHUNK {
            |registers, step| map::<$from, $to, CHUNK, _>(registers, step, $compute)
        } else {
            |registers, step| map::<$from, $to, 1, _>(registers, step, $compute)
        };
        run
    }};
}

pub(super) use lanewise;

/// The [`Run`] that copies integers, and cuts or extends them.
pub(super) fn converter(from: Operand, to: Operand, lanes: usize) -> Run {
    use Number::{I8, I16, I32};
    let choose = match (from.size().min(to.size()), to.size(), from.number) {
        (1, 1, _) => by_strides::<u8, u8>,
        (1, 2, I8) => by_strides::<i8, u16>,
        (1, 2, _) => by_strides::<u8, u16>,
        (1, 4, I8) => by_strides::<i8, u32>,
        (1, 4, _) => by_strides::<u8, u32>,
        (1, _, I8) => by_strides::<i8, i64>,
        (1, _, _) => by_strides::<u8, i64>,
        (2, 2, _) => by_strides::<u16, u16>,
        (2, 4, I16) => by_strides::<i16, u32>,
        (2, 4, _) => by_strides::<u16, u32>,
        (2, _, I16) => by_strides::<i16, i64>,
        (2, _, _) => by_strides::<u16, i64>,
        (4, 4, _) => by_strides::<u32, u32>,
        (4, _, I32) => by_strides::<i32, i64>,
        (4, _, _) => by_strides::<u32, i64>,
        _ => by_strides::<i64, i64>,
    };
    choose(from.row.stride as usize, to.row.stride as usize, lanes)
}

fn by_strides<S: Element, T: Element>(from: usize, to: usize, lanes: usize) -> Run {
    if lanes < CHUNK || !from.is_multiple_of(S::SIZE) || !to.is_multiple_of(T::SIZE) {
        return convert::<S, T, 1, 1, 1>;
    }
    match (from / S::SIZE, to / T::SIZE) {
        (0, 1) => convert::<S, T, CHUNK, 0, 1>,
        (1, 1) => convert::<S, T, CHUNK, 1, 1>,
        (2, 1) => convert::<S, T, CHUNK, 2, 1>,
        (4, 1) => convert::<S, T, CHUNK, 4, 1>,
        (1, 2) => convert::<S, T, CHUNK, 1, 2>,
        (2, 2) => convert::<S, T, CHUNK, 2, 2>,
        (1, 4) => convert::<S, T, CHUNK, 1, 4>,
        _ => convert::<S, T, 1, 1, 1>,
    }
}

fn convert<S: Element, T: Element, const N: usize, const FROM: usize, const TO: usize>(
    registers: &mut Registers,
    step: &Step,
) -> bool {
    let bytes = &mut registers.bytes[..];
    let mut first = 0;
    while first < step.lanes as usize {
        let lanes = load::<S, N, FROM>(bytes, step.sources[0].at(first));
        store::<T, N, TO>(bytes, step.target.at(first), lanes);
        first += N;
    }
    true
}

/// The constant of the two steps below.
pub(super) fn flag_constant(index: usize, first_bit: u32) -> i64 {
    32 * index as i64 + i64::from(first_bit)
}

/// Gives a flag the low bit of each word.
pub(super) fn pack_flag(registers: &mut Registers, step: &Step) -> bool {
    let lanes = step.lanes as usize;
    let mut bits = 0;
    for lane in 0..lanes {
        bits |= u32::from(registers.bytes[step.sources[0].at(lane)] & 1) << lane;
    }
    let first_bit = step.constant % 32;
    let flag = &mut registers.flags[step.constant as usize / 32];
    *flag = *flag & !(first_lanes(lanes) << first_bit) | bits << first_bit;
    true
}

/// Gives each word all ones or zeros, by its bit of a flag.
pub(super) fn unpack_flag(registers: &mut Registers, step: &Step) -> bool {
    let bits = registers.flags[step.constant as usize / 32] >> (step.constant % 32);
    let words = &mut registers.bytes[step.target.at(0)..step.target.at(step.lanes as usize)];
    for (lane, word) in words.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        *word = (bits >> lane & 1).wrapping_neg().to_le_bytes();
    }
    true
}
