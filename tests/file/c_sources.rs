//! Objects in C and C++ sources. `corpora/sources` holds one object in many forms.

#![cfg(feature = "file")]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{corpora_files, read, repository_path};
use isakit::file::{File, Format, Gate, NewSource, OpenOptions, Word};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

fn object(name: &str) -> Vec<u8> {
    read(&repository_path(&format!("corpora/valid/{name}.isa")))
}

/// The object in `corpora/sources`, of 334 bytes.
fn original() -> Vec<u8> {
    object("no_gen_binary")
}

/// Of 311 bytes.
fn smaller() -> Vec<u8> {
    object("undecodable_code")
}

/// Of 682 bytes.
fn larger() -> Vec<u8> {
    object("version_3_6")
}

fn sources() -> Vec<(PathBuf, Vec<u8>)> {
    let files = corpora_files("sources");
    assert!(files.len() >= 20);
    files.into_iter().map(|path| (path.clone(), read(&path))).collect()
}

/// Puts the values of `bytes` where `template` has an `@`.
fn filled(template: &str, bytes: &[u8]) -> String {
    let values: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
    template.replace('@', &values.join(", "))
}

fn open(text: impl AsRef<[u8]>) -> File {
    OpenOptions::new().format(Format::Visa).parse(text.as_ref()).unwrap()
}

fn only_object(text: &[u8]) -> Vec<u8> {
    let file = open(text);
    let [entry] = file.entries() else { panic!("{file:?} in {}", String::from_utf8_lossy(text)) };
    let bytes = entry.bytes().unwrap();
    // The source adds no finding to those of the object.
    assert_eq!(entry.check(), entry.document().unwrap().check());
    bytes.to_vec()
}

fn replaced(text: &[u8], object: &[u8]) -> (Vec<u8>, String) {
    let file = open(text);
    let edited = Gate::new().force(true).replace(&file, &file.entries()[0], object).unwrap();
    assert_eq!(file.replace(&file.entries()[0], object, None).is_ok(), edited.overruled.is_empty());
    (edited.bytes.to_vec(), [edited.notes, edited.overruled].concat().join("\n"))
}

#[test]
fn every_form_is_read_and_rewritten() {
    for (path, text) in sources() {
        println!("{}", path.display());
        assert_eq!(only_object(&text), original());
        assert_eq!(*open(&text).entries()[0].name().unwrap(), "blur");
        assert_eq!(replaced(&text, &original()), (text.clone(), String::new()));
        for other in [smaller(), larger()] {
            let (new, notes) = replaced(&text, &other);
            assert_eq!(only_object(&new), other);
            assert!(notes.contains("changed"), "{notes}");
            let comments = |text: &[u8]| text.iter().filter(|&&byte| byte == b'/').count();
            assert_eq!(comments(&new), comments(&text));
        }
    }
}

#[test]
fn a_rewritten_array_looks_as_if_its_generator_wrote_it() {
    type Spelling = fn(&u8) -> String;
    let styles: [(Spelling, _, _); 5] = [
        (|byte| format!("0x{byte:02x}"), ",", ",\n"),
        (|byte| format!("0X{byte:02X}U"), ", ", ", \r\n\t"),
        (|byte| format!("{byte:3}"), ", ", ",\n  "),
        (|byte| format!("0{byte:03o}"), " , ", "\n  , "),
        (|byte| format!("(BYTE){byte}"), ", ", ", \\\n"),
    ];
    for (spell, gap, line_break) in styles {
        let write = |bytes: &[u8]| {
            let line = |line: &[u8]| line.iter().map(spell).collect::<Vec<_>>().join(gap);
            let lines: Vec<_> = bytes.chunks(12).map(line).collect();
            format!("BYTE a[{}] = {{\n{}\n}};", bytes.len(), lines.join(line_break))
        };
        for other in [smaller(), larger()] {
            let (new, _) = replaced(write(&original()).as_bytes(), &other);
            assert_eq!(String::from_utf8(new).unwrap(), write(&other));
        }
    }
}

