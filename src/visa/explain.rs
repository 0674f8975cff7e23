//! Every byte of an object with its meaning, heard from the readers as they parse it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Write;
use std::ops::{ControlFlow, Range};

use byteorder::{ByteOrder, LittleEndian};

use super::layout::{Section, section_bytes};
use super::{
    Alignment, AttributeValue, Extent, Function, Header, InputKind, Kernel, LabelKind, Linkage,
    Object, Platform, StringPool, Table, Type,
};
use crate::text::counted;
use crate::wire::read::{Input, finish};
use crate::wire::{Step, Trace};
use crate::{Blob, Error, Result, printable};

/// A run of bytes, and what it means.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field<'a> {
    /// The distance from the start of the object.
    pub offset: usize,
    /// The bytes. Only a fault can have none.
    pub bytes: &'a [u8],
    /// Such as `kernels[0].inputs[2].size`. Bytes of no field are a `gap`, the `trailer`, or,
    /// after a fault, `unread`.
    pub path: &'a str,
    /// The value, for a person to read. Text from the file is escaped.
    pub value: &'a str,
    /// What is wrong here.
    pub fault: Option<&'a Error>,
}

/// Shows `visit` every byte of an object once, in order, until it breaks off.
///
/// A damaged object is read as far as it can be, and after a damaged body come the other sections.
/// The error is the one that [`Object::parse`] gives.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut platforms = Vec::new();
/// isakit::visa::explain(std::fs::read("corpora/samples/sum_skl.isa")?, |field| {
///     if field.path.ends_with(".platform") {
///         platforms.push(field.value.to_owned());
///     }
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(platforms, ["SKL"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(
    bytes: impl Into<Blob>,
    mut visit: impl FnMut(Field<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let source = bytes.into();
    let verdict = Object::parse(source.clone()).map(drop);
    let output = Output {
        source: &source,
        visit: Some(&mut visit),
        verdict: verdict.as_ref().err(),
        end: 0,
    };
    let explainer = Explainer {
        source: &source,
        output: RefCell::new(output),
        prefix: RefCell::default(),
        steps: RefCell::default(),
        names: RefCell::default(),
        is_cut: Cell::new(false),
    };
    explainer.object();
    verdict
}

type Visit<'a> = &'a mut dyn FnMut(Field<'_>) -> ControlFlow<()>;

struct Output<'a> {
    source: &'a [u8],
    /// `None` once it has broken off.
    visit: Option<Visit<'a>>,
    /// The parser's error, which marks the field that it points into.
    verdict: Option<&'a Error>,
    /// The end of what has been shown.
    end: usize,
}

impl Output<'_> {
    fn field(&mut self, end: usize, path: &str, value: &str, fault: Option<&Error>) {
        let range = std::mem::replace(&mut self.end, end)..end;
        let is_here = |error: &&Error| error.offset().is_some_and(|at| range.contains(&at));
        let fault = fault.or(self.verdict.filter(is_here));
        if range.is_empty() && fault.is_none() {
            return;
        }
        let field = Field { offset: range.start, bytes: &self.source[range], path, value, fault };
        self.visit.take_if(|visit| visit(field).is_break());
    }

    fn blob(&mut self, end: usize, path: &str, fault: Option<&Error>) {
        self.field(end, path, &counted(end - self.end, "byte").to_string(), fault);
    }

    /// The rest of a section, after `error` stopped its reader.
    fn unread(&mut self, end: usize, error: &Error) {
        let is_shown = self.verdict == Some(error) && error.offset() < Some(self.end);
        self.blob(end, "unread", (!is_shown).then_some(error));
    }
}

struct Explainer<'a> {
    source: &'a Blob,
    output: RefCell<Output<'a>>,
    /// The path of the section being read.
    prefix: RefCell<String>,
    steps: RefCell<Vec<Step>>,
    names: RefCell<Names<'a>>,
    is_cut: Cell<bool>,
}

impl Explainer<'_> {
    fn object(&self) {
        let size = self.source.len();
        let header = match finish(Header::read(Input::new(self.source, 0).traced(self))) {
            Ok((header, _)) => header,
            Err(error) => return self.output.borrow_mut().unread(size, &error),
        };
        let mut sections: Vec<(Section, Extent)> = header.sections().collect();
        sections.retain(|(_, extent)| extent.size > 0 && (extent.offset as usize) < size);
        sections.sort_by_key(|(_, extent)| extent.offset);
        for (index, &(section, extent)) in sections.iter().enumerate() {
            let start = extent.offset as usize;
            if start < self.output.borrow().end {
                continue;
            }
            self.output.borrow_mut().blob(start, "gap", None);
            let whole = section_bytes(self.source, section, extent).ok();
            // A size that overruns the file may be wrong, so it does not hide the next section.
            let next = sections.get(index + 1).map_or(size, |(_, next)| next.offset as usize);
            self.is_cut.set(whole.is_none());
            self.section(&header, section, start..whole.map_or(next, |bytes| start + bytes.len()));
        }
        self.output.borrow_mut().blob(size, "trailer", None);
    }

    fn section(&self, header: &Header, section: Section, range: Range<usize>) {
        self.prefix.replace(section.to_string());
        self.names.take();
        let input = Input::new(&self.source[range.clone()], range.start).traced(self);
        let read = header.version.widths().and_then(|widths| match section {
            Section::Kernel(index) => {
                let input_offset = header.kernels[index].input_offset;
                finish(Kernel::read_body(input, self.source, widths, input_offset)).map(drop)
            }
            Section::Function(_) => {
                finish(Function::read_body(input, self.source, widths)).map(drop)
            }
            Section::GenBinary { .. } => {
                self.output.borrow_mut().blob(range.end, &format!("{section}.bytes"), None);
                Ok(())
            }
        });
        if let Err(error) = read {
            self.output.borrow_mut().unread(range.end, &error.within(section));
        }
    }
}

