//! Changes as text.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use isakit::Change;
use serde_json::{Value, json};

use crate::native::NativeChange;
use crate::ui::{FAINT, HEADING, NAME, styled};

/// How many lines the text gives to one change.
const MOST_DETAILS: usize = 200;
/// How many changes the line of `--stat` names.
const MOST_IN_STAT: usize = 3;

/// A change, with as much of it as was asked for.
pub struct Line<'a> {
    pub kind: &'a str,
    pub subject: &'a str,
    pub message: &'a str,
    pub details: &'a [String],
    /// The details with their context, where there is any.
    pub listing: &'a [String],
}

impl<'a> Line<'a> {
    pub fn of(change: &'a Change, lists_markers: bool) -> Self {
        let Change { kind, subject, message, details, listing, .. } = change;
        let is_shown = lists_markers || *kind != "lines-changed";
        let (details, listing) =
            if is_shown { (&details[..], &listing[..]) } else { Default::default() };
        Self { kind, subject, message, details, listing }
    }

    pub fn of_native(change: &'a NativeChange) -> Self {
        let NativeChange { subject, message, details } = change;
        Self { kind: "native-changed", subject, message, details, listing: &[] }
    }

    pub fn to_json(&self) -> Value {
        json!({"kind": self.kind, "subject": self.subject, "message": self.message, "details": self.details})
    }
}

pub fn write(out: &mut dyn Write, heading: Option<String>, lines: &[Line<'_>]) -> io::Result<()> {
    let indent = if heading.is_some() { "  " } else { "" };
    if let Some(heading) = heading.filter(|_| !lines.is_empty()) {
        writeln!(out, "{}", styled(HEADING, heading))?;
    }
    for line in lines {
        match line.subject {
            "" => writeln!(out, "{indent}{}", line.message)?,
            subject => writeln!(out, "{indent}{}: {}", styled(NAME, subject), line.message)?,
        }
        let details = if line.listing.is_empty() { line.details } else { line.listing };
        for detail in details.iter().take(MOST_DETAILS) {
            writeln!(out, "{indent}  {}", styled(style_of(detail), detail))?;
        }
        if let Some(rest @ 1..) = details.len().checked_sub(MOST_DETAILS) {
            writeln!(out, "{indent}  and {rest} more; --json lists every change")?;
        }
    }
    Ok(())
}

fn style_of(detail: &str) -> Style {
    match detail.as_bytes() {
        [b'-', b' ', ..] => AnsiColor::Red.on_default(),
        [b'+', b' ', ..] => AnsiColor::Green.on_default(),
        _ => FAINT,
    }
}

/// A line for each subject, such as a kernel or a member.
pub fn write_stat(
    out: &mut dyn Write,
    heading: Option<String>,
    lines: &[Line<'_>],
) -> io::Result<()> {
    let (mut subjects, mut messages) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for line in lines {
        let known = messages.entry(line.subject).or_default();
        subjects.extend(known.is_empty().then_some(line.subject));
        known.push(line.message);
    }
    for subject in subjects {
        if let Some(heading) = &heading {
            write!(out, "{}: ", styled(HEADING, heading))?;
        }
        if !subject.is_empty() {
            write!(out, "{}: ", styled(NAME, subject))?;
        }
        let (shown, rest) = messages[subject].split_at(messages[subject].len().min(MOST_IN_STAT));
        let more =
            if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
        writeln!(out, "{}{more}", shown.join("; "))?;
    }
    Ok(())
}