/// Sources of 64-bit words and of `std::byte` that hold `bytes`, as their generators write them.
fn wide_and_typed_sources(bytes: &[u8]) -> Vec<String> {
    type Spelling = fn(u64) -> String;
    let forms: [(&str, usize, Spelling); 15] = [
        ("const uint64_t blur[#] = {@};", 8, |word| format!("{word:#018x}")),
        ("const unsigned long long blur[] = {@};", 8, |word| format!("0x{word:016X}ULL")),
        ("const long long unsigned int blur[] = {@};", 8, |word| format!("{word}ull")),
        ("const std::uint64_t blur[] = {@};", 8, |word| format!("UINT64_C({word:#x})")),
        ("const int64_t blur[] = {@};", 8, |word| format!("{}LL", word as i64)),
        ("typedef uint64_t Word; const Word blur[] = {@};", 8, |word| format!("{word:#018x}")),
        ("const std::byte blur[#] = {@};", 1, |byte| format!("std::byte{{{byte:#04x}}}")),
        ("const std::byte blur[]{@};", 1, |byte| format!("std::byte({byte})")),
        ("const std::byte blur[] = {@};", 1, |byte| format!("(std::byte){byte:#04x}")),
        ("const std::byte blur[] = {@};", 1, |byte| format!("static_cast<std::byte>({byte})")),
        ("using std::byte; const byte blur[] = {@};", 1, |byte| format!("byte {{ {byte} }}")),
        ("constexpr std::array<std::byte, #> blur{{@}};", 1, |byte| format!("std::byte{{{byte}}}")),
        ("constexpr std::array blur{@};", 1, |byte| format!("std::byte{{{byte}}}")),
        ("auto blur = std::array<std::byte, #>{@};", 1, |byte| format!("std::byte{{{byte}}}")),
        ("auto blur = std::to_array<std::byte>({@});", 1, |byte| format!("std::byte{{{byte}}}")),
    ];
    let write = |(template, width, spell): (&str, usize, Spelling)| {
        let word = |word: &[u8]| word.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let values: Vec<_> = bytes.chunks(width).map(word).map(spell).collect();
        let lines: Vec<_> = values.chunks(4).map(|line| line.join(", ")).collect();
        template.replace('#', &values.len().to_string()).replace('@', &lines.join(",\n  "))
    };
    forms.map(write).into()
}

#[test]
fn wide_words_and_std_byte_are_rewritten_in_their_style() {
    for other in [smaller(), larger()] {
        for (old, new) in
            wide_and_typed_sources(&original()).iter().zip(wide_and_typed_sources(&other))
        {
            assert_eq!(only_object(old.as_bytes()), original());
            assert_eq!(String::from_utf8(replaced(old.as_bytes(), &other).0).unwrap(), new);
        }
    }
}

#[test]
fn an_empty_std_byte_is_zero() {
    let write = |bytes: &[u8]| {
        let values: Vec<_> = bytes.iter().map(|byte| format!("std::byte{{{byte:#04x}}}")).collect();
        format!("std::byte a[] = {{{}}};", values.join(", "))
    };
    let text = write(&original()).replace("{0x00}", "{}");
    assert_eq!(only_object(text.as_bytes()), original());
    let new = String::from_utf8(replaced(text.as_bytes(), &larger()).0).unwrap();
    assert_eq!(new.replace("{}", "{0x00}"), write(&larger()));
}

#[test]
fn tables_take_neither_the_constant_nor_the_zeros_of_an_object() {
    let mut unpadded = original();
    while unpadded.pop_if(|byte| *byte == 0).is_some() {}
    let text =
        "char buffer[16777216] = {0}; int a_size = 334; BYTE A[] = {1, 2}; BYTE a[400] = {@};";
    let text = filled(text, &unpadded).into_bytes();
    assert_eq!(only_object(&text), original());
    assert!(replaced(&text, &smaller()).1.contains("changed a_size from 334 to 311"));
}

#[test]
fn sizes_follow_the_object_in_their_own_convention() {
    let cases = [
        ("int a_SIZE = 0x14EUL; char a[] = {@};", "int a_SIZE = 0x137UL;", "changed a_SIZE"),
        ("int iA_size_G9 = 334; BYTE pA_G9[] = {@};", "= 311;", "changed iA_size_G9"),
        ("int code_size = 334; BYTE a[] = {@};", "= 311;", "changed code_size"),
        ("int x_size = 334, y_size = 334; BYTE a[] = {@};", "334, y_size = 334", "cannot tell"),
        ("int b_size = 334; BYTE a[] = {@}; BYTE b[] = {0};", "= 334;", "no size constant"),
        (
            "#if A\nint a_size = 334;\n#else\nint a_size = 4;\n#endif\nBYTE a[] = {@};",
            "= 334;",
            "cannot tell",
        ),
        (
            "int a_size = 334;\n#if A\nBYTE a[] = {@};\n#else\nBYTE a[] = {@};\n#endif",
            "= 334;",
            "cannot tell",
        ),
        (
            "#ifndef A\nint a_size = 4;\n#endif\n#ifdef A\nint a_size = 334;\nBYTE a[] = {@};\n#endif",
            "= 4;",
            "to 311",
        ),
        ("#define N 334\nBYTE a[N] = {@};", "N 311", "changed N"),
        ("BYTE a[1000] = {@};", "[1000]", "no size constant"),
    ];
    for (template, expected, note) in cases {
        let (new, notes) = replaced(filled(template, &original()).as_bytes(), &smaller());
        assert!(String::from_utf8(new).unwrap().contains(expected), "{template}");
        assert!(notes.contains(note), "{template}: {notes}");
    }
    let padded = read(&repository_path("corpora/sources/macros.c"));
    assert!(replaced(&padded, &smaller()).1.contains("from 336 to 312"));
}

