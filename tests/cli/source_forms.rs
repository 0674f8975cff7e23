//! Native code in sources as other projects write it: rows, included files, compound literals and strings.

use crate::sandbox::Sandbox;

/// Gen9 code of `count` instructions: `add`s of `first` and up, a `mov`, and the end of the thread.
pub fn kernel(count: u32, first: u32) -> Vec<u32> {
    let adds = (first..first + count - 2).flat_map(|n| [0x0060_0040, 0x2140_020c, 0x068d_0040, n]);
    let end = [
        0x0060_0001,
        0x2fe0_020c,
        0x008d_0000,
        0,
        0x0760_0031,
        0x2000_0204,
        0x0600_0fe0,
        0x8200_0010,
    ];
    adds.chain(end).collect()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Four words on each line, between `before` and `after`.
pub fn lines(words: &[u32], before: &str, after: &str) -> String {
    let line = |row: &[u32]| {
        let values = Vec::from_iter(row.iter().map(|word| format!("{word:#010x}")));
        format!("{before}{}{after}", values.join(", "))
    };
    words.chunks(4).map(line).collect()
}

fn rows(words: &[u32]) -> String {
    lines(words, "   { ", " },\n")
}

fn strings(words: &[u32], escape: fn(&u8) -> String) -> String {
    let line = |line: &[u8]| format!("\n  \"{}\"", line.iter().map(escape).collect::<String>());
    bytes(words).chunks(24).map(line).collect()
}

/// Each form of `words`: the files, from `k.c` on, and C for the array's address and size.
fn forms(words: &[u32]) -> Vec<(Vec<(&'static str, String)>, &'static str)> {
    let count = words.len();
    let row_count = count / 4;
    let size = 4 * count;
    let whole = "k, sizeof k";
    let source = |text: String| vec![("k.c", text)];
    let tight = lines(words, "\t{", "},\r\n");
    let flat = lines(words, "\t\t", ",\n");
    let hex = strings(words, |byte| format!("\\x{byte:02X}"));
    let octal = strings(words, |byte| format!("\\{byte:03o}"));
    let byte_list = Vec::from_iter(bytes(words).iter().map(|byte| format!("{byte:#04x}")));
    vec![
        (source(format!("const unsigned k[][4] = {{\n{}}};\n", rows(words))), whole),
        (
            source(format!(
                "unsigned k[{row_count}][4] = {{\r\n{}\r\n}};\r\n",
                tight.trim_end_matches([',', '\r', '\n'])
            )),
            whole,
        ),
        (
            source(format!(
                "unsigned k[][4] = {{\n#if 1\n{}#else\n{{1, 2, 3, 4}},\n#endif\n}};\n",
                rows(words)
            )),
            whole,
        ),
        (source(format!("unsigned k[{row_count}][4] = {{\n{flat}}};\n")), whole),
        (
            vec![
                (
                    "k.c",
                    "#include \"sub/k.h\"\nconst unsigned k[][4] = {\n#include \"sub/k.g9b\"\n};\n"
                        .into(),
                ),
                ("sub/k.h", "#include \"sizes.h\"\nextern const unsigned k[K_ROWS][4];\n".into()),
                (
                    "sub/sizes.h",
                    format!("#define K_ROWS {row_count}\n#define K_SIZE ({count} * 4)\n"),
                ),
                ("sub/k.g9b", format!("/* Generated */\n{}", rows(words))),
            ],
            "k, K_SIZE",
        ),
        (
            source(format!(
                "struct T {{ int gen, size; const unsigned *code; }};\nstruct T const k[] = {{\n\
                 \t{{ .gen = 9, .size = {count}, .code = (const unsigned []) {{\n{flat}\t}}}},\n\
                 \t{{ .gen = 0, .size = 1, .code = (const unsigned []) {{ 0 }}}}\n}};\n"
            )),
            "k[0].code, 4 * k[0].size",
        ),
        (
            source(format!(
                "const unsigned *k = (const unsigned[]){{\n{flat}}};\nint k_len = {count};\n"
            )),
            "k, 4 * k_len",
        ),
        (source(format!("const char k[] ={hex};\n")), "k, sizeof k - 1"),
        (source(format!("const char k[{}] ={hex};\n", size + 1)), "k, sizeof k - 1"),
        (source(format!("const char k[] = {{{hex}\n}};\n")), "k, sizeof k - 1"),
        (
            vec![
                ("k.c", "const unsigned char k[] = {\n#include \"k.xxd\"\n, 0x00 };\n".into()),
                ("k.xxd", byte_list.join(", ")),
            ],
            "k, sizeof k - 1",
        ),
        (source(format!("const char *k ={octal};\nint k_sz = {size};\n")), "k, k_sz"),
    ]
}

fn sandbox_with(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir sub");
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

fn edits() -> [Vec<u32>; 3] {
    [kernel(20, 0xab), kernel(27, 0xa0), kernel(6, 0xac)]
}

#[test]
fn each_form_is_read_and_rewritten_as_its_generator_would() {
    for (index, (files, _)) in forms(&kernel(20, 0xa0)).iter().enumerate() {
        let sandbox = sandbox_with(files);
        sandbox.ok("isakit check k.c && isakit extract k.c -o old.bin");
        assert_eq!(sandbox.read("old.bin"), bytes(&kernel(20, 0xa0)));
        for new in edits() {
            sandbox.write("new.bin", bytes(&new));
            sandbox.ok("isakit embed new.bin --into k.c --in-place && isakit check k.c");
            for (name, expected) in &forms(&new)[index].0 {
                assert_eq!(String::from_utf8(sandbox.read(name)).unwrap(), *expected);
            }
        }
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_compiler_reads_each_edited_form() {
    for (files, array) in forms(&kernel(20, 0xa0)) {
        let sandbox = sandbox_with(&files);
        let main = format!(
            "#include <stdio.h>\n#include \"k.c\"\n\
             void put(const void *start, size_t size) {{ fwrite(start, 1, size, stdout); }}\n\
             int main(void) {{ put({array}); }}\n"
        );
        sandbox.write("main.c", main);
        for new in edits() {
            sandbox.write("new.bin", bytes(&new));
            sandbox.ok("isakit embed new.bin --into k.c --in-place");
            sandbox.ok("gcc -pedantic-errors main.c && ./a.out | cmp - new.bin");
        }
    }
}

#[test]
fn an_edit_goes_to_the_included_file_that_has_the_change() {
    let old = kernel(20, 0);
    let list = "{\n#include \"a.g9b\"\n#include \"b.g9b\"\n#include \"c.g9b\"\n};\n";
    let sandbox = sandbox_with(&[
        (
            "k.c",
            format!("unsigned k[][4] = {list}unsigned other[][4] = {{\n#include \"c.g9b\"\n}};\n"),
        ),
        ("a.g9b", rows(&old[..16])),
        ("b.g9b", rows(&old[16..48])),
        ("c.g9b", rows(&old[48..])),
    ]);
    assert_eq!(sandbox.ok("isakit scan --json k.c *.g9b").stdout.lines().count(), 5);
    let mut new = old.clone();
    new.splice(24..24, kernel(3, 77)[..4].to_vec());
    sandbox.write("new.bin", bytes(&new));
    sandbox.ok("isakit embed new.bin --into k.c --object k --in-place");
    for (name, words) in [("a.g9b", &old[..16]), ("b.g9b", &new[16..52]), ("c.g9b", &old[48..])] {
        assert_eq!(sandbox.read(name), rows(words).as_bytes());
    }

    new[55] = 99;
    sandbox.write("new.bin", bytes(&new));
    let embed = "isakit embed new.bin --into k.c --object k --in-place";
    sandbox.refuses(embed, "line 6: other includes c.g9b too");
    sandbox.write("text.bin", "This is text, and no code at all");
    sandbox.exits(2, "isakit embed text.bin --into a.g9b --in-place");
}

#[test]
fn the_text_of_an_included_file_is_never_shown() {
    let sandbox = sandbox_with(&[
        ("k.c", "unsigned k[][4] = {\n#include \"k.g9b\"\n};\n".into()),
        ("k.g9b", rows(&kernel(20, 0)) + "private words\n"),
    ]);
    let text = sandbox.exits(1, "isakit check k.c").stdout;
    assert!(text.contains("line 21 of k.g9b") && !text.contains("private"), "{text}");
}

#[test]
fn an_array_that_looks_like_a_kernel_and_cannot_be_read_fails_the_check() {
    let sandbox = Sandbox::new();
    let pack = String::from_utf8(sandbox.read("corpora/pack/igvpkrn_demo.c")).unwrap();
    let without_size = pack.split_once('\n').unwrap().1.to_owned();
    let raw = format!("\nunsigned k[][4] =\n{{\n{}}};", rows(&kernel(20, 0)));
    sandbox.ok("mkdir tree && cp sum.isa tree");
    let fails = |lines: Vec<&str>| {
        sandbox.write("tree/k.c", lines.join("\n"));
        let outcome = sandbox.run("isakit check tree");
        assert!(outcome.status == 1 && outcome.stdout.contains("k.c["), "{lines:#?}");
    };
    for line in 3..10 {
        let mut lines = Vec::from_iter(pack.lines());
        lines.remove(line);
        fails(lines);
        for text in [&pack, &raw] {
            let mut lines = Vec::from_iter(text.lines());
            let conflict =
                ["<<<<<<< HEAD", lines[line], "=======", lines[line], ">>>>>>> 12ab (it's {new};)"];
            lines.splice(line..=line, conflict);
            fails(lines);
        }
    }
    let mut lines = Vec::from_iter(without_size.lines());
    lines.remove(5);
    fails(lines);
    fails(Vec::from_iter(raw.replacen("0x2140020c, ", "", 1).lines()));
}

#[test]
fn an_array_may_name_its_product() {
    assert!(Sandbox::new().ok("isakit gen dis $CASES/xe2-in-name.c").stdout.contains("0x4B4B"));
}

#[test]
fn tables_of_numbers_are_no_code() {
    let sandbox = sandbox_with(&[(
        "sub/tables.c",
        "unsigned modes[2][4] = { {0x64003, 0x64003, 0x64003, 0x64003}, {0xe4003, 0xe4003, 0, 0} };\n\
         unsigned steps[][4] = { {0x00000001, 0x00000002, 0x00000003, 0x00000004} };\n\
         unsigned ones[][4] = { {0x3f800000, 0x00000000, 0x00000000, 0x3f800000} };\n"
            .into(),
    )]);
    assert_eq!(sandbox.ok("isakit scan --json sub").stdout, "");
}

#[test]
fn an_array_of_expressions_is_code_and_does_not_count_as_data() {
    let source = |factor| {
        format!(
            "int f(int x) {{ int all[] = {{x * {factor}, x + 1}}; return all[0]; }}\n\
             std::array<float, 2> gains = {{{factor}.5f, 1.0f}};\n\
             const Matrix m = {{red_{factor}, green, blue}};\n\
             double slopes[2] = {{SLOPE_{factor}, SLOPE_9}};\n"
        )
    };
    let sandbox = sandbox_with(&[]);
    sandbox.ok("mkdir old new && cp sum.isa old && cp sum.isa new");
    sandbox.write("old/gain.c", source(2));
    sandbox.write("new/gain.c", source(3));
    sandbox.ok("isakit diff old new");
}

#[test]
fn a_kernel_that_is_not_read_never_compares_as_the_same() {
    let texts = |words: &[u32]| {
        let hex = strings(words, |byte| format!("\\x{byte:02x}"));
        let continued = hex.replace('\n', " \\\n");
        [
            format!("const char k[] = ({hex});"),
            format!("const char k[] = u8\"\"{hex};"),
            format!("std::string_view k ={hex};"),
            format!("void f() {{ load({hex}, 320); }}"),
            format!("#define K{continued}\nint x;"),
            format!("#define K {{ \\\n{} }}\nint x;", lines(words, "", ", \\\n")),
            hex,
        ]
    };
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir old new && cp sum.isa old && cp sum.isa new");
    for (old, new) in texts(&kernel(20, 0)).iter().zip(texts(&kernel(20, 1))) {
        sandbox.write("old/k.inc", old);
        sandbox.write("new/k.inc", &new);
        let outcome = sandbox.run("isakit diff old new");
        assert!(outcome.status != 0 && outcome.stdout.contains("k.inc"), "{new}");
    }
}

#[test]
fn an_included_file_of_decimal_bytes_opens_by_itself() {
    let sandbox = Sandbox::new();
    let values = Vec::from_iter(sandbox.read("sum.isa").iter().map(u8::to_string));
    sandbox.write("sum.inc", values.join(","));
    sandbox.ok("isakit check sum.inc && isakit extract sum.inc -o out.isa && cmp sum.isa out.isa");
}

#[test]
fn a_jump_of_ivy_bridge_counts_in_steps_of_8_bytes() {
    let source = |distance: u32| {
        let jump = [0x0001_0020, 0x3400_1c00, 0x0000_1400, distance];
        let add = [0x0060_0040, 0x2140_0c21, 0x008d_0040, 1].repeat(6);
        let end = [0x0780_0031, 0x2400_1ca8, 0x0000_0e00, 0x8200_0010];
        rows(&[&jump[..], &add, &end].concat())
    };
    let sandbox = Sandbox::new();
    for (distance, status) in [(4, 0), (32, 0), (5, 1), (40, 1)] {
        sandbox.write("k.g7b", source(distance));
        let outcome = sandbox.exits(status, "isakit check k.g7b");
        assert_eq!(outcome.stdout.contains("bad-jump"), status == 1);
    }
}
