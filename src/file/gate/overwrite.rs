//! What would be lost if a new file took the place of one on disk.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::file::{File, FileKind};
use crate::text::{counted, some_of};
use crate::{Name, fs};

const C_EXTENSIONS: [&str; 17] = [
    "c", "c++", "cc", "cl", "cpp", "cu", "cuh", "cxx", "h", "hh", "hip", "hpp", "hxx", "inc",
    "inl", "ipp", "tcc",
];

/// What a file holds, as far as that decides whether another may take its place.
///
/// ```
/// use isakit::file::{File, Inventory};
///
/// let source = Inventory::at("corpora/sources/plain.c").expect("a source");
/// let object = File::open("corpora/samples/sum_skl.isa")?;
/// assert!(source.loss_to(Some(&Inventory::of(&object))).is_some());
/// assert!(source.loss_to(Some(&source)).is_none());
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inventory {
    kind: FileKind,
    objects: usize,
    /// For a source, the names of all its arrays.
    arrays: HashSet<Name>,
    /// For a source, the names that its other code uses.
    hand_written: BTreeSet<String>,
}

impl Inventory {
    /// What `file` holds.
    pub fn of(file: &File) -> Self {
        Self {
            kind: file.kind(),
            objects: file.entries().len(),
            arrays: file.array_names().cloned().collect(),
            hand_written: file.hand_written_names(),
        }
    }

    /// What the file at `path` holds, if it is a C source or a binary with objects in it. Anything
    /// else is the kind of file that a command writes, and may be written again.
    pub fn at(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        if !fs::is_plain_file(path) {
            return None;
        }
        let file = File::open(path).ok()?;
        let has_objects = !file.entries().is_empty();
        let is_worth_keeping = match file.kind() {
            FileKind::Bare => false,
            FileKind::Binary => has_objects,
            FileKind::Source => {
                has_objects || file.array_names().next().is_some() || is_named_as_c(path)
            }
        };
        if is_worth_keeping { Some(Self::of(&file)) } else { None }
    }

    pub(in crate::file) fn has_hand_written_code(&self) -> bool {
        !self.hand_written.is_empty()
    }

    /// Says what is lost if `new` takes its place. `None` stands for a file that holds no object.
    pub fn loss_to(&self, new: Option<&Self>) -> Option<String> {
        if new.is_some_and(|new| self.is_superseded_by(new)) {
            return None;
        }
        let objects = counted(self.objects, "object");
        let what = match self.kind {
            FileKind::Source if self.objects == 0 => "a C source".to_owned(),
            FileKind::Source => format!("a source that holds {objects}"),
            _ => format!("a binary that holds {objects}"),
        };
        let is_kept = |name: &&String| new.is_some_and(|new| new.hand_written.contains(*name));
        let code = Vec::from_iter(self.hand_written.iter().filter(|name| !is_kept(name)));
        if code.is_empty() || self.objects == 0 {
            return Some(format!("the result would replace {what}"));
        }
        Some(format!(
            "the result would replace {what}, and code that names {}",
            some_of(code.iter())
        ))
    }

    /// Writing a source or a library again, as a build does, is what the user asked for.
    fn is_superseded_by(&self, new: &Self) -> bool {
        if self.kind != FileKind::Source || new.kind != FileKind::Source {
            return self.kind == new.kind && new.objects > 0;
        }
        // A script may use one file for the source of one object after another.
        let is_scratch = self.arrays.len() == 1 && self.objects > 0 && new.objects > 0;
        let keeps_arrays = !self.arrays.is_empty() && self.arrays.is_subset(&new.arrays);
        (is_scratch || keeps_arrays) && self.hand_written.is_subset(&new.hand_written)
    }
}

fn is_named_as_c(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    C_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && path.metadata().is_ok_and(|file| file.len() > 0)
}
