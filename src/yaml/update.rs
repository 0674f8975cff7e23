//! Carries a tree's edits into the text that it was read from.

use std::collections::HashSet;
use std::ops::Range;

use super::layout::{Layout, Node};
use super::write::{inline, inline_entry};
use super::{read, write};
use crate::msgpack::{Data, Value};
use crate::text::line_end;
use crate::{Error, Result, text};

/// Makes `text` hold `new`, in the same encoding and line ends, and with all its comments.
///
/// Values are replaced, added and removed where they stand. If keys are moved, or a list of maps
/// shrinks, the document is written anew below its comments.
pub(crate) fn update(text: &[u8], new: &Value) -> Result<Vec<u8>> {
    if read(text)? == *new {
        return Ok(text.to_vec());
    }
    let source = text::decode_exact(text)?;
    let Layout { value: old, root, comments } = Layout::read(&source)?;
    let line_end = line_end(source.as_bytes());
    let mut patch = Patch { source: &source, comments: &comments, line_end, edits: Vec::new() };
    if patch.change(&root, None, &old, new).is_some()
        && let Some(patched) = patch.apply()
        && let Ok(patched) = checked(text::encode_like(text, &patched), new)
    {
        return Ok(patched);
    }
    let rewritten = patch.comment_lines(0..source.len()) + &write(new)?.replace('\n', line_end);
    checked(text::encode_like(text, &rewritten), new)
}

/// `text`, if it reads back as `value`.
fn checked(text: Vec<u8>, value: &Value) -> Result<Vec<u8>> {
    match read(&text) {
        Ok(found) if found == *value => Ok(text),
        Ok(_) => Err(Error::refused("the new YAML would read back as other values")),
        Err(error) => Err(Error::refused(format!("the new YAML would not read back: {error}"))),
    }
}

/// The comments of a document, in order.
pub(crate) fn comments(text: &[u8]) -> Result<Vec<String>> {
    let source = text::decode_exact(text)?;
    Ok(Layout::read(&source)?.comments.into_iter().map(|range| source[range].into()).collect())
}

/// Edits of a text. Each method gives `None` for a change that cannot be made in place.
struct Patch<'a> {
    source: &'a str,
    comments: &'a [Range<usize>],
    line_end: &'static str,
    edits: Vec<(Range<usize>, String)>,
}

