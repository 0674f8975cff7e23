//! Changes as text.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use isakit::Change;

use super::report::Section;
use crate::ui::{FAINT, HEADING, NAME, styled};

/// How many lines the text gives to one change. Native code takes more to say the same.
const MOST_LINES: usize = 200;
const MOST_NATIVE_LINES: usize = 1000;
/// How many changes the line of `--stat` names.
const MOST_IN_STAT: usize = 3;

/// How many lines of its listing a change gets, unless all are asked for.
pub fn most_lines(change: &Change) -> usize {
    if change.kind == "native-changed" { MOST_NATIVE_LINES } else { MOST_LINES }
}

pub fn write(out: &mut dyn Write, section: &Section, is_full: bool) -> io::Result<()> {
    let mut indent = "";
    if let Some(heading) = &section.heading {
        writeln!(out, "{}", styled(HEADING, heading))?;
        indent = "  ";
    }
    for change in &section.changes {
        write_change(out, indent, change, if is_full { usize::MAX } else { most_lines(change) })?;
    }
    Ok(())
}

pub fn write_change(
    out: &mut dyn Write,
    indent: &str,
    change: &Change,
    most: usize,
) -> io::Result<()> {
    match change.subject.as_str() {
        "" => writeln!(out, "{indent}{}", change.message)?,
        subject => writeln!(out, "{indent}{}: {}", styled(NAME, subject), change.message)?,
    }
    let lines = if change.listing.is_empty() { &change.details } else { &change.listing };
    for line in lines.iter().take(most) {
        writeln!(out, "{indent}  {}", styled(style_of(line), line))?;
    }
    if let Some(rest @ 1..) = lines.len().checked_sub(most) {
        writeln!(out, "{indent}  and {rest} more; --full lists them")?;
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

/// A line for each kernel or member.
pub fn write_stat(out: &mut dyn Write, section: &Section) -> io::Result<()> {
    let mut owners = Vec::new();
    let mut messages = HashMap::<_, Vec<&str>>::new();
    // Most changes alter the layout too, so that is shown only if nothing else changed.
    let is_all_layout = section.changes.iter().all(is_layout);
    for change in section.changes.iter().filter(|change| is_all_layout || !is_layout(change)) {
        let known = messages.entry(change.owner()).or_default();
        if known.is_empty() {
            owners.push(change.owner());
        }
        known.push(&change.message);
    }
    for owner in owners {
        if let Some(heading) = &section.heading {
            write!(out, "{}: ", styled(HEADING, heading))?;
        }
        if !owner.is_empty() {
            write!(out, "{}: ", styled(NAME, owner))?;
        }
        let (shown, rest) = messages[owner].split_at(messages[owner].len().min(MOST_IN_STAT));
        write!(out, "{}", shown.join("; "))?;
        if !rest.is_empty() {
            write!(out, "; and {} more", rest.len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn is_layout(change: &Change) -> bool {
    change.kind == "layout-changed"
}
