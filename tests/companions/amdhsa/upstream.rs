//! Text and descriptors as LLVM reads them.

use super::sgprs::{MC, agreed_findings, processors};
use super::*;

pub fn case(name: &str) -> Vec<u8> {
    common::read(&common::repository_path("tests/data/cases").join(name))
}

pub fn messages(bytes: impl Into<isakit::Blob>) -> Vec<(&'static str, String)> {
    let findings = Object::parse(bytes).unwrap().check();
    findings.into_iter().map(|finding| (finding.code, finding.message)).collect()
}

#[test]
fn y_and_n_are_names() {
    let object = Object::parse(case("arguments-y-and-n.s")).unwrap();
    assert_eq!(object.check(), []);
    let kernel = object.kernel("axpy").unwrap();
    assert_eq!((kernel.argument_index("y"), kernel.argument_index("n")), (Ok(0), Ok(3)));
}

#[test]
fn a_dump_that_took_words_for_booleans_builds_the_same_text() {
    let text = "amdhsa.version: [y, 'Off', {no: True}] # kept\n";
    let mut dump = json!({
        "format": "amdhsa",
        "format_version": 1,
        "metadata": [{"amdhsa.version": [true, false, {"$map": [[false, true]]}]}],
        "text": text,
    });
    let built = |dump: &Json| Object::from_json(dump.to_string()).unwrap().to_bytes().unwrap();
    assert_eq!(built(&dump), text.as_bytes());

    dump = serde_json::from_str(&Object::parse(text).unwrap().to_json()).unwrap();
    dump["metadata"][0]["amdhsa.version"][0] = true.into();
    assert_eq!(built(&dump), text.replace("[y", "[true").as_bytes());
}

#[test]
fn a_macros_parameters_are_not_faults() {
    let text = String::from_utf8(case("macro-metadata.s")).unwrap();
    let found = |text: &str| codes(&Object::parse(text).unwrap());
    assert_eq!(found(&text), ["unchecked-macro"]);
    assert_eq!(found(&text.replace("align: 8", "align: 7")), ["unchecked-macro", "bad-value"]);
    assert_eq!(found(&text.replace(".macro", "; ")), ["wrong-type"]);
}

#[test]
fn the_descriptor_must_allocate_the_registers() {
    let too_few = |message: &str| vec![("too-few-registers", message.to_owned())];
    assert_eq!(messages(case("too-few-vgprs.o")), too_few("is 40, but the descriptor allocates 4"));
    for name in [ROCROLLER_S, ROCROLLER_O] {
        let mut object = open(name);
        object.set(Place::Kernel(0), ".vgpr_count", 8u64.into()).unwrap();
        assert_eq!(object.check(), []);
        object.set(Place::Kernel(0), ".vgpr_count", 9u64.into()).unwrap();
        let expected = too_few("is 9, but the descriptor allocates 8");
        assert_eq!(messages(object.to_bytes().unwrap()), expected);
    }
}

#[test]
fn the_target_gives_the_default_wavefront_size() {
    let text = String::from_utf8(case("wave-default.s")).unwrap();
    let mismatch = ("descriptor-mismatch", "is 64, but the descriptor has 32".to_owned());
    assert_eq!(messages(&text), [mismatch]);
    assert_eq!(messages(&text.replace("gfx1030", "gfx900")), []);
    let hidden = text.replace(".end_amdhsa_kernel", "WAVE64\n.end_amdhsa_kernel");
    assert_eq!(messages(&hidden), []);
}

#[test]
#[ignore = "needs llvm-19"]
fn assembly_gets_the_findings_of_its_object_on_every_processor() {
    let folder = tempfile::tempdir().unwrap();
    let text = String::from_utf8(case("wave-default.s")).unwrap();
    for name in &processors(folder.path()) {
        let mut text = text.replace("gfx1030", name).replace("vgpr_count: 1", "vgpr_count: 99");
        if name == "gfx90a" || name.starts_with("gfx94") {
            text = text.replace(".end_amdhsa_kernel", ".amdhsa_accum_offset 4\n.end_amdhsa_kernel");
        }
        fs::write(folder.path().join("k.s"), text.replace("free_vgpr 1", "free_vgpr 9")).unwrap();
        run(folder.path(), &format!("{MC} -filetype=obj -mcpu={name} k.s -o k.o 2>/dev/null"));
        assert_eq!(agreed_findings(folder.path(), name)[0].0, "too-few-registers", "{name}");
    }
}

#[test]
fn an_added_key_leaves_every_other_byte() {
    for end in ["\n", "\r\n", "\r"] {
        let text = String::from_utf8(sample(ROCROLLER_S)).unwrap();
        let text = text.replace("count: 7\n", "count: 0x7 ; with VCC\n    # by hand\n");
        let last = ".value_kind: global_buffer\n";
        let expected = text.replacen(last, &format!("{last}        .is_const: true\n"), 1);
        let mut object = Object::parse(&text.replace('\n', end)).unwrap();
        object.set(Place::Argument(0, 0), ".is_const", true.into()).unwrap();
        assert_eq!(object.to_bytes().unwrap(), expected.replace('\n', end).as_bytes());
    }
}
