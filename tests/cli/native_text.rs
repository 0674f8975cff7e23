//! `gen dis` and `gen asm` on every kind of native code: with a script as `iga64`, then with the tool.

use isakit::pack::{Pack, Table};
use isakit::visa::Object;

use crate::common::{corpus_folder, real_object, real_objects};
use crate::sandbox::Sandbox;

/// Stands in for `iga64`: the text of some code is its bytes. It keeps its arguments.
pub const COPYING: &str = r#"echo "$@" >>~/arguments
case $1 in -d) cat input.dat ;; *) tr -d '\n' <input.asm >output.dat ;; esac"#;
/// Two instructions of 16 bytes: the fourth byte of each lacks the compaction bit.
const CODE: &str = "AAAAAAAAAAAAAAAABBBBBBBBBBBBBBBB";
const EDITED: &str = "AAAAAAAAAAAAAAAABBBBBBBBBBBBBBBC";
const FILLER: &[u8] = b"\x7d\0\0\0\0\0\0\x20\0\0\0\0\0\0\0\0";

fn with_script(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
    sandbox.ok("cp script mock && chmod +x mock");
    sandbox.write("code.bin", CODE);
    sandbox.write("edited.asm", EDITED);
    sandbox
}

fn current_iga() -> String {
    let path = corpus_folder().join("iga/iga64");
    assert!(path.exists(), "{} is missing: run scripts/download_tools.py", path.display());
    format!("--iga '{}'", path.display())
}

fn changed_bits(old: &[u8], new: &[u8]) -> u32 {
    assert_eq!(old.len(), new.len());
    old.iter().zip(new).map(|(old, new)| (old ^ new).count_ones()).sum()
}

/// Flips the low bit of the first 32-bit constant that a full-size `mov`, `add` or `and` has.
fn with_one_bit_flipped(text: &str) -> Option<String> {
    let is_plain = |line: &&str| {
        [" mov ", " add ", " and "].iter().any(|op| line.contains(op))
            && !line.contains("Compacted")
    };
    text.lines().filter(is_plain).find_map(|line| {
        let digits = line.split(' ').find_map(|it| it.strip_prefix("0x")?.strip_suffix(":ud"))?;
        let flipped = u32::from_str_radix(digits, 16).unwrap() ^ 1;
        let edited = line.replace(&format!("0x{digits}:ud"), &format!("{flipped:#x}:ud"));
        Some(text.replacen(line, &edited, 1))
    })
}

/// Edits one bit if there is a constant, and expects no other to change. False if it was refused.
fn patches_exactly(sandbox: &Sandbox, file: &str, options: &str) -> bool {
    let text = sandbox.ok(&format!("isakit gen dis {file} {options}")).stdout;
    let edited = with_one_bit_flipped(&text);
    sandbox.write("edited.asm", edited.as_ref().unwrap_or(&text));
    let outcome = sandbox.run(&format!("isakit gen asm {file} {options} --with edited.asm -o out"));
    if outcome.status != 0 {
        assert!(outcome.stderr.contains("would change without an edit"), "{}", outcome.stderr);
        return false;
    }
    let changed = changed_bits(&sandbox.read(file), &sandbox.read("out"));
    assert_eq!(changed, u32::from(edited.is_some()), "{file} {options}");
    true
}

#[test]
fn padding_is_kept_and_a_raw_kernel_stays_whole_cache_lines() {
    let sandbox = with_script(COPYING);
    let asm = "isakit gen asm code.bin -p skl --iga ./mock --with edited.asm -o out";
    let compacted_filler = b"\x7d\0\0\x20\x0c\0\0\x20";
    let half_nop = b"\x60\0\0\0\0\0\0\0";
    for padding in [
        &[][..],
        &[0; 8],
        half_nop,
        compacted_filler,
        &[0; 160],
        &[FILLER, FILLER, &[0; 16]].concat(),
    ] {
        sandbox.write("code.bin", [CODE.as_bytes(), padding].concat());
        assert!(sandbox.ok(asm).stderr.contains("assembled for SKL, 1 of "));
        assert_eq!(sandbox.read("out"), [EDITED.as_bytes(), padding].concat());
    }
    sandbox.write("code.bin", [CODE.as_bytes(), &[0; 32]].concat());
    sandbox.write("edited.asm", "C".repeat(48));
    assert!(sandbox.ok(asm).stderr.contains("changed size"));
    assert_eq!(sandbox.read("out"), [&[b'C'; 48][..], &[0; 80]].concat());
}

