//! Zebins, held against what `readelf`, PyYAML and the `object` crate read in them.

use std::ops::ControlFlow;

use isakit::file::{File, Gate, Piece, Proposal};
use isakit::native::text::assemble;
use isakit::zebin::{self, Program};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{read, repository_path};

const ENTRY: &str = "offset_to_skip_per_thread_data_load";
const LINKED: &str = "linked_bmg.zebin";
const SCALE: &str = "scale_bmg.zebin";
const LOOKUP: &str = "lookup_skl.zebin";

fn sample(name: &str) -> Vec<u8> {
    read(&repository_path(&format!("corpora/zebin/{name}")))
}

fn samples() -> Vec<(Vec<u8>, Value)> {
    let all: serde_json::Map<_, _> = serde_json::from_slice(&sample("expected.json")).unwrap();
    assert_eq!(all.len(), 6);
    all.into_iter().map(|(name, expected)| (sample(&name), expected)).collect()
}

#[test]
fn tables_are_those_of_readelf() {
    for (bytes, expected) in samples() {
        let program = Program::parse(bytes).unwrap();
        let sizes = program.sections()[1..].iter().map(|it| (it.name.to_string(), it.size()));
        assert_eq!(Value::from_iter(sizes), expected["sections"]);
        let symbols = program.symbols();
        let rows = symbols[1..]
            .iter()
            .map(|it| json!([it.name.to_string(), it.section, it.value, it.size]));
        assert_eq!(Value::from_iter(rows), expected["symbols"]);
        let relocations = (0..program.sections().len()).flat_map(|it| program.relocations(it));
        let rows = relocations
            .map(|it| json!([it.offset, it.kind.0, symbols[it.symbol as usize].name.to_string()]));
        assert_eq!(Value::from_iter(rows), expected["relocations"]);
        assert_eq!(program.check(), []);
    }
}

#[test]
fn kernels_are_those_of_pyyaml() {
    for (bytes, expected) in samples() {
        let program = Program::parse(bytes).unwrap();
        let named = |list: &str, name: &str| {
            let mut items = expected["ze_info"][list].as_array().unwrap().iter();
            items.find(|it| it["name"] == name).unwrap().clone()
        };
        assert!(program.kernels().next().is_some());
        for kernel in program.kernels() {
            let info = named("kernels", &kernel.name.to_string());
            let env = &kernel.info.execution_env;
            assert_eq!(info["execution_env"]["simd_size"], env.simd_size);
            let entry = info["execution_env"][ENTRY].as_u64().unwrap_or(0);
            assert_eq!(entry, u64::from(env.offset_to_skip_per_thread_data_load));
            let rows = info["payload_arguments"].as_array().unwrap().iter();
            let rows =
                rows.map(|it| json!([it["arg_type"], it["offset"], it["size"], it["arg_index"]]));
            let found = kernel.info.payload_arguments.iter();
            let found = found.map(|it| json!([it.arg_type, it.offset, it.size, it.arg_index]));
            assert_eq!(Value::from_iter(found), Value::from_iter(rows));
            let declared = named("kernels_misc_info", &kernel.name.to_string());
            let names =
                declared["args_info"].as_array().unwrap().iter().map(|it| it["name"].clone());
            assert_eq!(
                Value::from_iter(kernel.info.args_info.iter().map(|it| &*it.name)),
                Value::from_iter(names)
            );
        }
    }
}

fn assert_comes_back(bytes: &[u8]) {
    let mut explained: Vec<u8> = Vec::new();
    let mut faults = 0;
    let verdict = zebin::explain(bytes, |field| {
        explained.extend(field.bytes);
        faults += usize::from(field.fault.is_some());
        ControlFlow::Continue(())
    });
    assert!(explained == bytes);
    assert_eq!(faults, usize::from(verdict.is_err()));
    let Ok(program) = Program::parse(bytes) else { return };
    assert!(program.to_bytes().unwrap() == bytes);
    assert!(Program::from_json(program.to_json()).unwrap().to_bytes().unwrap() == bytes);
}

