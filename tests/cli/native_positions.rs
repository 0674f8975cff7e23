//! What points into native code follows an edit of it, or the edit is refused.

use isakit::native::Generation;
use serde_json::json;

use crate::native_samples::{
    assemble, jumping_kernel, link_file, member, object, source, table, words,
};
use crate::sandbox::Sandbox;

const CODE: &str = "k/igvpkrn_own.c";
const PATCHES: &str = "k/cmfcpatch/igvpkrn_own_cmfcpatch.c";
const NO_TOKEN: u16 = 0x3fff;
const NO_REGISTER: u16 = 0xffff;
const DEFINES: u16 = 0x8000;

const CALLER: &str = "
    mov (8) r10.0<1>:d 1:d
    call (1) r20.0 -16
    call (1) r20.0 -16
    send.dc0 (8) r30 r11 null 0x0 0x02100000 {$2}";
const CALLEE: &str = "mov (8) r12.0<1>:d 2:d\nret (1) r20.0";

/// A position, a register, and the kind of access with its token.
type Access = (u32, u16, u16);

/// Patch information for TGLLP, by src/pack/mod.rs. The first name is defined, and the rest called.
fn patch_information(names: &[&str], calls: &[u32], first: &[Access], last: &[Access]) -> Vec<u8> {
    let mut strings = vec![0];
    let mut symbols = words(&[0, 0, 0]);
    for (index, name) in names.iter().enumerate() {
        symbols.extend(words(&[strings.len() as u32, 0, u32::from(index == 0)]));
        strings.extend(name.bytes().chain([0]));
    }
    let relocations =
        calls.iter().zip(2..).flat_map(|(&at, symbol)| words(&[at, symbol])).collect();
    let [first, last] = [first, last].map(|list| {
        let entries =
            list.iter().map(|&(at, it, kind)| [at, u32::from(it) | u32::from(kind) << 16]);
        words(&Vec::from_iter(entries.flatten()))
    });
    let data = [vec![], vec![], relocations, symbols, strings, first, last, vec![]];
    let mut body = Vec::new();
    let mut table = [[0; 4]; 8];
    for kind in [0, 1, 3, 2, 4, 5, 6, 7] {
        let link = [0, 0, 3, 4, 0, 0, 0, 0][kind];
        let second_link = u32::from(kind == 2 || kind >= 5);
        let size = data[kind].len() as u32;
        table[kind] = [kind as u32 | link << 16, second_link, 20 + body.len() as u32, size];
        body.extend(&data[kind]);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    let header = words(&[13 << 16, 8, 20 + body.len() as u32, 0]);
    let mut bytes = [b"CMPI".to_vec(), header, body, words(table.as_flattened())].concat();
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes
}

/// What the compiler would say of [`CALLER`], if its four instructions were at these positions.
fn of_caller([mov, one, two, send]: [u32; 4]) -> Vec<u8> {
    let first = [(mov, 10, DEFINES | NO_TOKEN), (send, 11, 2), (send, 30, DEFINES | 2)];
    patch_information(&["Caller", "One", "Two"], &[one, two], &first, &first)
}

fn caller_information(sandbox: &Sandbox) -> Vec<u8> {
    member(sandbox, PATCHES, "IGVPKRN_OWN_CMFCPATCH", 0)
}

/// Has a code pack and its patch pack in `k/`, their copies in `old/`, and the caller's `k.asm`.
fn with_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir -p k/cmfcpatch");
    let [caller, callee] = [CALLER, CALLEE].map(|source| assemble(source, Generation::XeLp));
    let links = link_file(&[(0, 0, 0, false), (1, 0, 0, true)]);
    sandbox.write(CODE, source("IGVPKRN_OWN", vec![caller, callee.clone(), callee, links]));
    let [one, two] = ["One", "Two"].map(|name| patch_information(&[name], &[], &[], &[]));
    let patches = vec![of_caller([0, 16, 32, 48]), one, two, vec![]];
    sandbox.write(PATCHES, source("IGVPKRN_OWN_CMFCPATCH", patches));
    sandbox.ok(&format!("cp -R k old && isakit gen dis {CODE} --member 0 -o k.asm"));
    sandbox
}

