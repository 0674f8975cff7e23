//! Reading and writing files as the `isakit` program does: bounded, atomic and locked.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("kernels.isa");
//! isakit::fs::write(&path, b"old")?;
//!
//! let lock = isakit::fs::Lock::acquire(&path)?;
//! let old = isakit::fs::read(&path)?;
//! isakit::fs::write(&path, &[&old[..], b" and new"].concat())?;
//! drop(lock);
//! assert_eq!(std::fs::read(&path)?, b"old and new");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod lock;
mod new_folder;
mod read;
mod signals;
mod staged;
mod write;

pub use batch::Batch;
pub(crate) use batch::about;
pub use lock::Lock;
pub(crate) use read::{check_size, read_opened};
pub use read::{read, read_stream};
pub(crate) use signals::HeldSignals;
pub use write::{is_plain_file, write, write_together, write_with};
