//! What patch information says of registers, tokens and symbols after an edit of its fragment.

use isakit::file::{File, Gate, Word};
use isakit::native::{Generation, text};
use isakit::pack::Pack;
use serde_json::{Value, json};

use crate::common::c_source;
use crate::native_samples::{assemble, source};

const OPENING: &str = "mov (8) r9.0<1>:d 1:d {@1}\n";
const LOAD: &str = "send.dc0 (8) r30 r11 null 0x0 0x02100000 {$2}\n";
const BRANCH: &str = "(W&f0.0) jmpi end\n";
const USE: &str = "full-use";
const DEFINITION: &str = "full-definition";

/// The patch information of the `new` fragment, where that of the `old` one had these `records`.
fn followed(old: &str, records: Value, new: &str) -> Value {
    let mut patch =
        json!({"platform": 13, "symbols": [{"name": ""}, {"name": "F", "position": 0}]});
    for list in ["relocations", "tokens", "first_accesses", "last_accesses"] {
        patch[list] = json!([]);
    }
    patch.as_object_mut().unwrap().extend(records.as_object().unwrap().clone());
    let members = json!([{"slot": 0, "patch": patch}]);
    let dump =
        json!({"format": "kernel-pack", "format_version": 1, "slot_count": 2, "members": members});
    let patches = Pack::from_json(dump.to_string()).unwrap().to_bytes().unwrap();
    let code = source("IGVPKRN_F", vec![assemble(old, Generation::XeLp), vec![]]);
    let both = code + &c_source("IGVPKRN_F_CMFCPATCH", Word::U32, &patches);

    let file = File::parse(both.into_bytes()).unwrap();
    let entry = file.find("IGVPKRN_F").unwrap();
    let assembly = text::assemble(new, Generation::XeLp).unwrap();
    let proposal = entry.pieces().unwrap()[0].patch(new, &assembly).unwrap();
    let file =
        File::parse(Gate::new().update(&file, entry, proposal).unwrap().bytes.to_vec()).unwrap();
    let patches: Pack = file.find("IGVPKRN_F_CMFCPATCH").unwrap().parse().unwrap();
    patches.to_json().parse::<Value>().unwrap()["members"][0]["patch"].take()
}

/// The patch information of a fragment that gains `lines` after its first instruction.
fn appended(lines: &[&str]) -> Value {
    followed(OPENING, json!({}), &format!("{OPENING}{}end: nop", lines.concat()))
}

/// The position and kind of each access to `register`. `None` is the wait for everything.
fn accesses(list: &Value, register: Option<u64>) -> Vec<(u64, &str)> {
    let own = list.as_array().unwrap().iter().filter(|it| it["register"].as_u64() == register);
    own.map(|it| (it["position"].as_u64().unwrap(), it["kind"].as_str().unwrap())).collect()
}

#[test]
fn a_register_has_its_first_use_and_definition_and_its_last_ones() {
    let read = "mov (8) r4.0<1>:d r30.0<8;8,1>:d {@1}\n";
    let write = "mov (8) r30.0<1>:d 0:d {@1}\n";
    let patch = appended(&[read, read, write, write, read, read]);
    assert_eq!(accesses(&patch["first_accesses"], Some(30)), [(16, USE), (48, DEFINITION)]);
    assert_eq!(accesses(&patch["last_accesses"], Some(30)), [(64, DEFINITION), (96, USE)]);
}

#[test]
fn a_new_branch_waits_for_everything_and_ends_the_first_accesses() {
    let patch = appended(&["mov (8) r4.0<1>:d 0:d\n", BRANCH, "mov (8) r5.0<1>:d 0:d\n"]);
    let first = |register| accesses(&patch["first_accesses"], register);
    assert_eq!(first(Some(4)), [(16, DEFINITION)]);
    assert_eq!(first(None), [(32, USE)]);
    assert_eq!(first(Some(5)), []);
}

#[test]
fn a_branch_that_the_compiler_passed_over_gets_no_wait() {
    let old = format!("{OPENING}{BRANCH}mov (8) r4.0<1>:d 0:d\n{BRANCH}end: nop");
    let records = json!({"first_accesses": [{"position": 48, "kind": USE, "token": 0}]});
    let patch = followed(&old, records, &old.replace("mov (8) r4", "nop\nmov (8) r4"));
    assert_eq!(accesses(&patch["first_accesses"], None), [(64, USE)]);
}

#[test]
fn a_token_is_still_held_only_if_a_branch_may_skip_the_wait_for_it() {
    let write = "mov (8) r30.0<1>:d 0:d {$2.dst}\n";
    for (lines, expected) in [
        ([LOAD, BRANCH, write], &[(48, DEFINITION), (16, DEFINITION)][..]),
        ([BRANCH, LOAD, write], &[(48, DEFINITION)]),
        ([LOAD, write, BRANCH], &[(32, DEFINITION)]),
    ] {
        assert_eq!(accesses(&appended(&lines)["last_accesses"], Some(30)), expected, "{lines:?}");
    }
}

#[test]
fn a_table_of_tokens_changes_only_by_those_that_the_edit_changes() {
    let old = format!("{OPENING}{LOAD}send.dc0 (8) r40 r12 null 0x0 0x02100000 {{$3}}");
    let patch = followed(&old, json!({"tokens": [2, 3, 7]}), &old.replace("$2", "$5"));
    assert_eq!(patch["tokens"], json!([3, 5, 7]));
}

#[test]
fn a_symbol_inside_a_fragment_follows_its_instruction() {
    let symbols = |inner: u32| json!([{"name": ""}, {"name": "F", "position": 0}, {"name": "Inner", "position": inner}]);
    let old = format!("{OPENING}mov (8) r4.0<1>:d 0:d\n{LOAD}");
    let new = old.replace("mov (8) r4", "nop\nmov (8) r4");
    assert_eq!(followed(&old, json!({"symbols": symbols(32)}), &new)["symbols"], symbols(48));
}
