//! Holds the fast path against the general one. A blank before each comma turns the fast path off.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use crate::container::c_source::lexer::{Kind, Lexer};
use crate::container::c_source::{Lengths, Source, literal};

const TYPES: [(&str, usize); 6] = [
    ("unsigned char", 1),
    ("char", 1),
    ("uint16_t", 2),
    ("unsigned", 4),
    ("int32_t", 4),
    ("uint64_t", 8),
];
const GAPS: [&str; 10] = [
    " ",
    "",
    "\n    ",
    "\r\n",
    "\r\t",
    "  ",
    " /* note */ ",
    " // note\n",
    "\\\n",
    "\n#if 0\n0x07, 0x00000007,\n#endif\n",
];
const SPELLINGS: usize = 12;

fn spell(value: u64, width: usize, spelling: usize) -> String {
    let digits = 2 * width;
    match spelling {
        0 => format!("0x{value:0digits$x}"),
        1 => format!("0x{value:0digits$X}"),
        2 => format!("0X{value:0digits$X}"),
        3 => format!("{value:#x}"),
        4 => format!("{value}"),
        5 => format!("0{value:o}"),
        6 => format!("0x{value:0digits$x}u"),
        7 => format!("(uint64_t)0x{value:0digits$x}"),
        8 => format!("0x{value:017x}"),
        9 => format!("{:>5}", value % 128),
        10 => format!("-{}", value % 128),
        // These two are faults, at least in a narrow type.
        _ if value.is_multiple_of(2) => format!("0x{value:07x}ff"),
        _ => "MACRO".to_owned(),
    }
}

/// Seldom one of `count` exceptions. As in a generated file, the runs between them are long.
fn exception(count: usize) -> impl Strategy<Value = Option<usize>> {
    prop::option::weighted(0.04, 0..count)
}

prop_compose! {
    /// A source in which `@` stands for the comma after each value.
    fn source()(
        (type_name, width) in select(&TYPES[..]),
        usual_spelling in prop_oneof![0..2usize, 0..SPELLINGS - 1],
        usual_gap in select(&GAPS[..2]),
        line_end in select(&GAPS[2..5]),
        per_line in 2..20usize,
        values in prop::collection::vec(
            (prop_oneof![0..3u64, any::<u64>()], exception(SPELLINGS), exception(GAPS.len())),
            2..60,
        ),
        bom in select(&["", "\u{feff}"][..]),
        has_trailing_comma: bool,
    ) -> String {
        let mut list = String::new();
        for (index, (value, spelling, gap)) in values.into_iter().enumerate() {
            let usual_gap = if index % per_line == 0 { line_end } else { usual_gap };
            let value = value & u64::MAX >> (64 - 8 * width);
            let value = spell(value, width, spelling.unwrap_or(usual_spelling));
            list += &format!("{}{value}@", gap.map_or(usual_gap, |gap| GAPS[gap]));
        }
        if !has_trailing_comma {
            list.pop();
        }
        format!("{bom}const {type_name} a[] = {{{list}\n}};\nconst int a_size = 4;\n")
    }
}

fn read(template: &str, comma: &str) -> Arc<Source> {
    Source::read(template.replace('@', comma).into_bytes().into(), &[], &|_| unreachable!()).into()
}

/// The source with `object` in its array, and with no blanks before its commas.
fn edited(source: &Arc<Source>, object: &[u8]) -> String {
    let lengths = Lengths::new(source.clone(), Vec::new(), Vec::new());
    let edit = lengths.replace(0, source.arrays[0].bytes.len(), object).unwrap();
    String::from_utf8(edit.text.to_vec(source, object)).unwrap().replace(" ,", ",")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn a_plain_value_is_the_token_that_the_lexer_finds(
        text in "[ \t\n\r\x0b\x0c]{0,2}(0x|0X|0|)([0-9a-fA-F]{2}|[0-9a-f]{8}|[0-9a-gu'., ]{0,21}), 0x00, 0x00,",
    ) {
        if let Some((value, span)) = super::value(text.as_bytes(), 0) {
            let mut tokens = Lexer::new(text.as_bytes(), 0);
            let (number, comma) = (tokens.next().unwrap(), tokens.next().unwrap());
            prop_assert_eq!((number.kind, number.span()), (Kind::Number, span));
            prop_assert_eq!(literal::read(&number).unwrap().0, value);
            prop_assert!(comma.is(b',') && comma.start == number.end());
        }
    }

    #[test]
    fn both_paths_read_rows_alike(
        rows in prop::collection::vec(
            (any::<[u32; 2]>(), exception(SPELLINGS), exception(GAPS.len()), exception(4)),
            1..20,
        ),
    ) {
        let mut template = "unsigned a[][2] = {".to_owned();
        for ([first, second], spelling, gap, flaw) in rows {
            let first = spell(first.into(), 4, 0);
            let second = spell(second.into(), 4, spelling.unwrap_or(0));
            let gap = GAPS[gap.unwrap_or(0)];
            let end = flaw.map_or(" }@", |flaw| ["}", "@}@", "@ 0x00000000}@", "}@@"][flaw]);
            template += &format!("\n{{{gap}{first}@{gap}{second}{end}");
        }
        template += "};";
        let (fast, general) = (read(&template, ","), read(&template, " ,"));
        let [array, expected] = [&fast.arrays[0], &general.arrays[0]];
        prop_assert_eq!(&array.bytes, &expected.bytes);
        prop_assert_eq!(&array.fault, &expected.fault);
        prop_assert_eq!(array.shape, expected.shape);
    }

    #[test]
    fn both_paths_read_and_rewrite_a_list_alike(
        template in source(),
        (at, removed) in (0..500usize, prop_oneof![0..4usize, 0..500usize]),
        inserted in prop::collection::vec(any::<u8>(), 1..40),
    ) {
        let (fast, general) = (read(&template, ","), read(&template, " ,"));
        let [array, expected] = [&fast.arrays[0], &general.arrays[0]];
        prop_assert_eq!(&array.bytes, &expected.bytes);
        prop_assert_eq!(array.fault.as_ref().map(ToString::to_string), expected.fault.as_ref().map(ToString::to_string));
        prop_assert_eq!(array.shape, expected.shape);

        if array.fault.is_none() {
            let mut object = array.bytes.to_vec();
            let start = at % object.len();
            object.splice(start..object.len().min(start + removed), inserted);
            let text = edited(&fast, &object);
            prop_assert_eq!(&text, &edited(&general, &object));
            prop_assert!(read(&text, "").arrays[0].bytes.starts_with(&object));
        }
    }
}

#[test]
fn a_word_in_one_register_is_read_as_digit_by_digit() {
    for place in 0..8 {
        for byte in 0..=u8::MAX {
            for mut digits in [*b"09afAF5c", [b'0'; 8], [b'f'; 8]] {
                digits[place] = byte;
                let expected = digits.iter().try_fold(0, |value, &digit| {
                    Some(value << 4 | char::from(digit).to_digit(16)?)
                });
                assert_eq!(super::hex_word(digits), expected, "{digits:?}");
            }
        }
    }
}
