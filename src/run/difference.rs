//! Where two results of one surface differ.

use std::fmt::{self, Display};

use super::Surface;
use super::shape::{Plane, PlaneKind};
use crate::text::counted;
use crate::wire::little_endian;

/// How many differing elements of a plane are kept with their values.
const KEPT: usize = 5;

/// The elements that differ in one plane. An element is a byte, a pixel or a pair of chroma samples.
///
/// Displays as a summary and an indented line for each of `first`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    plane: Plane,
    /// How many elements differ.
    pub count: usize,
    /// The top left corner of the smallest box around them. In a buffer, x is the offset.
    pub from: [usize; 2],
    /// The bottom right corner, which is included.
    pub to: [usize; 2],
    /// The largest distance between two samples.
    pub largest: u16,
    /// The first five.
    pub first: Vec<Mismatch>,
}

/// One element that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its column and row in its plane.
    pub position: [usize; 2],
    /// Its samples in the first kernel's result.
    pub value: Vec<u16>,
    /// Its samples in the other's.
    pub against: Vec<u16>,
}

/// One for each plane that differs. The surfaces have the same shape.
pub(super) fn differences(ours: &Surface, theirs: &Surface) -> Vec<Difference> {
    let planes = ours.shape().planes().into_iter();
    planes.filter_map(|plane| Difference::find(plane, ours, theirs)).collect()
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
    fn find(plane: Plane, ours: &Surface, theirs: &Surface) -> Option<Self> {
        let ours = &ours.bytes()[plane.start..][..plane.size()];
        let theirs = &theirs.bytes()[plane.start..][..plane.size()];
        if ours == theirs {
            return None;
        }
        let mut found =
            Self { plane, count: 0, from: [usize::MAX; 2], to: [0; 2], largest: 0, first: vec![] };
        let size = plane.element_size();
        let pairs = ours.chunks_exact(size).zip(theirs.chunks_exact(size));
        for (index, (ours, theirs)) in pairs.enumerate() {
            if ours != theirs {
                found.add([index % plane.width, index / plane.width], ours, theirs);
            }
        }
        Some(found)
    }

    fn add(&mut self, position: [usize; 2], ours: &[u8], theirs: &[u8]) {
        let size = self.plane.sample_size;
        self.count += 1;
        for axis in [0, 1] {
            self.from[axis] = self.from[axis].min(position[axis]);
            self.to[axis] = self.to[axis].max(position[axis]);
        }
        for (a, b) in samples(ours, size).zip(samples(theirs, size)) {
            self.largest = self.largest.max(a.abs_diff(b));
        }
        if self.first.len() < KEPT {
            let value = samples(ours, size).collect();
            let against = samples(theirs, size).collect();
            self.first.push(Mismatch { position, value, against });
        }
    }

    /// `pixels`, `luma`, `chroma` or `bytes`.
    pub fn plane(&self) -> &'static str {
        match self.plane.kind {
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

fn samples(element: &[u8], size: usize) -> impl Iterator<Item = u16> {
    element.chunks_exact(size).map(|sample| little_endian(sample) as u16)
}

fn spaced(samples: &[u16]) -> String {
    Vec::from_iter(samples.iter().map(u16::to_string)).join(" ")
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
