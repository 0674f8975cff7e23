//! How a sampler is set up: by its kernel, or by the launch.

use std::str::FromStr;

use super::interface::Filter;
use crate::{Error, Result, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sampler {
    pub filter: Filter,
    pub edge: Edge,
    /// Whether a picture reaches from 0 to 1. If not, coordinates count pixels.
    pub is_normalised: bool,
}

/// What lies outside a picture. The numbers are those that Intel's driver tells the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    /// OpenCL leaves it open, and the driver sets the GPU up for a border.
    None = 0,
    Border = 1,
    Clamp = 2,
    Repeat = 3,
    Mirror = 4,
}

const EDGES: [(&str, Edge); 5] = [
    ("none", Edge::None),
    ("clamp_border", Edge::Border),
    ("clamp_edge", Edge::Clamp),
    ("repeat", Edge::Repeat),
    ("mirror", Edge::Mirror),
];

impl Sampler {
    /// As bytes, it is three words. The code may read the first two.
    pub const SIZE: usize = 12;
    #[cfg(feature = "file")]
    pub const EDGE_OFFSET: usize = 0;
    #[cfg(feature = "file")]
    pub const NORMALISED_OFFSET: usize = 4;

    /// A message has four bits to name one.
    #[cfg(feature = "file")]
    pub const MOST: usize = 16;

    #[cfg(feature = "file")]
    pub fn index(index: u32) -> Option<usize> {
        Some(index as usize).filter(|&index| index < Self::MOST)
    }

    pub fn words(self) -> [u32; 3] {
        let filter = if self.filter == Filter::Nearest { 1 } else { 2 };
        [self.edge as u32, 8 * u32::from(self.is_normalised), filter]
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.words().map(u32::to_le_bytes).concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[[edge, ..], [normalised, ..], [filter, ..]] = bytes.as_chunks::<4>().0 else {
            return None;
        };
        let &(_, edge) = EDGES.get(usize::from(edge))?;
        let filter = match filter {
            1 => Filter::Nearest,
            2 => Filter::Bilinear,
            _ => return None,
        };
        Some(Self { filter, edge, is_normalised: normalised != 0 })
    }
}

impl From<Filter> for Sampler {
    /// As the media driver sets one up.
    fn from(filter: Filter) -> Self {
        Self { filter, edge: Edge::Clamp, is_normalised: true }
    }
}

impl FromStr for Sampler {
    type Err = Error;

    /// Reads the words of a zebin, such as `linear,repeat,normalized`, in any order and letter case.
    fn from_str(text: &str) -> Result<Self> {
        let mut filters = Vec::new();
        let mut edges = Vec::new();
        let mut is_normalised = false;
        let mut is_known = true;
        for word in text.split(',') {
            match word.trim().to_ascii_lowercase().as_str() {
                "nearest" => filters.push(Filter::Nearest),
                "linear" => filters.push(Filter::Bilinear),
                "normalized" | "normalised" => is_normalised = true,
                word => match EDGES.iter().find(|(name, _)| *name == word) {
                    Some(&(_, edge)) => edges.push(edge),
                    None => is_known = false,
                },
            }
        }
        match (&filters[..], &edges[..]) {
            (&[filter], &[edge]) if is_known => Ok(Self { filter, edge, is_normalised }),
            _ => Err(Error::refused(format!(
                "`{}` is no sampler, such as `linear,repeat,normalized`: that is nearest or linear; \
                 none, clamp_border, clamp_edge, repeat or mirror; and perhaps normalized",
                printable(text)
            ))),
        }
    }
}

impl Edge {
    /// The pixel that stands for `pixel` in a row of `count`. It is outside only for a border.
    pub fn wrap(self, pixel: i64, count: i64) -> i64 {
        match self {
            Self::None | Self::Border => pixel,
            Self::Clamp => pixel.clamp(0, count - 1),
            Self::Repeat => pixel.rem_euclid(count),
            Self::Mirror => {
                let there_and_back = pixel.rem_euclid(2 * count);
                there_and_back.min(2 * count - 1 - there_and_back)
            }
        }
    }
}