fn edit_caller(script: &str) -> String {
    format!("sed '{script}' k.asm | isakit gen asm {CODE} --member 0 --with - --in-place")
}

#[test]
fn relocations_and_accesses_follow_into_the_other_file() {
    let sandbox = with_pair();
    assert!(sandbox.ok("cat k.asm").stdout.contains("// the relocation for Two\n"));
    sandbox.ok(&edit_caller("/ mov /a nop"));
    assert_eq!(caller_information(&sandbox), of_caller([0, 32, 48, 64]));
    assert_eq!(
        member(&sandbox, CODE, "IGVPKRN_OWN", 3),
        member(&sandbox, "old/igvpkrn_own.c", "IGVPKRN_OWN", 3)
    );
    sandbox.ok("isakit check k");
    sandbox.ok(&format!("{} && diff -r k old", edit_caller("")));
}

#[test]
fn bytes_are_followed_as_text_is() {
    let sandbox = with_pair();
    sandbox.write("new", assemble(&CALLER.replace("1:d\n", "1:d\nnop\n"), Generation::XeLp));
    sandbox.ok(&format!("isakit pack replace {CODE} --member 0 --with new --in-place"));
    assert_eq!(caller_information(&sandbox), of_caller([0, 32, 48, 64]));
    sandbox.ok("isakit extract old/igvpkrn_own.c -o old.bin");
    sandbox.ok(&format!("isakit embed old.bin --into {CODE} --in-place && diff -r k old"));
}

#[test]
fn both_packs_change_in_one_source_too() {
    let sandbox = with_pair();
    sandbox.ok(&format!("cat {CODE} {PATCHES} >both.c && sed -i '/ mov /a nop' k.asm"));
    sandbox.ok("isakit gen asm both.c --object IGVPKRN_OWN --member 0 --with k.asm -o out.c");
    assert_eq!(member(&sandbox, "out.c", "IGVPKRN_OWN_CMFCPATCH", 0), of_caller([0, 32, 48, 64]));
    assert_eq!(member(&sandbox, "out.c", "IGVPKRN_OWN", 0).len(), 80);
}

#[test]
fn calls_that_change_places_keep_their_callees() {
    let sandbox = with_pair();
    sandbox.ok(&edit_caller("/for One/{h;d}; /for Two/G"));
    let relocations = &sandbox.info(PATCHES)["members"][0]["patch"]["relocations"];
    assert_eq!(*relocations, json!([{"position": 32, "symbol": 2}, {"position": 16, "symbol": 3}]));
}

#[test]
fn comments_count_where_no_byte_changes() {
    let sandbox = with_pair();
    sandbox.ok(&edit_caller("s/for One/for Two/; t; s/for Two/for One/"));
    let relocations = &sandbox.info(PATCHES)["members"][0]["patch"]["relocations"];
    assert_eq!(*relocations, json!([{"position": 32, "symbol": 2}, {"position": 16, "symbol": 3}]));
}

#[test]
fn a_linked_fragment_must_open_with_a_wait() {
    let sandbox = with_pair();
    let warning = "members[0]: at 0x0";
    assert!(sandbox.ok(&format!("isakit check {CODE}")).stdout.contains(warning));
    sandbox.ok(&edit_caller("/ mov /s/$/ {@1}/"));
    assert!(!sandbox.ok(&format!("isakit check {CODE}")).stdout.contains(warning));
}

#[test]
fn other_registers_and_tokens_are_recorded() {
    let sandbox = with_pair();
    sandbox.ok(&edit_caller("s/r10\\.0/r13.0/; s/\\$2/$5/"));
    let accesses = [(0, 13, DEFINES | NO_TOKEN), (48, 11, 5), (48, 30, DEFINES | 5)];
    let last = [accesses[1], accesses[0], accesses[2]];
    let expected = patch_information(&["Caller", "One", "Two"], &[16, 32], &accesses, &last);
    assert_eq!(caller_information(&sandbox), expected);
}

