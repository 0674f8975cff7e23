//! Running an outside program in a folder of its own, with limits on its time and output.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{Choice, Error, ErrorKind, Result, printable};

/// The most that is taken from one stream or file.
const OUTPUT_LIMIT: u64 = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const STDOUT: &str = "stdout";
const STDERR: &str = "stderr";

/// A program that was found.
#[derive(Clone, Debug)]
pub(super) struct Tool {
    name: &'static str,
    path: PathBuf,
    timeout: Duration,
}

/// A run that has ended. Its folder is removed with it.
#[derive(Debug)]
pub(super) struct Run {
    status: ExitStatus,
    /// What it printed.
    pub stdout: Vec<u8>,
    /// What it printed as errors.
    pub stderr: Vec<u8>,
    /// Where it ran.
    pub folder: TempDir,
}

impl Tool {
    /// The program that was `chosen`, or else `name` on `PATH`.
    pub fn find(name: &'static str, chosen: Option<&Path>, timeout: Duration) -> Result<Self> {
        let wanted = chosen.unwrap_or(Path::new(name));
        let found = match chosen {
            Some(path) if path.is_file() => Some(path.to_owned()),
            Some(path) if path.components().count() > 1 => None,
            _ => which::which(wanted).ok(),
        };
        let Some(found) = found else {
            let wanted = printable(wanted.as_os_str().as_encoded_bytes());
            let message = format!("cannot find {wanted}; install Debian's libigc-tools");
            return Err(Error::not_found(message));
        };
        // The program runs in another folder, where a relative path would mean something else.
        Ok(Self { name, path: path::absolute(found).map_err(Error::io)?, timeout })
    }

    /// Runs it in a new temporary folder, which holds `input` as the file `file_name`.
    pub fn run(&self, arguments: &[&str], file_name: &str, input: &[u8]) -> Result<Run> {
        let (folder, streams) = prepare(file_name, input)
            .map_err(|it| trouble("cannot make a temporary folder", it))?;
        let mut child = self.spawn(arguments, folder.path(), &streams).map_err(|error| {
            let path = printable(self.path.as_os_str().as_encoded_bytes());
            trouble(&format!("cannot run {path}"), error)
        })?;
        let status = self.wait(&mut child, &streams).inspect_err(|_| {
            // These fail only if it has just ended by itself.
            let _ = child.kill();
            let _ = child.wait();
        })?;
        let stdout = self.printed(&folder.path().join(STDOUT))?;
        let stderr = self.printed(&folder.path().join(STDERR))?;
        Ok(Run { status, stdout, stderr, folder })
    }

    fn spawn(&self, arguments: &[&str], folder: &Path, streams: &[File; 2]) -> io::Result<Child> {
        Command::new(&self.path)
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(streams[0].try_clone()?)
            .stderr(streams[1].try_clone()?)
            .spawn()
    }

    fn wait(&self, child: &mut Child, streams: &[File]) -> Result<ExitStatus> {
        let name = self.name;
        let start = Instant::now();
        loop {
            for stream in streams {
                if stream.metadata().map_err(Error::io)?.len() > OUTPUT_LIMIT {
                    return Err(Error::does_not_fit(format_args!("{name} printed too much")));
                }
            }
            if let Some(status) = child.try_wait().map_err(Error::io)? {
                return Ok(status);
            }
            if start.elapsed() > self.timeout {
                let message = format!("{name} was stopped after {:?}", self.timeout);
                return Err(Error::refused(message).needing(Choice::Timeout));
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn printed(&self, path: &Path) -> Result<Vec<u8>> {
        read_output(path).map_err(|error| error.after(format_args!("what {} printed", self.name)))
    }
}

/// A folder with the input, and the files that take the program's two streams.
fn prepare(file_name: &str, input: &[u8]) -> io::Result<(TempDir, [File; 2])> {
    let folder = TempDir::with_prefix("isakit-")?;
    fs::write(folder.path().join(file_name), input)?;
    // Files, not pipes: nothing that the program leaves running can then hold up the reading.
    let stdout = File::create(folder.path().join(STDOUT))?;
    let stderr = File::create(folder.path().join(STDERR))?;
    Ok((folder, [stdout, stderr]))
}

/// Without the system's number, which a caller would take to be about its own file.
fn trouble(what: &str, error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format_args!("{what}: {error}"))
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
pub(super) fn read_output(path: &Path) -> Result<Vec<u8>> {
    if !fs::symlink_metadata(path).map_err(Error::io)?.is_file() {
        return Err(Error::malformed("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(Error::io)?;
    file.take(OUTPUT_LIMIT + 1).read_to_end(&mut bytes).map_err(Error::io)?;
    if bytes.len() as u64 > OUTPUT_LIMIT {
        return Err(Error::does_not_fit(format_args!("it is over {} MiB", OUTPUT_LIMIT >> 20)));
    }
    Ok(bytes)
}

/// The start of what a program said, escaped and indented, to follow a message.
pub(super) fn quoted(output: &[u8]) -> String {
    const LINES: usize = 12;
    const WIDTH: usize = 200;
    let lines = output.split(|&byte| byte == b'\n');
    let mut said = lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let quote = |line: &[u8]| format!("\n  | {}", printable(&line[..line.len().min(WIDTH)]));
    let mut text: String = said.by_ref().take(LINES).map(quote).collect();
    text.extend(said.next().map(|_| "\n  | ..."));
    text
}
