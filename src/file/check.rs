//! Checks files and folders, as `isakit check` does.

use std::path::{Path, PathBuf};

use super::folder::in_parallel;
use super::{Entry, File, FileKind, Folder, Format, OpenOptions, Unreadable};
use crate::text::printable_path;
use crate::visa::{Gpu, KernelPool, Loader, Object};
use crate::{Blob, Error, ErrorKind, Finding, Name};

/// Checks any number of files. It remembers their kernels, which for the VP loader must have
/// different names across them all.
///
/// ```
/// use isakit::file::{Checker, Folder, Links, OpenOptions};
///
/// let folder = Folder::list("corpora/sources", Links::Follow);
/// for verdict in Checker::new().folder(&folder, &OpenOptions::new(), |_, _| {}) {
///     assert_eq!(verdict?.findings, []);
/// }
/// # Ok::<(), isakit::file::Unreadable>(())
/// ```
#[derive(Debug, Default)]
pub struct Checker {
    loader: Option<(Loader, Option<Gpu>)>,
    gpu: Option<Gpu>,
    pool: KernelPool,
}

/// The findings of one entry, or of a file that should have one. The file need not stay open for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The file.
    pub path: PathBuf,
    /// What to call the entry in messages, such as `kernels.c[FILL]`.
    pub label: String,
    /// The entry's format, unless there is no entry.
    pub format: Option<Format>,
    /// As [`Entry::index`].
    pub index: Option<usize>,
    /// As [`Entry::name`].
    pub name: Option<Name>,
    /// Everything that is wrong or odd.
    pub findings: Vec<Finding>,
    /// Kept until its kernels are in the pool.
    object: Option<Object>,
}

impl Verdict {
    /// The verdict on a file that gives no entry, because of `error`.
    pub fn without_entry(path: &Path, error: Error) -> Self {
        Self {
            path: path.to_owned(),
            label: printable_path(path).to_string(),
            format: None,
            index: None,
            name: None,
            findings: vec![error.into()],
            object: None,
        }
    }
}

impl Checker {
    /// A checker for the rules of each format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also applies the rules of `loader` to vISA objects, on `gpu` if there is one.
    #[must_use]
    pub fn loader(self, loader: Loader, gpu: Option<Gpu>) -> Self {
        Self { loader: Some((loader, gpu)), ..self }
    }

    /// Takes `gpu` for that of native code which names none, as [`Entry::pieces_on`] does.
    #[must_use]
    pub fn gpu(self, gpu: Gpu) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    /// The same rules, and no kernels yet.
    pub(super) fn afresh(&self) -> Self {
        Self { loader: self.loader, gpu: self.gpu, pool: KernelPool::default() }
    }

    pub(super) fn has_loader(&self) -> bool {
        self.loader.is_some()
    }

    /// Checks one entry of `file`, which is at `path`.
    pub fn entry(&mut self, path: &Path, file: &File, entry: &Entry) -> Verdict {
        let mut verdict = self.judge(path, file, entry);
        self.add_to_pool(&mut verdict);
        verdict
    }

    /// Checks every entry in a folder, on every core. A file without entries is passed over, unless
    /// its name says that it should have one. A folder without any has a verdict of its own.
    ///
    /// `progress` is told how many files are done, and how many there are.
    pub fn folder(
        &mut self,
        folder: &Folder,
        options: &OpenOptions,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Vec<Result<Verdict, Unreadable>> {
        let paths = Vec::from_iter(folder.files());
        let by_file = in_parallel(&paths, progress, |path| self.judge_file(folder, path, options));
        let mut verdicts = Vec::from_iter(folder.unlisted().iter().cloned().map(Err));
        verdicts.extend(by_file.into_iter().flatten());
        for verdict in verdicts.iter_mut().flatten() {
            self.add_to_pool(verdict);
        }
        if verdicts.is_empty() {
            let nothing = options.clone().only_recognised(true).parse(Blob::default());
            let error = nothing.and_then(|file| file.require_entries().map(drop)).err();
            verdicts.extend(error.map(|error| Ok(Verdict::without_entry(folder.root(), error))));
        }
        verdicts
    }

    fn judge_file(
        &self,
        folder: &Folder,
        path: &Path,
        options: &OpenOptions,
    ) -> Vec<Result<Verdict, Unreadable>> {
        match folder.open(path, options) {
            Ok(file) => {
                let path = folder.shown_path(path);
                file.entries.iter().map(|entry| Ok(self.judge(&path, &file, entry))).collect()
            }
            Err(Unreadable { path, error }) if error.kind() == ErrorKind::NotFound => {
                vec![Ok(Verdict::without_entry(&path, error))]
            }
            Err(unreadable) => vec![Err(unreadable)],
        }
    }

    fn judge(&self, path: &Path, file: &File, entry: &Entry) -> Verdict {
        let mut verdict = Verdict {
            path: path.to_owned(),
            label: printable_path(path).to_string(),
            format: Some(entry.format()),
            index: entry.index(),
            name: entry.name().cloned(),
            findings: entry.check_on(self.gpu),
            object: None,
        };
        if file.kind != FileKind::Bare {
            verdict.label += &format!("[{}]", entry.selector());
        }
        if let Some((loader, gpu)) = self.loader
            && entry.format() == Format::Visa
            && let Ok(object) = entry.parse::<Object>()
        {
            verdict.findings.extend(match gpu {
                Some(gpu) => object.check_loader_on(loader, gpu),
                None => object.check_loader(loader, None),
            });
            if loader == Loader::Vp {
                verdict.object = Some(object);
            }
        }
        verdict
    }

    fn add_to_pool(&mut self, verdict: &mut Verdict) {
        if let Some(object) = verdict.object.take() {
            verdict.findings.extend(self.pool.add(&verdict.label, &object));
        }
    }
}
