//! Where two results of one surface differ.

use std::fmt::{self, Display};

use super::shape::{Plane, PlaneKind};
use super::{Number, PixelFormat, Shape, Surface};
use crate::text::counted;
use crate::wire::little_endian;
use crate::{Error, Result};

/// How many differing elements of a plane are kept with their values.
const KEPT: usize = 5;

/// The elements that differ in one plane. An element is a buffer's, a pixel or a pair of chroma samples.
///
/// Displays as a summary and an indented line for each of `first`.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    plane: Plane,
    /// How many elements differ.
    pub count: usize,
    /// The top left corner of the smallest box around them. In a buffer, x is the offset.
    pub from: [usize; 2],
    /// The bottom right corner, which is included.
    pub to: [usize; 2],
    /// The largest distance between two samples.
    pub largest: Sample,
    /// The first five.
    pub first: Vec<Mismatch>,
}

/// One element that differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its column and row in its plane.
    pub position: [usize; 2],
    /// Its samples in the first kernel's result.
    pub value: Vec<Sample>,
    /// Its samples in the other's.
    pub against: Vec<Sample>,
}

/// One number of an element, or the distance between two.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Sample {
    /// Of a picture or a buffer whose elements are no floats.
    Integer(i128),
    /// A NaN is infinitely far from any number.
    Float(f64),
}

impl Sample {
    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    fn distance(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer((a - b).abs()),
            (Self::Float(a), Self::Float(b)) if a == b || a.is_nan() && b.is_nan() => {
                Self::Float(0.0)
            }
            // `min` turns a NaN into the other number.
            _ => Self::Float((self.to_f64() - other.to_f64()).abs().min(f64::INFINITY)),
        }
    }
}

impl Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) if f64::from(value as f32) == value => {
                write!(f, "{:?}", value as f32)
            }
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// Two results of one shape, and how closely they must agree.
pub(super) struct Results<'a> {
    pub ours: &'a Surface,
    pub theirs: &'a Surface,
    /// The type of a buffer's elements, if they are not bytes.
    pub unit: Option<Number>,
    pub tolerance: f64,
}

impl Results<'_> {
    /// One for each plane that differs.
    pub fn differences(&self) -> Vec<Difference> {
        let mut differences = Vec::new();
        for plane in self.planes() {
            let mut found = None;
            self.for_each_mismatch(plane, |position, ours, theirs| {
                found.get_or_insert_with(|| Difference::new(plane)).add(position, ours, theirs);
            });
            differences.extend(found);
        }
        differences
    }

    /// A gray picture that is white where luma, chroma or a pixel differs, and else black.
    pub fn picture(&self) -> Result<Surface> {
        let Shape::Picture(_, width, height) = self.ours.shape() else {
            return Err(Error::refused("a buffer is no picture"));
        };
        let mut picture = Surface::zeros(Shape::Picture(PixelFormat::Gray, width, height))?;
        for plane in self.planes() {
            let side = width as usize / plane.width;
            self.for_each_mismatch(plane, |[x, y], _, _| {
                for row in side * y..side * (y + 1) {
                    picture.bytes[row * width as usize + side * x..][..side].fill(u8::MAX);
                }
            });
        }
        Ok(picture)
    }

    /// A buffer that has no whole number of its units is compared as bytes, so that none is left out.
    fn planes(&self) -> Vec<Plane> {
        let mut planes = self.ours.shape().planes();
        if let (Some(unit), Shape::Buffer(size)) = (self.unit, self.ours.shape())
            && size.is_multiple_of(unit.size())
        {
            planes[0].number = unit;
            planes[0].width = size / unit.size();
        }
        planes
    }

    fn for_each_mismatch(&self, plane: Plane, mut visit: impl FnMut([usize; 2], &[u8], &[u8])) {
        let ours = &self.ours.bytes()[plane.start..][..plane.size()];
        let theirs = &self.theirs.bytes()[plane.start..][..plane.size()];
        if ours == theirs {
            return;
        }
        let size = plane.element_size();
        let step = if plane.kind == PlaneKind::Bytes { size } else { 1 };
        for (index, (ours, theirs)) in
            ours.chunks_exact(size).zip(theirs.chunks_exact(size)).enumerate()
        {
            if ours != theirs && !self.tolerates(plane, ours, theirs) {
                visit([index % plane.width * step, index / plane.width], ours, theirs);
            }
        }
    }

    /// Without a tolerance, even the bits of a zero or a NaN must be equal.
    fn tolerates(&self, plane: Plane, ours: &[u8], theirs: &[u8]) -> bool {
        self.tolerance > 0.0
            && distances(plane, ours, theirs).all(|distance| distance.to_f64() <= self.tolerance)
    }
}

