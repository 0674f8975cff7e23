//! Carries a tree's edits into the text that it was read from.

use std::ops::Range;

use saphyr_parser::ScalarStyle;

use super::comments::{quoted_length, without_comments};
use super::read::{Place, parse};
use super::{read, scalar, write};
use crate::amdhsa::assembly::line_end;
use crate::msgpack::{Data, Value};
use crate::{Result, text};

/// Makes `text` hold `new`, in the same encoding and line ends.
///
/// Where only scalars differ, only those are rewritten. Otherwise the document is written anew,
/// without its comments.
pub(crate) fn update(text: &[u8], new: &Value) -> Result<Vec<u8>> {
    let source = text::decode(text)?;
    let (bare, mut places) = (without_comments(&source), Vec::new());
    let old = parse(&bare, |place| places.push(place))?;
    if old == *new {
        return Ok(text.to_vec());
    }
    let patched = patch(&source, &bare, &places, &old, new)
        .filter(|patched| read(patched.as_bytes()).is_ok_and(|value| value == *new));
    let updated = match patched {
        Some(patched) => patched,
        None => write(new)?.replace('\n', line_end(source.as_bytes())),
    };
    Ok(encode_like(text, &updated))
}

fn patch(source: &str, bare: &str, places: &[Place], old: &Value, new: &Value) -> Option<String> {
    let mut changes = Vec::new();
    pair_scalars(old, new, &mut changes)?;
    let mut offsets = bare.char_indices().map(|(offset, _)| offset).chain([bare.len()]);
    let mut passed = 0;
    let mut offset_of = |character: usize| {
        let offset = offsets.nth(character.checked_sub(passed)?);
        passed = character + 1;
        offset
    };
    let (mut out, mut copied) = (String::new(), 0);
    for (place, change) in places.iter().zip(changes) {
        let Some(data) = change else { continue };
        let span = offset_of(place.span.start.index())?..offset_of(place.span.end.index())?;
        let range = extent(bare, place, span)?;
        out.extend([source.get(copied..range.start)?, &scalar::spell(data).ok()?]);
        copied = range.end;
    }
    Some(out + source.get(copied..)?)
}

/// For each scalar of `old`, what it has become if it changed. `None` if the shapes differ.
fn pair_scalars<'a>(old: &Value, new: &'a Value, out: &mut Vec<Option<&'a Data>>) -> Option<()> {
    match (&old.data, &new.data) {
        (Data::Array(old), Data::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).try_for_each(|(old, new)| pair_scalars(old, new, out))
        }
        (Data::Map(old), Data::Map(new)) if old.len() == new.len() => {
            old.iter().zip(new).try_for_each(|((old_key, old), (new_key, new))| {
                (old_key == new_key).then(|| pair_scalars(old, new, out))?
            })
        }
        (Data::Array(_) | Data::Map(_), _) | (_, Data::Array(_) | Data::Map(_)) => None,
        (old, new) => {
            out.push((old != new).then_some(new));
            Some(())
        }
    }
}

/// The bytes of a scalar with its tag, and without the blanks or the comment after it.
fn extent(text: &str, place: &Place, span: Range<usize>) -> Option<Range<usize>> {
    let written = &text[span.clone()];
    let length = match place.style {
        ScalarStyle::Plain => written.trim_end().len(),
        ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
            let quote = written.find(['"', '\''])?;
            quote + quoted_length(&written.as_bytes()[quote..])?
        }
        ScalarStyle::Literal | ScalarStyle::Folded => return None,
    };
    Some(span.start..span.start + length)
}

fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = || [0xfeff].into_iter().chain(text.encode_utf16());
    match original {
        [0xff, 0xfe, ..] => marked().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => ["\u{feff}", text].concat().into(),
        _ => text.into(),
    }
}
