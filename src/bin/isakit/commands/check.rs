use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isakit::Finding;
use isakit::file::{Entry, Format};
use isakit::text::counted;
use isakit::visa::{Gpu, KernelPool, Loader, Object};
use serde_json::json;

use crate::input::{Input, Reading};
use crate::select::{WithNames, gpu};
use crate::{Status, json, output, ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check kernels.c --loader cm --platform tgllp
  isakit check kernels.isa --json | jq -r '.findings[].code'

Exits with 1 if there is an error; warnings alone leave it 0.")]
pub struct Args {
    /// Objects of any format, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    /// Also apply the rules of this loader of the media driver
    #[arg(long, value_name = "L", value_parser = WithNames(str::parse::<Loader>, || vec!["cm", "vp"]))]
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
        let mut pool = KernelPool::default();
        self.reading.for_each(&self.paths, |input| self.check(input, &mut pool))
    }

    /// `pool` has the kernels that the loader has been given so far.
    fn check(&self, input: &Input, pool: &mut KernelPool) -> Result<Status> {
        if let Err(nothing_found) = input.file.default_entries()
            && input.chosen(&self.reading.choice).is_err()
        {
            return self.report(input, None, &[nothing_found.into()]);
        }
        let entries = input.chosen(&self.reading.choice)?;
        let loader = self.loader.or(self.platform.and(Some(Loader::Cm)));
        let is_visa = |entry: &&Entry| entry.format() == Format::Visa;
        ensure!(
            loader.is_none() || entries.iter().any(is_visa),
            "{}: --loader and --platform are only for vISA objects",
            input.label
        );
        let mut status = Status::Done;
        for entry in entries {
            let mut findings = entry.check();
            if let Some(loader) = loader.filter(|_| is_visa(&entry))
                && let Ok(object) = entry.parse::<Object>()
            {
                findings.extend(match self.platform {
                    Some(gpu) => object.check_loader_on(loader, gpu),
                    None => object.check_loader(loader, None),
                });
                if loader == Loader::Vp {
                    findings.extend(pool.add(input.label_of(entry), &object));
                }
            }
            status = status.max(self.report(input, Some(entry), &findings)?);
        }
        Ok(status)
    }

    fn report(&self, input: &Input, entry: Option<&Entry>, findings: &[Finding]) -> Result<Status> {
        let is_ok = !findings.iter().any(Finding::is_error);
        output::print_verdict(|out| {
            if self.json {
                let format = entry.map(|entry| entry.format().name());
                let keys =
                    json!({"format": format, "ok": is_ok, "findings": json::findings(findings)});
                return Ok(json::write_line(out, input.json_line(entry, keys))?);
            }
            let label = entry.map_or_else(|| input.label.clone(), |entry| input.label_of(entry));
            Ok(write_text(out, &label, findings)?)
        })?;
        Ok(if is_ok { Status::Done } else { Status::Finding })
    }
}

fn write_text(out: &mut dyn Write, label: &str, findings: &[Finding]) -> std::io::Result<()> {
    findings.iter().try_for_each(|finding| writeln!(out, "{}", ui::finding(label, finding)))?;
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = counted(findings.len() - errors, "warning");
    match (errors, findings.len() - errors) {
        (0, 0) => writeln!(out, "{label}: ok"),
        (0, _) => writeln!(out, "{label}: ok, with {warnings}"),
        (_, 0) => writeln!(out, "{label}: {}", counted(errors, "error")),
        _ => writeln!(out, "{label}: {}, {warnings}", counted(errors, "error")),
    }
}
