//! isakit held against Intel's real media driver, which `probe/` starts on a fake GPU.
//!
//! Nothing executes: the driver loads objects, joins fragments and submits batches, and the probe
//! keeps them. Run `scripts/download_driver.py`, then `cargo test --test driver -- --ignored`.
//!
//! | Claim | Inputs | GPUs |
//! |---|---|---|
//! | The CM runtime loads what `check --platform` passes, and launches each kernel | The corpus, `corpora/`, `generate`'s valid and damaged objects, and each edit's result | BDW, SKL, BXT, ICLLP, TGL |
//! | The VP loader loads what passes. No job launches such a kernel | The same, up to the 86,008 bytes of the array that they replace | DG2 |
//! | `check` and the driver draw each limit of names, inputs, SLM and GEN binaries alike | An object on each side | Those above |
//! | The table of GPUs is right about CM runtimes and the tags that they accept | Tags 0 to 23 | 31 products, up to PTL |
//! | What the linker refuses or miswrites is an error | 12 faults in a shipped pair of packs | TGL |
//! | A patched library submits the old code plus the patch | `pack replace`; `strip` and `gen replace` | SKL, TGL, DG2; LNL for packs |
//!
//! In a new test, `Driver::new()` is a copy of the library to patch, and `submitted(gpu,
//! Job::Blend)` the kernel that it joins.
#![cfg(all(feature = "cli", feature = "arbitrary", target_os = "linux"))]

mod batch;
#[path = "../common/mod.rs"]
mod common;
mod driver;
mod limits;
mod objects;
mod packs;
mod patched;
mod positions;
mod probe;
