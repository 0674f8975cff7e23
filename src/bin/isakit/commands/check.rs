use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use isakit::Finding;
use isakit::host::{Embedded, Host};
use isakit::visa::{KernelPool, Loader, Object, Platform};
use serde_json::{Value, json};

use crate::source::{HostFile, ObjectChoice};
use crate::ui::{self, counted};
use crate::{Status, io};

/// Check that objects are well formed, and that a driver will load them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check kernels.c --loader cm --platform tgllp
  isakit check kernels.isa --json | jq -r '.findings[].code'

Exits with 1 if there is an error; warnings alone leave it 0.")]
pub struct Args {
    /// vISA objects, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    choice: ObjectChoice,

    /// Also apply the rules of this loader of the media driver: cm or vp
    #[arg(long, value_name = "L")]
    loader: Option<Loader>,

    /// The GPU to load on: a name such as TGLLP, or an id. Without --loader, it means cm
    #[arg(short, long, value_name = "P")]
    platform: Option<Platform>,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (mut status, mut pool) = (Status::Done, KernelPool::default());
        for path in &self.files {
            status =
                status.max(self.check(path, &mut pool).unwrap_or_else(|error| ui::fail(&error)));
        }
        Ok(status)
    }

    fn check(&self, path: &Path, pool: &mut KernelPool) -> Result<Status> {
        let file = HostFile::read(path)?;
        let chosen = file.chosen(&self.choice)?;
        let mut status = Status::Done;
        let mut report = |embedded: Option<&Embedded>, findings: Vec<Finding>| {
            if findings.iter().any(Finding::is_error) {
                status = Status::Finding;
            }
            io::print_verdict(|out| Ok(self.report(out, &file, embedded, &findings)?))
        };
        if chosen.is_empty() {
            report(None, vec![Host::nothing_found()])?;
        }
        for embedded in chosen {
            let mut findings = embedded.parse().map_or_else(
                |error| vec![error.into()],
                |object| self.findings(&object, &file.label_of(embedded), pool),
            );
            findings.extend(file.host.check(embedded));
            report(Some(embedded), findings)?;
        }
        Ok(status)
    }

    fn findings(&self, object: &Object, label: &str, pool: &mut KernelPool) -> Vec<Finding> {
        let mut findings = object.check();
        if let Some(loader) = self.loader.or(self.platform.and(Some(Loader::Cm))) {
            findings.extend(object.check_loader(loader, self.platform));
        }
        if self.loader == Some(Loader::Vp) {
            findings.extend(pool.add(label, object));
        }
        findings
    }

    fn report(
        &self,
        out: &mut dyn Write,
        file: &HostFile,
        embedded: Option<&Embedded>,
        findings: &[Finding],
    ) -> std::io::Result<()> {
        let label =
            &embedded.map_or_else(|| file.label.clone(), |embedded| file.label_of(embedded));
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let warnings = findings.len() - errors;
        if self.json {
            let findings = findings.iter().map(|Finding { severity, code, path, offset, message, help, .. }| {
                json!({"severity": severity.to_string(), "code": code, "path": path, "offset": offset, "message": message, "help": help})
            });
            let keys = json!({"ok": errors == 0, "findings": Value::from_iter(findings)});
            return io::json_line(out, &file.json_line(embedded, keys));
        }
        findings.iter().try_for_each(|finding| writeln!(out, "{}", ui::finding(label, finding)))?;
        match (errors, warnings) {
            (0, 0) => writeln!(out, "{label}: ok"),
            (0, _) => writeln!(out, "{label}: ok, with {}", counted(warnings, "warning")),
            (_, 0) => writeln!(out, "{label}: {}", counted(errors, "error")),
            _ => writeln!(
                out,
                "{label}: {}, {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            ),
        }
    }
}
