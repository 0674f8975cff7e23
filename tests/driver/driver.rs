//! A copy of the driver that a test may patch, and the jobs that it can be given.

use std::fmt::Write;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use isakit::visa::{Gpu, InputKind, Kernel, Object};
use tempfile::TempDir;

use crate::{batch, common, probe};

/// libva loads no other name.
const LIBRARY: &str = "iHD_drv_video.so";

/// Each GPU that the probe can fake: isakit's name, the kernel interface and the PCI id.
pub const GPUS: &[(&str, &str, &str)] = &[
    ("BDW", "i915", "1616"),
    ("SKL", "i915", "1912"),
    ("KBL", "i915", "5912"),
    ("CFL", "i915", "3e92"),
    ("WHL", "i915", "3ea0"),
    ("CML", "i915", "9b41"),
    ("AML", "i915", "591c"),
    ("BXT", "i915", "5a84"),
    ("GLK", "i915", "3185"),
    ("ICLLP", "i915", "8a52"),
    ("JSL", "i915", "4e71"),
    ("EHL", "i915", "4571"),
    ("TGL", "i915", "9a49"),
    ("RKL", "i915", "4c8a"),
    ("ADLS", "i915", "4680"),
    ("ADLP", "i915", "46a6"),
    ("ADLN", "i915", "46d0"),
    ("RPLS", "i915", "a780"),
    ("RPLP", "i915", "a7a0"),
    ("DG1", "i915", "4905"),
    ("SG1", "i915", "4907"),
    ("XeHP", "i915", "0201"),
    ("DG2", "i915", "56a0"),
    ("ATSM", "i915", "56c0"),
    ("PVCXT", "i915", "0bd5"),
    ("MTL", "i915", "7d55"),
    ("ARLS", "i915", "7d67"),
    ("ARLH", "i915", "7d51"),
    ("LNL", "xe", "64a0"),
    ("BMG", "xe", "e20b"),
    ("PTL", "xe", "b080"),
];

/// A job that makes the driver launch kernels of its own.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// Blends two layers, with a kernel that is joined from the fragments of a VP pack.
    Blend,
    /// Fills a surface through the CM runtime, with `pGPUInit_kernel_isa_*`.
    Fill,
    /// On DG2 and MTL: denoises a frame through the VP loader, with `IGVPHVS_DENOISE_XE_HPG`.
    Denoise,
}

impl Job {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Blend => &["blend", "RGBA:320x200", "NV12:640x480", "NV12:64x64"],
            Self::Fill => &["fill"],
            Self::Denoise => &["denoise"],
        }
    }
}

/// What the driver says of a job. An error names the call that failed, or the signal.
pub type Verdict<T = ()> = Result<T, String>;

pub struct Driver {
    folder: TempDir,
}

impl Driver {
    /// The driver as it is shipped.
    pub fn new() -> Self {
        let driver = Self { folder: TempDir::new().unwrap() };
        fs::copy(Self::shipped_library(), driver.library()).unwrap();
        driver
    }

    pub fn shipped_library() -> PathBuf {
        probe::PREFIX.join("lib/dri").join(LIBRARY)
    }

