//! A body's string pool.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::sync::OnceLock;

use nom::Parser;

use crate::text::counted;
use crate::visa::long_names::shortened;
use crate::visa::version::Widths;
use crate::wire::read::{Input, Reads, bytes, count, field, item};
use crate::wire::{Trace, Writer};
use crate::{Blob, Error, Name, Result, printable};

/// The strings of one body, which its tables and code refer to by index.
///
/// A string is any bytes but NUL. Empty strings and repeats are legal.
///
/// ```
/// let mut strings = isakit::visa::StringPool::new();
/// let index = strings.push("old")?;
/// assert_eq!(strings.intern("old")?, index);
/// strings.set(index, "new")?;
/// assert_eq!(strings.get(index), Some(&b"new"[..]));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct StringPool {
    /// Every string, each followed by its NUL.
    bytes: Blob,
    count: usize,
    /// Where each NUL is. A search or an edit looks into few of a file's bodies, so it is filled
    /// at the first look.
    ends: OnceLock<Vec<u32>>,
}

impl StringPool {
    /// A pool without strings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The string at `index`.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&[u8]> {
        self.range(index as usize).map(|range| &self.bytes[range])
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let (bytes, mut start): (&[u8], usize) = (&self.bytes, 0);
        self.ends()
            .iter()
            .map(move |&end| &bytes[std::mem::replace(&mut start, end as usize + 1)..end as usize])
    }

    /// The index of the first string that equals `string`.
    pub fn position(&self, string: impl AsRef<[u8]>) -> Option<u32> {
        self.iter().position(|candidate| candidate == string.as_ref()).map(|index| index as u32)
    }

    /// Adds a string at the end, and returns its index. Fails if it has a NUL.
    pub fn push(&mut self, string: impl AsRef<[u8]>) -> Result<u32> {
        let string = string.as_ref();
        self.admit(string)?;
        self.bytes.edit(|bytes| {
            bytes.extend_from_slice(string);
            bytes.push(0);
        });
        if let Some(ends) = self.ends.get_mut() {
            ends.push(self.bytes.len() as u32 - 1);
        }
        self.count += 1;
        Ok(self.count as u32 - 1)
    }

    /// The index of `string`, which is added if it is not there.
    pub fn intern(&mut self, string: impl AsRef<[u8]>) -> Result<u32> {
        self.position(&string).map_or_else(|| self.push(&string), Ok)
    }

    /// Replaces the string at `index`, for everything that refers to it.
    pub fn set(&mut self, index: u32, string: impl AsRef<[u8]>) -> Result<()> {
        let string = string.as_ref();
        self.admit(string)?;
        let old = self
            .range(index as usize)
            .ok_or_else(|| Error::not_found(format_args!("there is no string {index}")))?;
        if let Some(ends) = self.ends.get_mut() {
            for end in &mut ends[index as usize..] {
                *end = *end - old.len() as u32 + string.len() as u32;
            }
        }
        self.bytes.edit(|bytes| drop(bytes.splice(old, string.iter().copied())));
        Ok(())
    }

    /// The string at `index` for a person to read: escaped, cut if it is very long, and `#index` if
    /// there is none. The cut keeps output linear when every symbol names one huge string.
    pub fn display(&self, index: u32) -> impl fmt::Display + '_ {
        fmt::from_fn(move |f| match self.get(index) {
            Some(string) => f.write_str(&shortened(string, Self::LONG)),
            None => write!(f, "#{index}"),
        })
    }

    /// A string that prints wider than this is not repeated in full at each of its uses.
    pub(crate) const LONG: usize = 512;

    /// A pool of parts of another pool's strings, which therefore have no NUL and fit.
    pub(crate) fn from_parts<'a>(strings: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut bytes = Vec::new();
        let mut count = 0;
        for string in strings {
            bytes.extend_from_slice(string);
            bytes.push(0);
            count += 1;
        }
        Self { bytes: bytes.into(), count, ends: OnceLock::new() }
    }

    /// The [`position`](Self::position) of every string.
    pub(crate) fn positions(&self) -> HashMap<&[u8], u32> {
        let mut first = HashMap::with_capacity(self.len());
        for (index, string) in (0..).zip(self.iter()) {
            first.entry(string).or_insert(index);
        }
        first
    }

    /// The bytes that the strings take in a file, without their count.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    fn range(&self, index: usize) -> Option<std::ops::Range<usize>> {
        let ends = self.ends();
        let end = *ends.get(index)? as usize;
        Some(index.checked_sub(1).map_or(0, |previous| ends[previous] as usize + 1)..end)
    }

    #[inline]
    fn ends(&self) -> &[u32] {
        self.ends.get_or_init(|| find_nuls(&self.bytes, self.count))
    }

    fn admit(&self, string: &[u8]) -> Result<()> {
        if string.contains(&0) {
            return Err(Error::refused(format_args!(
                "a string cannot hold a NUL, as `{}` does",
                printable(string)
            )));
        }
        if self.bytes.len() + string.len() >= u32::MAX as usize {
            return Err(Error::does_not_fit("the strings would pass 4 GiB"));
        }
        Ok(())
    }

    pub(crate) fn reader<'a, W: Trace>(source: &Blob, widths: Widths) -> impl Reads<'a, Self, W> {
        field("strings", move |input: Input<'a, W>| {
            let (input, count) = count(widths.index, 1).parse(input)?;
            let (found, size) = measure(input.rest, count);
            let pool = Self {
                bytes: source.share(&input.rest[..size]),
                count: found,
                ends: OnceLock::new(),
            };
            if W::IS_ACTIVE {
                let mut at = input;
                for (index, string) in pool.iter().enumerate() {
                    (at, _) = item(index, at, &mut bytes(string.len() + 1))?;
                }
            }
            let rest = input.skip(size);
            if found < count {
                let left = counted(rest.rest.len(), "byte");
                let mut unterminated =
                    |at: Input<'a, W>| Err(at.fail(format_args!("no NUL in the {left} left")));
                return item(found, rest, &mut unterminated);
            }
            Ok((rest, pool))
        })
    }

    /// All the strings, each with its NUL.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.count("strings", widths.index, self.len())?;
        out.bulk(&self.bytes);
        Ok(())
    }
}

