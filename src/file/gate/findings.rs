//! Which findings an edit brings in.

use std::collections::{HashMap, HashSet};

use crate::Finding;
use crate::file::{Document, Entry};

/// The first finding of each rule that `new` breaks more often than `old` did. `place` is the entry
/// whose surroundings `new` will have.
pub(crate) fn brought_in(old: &Entry, place: &Entry, new: &Document) -> Vec<Finding> {
    let earlier = old.document().ok();
    let mut after = check_beside(place, new, earlier.as_ref());
    // Whoever strips an object has asked for this one.
    after.retain(|finding| finding.code != "stripped");
    if after.is_empty() {
        return after;
    }
    let before = match &earlier {
        Some(earlier) => check_beside(old, earlier, Some(new)),
        None => Vec::new(),
    };
    surplus(&before, after)
}

/// The findings of `document` in `place`. It may leave out those that `other` is sure to have too.
fn check_beside(place: &Entry, document: &Document, other: Option<&Document>) -> Vec<Finding> {
    match (document, other) {
        (Document::Visa(object), Some(Document::Visa(other))) => object.check_beside(other),
        _ => place.format().handler().check_replacement(place, document),
    }
}

/// The first finding of each rule that `after` has more often than `before`.
pub(super) fn surplus(before: &[Finding], mut after: Vec<Finding>) -> Vec<Finding> {
    // Rules are counted, because removing a kernel changes the paths of all that follow it.
    let mut surplus = HashMap::<_, isize>::new();
    for finding in &after {
        *surplus.entry((finding.severity, finding.code)).or_default() += weight(finding);
    }
    for finding in before {
        *surplus.entry((finding.severity, finding.code)).or_default() -= weight(finding);
    }
    surplus.retain(|_, count| *count > 0);
    let known: HashSet<_> = before.iter().map(|it| (it.code, &it.path, &it.message)).collect();
    after.retain(|it| {
        !known.contains(&(it.code, &it.path, &it.message))
            && surplus.remove(&(it.severity, it.code)).is_some()
    });
    after
}

/// The first error of each rule that `findings` break more often than `known_errors` name it.
pub(super) fn beyond(findings: &[Finding], known_errors: &[String]) -> Vec<Finding> {
    let mut allowed = HashMap::<&str, usize>::new();
    for code in known_errors {
        *allowed.entry(code).or_default() += 1;
    }
    let mut reported = HashSet::new();
    let mut surplus = Vec::new();
    for finding in findings.iter().filter(|finding| finding.is_error()) {
        match allowed.get_mut(finding.code) {
            Some(left @ 1..) => *left -= 1,
            _ if reported.insert(finding.code) => surplus.push(finding.clone()),
            _ => {}
        }
    }
    surplus
}

pub(super) fn error_codes(findings: &[Finding]) -> Vec<String> {
    let errors = findings.iter().filter(|finding| finding.is_error());
    errors.map(|error| error.code.to_owned()).collect()
}

/// How many faults a finding stands for.
fn weight(finding: &Finding) -> isize {
    finding.unlisted().unwrap_or(1).try_into().unwrap_or(isize::MAX)
}
