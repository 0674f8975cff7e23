use std::io::Write;

use anyhow::{Context, Result};
use isakit::Finding;
use isakit::host::Host;
use isakit::visa::{Gpu, KernelPool, Loader};
use serde_json::{Value, json};

use crate::formats::{AnyFiles, Entry, LoaderRules, Opened};
use crate::select::{Offering, gpu};
use crate::shelf::Shelved;
use crate::ui::{self, counted};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check kernels.c --loader cm --platform tgllp
  isakit check kernels.isa --json | jq -r '.findings[].code'

Exits with 1 if there is an error; warnings alone leave it 0.")]
pub struct Args {
    #[command(flatten)]
    files: AnyFiles,

    /// Also apply the rules of this loader of the media driver
    #[arg(long, value_name = "L", value_parser = Offering(str::parse::<Loader>, || vec!["cm", "vp"]))]
    loader: Option<Loader>,

    /// The GPU to load on, by name or id; without --loader, the loader is cm
    #[arg(short, long, value_name = "P", value_parser = gpu())]
    platform: Option<Gpu>,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let loader = self.loader.or(self.platform.and(Some(Loader::Cm)));
        let mut rules = loader.map(|loader| LoaderRules {
            loader,
            gpu: self.platform,
            pool: KernelPool::default(),
        });
        self.files.for_each(|file| self.check(file, &mut rules))
    }

    fn check(&self, file: &Opened, rules: &mut Option<LoaderRules>) -> Result<Status> {
        let chosen = file.chosen(&self.files.choice)?;
        let mut status = Status::Done;
        let mut report = |entry: Option<&Entry>, findings: Vec<Finding>| {
            if findings.iter().any(Finding::is_error) {
                status = Status::Finding;
            }
            io::print_verdict(|out| Ok(self.report(out, file, entry, &findings)?))
        };
        if chosen.is_empty() {
            report(None, vec![Host::nothing_found()])?;
        }
        for entry in chosen {
            let mut findings = Vec::from_iter(entry.fault().cloned().map(Finding::from));
            if let Some(document) = entry.document() {
                findings.extend(document.check());
                if let Some(rules) = rules {
                    let label = file.label_of(entry);
                    findings.extend(document.check_loader(rules, &label).context(label)?);
                }
            }
            report(Some(entry), findings)?;
        }
        Ok(status)
    }

    fn report(
        &self,
        out: &mut dyn Write,
        file: &Opened,
        entry: Option<&Entry>,
        findings: &[Finding],
    ) -> std::io::Result<()> {
        let label = &entry.map_or_else(|| file.label.clone(), |entry| file.label_of(entry));
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let warnings = findings.len() - errors;
        if self.json {
            let findings = findings.iter().map(|Finding { severity, code, path, offset, message, help, .. }| {
                json!({"severity": severity.to_string(), "code": code, "path": path, "offset": offset, "message": message, "help": help})
            });
            let format = entry.map(|_| file.format.json_name());
            let keys = json!({"format": format, "ok": errors == 0, "findings": Value::from_iter(findings)});
            return io::json_line(out, &file.json_line(entry, keys));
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
