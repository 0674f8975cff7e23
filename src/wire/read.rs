//! nom parsers that check every bound, and whose errors carry an offset and a field path.

use std::fmt::Display;

use nom::bytes::complete::take;
use nom::error::ParseError;
use nom::number::complete::{le_u8, le_u16, le_u32, le_u64};
use nom::{IResult, Parser};

use super::{Step, Trace, Width};
use crate::text::counted;
use crate::{Error, Result};

/// The unread bytes of one section of a file.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a, W = ()> {
    pub rest: &'a [u8],
    pub trace: W,
    /// The file offset at which the section ends.
    end: usize,
}

impl<'a> Input<'a> {
    /// The section `bytes`, which starts at `offset` in its file.
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes, trace: (), end: offset + bytes.len() }
    }

    /// The same input, with `trace` told of every field that is read from it.
    pub fn traced<W: Trace>(self, trace: W) -> Input<'a, W> {
        Input { rest: self.rest, trace, end: self.end }
    }
}

impl<W: Trace> Input<'_, W> {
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

    /// A parse error at the current position.
    #[cold]
    pub fn fail(self, message: impl Display) -> nom::Err<ParseFailure> {
        self.fail_with(Error::malformed(message))
    }

    #[cold]
    pub fn fail_with(self, error: Error) -> nom::Err<ParseFailure> {
        nom::Err::Failure(ParseFailure(error.at(self.offset())))
    }

    #[cold]
    fn too_short(self, needed: usize) -> nom::Err<ParseFailure> {
        self.fail(format_args!("needs {}, {} left", counted(needed, "byte"), self.rest.len()))
    }
}

/// An [`Error`] on its way through nom. The wrapper keeps nom's traits out of the public API.
pub(crate) struct ParseFailure(Error);

impl<W: Trace> ParseError<Input<'_, W>> for ParseFailure {
    fn from_error_kind(input: Input<'_, W>, kind: nom::error::ErrorKind) -> Self {
        Self(Error::malformed(kind.description()).at(input.offset()))
    }

    fn append(_: Input<'_, W>, _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

pub(crate) type Parsed<'a, T, W = ()> = IResult<Input<'a, W>, T, ParseFailure>;

/// A parser of a `T`.
pub(crate) trait Reads<'a, T, W = ()>:
    Parser<Input<'a, W>, Output = T, Error = ParseFailure>
{
}

impl<'a, T, W, P: Parser<Input<'a, W>, Output = T, Error = ParseFailure>> Reads<'a, T, W> for P {}

/// Converts nom's result into ours: the value and the offset after it, or the error.
pub(crate) fn finish<T, W: Trace>(parsed: Parsed<'_, T, W>) -> Result<(T, usize)> {
    match parsed {
        Ok((rest, value)) => Ok((value, rest.offset())),
        Err(nom::Err::Error(ParseFailure(error)) | nom::Err::Failure(ParseFailure(error))) => {
            Err(error)
        }
        Err(nom::Err::Incomplete(_)) => Err(Error::malformed("the input ends too early")),
    }
}

/// Runs one of nom's slice parsers, which needs `length` bytes.
#[inline]
fn leaf<'a, T, W: Trace>(
    input: Input<'a, W>,
    length: usize,
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Parsed<'a, T, W> {
    match parser.parse(input.rest) {
        Ok((rest, value)) => {
            input.trace.read(input.offset(), length);
            Ok((Input { rest, ..input }, value))
        }
        Err(_) => Err(input.too_short(length)),
    }
}

#[inline]
pub(crate) fn u8<W: Trace>(input: Input<'_, W>) -> Parsed<'_, u8, W> {
    leaf(input, 1, le_u8)
}

#[inline]
pub(crate) fn u16<W: Trace>(input: Input<'_, W>) -> Parsed<'_, u16, W> {
    leaf(input, 2, le_u16)
}

#[inline]
pub(crate) fn u32<W: Trace>(input: Input<'_, W>) -> Parsed<'_, u32, W> {
    leaf(input, 4, le_u32)
}

#[inline]
pub(crate) fn u64<W: Trace>(input: Input<'_, W>) -> Parsed<'_, u64, W> {
    leaf(input, 8, le_u64)
}

/// An integer whose width depends on the version.
#[inline]
pub(crate) fn uint<'a, W: Trace>(width: Width) -> impl Reads<'a, u64, W> {
    move |input| match width {
        Width::U8 => u8.map(u64::from).parse(input),
        Width::U16 => u16.map(u64::from).parse(input),
        Width::U32 => u32.map(u64::from).parse(input),
        Width::U64 => u64(input),
    }
}

/// An index of at most four bytes.
#[inline]
pub(crate) fn index<'a, W: Trace>(width: Width) -> impl Reads<'a, u32, W> {
    uint(width).map(|value| value as u32)
}

#[inline]
pub(crate) fn bytes<'a, W: Trace>(length: usize) -> impl Reads<'a, &'a [u8], W> {
    move |input| leaf(input, length, take(length))
}

/// Reads a length, and then that many bytes.
#[inline]
pub(crate) fn counted_bytes<'a, W: Trace>(width: Width) -> impl Reads<'a, &'a [u8], W> {
    noted("length", index(width)).flat_map(|length| bytes(length as usize))
}

/// The file offset, without reading anything.
pub(crate) fn position<W: Trace>(input: Input<'_, W>) -> Parsed<'_, usize, W> {
    Ok((input, input.offset()))
}

/// Runs a parser one step further down the path of a trace.
#[inline]
fn descend<'a, T, W: Trace>(
    step: Step,
    input: Input<'a, W>,
    parser: &mut impl Reads<'a, T, W>,
) -> Parsed<'a, T, W> {
    input.trace.enter(step);
    let parsed = parser.parse(input);
    input.trace.leave();
    parsed
}

/// Names a count or a length for a trace only. An error names the table or string that it measures.
#[inline]
fn noted<'a, T, W: Trace>(
    name: &'static str,
    mut parser: impl Reads<'a, T, W>,
) -> impl Reads<'a, T, W> {
    move |input| descend(Step::Field(name), input, &mut parser)
}

