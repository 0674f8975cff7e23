//! `gen dis` and `gen asm` on every kind of native code.

use isakit::file::File;
use isakit::pack::{Pack, Table};

use crate::common::corpus_folder;
use crate::sandbox::{Sandbox, repository};

/// `mov (1) r2.0<1>:ud CONSTANT:ud` for Gen9, as `iga64` assembles it.
pub fn mov(constant: u32) -> Vec<u8> {
    [1, 0x2040_0608, 0, constant].map(u32::to_le_bytes).concat()
}

const FILLER: &[u8] = b"\x7d\0\0\0\0\0\0\x20\0\0\0\0\0\0\0\0";
const SEVEN_AND_NINE: &str = "mov (1) r2.0<1>:ud 7:ud\nmov (1) r2.0<1>:ud 9:ud\n";

/// Has `code.bin`, which moves 7 and 8, and `edited.asm`, which moves 7 and 9.
fn with_code() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("code.bin", [mov(7), mov(8)].concat());
    sandbox.write("edited.asm", SEVEN_AND_NINE);
    sandbox
}

#[test]
fn no_other_program_is_needed() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir bin && cp -s \"$(command -v isakit)\" bin");
    for name in ["sum_skl", "sum_dg2", "blend_tgllp", "blend_pvc"] {
        let file = format!("corpora/samples/{name}.isa");
        sandbox.ok(&format!("PATH=bin isakit gen dis {file} -o k.asm"));
        sandbox
            .ok(&format!("PATH=bin isakit gen asm {file} --with k.asm -o out && cmp out {file}"));
        sandbox.ok("rm out");
    }
}

#[test]
fn text_of_release_1_1_0_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let folder = repository().join("tests/data/native-text");
    sandbox.ok(&format!("cp -R '{}' old", folder.display()));
    for (text, file, options) in [
        ("skl", "old/skl.bin", "-p skl"),
        ("dg2", "old/dg2.bin", "-p dg2"),
        ("xe2", "old/xe2.bin", ""),
        ("xe3p", "old/xe3p.bin", ""),
        ("sum_skl", "corpora/samples/sum_skl.isa", ""),
        ("sum_dg2", "corpora/samples/sum_dg2.isa", ""),
    ] {
        sandbox.ok(&format!(
            "isakit gen asm {file} {options} --with old/{text}.asm -o - | cmp - {file}"
        ));
    }
}

#[test]
fn without_a_file_the_text_is_the_code() {
    let sandbox = with_code();
    sandbox.ok("isakit gen asm -p skl --with edited.asm -o out");
    assert_eq!(sandbox.read("out"), [mov(7), mov(9)].concat());
    let any = [&mov(7), &[0xff; 16][..], FILLER, &[0; 24], b"cut"].concat();
    sandbox.write("any.bin", &any);
    sandbox.ok("isakit gen dis any.bin -p hsw | isakit gen asm -p hsw --with - -o out");
    assert_eq!(sandbox.read("out"), any);
    for (arguments, cause) in [
        ("--with edited.asm -o out", "--platform"),
        ("-p skl --with edited.asm --in-place", "FILE"),
        ("-p skl --with edited.asm --member 1 -o out", "FILE"),
        ("-p skl --with edited.asm -o edited.asm", "edited.asm"),
        ("-p skl --with /dev/null -o out", "no instructions"),
    ] {
        sandbox.refuses(&format!("isakit gen asm {arguments}"), cause);
    }
}

