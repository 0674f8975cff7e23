//! A kernel's inputs, and numbers for them.

use super::interface::Channels;
use super::layout::Preload;
use super::number::Number;
use super::op::Pointer;
use super::registers::Registers;
use super::sampler::Sampler;
use super::shape::{Plane, PlaneKind};
use super::surface::Surface;
use crate::text::counted;
use crate::{Error, Name, Result, limits, parse_integer, printable};

/// One input of a kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, which may be empty.
    pub name: Name,
    /// What it takes.
    pub kind: ParameterKind,
    /// Its size in bytes.
    pub size: usize,
    /// The type of a value's elements.
    pub element: Number,
    /// What an implicit input stands for, such as `local_id`. Two kernels' are paired by it.
    pub(super) role: String,
    /// Whether a launch must give it a value.
    pub(super) is_required: bool,
    /// What it holds if it is given no value.
    pub(super) preloads: Vec<Preload>,
    /// Where the code finds it.
    pub(super) places: Vec<(Aspect, Pointer)>,
    /// A surface's binding index, if the code counts on one.
    pub(super) binding: Option<u32>,
    /// The type of a buffer's elements, if the kernel says it.
    pub unit: Option<Number>,
    /// What the code makes of a picture's samples, if it is known to take a picture.
    pub(super) channels: Option<Channels>,
    /// Whether the code takes even a picture as plain bytes.
    pub(super) is_buffer: bool,
    /// The bytes of local memory that the code skips by itself, before it counts this offset.
    pub(super) local_base: usize,
    /// For the program's variables, what they hold if they are given no value.
    pub(super) content: Option<Surface>,
}

/// What the code is told of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "file"), expect(dead_code, reason = "only zebins ask about pictures"))]
pub(super) enum Aspect {
    /// From this byte on: its numbers, its binding index, or the offset of its local memory.
    Bytes(usize),
    /// The pixels of a picture's row, or the bytes of a buffer.
    Width,
    Height,
    /// OpenCL's number for a picture's channels.
    ChannelOrder,
    /// Its number for the type of their samples.
    ChannelType,
}

/// What a [`Parameter`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterKind {
    /// Numbers.
    Value,
    /// A picture or a buffer.
    Surface,
    /// What a driver fills in. The launch gives a group's size, the number of groups and a
    /// thread's place in its group. Any other needs numbers if the code uses it.
    Implicit,
    /// A size of local memory.
    Local,
    /// A sampler, which is given as words, such as `linear,repeat,normalized`.
    Sampler,
}

impl ParameterKind {
    /// A stable name for scripts, such as `surface`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Surface => "surface",
            Self::Implicit => "implicit",
            Self::Local => "local",
            Self::Sampler => "sampler",
        }
    }
}

impl Parameter {
    pub(super) fn new(name: &[u8], kind: ParameterKind, size: usize, element: Number) -> Self {
        Self {
            name: Name::from(name[..name.len().min(limits::RUN_NAME)].to_vec()),
            kind,
            size,
            element,
            role: String::new(),
            is_required: kind != ParameterKind::Implicit,
            preloads: Vec::new(),
            places: Vec::new(),
            binding: None,
            unit: None,
            channels: None,
            is_buffer: false,
            local_base: 0,
            content: None,
        }
    }

    /// How many elements it has.
    pub fn elements(&self) -> usize {
        self.size / self.element.size()
    }

    /// What a person must give for it, such as `2 numbers of type uw`.
    pub fn takes(&self) -> String {
        match self.kind {
            ParameterKind::Surface if self.content.is_some() => "nothing, or a buffer".to_owned(),
            ParameterKind::Surface => match (self.unit, self.channels) {
                (Some(unit), _) => format!("a buffer of type {unit}"),
                (_, Some(Channels::Unsigned)) => "a picture of unsigned integers".to_owned(),
                (_, Some(Channels::Signed)) => "a picture of signed integers".to_owned(),
                (_, Some(Channels::Normalised)) => "a picture".to_owned(),
                _ if self.is_buffer => "a buffer".to_owned(),
                _ => "a surface".to_owned(),
            },
            ParameterKind::Sampler => "a sampler, such as linear,repeat,normalized".to_owned(),
            ParameterKind::Local => "a size of local memory".to_owned(),
            _ if self.is_required || self.kind == ParameterKind::Value => {
                format!("{} of type {}", counted(self.elements(), "number"), self.element)
            }
            _ => format!("nothing ({})", self.role),
        }
    }

