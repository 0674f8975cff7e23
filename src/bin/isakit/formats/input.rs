//! A file that is read only as far as a format needs it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use isakit::Blob;

use crate::io;

const HEAD: u64 = 16 << 10;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// Cheap to clone. A pipe cannot be read twice, so it is read whole at once.
#[derive(Clone)]
pub struct Input {
    path: PathBuf,
    head: Blob,
    size: usize,
    whole: Rc<OnceCell<Blob>>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if io::is_standard_stream(path) || !path.is_file() {
            return Ok(Self::from_bytes(path, io::read(path)?));
        }
        let read = || {
            let (file, mut head) = (File::open(path)?, Vec::new());
            let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
            file.take(HEAD).read_to_end(&mut head)?;
            std::io::Result::Ok(Self {
                path: path.into(),
                head: head.into(),
                size,
                whole: Rc::default(),
            })
        };
        read().with_context(|| format!("cannot read {}", io::label(path)))
    }

    /// A file that has been read already.
    pub fn from_bytes(path: &Path, bytes: Blob) -> Self {
        let head = bytes.slice(0..bytes.len().min(HEAD as usize)).unwrap_or_default();
        Self { path: path.into(), head, size: bytes.len(), whole: Rc::new(bytes.into()) }
    }

    /// The first 16 KiB.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_elf(&self) -> bool {
        self.head.starts_with(b"\x7fELF")
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The whole file, which is read the first time.
    pub fn bytes(&self) -> Result<Blob> {
        if let Some(bytes) = self.whole.get() {
            return Ok(bytes.clone());
        }
        let bytes = io::read(&self.path)?;
        Ok(self.whole.get_or_init(|| bytes).clone())
    }

    /// A reader at the start of the file.
    pub fn reader(&self) -> Result<Box<dyn ReadSeek>> {
        Ok(match self.whole.get() {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(
                File::open(&self.path)
                    .with_context(|| format!("cannot read {}", io::label(&self.path)))?,
            ),
        })
    }
}