#[test]
fn samples_come_back() {
    for (bytes, _) in samples() {
        assert_comes_back(&bytes);
    }
}

/// A piece's text with `count` more instructions before one of its own.
fn lengthened(piece: &Piece, before: prop::sample::Index, count: usize) -> Proposal {
    let text = piece.disassemble().unwrap();
    let mut lines = Vec::from_iter(text.lines().filter(|line| line.trim() != "illegal"));
    // Channels wait at a `join` or an `endif`, so nothing may come between it and its label.
    let is_free = |line: &str| !["join", "endif"].iter().any(|it| line.contains(it));
    let places = (0..lines.len()).filter(|&at| is_free(lines[at]) && !lines[at].ends_with(':'));
    let at = *before.get(&Vec::from_iter(places));
    lines.splice(at..at, vec!["(W) mov (1|M0) null<1>:ud 0x777:ud"; count]);
    let text = lines.join("\n");
    piece.patch(&text, &assemble(&text, piece.generation().unwrap()).unwrap()).unwrap()
}

/// Each relocation with its instruction, apart from the marks in the first four bytes.
fn relocated(file: &object::File<'_>) -> Vec<(String, Vec<u8>)> {
    let mut found = Vec::new();
    for section in file.sections() {
        for (offset, relocation) in section.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { panic!() };
            let name = file.symbol_by_index(symbol).unwrap().name().unwrap().to_owned();
            let word = offset as usize / 8 * 8;
            found.push((name, section.data().unwrap()[word - 4..word + 8].to_vec()));
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_files_come_back_or_are_refused(which in 0..6usize, back in 1..1400usize, value: u8) {
        let (old, _) = samples().swap_remove(which);
        let mut bytes = old.clone();
        // The tables are at the end, and the header follows when counting back past the start.
        let at = if back % 8 == 0 { back / 8 % 64 } else { bytes.len() - back };
        bytes[at] = value;
        assert_comes_back(&bytes);
        if let Ok(new) = Program::parse(&bytes) {
            new.check();
            prop_assert_eq!(Program::parse(&old).unwrap().diff(&new).is_empty(), old == bytes);
        }
    }

    #[test]
    fn records_follow_an_insertion(
        name in prop::sample::select(&["scale_bmg.zebin", "scale_nvl.zebin", "linked_bmg.zebin", "lookup_dg2.zebin"][..]),
        piece: prop::sample::Index,
        before: prop::sample::Index,
        count in 1..12usize,
    ) {
        let bytes = sample(name);
        let file = File::parse(bytes.clone()).unwrap();
        let pieces = file.only().unwrap().pieces().unwrap();
        let new = lengthened(piece.get(&pieces), before, count);
        let edited = Vec::from(Gate::new().update(&file, file.only().unwrap(), new).unwrap().bytes);
        let old = object::File::parse(&*bytes).unwrap();
        let new = object::File::parse(&*edited).unwrap();
        prop_assert_eq!(relocated(&old), relocated(&new));
        for symbol in new.symbols().filter(|it| it.size() > 0 && it.address() == 0) {
            let section = new.section_by_index(symbol.section_index().unwrap()).unwrap();
            if section.name().unwrap().starts_with(".text") {
                let (code, padding) = section.data().unwrap().split_at(symbol.size() as usize);
                prop_assert!(code[code.len() - 16..].iter().any(|&byte| byte != 0));
                prop_assert!(padding.iter().all(|&byte| byte == 0));
                prop_assert_eq!(section.size(), (symbol.size() + 128).next_multiple_of(64));
            }
        }
    }
}

/// A sample, once `edit` has changed its dump.
fn edited(name: &str, edit: impl FnOnce(&mut Value)) -> Program {
    let json = Program::parse(sample(name)).unwrap().to_json();
    let mut json: Value = serde_json::from_str(&json).unwrap();
    edit(&mut json);
    Program::from_json(json.to_string()).unwrap()
}

fn findings_after(name: &str, edit: impl FnOnce(&mut Value)) -> Vec<&'static str> {
    edited(name, edit).check().iter().map(|it| it.code).collect()
}

