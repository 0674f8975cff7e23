//! `check` and `diff` as gates of a build: status 0 only if everything was read and found right.

use crate::sandbox::Sandbox;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 6927\n";

/// Has the same sound object in `old` and `new`.
fn with_trees() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir old new && cp sum.isa old && cp sum.isa new");
    sandbox.write("pointer", POINTER);
    sandbox
}

#[test]
fn a_kernel_that_cannot_be_read_is_not_passed_over() {
    for (damage, cause) in [
        (": > new/k.isa", "it is empty"),
        (": > new/K.ISA", "it is empty"),
        (": > new/k.kpack", "it is empty"),
        ("{ printf XISA; tail -c +5 sum.isa; } > new/k.isa", "holds none"),
        ("echo nop > new/k.krn", "holds none"),
        ("cp pointer new/k.isa", "not fetched"),
        ("cp pointer new/k.c", "not fetched"),
        ("sed 's/$/\\r/' pointer > new/libk.so.1", "not fetched"),
        ("ln -s gone new/k.isa", "leads nowhere"),
        ("ln -s gone new/kernels", "leads nowhere"),
        ("mkdir far && : > far/k.isa && ln -s ../far new/near", "it is empty"),
    ] {
        let sandbox = with_trees();
        sandbox.ok(damage);
        assert!(sandbox.exits(1, "isakit check new").stdout.contains(cause), "{damage}");
        assert!(sandbox.exits(2, "isakit diff old new").stderr.contains(cause), "{damage}");
    }
}

#[test]
fn what_is_no_kernel_is_passed_over() {
    let sandbox = with_trees();
    sandbox
        .ok("cd new && cp ../pointer a.png && ln -s gone b.json && ln -s gone .#k.c && : > k.krn \
        && echo 1.2.3.4 > VERSION && ln -s . self && ln -s .. up");
    assert_eq!(sandbox.ok("isakit check new --json").stdout.lines().count(), 1);
    sandbox.ok("isakit diff old new && : > new/k.kpack && isakit check new --format visa");
}

#[test]
fn links_between_folders_end() {
    let sandbox = with_trees();
    sandbox.ok("cd new && mkdir a b && ln -s ../b a/b && ln -s ../a b/a && isakit check .");
    sandbox.ok("cd new && mkdir 0 && for n in $(seq 30); do mkdir $n; \
        ln -s ../$((n - 1)) $n/x; ln -s ../$((n - 1)) $n/y; done");
    assert!(sandbox.exits(2, "isakit check new").stderr.contains("more than 64 times"));
}

#[test]
fn warnings_fail_only_when_denied() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit check blend.isa corpora/valid/no_kernels.isa");
    let outcome =
        sandbox.exits(1, "isakit check corpora/valid/no_kernels.isa --deny-warnings --json");
    assert!(outcome.stdout.contains("\"ok\":false"));
    sandbox.ok("isakit check corpora/sources/plain.c --deny-warnings");
}

#[test]
fn a_changed_kernel_is_found_in_any_file() {
    for (change, name) in [
        (
            "printf '\\1\\0AAAAAAAAAAAAAA' > old/k.krn; printf '\\1\\0AAAAAAAAAAAAAB' > new/k.krn",
            "k.krn",
        ),
        ("head -c 64 /dev/zero > new/k.krn", "k.krn"),
        ("head -c 64 /dev/zero > new/k.dat", "k.dat"),
        ("mkdir far && cp blend.isa far && ln -s ../far new/near", "near/blend.isa"),
        ("echo nop > old/k.asm; echo illegal > new/k.asm", "k.asm"),
        (
            "echo '{ 0x00600001, 0x20200231, 0x008d0000, 0x00000000 },' > old/k.rows; \
          sed s/231/232/ old/k.rows > new/k.rows",
            "k.rows",
        ),
        (
            "for t in old new; do { printf '\\177ELF\\2\\1\\1\\0\\0\\0\\0\\0\\0\\0\\0\\0\\1\\0\\76\\0'; \
          echo $t; } > $t/k.o; done",
            "k.o",
        ),
    ] {
        let sandbox = with_trees();
        sandbox.ok(change);
        assert!(sandbox.exits(1, "isakit diff old new").stdout.starts_with(name), "{change}");
    }
}

/// Has `old/k.c` and `new/k.c`, which are the array `K` and `rest`, with 1 and 2 for each `@`.
fn with_sources(rest: &str) -> Sandbox {
    let sandbox = with_trees();
    let values = Vec::from_iter(sandbox.read("sum.isa").iter().map(u8::to_string)).join(",");
    for (tree, digit) in [("old", "1"), ("new", "2")] {
        let rest = rest.replace('@', digit);
        sandbox.write(
            &format!("{tree}/k.c"),
            format!("const unsigned char K[] = {{{values}}};\n{rest}\n"),
        );
    }
    sandbox
}

#[test]
fn sources_that_differ_in_a_size_alone_differ() {
    for rest in [
        "const int K_SIZE = @;",
        "int K_SZ = 4 * @;",
        "#define K_SIZE (@)",
        "enum { A = 0, K_LEN = @ };",
        "#define WORDS @\nconst int K_SIZE = 4 * WORDS;",
        "void f(void) { load(K, @); }",
        "extern const unsigned char K[@];",
    ] {
        let sandbox = with_sources(rest);
        for arguments in
            ["old new", "old new --format visa", "old/k.c new/k.c", "old/k.c new/k.c --object K"]
        {
            let printed = sandbox.exits(1, &format!("isakit diff {arguments}")).stdout;
            assert!(printed.contains("size changed"), "{rest}: {printed}");
        }
    }
    with_sources("static const int KernelSize = @;").exits(1, "isakit diff old new");
}

