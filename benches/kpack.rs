//! Time and memory to list a 1 GB kpack archive, and to take the last payload out of it.

mod common;

use std::fs;
use std::process::Command;

use isakit::Blob;
use isakit::kpack::{Archive, Scheme};

const MOST_MEMORY: u64 = 64_000_000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.kpack");
    for (scheme, count) in [(Scheme::Zstd, 4096), (Scheme::None, 4096), (Scheme::Zstd, 8)] {
        let payload = noise((1 << 30) / count);
        let names: Vec<String> = (0..count).map(|index| format!("lib/lib{index}.so#0")).collect();
        let mut archive = Archive::new("large", "gfx942", scheme);
        archive.add_all(names.iter().map(|name| (&**name, "gfx942", payload.clone()))).unwrap();
        fs::write(&path, archive.to_bytes().unwrap()).unwrap();
        println!("{scheme}, {count} payloads, {} bytes", path.metadata().unwrap().len());

        let extract = ["extract", "--binary", &names[count - 1], "--arch", "gfx942"];
        for arguments in [&["list"][..], &extract] {
            let mut command = Command::new(common::program());
            let cost = common::measure(command.arg("kpack").args(arguments).arg(&path), 3);
            println!("  {:<8}{cost}", arguments[0]);
            assert!(cost.peak_bytes < MOST_MEMORY);
        }
    }
}

/// Bytes that do not compress, so that the archive is as large as its payloads.
fn noise(size: usize) -> Blob {
    let (mut bytes, mut state) = (Vec::with_capacity(size), 1u64);
    while bytes.len() < size {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        bytes.extend_from_slice(&state.to_le_bytes());
    }
    bytes.into()
}
