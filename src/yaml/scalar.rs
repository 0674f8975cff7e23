//! LLVM's scalars. Their type comes from their text, quoted or not, unless they have a tag.

use std::fmt::Write;

use crate::msgpack::Data;
use crate::text::steers_terminal;
use crate::{Error, Result, printable};

/// What a scalar without a tag means.
pub(super) fn untagged(text: &str) -> Data {
    if text.is_empty() {
        return Data::Nil;
    }
    (integer(text).map(Data::Int))
        .or_else(|| text.parse().ok().map(Data::Bool))
        .or_else(|| float(text).map(|value| Data::F64(value.to_bits())))
        .unwrap_or_else(|| Data::Str(text.into()))
}

pub(super) fn tagged(tag: &str, text: &str) -> Result<Data> {
    let data = match tag {
        "!str" => Some(Data::Str(text.into())),
        "!nil" => Some(Data::Nil),
        "!int" => integer(text).map(Data::Int),
        "!bool" => boolean(text).map(Data::Bool),
        // LLVM has one kind of float, which leaves the tag free to tell the two widths apart.
        "!float" => float(text).map(|wide| match wide as f32 {
            narrow if wide.is_nan() || f64::from(narrow) == wide => Data::F32(narrow.to_bits()),
            _ => Data::F64(wide.to_bits()),
        }),
        _ => {
            return Err(Error::unsupported(format!(
                "the tag {} is not one of !str, !int, !bool, !float and !nil",
                printable(tag)
            )));
        }
    };
    data.ok_or_else(|| Error::malformed(format!("\"{}\" is not a valid {tag}", printable(text))))
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', b'o', ..] => (&unsigned[2..], 8),
        [b'0', ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let value = if text.starts_with('-') { -i128::from(size) } else { size.into() };
    (value >= i64::MIN.into()).then_some(value)
}

/// The words that `!bool` takes. Up to LLVM 21, each was a boolean without the tag too.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn float(text: &str) -> Option<f64> {
    text.trim_ascii_start().parse().ok()
}

/// Whether the text needs `!str`. LLVM asks `strtod`, which knows more spellings than Rust.
fn may_not_be_a_string(text: &str) -> bool {
    let number = text.trim_start().trim_start_matches(['+', '-']).as_bytes();
    let starts =
        |with: &[u8]| number.get(..with.len()).is_some_and(|s| s.eq_ignore_ascii_case(with));
    !matches!(untagged(text), Data::Str(_))
        || starts(b"0x")
        || starts(b"nan(")
        || text.contains('\0')
}

/// Spells a value on one line, in a way that suits both block and flow collections.
pub(super) fn spell(data: &Data) -> Result<String> {
    Ok(match data {
        Data::Nil => "!nil \"\"".into(),
        Data::Bool(value) => value.to_string(),
        Data::Int(value) if (i64::MIN.into()..=u64::MAX.into()).contains(value) => {
            value.to_string()
        }
        Data::Int(value) => return Err(Error::does_not_fit(format!("{value} exceeds 64 bits"))),
        Data::F32(bits) if *bits == f32::NAN.to_bits() || !f32::from_bits(*bits).is_nan() => {
            format!("!float {:?}", f64::from(f32::from_bits(*bits)))
        }
        Data::F64(bits) if *bits == f64::NAN.to_bits() || !f64::from_bits(*bits).is_nan() => {
            format!("{:?}", f64::from_bits(*bits))
        }
        Data::Str(name) => {
            let text = str::from_utf8(name).map_err(|_| no_spelling("text that is not UTF-8"))?;
            // With the tag, `y` is a string to every release of LLVM.
            let needs_tag = may_not_be_a_string(text) || boolean(text).is_some();
            let tag = if needs_tag { "!str " } else { "" };
            format!("{tag}{}", quote(text))
        }
        Data::F32(_) | Data::F64(_) => return Err(no_spelling("a NaN with a sign or a payload")),
        Data::Bin(_) | Data::Ext(..) => return Err(no_spelling("binary data")),
        Data::Array(_) | Data::Map(_) => return Err(no_spelling("a list or a map as a key")),
    })
}

/// Spells a key. LLVM ignores the tag of a key, so one that needs a tag cannot be written.
pub(super) fn spell_key(data: &Data) -> Result<String> {
    if let Data::Str(name) = data
        && let Ok(text) = str::from_utf8(name)
        && !may_not_be_a_string(text)
    {
        return Ok(quote(text));
    }
    match spell(data)? {
        key if key.starts_with('!') => Err(no_spelling(&format!("the key {key}"))),
        key => Ok(key),
    }
}

fn no_spelling(what: &str) -> Error {
    Error::unsupported(format!("LLVM's YAML cannot hold {what}"))
}

/// Double quotes are the only ones that hide `;` and `//` from the assembler.
fn quote(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '.')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        && !text.starts_with("...")
        && !text.to_ascii_lowercase().contains("amdgpu_metadata");
    if is_plain {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if steers_terminal(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
