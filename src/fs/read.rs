//! Reading input whole, with an error where it is too large for the limits or for memory.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;

use crate::{Blob, Error, Result, limits};

/// Reads a whole file. One over 4 GiB is refused by its size, and a pipe or device is read as
/// [`read_stream`] does.
pub fn read(path: impl AsRef<Path>) -> Result<Blob> {
    let file = File::open(path).map_err(Error::io)?;
    read_opened(&file, &file.metadata().map_err(Error::io)?)
}

/// As [`read`], for a file that has just been opened.
pub(crate) fn read_opened(file: &File, metadata: &Metadata) -> Result<Blob> {
    if !metadata.is_file() {
        return read_stream(file);
    }
    check_size(metadata.len())?;
    // The file may be growing, or be one of those in /proc that claim to be empty.
    read_to_end(file, metadata.len(), limits::FILE, "a file")
}

/// Reads a stream to its end, and refuses it once more than 1 GiB has arrived.
pub fn read_stream(reader: impl Read) -> Result<Blob> {
    read_to_end(reader, 0, limits::STREAM, "a pipe or device")
}

/// Refuses to hold more than the limit of a file in memory.
pub(crate) fn check_size(size: u64) -> Result<()> {
    if size > limits::FILE {
        let limit = limits::FILE >> 30;
        return Err(Error::does_not_fit(format!(
            "it has {size} bytes, and the limit is {limit} GiB"
        )));
    }
    Ok(())
}

fn read_to_end(mut reader: impl Read, expected: u64, limit: u64, kind: &str) -> Result<Blob> {
    const LEAST_STEP: u64 = 64 << 10;
    let mut bytes = Vec::new();
    // One byte more than is expected shows the end without growing the buffer.
    let mut step = if expected > 0 { expected + 1 } else { LEAST_STEP };
    loop {
        bytes
            .try_reserve_exact(usize::try_from(step).unwrap_or(usize::MAX))
            .map_err(|error| Error::io(error.into()))?;
        if (reader.by_ref().take(step).read_to_end(&mut bytes).map_err(Error::io)? as u64) < step {
            return Ok(bytes.into());
        }
        let length = bytes.len() as u64;
        if length > limit {
            return Err(Error::does_not_fit(format!(
                "it is over {} GiB, the limit for {kind}",
                limit >> 30
            )));
        }
        step = length.min(limit + 1 - length);
    }
}
