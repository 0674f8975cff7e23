//! Code from Intel's OpenCL compiler, whose results other implementations agree on.

use crate::common::{corpus_folder, repository_path};
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs both versions of ocloc"]
fn compiled_kernels_give_their_known_results() {
    let script = repository_path("tests/data/opencl/as_raw.py");
    let new = corpus_folder().join("iga/ocloc").display().to_string();
    for (ocloc, device, platform, count) in [
        ("ocloc", "skl", "skl", 14),
        (&new, "tgllp", "tgllp", 14),
        (&new, "dg2", "dg2", 14),
        ("ocloc", "pvc", "pvcxt", 14),
        (&new, "bmg", "xe2", 15),
        (&new, "ptl", "xe3", 15),
        (&new, "nvl-p", "xe3p", 15),
    ] {
        let command = format!("python3 -B '{}' '{ocloc}' {device} {platform}", script.display());
        assert_eq!(Sandbox::new().ok(&command).stdout.lines().count(), count, "{device}");
    }
}
