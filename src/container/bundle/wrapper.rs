//! The `CCOB` wrapper of a compressed offload bundle.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;

use md5::{Digest, Md5};

use super::Fields;
use crate::container::View;
use crate::text::counted;
use crate::{Blob, Error, Result};

pub(crate) const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const ZLIB: u16 = 0;
const ZSTD: u16 = 1;
const HASH_SIZE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wrapper {
    version: u16,
    method: u16,
}

impl Wrapper {
    fn method(self) -> &'static str {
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

    /// Whether `head` has the magic, and a version and a method that could be real ones.
    pub fn is_plausible(head: &[u8]) -> bool {
        matches!(head.strip_prefix(COMPRESSED_MAGIC), Some([1..=15, 0, 0..=15, 0, ..]))
    }

    /// Expands the bundle at `start`, out of `budget`. Also gives where the wrapper ends.
    pub fn expand(file: View<'_>, start: usize, budget: &mut u64) -> Result<(Self, Blob, usize)> {
        let mut header = Fields { view: file, at: start + COMPRESSED_MAGIC.len() };
        let mut field = |name: &str, width| header.number(width).map_err(|e| e.within(name));
        let version = field("version", 2)? as u16;
        let method = field("method", 2)? as u16;
        if !(1..=3).contains(&version) || ![ZLIB, ZSTD].contains(&method) {
            let message = format_args!("compression version {version}, method {method} is unknown");
            return Err(Error::unsupported(message).at(start + COMPRESSED_MAGIC.len()));
        }
        let wrapper = Self { version, method };
        let total = field("total_size", wrapper.widths().0)?;
        let size = field("expanded_size", wrapper.widths().1)?;
        field("hash", HASH_SIZE)?;
        let end = match version {
            1 => file.size(),
            _ => file.span(start as u64, total).map_err(|e| e.within("total_size"))?.end,
        };
        *budget = budget.checked_sub(size).ok_or_else(|| {
            let message = format_args!("would expand to {size} bytes; the limit here is {budget}");
            Error::unsupported(message).at(start)
        })?;
        let at = header.at;
        let mut stream = BufReader::new(file.slice(at..end).reader());
        let fault = |message: String| Error::malformed(message).at(at).within(wrapper.method());
        let bytes = wrapper.decode(&mut stream, size).map_err(|error| fault(error.to_string()))?;
        if bytes.len() as u64 != size {
            let side = if bytes.len() as u64 > size { "more" } else { "fewer" };
            return Err(fault(format!("expands to {side} than the {size} bytes it declares")));
        }
        let read = stream.stream_position().map_err(|error| fault(error.to_string()))? as usize;
        Ok((wrapper, bytes.into(), if version == 1 { at + read } else { end }))
    }

    /// One byte too many is enough to show a false size.
    fn decode(self, stream: &mut impl BufRead, size: u64) -> io::Result<Vec<u8>> {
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

    /// `file`, with `bundle` compressed in the place of `old`. It may grow as far as `limit`, or
    /// without one, move what follows it.
    pub fn replace(
        self,
        mut file: Vec<u8>,
        old: Range<usize>,
        limit: Option<usize>,
        bundle: &[u8],
    ) -> Result<Vec<u8>> {
        let new = self.compress(bundle)?;
        let Some(limit) = limit else {
            file.splice(old, new);
            return Ok(file);
        };
        if let Some(excess @ 1..) = (old.start + new.len()).checked_sub(limit) {
            return Err(Error::does_not_fit(format_args!(
                "compressed again, the bundle needs {} more than it has, and what follows it \
                 cannot move",
                counted(excess, "byte")
            )));
        }
        file[old.clone()].fill(0);
        file[old.start..][..new.len()].copy_from_slice(&new);
        Ok(file)
    }

    /// A wrapper of the same version and method around `bundle`.
    fn compress(self, bundle: &[u8]) -> Result<Vec<u8>> {
        let stream = self.encode(bundle).map_err(Error::does_not_fit)?;
        let (total_width, size_width) = self.widths();
        let mut out =
            [COMPRESSED_MAGIC, &self.version.to_le_bytes(), &self.method.to_le_bytes()].concat();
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