#[test]
fn members_and_table_kernels_are_put_back() {
    let sandbox = with_script(COPYING);
    let pack = |code: &str| {
        let table = Table::new(vec![vec![b'D'; 64].into(), code.as_bytes().to_vec().into()]);
        let table = table.unwrap().to_bytes().unwrap();
        Pack::new(vec![CODE.as_bytes().to_vec().into(), table.into()]).unwrap().to_bytes().unwrap()
    };
    sandbox.write("pack.bin", pack(CODE));
    let asm = "isakit gen asm pack.bin --iga ./mock --with edited.asm -o out";
    sandbox.ok(&format!("{asm} --member 1.1 -p dg2"));
    assert_eq!(sandbox.read("out"), pack(EDITED));
    sandbox.ok(&format!("{asm} --member 0 -p dg2"));
    assert_eq!(Pack::parse(sandbox.read("out")).unwrap().members()[0][..], *EDITED.as_bytes());
    sandbox.refuses(&format!("{asm} --member 0"), "give --platform");
    sandbox.refuses(&format!("{asm} -p dg2"), "pick a member");
    sandbox.refuses(&format!("{asm} --member 1 -p dg2"), "SLOT.INDEX");
}

#[test]
fn an_array_is_for_the_gpu_in_its_name_unless_told_otherwise() {
    let sandbox = with_script(COPYING);
    let gpu = |name: &str, options: &str| {
        let bytes = "65, ".repeat(16);
        sandbox.write("k.c", format!("const unsigned char {name}[] = {{{bytes}}};\n"));
        let dis = format!("isakit gen dis k.c --object {name} --iga ./mock {options}");
        sandbox.run(&format!("{dis} >/dev/null && tail -1 arguments | cut -d' ' -f2")).stdout
    };
    assert_eq!(gpu("K_XE2_HPG", ""), "-p=2\n");
    assert_eq!(gpu("K_XE3P", ""), "-p=3pxpc\n");
    assert_eq!(gpu("k_xe3", ""), "-p=3\n");
    assert_eq!(gpu("K_XE2", "-p XE3P"), "-p=3pxpc\n");
    assert_eq!([gpu("K_XE2_XE3P", ""), gpu("K_XE22", "")], ["", ""]);
}

#[test]
fn code_that_does_not_survive_is_listed_and_needs_force() {
    let sandbox = with_script(
        r#"case "$*" in
*print-pc*) printf 'L0:\n/* [0000]  */ first\n/* [0010]  */ second   r1\n' ;;
-d*) cat input.dat ;;
*) tr -d '\n' <input.asm | tr B D >output.dat ;;
esac"#,
    );
    let asm = "isakit gen asm code.bin -p skl --iga ./mock --with edited.asm --in-place";
    sandbox.refuses(asm, "1 instruction would change without an edit:\n  0x0010  second r1\n");
    assert_eq!(sandbox.read("code.bin"), CODE.as_bytes());
    assert!(sandbox.ok(&format!("{asm} --force")).stderr.contains("0x0010  second r1"));
    assert_eq!(sandbox.read("code.bin"), EDITED.replace('B', "D").as_bytes());
}

