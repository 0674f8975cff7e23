//! The templates of the instruction table, compiled for the printer and the parser.
//!
//! | Template | Stands for |
//! |---|---|
//! | `{dst}` | A field, as its kind is usually written |
//! | `{offset:hex}` | A field in a [`Style`] |
//! | `{mode&0x30}`, `{mode&3:a\|b\|?\|d}` | Some bits of a number, plain or as one of a list; `?` has no name |
//! | `{size:d8/u8\|d16/u16}` | Choices with other spellings, which are read but not printed |
//! | `{channels=elements}` | No text: the first field repeats the second |
//! | `{*}` | The fields that are no numbers and are not named elsewhere |
//! | `{sat}` | `.sat`, if the destination saturates |
//! | `{@name}`, `{mode:@name}` | Text or choices from `SHARED_TEXT` |
//! | `(?…?)` | Optional; printed if a field in it is not at its default |
//! | `(!…?)` | Optional; always printed |
//! | `(?model=2,3:…?)` | There only if a field has one of these values |
//!
//! Without a mask, choices are for the low byte. Groups do not nest, and the first `=` in a `(?…?)`
//! is its condition. Templates are constants and a test compiles each, so a fault is a panic.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::cursor::is_word_byte;
use crate::parse_integer;
use crate::visa::inst::form::{Form, Kind};
use crate::visa::inst::table::{FORMS, SHARED_TEXT};

pub(super) enum Piece {
    Literal(&'static str),
    Saturate,
    Field {
        index: usize,
        style: Style,
    },
    Bits {
        index: usize,
        mask: u32,
        choices: Vec<Choice>,
    },
    Repeat {
        index: usize,
        original: usize,
    },
    /// Governs the next `length` pieces.
    Group {
        length: usize,
        shown: Shown,
    },
}

/// The spellings of one value, the usual one first. Empty if it has no name.
pub(super) struct Choice(pub Vec<&'static str>);

impl Choice {
    fn new(text: &'static str) -> Self {
        Self(text.split('/').filter(|&name| name != "?").collect())
    }

    pub fn name(&self) -> Option<&'static str> {
        self.0.first().copied()
    }
}

/// The value of the bits of a [`Piece::Bits`] in `number`, and its usual spelling if it has one.
#[inline]
pub(super) fn chosen(number: u32, mask: u32, choices: &[Choice]) -> (u32, Option<&'static str>) {
    let value = (number & mask) >> mask.trailing_zeros();
    (value, choices.get(value as usize).and_then(Choice::name))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Usual,
    /// A number with `0x`.
    Hex,
    /// A number in hex without `0x`.
    Digits,
    /// A number with a sign, as an offset.
    Signed,
    /// An operand without its region, its type, or an offset of zero.
    Bare,
    Regionless,
    /// A variable's address: `&V1[32]`.
    Address,
    /// A string in quotes even if it is an identifier.
    Quoted,
    /// A constant by its name in [`EXTREMA`].
    Extrema,
}

pub(super) const EXTREMA: [&str; 3] = ["VA_MINMAX_ENABLE", "VA_MAX_ENABLE", "VA_MIN_ENABLE"];

pub(super) enum Shown {
    Always,
    IfChanged,
    IfOneOf { index: usize, values: Vec<u32> },
}

/// The pieces of a form's template.
pub(super) fn pieces(form: &'static Form) -> &'static [Piece] {
    static COMPILED: LazyLock<Vec<OnceLock<Vec<Piece>>>> =
        LazyLock::new(|| FORMS.iter().map(|_| OnceLock::new()).collect());
    COMPILED[FORMS.element_offset(form).expect("a form of the table")].get_or_init(|| compile(form))
}

/// The forms whose mnemonic starts with this word.
pub(super) fn forms_called(word: &str) -> &'static [&'static Form] {
    static BY_WORD: LazyLock<HashMap<&str, Vec<&Form>>> = LazyLock::new(|| {
        let mut by_word: HashMap<&str, Vec<&Form>> = HashMap::new();
        for form in FORMS {
            let word = form.mnemonic.split(['.', '+']).next().unwrap_or_default();
            by_word.entry(word).or_default().push(form);
        }
        by_word
    });
    BY_WORD
        .get(word)
        .or_else(|| BY_WORD.get(&*word.to_ascii_lowercase()))
        .map_or(&[], Vec::as_slice)
}

fn compile(form: &'static Form) -> Vec<Piece> {
    // The first run only learns which fields are named, for `{*}`.
    let mut first = Compiler { form, pieces: Vec::new(), others: Vec::new() };
    first.template(form.syntax);
    let is_named = |field| {
        first
            .pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Field { index, .. } if *index == field))
    };
    let is_operand = |kind| {
        !matches!(
            kind,
            Kind::Predication
                | Kind::Number(_)
                | Kind::Mode
                | Kind::Count
                | Kind::SamplerOp
                | Kind::FunctionId
        )
    };
    let others = (0..form.fields.len())
        .filter(|&index| is_operand(form.fields[index].kind) && !is_named(index))
        .collect();
    let mut second = Compiler { form, pieces: Vec::new(), others };
    second.template(form.syntax);
    second.pieces
}