#[test]
fn code_and_the_spelling_of_a_size_do_not_count() {
    with_sources("int f(int size) { size = @; return K[@]; } // K_SIZE = @;")
        .ok("isakit diff old new");
    let sandbox = with_sources("");
    sandbox
        .ok("echo '#define K_SIZE (0x1b0fu)' >> old/k.c; echo 'const int K_SIZE=6927;' >> new/k.c");
    sandbox.ok("isakit diff old new");
}

#[test]
fn a_size_in_a_header_counts_with_or_without_its_source() {
    let sandbox = with_sources("#include \"k.h\"");
    sandbox.ok("echo '#define K_SIZE 1' > old/k.h; echo '#define K_SIZE 2' > new/k.h");
    let printed = sandbox.exits(1, "isakit diff old new --stat").stdout;
    assert_eq!(printed, "k.c: K_SIZE: size changed: 1 -> 2\n");
    sandbox.ok("isakit diff - new/k.c < old/k.c");
    sandbox.ok("rm old/k.c new/k.c; echo 'extern const char K[];' | tee -a old/k.h >> new/k.h");
    assert!(sandbox.exits(1, "isakit diff old new").stdout.starts_with("k.h"));
}

/// Compares `old` with `new` as folders, and as two commits.
fn diff_both_ways(sandbox: &Sandbox, status: i32) -> String {
    let git =
        "git --git-dir ../repository --work-tree . -c user.name=Ann -c user.email=a@example.org";
    sandbox.ok("rm -rf repository clone && git init -q --bare repository");
    for tree in ["old", "new"] {
        sandbox.ok(&format!("cd {tree} && {git} add -A && {git} commit -qm Change"));
    }
    sandbox.ok("git clone -q repository clone");
    let printed = sandbox.exits(status, "isakit diff old new").stdout;
    assert_eq!(sandbox.exits(status, "cd clone && isakit diff --rev HEAD").stdout, printed);
    printed
}

#[test]
#[ignore = "needs git"]
fn a_size_counts_wherever_in_the_tree_it_stands() {
    let sandbox = with_sources("#include <sizes.h>");
    for (line, status) in [
        ("#define K_SIZE @", 1),
        ("unsigned K_LENGTH = @;", 1),
        ("DEFINE_SIZE(K_SIZE, @);", 1),
        ("enum { WORD = @, K_SIZE = WORD };", 1),
        ("#define BUFFER_SIZE @", 0),
        ("#define K_SIZE 5 // @", 0),
    ] {
        for (tree, value) in [("old", "619"), ("new", "600")] {
            let line = line.replace('@', value);
            sandbox.ok(&format!("mkdir -p {tree}/a/b/c && echo '{line}' > {tree}/a/b/c/sizes.h"));
        }
        let printed = diff_both_ways(&sandbox, status);
        assert_eq!(printed.contains("size changed: 619 -> 600"), status == 1, "{printed}");
    }
}

#[test]
#[ignore = "needs git"]
fn the_slot_numbers_of_a_header_count() {
    let sandbox = with_trees();
    sandbox.write("old/names.h", "#define IDR_VP_Blend 1\n#define IDR_VP_Csc 2\n");
    sandbox.write("new/names.h", "#define IDR_VP_Blend 2\n#define IDR_VP_Csc 2\n");
    let printed = diff_both_ways(&sandbox, 1);
    assert!(printed.contains("1 slot number changed"), "{printed}");
    assert!(printed.contains("IDR_VP_Blend: 1 -> 2"), "{printed}");

    sandbox.write(
        "new/names.h",
        "\u{feff}#define IDR_VP_Blend (0x1u)\r\n#define IDR_VP_Csc 2 // 3\r\n",
    );
    sandbox.write("old/resource.h", "#define IDR_MENU 128\n");
    sandbox.write("new/resource.h", "#define IDR_MENU 129\n");
    diff_both_ways(&sandbox, 0);
}

#[test]
fn textconv_takes_a_name_that_starts_with_a_dash() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp sum.isa ./-k.isa && isakit textconv sum.isa > expected");
    sandbox.ok(
        "isakit textconv -- -k.isa | cmp - expected && isakit textconv -k.isa | cmp - expected",
    );
}

#[test]
fn values_that_a_source_includes_from_outside_the_folder_are_compared() {
    let sandbox = Sandbox::new();
    for (tree, last) in [("old", 1), ("new", 2)] {
        sandbox.ok(&format!("mkdir -p {tree}/src"));
        sandbox.write(
            &format!("{tree}/src/k.c"),
            "unsigned blend[][4] = {\n#include \"../k.g9b\"\n};\n",
        );
        sandbox.write(
            &format!("{tree}/k.g9b"),
            format!("{{ 0x00600001, 0x20200231, 0x008d0000, 0x0000000{last} }},\n"),
        );
    }
    assert!(sandbox.exits(1, "isakit diff old/src new/src").stdout.contains("blend"));
}
