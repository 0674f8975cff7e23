//! nom parsers that check every bound, and whose errors carry an offset and a field path.

use std::fmt::Display;

use nom::bytes::complete::take;
use nom::error::ParseError;
use nom::number::complete::{le_u8, le_u16, le_u32, le_u64};
use nom::{IResult, Parser};

use super::Width;
use crate::text::counted;
use crate::{Error, Result};

/// The unread bytes of one section of a file.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub rest: &'a [u8],
    /// The file offset at which the section ends.
    end: usize,
}

impl<'a> Input<'a> {
    /// The section `bytes`, which starts at `offset` in its file.
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes, end: offset + bytes.len() }
    }

    /// The file offset of the next byte.
    #[inline]
    pub fn offset(self) -> usize {
        self.end - self.rest.len()
    }

    /// Steps over bytes that the caller has already examined.
    #[inline]
    pub fn skip(self, length: usize) -> Self {
        Self { rest: &self.rest[length..], ..self }
    }

    /// Refuses the input at this position.
    #[cold]
    pub fn fail(self, message: impl Display) -> nom::Err<Fault> {
        self.fail_with(Error::malformed(message))
    }

    #[cold]
    pub fn fail_with(self, error: Error) -> nom::Err<Fault> {
        nom::Err::Failure(Fault(error.at(self.offset())))
    }

    #[cold]
    fn too_short(self, needed: usize) -> nom::Err<Fault> {
        self.fail(format_args!("needs {}, {} left", counted(needed, "byte"), self.rest.len()))
    }
}

/// An [`Error`] on its way through nom. The wrapper keeps nom's traits out of the public API.
pub(crate) struct Fault(Error);

impl ParseError<Input<'_>> for Fault {
    fn from_error_kind(input: Input<'_>, kind: nom::error::ErrorKind) -> Self {
        Self(Error::malformed(kind.description()).at(input.offset()))
    }

    fn append(_: Input<'_>, _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

pub(crate) type Parsed<'a, T> = IResult<Input<'a>, T, Fault>;

/// A parser of a `T`.
pub(crate) trait Reads<'a, T>: Parser<Input<'a>, Output = T, Error = Fault> {}

impl<'a, T, P: Parser<Input<'a>, Output = T, Error = Fault>> Reads<'a, T> for P {}

/// Leaves nom: the value and the offset after it, or the error.
pub(crate) fn finish<T>(parsed: Parsed<'_, T>) -> Result<(T, usize)> {
    match parsed {
        Ok((rest, value)) => Ok((value, rest.offset())),
        Err(nom::Err::Error(Fault(error)) | nom::Err::Failure(Fault(error))) => Err(error),
        Err(nom::Err::Incomplete(_)) => Err(Error::malformed("the input ends too early")),
    }
}

/// Runs one of nom's slice parsers, which needs `length` bytes.
#[inline]
fn leaf<'a, T>(
    input: Input<'a>,
    length: usize,
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Parsed<'a, T> {
    match parser.parse(input.rest) {
        Ok((rest, value)) => Ok((Input { rest, ..input }, value)),
        Err(_) => Err(input.too_short(length)),
    }
}

#[inline]
pub(crate) fn u8(input: Input<'_>) -> Parsed<'_, u8> {
    leaf(input, 1, le_u8)
}

#[inline]
pub(crate) fn u16(input: Input<'_>) -> Parsed<'_, u16> {
    leaf(input, 2, le_u16)
}

#[inline]
pub(crate) fn u32(input: Input<'_>) -> Parsed<'_, u32> {
    leaf(input, 4, le_u32)
}

#[inline]
pub(crate) fn u64(input: Input<'_>) -> Parsed<'_, u64> {
    leaf(input, 8, le_u64)
}

/// An integer whose width depends on the version.
#[inline]
pub(crate) fn uint<'a>(width: Width) -> impl Reads<'a, u64> {
    move |input| match width {
        Width::U8 => u8.map(u64::from).parse(input),
        Width::U16 => u16.map(u64::from).parse(input),
        Width::U32 => u32.map(u64::from).parse(input),
        Width::U64 => u64(input),
    }
}

/// An index of at most four bytes.
#[inline]
pub(crate) fn index<'a>(width: Width) -> impl Reads<'a, u32> {
    uint(width).map(|value| value as u32)
}

#[inline]
pub(crate) fn bytes<'a>(length: usize) -> impl Reads<'a, &'a [u8]> {
    move |input| leaf(input, length, take(length))
}

/// A length, then that many bytes.
#[inline]
pub(crate) fn counted_bytes<'a>(width: Width) -> impl Reads<'a, &'a [u8]> {
    index(width).flat_map(|length| bytes(length as usize))
}

/// The file offset, without reading anything.
pub(crate) fn position(input: Input<'_>) -> Parsed<'_, usize> {
    Ok((input, input.offset()))
}

/// Gives a parser its name in the path of an error.
#[inline]
pub(crate) fn field<'a, T>(name: &'static str, mut parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    move |input| {
        parser.parse(input).map_err(|fault| fault.map(|Fault(error)| Fault(error.within(name))))
    }
}

/// Gives a parser its index in the path of an error.
#[inline]
pub(crate) fn item<'a, T>(
    index: usize,
    input: Input<'a>,
    parser: &mut impl Reads<'a, T>,
) -> Parsed<'a, T> {
    parser.parse(input).map_err(|fault| fault.map(|Fault(error)| Fault(error.within_item(index))))
}

/// A count of entries that take at least `least` bytes each, refused unless they can all be there.
///
/// nom's own `length_count` would allocate and loop on the word of the file.
#[inline]
pub(crate) fn count<'a>(width: Width, least: usize) -> impl Reads<'a, usize> {
    move |input: Input<'a>| {
        let (after, count) = index(width).parse(input)?;
        let needed = u64::from(count) * least as u64;
        let left = after.rest.len();
        if needed > left as u64 {
            return Err(input.fail(format_args!(
                "a count of {count} needs at least {needed} bytes, {left} left"
            )));
        }
        Ok((after, count as usize))
    }
}

/// A [`count`], then that many entries.
#[inline]
pub(crate) fn table<'a, T>(
    width: Width,
    least: usize,
    mut entry: impl Reads<'a, T>,
) -> impl Reads<'a, Vec<T>> {
    move |input| {
        let (mut input, count) = count(width, least).parse(input)?;
        let mut entries = Vec::with_capacity(count);
        for index in 0..count {
            let (rest, value) = item(index, input, &mut entry)?;
            entries.push(value);
            input = rest;
        }
        Ok((input, entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_little_endian_and_bounded() {
        let bytes = [1, 2, 3, 4, 5, 6, 7, 8];
        for (width, expected) in [
            (Width::U8, 0x01),
            (Width::U16, 0x0201),
            (Width::U32, 0x0403_0201),
            (Width::U64, 0x0807_0605_0403_0201),
        ] {
            let read = |bytes| finish(field("x", uint(width)).parse(Input::new(bytes, 16)));
            assert_eq!(read(&bytes), Ok((expected, 16 + width.bytes())));
            let error = read(&bytes[..width.bytes() - 1]).unwrap_err();
            assert_eq!((error.offset(), error.path()), (Some(16), "x"));
        }
    }
}
