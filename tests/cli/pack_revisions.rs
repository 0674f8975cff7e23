//! Members that come from another revision or from a folder, and the fields of a pack.

use isakit::file::Word;
use isakit::pack::Pack;
use serde_json::{Value, json};

use crate::common::c_source;
use crate::sandbox::Sandbox;

const CODE: &str = "corpora/pack/igvpkrn_demo.c";
const PATCHES: &str = "corpora/pack/cmfcpatch/igvpkrn_demo_cmfcpatch.c";
const NOP: &str = "60000000000000000000000000000000";

fn dump(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("isakit dump {file}")).stdout).unwrap()
}

fn write_pack(sandbox: &Sandbox, file: &str, array: &str, members: Value) {
    let dump =
        json!({"format": "kernel-pack", "format_version": 1, "slot_count": 7, "members": members});
    let bytes = Pack::from_json(dump.to_string()).unwrap().to_bytes().unwrap();
    sandbox.write(file, c_source(array, Word::U32, &bytes));
}

/// The revision in `new/` has one more member, so other slots, and another label for `Save`.
/// Its `Blend` has a `nop` more at the start, and imports the label of the member in slot `callee`.
fn with_newer_revision(callee: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir -p new/cmfcpatch");
    let names = ["Alpha", "Blend", "Csc", "EOT", "LinkFile", "Save", "Unused", "TOTAL_NUM_KERNELS"];
    let defines =
        names.iter().enumerate().map(|(slot, it)| format!("#define IDR_VP_{it} {slot}\n"));
    sandbox.write("new/vpkrnheader.h", String::from_iter(defines));

    let old = &dump(&sandbox, CODE)["members"];
    let links = json!([
        {"slot": 0, "label": 1, "position": 0, "export": true},
        {"slot": 1, "label": usize::from(callee == 0), "position": 48},
        {"slot": 5, "label": 0, "position": 0, "export": true},
    ]);
    let members = json!([
        {"slot": 0, "bytes": old[4]["bytes"]},
        {"slot": 1, "bytes": format!("{NOP}{}", old[0]["bytes"].as_str().unwrap())},
        {"slot": 4, "links": links},
        {"slot": 5, "bytes": old[4]["bytes"]},
    ]);
    write_pack(&sandbox, "new/igvpkrn_demo.c", "IGVPKRN_DEMO", members);

    let old = &dump(&sandbox, PATCHES)["members"];
    let mut blend = old[0]["patch"].clone();
    for list in ["relocations", "first_accesses", "last_accesses"] {
        let position = &mut blend[list][0]["position"];
        *position = (position.as_u64().unwrap() + 16).into();
    }
    let members = json!([{"slot": 1, "patch": blend}, {"slot": 5, "patch": old[2]["patch"]}]);
    write_pack(
        &sandbox,
        "new/cmfcpatch/igvpkrn_demo_cmfcpatch.c",
        "IGVPKRN_DEMO_CMFCPATCH",
        members,
    );
    sandbox
}

fn copy(member: &str) -> String {
    format!("isakit pack copy {CODE} --member {member} --from new/igvpkrn_demo.c")
}

#[test]
fn a_member_comes_with_its_link_records_and_patch_information() {
    let sandbox = with_newer_revision(5);
    let mut code = dump(&sandbox, CODE)["members"].clone();
    let mut patches = dump(&sandbox, PATCHES)["members"].clone();
    sandbox.ok(&format!("{} --in-place", copy("blend")));

    code[0]["bytes"] = dump(&sandbox, "new/igvpkrn_demo.c")["members"][1]["bytes"].clone();
    code[3]["links"][1] = json!({"slot": 0, "label": 1, "position": 48});
    assert_eq!(dump(&sandbox, CODE)["members"], code);
    let theirs = dump(&sandbox, "new/cmfcpatch/igvpkrn_demo_cmfcpatch.c");
    patches[0]["patch"] = theirs["members"][0]["patch"].clone();
    assert_eq!(dump(&sandbox, PATCHES)["members"], patches);
    sandbox.ok(&format!("isakit check {CODE} {PATCHES}"));
}

#[test]
fn an_export_keeps_the_label_that_it_has_here() {
    let sandbox = with_newer_revision(5);
    let before = sandbox.read(CODE);
    sandbox.ok(&format!("{} --in-place", copy("Save")));
    assert_eq!(sandbox.read(CODE), before);
}

#[test]
fn a_copy_that_cannot_be_whole_changes_nothing() {
    let sandbox = with_newer_revision(0);
    let before = [sandbox.read(CODE), sandbox.read(PATCHES)];
    let in_place = |member| format!("{} --in-place", copy(member));
    sandbox.refuses(&in_place("Blend"), "copy Alpha first");
    sandbox.refuses(&in_place("Alpha"), "no member is called `Alpha`");
    sandbox.refuses(&in_place("Csc"), "Csc is empty in the other pack");
    sandbox.refuses(&in_place("LinkFile"), "is not copied alone");
    sandbox.ok("mv new/cmfcpatch new/elsewhere");
    sandbox.refuses(&in_place("Save"), "patch pack was not found");
    sandbox.ok("mv new/vpkrnheader.h names.txt");
    sandbox.refuses(&in_place("Save"), "--from-names");
    sandbox.refuses(&format!("{} --from-names names.txt", in_place("Save")), "was not found");
    sandbox.ok("sed -i s/IGVPKRN_DEMO/IGVPKRN_OTHER/ new/igvpkrn_demo.c");
    sandbox.refuses(&in_place("Save"), "no pack called IGVPKRN_DEMO; pick one with --from-object");
    assert_eq!([sandbox.read(CODE), sandbox.read(PATCHES)], before);

    with_newer_revision(5).refuses(&format!("{} -o copy.c", copy("Blend")), "must change too");
}

