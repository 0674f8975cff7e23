//! A script written against a release finds its commands, flags and JSON keys.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{isakit, releases, samples};

/// Whether `isakit WORDS` takes `flag`, which is `--flag`, `--flag=` or `--flag=each,value`.
fn takes(words: &str, flag: &str) -> bool {
    let empty = tempfile::tempdir().unwrap();
    let run =
        |rest: &[&str]| isakit(empty.path(), words.split_whitespace().chain(rest.iter().copied()));
    // Flags are read in order, so help comes only if all before it were understood.
    match flag.split_once('=') {
        None => run(&[flag, "--help"]).status.success(),
        Some((flag, "")) => {
            String::from_utf8_lossy(&run(&[flag]).stderr).contains("a value is required")
        }
        Some((flag, values)) => {
            values.split(',').all(|value| run(&[flag, value, "--help"]).status.success())
        }
    }
}

/// The flags that went when native code needed no outside tool any more, as the changelog says.
fn was_for_iga(words: &str, flag: &str) -> bool {
    flag == "--iga=" || flag == "--timeout=" && ["gen dis", "gen asm", "diff"].contains(&words)
}

#[test]
fn every_command_flag_and_value_is_still_taken() {
    for release in releases() {
        for line in fs::read_to_string(release.join("commands.txt")).unwrap().lines() {
            let (words, flags) = line.split_once(':').unwrap();
            for flag in flags.split_whitespace().filter(|flag| !was_for_iga(words, flag)) {
                assert!(takes(words, flag), "isakit {words} {flag}");
            }
        }
    }
    for (words, flag) in
        [("gone", "--help"), ("info", "--gone"), ("info", "--json="), ("check", "--loader=cm,gone")]
    {
        assert!(!takes(words, flag), "isakit {words} {flag}");
    }
}

/// The finding codes and kinds of change in the report on the input that `provoke.sh` has for `name`.
fn provoked(samples: &Path, name: &str) -> Vec<Value> {
    let output = Command::new("bash")
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/provoke.sh"), name])
        .env("ISAKIT", env!("CARGO_BIN_EXE_isakit"))
        .current_dir(samples)
        .output()
        .unwrap();
    let mut names = Vec::new();
    for report in json_lines(&output.stdout) {
        for (list, key) in [("findings", "code"), ("changes", "kind")] {
            let items = report[list].as_array().into_iter().flatten();
            names.extend(items.map(|item| item[key].clone()));
        }
    }
    assert!(!names.is_empty(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    names
}

/// Other tests say when each is reported, but would be edited along with a rename.
#[test]
fn every_finding_code_and_kind_of_change_is_still_reported() {
    let samples = samples();
    for release in releases() {
        for name in fs::read_to_string(release.join("names.txt")).unwrap().lines() {
            let reported = provoked(samples.path(), name);
            assert!(reported.contains(&json!(name)), "no {name} in {reported:?}");
        }
    }
}

fn json_lines(printed: &[u8]) -> impl Iterator<Item = Value> {
    serde_json::Deserializer::from_slice(printed).into_iter().map(Result::unwrap)
}

/// The path of a key that `new` has lost, or whose type has changed. Values may be corrected.
fn lost_key(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, old)| {
            let lost = new.get(key).map_or(Some(String::new()), |new| lost_key(old, new));
            lost.map(|rest| format!(".{key}{rest}"))
        }),
        (Value::Array(old), Value::Array(new)) if old.is_empty() || !new.is_empty() => {
            old.iter().zip(new).find_map(|(old, new)| lost_key(old, new))
        }
        (Value::Null, _)
        | (Value::Bool(_), Value::Bool(_))
        | (Value::Number(_), Value::Number(_))
        | (Value::String(_), Value::String(_)) => None,
        _ => Some(String::new()),
    }
}

#[test]
fn a_lost_key_is_noticed_and_a_new_one_is_not() {
    let old = json!({"kernels": [{"name": "a", "size": 1}]});
    let lost = |new| lost_key(&old, &new);
    assert_eq!(lost(json!({"kernels": [{"name": "b", "size": 2, "more": 0}]})), None);
    assert_eq!(lost(json!({"kernels": [{"name": "a"}]})).unwrap(), ".kernels.size");
    assert_eq!(lost(json!({"kernels": [{"name": "a", "size": "1"}]})).unwrap(), ".kernels.size");
    assert_eq!(lost(json!({"kernels": []})).unwrap(), ".kernels");
}

/// Recorded commands whose result is broken, and which take `--force` since the changelog says so.
const NOW_REFUSED: [&str; 3] =
    ["input set linked_3_6.isa", "merge version_3_6.isa", "pack replace igvpkrn_demo.c"];

#[test]
fn every_json_key_and_exit_status_is_still_there() {
    for release in releases() {
        for record in fs::read_to_string(release.join("outputs.jsonl")).unwrap().lines() {
            let record: Value = serde_json::from_str(record).unwrap();
            let command = record["command"].as_str().unwrap();
            let is_refused = NOW_REFUSED.iter().any(|it| command.starts_with(it));
            let force = (is_refused && !command.contains("--force")).then_some("--force");
            let output =
                isakit(samples().path(), command.split(' ').chain(force).chain(["--json"]));
            let (old, printed) = match record.get("errors") {
                Some(errors) => (errors, &output.stderr),
                None => (&record["lines"], &output.stdout),
            };
            let lines: Value = json_lines(printed).collect();
            assert_eq!(lost_key(old, &lines), None, "isakit {command} --json");
            assert_eq!(json!(output.status.code()), record["status"], "isakit {command} --json");
        }
    }
}
