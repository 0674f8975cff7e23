//! `GenX_IR`, which compiles vISA to GEN code.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use isakit::visa::Platform;
use isakit::visa::native::{CleanCopy, check_gen_size, genx_ir_platform};

use super::process::{Run, TimeLimit, Tool, quoted, read_output};

const INPUT: &str = "input.isa";

/// The compiler, set up for one GPU.
pub struct GenxIr {
    tool: Tool,
    platform: &'static str,
}

impl GenxIr {
    pub fn find(chosen: Option<&Path>, platform: Platform, limit: TimeLimit) -> Result<Self> {
        let platform = genx_ir_platform(platform)?;
        Ok(Self { tool: Tool::find("GenX_IR", "--genx-ir", chosen, limit)?, platform })
    }

    pub fn compile(&self, copy: &CleanCopy) -> Result<Vec<u8>> {
        let arguments = [INPUT, "-platform", self.platform, "-binary"];
        let run = self.tool.run(&arguments, INPUT, &copy.bytes)?;
        // It goes on after many errors and exits with 0, so any complaint is a failure.
        let complaints = quoted(&[&run.stderr[..], b"\n", &verifier_report(&run)?].concat());
        match run.failure() {
            Some(failure) => bail!("GenX_IR {failure}{complaints}"),
            None if !complaints.is_empty() => bail!("GenX_IR reported an error{complaints}"),
            None => {}
        }
        let path = run.folder.path().join(CleanCopy::OUTPUT);
        if !path.exists() {
            bail!("GenX_IR wrote no GEN code{}", quoted(&run.stdout));
        }
        let code = read_output(&path).context("GenX_IR's GEN code is unusable")?;
        check_gen_size(&code).context("GenX_IR's GEN code is unusable")?;
        Ok(code)
    }
}

/// Faults in the vISA code go to a file, and are not printed.
fn verifier_report(run: &Run) -> Result<Vec<u8>> {
    for entry in fs::read_dir(run.folder.path())? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().ends_with(b".errors.txt") {
            return read_output(&entry.path()).context("GenX_IR's report of errors");
        }
    }
    Ok(Vec::new())
}