fn symbol<'a>(json: &'a mut Value, name: &str) -> &'a mut Value {
    let symbols = section(json, ".symtab")["symbols"].as_array_mut().unwrap();
    symbols.iter_mut().find(|it| it["name"] == name).unwrap()
}

fn section<'a>(json: &'a mut Value, name: &str) -> &'a mut Value {
    json["sections"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == name).unwrap()
}

/// Replaces the first line of `.ze_info` that says `old`.
fn restate(json: &mut Value, key: &str, old: &str, new: &str) {
    let mut lines = section(json, ".ze_info")["lines"].as_array_mut().unwrap().iter_mut();
    let is_meant =
        |line: &str| line.contains(&format!(" {key}:")) && line.ends_with(&format!(" {old}"));
    let line = lines.find(|line| is_meant(line.as_str().unwrap())).unwrap();
    *line = format!("{}{new}", line.as_str().unwrap().strip_suffix(old).unwrap()).into();
}

#[test]
fn each_fault_has_its_finding() {
    for (key, old, new, expected) in [
        ("simd_size", "32", "12", &["bad-setting"][..]),
        ("grf_count", "128", "256", &["bad-setting"]),
        ("offset", "12", "8", &["argument-overlap"]),
        ("name", "lookup", "other", &["kernel-without-code", "unlisted-kernel"]),
        ("name", "infinity", "lookup", &["duplicate-kernel", "unlisted-kernel"]),
        ("arg_index", "0", "7", &["bad-binding"]),
    ] {
        assert_eq!(findings_after(LOOKUP, |json| restate(json, key, old, new)), expected, "{key}");
    }
    assert!(
        findings_after(LOOKUP, |json| restate(json, "grf_count", "128", "32"))
            .contains(&"no-such-register")
    );
    for size in [8, 100_000] {
        let found = findings_after(LOOKUP, |json| {
            section(json, ".symtab")["symbols"][1]["size"] = size.into()
        });
        assert_eq!(found, ["bad-symbol"]);
    }
    for (key, value) in [("offset", 0), ("offset", 100_000), ("symbol", 99)] {
        let found = findings_after("linked_skl.zebin", |json| {
            section(json, ".rel.text.linked")["relocations"][0][key] = value.into()
        });
        assert_eq!(found, ["bad-relocation"]);
    }
    let found =
        findings_after(LOOKUP, |json| section(json, ".note.intelgt.compat")["bytes"] = "".into());
    assert_eq!(found, ["unknown-gpu"]);
    assert_eq!(findings_after(LOOKUP, |json| json["trailer"] = "01".into()), ["trailing-bytes"]);
}

#[test]
fn an_empty_string_table_may_lie_anywhere_until_it_gets_a_name() {
    let mut json: Value =
        serde_json::from_str(&Program::parse(samples().remove(0).0).unwrap().to_json()).unwrap();
    json.as_object_mut().unwrap().remove("order");
    let sections = json["sections"].as_array_mut().unwrap();
    let index = sections.len();
    sections.push(json!({"name": "", "type": 3, "placement": {"offset": 1_u64 << 40}}));
    assert_comes_back(&Program::from_json(json.to_string()).unwrap().to_bytes().unwrap());

    json["section_names"] = index.into();
    let error = Program::from_json(json.to_string()).unwrap_err();
    assert!(error.to_string().contains("takes no names"), "{error}");
}

#[test]
fn a_function_must_end_with_the_code_or_at_another() {
    let found = findings_after(LINKED, |json| symbol(json, "twice")["size"] = (272 - 16).into());
    assert_eq!(found, ["bad-symbol"]);
}

