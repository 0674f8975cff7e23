//! Compresses and decompresses payloads.

use std::fmt::{self, Display};
use std::io::{self, BufRead, Read};
use std::str::FromStr;

use zstd::stream::read::Decoder;

use super::Entry;
use crate::{Blob, Error, Result, limits, printable};

/// The level that ROCm's writer uses.
pub(super) const DEFAULT_LEVEL: i32 = 3;

/// The runtime decodes a frame in one call, and so takes any window that zstd can. Only as much
/// of a window is touched as the payload fills.
const LONGEST_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

/// How an archive stores its payloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `none`: payloads are not compressed.
    None,
    /// `zstd-per-kernel`: each payload is one Zstandard frame.
    Zstd,
}

impl Scheme {
    /// The name in the table of contents.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Zstd => "zstd-per-kernel",
        }
    }

    pub(super) fn encode(self, payload: Blob, level: i32) -> Result<Blob> {
        if self == Self::None {
            return Ok(payload);
        }
        check_size(payload.len() as u64)?;
        let mut frame = zstd::bulk::compress(&payload, level).map_err(Error::refused)?;
        frame.shrink_to_fit();
        Ok(frame.into())
    }

    /// The payload of `entry`, from its `stored` bytes, which start at `offset` in the file.
    pub(super) fn decode<R: BufRead>(
        self,
        stored: R,
        entry: &Entry,
        offset: u64,
    ) -> Result<Payload<R>> {
        let source = match self {
            Self::None => PayloadInput::Plain(stored),
            Self::Zstd => {
                check_size(entry.size()).map_err(|error| entry.locate(error, offset))?;
                let mut frame = Decoder::with_buffer(stored).map_err(Error::io)?;
                frame.window_log_max(LONGEST_WINDOW_LOG).map_err(Error::io)?;
                PayloadInput::Frame(frame)
            }
        };
        Ok(Payload { source, entry: entry.clone(), offset, produced: 0 })
    }
}

impl Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    /// Takes `none`, `zstd` or `zstd-per-kernel`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "none" => Ok(Self::None),
            "zstd" | "zstd-per-kernel" => Ok(Self::Zstd),
            _ => Err(unknown_scheme(text.as_bytes())),
        }
    }
}

pub(super) fn unknown_scheme(name: &[u8]) -> Error {
    let name = printable(name);
    Error::unsupported(format_args!("the scheme `{name}` is not `none` or `zstd-per-kernel`"))
}

fn check_size(size: u64) -> Result<()> {
    if size > limits::KPACK_PAYLOAD {
        let most = limits::KPACK_PAYLOAD >> 30;
        let message = format!("{size} bytes is over the limit of {most} GiB for a zstd payload");
        return Err(Error::does_not_fit(message));
    }
    Ok(())
}

enum PayloadInput<R> {
    Plain(R),
    Frame(Decoder<'static, R>),
}

/// A stream that gives exactly the declared number of bytes, or fails.
pub(super) struct Payload<R> {
    source: PayloadInput<R>,
    entry: Entry,
    offset: u64,
    produced: u64,
}

impl<R: BufRead> Payload<R> {
    /// Memory grows with what the frame gives, never with what it declares.
    pub fn into_bytes(mut self) -> Result<Blob> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes).map_err(Error::io)?;
        Ok(bytes.into())
    }

    pub fn for_each_piece(mut self, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let mut piece = [0; 16 << 10];
        loop {
            match self.read(&mut piece).map_err(Error::io)? {
                0 => return Ok(()),
                length => visit(&piece[..length]),
            }
        }
    }

    fn fault(&self, message: impl Display) -> io::Error {
        let error = self.entry.locate(Error::malformed(message), self.offset);
        io::Error::new(io::ErrorKind::InvalidData, error)
    }
}

impl<R: BufRead> Read for Payload<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let length = match &mut self.source {
            PayloadInput::Plain(stored) => stored.read(buffer)?,
            PayloadInput::Frame(frame) => match frame.read(buffer) {
                Err(error) if error.raw_os_error().is_none() => {
                    return Err(self.fault(format_args!("the frame does not decompress: {error}")));
                }
                outcome => outcome?,
            },
        };
        self.produced += length as u64;
        let size = self.entry.size();
        let produced = self.produced;
        if produced > size {
            Err(self
                .fault(format_args!("the frame expands past its declared size of {size} bytes")))
        } else if length == 0 && produced < size {
            Err(self.fault(format_args!("holds {produced} bytes, not its declared size of {size}")))
        } else {
            Ok(length)
        }
    }
}
