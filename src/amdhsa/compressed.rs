//! The `CCOB` wrapper of a compressed offload bundle.

use std::io::{self, Read};

use byteorder::{ByteOrder, LE};
use md5::{Digest, Md5};

use super::elf::span;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"CCOB";
const ZLIB: u16 = 0;
const ZSTD: u16 = 1;
const HASH_SIZE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wrapper {
    version: u16,
    method: u16,
}

impl Wrapper {
    pub fn method(self) -> &'static str {
        if self.method == ZLIB { "zlib" } else { "zstd" }
    }

    /// The width of the header's total size, which version 1 lacks, and of its expanded size.
    fn widths(self) -> (usize, usize) {
        match self.version {
            1 => (0, 4),
            2 => (4, 4),
            _ => (8, 8),
        }
    }

    /// Expands the bundle at `start`, out of `budget`. Also gives where the wrapper ends.
    pub fn expand(file: &[u8], start: usize, budget: &mut u64) -> Result<(Self, Vec<u8>, usize)> {
        let mut at = start + MAGIC.len();
        let mut field = |name: &str, width: usize| {
            let range = span(at as u64, width as u64, file.len()).map_err(|e| e.within(name))?;
            at = range.end;
            Ok::<_, Error>(if width == 0 { 0 } else { LE::read_uint(&file[range], width) })
        };
        let (version, method) = (field("version", 2)? as u16, field("method", 2)? as u16);
        if !(1..=3).contains(&version) || ![ZLIB, ZSTD].contains(&method) {
            let message = format_args!("compression version {version}, method {method} is unknown");
            return Err(Error::unsupported(message).at(start + MAGIC.len()));
        }
        let wrapper = Self { version, method };
        let total = field("total_size", wrapper.widths().0)?;
        let size = field("expanded_size", wrapper.widths().1)?;
        field("hash", HASH_SIZE)?;
        let end = match version {
            1 => file.len(),
            _ => span(start as u64, total, file.len()).map_err(|e| e.within("total_size"))?.end,
        };
        *budget = budget.checked_sub(size).ok_or_else(|| {
            let message = format_args!("would expand to {size} bytes; the limit here is {budget}");
            Error::unsupported(message).at(start)
        })?;
        let mut stream = file.get(at..end).unwrap_or_default();
        let fault = |message: String| Error::malformed(message).at(at).within(wrapper.method());
        let bytes = wrapper.decode(&mut stream, size).map_err(|error| fault(error.to_string()))?;
        if bytes.len() as u64 != size {
            let side = if bytes.len() as u64 > size { "more" } else { "fewer" };
            return Err(fault(format!("expands to {side} than the {size} bytes it declares")));
        }
        Ok((wrapper, bytes, if version == 1 { end - stream.len() } else { end }))
    }

    /// One byte too many is enough to show a false size.
    fn decode(self, stream: &mut &[u8], size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(size + 1).unwrap_or(usize::MAX))?;
        if self.method == ZLIB {
            flate2::bufread::ZlibDecoder::new(stream).take(size + 1).read_to_end(&mut bytes)?;
        } else {
            let decoder = zstd::Decoder::with_buffer(stream)?.single_frame();
            decoder.take(size + 1).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// A wrapper of the same version and method around `bundle`.
    pub fn compress(self, bundle: &[u8]) -> Result<Vec<u8>> {
        let stream = self.encode(bundle).map_err(Error::does_not_fit)?;
        let (total_width, size_width) = self.widths();
        let mut out = [MAGIC, &self.version.to_le_bytes(), &self.method.to_le_bytes()].concat();
        let total = out.len() + total_width + size_width + HASH_SIZE + stream.len();
        if size_width == 4 && u32::try_from(total.max(bundle.len())).is_err() {
            return Err(Error::does_not_fit("this version of bundle holds less than 4 GiB"));
        }
        out.extend(&(total as u64).to_le_bytes()[..total_width]);
        out.extend(&(bundle.len() as u64).to_le_bytes()[..size_width]);
        out.extend(&Md5::digest(bundle)[..HASH_SIZE]);
        out.extend(stream);
        Ok(out)
    }

    /// Compresses harder than clang does by default, since the result may have to fit the old room.
    fn encode(self, bundle: &[u8]) -> io::Result<Vec<u8>> {
        if self.method == ZLIB {
            let mut stream = Vec::new();
            let mut encoder =
                flate2::bufread::ZlibEncoder::new(bundle, flate2::Compression::best());
            return encoder.read_to_end(&mut stream).map(|_| stream);
        }
        let mut compressor = zstd::bulk::Compressor::new(12)?;
        compressor.long_distance_matching(true)?;
        compressor.compress(bundle)
    }
}
