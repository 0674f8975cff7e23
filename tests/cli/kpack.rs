//! kpack archives, through their own verbs and the shared ones.

use serde_json::json;

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/kpack/*.kpack .");
    sandbox
}

#[test]
fn the_shared_commands_know_the_format() {
    let sandbox = sandbox();
    for file in ["plain.kpack", "zstd.kpack", "empty.kpack"] {
        sandbox.ok(&format!("isakit rewrite - -o - < {file} | cmp - {file}"));
        sandbox.ok(&format!("isakit dump {file} | isakit build - -o - | cmp - {file}"));
        sandbox.ok(&format!("isakit check {file} && isakit diff {file} {file}"));
        assert!(sandbox.ok(&format!("isakit scan --json {file}")).stdout.contains(r#":"kpack""#));
    }
    assert_eq!(
        sandbox.info("plain.kpack")["entries"][2],
        json!({"binary": "bin/demo#0", "arch": "gfx1100", "size": 37, "ordinal": 1, "kernels": []})
    );
    assert_eq!(sandbox.info("zstd.kpack")["entries"][0]["kernels"], json!([{"name": "fill"}]));
    sandbox.ok("isakit extract zstd.kpack --dir all");
    assert_eq!(sandbox.read("all/lib_libfill_so_1_1_gfx1100.hsaco").len(), 6576);
}

#[test]
fn split_writes_the_names_that_the_runtime_opens() {
    let sandbox = sandbox();
    let entries = "--entry 'a#0' gfx90a sum.isa --entry 'a#0' gfx90a:xnack+ blend.isa";
    sandbox.ok(&format!("isakit kpack create --group my_lib --family f {entries} -o both"));
    sandbox.ok("isakit kpack split both --dir parts --runtime-names");
    let names = "my_lib_gfx90a.kpack\nmy_lib_gfx90a:xnack+.kpack\n";
    assert_eq!(sandbox.ok("LC_ALL=C ls parts").stdout, names);
    assert_eq!(sandbox.info("parts/my_lib_gfx90a.kpack")["arches"], json!(["gfx90a"]));
}

#[test]
fn a_payload_may_have_any_name() {
    let report = Sandbox::new().ok("isakit check $CASES/named-payload.kpack --json").stdout;
    assert!(report.contains(r#""findings":[]"#), "{report}");
}