    pub fn library(&self) -> PathBuf {
        self.path(LIBRARY)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs `isakit` with the words of `arguments` beside the library, for which `LIB` stands.
    pub fn try_isakit(&self, arguments: &str) -> Output {
        let mut isakit = Command::new(env!("CARGO_BIN_EXE_isakit"));
        isakit.args(arguments.replace("LIB", LIBRARY).split(' '));
        isakit.current_dir(&self.folder).output().unwrap()
    }

    #[track_caller]
    pub fn isakit(&self, arguments: &str) {
        let output = self.try_isakit(arguments);
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    /// Writes into the library without isakit, which would refuse to break it.
    pub fn overwrite(&self, offset: usize, bytes: &[u8]) {
        let library = File::options().write(true).open(self.library()).unwrap();
        library.write_all_at(bytes, offset as u64).unwrap();
    }

    /// The code of the one kernel that `job` makes the driver submit on `gpu`.
    pub fn submitted(&self, gpu: &str, job: Job) -> Verdict<Vec<u8>> {
        let dump = TempDir::new().unwrap();
        conclusion(self.probe(gpu).args(job.words()).env("PROBE_DUMP", dump.path()))?;
        let submissions = fs::read_dir(&dump).unwrap();
        let mut kernels =
            Vec::from_iter(submissions.flat_map(|it| batch::kernels(&it.unwrap().path())));
        kernels.dedup();
        match <[_; 1]>::try_from(kernels) {
            Ok([kernel]) => Ok(kernel),
            Err(kernels) => Err(format!("{} kernels were launched", kernels.len())),
        }
    }

    /// Whether `job` comes to its end.
    pub fn run(&self, gpu: &str, job: Job) -> Verdict {
        conclusion(self.probe(gpu).args(job.words()))
    }

    /// For each object, whether the CM runtime loads it and launches all of its kernels.
    pub fn launch(&self, gpu: &str, objects: &[&[u8]]) -> Vec<Verdict> {
        let mut jobs = String::new();
        for (index, &bytes) in objects.iter().enumerate() {
            let path = self.path(&format!("{index}.isa"));
            fs::write(&path, bytes).unwrap();
            writeln!(jobs, "{}", launches(&path, &Object::parse(bytes).unwrap())).unwrap();
        }
        fs::write(self.path("jobs"), jobs).unwrap();
        let jobs = File::open(self.path("jobs")).unwrap();
        let output = self.probe(gpu).arg("launch").stdin(jobs).output().unwrap();
        let verdicts = verdicts(&output);
        assert_eq!(verdicts.len(), objects.len(), "{gpu}: {output:?}");
        verdicts
    }

    fn probe(&self, gpu: &str) -> Command {
        let wanted: Gpu = gpu.parse().unwrap();
        let (_, interface, pci_id) = GPUS.iter().find(|row| row.0.parse() == Ok(wanted)).unwrap();
        let mut probe = Command::new(&*probe::PROGRAM);
        probe.args([interface, pci_id]).env_clear().current_dir(&self.folder);
        probe.env("LIBVA_DRIVERS_PATH", self.folder.path());
        probe.env("LD_LIBRARY_PATH", probe::PREFIX.join("lib"));
        probe
    }
}

/// Where the shipped library has the array `name`, and its bytes. `nm` says, not isakit.
pub fn shipped_array(name: &str) -> (usize, Vec<u8>) {
    let library = Driver::shipped_library();
    let output = Command::new("nm").args(["-P", "-t", "d"]).arg(&library).output().unwrap();
    let symbols = String::from_utf8(output.stdout).unwrap();
    // A read-only array's address is its offset in the file.
    let start = format!("{name} r ");
    let place = symbols.lines().find_map(|line| line.strip_prefix(&start)).unwrap();
    let (offset, size) = place.split_once(' ').unwrap();
    let offset: usize = offset.parse().unwrap();
    (offset, common::read(&library)[offset..][..size.parse().unwrap()].to_vec())
}

fn verdicts(output: &Output) -> Vec<Verdict> {
    let verdict = |line: &str| if line == "ok" { Ok(()) } else { Err(line.to_owned()) };
    String::from_utf8_lossy(&output.stdout).lines().map(verdict).collect()
}

fn conclusion(probe: &mut Command) -> Verdict {
    let output = probe.output().unwrap();
    verdicts(&output).pop().unwrap_or(Err(output.status.to_string()))
}

/// The line that asks the probe to launch each kernel of an object in every way that suits it.
fn launches(path: &Path, object: &Object) -> String {
    let mut line = path.display().to_string();
    for kernel in &object.kernels {
        for mode in modes(kernel) {
            write!(line, "\t{mode} x").unwrap();
            line.extend(kernel.name.iter().map(|byte| format!("{byte:02x}")));
            for input in &kernel.inputs {
                write!(line, " {} {}", input.kind.0, input.size).unwrap();
            }
        }
    }
    line
}

fn modes(kernel: &Kernel) -> &'static [&'static str] {
    for input in &kernel.inputs {
        match input.kind {
            InputKind::LOCAL_SIZE | InputKind::GROUP_COUNT | InputKind::LOCAL_ID => {
                return &["groups"];
            }
            InputKind::SCOREBOARD_DELTAS
            | InputKind::SCOREBOARD_SURFACE
            | InputKind::SCOREBOARD_COUNT => return &["threads"],
            _ => {}
        }
    }
    &["groups", "threads"]
}
