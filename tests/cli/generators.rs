//! `embed --name` in the place of the drivers' generators.

use crate::sandbox::{Sandbox, repository};

/// Has `raw.bin`, five bytes of no format, and `members/`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("raw.bin", [0, 0xff, 3, 4, 5]);
    sandbox.ok("mkdir members");
    sandbox.write("members/add.v2.krn", [7; 64]);
    sandbox.write("members/Main.HEX", "\u{feff}00000001 00000002  00000003 0000000A\r\n\r\n");
    sandbox.write("members/Empty.hex", "");
    sandbox.write(
        "members/LinkFile.txt",
        "main Start export 0\r\nadd.v2 Sum include 3 // x\radd.v2 Sum import 1\nadd.v2 Sum export 2",
    );
    sandbox.write("members/notes.md", "not a member");
    sandbox
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

/// The hex values of a source.
fn values(source: &str) -> Vec<u32> {
    let words = source.split([' ', ',']).filter_map(|word| word.strip_prefix("0x"));
    words.map(|word| u32::from_str_radix(word, 16).unwrap()).collect()
}

#[test]
fn a_folder_becomes_a_pack_and_its_names() {
    let sandbox = sandbox();
    sandbox.ok("isakit embed members --name P --word u32 --names-header names.h -o p.c");
    let table = [0, 0, 48, 64, 128];
    let link_file = [0x1_0000, 32, 2, 2, 2, 1, 0x1_0003, 0x40_0030, 0x1_0003, 0x10, 0x1_0003, 0x21];
    let expected = [&table[..], &link_file, &[1, 2, 3, 10], &[0x0707_0707; 16]].concat();
    assert_eq!(values(&text(&sandbox, "p.c")), expected);
    let names = text(&sandbox, "names.h");
    for line in ["Empty 0", "LinkFile 1", "Main 2", "add_v2 3", "TOTAL_NUM_KERNELS 4"] {
        assert!(names.contains(&format!("#define IDR_VP_{line}\n")), "{names}");
    }
}