#[test]
fn padding_is_kept_and_a_raw_kernel_stays_whole_cache_lines() {
    let sandbox = with_code();
    let asm = "isakit gen asm code.bin -p skl --with edited.asm -o out";
    let compacted_filler = b"\x7d\0\0\x20\x0c\0\0\x20";
    let half_nop = b"\x60\0\0\0\0\0\0\0";
    let mixed = [FILLER, FILLER, &[0; 16]].concat();
    for padding in [&[][..], &[0; 8], half_nop, compacted_filler, &[0; 160], &mixed] {
        sandbox.write("code.bin", [&mov(7), &mov(8), padding].concat());
        assert!(sandbox.ok(asm).stderr.contains("assembled for SKL, 1 of "));
        assert_eq!(sandbox.read("out"), [&mov(7), &mov(9), padding].concat());
    }
    sandbox.write("code.bin", [mov(7), mov(8), vec![0; 32]].concat());
    sandbox.write("edited.asm", "mov (1) r2.0<1>:ud 7:ud\n".repeat(3));
    sandbox.ok(asm);
    assert_eq!(sandbox.read("out"), [mov(7).repeat(3), vec![0; 80]].concat());
}

#[test]
fn members_and_table_kernels_are_put_back() {
    let sandbox = with_code();
    let pack = |in_member: u32, in_table: u32| {
        let table = Table::new(vec![mov(1).into(), [mov(7), mov(in_table)].concat().into()]);
        let table = table.unwrap().to_bytes().unwrap();
        let member = [mov(7), mov(in_member)].concat();
        Pack::new(vec![member.into(), table.into()]).unwrap().to_bytes().unwrap()
    };
    sandbox.write("pack.bin", pack(8, 8));
    let asm = "isakit gen asm pack.bin --with edited.asm -o out";
    sandbox.ok(&format!("{asm} --member 1.1 -p skl"));
    assert_eq!(sandbox.read("out"), pack(8, 9));
    sandbox.ok(&format!("{asm} --member 0 -p skl"));
    assert_eq!(sandbox.read("out"), pack(9, 8));
    sandbox.refuses(&format!("{asm} --member 0"), "--platform");
    sandbox.refuses(&format!("{asm} -p skl"), "--member");
    sandbox.refuses(&format!("{asm} --member 1 -p skl"), "SLOT.INDEX");
}

#[test]
fn a_name_says_the_gpu_only_if_it_can_be_trusted() {
    let sandbox = Sandbox::new();
    let gpu = |name: &str, options: &str| {
        let bytes = Vec::from_iter(mov(7).iter().map(u8::to_string)).join(", ");
        sandbox.write("k.c", format!("const unsigned char {name}[] = {{{bytes}}};\n"));
        let choice = format!("k.c --object {name} {options}");
        let script =
            format!("isakit gen dis {choice} | isakit gen asm {choice} --with - --in-place");
        let said = sandbox.run(&script).stderr;
        said.split_once("assembled for ")
            .map(|(_, rest)| rest.split(',').next().unwrap().to_owned())
    };
    assert_eq!(gpu("K_XE2_HPG", "").unwrap(), "Xe2");
    assert_eq!(gpu("K_XE3P", "").unwrap(), "NVL");
    assert_eq!(gpu("k_xe3", "").unwrap(), "Xe3");
    assert_eq!(gpu("K_XE2", "-p XE3P").unwrap(), "NVL");
    assert_eq!(gpu("K_G9", "").unwrap(), "SKL");
    for unclear in ["K_XE2_XE3P", "K_XE22", "K_G12_TGLLP", "K"] {
        assert_eq!(gpu(unclear, ""), None, "{unclear}");
    }
}

#[test]
fn text_as_editors_save_it_assembles_and_mistakes_have_their_place() {
    let sandbox = Sandbox::new();
    let asm = "isakit gen asm corpora/samples/sum_dg2.isa --with k.asm -o out";
    let text = sandbox.ok("isakit gen dis corpora/samples/sum_dg2.isa").stdout;
    sandbox.write("k.asm", format!("\u{feff}// é\n{}", text.trim_end()).replace('\n', "\r\n"));
    sandbox.ok(&format!("{asm} && cmp out corpora/samples/sum_dg2.isa"));

    let line = 1 + text.lines().position(|line| line.contains(" 128:w")).unwrap();
    for constant in [" 128:zz", " 40000:w", " (1 << 16):uw"] {
        sandbox.write("k.asm", text.replacen(" 128:w", constant, 1));
        sandbox.refuses(asm, &format!(" k.asm:{line}:"));
    }
    sandbox.write("k.asm", text.replacen(" 128:w", " 30001:w", 1));
    assert!(sandbox.ok(asm).stderr.contains(&format!("line {line} no longer fits a compact form")));
    sandbox.write("k.asm", "// nothing\n");
    sandbox.refuses(asm, "no instructions");
}

