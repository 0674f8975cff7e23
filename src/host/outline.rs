//! A host as stable text.

use std::ops::Range;

use super::{Embedded, Host, HostKind};
use crate::fingerprint::size_and_hash;
use crate::{Blob, Error};

impl Host {
    /// The file with the [outline](crate::visa::Object::outline) of each of `objects` in its place.
    ///
    /// A source keeps its other text, and the rest of a binary becomes a hash. One of
    /// [`faults`](Self::faults) appears as its error and a hash. With no objects, it is the file itself.
    ///
    /// ```
    /// use isakit::host::{Host, Word, new_source};
    ///
    /// let source = new_source("SUM", Word::U8, &std::fs::read("corpora/samples/sum_skl.isa")?)?;
    /// let host = Host::new(source.into_bytes());
    /// let text = host.outline(host.objects());
    /// assert!(str::from_utf8(&text)?.contains("SUM[] = {\nvISA 4.1\nkernel sum\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn outline<'a>(&self, objects: impl IntoIterator<Item = &'a Embedded>) -> Blob {
        let objects = Vec::from_iter(objects);
        if objects.is_empty() {
            return self.bytes.clone();
        }
        let mut text = Vec::new();
        let mut rest = Vec::new();
        let mut position = 0;
        for (embedded, span) in self.disjoint(objects) {
            let before = &self.bytes[position..span.start];
            position = span.end;
            let outline = match embedded.parse() {
                Ok(object) => object.outline().to_string(),
                Err(error) => damage(&error, &self.bytes[span]),
            };
            match self.kind {
                HostKind::Bare => {}
                HostKind::Source => text.extend([before, b"\n"].concat()),
                HostKind::Binary => {
                    rest.extend(before);
                    let name = embedded.name().map(|name| format!(" {name}")).unwrap_or_default();
                    text.extend(format!("object{name}\n").bytes());
                }
            }
            text.extend(outline.bytes());
        }
        rest.extend(&self.bytes[position..]);
        match self.kind {
            HostKind::Bare | HostKind::Source => text.extend(rest),
            HostKind::Binary => {
                text.extend(format!("other data: {}\n", size_and_hash(&rest)).bytes())
            }
        }
        text.into()
    }

    /// The objects in the order of the file. A damaged one may claim its neighbours' bytes, so each
    /// span ends where the next begins.
    fn disjoint<'a>(&self, mut objects: Vec<&'a Embedded>) -> Vec<(&'a Embedded, Range<usize>)> {
        objects.sort_by_key(|embedded| embedded.span.start);
        let size = self.bytes.len();
        let limits = objects.iter().skip(1).map(|next| next.span.start.min(size)).chain([size]);
        let cut = |(&embedded, limit): (&&'a Embedded, usize)| {
            (embedded, embedded.span.start.min(limit)..embedded.span.end.min(limit))
        };
        objects.iter().zip(limits).map(cut).collect()
    }
}

/// The error without its line, which would shift with every edit above it.
fn damage(error: &Error, bytes: &[u8]) -> String {
    let offset = error.offset().map(|offset| format!("offset {offset:#x}: ")).unwrap_or_default();
    let path = if error.path().is_empty() { String::new() } else { format!("{}: ", error.path()) };
    format!("damaged: {offset}{path}{}\n  {}\n", error.message(), size_and_hash(bytes))
}