impl PartialEq for StringPool {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for StringPool {}

impl Debug for StringPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Name::from)).finish()
    }
}

/// How many of `count` strings `bytes` start with, and the size of those.
fn measure(bytes: &[u8], count: usize) -> (usize, usize) {
    let mut found = 0;
    let mut start = 0;
    for block in bytes.as_chunks::<64>().0 {
        let in_block: u8 = block.iter().map(|&byte| u8::from(byte == 0)).sum();
        if found + usize::from(in_block) >= count {
            break;
        }
        found += usize::from(in_block);
        start += block.len();
    }
    let mut last = None;
    for position in memchr::memchr_iter(0, &bytes[start..]).take(count - found) {
        found += 1;
        last = Some(start + position);
    }
    let last = last.or_else(|| memchr::memrchr(0, &bytes[..start]));
    (found, last.map_or(0, |position| position + 1))
}

/// The positions of the `count` NULs in `bytes`.
///
/// Names average five bytes, too short to repay a call to `memchr` each. So whole blocks become a
/// bit mask, and `memchr` takes the last few.
fn find_nuls(bytes: &[u8], count: usize) -> Vec<u32> {
    let mut ends = Vec::with_capacity(count);
    let mut start = 0;
    let (blocks, rest) = bytes.as_chunks::<64>();
    for block in blocks {
        let mut mask = nul_mask(block);
        ends.extend((0..mask.count_ones()).map(|_| {
            let position = start + mask.trailing_zeros();
            mask &= mask - 1;
            position
        }));
        start += block.len() as u32;
    }
    ends.extend(memchr::memchr_iter(0, rest).map(|position| start + position as u32));
    ends
}

/// Bit `n` is set if byte `n` is NUL.
#[inline]
fn nul_mask(block: &[u8; 64]) -> u64 {
    // Multiplying eight bytes that are 0 or 1 by this gathers them in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = block.map(|byte| u8::from(byte == 0));
    let words = flags.as_chunks::<8>().0.iter().enumerate();
    words.fold(0, |mask, (index, &word)| {
        mask | (u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56) << (8 * index)
    })
}
