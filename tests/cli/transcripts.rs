//! Runs the `console` blocks of `cases/`, the README and the docs, and compares what they print.
//!
//! | Text | Meaning |
//! |---|---|
//! | `$ COMMAND` | One line for `sh`. It must succeed, unless it ends in `# exits N` |
//! | `2> ` | A line of standard error. These follow standard output, except in the manual, which shows both together |
//! | `[..]` | Any text within a line |
//! | `...` | Any lines |
//! | ` (no newline)` | The stream ends without one |
//!
//! The commands of a page share a temporary folder with `sum.isa`, `blend.isa` and a copy of
//! `corpora/`. `$CASES` is the path of `tests/data/cases`.
//!
//! To fill in or update the output, run `SNAPSHOTS=overwrite cargo test --test cli transcripts`,
//! and read the diff before you commit it. Wildcards that still match are kept. An exit status is
//! never updated.
//!
//! `trycmd` reads a similar format, but has no shell for the pipes and redirections.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use snapbox::assert::DEFAULT_ACTION_ENV;
use snapbox::filter::NormalizeToExpected;
use snapbox::{Assert, Data};

use crate::sandbox::{Sandbox, repository};

/// Runs a command, asserts its exit status, and returns its output as a page shows it.
type Runner = fn(&Sandbox, &str, i32) -> String;

/// Both streams together, as a terminal shows them.
fn run_example(sandbox: &Sandbox, command: &str, status: i32) -> String {
    let script = format!("exec 2>&1; {}", command.replace("cargo run -q --", "isakit"));
    sandbox.exits(status, &script).stdout.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Standard output, then standard error with `2> ` before each line.
fn run_case(sandbox: &Sandbox, command: &str, status: i32) -> String {
    let outcome = sandbox.exits(status, command);
    let mut shown = String::new();
    for (prefix, stream) in [("", outcome.stdout), ("2> ", outcome.stderr)] {
        for line in stream.split_inclusive('\n') {
            let end = if line.ends_with('\n') { "" } else { " (no newline)\n" };
            let prefix = if line == "\n" { prefix.trim_end() } else { prefix };
            shown.extend([prefix, line, end]);
        }
    }
    shown
}

/// `page` with today's output under each command. Wildcards stay where they still match.
fn replay(page: &str, run: Runner) -> String {
    let sandbox = Sandbox::new();
    let mut replayed = String::new();
    let mut lines = page.lines().peekable();
    let mut in_block = false;
    while let Some(line) = lines.next() {
        replayed.extend([line, "\n"]);
        if line.starts_with("```") {
            in_block = line == "```console";
        } else if in_block {
            let command = line.strip_prefix("$ ").expect("a console block starts with a command");
            let mut expected = String::new();
            while let Some(line) = lines.next_if(|line| !line.starts_with("$ ") && *line != "```") {
                expected.extend([line, "\n"]);
            }
            let status = command.rsplit_once("# exits ").map_or(0, |(_, n)| n.parse().unwrap());
            let printed = Data::text(run(&sandbox, command, status));
            let shown =
                NormalizeToExpected::new().redact().normalize(printed, &Data::text(expected));
            replayed += &shown.to_string();
        }
    }
    replayed
}

/// The Markdown files of `folder` that have a `console` block.
fn pages(folder: &str) -> Vec<PathBuf> {
    let has_commands = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "md")
            && fs::read_to_string(path).unwrap().contains("```console")
    };
    let paths = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths.filter(|path| has_commands(path)).collect();
    assert!(!pages.is_empty(), "no page in `{folder}` has commands");
    pages
}

fn assert_pages(pages: &[PathBuf], run: Runner) {
    // Each page has a thread of its name, so that one run reports every page that fails.
    thread::scope(|scope| {
        for path in pages {
            let test = move || {
                let replayed = replay(&fs::read_to_string(path).unwrap(), run);
                let stored = Data::read_from(path, None).raw();
                Assert::new().action_env(DEFAULT_ACTION_ENV).eq(replayed, stored);
            };
            let name = path.display().to_string();
            thread::Builder::new().name(name).spawn_scoped(scope, test).unwrap();
        }
    });
}

#[test]
fn cases() {
    assert_pages(&pages("tests/cli/cases"), run_case);
}

#[test]
fn docs() {
    assert_pages(&[pages("."), pages("docs")].concat(), run_example);
}

#[test]
fn a_replay_corrects_wrong_output_and_keeps_wildcards() {
    let page = |command, output| format!("Text.\n```console\n$ {command}\n{output}```\n");
    for (command, stored, replayed) in [
        ("seq 9 12", "...\n1[..]\n...\n", "...\n1[..]\n...\n"),
        ("echo new", "old\n", "new\n"),
        ("echo new", "", "new\n"),
        ("true", "old\n", ""),
        ("printf a; echo b >&2", "a\nb\n", "a (no newline)\n2> b\n"),
    ] {
        assert_eq!(replay(&page(command, stored), run_case), page(command, replayed));
    }
    let absent = page("seq 3", "...\n4\n...\n");
    assert_ne!(replay(&absent, run_case), absent);
}

#[test]
#[should_panic(expected = "exit 1")]
fn a_wrong_status_is_never_blessed() {
    replay("```console\n$ exit 1\n```\n", run_case);
}