#[test]
fn a_wrong_constant_is_an_error_and_no_reason_to_rewrite() {
    let text = filled("\nint a_size = 335; BYTE a[] = {@};", &original()).into_bytes();
    let [finding] = &open(&text).entries()[0].check()[..] else { panic!() };
    assert!(finding.is_error() && finding.code == "size-constant");
    assert!(finding.message.starts_with("line 2: a_size is 335"));
    assert_eq!(replaced(&text, &original()).0, text);
}

#[test]
fn an_array_cannot_outgrow_a_length_from_another_file() {
    let file = open(filled("BYTE a[N] = {@};", &original()));
    let error = file.replace(&file.entries()[0], larger(), None).unwrap_err();
    assert!(error.message().contains("declared length"), "{error}");
}

#[test]
fn an_unreadable_array_is_reported_with_its_line() {
    let cases = [
        ("BYTE a[] = {@,\nOOPS};", 2, "`OOPS` is not a number"),
        ("BYTE a[] = {@,\n\n1 2};", 3, "`1 2` is not a number"),
        ("BYTE a[] = {\nFIRST, 0x49, 0x53, 0x41};", 2, "`FIRST`"),
        ("BYTE a[] = {@,\n256};", 2, "does not fit"),
        ("BYTE a[] = {@,\n,};", 2, "no value"),
        ("BYTE a[] = {@,\n#ifdef A\n1\n#endif\n};", 2, "#ifdef"),
        ("BYTE a[] = {\n#include \"a.inc\"\n};", 1, "#include"),
        ("BYTE a[] = {@\n", 2, "closing brace"),
        ("\nBYTE a[5] = {@};", 2, "declared length is 5"),
        ("BYTE a[99999999999] = {@};", 1, "declared length"),
        ("BYTE a[1][334] = {\n{@}};", 2, "not a plain array"),
        ("\n#define DATA @", 2, "not a plain array"),
        ("char a[] =\n\"\\x43\\x49\\x53\\x41\\x03\";", 2, "not a plain array"),
    ];
    for (template, line, message) in cases {
        let file = open(filled(template, &original()));
        let entry = file.only().or_else(|_| file.find("a")).expect(template);
        let error = entry.error().expect(template);
        assert_eq!(error.line(), Some(line), "{template}");
        assert!(error.message().contains(message), "{template}: {error}");
        assert!(file.replace(entry, smaller(), None).is_err());
    }
}

#[test]
fn utf16_is_named_as_the_cause() {
    let text = filled("\u{feff}BYTE a[] = {@};", &original());
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let file = open(text.encode_utf16().flat_map(unit).collect::<Vec<_>>());
        assert!(file.entries()[0].error().unwrap().message().contains("UTF-16"));
    }
}

#[test]
fn ordinary_code_holds_nothing() {
    let text = "int t[] = {A, 1, 2}; BYTE c[] = {'C'}; char *s = \"CISA\";\n\
        int f(int m) { if (m == 0x41534943) { return 1; } enum { M = 0x41534943 }; }";
    assert_eq!(open(text).entries(), []);
}

#[test]
fn a_symbol_is_an_identifier_in_both_languages() {
    for symbol in ["", "1a", "a b", "a;int b", "é", "int", "class", "restrict", "_Bool", "main"] {
        assert!(NewSource::new(symbol).source(b"x").is_err(), "{symbol}");
    }
}