#[test]
fn no_change_of_a_table_hides_behind_a_change_of_code() {
    let changes_after = |edit: fn(&mut Value)| {
        let old = edited(LINKED, |json| {
            let code = &mut section(json, ".text.linked")["bytes"];
            match code {
                Value::Array(rows) => rows.push("00".into()),
                hex => *hex = format!("{}00", hex.as_str().unwrap()).into(),
            }
        });
        let changes = old.diff(&edited(LINKED, edit));
        let others = changes.iter().filter(|it| it.kind != "code-changed");
        Vec::from_iter(others.map(|it| format!("{}: {}", it.kind, it.message)))
    };
    assert_eq!(
        changes_after(|json| symbol(json, "twice")["info"] = 0x22.into()),
        ["symbol-changed: symbol twice: global function -> weak function"]
    );
    assert_eq!(
        changes_after(|json| section(json, ".text.linked")["flags"] = 7.into()),
        ["section-changed: header: type 0x1, flags 0x6 -> type 0x1, flags 0x7"]
    );
    let swapped = changes_after(|json| {
        let relocations = &mut section(json, ".rel.text.linked")["relocations"];
        let [first, second] = [0, 1].map(|index| relocations[index]["offset"].clone());
        relocations[0]["offset"] = second;
        relocations[1]["offset"] = first;
    });
    assert!(matches!(&swapped[..], [only] if only.contains("in another order")), "{swapped:?}");
}

#[test]
fn threads_enter_at_functions_but_not_at_the_symbol_entry() {
    // Older compilers give `_entry` the type of a function.
    let program = edited(LINKED, |json| section(json, ".symtab")["symbols"][3]["info"] = 2.into());
    let file = File::parse(program.to_bytes().unwrap()).unwrap();
    let mut entries = file.only().unwrap().pieces().unwrap()[1].entries();
    entries.sort_unstable();
    assert_eq!(entries, [0, 144, 1040]);
}

/// A zebin that has gained 64 bytes of `nop`s and this `edit`, before and after the gate.
fn with_nops_in_front(edit: fn(&mut Value)) -> [Program; 2] {
    let new = edited(SCALE, |json| {
        let code = &mut section(json, ".text.scale")["bytes"];
        let nops = format!("60{}", "00".repeat(15)).repeat(4);
        *code = (nops + code.as_str().unwrap()).into();
        edit(json);
    });
    let file = File::parse(sample(SCALE)).unwrap();
    let edited = Gate::new().force(true).update(&file, file.only().unwrap(), new.clone()).unwrap();
    [new, Program::parse(edited.bytes.to_vec()).unwrap()]
}

#[test]
fn records_that_new_bytes_left_behind_follow_them() {
    let [_, new] = with_nops_in_front(|_| {});
    let symbols = new.symbols()[1..3].iter().map(|it| (it.value, it.size));
    assert_eq!(Vec::from_iter(symbols), [(176 + 64, 0), (0, 560 + 64)]);
    assert_eq!(Vec::from_iter(new.relocations(1).map(|it| it.offset)), [76 + 64, 156 + 64]);
    let settings = &new.kernels().next().unwrap().info.execution_env;
    assert_eq!(settings.offset_to_skip_per_thread_data_load, 128 + 64);
}

#[test]
fn code_that_brings_any_record_of_its_own_is_taken_as_it_is() {
    let edits: [fn(&mut Value); 3] = [
        |json| symbol(json, "_entry")["value"] = (176 + 64).into(),
        |json| section(json, ".rel.text.scale")["relocations"][1]["offset"] = (156 + 64).into(),
        |json| restate(json, ENTRY, "128", "192"),
    ];
    for edit in edits {
        let [proposed, new] = with_nops_in_front(edit);
        assert_eq!(proposed.diff(&new), []);
    }
}