#[test]
fn a_member_that_is_not_code_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("igvpkrn_demo.c --member LinkFile", "LinkFile is a link file"),
        ("patch.bin --member 0", "is patch information"),
        ("codec.bin --member 4", "SLOT.INDEX"),
        ("vp.bin --names corpora/pack/vpkrnheader.h", "--member"),
    ] {
        sandbox.refuses(&format!("isakit gen dis -p skl corpora/pack/{arguments}"), cause);
    }
}

#[test]
fn the_graph_and_the_colours_are_as_for_visa() {
    let sandbox = Sandbox::new();
    let dis = "isakit gen dis corpora/samples/sum_dg2.isa";
    let graph = sandbox.ok(&format!("{dis} --dot")).stdout;
    assert!(graph.starts_with("digraph") && graph.contains("goto"), "{graph}");
    let coloured = sandbox.ok(&format!("env -u NO_COLOR CLICOLOR_FORCE=1 {dis}")).stdout;
    assert!(coloured.contains("mgoto\x1b["), "{coloured}");
    let plain = anstream::adapter::strip_str(&coloured).to_string();
    assert_eq!(plain, sandbox.ok(dis).stdout);
}

#[test]
fn check_reads_untagged_code_once_it_knows_the_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write("k.asm", "mov (16) r127.0<1>:d 0:d\n");
    sandbox.ok("isakit gen asm -p skl --with k.asm -o k.bin");
    let pack = Pack::new(vec![sandbox.read("k.bin").into(), mov(7).repeat(16).into()]);
    sandbox.write("pack.bin", pack.unwrap().to_bytes().unwrap());
    assert_eq!(sandbox.ok("isakit check pack.bin").stdout, "pack.bin: ok\n");
    sandbox.ok("cp pack.bin igvpkrn_g9.bin");
    for arguments in ["k.bin -p skl", "pack.bin -p skl", "igvpkrn_g9.bin"] {
        let printed = sandbox.run(&format!("isakit check {arguments}")).stdout;
        assert!(printed.contains("no-such-register") && printed.contains("r127"), "{printed}");
    }
}

#[test]
fn diff_takes_the_gpu_from_an_arrays_name_before_the_option() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir old new && isakit gen extract corpora/samples/sum_dg2.isa -o old/k_xe3.bin");
    sandbox.write("new/k_xe3.bin", [&[0x61; 8][..], &sandbox.read("old/k_xe3.bin")].concat());
    sandbox
        .ok("for side in old new; do isakit embed $side/k_xe3.bin --name K_XE2 -o $side/k.c; done");
    let gpus = |options: &str| {
        let said = sandbox.exits(1, &format!("isakit diff old new --native {options}"));
        let named = said.stdout.split("native code for ").skip(1);
        Vec::from_iter(named.map(|rest| rest.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(gpus(""), ["Xe2", "Xe3"]);
    assert_eq!(gpus("-p dg2"), ["Xe2", "DG2"]);
}

#[test]
#[ignore = "needs the real corpus"]
fn every_piece_of_the_driver_knows_its_gpu_and_comes_back_through_its_text() {
    let file = File::open(corpus_folder().join("hosts/iHD_drv_video.so")).unwrap();
    let mut count = 0;
    for entry in file.entries() {
        for piece in entry.pieces().unwrap().iter().step_by(7) {
            let name = format!("{}, {}", entry.selector(), piece.subject);
            let generation = piece.generation().expect(&name);
            let text = piece.disassemble().unwrap();
            let code = isakit::native::text::assemble(&text, generation).expect(&name).code;
            assert!(code == *piece.bytes, "{name}");
            count += 1;
        }
    }
    assert!(count > 300, "{count}");
}