struct Compiler {
    form: &'static Form,
    pieces: Vec<Piece>,
    others: Vec<usize>,
}

impl Compiler {
    fn template(&mut self, mut text: &'static str) {
        while !text.is_empty() {
            if let Some(rest) = text.strip_prefix('{') {
                let (placeholder, rest) = rest.split_once('}').expect("a closing brace");
                self.placeholder(placeholder);
                text = rest;
            } else if text.starts_with("(?") || text.starts_with("(!") {
                let (group, rest) = text[1..].split_once("?)").expect("the end of a group");
                self.group(group);
                text = rest;
            } else {
                let word = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
                let (literal, rest) = text.split_at(word.max(1));
                self.pieces.push(Piece::Literal(literal));
                text = rest;
            }
        }
    }

    fn group(&mut self, group: &'static str) {
        let (shown, body) = match (group.split_at(1), group[1..].split_once('=')) {
            (("!", body), _) => (Shown::Always, body),
            (_, Some((field, rest))) => {
                let (values, body) = rest.split_once(':').expect("a colon after the values");
                (
                    Shown::IfOneOf {
                        index: self.index(field),
                        values: values
                            .split(',')
                            .map(|it| parse_integer(it).expect("a value"))
                            .collect(),
                    },
                    body,
                )
            }
            ((_, body), None) => (Shown::IfChanged, body),
        };
        let start = self.pieces.len();
        self.template(body);
        self.pieces.insert(start, Piece::Group { length: self.pieces.len() - start, shown });
    }

    fn placeholder(&mut self, placeholder: &'static str) {
        match placeholder {
            "sat" => self.pieces.push(Piece::Saturate),
            "*" => {
                for (position, &index) in self.others.iter().enumerate() {
                    self.pieces.extend((position > 0).then_some(Piece::Literal(" ")));
                    self.pieces.push(Piece::Field { index, style: Style::Usual });
                }
            }
            _ if placeholder.starts_with('@') => self.template(shared(placeholder)),
            _ => self.pieces.push(match placeholder.split_once('=') {
                Some((field, original)) => {
                    Piece::Repeat { index: self.index(field), original: self.index(original) }
                }
                None => self.field(placeholder),
            }),
        }
    }

    fn field(&self, placeholder: &'static str) -> Piece {
        let (field, style) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let (name, mask) =
            field.split_once('&').map_or((field, None), |(name, mask)| (name, parse_integer(mask)));
        let index = self.index(name);
        let style = match style {
            "" if mask.is_none() => Style::Usual,
            "hex" => Style::Hex,
            "digits" => Style::Digits,
            "signed" => Style::Signed,
            "bare" => Style::Bare,
            "regionless" => Style::Regionless,
            "address" => Style::Address,
            "quoted" => Style::Quoted,
            "extrema" => Style::Extrema,
            list => {
                let choices = if list.is_empty() {
                    Vec::new()
                } else {
                    assert!(shared(list).contains('|'), "`{list}` is no style");
                    shared(list).split('|').map(Choice::new).collect()
                };
                return Piece::Bits { index, mask: mask.unwrap_or(0xff), choices };
            }
        };
        Piece::Field { index, style }
    }

    fn index(&self, name: &str) -> usize {
        let position = self.form.fields.iter().position(|field| field.name == name);
        position.unwrap_or_else(|| panic!("`{}` has no field `{name}`", self.form.mnemonic))
    }
}

/// The shared text for `@name`; any other text is itself.
fn shared(text: &'static str) -> &'static str {
    let Some(name) = text.strip_prefix('@') else { return text };
    SHARED_TEXT.iter().find(|(known, _)| *known == name).expect("a known shared text").1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_template_compiles_and_names_each_field_once() {
        for form in FORMS {
            let mut named: Vec<usize> = Vec::new();
            for piece in pieces(form) {
                if let Piece::Field { index, .. } = piece {
                    assert!(
                        !named.contains(index),
                        "{}: {}",
                        form.mnemonic,
                        form.fields[*index].name
                    );
                    named.push(*index);
                }
            }
        }
    }
}
