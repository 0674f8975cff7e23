//! `iga64`, which disassembles GEN code.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use isakit::printable;
use isakit::visa::GenBinary;
use isakit::visa::native::{check_gen_size, iga_platform};

use super::process::{TimeLimit, Tool, lines, quoted};
use crate::ui;

const INPUT: &str = "input.dat";

/// The disassembler.
pub struct Iga(Tool);

impl Iga {
    pub fn find(chosen: Option<&Path>, limit: TimeLimit) -> Result<Self> {
        Tool::find("iga64", "--iga", chosen, limit).map(Self)
    }

    /// The listing, safe to show on a terminal.
    pub fn disassemble(&self, binary: &GenBinary) -> Result<String> {
        let platform = format!("-p={}", iga_platform(binary.platform)?);
        check_gen_size(&binary.bytes).context("cannot disassemble the GEN binary")?;
        let run = self.0.run(&["-d", &platform, INPUT], INPUT, &binary.bytes)?;
        let complaints = quoted(&run.stderr);
        if let Some(failure) = run.failure() {
            bail!("iga64 {failure}{complaints}");
        }
        ensure!(!run.stdout.trim_ascii().is_empty(), "iga64 printed no code{complaints}");
        if !complaints.is_empty() {
            ui::warn(format_args!("iga64 said:{complaints}"));
        }
        let mut listing = String::new();
        for line in lines(&run.stdout) {
            writeln!(listing, "{}", printable(line))?;
        }
        Ok(listing)
    }
}
