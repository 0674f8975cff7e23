//! Reading input whole, with an error where it is too large for the limits or for memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most bytes that are read from a file. No offset in an object reaches further.
const FILE_LIMIT: u64 = 4 << 30;
/// The most bytes that are read from a pipe or a device, whose size cannot be asked.
const STREAM_LIMIT: u64 = 1 << 30;

/// A plain file is refused by its size, before any of it is read.
pub fn file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return stream(file);
    }
    let size = metadata.len();
    if size > FILE_LIMIT {
        let limit = FILE_LIMIT >> 30;
        return Err(too_large(format!("it has {size} bytes, and the limit is {limit} GiB")));
    }
    // The file may be growing, or be one of those in /proc that claim to be empty.
    read(file, size, FILE_LIMIT, "a file")
}

pub fn stream(reader: impl Read) -> io::Result<Vec<u8>> {
    read(reader, 0, STREAM_LIMIT, "a pipe or device")
}

fn read(mut reader: impl Read, expected: u64, limit: u64, kind: &str) -> io::Result<Vec<u8>> {
    const LEAST_STEP: u64 = 64 << 10;
    let mut bytes = Vec::new();
    // One byte more than is expected shows the end without growing the buffer.
    let mut step = if expected > 0 { expected + 1 } else { LEAST_STEP };
    loop {
        bytes.try_reserve_exact(usize::try_from(step).unwrap_or(usize::MAX))?;
        if (reader.by_ref().take(step).read_to_end(&mut bytes)? as u64) < step {
            return Ok(bytes);
        }
        let length = bytes.len() as u64;
        if length > limit {
            return Err(too_large(format!("it is over {} GiB, the limit for {kind}", limit >> 30)));
        }
        step = length.min(limit + 1 - length);
    }
}

fn too_large(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
