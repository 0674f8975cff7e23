use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use isakit::Finding;
use isakit::visa::Object;
use serde_json::{Value, json};

use crate::ui::{self, counted};
use crate::{Status, io};

/// Check that objects are well formed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check kernels.isa --json | jq -r '.findings[].code'

Exits with 1 if there is an error; warnings alone leave it 0.")]
pub struct Args {
    /// vISA objects
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut status = Status::Done;
        for path in &self.files {
            let findings = match io::read(path).map(Object::parse) {
                Ok(Ok(object)) => object.check(),
                Ok(Err(error)) => vec![error.into()],
                Err(error) => {
                    status = ui::fail(&error);
                    continue;
                }
            };
            if findings.iter().any(Finding::is_error) {
                status = status.max(Status::Finding);
            }
            io::print_verdict(|out| Ok(self.report(out, &io::label(path), &findings)?))?;
        }
        Ok(status)
    }

    fn report(
        &self,
        out: &mut dyn Write,
        label: &str,
        findings: &[Finding],
    ) -> std::io::Result<()> {
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let warnings = findings.len() - errors;
        if self.json {
            let findings = findings.iter().map(|Finding { severity, code, path, offset, message, help, .. }| {
                json!({"severity": severity.to_string(), "code": code, "path": path, "offset": offset, "message": message, "help": help})
            });
            return io::json_line(
                out,
                &json!({"path": label, "ok": errors == 0, "findings": Value::from_iter(findings)}),
            );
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
