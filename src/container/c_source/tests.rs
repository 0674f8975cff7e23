use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use super::{Header, IncludedFile, Lengths, Source};

fn read(text: &str) -> Source {
    let open = |_: &_| Err(crate::Error::not_found("no such file"));
    Source::read(text.as_bytes().to_vec().into(), &[b"SIGN", b"EIGHT\0\0\0"], &open)
}

#[test]
fn every_initialised_array_is_listed() {
    let source = read(
        r#"#include "a.h"
        #include <b.h>
        #include "a.h"
        const short table[3] = {1, 2};
        struct Pair pairs[] = {{1, 2}, {.second = {3, 4}}};
        Mystery unknown[] = {1, 2};
        char text[] = "abc", *pointer = "def";
        Mystery wide[] = {0x5448474945, 1};
        char broken[] = {'S', 'I', G, 'N'};
        char included[] = {
        #include "values.inc"
        };
        int f(int a[]) { if (a[0]) { a[1] = 2; } auto g = [&] { return a[2]; }; }
        class C : public std::vector<int> { enum E { A, B }; };"#,
    );
    let arrays = source.arrays.iter().map(|array| {
        let bytes = array.fault.is_none().then(|| array.bytes.to_vec());
        (str::from_utf8(&array.name).unwrap(), bytes, array.resembles, array.may_be_data)
    });
    let expected = [
        ("table", Some(vec![1, 0, 2, 0, 0, 0]), None, false),
        ("pairs", None, None, false),
        ("unknown", None, None, false),
        ("text", None, None, false),
        ("wide", Some(b"EIGHT\0\0\0\x01\0\0\0\0\0\0\0".to_vec()), Some(1), false),
        ("broken", None, Some(0), false),
        ("included", None, None, true),
    ];
    assert_eq!(Vec::from_iter(arrays), expected);
    assert_eq!(source.includes, ["a.h"]);
}

