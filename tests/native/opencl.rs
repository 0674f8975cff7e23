//! The kernels of `tests/data/opencl`, compiled by both versions of Intel's `ocloc`.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use isakit::gpu::Platform;
use isakit::native::Generation;
use object::{Object as _, ObjectSection};

use crate::common::{corpus_folder, repository_path};

pub struct Kernel {
    pub name: String,
    pub platform: Platform,
    pub generation: Generation,
    pub code: Vec<u8>,
}

/// Every kernel for every GPU. They are compiled once for all tests.
pub fn compiled_kernels() -> &'static [Kernel] {
    static KERNELS: LazyLock<Vec<Kernel>> = LazyLock::new(compile_all);
    &KERNELS
}

fn compile_all() -> Vec<Kernel> {
    let new = corpus_folder().join("iga/ocloc");
    let new = new.to_str().unwrap();
    let mut all = Vec::new();
    for (ocloc, device, platform) in [
        ("ocloc", "skl", Platform::SKL),
        (new, "tgllp", Platform::TGLLP),
        (new, "dg2", Platform::DG2),
        ("ocloc", "pvc", Platform::PVCXT),
        (new, "bmg", Platform::XE2),
        (new, "ptl", Platform::XE3),
        (new, "nvl-p", Platform::NVL),
    ] {
        let generation = platform.generation().unwrap();
        let kernels = compiled(ocloc, device);
        assert!(kernels.len() >= 13, "{} kernels compile for {device}", kernels.len());
        all.extend(kernels.into_iter().map(|(name, code)| Kernel {
            name,
            platform,
            generation,
            code,
        }));
    }
    all
}

/// The code of each kernel in `tests/data/opencl` that compiles for `device`.
fn compiled(ocloc: &str, device: &str) -> Vec<(String, Vec<u8>)> {
    let mut kernels = Vec::new();
    for source in
        fs::read_dir(repository_path("tests/data/opencl")).unwrap().map(|it| it.unwrap().path())
    {
        if source.extension().is_none_or(|extension| extension != "cl") {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(ocloc);
        command
            .args(["compile", "-q", "--format", "zebin", "-device", device, "-file"])
            .arg(&source);
        // Some GPUs have no doubles or no images.
        if !command.current_dir(&folder).output().unwrap().status.success() {
            continue;
        }
        let mut outputs = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path());
        let zebin =
            fs::read(outputs.find(|path| path.extension().is_some_and(|it| it == "bin")).unwrap())
                .unwrap();
        for section in object::File::parse(&*zebin).unwrap().sections() {
            let name = section.name().unwrap().strip_prefix(".text.");
            // This is a stand-in for the program's symbols, and no kernel.
            if let Some(name) = name.filter(|&name| name != "Intel_Symbol_Table_Void_Program") {
                kernels.push((format!("{name} for {device}"), section.data().unwrap().to_vec()));
            }
        }
    }
    kernels
}
