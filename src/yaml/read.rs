//! YAML to a tree.

use std::collections::HashSet;

use saphyr_parser::{Event, Parser, ScanError, Span, Tag};

use super::{comments, scalar};
use crate::limits::MSGPACK_DEPTH;
use crate::msgpack::{Data, Value};
use crate::text::lines;
use crate::{Error, Result, printable, text};

/// A collection whose end is still to come.
enum Open {
    Array(Vec<Value>),
    Map { entries: Vec<(Value, Value)>, key: Option<Value>, seen: HashSet<String> },
}

/// Reads one document. Lines in errors count from the start of `text`.
pub(crate) fn read(text: &[u8]) -> Result<Value> {
    parse(&comments::without_comments(&text::decode_exact(text)?), |_, _| ())
}

/// Reads a document whose schema gives the types. Every scalar is a string, even `nan` or `true`.
pub(crate) fn read_untyped(text: &str) -> Result<Value> {
    build(Tree { is_untyped: true, ..Tree::default() }, text, |_, _| ())
}

/// Reads one document, and shows `visit` each of its events.
pub(super) fn parse(text: &str, visit: impl FnMut(&Event<'_>, Span)) -> Result<Value> {
    build(Tree::default(), text, visit)
}

fn build(mut tree: Tree, text: &str, mut visit: impl FnMut(&Event<'_>, Span)) -> Result<Value> {
    // The parser would take a NUL for the end of the text.
    if let Some(at) = text.find('\0') {
        let line = 1 + text[..at].matches('\n').count();
        return Err(Error::malformed("the YAML holds a NUL byte").on_line(line));
    }
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| syntax_error(text, &error))?;
        visit(&event, span);
        tree.take(event).map_err(|error| error.on_line(span.start.line()))?;
    }
    tree.root.ok_or_else(|| Error::malformed("there is no YAML document").on_line(1))
}

/// Pasted text may hold a no-break space, which cannot be seen and fails as late as the next line.
fn syntax_error(text: &str, error: &ScanError) -> Error {
    let line = error.marker().line();
    let mut near = lines(text.as_bytes()).zip(1..).take(line).skip(line.saturating_sub(2));
    match near.find(|(content, _)| memchr::memmem::find(content, "\u{a0}".as_bytes()).is_some()) {
        Some((_, line)) => Error::malformed(format_args!(
            "{}; the line has a no-break space, which YAML does not take for a space",
            printable(error.info())
        ))
        .on_line(line),
        None => Error::malformed(printable(error.info())).on_line(line),
    }
}

#[derive(Default)]
struct Tree {
    open: Vec<Open>,
    root: Option<Value>,
    is_untyped: bool,
}

impl Tree {
    fn wants_key(&self) -> bool {
        matches!(self.open.last(), Some(Open::Map { key: None, .. }))
    }

    fn take(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::DocumentStart(_) if self.root.is_some() => {
                Err(Error::malformed("a second YAML document starts here; there must be one"))
            }
            Event::Alias(_) => Err(Error::unsupported("aliases are not read; repeat the value")),
            Event::Scalar(text, _, _, tag) => self.scalar(&text, tag.as_deref()),
            Event::SequenceStart(..) => self.start(Open::Array(Vec::new())),
            Event::MappingStart(..) => {
                self.start(Open::Map { entries: Vec::new(), key: None, seen: HashSet::new() })
            }
            Event::SequenceEnd | Event::MappingEnd => {
                match self.open.pop() {
                    Some(Open::Array(items)) => self.add(Data::Array(items)),
                    Some(Open::Map { entries, .. }) => self.add(Data::Map(entries)),
                    None => {}
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, collection: Open) -> Result<()> {
        if self.wants_key() {
            return Err(Error::malformed("a key cannot be a list or a map"));
        }
        if self.open.len() == MSGPACK_DEPTH {
            return Err(too_deep());
        }
        self.open.push(collection);
        Ok(())
    }

    fn scalar(&mut self, text: &str, tag: Option<&Tag>) -> Result<()> {
        let untagged =
            if self.is_untyped { Data::Str(text.into()) } else { scalar::untagged(text) };
        if let Some(Open::Map { key: key @ None, seen, .. }) = self.open.last_mut() {
            if !seen.insert(text.into()) {
                return Err(Error::malformed(format!("the key {} appears twice", printable(text))));
            }
            *key = Some(untagged.into());
            return Ok(());
        }
        // To LLVM, `!!str` is what a scalar has when it has no tag.
        match tag.filter(|tag| !(tag.is_yaml_core_schema() && tag.suffix == "str")) {
            Some(tag) => self.add(scalar::tagged(&tag.to_string(), text)?),
            None => self.add(untagged),
        }
        Ok(())
    }

    fn add(&mut self, data: Data) {
        match self.open.last_mut() {
            Some(Open::Array(items)) => items.push(data.into()),
            Some(Open::Map { entries, key, .. }) => {
                entries.extend(key.take().map(|key| (key, data.into())));
            }
            None => self.root = Some(data.into()),
        }
    }
}

pub(super) fn too_deep() -> Error {
    Error::unsupported(format!("lists and maps nest more than {MSGPACK_DEPTH} deep"))
}