/// What a program prints that is made of `source`, and of a C file with `main` in it.
fn compiled(language: &str, flags: &[&str], source: &[u8], main: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("source"), source).unwrap();
    fs::write(folder.path().join("main.c"), main).unwrap();
    let mut gcc = Command::new("gcc");
    gcc.current_dir(&folder).args(flags).args(["main.c", "-x", language, "source"]);
    let output = gcc.output().expect("gcc is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Command::new(folder.path().join("a.out")).output().unwrap().stdout
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_new_source_compiles_cleanly_as_c_and_as_cpp() {
    for (word, element) in [(Word::U8, "char"), (Word::U32, "int")] {
        let source = crate::common::c_source("blur", word, &original());
        assert_eq!(only_object(source.as_bytes()), original());
        let main = format!(
            "#include <stdio.h>\nextern const unsigned {element} blur[];\n\
             extern const unsigned blur_SIZE;\n\
             int main(void) {{ return !fwrite(blur, 1, blur_SIZE, stdout); }}\n"
        );
        for language in ["c", "c++"] {
            let flags = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
            assert_eq!(compiled(language, &flags, source.as_bytes(), &main), original());
        }
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_compiler_reads_what_was_embedded() {
    let dump = b"\n#include <stdio.h>\nint main() { fwrite(&blur, 1, sizeof blur, stdout); }\n";
    for (path, text) in sources() {
        let language = if path.extension().unwrap() == "c" { "c" } else { "c++" };
        for object in [original(), smaller(), larger()] {
            let source = [&replaced(&text, &object).0[..], dump].concat();
            let array = compiled(language, &[], &source, "");
            let padding = array.strip_prefix(&object[..]);
            assert!(padding.is_some_and(|p| p.iter().all(|&b| b == 0)), "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_compiler_reads_wide_words_and_std_byte() {
    let mut program =
        "#include <array>\n#include <cstddef>\n#include <cstdint>\n#include <cstdio>\n\
        int main() {\n"
            .to_owned();
    let mut sources = wide_and_typed_sources(&original());
    // Decimal words may have no suffix.
    sources.push(sources[2].replace("ull", ""));
    let mut expected = Vec::new();
    for object in [smaller(), larger()] {
        for source in &sources {
            let new = String::from_utf8(replaced(source.as_bytes(), &object).0).unwrap();
            program += &format!("{{ {new}\nfwrite(&blur, 1, sizeof blur, stdout); }}\n");
            let width = if source.contains("byte") { 1 } else { 8 };
            expected.extend(&object);
            expected.extend(vec![0; object.len().next_multiple_of(width) - object.len()]);
        }
    }
    program += "}";
    assert_eq!(compiled("c++", &["-std=c++20"], program.as_bytes(), ""), expected);
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    config
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_mix_of_spellings_is_read_and_rewritten(
        width in select(&[1, 2, 4, 8][..]),
        spellings in prop::collection::vec((0..5, select(&[
            ",", ", ", " ,\t", ",\n  ", ",\r\n", ", /* }, */ ", " // 1,\n,", ",\\\n",
            ",\n#if 0\n7,\n#endif\n",
        ][..])), 1..20),
        other in select(vec![smaller(), larger()]),
    ) {
        let mut values = String::new();
        for (word, (form, gap)) in original().chunks(width).zip(spellings.iter().cycle()) {
            let value = word.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            values += &match form {
                0 => format!("{value:#x}{gap}"),
                1 => format!("{value}u{gap}"),
                2 => format!("0{value:o}{gap}"),
                3 => format!("( /**/ 0X{value:08X}UL){gap}"),
                _ => format!("(unsigned long long){value:#b}{gap}"),
            };
        }
        let frame = |size: usize| {
            format!("int a_size = {size};\nuint{}_t a[{}] = {{", 8 * width, size.div_ceil(width))
        };
        let text = format!("{}{values}}}; // end", frame(original().len()));
        prop_assert_eq!(only_object(text.as_bytes()), original());

        let new = String::from_utf8(replaced(text.as_bytes(), &other).0).unwrap();
        prop_assert!(new.starts_with(&frame(other.len())) && new.ends_with("}; // end"), "{}", new);
        prop_assert_eq!(only_object(new.as_bytes()), other);
        for kept in ["/* }, */", "// 1,", "#if 0\n7,\n#endif"] {
            prop_assert_eq!(new.matches(kept).count(), text.matches(kept).count());
        }
    }
}

#[test]
fn what_is_read_from_a_damaged_source_can_be_replaced() {
    let insertion = (any::<Index>(), 0..3, select(&b"{}[](),;=#/*\\'\"\n-0 "[..]));
    let cases = (select(sources()), prop::collection::vec(insertion, 1..3));
    let replaced = std::cell::Cell::new(0);
    let result = TestRunner::new(config()).run(&cases, |((_, mut text), insertions)| {
        for (at, part, byte) in insertions {
            // Declarations and constants stand at the two ends, and the values between them.
            let at = [at.index(64), at.index(text.len()), text.len() - at.index(16)][part as usize];
            text.insert(at, byte);
        }
        let file = open(text);
        for entry in file.entries() {
            if let Some(error) = entry.error() {
                prop_assert!(error.line().is_some());
                continue;
            }
            for other in [smaller(), larger()] {
                let Ok(new) = file.replace(entry, &other, None) else { continue };
                prop_assert_eq!(open(&*new.bytes).only().unwrap().bytes().unwrap().to_vec(), other);
                replaced.set(replaced.get() + 1);
            }
        }
        Ok(())
    });
    result.unwrap();
    // Most insertions break the array, but too few edits would prove nothing.
    assert!(replaced.get() >= config().cases / 4, "only {} edits were made", replaced.get());
}