#[test]
fn the_wait_for_everything_passes_to_the_next_computed_address() {
    let sandbox = with_pair();
    let fragment = "
        mov (8) r9.0<1>:d 1:d {@1}
        mov (1) r10.0<1>:d r[a0.0]<0;1,0>:d {@1}
        mov (1) r11.0<1>:d r[a0.1]<0;1,0>:d {@1}";
    let first = [(0, 9, DEFINES | NO_TOKEN), (16, NO_REGISTER, 0)];
    let information = patch_information(&["Caller"], &[], &first, &[]);
    sandbox.write(CODE, source("IGVPKRN_OWN", vec![assemble(fragment, Generation::XeLp), vec![]]));
    sandbox.write(PATCHES, source("IGVPKRN_OWN_CMFCPATCH", vec![information.clone(), vec![]]));
    sandbox.ok(&format!("isakit gen dis {CODE} --member 0 -o k.asm"));
    sandbox.ok(&edit_caller("/r10/d"));
    assert_eq!(member(&sandbox, CODE, "IGVPKRN_OWN", 0).len(), 32);
    assert_eq!(caller_information(&sandbox), information);

    sandbox.ok(&edit_caller("/r10/d; /r9/a nop"));
    let first = [first[0], (32, NO_REGISTER, 0)];
    assert_eq!(caller_information(&sandbox), patch_information(&["Caller"], &[], &first, &[]));
}

#[test]
fn patch_information_that_came_ahead_of_its_code_does_not_move_again() {
    let sandbox = with_pair();
    let fragment = assemble(&format!("{CALLER}\nnop"), Generation::XeLp);
    let ahead = of_caller([16, 32, 48, 64]);
    let [one, two] = ["One", "Two"].map(|name| patch_information(&[name], &[], &[], &[]));
    sandbox.write("longer", &fragment);
    sandbox.ok(&format!("isakit pack replace {CODE} --member 0 --with longer --in-place"));
    sandbox.write(PATCHES, source("IGVPKRN_OWN_CMFCPATCH", vec![ahead.clone(), one, two, vec![]]));
    sandbox.write("new", [assemble("nop", Generation::XeLp), fragment].concat());
    sandbox.ok(&format!("isakit pack replace {CODE} --member 0 --with new --in-place --force"));
    assert_eq!(caller_information(&sandbox), ahead);
}

#[test]
fn what_cannot_follow_changes_no_file() {
    let sandbox = with_pair();
    for (script, cause) in [
        ("/for Two/d", "is gone, and the relocation for"),
        ("/for Two/p", "is new and has no relocation"),
        ("s/for Two/for Three/", "a comment cannot make that the relocation for Three"),
        ("$a call (1) r21.0 4096", "is new and has no relocation"),
        ("$a jmpi -8", "bad-jump"),
    ] {
        sandbox.refuses(&edit_caller(script), cause);
    }
    let moved = edit_caller("/ mov /a nop");
    sandbox.refuses(&moved.replace("--in-place", "-o out.c"), "cmfcpatch.c must change too");
    sandbox.ok("diff -r k old && rm -r k/cmfcpatch");
    sandbox.refuses(&moved.replace("--with", "-p tgllp --with"), "patch pack");
}

#[test]
fn link_records_follow_and_the_start_stays() {
    let sandbox = Sandbox::new();
    let caller = "add (1) r9.0<1>:d ip<0;1,0>:d 32:d\njmpi -16\nmov (1) r2.0<1>:d 1:d\nmov (1) r3.0<1>:d 2:d";
    let pack = |caller: &str, import, export| {
        let links = link_file(&[(0, 0, import, false), (0, 0, export, true), (0, 1, 0, true)]);
        source("IGVPKRN_G9", vec![assemble(caller, Generation::Gen9), links])
    };
    sandbox.write("k.c", pack(caller, 16, 48));
    sandbox.ok("isakit gen dis k.c --member 0 | sed '/ jmpi /p' >k.asm");
    sandbox.refuses("isakit gen asm k.c --member 0 --with k.asm --in-place", "no relocation");
    sandbox.write("twice", assemble(&format!("{caller}\njmpi -16"), Generation::Gen9));
    sandbox.refuses("isakit pack replace k.c --member 0 --with twice --in-place", "no relocation");
    sandbox.ok("isakit gen dis k.c --member 0 | sed '1i nop\n/ add /a nop' >k.asm");
    sandbox.ok("grep -x export_0: k.asm && isakit gen asm k.c --member 0 --with k.asm --in-place");
    let expected = format!("nop\n{}", caller.replace("32:d\njmpi -16", "48:d\nnop\njmpi -32"));
    assert_eq!(sandbox.ok("cat k.c").stdout, pack(&expected, 48, 80));
}

