//! The editing commands. Offsets and sizes of the samples come from their `.visaasm` and headers.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn info_has_the_fixed_json_keys() {
    let info = Sandbox::new().info("blend.isa");
    let kernel = &info["kernels"][0];
    assert_eq!(
        [&info["format"], &info["version"], &info["size"]],
        [&json!("visa"), &json!("4.1"), &json!(4569)]
    );
    assert_eq!(
        [&kernel["name"], &kernel["code_size"], &kernel["attributes"]["SimdSize"]],
        [&json!("blend"), &json!(746), &json!(8)]
    );
    assert_eq!(
        ["kind", "offset", "size"].map(|key| &kernel["inputs"][7][key]),
        [&json!(0), &json!(184), &json!(4)]
    );
    assert_eq!(kernel["gen"], json!([{"platform": "TGLLP", "platform_id": 12, "size": 960}]));
    assert_eq!((&info["functions"][0]["name"], &info["variables"]), (&json!("weigh"), &json!([])));
}

#[test]
fn attributes_keep_their_type_and_width() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit attr set sum.isa simdsize=0x10 --in-place");
    let info = sandbox.info("sum.isa");
    assert_eq!(
        (&info["size"], &info["kernels"][0]["attributes"]["SimdSize"]),
        (&json!(6927), &json!(16))
    );

    for assignment in ["NoBarrier", "OutputAsmPath=12", "Note=hello", "Revision=7 --type u16"] {
        sandbox.ok(&format!("isakit attr set sum.isa {assignment} --in-place"));
    }
    sandbox.ok("isakit attr remove sum.isa Target --in-place");
    let expected = json!({"OutputAsmPath": "12", "SimdSize": 16, "NoBarrier": true, "Note": "hello", "Revision": 7});
    assert_eq!(sandbox.info("sum.isa")["kernels"][0]["attributes"], expected);
}

#[test]
fn an_input_is_moved_by_name_or_index_and_an_overlap_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit input set sum.isa V0038 --offset 320 --force -o a.isa && isakit input set sum.isa 9 --offset 0x140 --force -o b.isa");
    assert_eq!(sandbox.read("a.isa"), sandbox.read("b.isa"));
    assert_eq!(sandbox.info("a.isa")["kernels"][0]["inputs"][9]["offset"], 320);
    assert!(
        sandbox
            .ok("isakit input set sum.isa 0 --size 40 --force -o x")
            .stderr
            .contains("input-overlap")
    );
    sandbox.refuses("isakit input set sum.isa 10 --size 4 -o x", "has 10 inputs");
    sandbox.refuses("isakit input set sum.isa 0 --offset 65536 -o x", "16 bits");
}

#[test]
fn kernels_merge_and_come_apart_again() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit merge sum.isa blend.isa --force -o both.isa && isakit check both.isa");
    sandbox.ok("isakit kernel extract both.isa --kernel blend -o - | cmp - blend.isa");
    sandbox.ok("isakit kernel remove both.isa --kernel sum -o - | cmp - blend.isa");
    sandbox.refuses("isakit merge both.isa sum.isa -o x", "kernel called `sum`");
    sandbox.refuses("isakit kernel rename both.isa --kernel sum --to blend -o x", "already called");

    sandbox.ok("isakit kernel rename blend.isa --to blend2 -o copy.isa");
    sandbox.refuses("isakit merge blend.isa copy.isa -o x", "function called `weigh`");
    sandbox.ok("isakit merge blend.isa copy.isa --share-identical -o x");
    assert_eq!(sandbox.info("x")["functions"].as_array().unwrap().len(), 1);
}

#[test]
fn strip_drops_only_what_is_named() {
    let sandbox = Sandbox::new();
    for (flag, saved) in
        [("--paths", "d_sum_skl/".len()), ("--instructions", 2482), ("--gen", 1952 + 9)]
    {
        sandbox.ok(&format!("isakit strip sum.isa {flag} -o x.isa && isakit check x.isa"));
        assert_eq!(sandbox.read("x.isa").len(), 6927 - saved, "{flag}");
    }
}
