//! A temporary folder with the sample objects in it, and a shell that finds `isakit`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Sandbox {
    /// Has `sum.isa` (SKL, no functions) and `blend.isa` (TGLLP, one function), and a copy of `corpora/`.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        let corpora = repository().join("corpora");
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(&corpora)
                .arg(sandbox.0.path())
                .status()
                .unwrap()
                .success()
        );
        sandbox.ok("cp corpora/samples/sum_skl.isa sum.isa && cp corpora/samples/blend_tgllp.isa blend.isa");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn run(&self, script: &str) -> Outcome {
        let program = Path::new(env!("CARGO_BIN_EXE_isakit")).parent().unwrap().to_owned();
        let path = env::join_paths(
            [program].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
        )
        .unwrap();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .current_dir(self.0.path())
            .env("PATH", path)
            .env("CASES", repository().join("tests/data/cases"))
            .env("HOME", self.0.path());
        let output = shell.env_remove("CLICOLOR_FORCE").stdin(Stdio::null()).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(&self, status: i32, script: &str) -> Outcome {
        let outcome = self.run(script);
        assert_eq!(outcome.status, status, "{script}\n{}{}", outcome.stdout, outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Outcome {
        self.exits(0, script)
    }

    /// Expects status 2, and a message with `cause` in it.
    #[track_caller]
    pub fn refuses(&self, script: &str, cause: &str) {
        let message = self.exits(2, script).stderr;
        assert!(message.contains(cause), "{script}\n{message}");
    }

    #[track_caller]
    pub fn info(&self, file: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("isakit info --json {file}")).stdout).unwrap()
    }
}
