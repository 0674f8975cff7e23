//! The keywords that pick native code.

use isakit::file::{Entry, Piece, PieceChoice};
use pyo3::prelude::*;

/// The `Choice` of `_file.py`.
#[derive(FromPyObject)]
pub struct Choice {
    kernel: Option<Vec<u8>>,
    member: Option<String>,
    platform: Option<String>,
}

impl Choice {
    pub fn piece(&self, entry: &Entry) -> isakit::Result<Piece> {
        let platform = self.platform.as_deref().map(str::parse).transpose()?;
        let mut choice = PieceChoice::new().platform(platform);
        if let Some(name) = &self.kernel {
            choice = choice.kernel(name);
        }
        if let Some(selector) = &self.member {
            choice = choice.member(selector);
        }
        entry.piece(&choice)
    }
}