/// How many bytes differ. Counting a short piece in one byte lets the CPU's vectors do it.
pub(super) fn changed_bytes(before: &[u8], after: &[u8]) -> usize {
    const PIECE: usize = 128;
    let mut changed = 0;
    for (before, after) in before.chunks(PIECE).zip(after.chunks(PIECE)) {
        let in_piece: u8 = before.iter().zip(after).map(|(a, b)| u8::from(a != b)).sum();
        changed += usize::from(in_piece);
    }
    changed
}

impl Difference {
    fn new(plane: Plane) -> Self {
        let largest = if plane.number.is_float() { Sample::Float(0.0) } else { Sample::Integer(0) };
        Self { plane, count: 0, from: [usize::MAX; 2], to: [0; 2], largest, first: Vec::new() }
    }

    fn add(&mut self, position: [usize; 2], ours: &[u8], theirs: &[u8]) {
        self.count += 1;
        for axis in [0, 1] {
            self.from[axis] = self.from[axis].min(position[axis]);
            self.to[axis] = self.to[axis].max(position[axis]);
        }
        for distance in distances(self.plane, ours, theirs) {
            if distance > self.largest {
                self.largest = distance;
            }
        }
        if self.first.len() < KEPT {
            let value = samples(ours, self.plane).collect();
            let against = samples(theirs, self.plane).collect();
            self.first.push(Mismatch { position, value, against });
        }
    }

    /// `pixels`, `luma`, `chroma`, `bytes` or `elements`.
    pub fn plane(&self) -> &'static str {
        match self.plane.kind {
            PlaneKind::Bytes if self.plane.element_size() > 1 => "elements",
            PlaneKind::Bytes => "bytes",
            PlaneKind::Pixels => "pixels",
            PlaneKind::Luma => "luma",
            PlaneKind::Chroma => "chroma",
        }
    }

    /// How many elements the plane has.
    pub fn total(&self) -> usize {
        self.plane.width * self.plane.height
    }

    fn noun(&self) -> &'static str {
        match self.plane.kind {
            PlaneKind::Bytes if self.plane.element_size() > 1 => "element",
            PlaneKind::Bytes => "byte",
            PlaneKind::Pixels => "pixel",
            PlaneKind::Luma => "luma sample",
            PlaneKind::Chroma => "chroma pair",
        }
    }

    fn place(&self, [x, y]: [usize; 2]) -> String {
        match self.plane.kind {
            PlaneKind::Bytes => format!("offset {x}"),
            _ => format!("{x},{y}"),
        }
    }
}

fn samples(element: &[u8], plane: Plane) -> impl Iterator<Item = Sample> {
    (0..plane.samples).map(move |channel| match plane.number {
        number if number.is_float() => Sample::Float(plane.sample(element, channel)),
        // A buffer's integers may have a sign, and more bits than a float.
        number if plane.kind == PlaneKind::Bytes => {
            Sample::Integer(number.integer(number.wrap(little_endian(element) as i64)))
        }
        _ => Sample::Integer(plane.sample(element, channel) as i128),
    })
}

fn distances(plane: Plane, ours: &[u8], theirs: &[u8]) -> impl Iterator<Item = Sample> {
    samples(ours, plane).zip(samples(theirs, plane)).map(|(a, b)| a.distance(b))
}

fn spaced(samples: &[Sample]) -> String {
    Vec::from_iter(samples.iter().map(Sample::to_string)).join(" ")
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, largest, .. } = *self;
        let total = counted(self.total(), self.noun());
        let verb = if count == 1 { "differs" } else { "differ" };
        write!(f, "{count} of {total} {verb} by up to {largest}")?;
        write!(f, ", from {} to {}", self.place(self.from), self.place(self.to))?;
        for Mismatch { position, value, against } in &self.first {
            let place = self.place(*position);
            write!(f, "\n    {place}: {} against {}", spaced(value), spaced(against))?;
        }
        if count > self.first.len() {
            write!(f, "\n    and {} more", count - self.first.len())?;
        }
        Ok(())
    }
}
