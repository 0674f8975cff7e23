//! Runs every `console` block of the README and the docs, and compares what it prints.
//!
//! The blocks of one page share a folder. A line of `...` stands for any lines. A command must
//! succeed unless it ends in `# exits N`.

use std::fs;

use crate::sandbox::{Sandbox, repository};

fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().unwrap().1.push(line),
            }
        }
    }
    commands
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => {
            actual.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && matches(rest, &actual[1..])
        }
    }
}

#[test]
fn documented_commands_print_what_the_docs_say() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut ran = 0;
    for path in docs.chain([repository().join("README.md")]) {
        let (page, sandbox) = (fs::read_to_string(&path).unwrap(), Sandbox::new());
        for (command, expected) in commands(&page) {
            let status =
                command.rsplit_once("# exits ").map_or(0, |(_, status)| status.parse().unwrap());
            let script = format!("exec 2>&1; {}", command.replace("cargo run -q --", "isakit"));
            let printed = sandbox.exits(status, &script).stdout;
            assert!(
                matches(&expected, &printed.lines().collect::<Vec<_>>()),
                "{}: {command}\n{printed}",
                path.display()
            );
            ran += 1;
        }
    }
    assert!(ran > 0);
}
