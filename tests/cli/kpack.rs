//! kpack archives, through their own verbs and the shared ones.

use serde_json::json;

use crate::sandbox::Sandbox;

const FILL: &str = "--binary 'lib/libfill.so.1#0'";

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
fn edits_can_be_undone() {
    let sandbox = sandbox();
    sandbox.ok(&format!("isakit kpack extract zstd.kpack {FILL} --device gfx1101:xnack- -o fill"));
    assert_eq!(sandbox.read("fill").len(), 3368);
    let key = "--binary 'a#0' --arch gfx90a";
    sandbox.ok(&format!("isakit kpack add zstd.kpack {key} --with sum.isa -o new"));
    sandbox.ok(&format!("isakit kpack replace new {key} --with fill --in-place"));
    sandbox.ok(&format!("isakit kpack extract new {key}:xnack+ | cmp - fill"));
    assert!(sandbox.exits(1, "isakit diff zstd.kpack new").stdout.contains("a#0 for gfx90a"));
    sandbox.ok(&format!("isakit kpack remove new {key} -o - | cmp - zstd.kpack"));
    sandbox.ok("isakit kpack filter new --arch gfx1100,gfx1101 -o - | cmp - zstd.kpack");
    sandbox.ok("isakit kpack compress plain.kpack -o new");
    sandbox.ok("isakit kpack compress new --scheme none -o - | cmp - plain.kpack");
}

#[test]
fn split_stays_in_its_folder_and_merge_joins_the_parts() {
    let sandbox = sandbox();
    let entries = "--entry 'a#0' gfx1 sum.isa --entry 'a#0' gfx2 blend.isa";
    sandbox.ok(&format!("isakit kpack create --group ../g --family f {entries} -o both"));
    sandbox.ok("isakit kpack split both --dir parts");
    assert_eq!(sandbox.ok("ls parts").stdout, "___g-gfx1.kpack\n___g-gfx2.kpack\n");
    sandbox.ok("isakit kpack merge parts/* --family f -o - | cmp - both");
    sandbox.refuses("isakit kpack merge both both -o x", "already has a payload for `gfx1`");
}

#[test]
fn a_refused_payload_writes_nothing() {
    let sandbox = sandbox();
    let extract = |rest| format!("isakit kpack extract {FILL} {rest}");
    sandbox.refuses(&extract("zstd.kpack --arch gfx900"), "it has gfx1100, gfx1101");
    sandbox.refuses(&extract("zstd.kpack --arch gfx1100 -o zstd.kpack"), "made from");
    sandbox.ok("isakit dump zstd.kpack | sed s/3368/3000/ | isakit build - -o short");
    let outcome = sandbox.exits(2, &extract("short --arch gfx1100"));
    assert!(outcome.stdout.is_empty() && outcome.stderr.contains("expands past"));
    assert!(sandbox.exits(1, "isakit check short").stdout.contains("bad-frame"));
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
fn create_warns_of_an_architecture_that_no_device_reports() {
    let create = "isakit kpack create --group g --family f --entry 'a#0' GFX942 sum.isa -o new";
    assert!(sandbox().ok(create).stderr.contains("the runtime asks for `gfx942`"));
}
