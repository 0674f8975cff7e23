//! `--save`. Whatever can be refused is refused before the run, which may be long.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::run::{Launch, Program, Report, Shape};

use super::kernel::input_index;
use super::load::is_png;
use super::syntax::Assignment;
use crate::input::{is_standard_stream, label};
use crate::{guard, output};

pub struct Saves<'a>(Vec<Save<'a>>);

struct Save<'a> {
    index: usize,
    path: &'a Path,
    /// Whether it is the picture of where two results differ, and not the surface.
    is_difference: bool,
}

/// A file that was written.
pub struct Saved<'a> {
    pub index: usize,
    pub path: &'a Path,
    pub size: usize,
    pub is_difference: bool,
}

impl<'a> Saves<'a> {
    pub fn new(
        program: &Program,
        launch: &Launch,
        surfaces: &'a [Assignment<PathBuf>],
        differences: &'a [Assignment<PathBuf>],
    ) -> Result<Self> {
        let mut saves = Vec::new();
        let mut destinations = Vec::new();
        for (number, wanted) in surfaces.iter().chain(differences).enumerate() {
            let Assignment { input, value: path } = wanted;
            let is_difference = number >= surfaces.len();
            let index = input_index(program, input)?;
            let label = label(path);
            let surface = launch.surface(index).with_context(|| {
                let input = program.input_name(index);
                format!("cannot save input {input}, which is not a surface")
            })?;
            if is_difference {
                let is_picture = matches!(surface.shape(), Shape::Picture(..));
                ensure!(is_picture, "{label}: only a picture's differences can be saved");
            } else if is_png(path) {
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
            saves.push(Save { index, path, is_difference });
        }
        Ok(Self(saves))
    }

    pub fn uses_standard_output(&self) -> bool {
        self.0.iter().any(|save| is_standard_stream(save.path))
    }

    /// Replaces all of the files, or none.
    pub fn write(&self, report: &Report) -> Result<Vec<Saved<'a>>> {
        let mut contents = Vec::new();
        let mut saved = Vec::new();
        for &Save { index, path, is_difference } in &self.0 {
            let surface =
                report.run.launch.surface(index).context("the launch has lost a surface")?;
            let bytes = match (is_difference, is_png(path)) {
                (true, true) => Cow::Owned(report.picture_of_differences(index)?.to_png()?),
                (true, false) => Cow::Owned(report.picture_of_differences(index)?.bytes().to_vec()),
                (false, true) => Cow::Owned(surface.to_png()?),
                (false, false) => Cow::Borrowed(surface.bytes()),
            };
            saved.push(Saved { index, path, size: bytes.len(), is_difference });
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
