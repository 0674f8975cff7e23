//! The values of the flags, as far as they can be read without the kernel.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use isakit::run::{Number, PixelFormat, Shape, ThreadId};

const TIMES: &[char] = &['x', 'X', '×'];

/// `INPUT=...`
#[derive(Clone)]
pub struct Assignment<T> {
    pub input: String,
    pub value: T,
}

#[derive(Clone)]
pub enum Given {
    /// Only the input's type can say what these mean.
    Numbers(String),
    Surface(Shape, Option<PathBuf>),
    /// This many bytes of local memory.
    Local(usize),
}

impl Given {
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Self::Numbers(_) | Self::Local(_) => None,
            Self::Surface(shape, _) => Some(*shape),
        }
    }
}

/// `WxH`. The numbers are decimal, since `0x10` would have two meanings.
pub fn size(text: &str) -> Result<[u32; 2]> {
    let size = pair(text, TIMES).context("expected a size such as 16x8")?;
    ensure!(!size.contains(&0), "a size is at least 1x1");
    Ok(size)
}

/// The work items along each axis.
#[derive(Clone)]
pub struct Sides(pub Vec<u32>);

/// `X[xY[xZ]]`
pub fn sides(text: &str) -> Result<Sides> {
    let sides = text.split(TIMES).map(|side| side.trim().parse().ok().filter(|&side| side > 0));
    let sides = Option::<Vec<u32>>::from_iter(sides).filter(|sides| sides.len() <= 3);
    sides.map(Sides).context("expected one to three sides of at least 1, such as 128 or 16x2")
}

pub fn tolerance(text: &str) -> Result<f64> {
    let tolerance = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    tolerance.context("expected a number of at least 0, such as 1 or 0.001")
}

/// `INPUT=TYPE`
pub fn unit(text: &str) -> Result<Assignment<Number>> {
    let (input, unit) = split(text).context("expected INPUT=TYPE, such as 0=uw")?;
    Ok(Assignment { input, value: unit.parse()? })
}

/// `X,Y`
pub fn thread(text: &str) -> Result<ThreadId> {
    let [x, y] = pair(text, &[',']).context("expected a thread's column and row, such as 0,0")?;
    Ok(ThreadId { x, y })
}

fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// `INPUT=VALUE`
pub fn argument(text: &str) -> Result<Assignment<Given>> {
    let (input, value) = split(text).context("expected INPUT=VALUE, such as 0=gray:64x32")?;
    let Some((kind, rest)) = value.split_once(':') else {
        return Ok(Assignment { input, value: Given::Numbers(value.to_owned()) });
    };
    if kind.trim().eq_ignore_ascii_case("local") {
        let size = isakit::parse_integer(rest.trim()).filter(|&size| size > 0);
        let size = size.context("expected a size in bytes, such as local:1024")?;
        return Ok(Assignment { input, value: Given::Local(size) });
    }
    // A Windows path may have another `:`, after its drive.
    let (extent, path) =
        rest.split_once(':').map_or((rest, None), |(it, path)| (it, Some(path.trim())));
    ensure!(path != Some(""), "the path after the last `:` is empty");
    let shape = shape(&kind.trim().to_ascii_lowercase(), extent)?;
    Ok(Assignment { input, value: Given::Surface(shape, path.map(PathBuf::from)) })
}

/// `INPUT=PATH`
pub fn save(text: &str) -> Result<Assignment<PathBuf>> {
    let (input, path) = split(text).context("expected INPUT=PATH, such as 1=out.png")?;
    Ok(Assignment { input, value: path.into() })
}

/// Spaces around either side do not count, nor does the CR that a script from Windows leaves.
fn split(text: &str) -> Option<(String, &str)> {
    let (input, value) = text.split_once('=')?;
    if input.trim().is_empty() || value.trim().is_empty() {
        return None;
    }
    Some((input.trim().to_owned(), value.trim()))
}

fn shape(kind: &str, extent: &str) -> Result<Shape> {
    if kind == "buffer" {
        let size = isakit::parse_integer(extent).filter(|&size| size > 0);
        return size.map(Shape::Buffer).context("expected a size in bytes, such as buffer:1024");
    }
    let format: PixelFormat = kind.parse()?;
    let [width, height] =
        size(extent).map_err(|error| anyhow!("{error}; the form is {kind}:WxH[:PATH]"))?;
    format.size(width, height)?;
    Ok(Shape::Picture(format, width, height))
}
