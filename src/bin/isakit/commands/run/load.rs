//! `--arg`: handing the values to the launch, with the content of their files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use isakit::run::{Launch, ParameterKind, Program, Shape, Surface, Trial, Value};

use super::kernel::input_index;
use super::syntax::{Assignment, Given};
use crate::guard;
use crate::input::{self, is_standard_stream, label};
use crate::text::counted;

pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// `others` are for the other kernel of a comparison, as is an input that only that one has.
pub fn give(
    trial: &Trial,
    given: &[Assignment<Given>],
    others: &[Assignment<Given>],
    launch: &mut Launch,
) -> Result<()> {
    Shape::check_total(given.iter().filter_map(|it| it.value.shape()))?;
    Shape::check_total(others.iter().filter_map(|it| it.value.shape()))?;
    let mut others = Vec::from_iter(others);
    for assignment @ Assignment { input, value } in given {
        if trial.input_of_other(input.as_bytes()).is_some() {
            others.push(assignment);
            continue;
        }
        let (index, value) = load_input(&trial.program, input, value)?;
        launch.give(&trial.program, index, value)?;
    }
    let Some(other) = &trial.against else { return Ok(()) };
    for Assignment { input, value } in others {
        let (index, value) = load_input(other, input, value).context(other.label().to_owned())?;
        launch.give_other(other, index, value)?;
    }
    Ok(())
}

fn load_input(program: &Program, input: &str, given: &Given) -> Result<(usize, Value)> {
    let index = input_index(program, input)?;
    let context = format!("input {}", program.input_name(index));
    Ok((index, load(program, index, given).context(context)?))
}

fn load(program: &Program, index: usize, given: &Given) -> Result<Value> {
    let parameter = &program.parameters()[index];
    let takes_surface = parameter.kind == ParameterKind::Surface;
    let size = parameter.size;
    Ok(match given {
        Given::Local(size) => Value::Local(*size),
        _ if parameter.kind == ParameterKind::Local => {
            bail!("it takes a size of local memory, such as local:1024")
        }
        Given::Numbers(_) if takes_surface => {
            bail!("it takes a surface, such as gray:64x32:in.raw or buffer:1024")
        }
        Given::Surface(shape, _) if !takes_surface && *shape != Shape::Buffer(size) => {
            let takes = parameter.takes();
            bail!("it takes {takes}, not a surface; to read its bytes, give buffer:{size}:PATH")
        }
        Given::Numbers(text) => Value::Numbers(text.clone()),
        Given::Surface(shape, None) => Value::Blank(*shape),
        Given::Surface(shape, Some(path)) if is_png(path) => {
            let surface = Surface::from_png(*shape, &input::read(path)?);
            Value::Surface(surface.with_context(|| label(path))?)
        }
        Given::Surface(shape, Some(path)) => {
            Value::Surface(Surface::new(*shape, read_raw(*shape, path)?)?)
        }
    })
}

fn read_raw(shape: Shape, path: &Path) -> Result<Vec<u8>> {
    let size = shape.size()?;
    let label = label(path);
    let (bytes, whole_size) = if is_standard_stream(path) {
        let bytes = input::read(path)?;
        (bytes.to_vec(), Some(bytes.len() as u64))
    } else {
        read_start(path, size + 1).with_context(|| format!("cannot read {label}"))?
    };
    ensure!(
        !bytes.starts_with(b"\x89PNG\r\n\x1a\n") || matches!(shape, Shape::Buffer(_)),
        "{label} is a PNG, and only a file whose name ends in .png is read as one"
    );
    let found = match whole_size {
        _ if bytes.len() == size => return Ok(bytes),
        None if bytes.len() > size => bail!("{label} has more than the {size} bytes of {shape}"),
        _ => whole_size.map_or(Ok(bytes.len()), usize::try_from)?,
    };
    let hint = match shape {
        Shape::Picture(..) if found > size && found.is_multiple_of(size) => {
            format!("; if it holds {} frames, cut one out with `head -c {size}`", found / size)
        }
        _ => String::new(),
    };
    bail!("{label} has {}, and {shape} has {size}{hint}", counted(found, "byte"))
}

/// Up to `most` bytes, so that a whole video or `/dev/zero` is refused without being read. The size
/// of the whole is known for a plain file.
fn read_start(path: &Path, most: usize) -> std::io::Result<(Vec<u8>, Option<u64>)> {
    guard::note_input(path);
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(most)?;
    file.take(most as u64).read_to_end(&mut bytes)?;
    let whole_size = if metadata.is_file() { Some(metadata.len()) } else { None };
    Ok((bytes, whole_size))
}
