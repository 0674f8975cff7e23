//! The shared commands and `isakit amdhsa`, on each carrier of AMDHSA metadata.

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cd corpora/amdhsa && cp three*.hsaco ../../k.hsaco && cp three*.s ../../k.s \
                && cp fill-v4.hipfb three-zstd.hipfb ../..");
    sandbox.ok("isakit amdhsa convert k.hsaco -o k.yaml && isakit amdhsa convert k.s -o k.msgpack");
    sandbox
}

#[test]
fn every_carrier_is_recognised_and_comes_back() {
    let sandbox = sandbox();
    sandbox.ok("(yes '; a comment' | head -n 3000; cat k.s) > long.s");
    sandbox.ok(r"tr '\n' '\r' < k.yaml > cr.yaml");
    for (file, carrier) in [
        ("k.hsaco", "code-object"),
        ("k.s", "assembly"),
        ("long.s", "assembly"),
        ("k.yaml", "yaml"),
        ("cr.yaml", "yaml"),
        ("k.msgpack", "msgpack"),
    ] {
        let info = sandbox.info(file);
        assert_eq!((&info["format"], &info["carrier"]), (&"amdhsa".into(), &carrier.into()));
        assert_eq!(info["kernels"][0]["name"], "axpy");
        assert_eq!(info["kernels"][0]["args"][3]["offset"], 20);
        sandbox.ok(&format!(
            "isakit check {file} && isakit rewrite {file} -o - | cmp - {file} \
             && isakit dump {file} | isakit build - -o - | cmp - {file} \
             && isakit diff k.hsaco {file}"
        ));
    }
}

#[test]
fn converted_assembly_is_the_note_that_llvm_wrote() {
    let sandbox = sandbox();
    assert_eq!(sandbox.read("k.msgpack"), sandbox.read("k.hsaco")[532..][..2476]);
    sandbox.refuses("isakit amdhsa convert k.s -o k.s", "would replace");
}

#[test]
fn a_bundle_is_listed_extracted_and_edited() {
    let sandbox = sandbox();
    let id = "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-";
    assert!(sandbox.ok("isakit scan fill-v4.hipfb").stdout.contains(id));
    sandbox.ok(&format!("isakit extract fill-v4.hipfb --object {id} -o one"));
    assert_eq!(sandbox.read("one"), sandbox.read("fill-v4.hipfb")[8192..]);

    sandbox.ok("isakit amdhsa set one Group_Segment_Fixed_Size=0x40 --in-place");
    sandbox.ok("isakit amdhsa set fill-v4.hipfb --object 1 .group_segment_fixed_size=64 -o new");
    assert_eq!(sandbox.read("one"), sandbox.read("new")[8192..]);
    assert!(sandbox.exits(1, "isakit diff fill-v4.hipfb new").stdout.contains("0 -> 64"));

    sandbox.ok("isakit amdhsa set three-zstd.hipfb -k axpy --arg n name=m --in-place");
    assert_eq!(sandbox.info("three-zstd.hipfb")["kernels"][0]["args"][3]["name"], "m");
}

#[test]
fn convert_writes_what_the_extension_names() {
    let sandbox = sandbox();
    sandbox.ok("isakit amdhsa convert k.s -o a.YAML && isakit amdhsa convert k.hsaco -o b.msgpack");
    assert!(sandbox.read("a.YAML").starts_with(b"---\namdhsa."));
    assert_eq!(sandbox.read("b.msgpack"), sandbox.read("k.hsaco")[532..][..2476]);
    sandbox.ok("isakit amdhsa convert k.s --to msgpack -o c.yaml && cmp c.yaml b.msgpack");

    sandbox.ok(r"(echo .macro M name; sed 's/ axpy$/ \\name/' k.s; echo .endm) > macro.s");
    sandbox.refuses("isakit amdhsa convert macro.s -o d.msgpack", "macro's parameters");
}
