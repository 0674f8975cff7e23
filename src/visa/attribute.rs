//! What an attribute's bytes mean. The file does not say, so the name and the length decide.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::text::{hex, parse_hex, steers_terminal};
use crate::{Error, Name, Result, parse_integer, printable};

/// The type of an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeType {
    /// A flag. It has no bytes, and is true by being present.
    Flag,
    /// An integer of one byte.
    U8,
    /// An integer of two bytes.
    U16,
    /// An integer of four bytes.
    U32,
    /// Text, without a NUL at its end.
    String,
    /// Anything else. Typed as hex digits.
    Bytes,
}

/// The attributes that Intel's tools know, with the widths that real files give them.
const WELL_KNOWN: &[(&str, AttributeType)] = {
    use AttributeType::{Flag, String, U8, U16, U32};
    &[
        ("AsmName", String),
        ("OutputAsmPath", String),
        ("Target", U8),
        ("SLMSize", U8),
        ("NBarrierCnt", U8),
        ("SimdSize", U8),
        ("ArgSize", U8),
        ("RetValSize", U8),
        ("SurfaceUsage", U8),
        ("Scope", U8),
        ("PerThreadInputSize", U16),
        ("CrossThreadInputSize", U16),
        ("perThreadInputSize", U32),
        ("SpillMemOffset", U32),
        ("NoBarrier", Flag),
        ("NoWidening", Flag),
        ("Extern", Flag),
        ("Callable", Flag),
        ("Caller", Flag),
        ("Composable", Flag),
        ("Entry", Flag),
        ("Input", Flag),
        ("Output", Flag),
        ("Input_Output", Flag),
        ("PayloadLiveOut", Flag),
        ("DoNotSpill", Flag),
        ("SepSpillPvtSS", Flag),
        ("LTO_InvokeOptTarget", Flag),
    ]
};

impl AttributeType {
    /// The type of a well-known attribute, such as `SLMSize`.
    pub(crate) fn well_known(name: impl AsRef<[u8]>) -> Option<Self> {
        WELL_KNOWN.iter().find(|(known, _)| known.as_bytes() == name.as_ref()).map(|&(_, ty)| ty)
    }

    /// The names of the well-known attributes.
    pub fn well_known_names() -> impl Iterator<Item = &'static str> {
        WELL_KNOWN.iter().map(|&(name, _)| name)
    }

    /// Reads a value of this type as a person types it. A flag takes no value, or a true one.
    pub fn parse_value(self, text: Option<&str>) -> Result<AttributeValue> {
        let Some(text) = text else {
            let needs_value = || Error::refused(format_args!("a value of type {self} is needed"));
            return (self == Self::Flag).then_some(AttributeValue::Flag).ok_or_else(needs_value);
        };
        let integer = parse_integer::<u64>(text);
        let value = match self {
            Self::Flag if integer == Some(1) || text.trim().eq_ignore_ascii_case("true") => {
                Some(AttributeValue::Flag)
            }
            Self::Flag => return Err(false_flag()),
            Self::U8 | Self::U16 | Self::U32 => {
                integer.map(|value| self.integer(value)).transpose()?
            }
            Self::String => Some(AttributeValue::String(text.into())),
            Self::Bytes => Some(AttributeValue::Bytes(parse_hex(text).map_err(Error::malformed)?)),
        };
        value.ok_or_else(|| {
            Error::malformed(format_args!("`{}` is not a value of type {self}", printable(text)))
        })
    }

    /// `value` as this type of integer.
    pub(crate) fn integer(self, value: u64) -> Result<AttributeValue> {
        let typed = match self {
            Self::U8 => value.try_into().ok().map(AttributeValue::U8),
            Self::U16 => value.try_into().ok().map(AttributeValue::U16),
            Self::U32 => value.try_into().ok().map(AttributeValue::U32),
            Self::Flag | Self::String | Self::Bytes => None,
        };
        typed.ok_or_else(|| {
            Error::does_not_fit(format_args!("{value} does not fit the type {self}"))
        })
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }
}

