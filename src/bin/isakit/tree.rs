//! What the commands that take folders share.

use std::path::Path;

use crate::input::is_standard_stream;

pub fn is_folder(path: &Path) -> bool {
    !is_standard_stream(path) && path.is_dir()
}

/// A progress bar for a job of the library's, which tells it how many files are done.
pub fn progress(job: &'static str) -> impl Fn(usize, usize) + Sync {
    let bar = crate::ui::progress(job, 1);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
