//! Raw arrays. Native kernels and firmware are found unasked, and any other array by its name.

use serde_json::{Value, json};

use super::{Context, Handler, Start, Summary};
use crate::container::View;
use crate::file::gate::{Review, anchors, code};
use crate::file::{Description, Document, Entry, Part};
use crate::fingerprint::size_and_hash;
use crate::raw::{self, Content};
use crate::{Blob, Finding, Result, limits, native};

pub(super) struct Raw;

impl Handler for Raw {
    fn name(&self) -> &'static str {
        raw::FORMAT
    }

    fn recognises(&self, view: View<'_>) -> bool {
        let head = view.head(native::SAMPLE_SIZE);
        raw::is_firmware(&head, view.size())
            || view.size() <= limits::VALIDATED_OBJECT
                && native::could_start_kernel(&head)
                && native::kernel_encoding(&view.head(view.size())).is_some()
    }

    fn stored_size(&self, bytes: &Blob, _: Start) -> Option<Result<usize>> {
        Some(Ok(bytes.len()))
    }

    fn parse(&self, bytes: Blob, _: &Context<'_>) -> Result<Document> {
        Ok(raw::Raw::new(bytes).into())
    }

    fn open(&self, view: View<'_>, _: &Context<'_>) -> Result<(Summary, Option<Document>)> {
        Ok((Summary::new(raw::Raw::new(view.read()?).headline()), None))
    }

    fn describe(&self, entry: &Entry) -> Result<Description> {
        let raw: raw::Raw = entry.parse()?;
        Ok(Description::new(format_args!("{}, {}\n", raw.headline(), size_and_hash(&raw.bytes))))
    }

    fn keys(&self, entry: &Entry, _: &mut Vec<String>) -> Result<Value> {
        Ok(json!({"size": entry.size(), "content": entry.parse::<raw::Raw>()?.content().name()}))
    }

    fn parts(&self, entry: &Entry, visit: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        visit(entry.as_part("bin")?)
    }

    /// What takes the place of a kernel is run as one, however little it looks like one.
    fn check_replacement(&self, old: &Entry, new: &Document) -> Vec<Finding> {
        let was_kernel =
            old.parse::<raw::Raw>().is_ok_and(|old| old.content() == Content::NativeKernel);
        match new {
            Document::Raw(new) if was_kernel => new.check_as_kernel(),
            _ => new.check(),
        }
    }

    fn review(&self, old: Option<&Entry>, document: &Document, review: &mut Review) {
        let (Some(entry), Document::Raw(new)) = (old, document) else { return };
        let Ok(old) = entry.parse::<raw::Raw>() else { return };
        match old.content() {
            Content::Firmware if new.content() != Content::Firmware => review.object(
                "the new bytes are no whole HuC image: they lack its header, or the size that it states"
                    .to_owned(),
            ),
            Content::Firmware => {}
            Content::NativeKernel | Content::NativeFragment => {
                code::review("the kernel", Some(&old.bytes), &new.bytes, None, review);
                let recorded = anchors::recorded(entry, document);
                anchors::review("the kernel", &old.bytes, &new.bytes, recorded.get(&0), review);
            }
            Content::Data => {}
        }
    }
}
