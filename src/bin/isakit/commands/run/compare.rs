//! Where two results of one surface differ.

use std::fmt::{self, Display};

use isakit::run::Surface;
use serde_json::{Value, json};

use super::shape::{Plane, Shape};
use crate::text::counted;

/// How many differing elements of a plane are shown with their values.
const SHOWN: usize = 5;

/// The elements that differ in one plane.
pub struct Difference {
    plane: Plane,
    is_buffer: bool,
    count: usize,
    /// The corners of the smallest box around them, both included.
    from: [usize; 2],
    to: [usize; 2],
    /// The largest distance between two samples.
    largest: u16,
    first: Vec<Element>,
}

struct Element {
    position: [usize; 2],
    ours: Vec<u16>,
    theirs: Vec<u16>,
}

/// One for each plane that differs. The surfaces have the same shape.
pub fn differences(ours: &Surface, theirs: &Surface) -> Vec<Difference> {
    if ours == theirs {
        return Vec::new();
    }
    let planes = Shape::of(ours).planes().into_iter();
    planes.map(|plane| Difference::new(plane, ours, theirs)).filter(|it| it.count > 0).collect()
}

impl Difference {
    fn new(plane: Plane, ours: &Surface, theirs: &Surface) -> Self {
        let Plane { start, width, height, samples, sample_size, .. } = plane;
        let mut found = Self {
            plane,
            is_buffer: ours.shape().is_none(),
            count: 0,
            from: [usize::MAX; 2],
            to: [0; 2],
            largest: 0,
            first: Vec::new(),
        };
        let [ours, theirs] = [ours, theirs].map(|surface| {
            surface.bytes()[start..].chunks_exact(samples * sample_size).take(width * height)
        });
        for (index, (ours, theirs)) in ours.zip(theirs).enumerate() {
            if ours != theirs {
                found.add([index % width, index / width], ours, theirs);
            }
        }
        found
    }

    fn add(&mut self, position: [usize; 2], ours: &[u8], theirs: &[u8]) {
        let [ours, theirs] = [ours, theirs].map(|element| {
            let value = |bytes: &[u8]| bytes.iter().rfold(0, |high, &it| high << 8 | u16::from(it));
            element.chunks_exact(self.plane.sample_size).map(value)
        });
        self.count += 1;
        self.from = [0, 1].map(|axis| self.from[axis].min(position[axis]));
        self.to = [0, 1].map(|axis| self.to[axis].max(position[axis]));
        let distances = ours.clone().zip(theirs.clone()).map(|(a, b)| a.abs_diff(b));
        self.largest = distances.fold(self.largest, u16::max);
        if self.first.len() < SHOWN {
            self.first.push(Element { position, ours: ours.collect(), theirs: theirs.collect() });
        }
    }

    pub fn to_json(&self) -> Value {
        let first = self.first.iter().map(|Element { position: [x, y], ours, theirs }| {
            json!({"x": x, "y": y, "value": ours, "against": theirs})
        });
        let ([left, top], [right, bottom]) = (self.from, self.to);
        json!({
            "plane": self.plane.name,
            "count": self.count,
            "total": self.plane.width * self.plane.height,
            "box": {"left": left, "top": top, "right": right, "bottom": bottom},
            "largest": self.largest,
            "first": Vec::from_iter(first),
        })
    }

    fn place(&self, [x, y]: [usize; 2]) -> String {
        if self.is_buffer { format!("offset {x}") } else { format!("{x},{y}") }
    }
}

/// Indented lines, to stand under the surface's name.
impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, largest, .. } = self;
        let total = counted(self.plane.width * self.plane.height, self.plane.noun);
        let verb = if *count == 1 { "differs" } else { "differ" };
        let (from, to) = (self.place(self.from), self.place(self.to));
        writeln!(f, "  {count} of {total} {verb} by up to {largest}, from {from} to {to}")?;
        for Element { position, ours, theirs } in &self.first {
            let [ours, theirs] =
                [ours, theirs].map(|it| Vec::from_iter(it.iter().map(u16::to_string)).join(" "));
            writeln!(f, "    {}: {ours} against {theirs}", self.place(*position))?;
        }
        match count - self.first.len() {
            0 => Ok(()),
            more => writeln!(f, "    and {more} more"),
        }
    }
}