#[test]
fn the_hash_of_an_array_depends_on_its_tokens_alone() {
    let hash = |text: &str| {
        let mut state = DefaultHasher::new();
        read(text).hash_tokens(0, &mut state);
        state.finish()
    };
    let original = hash("T a[] = {{A, 1}, {B, 2}};");
    assert_eq!(hash("T a[] = {\r\n{ A,1, }, // one\n{B, 2},\n}; int b;"), original);
    assert_ne!(hash("T a[] = {{A, 1}, {B, 3}};"), original);
    assert_ne!(hash("T a[] = {{A, 1, B, 2}};"), original);
    assert_ne!(hash(r#"char a[] = "x" "y";"#), hash(r#"char a[] = "x" "z";"#));
}

/// A source whose `@` is eight bytes, and the lengths of it and of the header `a.h`.
fn with_header(source: &str, header: &str) -> (Arc<Source>, Lengths) {
    let source = Arc::new(read(&source.replace('@', "83, 73, 71, 78, 1, 1, 1, 1")));
    let file = IncludedFile { name: "a.h".into(), path: "a.h".into(), text: header.into() };
    let header = Header { source: Source::read_header(&file.text).into(), file };
    (source.clone(), Lengths::new(source, vec![header], Vec::new()))
}

/// The source, the header and what is left wrong, once the first array has 12 bytes and not 8.
fn grown(source: &str, header: &str) -> crate::Result<(String, String, String)> {
    let (source, lengths) = with_header(source, header);
    let index = source.arrays.iter().position(|array| array.fault.is_none()).unwrap();
    assert_eq!(lengths.check(index, 8), []);
    let object = b"SIGN\x01\x01\x01\x01\x01\x01\x01\x01";
    let edit = lengths.replace(index, 8, object)?;
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let header = edit.headers.first().map_or(header.into(), |header| text(&header.text));
    let source = text(&edit.text.to_vec(&source, object))
        .replace("83, 73, 71, 78, 1, 1, 1, 1, 1, 1, 1, 1", "@");
    Ok((source, header, edit.stale.join("\n")))
}

#[test]
fn repeated_lengths_follow_the_array() {
    // Each `%` is 8 before the edit and 12 after it.
    let cases = [
        ("extern char a[%]; char a[%] = {@};", ""),
        ("struct S { static const char a[%]; }; const char S::a[] = {@};", ""),
        ("char a[%] = {@};", "#ifndef A_H\nextern char b[8], a[%], c[8];\n#endif"),
        ("char a[] = {@};", "extern \"C\" const char a[ (%u) ];"),
        ("char a[N] = {@};", "#define N %\nextern char a[N];"),
        ("char a[%] = {@};", "enum { N = %, M = 8 }; extern char a[N];"),
        ("char a[] = {@};", "const int a_size = %; extern char a[a_size];"),
        ("char a[] = {@};", "#define A_SIZE %\nextern char a[];"),
        ("std::array<char, %> a = {@};", "extern std::array<char, %> a;"),
        ("char a[] = {@};", "extern char a[100];"),
        ("char a[% + 1] = {@};", "extern char a[1 + %];"),
        ("char a[] = {@}; int a_size = %; void f() { if (a_size == n) g(a, a_size, 3); }", ""),
        ("char a[N + 4] = {@};", "#define N %"),
        ("char a[N] = {@};", "#define N (% + 1)"),
        ("char a[] = {@}; int a_sz = %, A_COUNT = 1, buffer_size = 64, timeout = 8;", ""),
        (
            "char a[] = {@};",
            "#define A_LEN ((size_t)%)\n#define A_SIZE (A_LEN * 1)\n#define B_SIZE 8",
        ),
        (
            "char a[] = {@}; int a_size = sizeof a; void f() { g(a, a_size); } int h() { return 8; }",
            "",
        ),
        ("char a[] = {@}; int a_size = %; static_assert(sizeof a == a_size);", ""),
        ("struct T t[] = {{.size = %, .code = (char[]){@}}, {.size = 8, .code = 0}};", ""),
        ("char a[%] = {@};", "struct S { char a[8]; }; extern void f(char a[8]);"),
        (
            "#if X\nchar a[] = {@};\n#endif",
            "#ifndef G\n#if X\nextern char a[%];\n#else\nextern char a[8];",
        ),
    ];
    for (source, header) in cases {
        let new = grown(&source.replace('%', "8"), &header.replace('%', "8")).unwrap();
        assert_eq!((new.0, new.1), (source.replace('%', "12"), header.replace('%', "12")));
        assert_eq!(new.2, "", "{source}");
    }
    let words =
        grown("int a[] = {0x4e474953, 0x01010101};", "#define A_SIZE 2\nextern int a[A_SIZE];");
    assert!(words.unwrap().1.starts_with("#define A_SIZE 3"));
}

#[test]
fn a_length_that_cannot_safely_follow_is_named() {
    let shared = "#define N 8\nextern char a[N];\nextern char b[N];";
    let cases = [
        (
            "char a[] = {@};",
            shared,
            "a.h, line 2: change the length of a to 12 by hand: b shares N",
        ),
        ("char a[] = {@};", "extern char a[2 * 4];", "a.h, line 1: change the length of a to 12"),
        ("char a[] = {@};", "extern char a[ELSEWHERE];", "a.h, line 1: change the length"),
        (
            "#if X\nchar a[] = {@};\n#else\nchar a[] = {1};\n#endif",
            "extern char a[8];",
            "on line 4",
        ),
    ];
    for (source, header, note) in cases {
        let (_, new_header, notes) = grown(source, header).unwrap();
        assert_eq!(new_header, header);
        assert!(notes.contains(note), "{notes}");
    }
    let error = grown("char a[N] = {@};", shared).unwrap_err();
    assert!(error.message().contains("b shares N (a.h, line 1)"), "{error}");
}

#[test]
fn a_number_that_may_be_the_size_is_reported_and_left() {
    let cases = [
        ("char a[] = {@};\nstruct E all[] = { {a, 8} };", "", "line 2: cannot tell if the 8"),
        ("char a[] = {@};\nstruct E e = { .n = 2 * 4, .p = a };", "", "line 2: cannot tell"),
        ("char a[] = {@};\nchar *end = &a[8];", "", "line 2: cannot tell"),
        ("char a[] = {@}; void f() {\nfor (i = 0; i < 8; i++)\nput(a[i]); }", "", "line 2: cannot"),
        ("char a[] = {@};\nint n = load(a, N);", "enum { N = 8 };", "line 2: cannot tell"),
        ("char a[] = {@};\nchar *all[] = {a, 0};\nint sizes[] = {8, 0};", "", "line 3: cannot"),
        ("char a[] = {@};", "\n#define KERNEL_SIZE 8", "a.h, line 2: cannot tell if KERNEL_SIZE"),
        ("char a[] = {@};", "#define A_N 8", "a.h, line 1: cannot tell if A_N"),
        ("char a[] = {@};", "#define A_END (a + 8)", "a.h, line 1: cannot tell"),
        ("char a[] = {@};", "#define A_SIZE (1 << 3)", "a.h, line 1: cannot work out A_SIZE"),
        ("char a[] = {@};", "#define A_SIZE (2 * 4)", "a.h, line 1: change A_SIZE to 12"),
        ("const Blob a = {@};", "\ntypedef char Blob[8];", "a.h, line 2: the type of a"),
    ];
    for (source, header, expected) in cases {
        let (new_source, new_header, stale) = grown(source, header).unwrap();
        assert_eq!((&*new_source, &*new_header), (source, header));
        assert!(stale.starts_with(expected), "{source} {header}: {stale}");
    }
}

#[test]
fn a_constant_that_fits_no_convention_is_never_overwritten() {
    let (source, lengths) = with_header("int a_size = 5; char a[] = {@};", "");
    let edit = lengths.replace(0, 8, b"SIGN").unwrap();
    assert!(edit.text.to_vec(&source, b"SIGN").starts_with(b"int a_size = 5;"));
    assert!(edit.stale[0].starts_with("line 1: a_size is 5"), "{:?}", edit.stale);
    assert!(lengths.replace(0, 8, b"SIGN!").unwrap().stale.is_empty());
}

#[test]
fn code_is_no_array() {
    let lambdas = "void f(std::array<float, 4> &all) {
        auto a = [](std::array<float, 4> &v) -> float { return v[0], v[1]; };
        auto b = [](float x) -> std::array<float, 2> { g(), h(); }; }";
    assert!(read(lambdas).arrays.is_empty());
    let cases = [
        ("float a[] = {x * 2, y[1], p->z};", true),
        ("float a[12] = {};", true),
        ("float a[12] = {0.0f};", true),
        ("int a[][2] = {{x + 1, 0}, {f(y), 1}};", true),
        ("T a[] = {{K, sizeof(K)}, {(void *)L, 402}};", false),
        ("int a[] = {WORD(0x1234), WORD(0x5678)};", false),
        ("int a[] = {1, 2, 3, BASE + 4};", false),
    ];
    for (text, is_computed) in cases {
        assert_eq!(read(text).is_computed(0), is_computed, "{text}");
    }
}

#[test]
fn a_length_that_does_not_fit_is_reported() {
    let cases = [
        ("char a[8] = {@};", "\nextern char a[9];", "a.h, line 2: the length of a is 9"),
        ("char a[] = {@};", "#define N 7\nextern char a[N];", "a.h, line 2: the length of a is 7"),
        ("char a[N] = {@};", "#define N 7", "line 1: the length of a is 7"),
        ("extern char a[7];\nchar a[] = {@};", "", "line 1: the length of a is 7"),
    ];
    for (source, header, message) in cases {
        let (_, lengths) = with_header(source, header);
        let [finding] = &lengths.check(0, 8)[..] else { panic!("{message}") };
        assert_eq!(finding.code, "declared-length");
        assert_eq!(finding.message, format!("{message}, but it has 8 values"));
    }
}

#[test]
fn only_zeros_opposite_a_real_namesake_are_a_placeholder() {
    let cases = [
        ("#if X\nchar a[] = {1};\n#else\nchar a[] = {0, 0};\n#endif", [false, true]),
        ("#ifndef X\nchar a[8] = {0};\n#else\nchar a[] = {1};\n#endif", [true, false]),
        ("#if X\nchar a[] = {1};\n#else\nchar a[] = {0, 2};\n#endif", [false, false]),
        ("#if X\nchar a[] = {1};\n#else\nchar b[] = {0};\n#endif", [false, false]),
        ("#if X\nchar a[] = {0};\n#else\nchar a[] = {0};\n#endif", [false, false]),
        ("void f() { char a[] = {1}; } void g() { char a[] = {0}; }", [false, false]),
    ];
    for (text, expected) in cases {
        let flags = Vec::from_iter(read(text).arrays.iter().map(|array| array.is_placeholder));
        assert_eq!(flags, expected, "{text}");
    }
}

#[test]
fn sizes_in_calls_follow_the_array() {
    // Each `%` is 8 before the edit and 12 after it.
    let cases = [
        "void f() { p.Init((uint32_t *)((uint8_t *)a + 0), %, b, 8); } char a[] = {@};",
        "char a[] = {@}; int f() { if (load(a, /* bytes */\r\n%u)) return peek(a, 3); }",
        "char a[] = {@}; int n = load(reinterpret_cast<const int *>(a), %);",
        "char a[] = {@}; void f() { load(b, 8); load(s.a, 8); load(p->a, 8); }",
        "ARRAY_UINT8(a, %) = {@};",
        "#if X\nint a_size = %; char a[] = {@}; int n = load(a, %);\n#else\n\
         int a_size = 8; char a[8] = {0}; int n = load(a, 8);\n#endif\nint m = load(a, %);",
    ];
    for source in cases {
        let (new, _, notes) = grown(&source.replace('%', "8"), "").unwrap();
        assert_eq!(new, source.replace('%', "12"));
        assert_eq!(notes, "", "{source}");
    }
}

#[test]
fn a_call_that_cannot_safely_follow_is_named() {
    let cases = [
        "char a[] = {@};\nvoid f() { memcpy(to, a, 8); }",
        "char a[] = {@};\nvoid f() { InitVpDelayedNativeAdvKernel(a + 0, 4); load(a + 4, 4); }",
        "#if X\nchar a[] = {@}; int n = load(b, a, 8);\n#endif",
    ];
    for source in cases {
        let (new, _, notes) = grown(source, "").unwrap();
        assert_eq!(new, source);
        assert!(notes.contains("line 2: check the size"), "{notes}");
    }
    let many = format!("char a[] = {{@}};{}", "\nint n = load(a, 8);".repeat(65));
    assert!(grown(&many, "").unwrap().2.contains("line 66: too many calls"));
    let rivals = "#if X\nchar a[] = {@};\n#else\nchar a[] = {1};\n#endif\nint n = load(a, 8);";
    let (new, _, notes) = grown(rivals, "").unwrap();
    assert!(new == rivals && notes.contains("line 6: check the size 8"), "{notes}");
}

#[test]
fn a_wrong_size_in_the_drivers_call_is_reported_and_mended() {
    let text = "char a[] = {@};\nvoid f() { InitVpDelayedNativeAdvKernel((int *)(a + 0), 64, 5); }";
    let (source, lengths) = with_header(text, "");
    let [finding] = &lengths.check(0, 8)[..] else { panic!("expected one finding") };
    assert_eq!(finding.code, "size-argument");
    assert_eq!(finding.message, "line 2: the call gives a a size of 64, but it has 8 bytes");
    let edit = lengths.replace(0, 8, b"SIGN").unwrap();
    assert!(edit.text.to_vec(&source, b"SIGN").ends_with(b"(a + 0), 4, 5); }"));
}

#[test]
fn a_name_that_a_header_declares_twice_is_left_for_a_hand() {
    let source = "char g9::a[4] = {'S', 'I', 'G', 'N'};\nstatic_assert(sizeof(a) == 4);";
    for text in [
        "namespace g9 { extern char a[4]; }\nnamespace g11 { extern char a[9]; }",
        "#ifdef G9\nextern char a[4];\n#else\nextern char a[9];\n#endif",
    ] {
        let (_, lengths) = with_header(source, text);
        assert_eq!(lengths.check(0, 4), []);
        let edit = lengths.replace(0, 4, b"SIGN!").unwrap();
        let notes = edit.stale.join("\n");
        assert!(
            edit.headers.is_empty() && notes.contains("a.h, line 2: if this declares"),
            "{notes}"
        );
        assert!(notes.contains("line 2: check this assertion"), "{notes}");
    }
}
