//! The lines of `--json`.

use std::io::{self, Write};
use std::path::Path;

use isakit::{Change, Finding};
use serde_json::{Value, json};

use crate::text::json_text;

/// Writes a JSON document on one line, with nothing in it that could steer a terminal.
pub fn write_line(out: &mut dyn Write, document: impl ToString) -> io::Result<()> {
    for piece in document.to_string().split_inclusive(|c| c > '~') {
        match piece.chars().next_back().filter(|&c| c > '~') {
            Some(last) => {
                out.write_all(&piece.as_bytes()[..piece.len() - last.len_utf8()])?;
                let mut units = [0; 2];
                last.encode_utf16(&mut units)
                    .iter()
                    .try_for_each(|it| write!(out, "\\u{it:04x}"))?;
            }
            None => out.write_all(piece.as_bytes())?,
        }
    }
    writeln!(out)
}

/// A path, as it was given.
pub fn path(path: &Path) -> String {
    json_text(path.as_os_str().as_encoded_bytes())
}

pub fn change(kind: &str, subject: &str, message: &str, details: &[String]) -> Value {
    json!({"kind": kind, "subject": subject, "message": message, "details": details})
}

pub fn changes(changes: &[Change]) -> Value {
    changes.iter().map(of_change).collect()
}

pub fn of_change(it: &Change) -> Value {
    change(it.kind, &it.subject, &it.message, &it.details)
}

pub fn findings(findings: &[Finding]) -> Value {
    findings.iter().map(finding).collect()
}

fn finding(finding: &Finding) -> Value {
    json!({
        "severity": finding.severity.to_string(),
        "code": finding.code,
        "path": finding.path,
        "offset": finding.offset,
        "message": finding.message,
        "help": crate::ui::help(finding),
    })
}

/// The `error` of a failed command: its message, and as much of its place as is known.
pub fn error(error: &anyhow::Error) -> Value {
    let mut keys = json!({"message": crate::ui::message(error)});
    if let Some(cause) = error.downcast_ref::<isakit::Error>() {
        let path = Some(cause.path()).filter(|path| !path.is_empty());
        let place = [
            ("offset", json!(cause.offset())),
            ("line", json!(cause.line())),
            ("path", json!(path)),
        ];
        for (key, value) in place.into_iter().filter(|(_, value)| !value.is_null()) {
            keys[key] = value;
        }
    }
    keys
}
