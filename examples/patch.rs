//! A patch script: gives one kernel more shared local memory, wherever a file holds it.
//!
//! ```sh
//! cargo run --example patch -- corpora/sources/plain.c patched.c fill 8
//! ```
//!
//! The file may be a bare object, a C source or a library. It needs the feature `host`.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use isakit::host::Host;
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
    let [input, output, kernel, kilobytes] = &arguments[..] else {
        return Err("usage: patch INPUT OUTPUT KERNEL KILOBYTES".into());
    };
    let patched = patch(fs::read(input)?, kernel, kilobytes.parse()?)?;
    write_whole(Path::new(output), &patched)
}

/// The file with `SLMSize` set in the first object that has `kernel`.
fn patch(file: Vec<u8>, kernel: &str, kilobytes: u8) -> Result<Vec<u8>> {
    let host = Host::new(file);
    for embedded in host.objects() {
        let mut object = embedded.parse()?;
        let Ok(found) = object.kernel_mut(kernel) else { continue };
        found.body.set_attribute("SLMSize", AttributeValue::U8(kilobytes))?;

        if let Some(finding) = object.check().iter().find(|finding| finding.is_error()) {
            return Err(finding.to_string().into());
        }
        let replaced = host.replace(embedded, &object.to_bytes()?, None)?;
        replaced.notes.iter().for_each(|note| eprintln!("{note}"));
        return Ok(replaced.bytes);
    }
    Err(format!("no object has a kernel `{kernel}`").into())
}

/// `fs::write` would leave half a file after a failure, and `path` may be the only copy.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(".new");
    let mut file = fs::File::create_new(&temporary)?;
    let mode = fs::metadata(path).map_or(Ok(()), |old| file.set_permissions(old.permissions()));
    let written = mode.and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    written.and_then(|()| fs::rename(&temporary, path)).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        error.into()
    })
}

#[test]
fn a_source_is_patched_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernels.c");
    fs::copy("corpora/sources/plain.c", &path).unwrap();
    write_whole(&path, &patch(fs::read(&path).unwrap(), "fill", 8).unwrap()).unwrap();

    let object = Host::new(fs::read(&path).unwrap()).objects()[0].parse().unwrap();
    let size = object.kernel("fill").unwrap().body.attribute("SLMSize");
    assert_eq!(size, Some(AttributeValue::U8(8)));
    assert!(patch(fs::read(&path).unwrap(), "absent", 8).is_err());
}