/// Gives a parser its name in the path of an error.
#[inline]
pub(crate) fn field<'a, T, W: Trace>(
    name: &'static str,
    mut parser: impl Reads<'a, T, W>,
) -> impl Reads<'a, T, W> {
    move |input| {
        descend(Step::Field(name), input, &mut parser)
            .map_err(|failure| failure.map(|ParseFailure(error)| ParseFailure(error.within(name))))
    }
}

/// Gives a parser its index in the path of an error.
#[inline]
pub(crate) fn item<'a, T, W: Trace>(
    index: usize,
    input: Input<'a, W>,
    parser: &mut impl Reads<'a, T, W>,
) -> Parsed<'a, T, W> {
    descend(Step::Item(index), input, parser).map_err(|failure| {
        failure.map(|ParseFailure(error)| ParseFailure(error.within_item(index)))
    })
}

/// A count of entries that take at least `least` bytes each, refused unless they can all be there.
///
/// nom's own `length_count` would trust the file's count when it allocates and loops.
#[inline]
pub(crate) fn count<'a, W: Trace>(width: Width, least: usize) -> impl Reads<'a, usize, W> {
    move |input: Input<'a, W>| {
        let (after, count) = noted("count", index(width)).parse(input)?;
        let needed = u64::from(count) * least as u64;
        let left = after.rest.len();
        if needed > left as u64 {
            if input.trace.is_truncated() {
                // Try one more entry than fits, so that the error points at the truncated entry.
                return Ok((after, left / least + 1));
            }
            return Err(input.fail(format_args!(
                "a count of {count} needs at least {needed} bytes, {left} left"
            )));
        }
        Ok((after, count as usize))
    }
}

/// A [`count`], then that many entries.
#[inline]
pub(crate) fn table<'a, T, W: Trace>(
    width: Width,
    least: usize,
    mut entry: impl Reads<'a, T, W>,
) -> impl Reads<'a, Vec<T>, W> {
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

/// A [`table`] whose entries end in a count that is nearly always 0, and then take `N` bytes.
///
/// With `plain`, a run of those is read as fixed-size records, under one bounds check.
#[inline]
pub(crate) fn table_in_runs<'a, T, W: Trace, const N: usize>(
    width: Width,
    least: usize,
    plain: Option<impl Fn(&[u8; N]) -> T>,
    mut entry: impl Reads<'a, T, W>,
) -> impl Reads<'a, Vec<T>, W> {
    // Bounds the work that is thrown away when a run ends early.
    const LONGEST_RUN: usize = 64;
    move |input| {
        let (mut input, count) = count(width, least).parse(input)?;
        // Most tables are empty.
        if count == 0 {
            return Ok((input, Vec::new()));
        }
        let mut entries = Vec::with_capacity(count);
        while entries.len() < count {
            let records = input.rest.as_chunks::<N>().0;
            let records = &records[..records.len().min(count - entries.len()).min(LONGEST_RUN)];
            if let (Some(plain), false, Some([.., 0])) =
                (&plain, W::IS_ACTIVE, records.first().map(|record| &record[..]))
            {
                // Convert first and validate afterwards, so that the usual case takes only one pass.
                let start = entries.len();
                let mut counts = 0;
                entries.extend(records.iter().map(|record| {
                    counts |= record[N - 1];
                    plain(record)
                }));
                let first_other = || records.iter().position(|record| record[N - 1] != 0);
                let run = (counts != 0).then(first_other).flatten().unwrap_or(records.len());
                entries.truncate(start + run);
                input = input.skip(run * N);
            } else {
                let (rest, value) = item(entries.len(), input, &mut entry)?;
                entries.push(value);
                input = rest;
            }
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
