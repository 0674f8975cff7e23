//! The constants of one file that describe the kernels of another. A build finds headers through
//! its own include paths, so only names tie the two together.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::OnceLock;

use memchr::memmem;

use super::Folder;
use super::includes::text_of;
use super::open::is_source;
use crate::container::c_source::{array_stems, resized, stem};
use crate::file::{File, Format, OpenOptions, size_diff};
use crate::text::counted;
use crate::{Change, Result, pack};

/// Finds the arrays of a tree by their names. Few comparisons need that, so it starts out empty.
pub(super) struct Constants<'a> {
    folder: &'a Folder,
    options: &'a OpenOptions,
    /// For each stem, the sources that may have an array with it.
    sources: OnceLock<HashMap<String, BTreeSet<&'a Path>>>,
}

impl<'a> Constants<'a> {
    pub fn new(folder: &'a Folder, options: &'a OpenOptions) -> Self {
        Self { folder, options, sources: OnceLock::new() }
    }

    /// The slot numbers that changed in a file, and the sizes of other files' arrays.
    pub fn diff(&self, old: &File, new: &File) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        let (Some(old_source), Some(new_source)) = (&old.source, &new.source) else {
            return Ok(changes);
        };
        let text = new.origin.view().read()?;
        if self.options.format.is_none_or(|format| format == Format::KernelPack)
            && memmem::find(&text, b"IDR_").is_some()
        {
            let slots = pack::renumbered_slots(&old.origin.view().read()?, &text);
            if !slots.is_empty() {
                let message = format!("{} changed", counted(slots.len(), "slot number"));
                changes.push(Change::new("slots-changed", message).with_details(slots));
            }
        }
        let mut sizes = resized(old_source, new_source);
        let stems = self.kernels_among(sizes.iter().map(|size| size.stem.as_str()), &text);
        sizes.retain(|size| stems.contains(&size.stem));
        changes.extend(sizes.iter().map(|it| size_diff::changed(&it.name, &it.old, &it.new)));
        Ok(changes)
    }

    /// The stems of the kernels in those sources that may have one of `stems`. Sources that include
    /// the `header` are left out, since they report its sizes themselves.
    fn kernels_among<'s>(
        &self,
        stems: impl Iterator<Item = &'s str>,
        header: &[u8],
    ) -> HashSet<String> {
        let paths = stems.filter_map(|stem| self.sources().get(stem)).flatten();
        let mut kernels = HashSet::new();
        for path in BTreeSet::from_iter(paths) {
            let Ok(file) = self.folder.open(path, self.options) else { continue };
            let Some(source) = &file.source else { continue };
            if file.origin.lengths(source).headers().iter().all(|it| *it.file.text != *header) {
                kernels.extend(size_diff::kernel_arrays(&file).iter().map(|array| stem(array)));
            }
        }
        kernels
    }

    fn sources(&self) -> &HashMap<String, BTreeSet<&'a Path>> {
        self.sources.get_or_init(|| {
            let mut sources = HashMap::<_, BTreeSet<_>>::new();
            for path in self.folder.files().filter(|path| is_source(path)) {
                for stem in array_stems(&text_of(&self.folder.root.join(path))) {
                    sources.entry(stem).or_default().insert(path);
                }
            }
            sources
        })
    }
}