#[test]
fn bad_text_and_cut_code_are_refused() {
    let sandbox = with_script(COPYING);
    let asm = "isakit gen asm code.bin -p skl --iga ./mock --with edited.asm -o out";
    for (text, cause) in [
        (&b""[..], "edited.asm has no instructions"),
        (b"\xff\xfe\n\0\0\0", "edited.asm:2: the line has a NUL"),
        (b"// 0x10000:w\r\n/* 0x10000:w\r\n*/ mov 0x10000:uw{A@1}", "edited.asm:3: `0x10000:uw`"),
        (b"mov -32768:w 65535:uw\nmov -32769 : w", "edited.asm:2: `-32769 : w` does not fit in 16"),
        (b"nop\nnop\0\nnop", "edited.asm:2: the line has a NUL"),
        (b"// \xe9\rmov (1 << 16):uw", "edited.asm:2: `(1 << 16):uw` does not fit in 16"),
        (b"mov 4294967296:d", "does not fit in 32 bits"),
    ] {
        sandbox.write("edited.asm", text);
        sandbox.refuses(asm, cause);
    }
    sandbox.write("code.bin", &CODE[..24]);
    sandbox.refuses(asm, "ends inside the instruction at 0x10");
    sandbox.write("code.bin", FILLER);
    sandbox.refuses(asm, "only padding");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_member_that_is_not_code_is_refused() {
    let sandbox = with_script(COPYING);
    for (arguments, cause) in [
        ("igvpkrn_demo.c --member LinkFile", "LinkFile is a link file"),
        ("patch.bin --member 0", "is patch information"),
        ("codec.bin --member 4", "SLOT.INDEX"),
        ("vp.bin --names corpora/pack/vpkrnheader.h", "--member"),
    ] {
        sandbox.refuses(
            &format!("isakit gen dis -p skl --iga ./mock corpora/pack/{arguments}"),
            cause,
        );
    }
}

#[test]
fn diff_takes_the_gpu_from_an_arrays_name_before_the_option() {
    let sandbox = with_script(COPYING);
    sandbox.ok("mkdir old new && isakit gen extract corpora/samples/sum_dg2.isa -o old/k_xe3.bin");
    sandbox.write("new/k_xe3.bin", [&[0x61; 8][..], &sandbox.read("old/k_xe3.bin")].concat());
    sandbox
        .ok("for side in old new; do isakit embed $side/k_xe3.bin --name K_XE2 -o $side/k.c; done");
    let gpus = |options: &str| {
        let said =
            sandbox.exits(1, &format!("isakit diff old new --native --iga ./mock {options}"));
        let named = said.stdout.split("native code for ").skip(1);
        Vec::from_iter(named.map(|rest| rest.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(gpus(""), ["Xe2", "Xe3"]);
    assert_eq!(gpus("-p dg2"), ["Xe2", "DG2"]);
}

#[test]
fn an_old_tool_is_told_from_bad_code() {
    with_script("echo 'iga: -p=2: invalid platform option' >&2; exit 1")
        .refuses("isakit gen dis code.bin -p lnl --iga ./mock", "2.40 or later");
}

#[test]
#[ignore = "needs iga64"]
fn text_as_editors_save_it_assembles_and_mistakes_have_their_line() {
    let sandbox = Sandbox::new();
    let asm = "isakit gen asm corpora/samples/sum_dg2.isa --with k.asm -o out";
    let text = sandbox.ok("isakit gen dis corpora/samples/sum_dg2.isa").stdout;
    sandbox.write("k.asm", format!("\u{feff}// é\n{}", text.trim_end()).replace('\n', "\r\n"));
    sandbox.ok(&format!("{asm} && cmp out corpora/samples/sum_dg2.isa"));

    let line = 1 + text.lines().position(|line| line.contains(" 128:w")).unwrap();
    for (constant, cause) in [(" 128:zz", "128:zz"), (" 30001:w", "remove `Compacted`")] {
        sandbox.write("k.asm", text.replacen(" 128:w", constant, 1));
        sandbox.refuses(asm, &format!("\nk.asm:{line}:"));
        sandbox.refuses(asm, cause);
    }
}

#[test]
#[ignore = "needs iga64"]
fn jumps_follow_an_added_instruction() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok("isakit gen dis corpora/samples/sum_dg2.isa").stdout;
    sandbox.write("k.asm", text.replace("L592:\n", "L592:\nnop\n"));
    sandbox.ok("isakit gen asm corpora/samples/sum_dg2.isa --with k.asm -o out");
    let after = sandbox.ok("isakit check out >&2 && isakit gen dis out").stdout;
    let first_jump = |text: &str| text.lines().find(|it| it.contains("goto")).unwrap().to_owned();
    assert!(first_jump(&text).ends_with("L736") && first_jump(&after).ends_with("L752"));
}

#[test]
#[ignore = "needs iga64 and the real corpus"]
fn one_constant_of_a_real_gen_binary_changes_alone_or_is_refused() {
    let (sandbox, mut patched) = (Sandbox::new(), 0);
    for (_, bytes) in real_objects().filter(|(_, bytes)| bytes.len() < 20_000) {
        sandbox.write("k.isa", &bytes);
        for kernel in Object::parse(bytes).unwrap().kernels {
            let options = format!("-k '{}' -p {}", kernel.name, kernel.gen_binaries[0].platform);
            patched += usize::from(patches_exactly(&sandbox, "k.isa", &options));
        }
    }
    assert!(patched >= 10, "{patched}");
    sandbox.write("k.isa", real_object("09f4d56c80f3"));
    assert!(!patches_exactly(&sandbox, "k.isa", "-k MeP16_1MV_MRE"));
}

#[test]
#[ignore = "needs a current iga64 and the real corpus"]
fn one_constant_of_a_real_member_or_xe2_kernel_changes_alone() {
    let (sandbox, iga) = (Sandbox::new(), current_iga());
    let driver = corpus_folder().join("hosts/iHD_drv_video.so");
    for (array, options) in [
        ("IGVPFC_FP_GENERATION_XE2", ""),
        ("IGVP3DLUT_GENERATION_XE2_HPG", ""),
        ("IGVPKRN_XE_HPG", "--member 2 -p dg2"),
        ("IGCODECKRN_G11_ICLLP", "--member 4.0 -p icllp"),
        ("XE_HPM_FILM_GRAIN", "--member 0 -p dg2"),
    ] {
        sandbox.ok(&format!("isakit extract '{}' --object {array} -o {array}", driver.display()));
        assert!(patches_exactly(&sandbox, array, &format!("{options} {iga}")), "{array}");
    }
}

#[test]
#[ignore = "needs a current iga64"]
fn a_current_tool_patches_xe2_and_xe3p() {
    let (sandbox, iga) = (Sandbox::new(), current_iga());
    sandbox.write("k.asm", "(W) mov (1|M0) r2.0<1>:ud 0x12345678:ud\n");
    for (gpu, name) in [("2", "k_xe2.bin"), ("3pxpc", "k_xe3p.bin")] {
        sandbox.ok(&format!("{} -a -p={gpu} k.asm -o {name}", iga.trim_start_matches("--iga")));
        assert!(patches_exactly(&sandbox, name, &format!("-p {} {iga}", &name[2..name.len() - 4])));
        assert_eq!(sandbox.read("out")[12..], 0x1234_5679_u32.to_le_bytes());
    }
}
