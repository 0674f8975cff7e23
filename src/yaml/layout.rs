//! Where each value and comment of a document is written.

use std::ops::Range;

use saphyr_parser::{Event, ScalarStyle, Span};

use super::comments::{quoted_length, without_comments};
use super::read::parse;
use crate::Result;
use crate::msgpack::Value;
use crate::text::lines;

/// The place of one value.
#[derive(Default)]
pub(super) struct Node {
    /// Its bytes, with a scalar's tag. Empty, and just past the `:` or `-`, if it is left out.
    pub range: Range<usize>,
    /// Whether it is a list or a map in brackets.
    pub is_flow: bool,
    /// A list's items, or a map's keys and values in turn.
    pub children: Vec<Node>,
}

pub(super) struct Layout {
    pub value: Value,
    pub root: Node,
    /// In order, and without their line ends.
    pub comments: Vec<Range<usize>>,
}

impl Layout {
    pub fn read(source: &str) -> Result<Self> {
        let bare = without_comments(source);
        let mut reader = Reader {
            source,
            bare: &bare,
            offsets: bare.char_indices().map(|(offset, _)| offset).collect(),
            open: vec![Node::default()],
            passed: 0,
            comments: Vec::new(),
        };
        let value = parse(&bare, |event, span| reader.take(event, span))?;
        reader.pass(source.len()..source.len());
        let root = reader.open.pop().and_then(|mut top| top.children.pop()).unwrap_or_default();
        Ok(Self { value, root, comments: reader.comments })
    }
}

struct Reader<'a> {
    source: &'a str,
    bare: &'a str,
    /// The offset of each character, since the parser counts those.
    offsets: Vec<usize>,
    open: Vec<Node>,
    /// The end of the last scalar or closing bracket.
    passed: usize,
    comments: Vec<Range<usize>>,
}

impl Reader<'_> {
    fn take(&mut self, event: &Event<'_>, span: Span) {
        let [start, end] = [span.start, span.end]
            .map(|marker| self.offsets.get(marker.index()).copied().unwrap_or(self.bare.len()));
        let node = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                return self.open.push(Node { range: start..start, ..Node::default() });
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let mut node = self.open.pop().unwrap_or_default();
                node.is_flow = self.bare[start..].starts_with([']', '}']);
                if node.is_flow {
                    self.pass(start..start + 1);
                }
                node.range.end = self.passed.max(node.range.start);
                node
            }
            Event::Scalar(text, style, _, tag) => {
                let range = if text.is_empty() && *style == ScalarStyle::Plain && tag.is_none() {
                    let rest = self.bare[self.passed..].trim_ascii_start().strip_prefix([':', '-']);
                    let at = rest.map_or(self.passed, |rest| self.bare.len() - rest.len());
                    at..at
                } else {
                    self.extent(*style, start.max(self.passed)..end.max(start).max(self.passed))
                };
                self.pass(range.clone());
                Node { range, ..Node::default() }
            }
            _ => return,
        };
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(node);
        }
    }

    /// The bytes of a scalar, without the blanks or the comment after it.
    fn extent(&self, style: ScalarStyle, span: Range<usize>) -> Range<usize> {
        let written = &self.bare[span.clone()];
        let quoted = || {
            let quote = written.find(['"', '\''])?;
            Some(span.start + quote + quoted_length(&written.as_bytes()[quote..])?)
        };
        let trimmed = span.start + written.trim_ascii_end().len();
        match style {
            ScalarStyle::Plain => span.start..trimmed,
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                span.start..quoted().unwrap_or(trimmed)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let header = self.bare[self.passed..span.start].find(['|', '>']);
                header.map_or(span.start, |at| self.passed + at)..trimmed
            }
        }
    }

    /// Moves past `token`. Before it stand only punctuation, tags and comments.
    fn pass(&mut self, token: Range<usize>) {
        let (source, bare) = (self.source.as_bytes(), self.bare.as_bytes());
        // A tag may hold a `#` or a `/` too.
        let starts_comment = |&at: &usize| match source[at] {
            b'#' => at == 0 || source[at - 1].is_ascii_whitespace(),
            byte => byte != bare[at],
        };
        let mut at = self.passed;
        for line in lines(source.get(at..token.start).unwrap_or_default()) {
            let end = at + line.trim_ascii_end().len();
            self.comments.extend((at..end).find(starts_comment).map(|start| start..end));
            at += line.len();
        }
        self.passed = self.passed.max(token.end);
    }
}
