//! `iga64`, which disassembles and assembles native code.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use isakit::printable;
use isakit::visa::Platform;
use isakit::visa::compile::tool::{Run, Tool, lines, quoted, read_output};
use isakit::visa::compile::{check_gen_size, iga_platform};

use super::TimeLimit;

const CODE: &str = "input.dat";
const TEXT: &str = "input.asm";
const OUTPUT: &str = "output.dat";
const MOST_MISTAKES: usize = 10;

// The `--iga` and `--timeout` options.
#[derive(clap::Args)]
pub struct IgaChoice {
    /// Intel's iga64, if it is not on PATH
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::ExecutablePath)]
    iga: Option<PathBuf>,
    #[command(flatten)]
    pub limit: TimeLimit,
}

impl IgaChoice {
    pub fn find(&self) -> Result<Iga> {
        let tool = Tool::find("iga64", self.iga.as_deref(), self.limit.timeout);
        tool.map(Iga).map_err(|error| anyhow!("{error}, or give the path of iga64 with --iga"))
    }
}

/// The disassembler and assembler.
pub struct Iga(Tool);

/// What a run made, and the warnings that it gave, ready to follow a message.
pub struct Output<T> {
    pub value: T,
    pub warnings: String,
}

impl Iga {
    /// The listing, safe to show on a terminal.
    pub fn disassemble(&self, code: &[u8], platform: Platform) -> Result<Output<String>> {
        self.list(code, platform, &[])
    }

    /// The same, with `/* [OFFSET] */` before each instruction.
    pub fn disassemble_with_offsets(&self, code: &[u8], platform: Platform) -> Result<String> {
        Ok(self.list(code, platform, &["-Xprint-pc"])?.value)
    }

    /// Assembles `text`, which messages call `label`.
    pub fn assemble(&self, text: &str, label: &str, platform: Platform) -> Result<Output<Vec<u8>>> {
        let run = self.run("-a", platform, &["-o", OUTPUT], TEXT, text.as_bytes())?;
        let warnings = located(&run.stderr, text, label).unwrap_or_else(|| quoted(&run.stderr));
        if let Some(failure) = run.failure() {
            bail!("cannot assemble {label}: iga64 {failure}{warnings}");
        }
        let value = read_output(&run.folder.path().join(OUTPUT)).context("iga64 wrote no code")?;
        Ok(Output { value, warnings })
    }

    fn list(&self, code: &[u8], platform: Platform, options: &[&str]) -> Result<Output<String>> {
        check_gen_size(code).context("cannot disassemble the code")?;
        let run = self.run("-d", platform, options, CODE, code)?;
        let warnings = quoted(&run.stderr);
        if let Some(failure) = run.failure() {
            bail!("iga64 {failure} when it read the code as {platform}'s{warnings}");
        }
        ensure!(!run.stdout.trim_ascii().is_empty(), "iga64 printed no code{warnings}");
        let mut value = String::new();
        for line in lines(&run.stdout) {
            writeln!(value, "{}", printable(line))?;
        }
        Ok(Output { value, warnings })
    }

    fn run(
        &self,
        mode: &str,
        platform: Platform,
        options: &[&str],
        file_name: &str,
        input: &[u8],
    ) -> Result<Run> {
        let gpu = format!("-p={}", iga_platform(platform)?);
        let run = self.0.run(&[&[mode, &gpu], options, &[file_name]].concat(), file_name, input)?;
        ensure!(
            !String::from_utf8_lossy(&run.stderr).contains("invalid platform option"),
            "this iga64 is too old for {platform}; give --iga the one of Intel Graphics Compiler \
             2.40 or later, which Debian packages as libigc2-tools"
        );
        Ok(run)
    }
}

/// The assembler's messages, each as `LABEL:LINE:COLUMN: message` above its line of `text`.
fn located(stderr: &[u8], text: &str, label: &str) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let describe = |said: &str| {
        let (place, message) = said.strip_prefix("line ")?.split_once(": ")?;
        let (line, column) = place.split_once('.')?;
        let (line, column): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
        let source = quoted(text.lines().nth(line.checked_sub(1)?).unwrap_or_default().as_bytes());
        let help = match message.contains("unable to compact") {
            true => "\n  help: remove `Compacted`; the instruction then takes 16 bytes, not 8",
            false => "",
        };
        Some(format!("\n{label}:{line}:{column}: {}{source}{help}", printable(message)))
    };
    let messages: String = stderr.lines().filter_map(describe).take(MOST_MISTAKES).collect();
    (!messages.is_empty()).then_some(messages)
}
