//! Lists every byte of an object with its meaning, by tracing the ordinary parser.

mod values;

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::ops::{ControlFlow, Range};

use self::values::{BodyNames, write_header_value};
use super::layout::{Section, section_bytes};
use super::{Extent, Function, Header, Kernel, Object};
use crate::text::counted;
use crate::wire::read::{Input, finish};
use crate::wire::{Step, Trace};
use crate::{Blob, Error, Field, Result};

/// Calls `visit` with each field of an object, in order, until it returns `Break`. The fields cover
/// every byte exactly once.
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
    let parsed = Object::parse(source.clone()).map(drop);
    let output = Output {
        source: &source,
        visit: Some(&mut visit),
        parse_error: parsed.as_ref().err(),
        end: 0,
    };
    let explainer = Explainer {
        source: &source,
        output: RefCell::new(output),
        path: RefCell::default(),
        value: RefCell::default(),
        names: RefCell::default(),
        is_truncated: Cell::new(false),
    };
    explainer.object();
    parsed
}

type Visit<'a> = &'a mut dyn FnMut(Field<'_>) -> ControlFlow<()>;

struct Output<'a> {
    source: &'a [u8],
    /// `None` once the visitor has returned `Break`.
    visit: Option<Visit<'a>>,
    /// The parser's error, which marks the field that it points into.
    parse_error: Option<&'a Error>,
    /// The end of what has been shown.
    end: usize,
}

impl Output<'_> {
    fn field(&mut self, end: usize, path: &str, value: &str, fault: Option<&Error>) {
        let range = std::mem::replace(&mut self.end, end)..end;
        let is_here = |error: &&Error| error.offset().is_some_and(|at| range.contains(&at));
        let fault = fault.or(self.parse_error.filter(is_here));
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
        let is_shown = self.parse_error == Some(error) && error.offset() < Some(self.end);
        self.blob(end, "unread", (!is_shown).then_some(error));
    }
}

struct Explainer<'a> {
    source: &'a Blob,
    output: RefCell<Output<'a>>,
    path: RefCell<FieldPath>,
    /// A buffer for the value of the current field.
    value: RefCell<String>,
    names: RefCell<BodyNames<'a>>,
    is_truncated: Cell<bool>,
}

impl Explainer<'_> {
    fn object(&self) {
        let size = self.source.len();
        let mut header = match finish(Header::read(Input::new(self.source, 0).traced(self))) {
            Ok((header, _)) => header,
            Err(error) => return self.output.borrow_mut().unread(size, &error),
        };
        super::short_sizes::correct(&mut header, self.source);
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
            self.is_truncated.set(whole.is_none());
            self.section(&header, section, start..whole.map_or(next, |bytes| start + bytes.len()));
        }
        self.output.borrow_mut().blob(size, "trailer", None);
    }

    fn section(&self, header: &Header, section: Section, range: Range<usize>) {
        self.path.replace(FieldPath::of(section));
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
        self.path.borrow_mut().push(step);
    }

    fn leave(self) {
        self.path.borrow_mut().pop();
    }

    fn read(self, offset: usize, length: usize) {
        let path = self.path.borrow();
        let mut output = self.output.borrow_mut();
        if output.visit.is_none() {
            return;
        }
        let bytes = &self.source[offset..offset + length];
        let mut value = self.value.borrow_mut();
        value.clear();
        let _ = if path.is_in_section {
            self.names.borrow_mut().write_body_value(&mut value, &path.fields, bytes)
        } else {
            write_header_value(&mut value, &path.fields, bytes)
        };
        output.field(offset + length, &path.text, &value, None);
    }

    fn is_truncated(self) -> bool {
        self.is_truncated.get()
    }
}

/// The path of the field being read. It grows and shrinks in place, so no field allocates one.
#[derive(Default)]
struct FieldPath {
    text: String,
    /// The names in the path, without the section and the indexes.
    fields: Vec<&'static str>,
    /// The lengths of `text` and `fields` before each step.
    lengths: Vec<(usize, usize)>,
    /// False while the header is read.
    is_in_section: bool,
}

impl FieldPath {
    fn of(section: Section) -> Self {
        Self { text: section.to_string(), is_in_section: true, ..Self::default() }
    }

    fn push(&mut self, step: Step) {
        self.lengths.push((self.text.len(), self.fields.len()));
        match step {
            Step::Item(index) => drop(write!(self.text, "[{index}]")),
            Step::Field(name) => {
                self.text.extend([if self.text.is_empty() { "" } else { "." }, name]);
                self.fields.push(name);
            }
        }
    }

    fn pop(&mut self) {
        if let Some((text, fields)) = self.lengths.pop() {
            self.text.truncate(text);
            self.fields.truncate(fields);
        }
    }
}