/// An attribute's value as a person gave it: on a command line, in assembly text or in JSON.
#[derive(Clone, Copy)]
pub(crate) enum Given<'a> {
    Nothing,
    /// Text without quotes, whose form decides its type: `4`, `7:u16`, `bytes(00ff)` or `name`.
    Bare(&'a str),
    /// Text in quotes. It is a string, unless the attribute has another type.
    Quoted(&'a [u8]),
}

/// The names of the values of `Target`.
pub(crate) const TARGETS: [&str; 2] = ["cm", "3d"];

/// The name that `typed` stands for. Drivers compare names exactly, so `slmsize` must become `SLMSize`.
pub(crate) fn known_spelling(typed: &[u8]) -> &[u8] {
    let names = || AttributeType::well_known_names().map(str::as_bytes);
    let exact = names().find(|&known| known == typed);
    exact.or_else(|| names().find(|known| known.eq_ignore_ascii_case(typed))).unwrap_or(typed)
}

impl Given<'_> {
    /// The value for the attribute called `name`. A `ty` overrules the attribute's usual type.
    pub fn read(self, name: &[u8], ty: Option<AttributeType>) -> Result<AttributeValue> {
        use AttributeType::{Bytes, Flag, String, U32};
        let known = AttributeType::well_known(name);
        let value = match (self, ty.or(known)) {
            (Self::Nothing, ty) => ty.unwrap_or(Flag).parse_value(None)?,
            (Self::Quoted(text), None | Some(String)) => AttributeValue::String(text.into()),
            (Self::Bare(text), Some(String)) => AttributeValue::String(text.into()),
            (Self::Quoted(text), Some(_)) => {
                return Given::Bare(&std::string::String::from_utf8_lossy(text)).read(name, ty);
            }
            (Self::Bare(text), expected) => match (with_own_type(text), expected) {
                (Some((own, text)), _) => own.parse_value(Some(text))?,
                (None, None) if parse_integer::<u64>(text).is_some() => {
                    U32.parse_value(Some(text))?
                }
                (None, None) => AttributeValue::String(text.into()),
                (None, Some(expected)) => match integer(name, text) {
                    Some(number) if expected.is_integer() && ty.is_some() => {
                        expected.integer(number)?
                    }
                    Some(number) if expected.is_integer() => widened(name, expected, number)?,
                    _ => expected.parse_value(Some(text))?,
                },
            },
        };
        // The file stores no type, so the text "4" would be read back as the number 52.
        let is_misread = AttributeValue::decode(name, &value.to_bytes()) != value;
        match known {
            Some(known) if is_misread && value.ty() != Bytes => {
                Err(wrong_type(name, known, &value))
            }
            _ => Ok(value),
        }
    }
}

/// The type and the value of `7:u16` or `bytes(00ff)`.
fn with_own_type(text: &str) -> Option<(AttributeType, &str)> {
    let text = text.trim();
    if let Some((word, rest)) = text.split_once('(')
        && word.trim_end().eq_ignore_ascii_case("bytes")
    {
        return Some((AttributeType::Bytes, rest.strip_suffix(')')?));
    }
    let (number, ty) = text.split_once(':')?;
    let ty = ty.parse().ok().filter(|&ty| AttributeType::is_integer(ty))?;
    parse_integer::<u64>(number).map(|_| (ty, number))
}

fn integer(name: &[u8], text: &str) -> Option<u64> {
    let is_named = |target: &&str| target.eq_ignore_ascii_case(text.trim().trim_matches('"'));
    let target = TARGETS.iter().position(is_named).filter(|_| name == b"Target");
    target.map(|target| target as u64).or_else(|| parse_integer(text.trim().trim_matches('"')))
}

/// `number` at the attribute's `usual` width, or at a larger one if it needs that.
fn widened(name: &[u8], usual: AttributeType, number: u64) -> Result<AttributeValue> {
    match usual.integer(number) {
        // The media driver reads only the first byte of `SLMSize`.
        Err(_) if name != b"SLMSize" => {
            AttributeType::U16.integer(number).or_else(|_| AttributeType::U32.integer(number))
        }
        fitted => fitted,
    }
}

