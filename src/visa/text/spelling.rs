//! The names that need no declaration, and the rules that keep declared ones clear of them.

use super::cursor::is_word_byte;
use super::put;
use crate::visa::Table;
use crate::visa::predefined::VARIABLES;

/// The predefined surfaces, by id.
const SURFACES: [&str; 6] = ["%slm", "T1", "T2", "TSS", "%bss", "%scratch"];
const BINDLESS_SAMPLER: &str = "S31";

/// The names that Intel's text gives to implicit inputs, by the upper five bits of their kind.
pub(super) const IMPLICIT: [(u8, &str); 4] =
    [(1, "LOCAL_SIZE"), (2, "GROUP_COUNT"), (3, "LOCAL_ID"), (16, "PSEUDO_INPUT")];

/// The letter of a table in `v_type=` and in a numbered name such as `%T9`.
pub(super) fn letter(table: Table) -> &'static str {
    match table {
        Table::Variables => "V",
        Table::Addresses => "A",
        Table::Predicates => "P",
        Table::Labels => "L",
        Table::Samplers => "S",
        Table::Surfaces => "T",
        Table::Vmes => "VME",
    }
}

/// Appends the name of a predefined symbol, or else its id.
#[inline]
pub(super) fn put_undeclared(out: &mut String, table: Table, id: u32) {
    let name = match table {
        Table::Variables => VARIABLES.get(id as usize).map(|&(name, _)| name),
        Table::Surfaces => SURFACES.get(id as usize).copied(),
        Table::Samplers => table.is_predefined(id).then_some(BINDLESS_SAMPLER),
        _ => None,
    };
    match name {
        Some(name) => out.push_str(name),
        None => put!(out, "%{}{id}", letter(table)),
    }
}

/// The symbol, other than a label, that `name` means without a declaration.
pub(super) fn undeclared(name: &str) -> Option<(Table, u32)> {
    if let Some(id) = VARIABLES.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return Some((Table::Variables, id as u32));
    }
    if let Some(id) = SURFACES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        return Some((Table::Surfaces, id as u32));
    }
    // `v1` is a person's own variable, left undeclared, and not Intel's `V1`.
    if name.starts_with('v') {
        return None;
    }
    let (table, id) = numbered(name)?;
    let is_meant = table != Table::Labels && (name.starts_with('%') || table.is_predefined(id));
    is_meant.then_some((table, id))
}

/// `V7` or `%V7`: a symbol by its id.
#[inline]
pub(super) fn numbered(name: &str) -> Option<(Table, u32)> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let table = Table::ALL.into_iter().find(|&table| letter(table).eq_ignore_ascii_case(prefix))?;
    Some((table, digits.parse().ok()?))
}

/// Predefined names without a `%`. A variable spelled `V1` would silently become the predefined one
/// if its declaration were deleted.
#[inline]
pub(super) fn is_reserved(spelling: &str) -> bool {
    SURFACES.contains(&spelling)
        || spelling == BINDLESS_SAMPLER
        || (spelling.starts_with('V')
            && matches!(numbered(spelling), Some((table @ Table::Variables, id)) if table.is_predefined(id)))
}

/// Appends the nearest thing to `name` that can stand in the text.
#[inline]
pub(super) fn put_identifier(out: &mut String, name: &[u8], table: Table, id: u32) {
    match name {
        [] => put!(out, "{}{id}", letter(table)),
        [b'0'..=b'9', ..] => out.push('_'),
        _ => {}
    }
    out.extend(name.iter().map(|&byte| if is_word_byte(byte) { char::from(byte) } else { '_' }));
}