#[test]
fn code_may_not_move_under_an_export_in_a_dump() {
    let sandbox = Sandbox::new();
    let code = assemble("mov (1) r2.0<1>:d 1:d\nmov (1) r3.0<1>:d 2:d", Generation::Gen9);
    let links = link_file(&[(0, 0, 0, true), (0, 1, 16, true)]);
    sandbox.write("k.c", source("IGVPKRN_G9", vec![code, links]));
    let dump = sandbox.ok("isakit dump k.c").stdout;
    let mut dump: serde_json::Value = serde_json::from_str(&dump).unwrap();
    let old = dump["members"][0]["bytes"].as_str().unwrap();
    dump["members"][0]["bytes"] = format!("7e{}{old}", "00".repeat(15)).into();
    sandbox.write("k.json", dump.to_string());
    sandbox.refuses("isakit build k.json -o out", "the instruction at 16 (0x10) would move");
}

#[test]
fn a_jump_that_is_a_number_reaches_the_same_instruction() {
    let sandbox = Sandbox::new();
    let code = |distance: u32, added: &str| {
        format!(
            "(f0.0) jmpi {distance}\n{added}mov (1) r2.0<1>:d 1:d\nmov (1) r3.0<1>:d 2:d\nnop\n"
        )
    };
    let asm = "isakit gen asm k_g9.bin -p skl --with k.asm -o out";
    sandbox.write("k_g9.bin", assemble(&code(32, ""), Generation::Gen9));
    for (written, result) in [(32, 48), (48, 48), (64, 64)] {
        sandbox.write("k.asm", code(written, "nop\n"));
        sandbox.ok(asm);
        assert_eq!(sandbox.read("out"), assemble(&code(result, "nop\n"), Generation::Gen9));
    }
    sandbox.write("k.asm", code(32, "").replace("mov (1) r3.0<1>:d 2:d\n", ""));
    sandbox.refuses(asm, "at 0x20 is gone, and the `jmpi` on line 1 went there");
}

#[test]
fn the_number_tells_which_of_two_like_jumps_was_deleted() {
    let sandbox = Sandbox::new();
    let moves = "mov (1) r2.0<1>:d 1:d\nmov (1) r3.0<1>:d 2:d\nmov (1) r4.0<1>:d 3:d\n";
    let old = format!("{moves}(f0.0) jmpi -48\n(f0.0) jmpi -32\n");
    sandbox.write("k.bin", assemble(&old, Generation::Gen9));
    sandbox.write("k.asm", format!("{moves}(f0.0) jmpi -32\n"));
    sandbox.ok("isakit gen asm k.bin -p skl --with k.asm -o out");
    let expected = format!("{moves}(f0.0) jmpi -16\n");
    assert_eq!(sandbox.read("out"), assemble(&expected, Generation::Gen9));
}

#[test]
fn jumps_in_the_bytes_for_a_gen_binary_follow() {
    let sandbox = Sandbox::new();
    sandbox.write("k.isa", object(&[jumping_kernel(64, "", 1)]).to_bytes().unwrap());
    for (distance, last, result) in [(64, 1, 80), (64, 2, 80), (96, 2, 96)] {
        sandbox.write("new", jumping_kernel(distance, "nop\n", last));
        sandbox.ok("isakit gen replace k.isa --with new -o out.isa");
        sandbox.ok("isakit gen extract out.isa -o out && rm out.isa");
        assert_eq!(sandbox.read("out"), jumping_kernel(result, "nop\n", last));
    }
}