pub(crate) fn wrong_type(name: &[u8], known: AttributeType, value: &AttributeValue) -> Error {
    Error::refused(format_args!("{} has the type {known}, not {}", printable(name), value.ty()))
}

pub(crate) fn false_flag() -> Error {
    Error::refused(
        "a flag is true whenever it is present, whatever its value; remove the attribute to turn it off",
    )
}

impl Display for AttributeType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "flag",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::String => "string",
            Self::Bytes => "bytes",
        })
    }
}

impl FromStr for AttributeType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "flag" | "bool" => Ok(Self::Flag),
            "u8" => Ok(Self::U8),
            "u16" => Ok(Self::U16),
            "u32" | "int" => Ok(Self::U32),
            "string" | "str" | "text" => Ok(Self::String),
            "bytes" | "hex" => Ok(Self::Bytes),
            _ => Err(Error::not_found(format_args!(
                "unknown attribute type `{}`; use flag, u8, u16, u32, string or bytes",
                printable(text)
            ))),
        }
    }
}

/// An attribute's value, with its type.
///
/// ```
/// use isakit::visa::{AttributeType, AttributeValue};
///
/// let value = AttributeType::U16.parse_value(Some("0x120"))?;
/// assert_eq!(value.to_bytes(), [0x20, 1]);
/// assert_eq!(AttributeValue::decode("PerThreadInputSize", &[0x20, 1]), value);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeValue {
    /// A flag. It has no bytes, and is true by being present.
    Flag,
    /// An integer of one byte.
    U8(u8),
    /// An integer of two bytes.
    U16(u16),
    /// An integer of four bytes.
    U32(u32),
    /// Text.
    String(Name),
    /// Anything else.
    Bytes(Vec<u8>),
}

impl AttributeValue {
    /// Interprets the stored bytes of the attribute called `name`.
    pub fn decode(name: impl AsRef<[u8]>, bytes: &[u8]) -> Self {
        match *bytes {
            _ if AttributeType::well_known(name) == Some(AttributeType::String) => {
                Self::String(bytes.into())
            }
            [] => Self::Flag,
            [value] => Self::U8(value),
            [a, b] => Self::U16(u16::from_le_bytes([a, b])),
            [a, b, c, d] => Self::U32(u32::from_le_bytes([a, b, c, d])),
            _ if str::from_utf8(bytes).is_ok_and(|text| !text.contains(steers_terminal)) => {
                Self::String(bytes.into())
            }
            _ => Self::Bytes(bytes.to_vec()),
        }
    }

    /// The bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Flag => Vec::new(),
            Self::U8(value) => vec![*value],
            Self::U16(value) => value.to_le_bytes().into(),
            Self::U32(value) => value.to_le_bytes().into(),
            Self::String(text) => text.to_vec(),
            Self::Bytes(bytes) => bytes.clone(),
        }
    }

    /// Its type.
    pub fn ty(&self) -> AttributeType {
        match self {
            Self::Flag => AttributeType::Flag,
            Self::U8(_) => AttributeType::U8,
            Self::U16(_) => AttributeType::U16,
            Self::U32(_) => AttributeType::U32,
            Self::String(_) => AttributeType::String,
            Self::Bytes(_) => AttributeType::Bytes,
        }
    }

    /// Its number, if it is an integer.
    pub(crate) fn as_integer(&self) -> Option<u32> {
        match *self {
            Self::U8(value) => Some(value.into()),
            Self::U16(value) => Some(value.into()),
            Self::U32(value) => Some(value),
            _ => None,
        }
    }
}

impl Display for AttributeValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("true"),
            Self::U8(value) => value.fmt(f),
            Self::U16(value) => value.fmt(f),
            Self::U32(value) => value.fmt(f),
            Self::String(text) => write!(f, "\"{text}\""),
            Self::Bytes(bytes) => write!(f, "bytes({})", hex(bytes)),
        }
    }
}
