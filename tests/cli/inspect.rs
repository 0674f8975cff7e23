//! `check --loader`, `explain` and `info --layout`.

use crate::sandbox::Sandbox;

#[test]
fn explain_cuts_long_fields_unless_asked_for_all() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("isakit explain sum.isa").stdout.contains("more bytes"));
    let full = sandbox.ok("isakit explain sum.isa --full").stdout;
    let digits = full.lines().flat_map(|line| line[10..line.len().min(34)].split_whitespace());
    let bytes: Vec<u8> = digits.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect();
    assert!(bytes == sandbox.read("sum.isa"));
    assert_eq!(sandbox.ok("isakit explain sum.isa --full | head -1").stderr, "");
}

#[test]
fn the_layout_sums_to_the_size() {
    let sandbox = Sandbox::new();
    let size = sandbox.read("blend.isa").len();
    let info = sandbox.info("blend.isa --layout");
    let parts = info["layout"].as_array().unwrap();
    assert_eq!(parts.iter().map(|part| part["size"].as_u64().unwrap()).sum::<u64>(), size as u64);
    assert!(parts.iter().any(|part| part["owner"] == "function" && part["section"] == "code"));
    let bars = sandbox.ok("isakit info blend.isa --layout").stdout;
    assert!(bars.contains('█') && bars.contains(&format!("{size}  100.0%")), "{bars}");
}

#[test]
fn explain_finds_a_sound_or_damaged_object_in_a_host() {
    let sandbox = Sandbox::new();
    let (sum, blend) = (sandbox.read("sum.isa"), sandbox.read("blend.isa"));
    sandbox.write("both.bin", [&[0; 64][..], &blend, &sum].concat());
    let bare = sandbox.ok("isakit explain sum.isa").stdout;
    assert_eq!(sandbox.ok("isakit explain both.bin --object 1").stdout, bare);

    sandbox.write("cut.bin", [&[0; 64], &sum[..200]].concat());
    let outcome = sandbox.exits(2, "isakit explain cut.bin");
    assert!(outcome.stdout.contains("^^ fault:") && outcome.stderr.contains("cut.bin[@0x40]"));
}

#[test]
fn an_argument_without_a_symbol_has_no_name_in_json() {
    let sandbox = Sandbox::new();
    let mut object = isakit::visa::Object::parse(sandbox.read("sum.isa")).unwrap();
    object.kernels[0].inputs[0].id = 9999;
    sandbox.write("odd.isa", object.to_bytes().unwrap());
    let inputs = &sandbox.info("odd.isa")["kernels"][0]["inputs"];
    assert!(inputs[0]["name"].is_null() && inputs[1]["name"] == "V0040", "{inputs}");
    assert!(sandbox.ok("isakit info odd.isa").stdout.contains("(id 9999)"));
}
