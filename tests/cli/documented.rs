//! Every flag, JSON key and finding code is documented, and the manual stays short and linked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::files_under;
use crate::layers;
use crate::sandbox::{Sandbox, repository};

type Names = BTreeSet<String>;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn manual() -> Vec<PathBuf> {
    let mut pages = files_under(&repository().join("docs"));
    pages.push(repository().join("README.md"));
    pages
}

/// Each source's path below `src`, and its code on one line, wherever rustfmt broke it.
fn sources() -> Vec<(String, String)> {
    let mut sources = layers::sources();
    for (_, code) in &mut sources {
        *code = code.lines().map(str::trim).collect();
    }
    sources
}

fn is_in(source: &str, module: &str) -> bool {
    source.trim_end_matches(".rs").split('/').any(|part| part == module)
}

/// Each string in `code` that could be a name, with the code before and after it.
fn quoted_names(code: &str) -> Vec<(&str, &str, &str)> {
    let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    let mut found = Vec::new();
    for (start, _) in code.match_indices('"') {
        let Some((name, after)) = code[start + 1..].split_once('"') else { continue };
        if name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_part) {
            found.push((&code[..start], name, after));
        }
    }
    found
}

/// What the pages have in backticks. After `kernel-added`, `-removed` stands for `kernel-removed`.
fn names_in(pages: &[&str]) -> Names {
    let mut names = Names::new();
    for page in pages {
        let text = read(page);
        let mut subject = "";
        for name in text.split('`').skip(1).step_by(2) {
            if name.starts_with('-') {
                names.insert(format!("{subject}{name}"));
            } else {
                subject = name.rsplit_once('-').map_or("", |(subject, _)| subject);
                names.insert(name.to_owned());
            }
        }
    }
    names
}

#[track_caller]
fn assert_documented(names: &Names, pages: &[&str]) {
    assert!(names.len() > 100, "only {} names were found", names.len());
    let documented = names_in(pages);
    let missing: Vec<_> = names.difference(&documented).collect();
    assert!(missing.is_empty(), "not in {pages:?}: {missing:?}");
}

#[test]
fn every_finding_code_and_kind_of_change_is_on_a_page() {
    let mut names = Names::new();
    for (path, code) in sources() {
        for (before, name, _) in quoted_names(&code) {
            let makers = ["Rule::error(", "Rule::warning(", "Change::new("];
            let is_made = makers.iter().any(|maker| before.ends_with(maker));
            // Others reach those through a constant or a helper.
            let is_code = is_in(&path, "check")
                && (before.ends_with("= error(") || before.ends_with("&str = "));
            let is_kind = is_in(&path, "diff");
            if is_made || ((is_code || is_kind) && name.contains('-')) {
                names.insert(name.to_owned());
            }
        }
    }
    for path in released("names.txt") {
        names.extend(read(path).lines().map(str::to_owned));
    }
    assert_documented(&names, &["docs/checks.md", "docs/companions.md", "docs/json.md"]);
}

fn released(name: &str) -> Vec<PathBuf> {
    let mut files = files_under(&repository().join("tests/released"));
    files.retain(|path| path.ends_with(name));
    files
}

fn add_keys(value: &Value, keys: &mut Names) {
    for item in value.as_array().into_iter().flatten() {
        add_keys(item, keys);
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        keys.insert(key.clone());
        // The keys of these two are names from the file.
        if key != "attributes" && key != "settings" {
            add_keys(item, keys);
        }
    }
}

#[test]
fn every_json_key_is_on_its_page() {
    let mut keys = Names::new();
    for (path, code) in sources() {
        // These write the JSON of `dump`, which their modules describe.
        if is_in(&path, "json") && !is_in(&path, "bin") {
            continue;
        }
        for (before, name, after) in quoted_names(&code) {
            if after.starts_with(": ") || (before.ends_with('[') && after.starts_with("] = ")) {
                keys.insert(name.to_owned());
            }
        }
    }
    for path in released("outputs.jsonl") {
        for record in read(path).lines() {
            let record: Value = serde_json::from_str(record).unwrap();
            add_keys(&record["lines"], &mut keys);
            add_keys(&record["errors"], &mut keys);
        }
    }
    assert_documented(&keys, &["docs/json.md"]);
}

/// The entries under a heading of `--help`, each with its lines joined.
fn entries(help: &str, heading: &str) -> Vec<String> {
    let section = help.lines().skip_while(|&line| line != heading).skip(1);
    let mut entries: Vec<String> = Vec::new();
    for line in section.take_while(|line| !line.is_empty()) {
        if line.starts_with("        ") {
            entries.last_mut().unwrap().push_str(line);
        } else {
            entries.push(line.trim_start().to_owned());
        }
    }
    entries
}

#[test]
fn every_command_flag_and_argument_is_described_in_the_help() {
    let sandbox = Sandbox::new();
    let mut commands = vec!["isakit".to_owned()];
    let mut described = 0;
    while let Some(command) = commands.pop() {
        let help = sandbox.ok(&format!("{command} -h")).stdout;
        for heading in ["Commands:", "Arguments:", "Options:"] {
            for entry in entries(&help, heading) {
                let (name, text) = entry.split_once("  ").unwrap_or((&entry, ""));
                let has_sentence = text.trim_start().starts_with(char::is_alphabetic);
                assert!(has_sentence, "`{command} {name}` has no description");
                described += 1;
                if heading == "Commands:" && name != "help" {
                    commands.push(format!("{command} {name}"));
                }
            }
        }
    }
    assert!(described > 500, "{described}");
    for (path, code) in sources() {
        assert!(!code.contains("hide = true"), "{path} hides a flag");
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let mut title = heading.trim_start_matches('#').trim().to_lowercase();
    title.retain(|c| c.is_alphanumeric() || " -_".contains(c));
    title.replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let mut pages = manual();
    for page in ["CHANGELOG.md", "CONTRIBUTING.md", "corpora/README.md", "fuzz/README.md"] {
        pages.push(repository().join(page));
    }
    let mut broken = Vec::new();
    for page in &pages {
        for rest in read(page).split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || (!section.is_empty() && !has_section(&target, section)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn has_section(page: &Path, section: &str) -> bool {
    read(page).lines().any(|line| line.starts_with('#') && anchor(line) == section)
}

#[test]
fn the_manual_is_short() {
    let words: usize = manual().iter().map(|page| read(page).split_whitespace().count()).sum();
    assert!(words <= 15_000, "the README and docs/ have {words} words");
}
