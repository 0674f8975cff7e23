//! What changed between two objects, kernel by kernel.

use std::fmt::Display;

use super::descriptor::SharedField;
use super::metadata::{ARGUMENTS, KERNELS, sort_keys};
use super::object::Body;
use super::outline::without;
use super::text_file::TextFile;
use super::{Argument, CodeObject, Descriptor, Kernel, Object};
use crate::change::{KindCounts, joined_difference};
use crate::msgpack::{self, Value};
use crate::pairing::{Pair, Pairing};
use crate::text::{abridged, counted};
use crate::{Change, limits, printable};

impl Object {
    /// What changed from this object to `new`.
    ///
    /// Objects with different carriers are compared by content, so assembly equals its code object.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut diff = Diff::new();
        diff.roots(self, new);
        diff.kernels(self, new);
        if self.carrier() != new.carrier() {
            return diff.finish();
        }
        diff.subject.clear();
        match (&self.0, &new.0) {
            (Body::Code(old), Body::Code(new)) => diff.code_objects(old, new),
            (Body::Text(old), Body::Text(new)) => diff.texts(old, new),
            (Body::Packed { trailer: old, .. }, Body::Packed { trailer: new, .. }) => {
                diff.bytes("bytes-changed", "after the metadata", &[old], &[new]);
            }
            _ => {}
        }
        if diff.changes.is_empty()
            && let (Ok(old), Ok(new)) = (self.written(), new.written())
        {
            diff.bytes(
                "bytes-changed",
                "the same metadata, but other bytes differ",
                &[&old],
                &[&new],
            );
        }
        diff.finish()
    }

    fn described(&self) -> Vec<(Kernel<'_>, Option<Descriptor>)> {
        let mut descriptors = self.descriptors().unwrap_or_default().into_iter();
        self.kernels().map(|kernel| (kernel, descriptors.next().flatten())).collect()
    }
}

struct Diff {
    changes: Vec<Change>,
    counts: KindCounts,
    /// The subject of the changes that are reported next.
    subject: String,
    /// On each side, the offsets of the descriptors that were compared field by field.
    compared: [Vec<usize>; 2],
}

impl Diff {
    fn new() -> Self {
        Self {
            changes: Vec::new(),
            counts: KindCounts::up_to(limits::AMDHSA_CHANGES_PER_KIND),
            subject: String::new(),
            compared: Default::default(),
        }
    }

    fn add(&mut self, kind: &'static str, message: impl Display) {
        if self.counts.admit(kind) {
            self.changes.push(Change::new(kind, message).about(&self.subject));
        }
    }

    fn finish(mut self) -> Vec<Change> {
        self.changes.extend(self.counts.unlisted());
        self.changes
    }

    fn bytes(&mut self, kind: &'static str, what: impl Display, old: &[&[u8]], new: &[&[u8]]) {
        if let Some(difference) = joined_difference(old, new) {
            self.add(kind, format_args!("{what}: {difference}"));
        }
    }

    fn values(&mut self, kind: &'static str, prefix: &str, old: &Value, new: &Value) {
        msgpack::diff(old, new, |path, what| {
            self.add(kind, format_args!("{prefix}{}: {what}", path.trim_start_matches('.')));
        });
    }

    fn roots(&mut self, old: &Object, new: &Object) {
        let old = old.metadata();
        let new = new.metadata();
        if old.len() != new.len() {
            self.add("metadata-changed", format_args!("{} -> {} documents", old.len(), new.len()));
        }
        for (old, new) in old.iter().zip(new) {
            let [old, new] = [old, new].map(|metadata| without(&metadata.root, KERNELS));
            self.values("metadata-changed", "", &old, &new);
        }
    }

    fn kernels(&mut self, old: &Object, new: &Object) {
        let old_kernels = old.described();
        let new_kernels = new.described();
        let pairing = Pairing::new(&old_kernels, &new_kernels).by(|(k, _)| Some(k.name()));
        if pairing.is_reordered() {
            self.add("kernels-reordered", "kernels are in another order");
        }
        for pair in pairing.pairs() {
            let (Pair::Removed((kernel, _))
            | Pair::Added((kernel, _))
            | Pair::Both(_, (kernel, _))) = pair;
            self.subject = format!("kernel {}", shortened(kernel.name()));
            match pair {
                Pair::Removed(_) => self.add("kernel-removed", "removed"),
                Pair::Added(_) => self.add("kernel-added", "added"),
                Pair::Both(before, after) => {
                    let [old_keys, new_keys] =
                        [before, after].map(|(k, _)| without(k.value(), ARGUMENTS));
                    self.values("kernel-changed", "", &old_keys, &new_keys);
                    if let (Some(before), Some(after)) = (before.1, after.1) {
                        self.descriptors(before, after, old.code_object().zip(new.code_object()));
                    }
                    self.arguments(before.0, after.0);
                }
            }
        }
    }