#[test]
fn jumps_in_the_bytes_for_a_tables_kernel_follow() {
    let sandbox = Sandbox::new();
    let pack = |kernel: Vec<u8>| {
        let mut members = vec![Vec::new(); 18];
        members[4] = table(kernel);
        source("IGCODECKRN_G9", members)
    };
    sandbox.write("k.c", pack(jumping_kernel(64, "", 1)));
    sandbox.write("new", jumping_kernel(64, "nop\n", 1));
    sandbox.ok("isakit pack replace k.c --member 4.0 --with new --in-place");
    assert_eq!(sandbox.ok("cat k.c").stdout, pack(jumping_kernel(80, "nop\n", 1)));
}

#[test]
fn a_fragment_without_patch_information_waits_for_what_is_new_at_its_end() {
    let sandbox = Sandbox::new();
    let old = "mov (8) r2.0<1>:d 1:d\n";
    let load = "send.dc0 (8) r30 r11 null 0x0 0x02100000 {$2}\n";
    let pack =
        |code: &str| source("IGVPKRN_G12", vec![assemble(code, Generation::XeLp), link_file(&[])]);
    for (new, closing) in [
        (old.replace("1:d", "2:d"), ""),
        (format!("{old}{load}"), "(W) sync.nop null {$2.dst}"),
        (format!("{old}mov (8) r3.0<1>:d 1:d\n"), "(W) sync.nop null {@1}"),
    ] {
        sandbox.write("k.c", pack(old));
        sandbox.write("k.asm", &new);
        sandbox.ok("isakit gen asm k.c --member 0 --with k.asm --in-place");
        assert_eq!(sandbox.ok("cat k.c").stdout, pack(&(new + closing)));
    }
}

#[test]
fn code_behind_a_computed_jump_keeps_its_size() {
    let sandbox = Sandbox::new();
    let table = "jmpi r2.0<0;1,0>:d\njmpi one\njmpi two\none: nop\ntwo: nop\n";
    let asm = "isakit gen asm k.bin -p skl --with k.asm -o out";
    sandbox.write("k.bin", assemble(table, Generation::Gen9));
    sandbox.write("k.asm", table.replace("jmpi two", "nop\njmpi two"));
    sandbox.refuses(asm, "takes its distance from a register");
    sandbox.write("k.asm", table.replace("two: ", "nop\ntwo: "));
    sandbox.ok(asm);
}

/// Ivy Bridge's code decodes as Haswell's, but its `jmpi` counts in other units.
#[test]
fn code_whose_jumps_are_not_understood_may_not_move() {
    let sandbox = Sandbox::new();
    let code = "jmpi 18\nmov (1) r2.0<1>:d 1:d\nnop\n";
    let asm = "isakit gen asm k.bin -p hsw --with k.asm -o out";
    sandbox.write("k.bin", assemble(code, Generation::Gen7_5));
    sandbox.write("k.asm", code.replace("mov", "nop\nmov"));
    sandbox.refuses(asm, "goes into an instruction");
    sandbox.write("k.asm", code.replace("1:d", "2:d"));
    sandbox.ok(asm);
}

#[test]
fn a_new_dependency_gets_its_mark() {
    let sandbox = Sandbox::new();
    let load = "send.dc0 (8) r30 r11 null 0x0 0x02100000 {$2}\n";
    sandbox.write("k.bin", assemble(load, Generation::XeLp));
    sandbox.write("k.asm", format!("{load}mov (8) r4.0<1>:d r30.0<8;8,1>:d"));
    sandbox.ok("isakit gen asm k.bin -p tgllp --with k.asm -o out");
    let expected = format!("{load}mov (8) r4.0<1>:d r30.0<8;8,1>:d {{$2.dst}}");
    assert_eq!(sandbox.read("out"), assemble(&expected, Generation::XeLp));
}

