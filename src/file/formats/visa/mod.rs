//! vISA objects.

mod info;

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Context, Handler, Identity, Start, Summary};
use crate::container::View;
use crate::file::gate::{self, Review};
use crate::file::{Description, Document, Entry, Part};
use crate::text::{counted, starts_with_magic};
use crate::visa::{Header, Object};
use crate::{Blob, Error, ErrorKind, Result, limits};

pub(super) struct Visa;

impl Handler for Visa {
    fn name(&self) -> &'static str {
        "visa"
    }

    fn title(&self) -> &'static str {
        "vISA"
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(Header::MAGIC)
    }

    fn recognises(&self, view: View<'_>) -> bool {
        starts_with_magic(&view.head(8), Header::MAGIC)
    }

    fn measure(&self, view: View<'_>, start: Start) -> Option<Result<usize>> {
        let head = view.head(8);
        let has_kernel = match (start, &*head) {
            // An array of the magic alone is what a program compares objects with.
            (Start::Known, b"CISA" | b"CISA\0") => return None,
            (Start::Known, _) => starts_with_magic(&head, Header::MAGIC).then_some(true)?,
            // `CISA` also turns up in x86 code and in symbol names. There it counts only with a
            // major version of 2 to 4, and a kernel or a function.
            (Start::Searched, [b'C', b'I', b'S', b'A', 2..=4, _, count @ ..])
                if count.len() == 2 =>
            {
                count != [0, 0]
            }
            (Start::Searched, _) => return None,
        };
        let size = match read_header(view) {
            // A kernel's size may be too small, which only its body can tell.
            Ok(header) if start == Start::Known && may_end_in_kernel(&header) => {
                let reader = view.read().and_then(crate::visa::Reader::new);
                reader.map_or(header.object_size(), |reader| reader.header().object_size())
            }
            Ok(header) if has_kernel || !header.functions.is_empty() => header.object_size(),
            Err(error) if has_kernel => return Some(Err(error)),
            _ => return None,
        };
        Some(match usize::try_from(size).ok().filter(|&size| size <= view.size()) {
            Some(size) => Ok(size),
            // The parser will name the field that is at fault.
            None if start == Start::Known => Ok(view.size()),
            None => Err(Error::malformed(format!(
                "the object needs {size} bytes, {} left",
                view.size()
            ))),
        })
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Object::parse(bytes).map(Document::Visa)
    }

    fn open(&self, view: View<'_>, context: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        if view.size() > limits::VALIDATED_OBJECT {
            return Ok((summary(read_header(view)?), None));
        }
        let bytes = view.read()?;
        // The header goes first, so that it is freed before the tree is built.
        let summary = Header::parse(&bytes).map(summary);
        let document = self.parse(bytes, context)?;
        Ok((summary?, Some(document)))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let object = entry.parse()?;
        let text = info::describe(&object, entry.size()).to_string();
        Ok(Description { text, warnings: unknown_version(&object).into_iter().collect() })
    }

    fn keys(&self, entry: &Entry, warnings: &mut Vec<String>) -> Result<Value> {
        let object = entry.parse()?;
        warnings.extend(unknown_version(&object));
        Ok(info::keys(&object, entry.size()))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("isa")?)
    }

    fn review(&self, old: Option<&Entry>, new: &Document, review: &mut Review) {
        if let Document::Visa(new) = new {
            let old = old.and_then(|entry| entry.parse().ok());
            gate::visa::review(old.as_ref(), new, review);
        }
    }

    fn hint(&self, entry: &Entry) -> Option<String> {
        self.identity(entry)?.names.into_iter().next()
    }

    fn identity(&self, entry: &Entry) -> Option<Identity> {
        entry.ensure_valid().ok()?;
        let header = entry.with_view(read_header).ok()?;
        let binaries = header.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
        Some(Identity {
            names: header.kernels.iter().map(|kernel| format!("kernel {}", kernel.name)).collect(),
            variant: binaries.map(|binary| format!("{} ", binary.platform.0)).collect(),
        })
    }

    fn how_to_shrink(&self, document: &Document) -> Option<String> {
        let object = Object::try_from(document.clone()).ok()?;
        let size = object.to_bytes().ok()?.len();
        let saving = |strip: fn(&mut Object) -> usize| {
            let mut stripped = object.clone();
            strip(&mut stripped);
            stripped.to_bytes().map_or(0, |bytes| size.saturating_sub(bytes.len()))
        };
        let paths = saving(Object::strip_paths);
        let code = saving(Object::strip_instructions);
        Some(format!("stripping paths would save {paths}, and stripping instructions {code}"))
    }
}

/// Reads the header through a window that widens until the header fits.
fn read_header(view: View<'_>) -> Result<Header> {
    let mut window = view.slice(0..limits::FIRST_LOOK).read()?;
    loop {
        let header = Header::parse(&window);
        let may_be_cut = header.as_ref().is_err_and(|error| error.kind() == ErrorKind::Malformed);
        let wider = view.slice(0..(8 * window.len()).min(limits::VALIDATED_OBJECT));
        match (may_be_cut && wider.size() > window.len()).then(|| wider.read()) {
            Some(Ok(bytes)) => window = bytes,
            _ => return header,
        }
    }
}

fn summary(header: Header) -> Summary {
    let kernels = match &header.kernels[..] {
        [] => counted(header.functions.len(), "function").to_string(),
        [only] => only.name.to_string(),
        [first, others @ ..] => format!("{} and {} more", first.name, others.len()),
    };
    let binaries = header.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
    let platforms: BTreeSet<_> = binaries.map(|binary| binary.platform).collect();
    let platforms: String = platforms.iter().map(|platform| format!(" {platform}")).collect();
    let text = format!("vISA {}{platforms}: {kernels}", header.version);
    Summary { version: Some(header.version.to_string()), ..Summary::new(text) }
}

fn unknown_version(object: &Object) -> Option<String> {
    (!object.version.is_known()).then(|| format!("vISA {} is not a known version", object.version))
}

fn may_end_in_kernel(header: &Header) -> bool {
    let size = header.object_size();
    header.kernels.iter().any(|kernel| kernel.body.end() >= size)
}
