//! A script written against a release finds its commands, flags and JSON keys.

use std::fs;

use serde_json::{Value, json};

use crate::{isakit, releases};

#[test]
fn every_command_and_flag_is_still_taken() {
    let empty = tempfile::tempdir().unwrap();
    for release in releases() {
        for line in fs::read_to_string(release.join("commands.txt")).unwrap().lines() {
            let (words, flags) = line.split_once(':').unwrap();
            for flag in flags.split_whitespace() {
                let (flag, takes_value) = (flag.trim_end_matches('='), flag.ends_with('='));
                // The flags are read in order, so help comes only if all before it were understood.
                let help = (!takes_value).then_some("--help");
                let output =
                    isakit(empty.path(), words.split_whitespace().chain([flag]).chain(help));
                let message = String::from_utf8_lossy(&output.stderr);
                let is_taken = match takes_value {
                    true => message.contains("a value is required for"),
                    false => output.status.success(),
                };
                assert!(is_taken, "isakit {words} {flag}: {message}");
            }
        }
    }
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

#[test]
fn every_json_key_is_still_printed() {
    for release in releases() {
        for record in fs::read_to_string(release.join("outputs.jsonl")).unwrap().lines() {
            let record: Value = serde_json::from_str(record).unwrap();
            let command = record["command"].as_str().unwrap();
            let output = isakit(&release.join("files"), command.split(' ').chain(["--json"]));
            let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
            let lines: Value = lines.map(Result::unwrap).collect();
            assert_eq!(lost_key(&record["lines"], &lines), None, "isakit {command} --json");
        }
    }
}