    fn descriptors(
        &mut self,
        old: Descriptor,
        new: Descriptor,
        files: Option<(&CodeObject, &CodeObject)>,
    ) {
        const KIND: &str = "descriptor-changed";
        for field in SharedField::ALL {
            if let (Some(old), Some(new)) = (old.get(field), new.get(field))
                && old != new
            {
                let key = field.key();
                let old = field.show(old);
                let new = field.show(new);
                self.add(KIND, format_args!("descriptor's {key}: {old} -> {new}"));
            }
        }
        if let (Some(old), Some(new)) = (old.vgprs, new.vgprs)
            && old != new
        {
            self.add(KIND, format_args!("descriptor's VGPRs: {old} -> {new}"));
        }
        let Some((old_file, new_file)) = files else { return };
        for ((name, old), (_, new)) in
            old.settings(&old_file.image).zip(new.settings(&new_file.image))
        {
            if old != new {
                self.add(KIND, format_args!("descriptor's {name}: {old:#x} -> {new:#x}"));
            }
        }
        self.compared[0].push(old.offset);
        self.compared[1].push(new.offset);
    }

    fn arguments(&mut self, old: Kernel<'_>, new: Kernel<'_>) {
        let [old, new] =
            [old, new].map(|kernel| kernel.arguments().enumerate().collect::<Vec<_>>());
        let pairing = Pairing::new(&old, &new)
            .by(|(_, argument)| argument.name())
            .by(|(_, argument)| argument.value_kind().filter(|_| argument.is_hidden()))
            .by(|(_, argument)| (!argument.is_hidden()).then_some(()));
        for pair in pairing.pairs() {
            match pair {
                Pair::Removed(old) => {
                    self.add("argument-removed", format_args!("{}: removed", label(old)))
                }
                Pair::Added(new) => {
                    self.add("argument-added", format_args!("{}: added", label(new)))
                }
                Pair::Both(old, new) if old.1 == new.1 => {}
                Pair::Both(old, new) => {
                    let [mut before, mut after] = [old.1, new.1].map(|side| side.value().clone());
                    [&mut before, &mut after].into_iter().for_each(sort_keys);
                    self.values("argument-changed", &format!("{}: ", label(new)), &before, &after);
                }
            }
        }
        if pairing.is_reordered() {
            self.add("arguments-reordered", "arguments are in another order");
        }
    }

    fn code_objects(&mut self, old: &CodeObject, new: &CodeObject) {
        if old.version() != new.version() {
            self.add(
                "header-changed",
                format_args!("version: {} -> {}", old.version(), new.version()),
            );
        }
        if old.flags() != new.flags() {
            self.add(
                "header-changed",
                format_args!("flags: {:#x} -> {:#x}", old.flags(), new.flags()),
            );
        }
        let old = old.parts(&self.compared[0]);
        let new = new.parts(&self.compared[1]);
        for pair in
            Pairing::new(&old.sections, &new.sections).by(|section| Some(section.name)).pairs()
        {
            let (Pair::Removed(section) | Pair::Added(section) | Pair::Both(_, section)) = pair;
            let name = format_args!("section {}", printable(section.name));
            match pair {
                Pair::Removed(_) => self.add("section-changed", format_args!("{name}: removed")),
                Pair::Added(_) => self.add("section-changed", format_args!("{name}: added")),
                Pair::Both(old, new) => {
                    if old.flags != new.flags {
                        let old = old.flags;
                        let new = new.flags;
                        self.add(
                            "section-changed",
                            format_args!("{name}: flags {old:#x} -> {new:#x}"),
                        );
                    }
                    match section.name {
                        b".text" => self.bytes("code-changed", "code", &old.content, &new.content),
                        _ => self.bytes("section-changed", name, &old.content, &new.content),
                    }
                }
            }
        }
        self.bytes("bytes-changed", "headers and padding", &old.rest, &new.rest);
    }

    fn texts(&mut self, old: &TextFile, new: &TextFile) {
        let old = old.other_lines();
        let new = new.other_lines();
        if old == new {
            return;
        }
        let pairing = Pairing::new(&old, &new).by(Some);
        let changed = || {
            pairing.pairs().filter_map(|pair| match pair {
                Pair::Removed(line) => Some(('-', line)),
                Pair::Added(line) => Some(('+', line)),
                Pair::Both(..) => None,
            })
        };
        let moved = if pairing.is_reordered() { ", and some moved" } else { "" };
        let count = counted(changed().count(), "line");
        let message = format_args!("besides the metadata: {count} removed or added{moved}");
        let details =
            changed().map(|(sign, line)| format!("{sign} {}", shortened(line.trim_ascii())));
        self.changes.push(Change::new("bytes-changed", message).with_details(details));
    }
}

fn shortened(name: &[u8]) -> String {
    abridged(name, limits::AMDHSA_REPEATED_NAME).to_string()
}

fn label((index, argument): &(usize, Argument<'_>)) -> String {
    format!("argument {}", argument.name().map_or_else(|| index.to_string(), shortened))
}
