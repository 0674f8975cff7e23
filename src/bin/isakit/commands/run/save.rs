//! `--save`. Whatever can be refused is refused before the run, which may be long.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::run::Launch;

use super::kernel::LoadedKernel;
use super::load::is_png;
use super::syntax::Assignment;
use crate::input::{is_standard_stream, label};
use crate::{guard, output};

/// Each input's index, and where its surface goes.
pub struct Saves<'a>(Vec<(usize, &'a Path)>);

/// A file that was written.
pub struct Saved<'a> {
    pub index: usize,
    pub path: &'a Path,
    pub size: usize,
}

impl<'a> Saves<'a> {
    pub fn new(
        kernel: &LoadedKernel,
        launch: &Launch,
        wanted: &'a [Assignment<PathBuf>],
    ) -> Result<Self> {
        let mut saves = Vec::new();
        let mut destinations = Vec::new();
        for Assignment { input, value: path } in wanted {
            let index = kernel.input_index(input)?;
            let label = label(path);
            let surface = launch.surface(index).with_context(|| {
                let input = kernel.program.input_name(index);
                format!("cannot save input {input}, which is not a surface")
            })?;
            if is_png(path) {
                surface.shape().check_png().context(label.clone())?;
            }
            ensure!(
                !guard::is_input(path),
                "{label}: the result would replace a file that it is made from; --save to another"
            );
            guard::refuse_overwriting(path, None, output::EMBED)?;
            ensure!(!path.is_dir(), "cannot write {label}: it is a folder");
            let destination = canonical(path).with_context(|| format!("cannot write {label}"))?;
            ensure!(!destinations.contains(&destination), "{label}: --save names it twice");
            destinations.push(destination);
            saves.push((index, path.as_path()));
        }
        Ok(Self(saves))
    }

    pub fn uses_standard_output(&self) -> bool {
        self.0.iter().any(|(_, path)| is_standard_stream(path))
    }

    /// Replaces all of the files, or none.
    pub fn write(&self, launch: &Launch) -> Result<Vec<Saved<'a>>> {
        let mut contents = Vec::new();
        let mut saved = Vec::new();
        for &(index, path) in &self.0 {
            let surface = launch.surface(index).context("the launch has lost a surface")?;
            let bytes = if is_png(path) {
                Cow::Owned(surface.to_png()?)
            } else {
                Cow::Borrowed(surface.bytes())
            };
            saved.push(Saved { index, path, size: bytes.len() });
            contents.push((path, bytes));
        }
        let (printed, files): (Vec<_>, Vec<_>) = contents
            .iter()
            .map(|(path, bytes)| (*path, &bytes[..]))
            .partition(|(path, _)| is_standard_stream(path));
        isakit::fs::write_together(&files).context("cannot write")?;
        for (path, bytes) in printed {
            output::write(path, bytes, output::EMBED)?;
        }
        Ok(saved)
    }
}

/// One name for all the ways to spell a path. It is an error if its folder is missing.
fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    })
}
