//! Reading a surface's bytes from a raw file or a PNG.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::picture;
use super::shape::Shape;
use crate::guard;
use crate::input::{self, is_standard_stream, label};
use crate::text::counted;

pub fn read(shape: Shape, path: &Path) -> Result<Vec<u8>> {
    if picture::is_png(path) {
        return picture::decode(&input::read(path)?, shape).with_context(|| label(path));
    }
    let size = shape.size()?;
    let (bytes, whole_size) = if is_standard_stream(path) {
        let bytes = input::read(path)?;
        (bytes.to_vec(), Some(bytes.len() as u64))
    } else {
        read_start(path, size + 1).with_context(|| format!("cannot read {}", label(path)))?
    };
    let label = label(path);
    ensure!(
        !picture::has_signature(&bytes) || matches!(shape, Shape::Buffer(_)),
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
    let (file, mut bytes) = (File::open(path)?, Vec::with_capacity(most));
    let metadata = file.metadata()?;
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok((bytes, metadata.is_file().then_some(metadata.len())))
}
