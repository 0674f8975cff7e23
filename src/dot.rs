//! Control-flow graphs in Graphviz's language.

use std::fmt::{self, Display, Formatter, Write};

/// A `digraph` that is being written. A node is named by a word and a number.
pub(crate) struct Digraph<'a, 'f>(&'a mut Formatter<'f>);

/// A node's name.
pub(crate) type Node = (&'static str, usize);

impl<'a, 'f> Digraph<'a, 'f> {
    pub fn begin(f: &'a mut Formatter<'f>, title: impl Display) -> Result<Self, fmt::Error> {
        let title = escaped(title);
        writeln!(f, "digraph \"{title}\" {{\n  label=\"{title}\"; labelloc=t;")?;
        writeln!(f, "  node [shape=box, fontname=monospace];")?;
        Ok(Self(f))
    }

    /// The node `b` with this number, which shows a block's lines.
    pub fn block(&mut self, number: usize, lines: impl Iterator<Item: Display>) -> fmt::Result {
        // A string for each line, because Graphviz limits the length of one.
        write!(self.0, "  b{number} [label=\"\"")?;
        for line in lines {
            write!(self.0, "\n    + \"{}\\l\"", escaped(line))?;
        }
        writeln!(self.0, "];")
    }

    /// The edge of a block that runs on.
    pub fn next(&mut self, block: usize) -> fmt::Result {
        writeln!(self.0, "  b{block} -> b{};", block + 1)
    }

    /// The edge of a jump, or the dashed one of a call.
    pub fn branch(&mut self, block: usize, to: Node, mnemonic: &str, is_call: bool) -> fmt::Result {
        let (word, number) = to;
        let style = if is_call { ", style=dashed" } else { "" };
        writeln!(self.0, "  b{block} -> {word}{number} [label={mnemonic}{style}];")
    }

    /// The node `return` with this number.
    pub fn exit(&mut self, number: usize) -> fmt::Result {
        writeln!(self.0, "  return{number} [label=return, shape=oval];")
    }

    /// The node `missing` with this number, for a target that is not in the code.
    pub fn missing(&mut self, number: usize, name: impl Display) -> fmt::Result {
        writeln!(self.0, "  missing{number} [label=\"{}\", style=dotted];", escaped(name))
    }

    pub fn end(self) -> fmt::Result {
        writeln!(self.0, "}}")
    }
}

/// Text for the inside of a quoted string, where Graphviz reads escapes and HTML entities.
fn escaped(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        text.to_string().chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(c),
        })
    })
}
