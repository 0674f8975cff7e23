//! The direction of imports, as `CONTRIBUTING.md` gives it.

use std::fs;

use crate::common::files_under;
use crate::sandbox::repository;

const ENCODINGS: &[&str] = &["json", "msgpack", "yaml"];
const FORMATS: &[&str] =
    &["amdhsa", "callable", "kpack", "pack", "raw", "rocroller", "visa", "zebin"];
const OTHER_LAYERS: &[&str] = &["container", "file", "fs", "gpu", "native", "run"];

/// Any module that is not named above is part of the base, which all may use.
fn is_base(module: &str) -> bool {
    ![ENCODINGS, FORMATS, OTHER_LAYERS].concat().contains(&module)
}

/// Whether the file at `path` below `src` may import the top-level module `used`.
fn may_import(path: &str, used: &str) -> bool {
    let module = path.split(['/', '.']).next().unwrap();
    match module {
        _ if used == module || is_base(used) => true,
        "lib" | "file" => true,
        "container" => used == "fs",
        "native" => used == "gpu",
        "run" => {
            let is_translator = path.starts_with("run/from_");
            used == "gpu" || is_translator && (used == "native" || FORMATS.contains(&used))
        }
        // The name `visa::run` is in the manual.
        "visa" if path == "visa/mod.rs" && used == "run" => true,
        _ if FORMATS.contains(&module) => {
            ENCODINGS.contains(&used) || ["gpu", "native"].contains(&used)
        }
        _ if ENCODINGS.contains(&module) => ENCODINGS.contains(&used),
        _ => false,
    }
}

/// The first name of each path after `crate::`, also in a group in braces.
fn imports(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(first_word(rest));
        if !rest.starts_with('{') {
            continue;
        }
        let mut depth = 0;
        for (at, mark) in rest.match_indices(['{', '}', ',']) {
            match mark {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            match depth {
                0 => break,
                1 => names.push(first_word(rest[at + 1..].trim_start())),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// Each file's path below `src`, and its code without comments and tests.
pub fn sources() -> Vec<(String, String)> {
    let root = repository().join("src");
    let mut sources = Vec::new();
    for path in files_under(&root) {
        if path.ends_with("tests.rs") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| !["mod tests {", "#[test]"].contains(line));
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        sources.push((name, code.join("\n")));
    }
    assert!(sources.len() > 100);
    sources
}

#[test]
fn each_layer_imports_only_those_below_it() {
    let mut faults = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| !path.starts_with("bin/")) {
        for used in imports(code).into_iter().filter(|used| !may_import(path, used)) {
            faults.push(format!("{path} imports {used}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_wrong_import_is_seen() {
    let code = "use crate::{Error, pack::{A, b}, visa};\nlet a = crate::file::diff(x, y);";
    assert_eq!(imports(code), ["Error", "pack", "visa", "file"]);
    assert!(may_import("file/mod.rs", "pack") && may_import("pack/mod.rs", "native"));
    for (path, used) in [("pack/mod.rs", "visa"), ("container/mod.rs", "pack"), ("text.rs", "gpu")]
    {
        assert!(!may_import(path, used));
    }
}

#[test]
fn the_library_never_prints_and_the_program_compiles_none_of_its_files() {
    for (path, code) in sources() {
        let forbidden: &[&str] = if path.starts_with("bin/") {
            &["#[path", "include!("]
        } else {
            &["print!(", "println!(", "dbg!("]
        };
        for text in forbidden {
            assert!(!code.contains(text), "{path} has {text}");
        }
    }
}

/// Each front end has its own way to make a choice, so only it can name the way.
#[test]
fn the_library_names_no_flag() {
    let mut faults = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| !path.starts_with("bin/")) {
        for line in code.lines() {
            let mut after_dashes = line.split(" --").skip(1).chain(line.split("`--").skip(1));
            if after_dashes.any(|rest| rest.starts_with(char::is_alphabetic)) {
                faults.push(format!("{path}: {}", line.trim()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