#[test]
fn a_fragment_still_opens_with_its_waits_for_the_one_before() {
    let sandbox = Sandbox::new();
    let waits = "sync.allwr null\nsync.allrd null\n";
    let old = format!("{waits}mov (8) r2.0<1>:d 1:d\n");
    sandbox.write("k.bin", assemble(&old, Generation::Xe2));
    for (added, opening) in [("nop\n", ""), ("mov (8) r4.0<1>:d r30.0<1;1,0>:d\n", waits)] {
        sandbox.write("k.asm", format!("{added}{old}"));
        sandbox.ok("isakit gen asm k.bin -p lnl --with k.asm -o out");
        assert_eq!(
            sandbox.read("out"),
            assemble(&format!("{opening}{added}{old}"), Generation::Xe2)
        );
    }
}

/// Embeds the file `new` in a copy of `old` that is called `name`.
fn embedded(name: &str, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.write(name, old);
    sandbox.write("new", new);
    sandbox.ok(&format!("isakit embed new --into {name} --in-place"));
    sandbox.read(name)
}

#[test]
fn jumps_follow_in_a_whole_object_table_or_pack_that_is_embedded() {
    let kernels = [(64, ""), (64, "nop\n"), (80, "nop\n")];
    let kernels = kernels.map(|(distance, added)| jumping_kernel(distance, added, 1));
    let objects = kernels.clone().map(|it| object(&[it]).to_bytes().unwrap());
    let tables = kernels.clone().map(table);
    let packs = kernels.map(|it| source("IGVPKRN_G9", vec![it, link_file(&[])]).into_bytes());
    for (name, [old, new, mended]) in [("k.isa", objects), ("k_g9.bin", tables), ("k.c", packs)] {
        assert!(embedded(name, old, new) == mended, "{name}");
    }
}

/// A pack whose fragment sets these registers, and has an export at `position`.
fn exporting(registers: &[u32], position: u32) -> Vec<u8> {
    let text = String::from_iter(registers.iter().map(|it| format!("mov (1) r{it}.0<1>:d 0:d\n")));
    let links = link_file(&[(0, 0, position, true)]);
    source("IGVPKRN_G9", vec![assemble(&text, Generation::Gen9), links]).into_bytes()
}

#[test]
fn an_embedded_packs_link_record_follows_unless_it_was_rewritten() {
    let old = exporting(&[2, 3, 4, 5], 32);
    assert!(
        embedded("k.c", &old, exporting(&[9, 2, 3, 4, 5], 32)) == exporting(&[9, 2, 3, 4, 5], 48)
    );
    let rewritten = exporting(&[2, 3], 16);
    assert!(embedded("k.c", &old, &rewritten) == rewritten);
}

#[test]
fn a_dump_may_edit_an_exported_instruction_only_where_it_stands() {
    let sandbox = Sandbox::new();
    sandbox.write("old.c", exporting(&[2, 3, 4], 16));
    let dump = |file: &str| -> serde_json::Value {
        serde_json::from_str(&sandbox.ok(&format!("isakit dump {file}")).stdout).unwrap()
    };
    let mut edited = dump("old.c");
    for (registers, status) in [(&[2, 9, 4][..], 0), (&[3, 2, 4], 2), (&[2, 4], 2)] {
        sandbox.write("new.c", exporting(registers, 16));
        edited["members"] = dump("new.c")["members"].clone();
        sandbox.write("k.json", edited.to_string());
        sandbox.exits(status, "isakit build k.json -o out");
    }
}

#[test]
fn a_fragment_that_the_patch_pack_leaves_out_can_be_edited() {
    let sandbox = with_pair();
    let one = patch_information(&["One"], &[], &[], &[]);
    let patches = vec![of_caller([0, 16, 32, 48]), one, vec![], vec![]];
    sandbox.write(PATCHES, source("IGVPKRN_OWN_CMFCPATCH", patches));
    let new = assemble(&CALLEE.replace("2:d", "3:d"), Generation::XeLp);
    sandbox.write("new", &new);
    sandbox.ok(&format!("isakit pack replace {CODE} --member 2 --with new --in-place"));
    assert_eq!(member(&sandbox, CODE, "IGVPKRN_OWN", 2), new);
}
