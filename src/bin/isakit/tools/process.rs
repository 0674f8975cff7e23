//! Running an outside program in a folder of its own, with limits on its time and output.

use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use isakit::printable;
use tempfile::TempDir;

use crate::input;

/// The most that is taken from one stream or file.
const OUTPUT_LIMIT: u64 = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const STDOUT: &str = "stdout";
const STDERR: &str = "stderr";

// The `--timeout` option.
#[derive(clap::Args, Clone, Copy)]
pub struct TimeLimit {
    /// Stop Intel's tool if it takes longer than this for one kernel
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse().ok().and_then(|n| Duration::try_from_secs_f64(n).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

/// A program that was found.
pub struct Tool {
    name: &'static str,
    path: PathBuf,
    timeout: Duration,
}

/// A run that has ended. Its folder is removed with it.
pub struct Run {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub folder: TempDir,
}

impl Tool {
    /// The program that the option `flag` chose, or else `name` on `PATH`.
    pub fn find(
        name: &'static str,
        flag: &str,
        chosen: Option<&Path>,
        limit: TimeLimit,
    ) -> Result<Self> {
        let wanted = chosen.unwrap_or(Path::new(name));
        let found = match chosen {
            Some(path) if path.is_file() => Some(path.to_owned()),
            Some(path) if path.components().count() > 1 => None,
            _ => which::which(wanted).ok(),
        };
        let found = found.with_context(|| {
            format!(
                "cannot find {}; install Debian's libigc-tools, or give the path of {name} with {flag}",
                input::label(wanted)
            )
        })?;
        // The program runs in another folder, where a relative path would mean something else.
        Ok(Self { name, path: path::absolute(found)?, timeout: limit.timeout })
    }

    /// Runs it in a new temporary folder, which holds `input` as the file `file_name`.
    pub fn run(&self, arguments: &[&str], file_name: &str, input: &[u8]) -> Result<Run> {
        let folder = TempDir::with_prefix("isakit-").context("cannot make a temporary folder")?;
        let inside = |name: &str| folder.path().join(name);
        fs::write(inside(file_name), input).context("cannot write a temporary file")?;
        // Files, not pipes: nothing that the program leaves running can then hold up the reading.
        let streams = [File::create(inside(STDOUT))?, File::create(inside(STDERR))?];
        let mut child = Command::new(&self.path)
            .args(arguments)
            .current_dir(folder.path())
            .stdin(Stdio::null())
            .stdout(streams[0].try_clone()?)
            .stderr(streams[1].try_clone()?)
            .spawn()
            .with_context(|| format!("cannot run {}", input::label(&self.path)))?;
        let status = self.wait(&mut child, &streams).inspect_err(|_| {
            // These fail only if it has just ended by itself.
            let _ = child.kill();
            let _ = child.wait();
        })?;
        let read = |name| {
            read_output(&inside(name)).with_context(|| format!("what {} printed", self.name))
        };
        Ok(Run { status, stdout: read(STDOUT)?, stderr: read(STDERR)?, folder })
    }

    fn wait(&self, child: &mut Child, streams: &[File]) -> Result<ExitStatus> {
        let (name, start) = (self.name, Instant::now());
        loop {
            for stream in streams {
                ensure!(stream.metadata()?.len() <= OUTPUT_LIMIT, "{name} printed too much");
            }
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if start.elapsed() > self.timeout {
                bail!("{name} was stopped after {:?}; --timeout allows more", self.timeout);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

impl Run {
    /// How it ended, if that was badly.
    pub fn failure(&self) -> Option<String> {
        match self.status.code() {
            Some(0) => None,
            Some(code) => Some(format!("failed with exit status {code}")),
            None => Some(format!("crashed ({})", self.status)),
        }
    }
}

/// Reads a file that a program wrote.
pub fn read_output(path: &Path) -> Result<Vec<u8>> {
    ensure!(fs::symlink_metadata(path)?.is_file(), "it is not a plain file");
    let mut bytes = Vec::new();
    File::open(path)?.take(OUTPUT_LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= OUTPUT_LIMIT, "it is over {} MiB", OUTPUT_LIMIT >> 20);
    Ok(bytes)
}

/// The lines of a program's output, without trailing blanks.
pub fn lines(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

/// The start of what a program said, escaped and indented, to follow a message.
pub fn quoted(output: &[u8]) -> String {
    const LINES: usize = 12;
    const WIDTH: usize = 200;
    let mut said = lines(output).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let quote = |line: &[u8]| format!("\n  | {}", printable(&line[..line.len().min(WIDTH)]));
    let mut text: String = said.by_ref().take(LINES).map(quote).collect();
    text.extend(said.next().map(|_| "\n  | ..."));
    text
}