#[test]
fn a_member_in_utf16_gives_the_same_pack() {
    let (sandbox, embed) = (sandbox(), "isakit embed members --name P -o -");
    let expected = sandbox.ok(embed).stdout;
    let hex = text(&sandbox, "members/Main.HEX");
    sandbox
        .write("members/Main.HEX", Vec::from_iter(hex.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(sandbox.ok(embed).stdout, expected);
}

#[test]
fn one_object_can_fill_one_slot() {
    let sandbox = sandbox();
    let source = sandbox.ok("isakit embed raw.bin --name P --word u32 --slot 1 --slots 3 -o -");
    assert_eq!(values(&source.stdout), [0, 0, 5, 5, 0x0403_ff00, 5]);
    sandbox.refuses("isakit embed raw.bin --name P --slot 3 --slots 3 -o -", "has no slot 3");
}

#[test]
fn a_bad_member_is_named() {
    let cases = [
        ("a\");b.krn", "", "a macro cannot be named after this file"),
        ("a\nb.krn", "", "a macro cannot be named after this file"),
        ("Main.krn", "", "the name Main is taken"),
        ("KERNEL_NAMES.krn", "", "is taken"),
        ("Empty.hex", "\n00000001 00000002", "line 2"),
        ("LinkFile.txt", "Gone A export 0", "`Gone` is no member"),
        ("LinkFile.txt", "Main A export", "expected a member, a label"),
        ("LinkFile.txt", "Main A extern 0", "`extern` is not import"),
        ("LinkFile.txt", "Main A export 262144", "no number below"),
    ];
    for (name, content, cause) in cases {
        let sandbox = sandbox();
        sandbox.write(&format!("members/{name}"), content);
        sandbox.refuses("isakit embed members --name P -o p.c", cause);
        assert!(!sandbox.path("p.c").exists());
    }
}

#[test]
fn names_that_would_become_code_are_refused() {
    let sandbox = sandbox();
    let embed = "isakit embed members --name P -o p.c";
    sandbox.refuses(&format!("{embed} --guard 'A\n#error'"), "no C identifier");
    sandbox.refuses(&format!("{embed} --guard P_SIZE"), "would hide");
    sandbox.refuses(&format!("{embed} --header 'a\".h'"), "cannot stand in an #include");
    sandbox.refuses(&format!("{embed} --names-header n.h --names-prefix 'A B'"), "no C identifier");
}

#[test]
fn a_build_can_run_again_but_loses_nothing() {
    let sandbox = sandbox();
    let all = "isakit embed members --name P --guard G -o p.c --header p.h --names-header names.h";
    sandbox.ok(&format!("{all} && rm members/Empty.hex && {all}"));
    sandbox.ok("for n in 1 2; do isakit embed raw.bin --name R -o r.c --header r.h || exit; done");
    sandbox.write("mine.h", "extern const unsigned char P[];\nvoid use(void);\n");

    let files = ["p.c", "p.h", "mine.h", "members/add.v2.krn"];
    let before = files.map(|name| sandbox.read(name));
    for (outputs, cause) in [
        ("-o p.c --header missing/p.h", "cannot write"),
        ("-o p.c --header mine.h", "would replace a C source"),
        ("-o p.c --header r.h", "would replace a C source"),
        ("-o new.c --header p.c", "would replace"),
        ("-o p.c --header members/add.v2.krn", "that it is made from"),
        ("-o new.c --header members/../new.c", "a file of its own"),
    ] {
        sandbox.refuses(&format!("isakit embed members --name P {outputs}"), cause);
        assert_eq!(files.map(|name| sandbox.read(name)), before, "{outputs}");
        assert!(!sandbox.path("new.c").exists());
    }
}

#[test]
fn a_raw_kernels_source_keeps_its_code_and_its_call_follows() {
    let sandbox = sandbox();
    let name = "IGVPSUM_GENERATION_XE2";
    sandbox.ok("isakit gen extract blend.isa -o k.bin");
    let kernel = sandbox.read("k.bin");
    let generate = format!("isakit embed k.bin --name {name} --convention media-driver -o k.cpp");
    sandbox.ok(&format!("{generate} && {generate}"));
    let call = |size| format!("void add() {{ InitVpDelayedNativeAdvKernel({name} + 0, {size}); }}");
    sandbox.write("k.cpp", text(&sandbox, "k.cpp") + &call(kernel.len()));
    sandbox.refuses(&generate, "--into");

    sandbox.write("k.bin", [&kernel[..], &[0; 64]].concat());
    sandbox.ok(&format!("isakit embed k.bin --into k.cpp --object {name} --in-place"));
    let edited = text(&sandbox, "k.cpp");
    assert!(edited.ends_with(&call(kernel.len() + 64)));
    sandbox.write("k.cpp", edited.replace(&call(kernel.len() + 64), &call(kernel.len())));
    assert!(sandbox.exits(1, "isakit check k.cpp").stdout.contains("error[size-argument]"));
}

#[test]
fn a_damaged_object_or_a_text_is_taken_only_on_request() {
    let sandbox = sandbox();
    sandbox.write("cut.isa", &sandbox.read("sum.isa")[..100]);
    sandbox.write("empty.c", "int main(void) { return 0; }\n");
    for name in ["cut.isa", "empty.c"] {
        sandbox.refuses(&format!("isakit embed {name} --name A -o -"), name);
        let source = sandbox.ok(&format!("isakit embed {name} --whole --name A -o -")).stdout;
        assert_eq!(values(&source), Vec::from_iter(sandbox.read(name).into_iter().map(u32::from)));
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn each_convention_links_as_c_and_as_cpp() {
    let sandbox = sandbox();
    let cases: [(_, _, _, &[u8]); 4] = [
        ("plain", "-DG", "K_SIZE", &[0, 0xff, 3, 4, 5]),
        ("media-driver", "-DG", "K_SIZE", &[0, 0xff, 3, 4, 5, 0, 0, 0]),
        ("media-driver", "-UG", "K_SIZE", &[0; 216]),
        ("media-sdk", "-DG", "sizeof K", &[0, 0xff, 3, 4, 5]),
    ];
    for (convention, define, size, expected) in cases {
        let main = format!("int main(void) {{ return !fwrite(K, 1, {size}, stdout); }}\n");
        sandbox.write("main.c", format!("#include <stdio.h>\n#include \"k.h\"\n{main}"));
        sandbox.ok(&format!(
            "isakit embed raw.bin --name K --convention {convention} --guard G --header k.h -o k.c"
        ));
        for compiler in ["gcc", "g++"] {
            let flags = "-Wall -Wextra -Wpedantic -Werror";
            sandbox.ok(&format!("{compiler} {flags} {define} main.c k.c && ./a.out > got"));
            assert_eq!(sandbox.read("got"), expected, "{convention} {define} {compiler}");
        }
    }
}

#[test]
#[ignore = "needs cmake, make and g++"]
fn the_manuals_cmake_build_follows_its_members() {
    let sandbox = sandbox();
    let page = std::fs::read_to_string(repository().join("docs/sources.md")).unwrap();
    let rules = page.split("```cmake\n").nth(1).unwrap().split("```").next().unwrap();
    let project = "cmake_minimum_required(VERSION 3.12)\nproject(p CXX)\n";
    sandbox.write("CMakeLists.txt", format!("{project}add_executable(driver main.cpp)\n{rules}"));
    sandbox.write(
        "main.cpp",
        r#"#include <cstdio>
        #include "igvpkrn.h"
        #include "vpkrnheader.h"
        int main() { std::printf("%d %u", IDR_VP_Main, IGVPKRN_G12_SIZE); }"#,
    );
    let run = || sandbox.ok("cmake --build build >&2 && build/driver").stdout;
    sandbox.ok("mv members kernels && cmake -B build -DCMAKE_CXX_FLAGS=-DIGFX_GEN12_SUPPORTED");
    assert_eq!(run(), "2 148");
    sandbox.write("kernels/Blur.krn", [1; 16]);
    assert_eq!(run(), "3 168");
    sandbox.ok("rm kernels/Empty.hex");
    assert_eq!(run(), "2 164");
}
