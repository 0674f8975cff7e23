//! A rebuild of many objects: a summary first, and each change that repeats once.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use isakit::Change;

use super::report::Section;
use super::text;
use crate::text::counted;
use crate::ui::{HEADING, styled};

/// Fewer changed objects are simply listed.
const FEWEST_OBJECTS: usize = 4;
/// The listings share so many lines, but each gets at least a few.
const LISTED_LINES: usize = 1000;
const FEWEST_LINES: usize = 20;

pub fn is_rebuild(sections: &[Section]) -> bool {
    sections.len() >= FEWEST_OBJECTS
}

pub fn write(out: &mut dyn Write, sections: &[Section], is_full: bool) -> io::Result<()> {
    write_counts(out, sections)?;
    if is_full {
        return sections.iter().try_for_each(|section| text::write(out, section, true));
    }
    let groups = groups(sections);
    let changes = groups.iter().flat_map(|(_, changes)| changes);
    let listings = changes.filter(|change| !change.listing.is_empty()).count();
    let share = (LISTED_LINES / listings.max(1)).max(FEWEST_LINES);
    for (members, changes) in groups {
        for heading in members.iter().filter_map(|&index| sections[index].heading.as_ref()) {
            writeln!(out, "{}", styled(HEADING, heading))?;
        }
        for change in changes {
            text::write_change(out, "  ", change, share.min(text::most_lines(change)))?;
        }
    }
    Ok(())
}

/// A line for each kind of change, the most frequent first.
fn write_counts(out: &mut dyn Write, sections: &[Section]) -> io::Result<()> {
    let mut kinds = HashMap::<_, (Vec<&str>, BTreeSet<usize>)>::new();
    for (index, section) in sections.iter().enumerate() {
        for change in &section.changes {
            let (messages, objects) = kinds.entry(change.kind).or_default();
            messages.push(&change.message);
            objects.insert(index);
        }
    }
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|(kind, (messages, _))| (std::cmp::Reverse(messages.len()), *kind));
    let title = format!("{} changed", counted(sections.len(), "object"));
    writeln!(out, "{}", styled(HEADING, title))?;
    for (kind, (messages, objects)) in kinds {
        write!(out, "  {:>4} {kind}, in {}", messages.len(), counted(objects.len(), "object"))?;
        if messages.iter().all(|message| *message == messages[0]) {
            write!(out, ": {}", messages[0])?;
        }
        writeln!(out)?;
    }
    writeln!(out)
}

/// Each change once, with all other changes that exactly the same objects have.
fn groups(sections: &[Section]) -> Vec<(Vec<usize>, Vec<&Change>)> {
    let mut numbers = HashMap::new();
    let mut distinct: Vec<(&Change, Vec<usize>)> = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        for change in &section.changes {
            let key = (change.kind, &change.subject, &change.message, &change.details);
            let number = *numbers.entry(key).or_insert(distinct.len());
            match distinct.get_mut(number) {
                Some((_, members)) if members.last() == Some(&index) => {}
                Some((_, members)) => members.push(index),
                None => distinct.push((change, vec![index])),
            }
        }
    }
    let mut numbers = HashMap::new();
    let mut groups: Vec<(Vec<usize>, Vec<&Change>)> = Vec::new();
    for (change, members) in distinct {
        let number = *numbers.entry(members.clone()).or_insert(groups.len());
        match groups.get_mut(number) {
            Some((_, changes)) => changes.push(change),
            None => groups.push((members, vec![change])),
        }
    }
    groups
}
