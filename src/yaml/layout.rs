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
        let mut reader = LayoutReader {
            source,
            bare: &bare,
            offsets: bare.char_indices().map(|(offset, _)| offset).collect(),
            open: vec![Node::default()],
            passed: 0,
            comments: Vec::new(),
        };
        let value = parse(&bare, |event, span| reader.take(event, span))?;
        reader.pass(source.len(), source.len());
        let root = reader.open.pop().and_then(|mut top| top.children.pop()).unwrap_or_default();
        Ok(Self { value, root, comments: reader.comments })
    }
}

struct LayoutReader<'a> {
    source: &'a str,
    bare: &'a str,
    /// The offset of each character, since the parser counts those.
    offsets: Vec<usize>,
    open: Vec<Node>,
    /// The end of the last scalar or closing bracket.
    passed: usize,
    comments: Vec<Range<usize>>,
}

impl LayoutReader<'_> {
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
                    self.pass(start + 1, start);
                }
                node.range.end = self.passed.max(node.range.start);
                node
            }
            Event::Scalar(text, style, _, tag) => {
                let (range, text_start) =
                    if text.is_empty() && *style == ScalarStyle::Plain && tag.is_none() {
                        let rest =
                            self.bare[self.passed..].trim_ascii_start().strip_prefix([':', '-']);
                        let at = rest.map_or(self.passed, |rest| self.bare.len() - rest.len());
                        (at..at, at)
                    } else {
                        self.extent(*style, start.max(self.passed)..end.max(start).max(self.passed))
                    };
                self.pass(range.end, text_start);
                Node { range, ..Node::default() }
            }
            _ => return,
        };
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(node);
        }
    }

    /// The bytes of a scalar without the blanks or the comment after it, and where in them a `#`
    /// begins to be text.
    fn extent(&self, style: ScalarStyle, span: Range<usize>) -> (Range<usize>, usize) {
        let trimmed = span.start + self.bare[span.clone()].trim_ascii_end().len();
        match style {
            ScalarStyle::Plain => (span.start..trimmed, trimmed),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                let quote = self.find_mark(span.clone(), *b"\"'").unwrap_or(span.start);
                let length = quoted_length(&self.bare.as_bytes()[quote..span.end]);
                (span.start..length.map_or(trimmed, |length| quote + length), quote)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let header = self.find_mark(self.passed..span.end, *b"|>").unwrap_or(span.start);
                let header_line = lines(&self.source.as_bytes()[header..]).next();
                (header..trimmed.max(header), header + header_line.map_or(0, <[u8]>::len))
            }
        }
    }

    /// The first of `marks` that is not in a comment.
    fn find_mark(&self, within: Range<usize>, marks: [u8; 2]) -> Option<usize> {
        let mut at = within.start;
        while at < within.end && !marks.contains(&self.source.as_bytes()[at]) {
            at = self.comment_at(at, within.end).map_or(at + 1, |comment| comment.end);
        }
        (at < within.end).then_some(at)
    }

    /// The comment that starts at `at`. From `text_start` on, a `#` starts none.
    fn comment_at(&self, at: usize, text_start: usize) -> Option<Range<usize>> {
        let (before, rest) = self.source.as_bytes().split_at(at);
        let is_start = match rest[0] {
            // A tag may hold one too.
            b'#' => at < text_start && before.last().is_none_or(u8::is_ascii_whitespace),
            b';' | b'/' => self.bare.as_bytes()[at] == b' ',
            _ => false,
        };
        let line = is_start.then(|| lines(rest).next())??;
        Some(at..at + line.trim_ascii_end().len())
    }

    /// Collects the comments up to `end`, which is that of a token whose text begins at `text_start`.
    fn pass(&mut self, end: usize, text_start: usize) {
        let mut at = self.comments.last().map_or(0, |last| last.end).max(self.passed);
        while at < end {
            let comment = self.comment_at(at, text_start);
            at = comment.as_ref().map_or(at + 1, |comment| comment.end);
            self.comments.extend(comment);
        }
        self.passed = self.passed.max(end);
    }
}
