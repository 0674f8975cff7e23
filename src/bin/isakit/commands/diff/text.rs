//! Changes as text.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use isakit::Change;
use serde_json::Value;

use crate::json;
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
    /// The kernel or member that `--stat` counts it under. A kernel of a member's table has the member.
    pub owner: &'a str,
}

impl<'a> Line<'a> {
    pub fn of(change: &'a Change, wants_markers: bool) -> Self {
        let Change { kind, subject, message, details, listing, .. } = change;
        let is_shown = wants_markers || !change.lists_markers;
        let (details, listing) =
            if is_shown { (&details[..], &listing[..]) } else { Default::default() };
        Self { kind, subject, message, details, listing, owner: subject }
    }

    pub fn to_json(&self) -> Value {
        json::change(self.kind, self.subject, self.message, self.details)
    }
}

/// `lines`, with each change of native code after the other changes of its kernel or member.
pub fn with_native<'a>(lines: Vec<Line<'a>>, native: &'a [Change]) -> Vec<Line<'a>> {
    let last: HashMap<&str, usize> = lines.iter().map(|line| line.subject).zip(0..).collect();
    let mut placed = Vec::from_iter((0..).zip(lines));
    for mut line in native.iter().map(|change| Line::of(change, false)) {
        if !last.contains_key(line.subject) {
            line.owner = line.subject.rsplit_once(", ").map_or(line.subject, |(member, _)| member);
        }
        placed.push((last.get(line.owner).copied().unwrap_or(usize::MAX), line));
    }
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, line)| line).collect()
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
    // Most changes alter the layout too, so that is shown only if nothing else changed.
    let is_layout = |line: &Line<'_>| line.kind == "layout-changed";
    let is_all_layout = lines.iter().all(is_layout);
    for line in lines.iter().filter(|line| is_all_layout || !is_layout(line)) {
        let known = messages.entry(line.owner).or_default();
        subjects.extend(known.is_empty().then_some(line.owner));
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