impl Patch<'_> {
    fn change(&mut self, node: &Node, key: Option<&Node>, old: &Value, new: &Value) -> Option<()> {
        match (&old.data, &new.data) {
            (Data::Array(old), Data::Array(new)) if (1..=new.len()).contains(&old.len()) => {
                self.extend_list(node, old, new)
            }
            (Data::Map(old), Data::Map(new)) if !old.is_empty() && !new.is_empty() => {
                self.change_map(node, old, new)
            }
            _ if old == new => Some(()),
            // A list of kernels or arguments would be unreadable on one line.
            _ if !node.is_flow && holds_maps(old) && holds_maps(new) => None,
            _ => self.replace(node, key, new),
        }
    }

    fn extend_list(&mut self, node: &Node, old: &[Value], new: &[Value]) -> Option<()> {
        for ((child, old), new) in node.children.iter().zip(old).zip(new) {
            self.change(child, None, old, new)?;
        }
        for item in &new[old.len()..] {
            let item = inline(item).ok()?;
            let item = if node.is_flow { item } else { format!("- {item}") };
            self.add_after(node, node.children.last()?, &item)?;
        }
        Some(())
    }

    fn change_map(
        &mut self,
        node: &Node,
        old: &[(Value, Value)],
        new: &[(Value, Value)],
    ) -> Option<()> {
        let kept: HashSet<&Data> = new.iter().map(|(key, _)| &key.data).collect();
        let mut written = Vec::new();
        for (entry, nodes @ [key, value]) in old.iter().zip(node.children.as_chunks().0) {
            if kept.contains(&entry.0.data) {
                written.push((entry, nodes));
            } else if node.is_flow {
                return self.replace(node, None, &Data::Map(new.to_vec()).into());
            } else {
                self.remove_lines(key.range.start..value.range.end)?;
            }
        }
        let mut written = written.into_iter().peekable();
        let mut previous = None;
        for entry in new {
            match (written.next_if(|((key, _), _)| *key == entry.0), previous) {
                (Some(((_, old), [key, value])), _) => {
                    self.change(value, Some(key), old, &entry.1)?;
                    previous = Some(value);
                }
                (None, Some(previous)) => {
                    self.add_after(node, previous, &inline_entry(entry).ok()?)?
                }
                (None, None) => {
                    self.add_before(node, &written.peek()?.1[0], &inline_entry(entry).ok()?)
                }
            }
        }
        written.next().is_none().then_some(())
    }

    /// Removes the lines of an entry, but for their comments.
    fn remove_lines(&mut self, entry: Range<usize>) -> Option<()> {
        let start = self.line_start(entry.start);
        // The first key of a list's item shares its line with the dash.
        if !self.source[start..entry.start].trim_ascii().is_empty() {
            return None;
        }
        let rest = text::lines(&self.source.as_bytes()[entry.end..]).next().unwrap_or_default();
        let lines = start..entry.end + rest.len();
        self.edits.push((lines.clone(), self.comment_lines(lines)));
        Some(())
    }

    /// Adds an entry to the map `parent`, before its first `key`.
    fn add_before(&mut self, parent: &Node, key: &Node, entry: &str) {
        let at = key.range.start;
        let gap = if parent.is_flow {
            ", ".into()
        } else {
            self.line_end.to_owned() + &" ".repeat(at - self.line_start(at))
        };
        self.edits.push((at..at, format!("{entry}{gap}")));
    }

    /// Adds an entry to `parent`, after `sibling` and the comment on its line.
    fn add_after(&mut self, parent: &Node, sibling: &Node, entry: &str) -> Option<()> {
        let end = sibling.range.end;
        if parent.is_flow {
            self.edits.push((end..end, format!(", {entry}")));
            return Some(());
        }
        let first = parent.children.first()?.range.start;
        let before = &self.source[self.line_start(first)..first];
        let indent = if entry.starts_with("- ") { before.rfind('-')? } else { before.len() };
        let at = self.source[end..].find(['\n', '\r']).map_or(self.source.len(), |at| end + at);
        self.edits.push((at..at, format!("{}{}{entry}", self.line_end, " ".repeat(indent))));
        Some(())
    }

    /// Writes `new` in place of `node`. Comments from inside it move above its first line.
    fn replace(&mut self, node: &Node, key: Option<&Node>, new: &Value) -> Option<()> {
        let new = inline(new).ok()?;
        let (range, text) = match key {
            Some(key) if !node.is_flow && !node.children.is_empty() => {
                (key.range.end..node.range.end, format!(": {new}"))
            }
            _ if node.range.is_empty() => (node.range.clone(), format!(" {new}")),
            _ => (node.range.clone(), new),
        };
        let comments = self.comment_lines(range.clone());
        if !comments.is_empty() {
            let above = self.line_start(range.start);
            self.edits.push((above..above, comments));
        }
        self.edits.push((range, text));
        Some(())
    }

    fn line_start(&self, at: usize) -> usize {
        self.source[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
    }

    fn comment_lines(&self, within: Range<usize>) -> String {
        let first = self.comments.partition_point(|comment| comment.start < within.start);
        let inside = self.comments[first..].iter().take_while(|comment| comment.start < within.end);
        inside.flat_map(|comment| [&self.source[comment.clone()], self.line_end]).collect()
    }

    fn apply(&mut self) -> Option<String> {
        self.edits.sort_by_key(|(range, _)| range.start);
        let mut out = String::new();
        let mut copied = 0;
        for (range, text) in &self.edits {
            out.extend([self.source.get(copied..range.start)?, text]);
            copied = range.end;
        }
        Some(out + self.source.get(copied..)?)
    }
}

fn holds_maps(value: &Value) -> bool {
    value.as_map().is_some() || value.as_array().is_some_and(|items| items.iter().any(holds_maps))
}
