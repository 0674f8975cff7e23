//! What to call the file of an archive. The labels come from the input, so they cannot be trusted.

use super::Archive;
use crate::text::harmless;

const LONGEST_LABEL: usize = 100;

impl Archive {
    /// `GROUP-FAMILY.kpack`, with nothing in it that leads out of a folder. It suits the parts of
    /// [`split`](Self::split).
    pub fn file_name(&self) -> String {
        let [group, family] = self.harmless_labels(b"-");
        format!("{group}-{family}.kpack")
    }

    /// `GROUP_FAMILY.kpack`, under which the runtime looks for a part of
    /// [`split_by_arch`](Self::split_by_arch). It keeps the marks of `gfx942:xnack+`.
    pub fn runtime_file_name(&self) -> String {
        let kept: &[u8] = if cfg!(windows) { b"-+." } else { b"-+.:" };
        let [group, family] = self.harmless_labels(kept);
        format!("{group}_{family}.kpack")
    }

    fn harmless_labels(&self, kept: &[u8]) -> [String; 2] {
        [self.toc().group(), self.toc().family()].map(|label| {
            let label = label.unwrap_or(b"archive");
            harmless(&label[..label.len().min(LONGEST_LABEL)], kept)
        })
    }
}