impl Trace for &Explainer<'_> {
    fn enter(self, step: Step) {
        self.steps.borrow_mut().push(step);
    }

    fn leave(self) {
        self.steps.borrow_mut().pop();
    }

    fn read(self, offset: usize, length: usize) {
        let (steps, mut output) = (self.steps.borrow(), self.output.borrow_mut());
        let mut path = self.prefix.borrow().clone();
        let mut fields = Vec::with_capacity(steps.len());
        for &step in steps.iter() {
            match step {
                Step::Item(index) => drop(write!(path, "[{index}]")),
                Step::Field(name) => {
                    path.extend([if path.is_empty() { "" } else { "." }, name]);
                    fields.push(name);
                }
            }
        }
        let bytes = &self.source[offset..offset + length];
        let value = if self.prefix.borrow().is_empty() {
            header_value(&fields, bytes)
        } else {
            self.names.borrow_mut().body_value(&fields, bytes)
        };
        output.field(offset + length, &path, &value, None);
    }

    fn is_cut(self) -> bool {
        self.is_cut.get()
    }
}

/// What the fields of a body have said so far, for the later ones that refer to them.
#[derive(Default)]
struct Names<'a> {
    strings: Vec<&'a [u8]>,
    /// The string index of each symbol, by the name of its table.
    symbols: HashMap<&'static str, Vec<u32>>,
    attribute: &'a [u8],
    input_kind: InputKind,
}

impl<'a> Names<'a> {
    fn body_value(&mut self, fields: &[&'static str], bytes: &'a [u8]) -> String {
        match *fields {
            ["strings"] => {
                let string = &bytes[..bytes.len() - 1];
                self.strings.push(string);
                quoted(string, StringPool::LONG)
            }
            [.., "attributes", "name"] => {
                self.attribute =
                    self.strings.get(number(bytes) as usize).copied().unwrap_or_default();
                self.named(bytes, Some(number(bytes)))
            }
            [.., "value"] => AttributeValue::decode(self.attribute, bytes).to_string(),
            ["name"] => self.named(bytes, Some(number(bytes))),
            [table, "name"] => {
                self.symbols.entry(table).or_default().push(number(bytes));
                self.named(bytes, Some(number(bytes)))
            }
            ["inputs", "kind"] => {
                self.input_kind = InputKind(bytes[0]);
                self.input_kind.to_string()
            }
            ["inputs", "id"] => {
                let table = super::Input::new(self.input_kind, 0, 0, 0).table();
                self.named(bytes, table.and_then(|table| self.symbol(table, number(bytes))))
            }
            ["labels", "kind"] => LabelKind(bytes[0]).to_string(),
            [_, "properties"] => properties(bytes[0]),
            ["entry"] => format!("{:#x}", number(bytes)),
            ["code" | "slack"] => counted(bytes.len(), "byte").to_string(),
            _ => number(bytes).to_string(),
        }
    }

    fn symbol(&self, table: Table, id: u32) -> Option<u32> {
        let names = self.symbols.get(table.to_string().as_str())?;
        names.get(id.checked_sub(table.first_id())? as usize).copied()
    }

    /// A number, and the string that it leads to.
    fn named(&self, bytes: &[u8], string: Option<u32>) -> String {
        match string.and_then(|index| self.strings.get(index as usize)) {
            Some(string) => format!("{} {}", number(bytes), quoted(string, REPEATED)),
            None => number(bytes).to_string(),
        }
    }
}

fn header_value(fields: &[&str], bytes: &[u8]) -> String {
    match *fields {
        [.., "value"] => AttributeValue::decode("", bytes).to_string(),
        ["magic"] | [_, "name"] => quoted(bytes, StringPool::LONG),
        [.., "platform"] => Platform(bytes[0]).to_string(),
        [.., "linkage"] => Linkage(bytes[0]).to_string(),
        [.., "properties"] => properties(bytes[0]),
        [.., "offset" | "input_offset"] => format!("{:#x}", number(bytes)),
        _ => number(bytes).to_string(),
    }
}

fn number(bytes: &[u8]) -> u32 {
    LittleEndian::read_uint(bytes, bytes.len()) as u32
}

fn properties(byte: u8) -> String {
    format!("{}, aligned to {}", Type(byte & 15), Alignment(byte >> 4))
}

/// How much of a string is shown again at each use. Every symbol may name one huge string.
const REPEATED: usize = 64;

fn quoted(text: &[u8], most: usize) -> String {
    match text.split_at_checked(most) {
        Some((start, [_, ..])) => format!("\"{}\"...", printable(start)),
        _ => format!("\"{}\"", printable(text)),
    }
}
