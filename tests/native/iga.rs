//! Intel's `iga64`, the oracle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use isakit::gpu::Platform;
use isakit::native::{Generation, decode};

use crate::common::corpus_folder;

/// One version of `iga64`, set to one generation.
pub struct Iga {
    program: PathBuf,
    pub generation: Generation,
}

impl Iga {
    /// The one that `scripts/download_tools.py` unpacks.
    pub fn new(generation: Generation) -> Self {
        Self { program: corpus_folder().join("iga/iga64"), generation }
    }

    /// Debian 12's, which knows GPUs up to PVC.
    pub fn old(generation: Generation) -> Option<Self> {
        Some(Self { program: "iga64".into(), generation })
            .filter(|_| generation <= Generation::XeHpc)
    }

    pub fn run(&self, options: &[&str], input: &[u8]) -> Output {
        let mut known = Platform::known().filter_map(Platform::specs);
        let name = known.find(|specs| specs.generation == self.generation).unwrap().iga_name;
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("input"), input).unwrap();
        let mut command = Command::new(&self.program);
        command.args(options).args([&format!("-p={name}"), "input"]).current_dir(&folder);
        command.output().unwrap_or_else(|error| panic!("{}: {error}", self.program.display()))
    }

    /// The bytes, or the complaints.
    pub fn assemble(&self, text: &str) -> Result<Vec<u8>, String> {
        let output = self.run(&["-a", "-Xwarn-on-compact-fail"], text.as_bytes());
        let complaints = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(output.stdout) } else { Err(complaints) }
    }

    /// The text as release 1.1.0 stored it, unless `iga64` finds fault with the code.
    pub fn disassemble(&self, code: &[u8]) -> Option<String> {
        let output = self.run(&["-d"], code);
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    }

    /// The text of each instruction that it decodes without an error, by offset.
    pub fn disassemble_each(&self, code: &[u8]) -> BTreeMap<usize, String> {
        let output = self.run(&["-d", "-n", "-Xprint-pc", "--output-on-fail"], code);
        let hex = |digits: &str| usize::from_str_radix(digits, 16).ok();
        let mut lines = BTreeMap::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            if let Some((offset, text)) =
                line.strip_prefix("/* [").and_then(|it| it.split_once("]  */"))
            {
                lines.insert(
                    hex(offset).unwrap(),
                    text.split_whitespace().collect::<Vec<_>>().join(" "),
                );
            }
        }
        for complaint in String::from_utf8_lossy(&output.stderr).lines() {
            if let Some((offset, _)) =
                complaint.strip_prefix("byte offset 0x").and_then(|it| it.split_once(": error"))
            {
                lines.remove(&hex(offset).unwrap());
            }
        }
        lines
    }

    /// The bytes of each line that it accepts.
    pub fn assemble_each(&self, lines: &[String]) -> Vec<Option<Vec<u8>>> {
        // It gives up after three mistakes, so short texts are quicker.
        lines.chunks(256).flat_map(|chunk| self.assemble_chunk(chunk)).collect()
    }

    fn assemble_chunk(&self, lines: &[String]) -> Vec<Option<Vec<u8>>> {
        let mut refused = BTreeSet::new();
        loop {
            let kept = |(index, line): (usize, &String)| {
                if refused.contains(&index) { "\n".to_owned() } else { format!("{line}\n") }
            };
            let complaints =
                match self.assemble(&lines.iter().enumerate().map(kept).collect::<String>()) {
                    Ok(code) => {
                        let mut made = decode(&code, self.generation).map(|it| it.bytes.to_vec());
                        return (0..lines.len())
                            .map(|index| if refused.contains(&index) { None } else { made.next() })
                            .collect();
                    }
                    Err(complaints) => complaints,
                };
            let count = refused.len();
            for complaint in complaints.lines().filter(|line| line.contains(": error")) {
                let number = complaint
                    .strip_prefix("line ")
                    .and_then(|it| it.split_once('.')?.0.parse::<usize>().ok());
                refused.extend(number.and_then(|number| number.checked_sub(1)));
            }
            if refused.len() == count {
                // It crashed, or named no line.
                if lines.len() == 1 {
                    return vec![None];
                }
                return lines
                    .chunks(lines.len().div_ceil(2))
                    .flat_map(|half| self.assemble_chunk(half))
                    .collect();
            }
        }
    }
}
