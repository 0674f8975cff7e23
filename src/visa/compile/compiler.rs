//! `GenX_IR`, which compiles vISA to GEN code.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::CleanCopy;
use super::tool::{Run, Tool, quoted, read_output};
use crate::text::{counted, listed, some_of};
use crate::visa::{Gpu, Kernel, Object, Platform};
use crate::{Choice, Error, Name, Result};

const INPUT: &str = "input.isa";

/// Intel's compiler `GenX_IR`, as Debian 12's `libigc-tools` has it.
#[derive(Clone, Debug)]
pub struct Compiler(Tool);

impl Compiler {
    /// The compiler at `path`, or else on `PATH`. It is stopped after `timeout` for one kernel.
    pub fn find(path: Option<&Path>, timeout: Duration) -> Result<Self> {
        let tool = Tool::find("GenX_IR", path, timeout);
        tool.map(Self).map_err(|error| error.needing(Choice::Compiler))
    }

    /// Gives the `kernels` of `object` a GEN binary for `gpu`, and returns lines that say what was
    /// done. It becomes the only one of each, or with `keep_others` the last, which drivers run.
    pub fn compile(
        &self,
        object: &mut Object,
        kernels: Range<usize>,
        gpu: Gpu,
        keep_others: bool,
    ) -> Result<Vec<String>> {
        genx_ir_platform(gpu.platform())?;
        let subject = match object.kernels.get(kernels.clone()) {
            Some([only]) => only.name.to_string(),
            Some(kernels) => counted(kernels.len(), "kernel").to_string(),
            None => return Err(Error::not_found("the object has no such kernels")),
        };
        let mut size = 0;
        let mut dropped = BTreeSet::new();
        let mut unknown = BTreeSet::new();
        for index in kernels {
            let code = self.code_of(object, &object.kernels[index], gpu, &mut unknown)?;
            size += code.len();
            dropped.extend(install(&mut object.kernels[index], gpu.platform(), code, keep_others)?);
        }
        let mut done = format!("{subject}: compiled for {gpu}, {}", counted(size, "byte"));
        if !dropped.is_empty() {
            done += &format!("; dropped the GEN code for {}", some_of(dropped.iter()));
        }
        let mut lines = vec![done];
        if !unknown.is_empty() {
            let names = some_of(unknown.iter());
            lines.push(format!("compiled without attributes unknown to GenX_IR: {names}"));
        }
        Ok(lines)
    }

    /// Compiles the kernel at `index` for each platform that it has a GEN binary for.
    pub(crate) fn recompile(&self, object: &mut Object, index: usize) -> Result<Vec<String>> {
        let binaries = &object.kernels[index].gen_binaries;
        let platforms = Vec::from_iter(binaries.iter().map(|binary| binary.platform));
        let mut lines = Vec::new();
        for platform in platforms {
            lines.extend(self.compile(object, index..index + 1, platform.into(), true)?);
        }
        Ok(lines)
    }

    /// Adds to `unknown` the attributes that the compiler was not given.
    fn code_of(
        &self,
        object: &Object,
        kernel: &Kernel,
        gpu: Gpu,
        unknown: &mut BTreeSet<Name>,
    ) -> Result<Vec<u8>> {
        let compiled = CleanCopy::new(object, kernel, gpu).and_then(|mut copy| {
            unknown.append(&mut copy.unknown_attributes);
            self.run(&copy, gpu.platform())
        });
        compiled.map_err(|error| error.after(format_args!("cannot compile `{}`", kernel.name)))
    }

    fn run(&self, copy: &CleanCopy, platform: Platform) -> Result<Vec<u8>> {
        let arguments = [INPUT, "-platform", genx_ir_platform(platform)?, "-binary"];
        let run = self.0.run(&arguments, INPUT, &copy.bytes)?;
        // It goes on after many errors and exits with 0, so any complaint is a failure.
        let complaints = quoted(&[&run.stderr[..], b"\n", &verifier_report(&run)?].concat());
        if let Some(failure) = run.failure() {
            return Err(failed(format!("{failure}{complaints}")));
        }
        if !complaints.is_empty() {
            return Err(failed(format!("reported an error{complaints}")));
        }
        let path = run.folder.path().join(CleanCopy::OUTPUT);
        if !path.exists() {
            return Err(failed(format!("wrote no GEN code{}", quoted(&run.stdout))));
        }
        let code = read_output(&path).and_then(|code| check_gen_size(&code).map(|()| code));
        code.map_err(|error| error.after("GenX_IR's GEN code is unusable"))
    }
}

/// The value of `GenX_IR -platform` for a GPU. Fails if `GenX_IR` does not support the platform.
fn genx_ir_platform(platform: Platform) -> Result<&'static str> {
    let name = |platform: Platform| platform.specs()?.genx_ir_name;
    name(platform).ok_or_else(|| {
        let known = listed(Platform::known().filter(|&known| name(known).is_some()));
        Error::unsupported(format_args!("GenX_IR does not support {platform}, only {known}"))
    })
}

/// Fails if `code` is empty, or if its size cannot be that of whole GEN instructions, which have 8
/// or 16 bytes.
fn check_gen_size(code: &[u8]) -> Result<()> {
    match code.len() {
        0 => Err(Error::malformed("it is empty")),
        size if size.is_multiple_of(8) => Ok(()),
        size => Err(Error::malformed(format_args!("its {size} bytes end inside an instruction"))),
    }
}

fn failed(how: String) -> Error {
    Error::unsupported(format_args!("GenX_IR {how}"))
}

/// Faults in the vISA code go to a file, and are not printed.
fn verifier_report(run: &Run) -> Result<Vec<u8>> {
    for entry in fs::read_dir(run.folder.path()).map_err(Error::io)? {
        let entry = entry.map_err(Error::io)?;
        if entry.file_name().as_encoded_bytes().ends_with(b".errors.txt") {
            let report = read_output(&entry.path());
            return report.map_err(|error| error.after("GenX_IR's report of errors"));
        }
    }
    Ok(Vec::new())
}

/// Makes `code` the last GEN binary. Returns the other platforms that lost theirs.
fn install(
    kernel: &mut Kernel,
    tag: Platform,
    code: Vec<u8>,
    keep_others: bool,
) -> Result<Vec<Platform>> {
    let binaries = kernel.gen_binaries.extract_if(.., |it| !keep_others || it.platform == tag);
    let mut replaced = Vec::from_iter(binaries);
    let platforms = replaced.iter().map(|binary| binary.platform);
    let dropped = platforms.filter(|&platform| platform != tag).collect();
    // Reusing an entry keeps its place in the file.
    match replaced.pop() {
        Some(mut binary) => {
            binary.platform = tag;
            binary.bytes = code.into();
            kernel.gen_binaries.push(binary);
        }
        None => kernel.add_gen_binary(tag, code)?,
    }
    Ok(dropped)
}
