//! A patch script: gives one kernel more shared local memory, wherever a file holds it.
//!
//! ```sh
//! cp corpora/sources/plain.c kernels.c && cargo run --example patch -- kernels.c fill 8
//! ```
//!
//! The file may be a bare object, a C source or a library. It needs the feature `file`.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use isakit::file::{Document, File};
use isakit::fs::Lock;
use isakit::visa::AttributeValue;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [path, kernel, kilobytes] = &arguments[..] else {
        return Err("usage: patch FILE KERNEL KILOBYTES".into());
    };
    patch(Path::new(path), kernel, kilobytes.parse()?)
}

/// Sets `SLMSize` in the first object that has `kernel`.
fn patch(path: &Path, kernel: &str, kilobytes: u8) -> Result<()> {
    let _lock = Lock::acquire(path)?;
    let file = File::open(path)?;
    for entry in file.entries() {
        let Document::Visa(mut object) = entry.document()? else { continue };
        let Ok(found) = object.kernel_mut(kernel) else { continue };
        found.body.set_attribute("SLMSize", AttributeValue::U8(kilobytes))?;

        let edited = file.update(entry, object, None)?;
        if let Some(finding) = edited.new_findings().iter().find(|finding| finding.is_error()) {
            return Err(finding.to_string().into());
        }
        edited.notes.iter().for_each(|note| eprintln!("{note}"));
        return Ok(edited.save_in_place()?);
    }
    Err(format!("no object has a kernel `{kernel}`").into())
}

#[test]
fn a_source_is_patched_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernels.c");
    std::fs::copy("corpora/sources/plain.c", &path).unwrap();
    patch(&path, "fill", 8).unwrap();

    let object: isakit::visa::Object = File::open(&path).unwrap().only().unwrap().parse().unwrap();
    let size = object.kernel("fill").unwrap().body.attribute("SLMSize");
    assert_eq!(size, Some(AttributeValue::U8(8)));
    assert!(patch(&path, "absent", 8).is_err());
}