    pub(super) fn takes_numbers(&self) -> bool {
        matches!(self.kind, ParameterKind::Value | ParameterKind::Implicit)
    }

    /// Whether the code can use a surface that starts with `plane`.
    pub(super) fn suits(&self, plane: Plane) -> bool {
        match self.channels {
            Some(_) if plane.kind == PlaneKind::Bytes => false,
            Some(Channels::Unsigned | Channels::Signed) => !plane.number.is_float(),
            _ => true,
        }
    }

    /// Integers are passed as their bits, so their sign does not matter.
    pub(super) fn takes_same_as(&self, other: &Self) -> bool {
        let has_floats = self.element.is_float() || other.element.is_float();
        self.kind == other.kind
            && self.size == other.size
            && self.elements() == other.elements()
            && (!has_floats || self.element == other.element)
    }

    /// The bytes for a list such as `1,-2,0x10`. A single number stands for every element.
    pub fn parse(&self, text: &str) -> Result<Vec<u8>> {
        if self.kind == ParameterKind::Sampler {
            return text.parse().map(Sampler::to_bytes);
        }
        let elements = self.elements();
        let lanes: Vec<i64> =
            text.split(',').map(|word| self.parse_element(word.trim())).collect::<Result<_>>()?;
        if lanes.len() != 1 && lanes.len() != elements {
            let message = format!("it takes {}, not {}", counted(elements, "number"), lanes.len());
            return Err(Error::does_not_fit(message));
        }
        let mut bytes = Vec::with_capacity(self.size);
        for lane in lanes.into_iter().cycle().take(elements) {
            bytes.extend_from_slice(&lane.to_le_bytes()[..self.element.size()]);
        }
        Ok(bytes)
    }

    fn parse_element(&self, word: &str) -> Result<i64> {
        let number = self.element;
        let parse = if number.is_float() { parse_float } else { parse_whole };
        parse(word, number).ok_or_else(|| {
            Error::refused(format!(
                "`{}` is not a number of the type {number}: those are {}",
                printable(word),
                range_of(number)
            ))
        })
    }

    pub(super) fn store(&self, value: &[u8], registers: &mut Registers) {
        let value = &value[..value.len().min(self.size)];
        for &(aspect, pointer) in &self.places {
            // A field may be wider than an offset in local memory.
            if self.kind == ParameterKind::Local {
                registers.preload(pointer, &[0; 8]);
            }
            if let Aspect::Bytes(from) = aspect {
                registers.preload(pointer, value.get(from..).unwrap_or_default());
            }
        }
    }

    /// Tells the code what it asks about its surface.
    pub(super) fn describe(&self, plane: Plane, registers: &mut Registers) {
        for &(aspect, pointer) in &self.places {
            let answer = match aspect {
                Aspect::Bytes(_) => continue,
                Aspect::Width => plane.width,
                Aspect::Height => plane.height,
                Aspect::ChannelOrder => plane.channel_order(),
                Aspect::ChannelType => {
                    plane.channel_type(self.channels.unwrap_or(Channels::Normalised))
                }
            };
            registers.preload(pointer, &(answer as u64).to_le_bytes());
        }
    }
}

fn range_of(number: Number) -> String {
    if number.is_float() {
        return format!("decimal, up to about ±{:.2e}", number.largest_finite());
    }
    format!("whole, from {} to {}", number.clamp(i128::MIN), number.clamp(i128::MAX))
}

fn parse_float(word: &str, number: Number) -> Option<i64> {
    let value: f64 = word.replace('_', "").parse().ok()?;
    let lane = number.lane_of_float(value);
    (number.float(lane).is_finite() == value.is_finite()).then_some(lane)
}

/// A hexadecimal number without a sign gives the bits, so `0xffff` is -1 for a `w`.
fn parse_whole(word: &str, number: Number) -> Option<i64> {
    let magnitude: i128 = parse_integer(word.strip_prefix(['-', '+']).unwrap_or(word))?;
    let value = if word.starts_with('-') { -magnitude } else { magnitude };
    let is_bits = word.starts_with("0x") || word.starts_with("0X");
    let fits = if is_bits { value >> number.bits() == 0 } else { number.clamp(value) == value };
    fits.then_some(value as i64)
}
