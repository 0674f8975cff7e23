//! Compares the first values of a list with the signatures that objects start with.

use super::declaration::Element;
use super::lexer::Token;
use super::literal;
use super::values::{Value, Values};

/// With this many literals, a list looks like data rather than like a table.
pub(super) const DATA_VALUES: usize = 16;
/// So many are enough if they start with a signature.
pub(super) const STRAY_VALUES: usize = 8;

/// How the first values of a list compare with a signature that none of them contradicts.
#[derive(Clone, Copy)]
pub(super) struct Agreement {
    /// The index of the signature.
    pub signature: usize,
    pub element: Element,
    /// How many bytes of the signature the values are known to hold.
    pub known: usize,
}

/// The first values of a list, and the signature that they agree with best. They are only a few
/// if those leave no doubt.
pub(super) fn read_head(
    signatures: &[&[u8]],
    values: &mut Values,
    declared: Option<Element>,
) -> (Vec<Value>, Option<Agreement>) {
    const FEW: usize = 4;

    let mut head = Vec::from_iter(values.by_ref().take(FEW));
    let agreement = best_agreement(signatures, &head, declared);
    if agreement.is_none_or(|it| it.known == signatures[it.signature].len()) {
        return (head, agreement);
    }
    head.extend(values.take(DATA_VALUES - FEW));
    let agreement = best_agreement(signatures, &head, declared);
    (head, agreement)
}

/// Without a declared type, each width is tried.
fn best_agreement(
    signatures: &[&[u8]],
    head: &[Value],
    declared: Option<Element>,
) -> Option<Agreement> {
    let widths = [1, 2, 4, 8].map(|width| Element { width, signed: false });
    let elements = if declared.is_some() { declared.as_slice() } else { &widths };
    let agreements = signatures.iter().enumerate().filter_map(|(signature, bytes)| {
        elements.iter().find_map(|&element| {
            Some(Agreement { signature, element, known: known_bytes(bytes, head, element)? })
        })
    });
    agreements.rev().max_by_key(|agreement| agreement.known)
}

fn known_bytes(signature: &[u8], head: &[Value], element: Element) -> Option<usize> {
    let mut known = 0;
    for (value, expected) in head.iter().zip(signature.chunks(element.width)) {
        if let Some(number) = &value.number {
            number.stored_as(element)?.to_le_bytes().starts_with(expected).then_some(())?;
            known += expected.len();
        }
    }
    Some(known)
}

/// The signature that `bytes` start with.
pub(super) fn at_start(signatures: &[&[u8]], bytes: &[u8]) -> Option<usize> {
    signatures.iter().position(|signature| bytes.starts_with(signature))
}

/// The signature that a string, or a run of literals, starts with.
pub(super) fn of_literals<'a>(
    signatures: &[&[u8]],
    first: &Token<'a>,
    rest: impl Iterator<Item = Token<'a>>,
) -> Option<usize> {
    if first.text.starts_with(b"\"") {
        return of_string(signatures, first);
    }
    let value = literal::value(first)?;
    signatures.iter().find(|signature| signature.first() == Some(&(value as u8)))?;
    let width = match value {
        ..=0xff => 1,
        0x100..=0xffff_ffff => 4,
        _ => 8,
    };
    let rest = rest.take(DATA_VALUES).filter(|token| !token.is(b','));
    let rest = rest.map_while(|token| literal::value(&token));
    let values = [value].into_iter().chain(rest);
    let bytes: Vec<u8> =
        values.flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect();
    let is_data = bytes.len() / width >= STRAY_VALUES;
    signatures.iter().position(|signature| is_data && bytes.starts_with(signature))
}

/// The signature that a string starts with.
pub(super) fn of_string(signatures: &[&[u8]], string: &Token) -> Option<usize> {
    signatures.iter().position(|signature| string_starts_with(&string.text[1..], signature))
}

/// Whether the text after a string's opening quote is the signature, followed by binary data.
fn string_starts_with(string: &[u8], signature: &[u8]) -> bool {
    let plain = string.strip_prefix(signature).is_some_and(|rest| {
        rest.starts_with(b"\\x0") || rest.starts_with(b"\\0") && rest.len() > DATA_VALUES
    });
    let escaped = || signature.iter().flat_map(|byte| format!("\\x{byte:02x}").into_bytes());
    plain || string.starts_with(b"\\x") && string.starts_with(&escaped().collect::<Vec<_>>())
}
