//! `isakit._native`: the library's calls, in plain Python values. The public classes, and all that
//! is easier to say in Python, are in `isakit/`.

mod attribute;
mod entry;
mod file;
mod folder;
mod gate;
mod kernels;
mod native;
mod problem;
mod run;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::folder::{check_folder, check_since, diff_commit, diff_folders};
    #[pymodule_export]
    use super::{entry::Entry, file::File};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