#[test]
fn a_member_for_another_gpu_is_not_copied() {
    let sandbox = with_newer_revision(5);
    let patches = "new/cmfcpatch/igvpkrn_demo_cmfcpatch.c";
    let mut members = dump(&sandbox, patches)["members"].clone();
    for member in members.as_array_mut().unwrap() {
        member["patch"]["platform"] = 16.into();
    }
    write_pack(&sandbox, patches, "IGVPKRN_DEMO_CMFCPATCH", members);
    sandbox.refuses(&format!("{} --in-place", copy("Save")), "and the other for Xe2");
}

#[test]
fn an_extracted_folder_gives_the_same_pack() {
    let sandbox = Sandbox::new();
    for file in [CODE, PATCHES, "corpora/pack/vp.bin", "corpora/pack/codec.bin"] {
        sandbox.ok(&format!("rm -rf members a.c && isakit extract {file} --dir members"));
        sandbox.ok(&format!("isakit embed members --into {file} -o - | cmp - {file}"));
        sandbox.ok("isakit embed members --name PACK -o a.c && isakit extract a.c -o a.bin");
        sandbox.ok(&format!("isakit extract {file} -o - | cmp - a.bin"));
    }
}

#[test]
fn a_member_without_a_file_goes_with_its_records() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("isakit extract {CODE} --dir members && mv members/*_Save.bin save"));
    let embed = format!("isakit embed members --into {CODE} --in-place");
    sandbox.refuses(&embed, "Blend imports label 1 at 0x20, which Save would no longer export");

    sandbox.ok(&format!("mv save members/Save.bin && rm members/*_Blend.bin && {embed}"));
    let members = &sandbox.info(CODE)["members"];
    assert_eq!(members[0]["name"], "Csc");
    assert_eq!(members[2]["links"].as_array().unwrap().len(), 1);
    assert_eq!(members[3]["name"], "Save");
    assert_eq!(sandbox.info(PATCHES)["members"][0]["name"], "Csc");
}

#[test]
fn a_new_file_fills_its_slot_and_a_new_slot_needs_a_new_header() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("isakit extract {CODE} --dir members"));
    let embed = format!("isakit embed members --into {CODE} --in-place");
    sandbox.ok("cp members/*_EOT.bin members/IGVPKRN_DEMO_005_Other.bin");
    sandbox.refuses(&embed, "slot 5 is called Unused");
    sandbox.ok(&format!("mv members/*_Other.bin members/Unused.bin && {embed}"));
    assert_eq!(sandbox.info(CODE)["members"][5], json!({"slot": 5, "name": "Unused", "size": 16}));

    sandbox.ok("cp members/Unused.bin members/Extra.bin && mkdir out");
    sandbox.refuses(&embed, "Extra.bin: it is for none of the pack's slots");
    let build = "isakit embed members --name P -o out/p.c --names corpora/pack/vpkrnheader.h";
    sandbox.refuses(build, "--names-header");
    sandbox.ok(&format!("{build} --names-header out/vpkrnheader.h"));
    let members = &sandbox.info("out/p.c")["members"];
    assert_eq!(members[3]["name"], "LinkFile");
    assert_eq!(members[6], json!({"slot": 6, "name": "Extra", "size": 16}));
}

#[test]
fn explain_accounts_for_every_byte_of_a_pack() {
    let sandbox = Sandbox::new();
    for name in ["vp", "patch", "codec", "table"] {
        let file = format!("corpora/pack/{name}.bin");
        let text = sandbox.ok(&format!("isakit explain --full {file}")).stdout;
        let mut bytes = Vec::new();
        for line in text.lines() {
            assert_eq!(usize::from_str_radix(&line[..8], 16), Ok(bytes.len()), "{line}");
            let digits = line[10..line.len().min(34)].split_whitespace();
            bytes.extend(digits.map(|pair| u8::from_str_radix(pair, 16).unwrap()));
        }
        assert_eq!(bytes, sandbox.read(&file));
    }
    let links = sandbox.ok(&format!("isakit explain {CODE} --member LinkFile")).stdout;
    assert!(links.contains("members[3].links[1].slot = 0 (Blend)"), "{links}");
    let patch = sandbox.ok(&format!("isakit explain {PATCHES} --member Blend")).stdout;
    assert!(patch.contains("members[0].relocations[0].position = 0x20"), "{patch}");
    assert!(patch.contains("members[0].symbols[2].name = \"Save\""), "{patch}");
}

#[test]
fn a_dump_has_the_fields_of_patch_information() {
    let sandbox = Sandbox::new();
    let patch = &dump(&sandbox, PATCHES)["members"][0]["patch"];
    assert_eq!(patch["platform"], 13);
    assert_eq!(
        patch["symbols"],
        json!([{"name": ""}, {"name": "Blend", "position": 0}, {"name": "Save"}])
    );
    assert_eq!(patch["relocations"], json!([{"position": 32, "symbol": 2}]));
    assert_eq!(patch["tokens"], json!([3]));
    let file = "corpora/pack/patch.bin";
    sandbox.ok(&format!("isakit dump {file} | isakit build - -o - | cmp - {file}"));
}
