use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::Finding;
use isakit::file::{Entry, Format, OpenOptions};
use isakit::visa::{Gpu, KernelPool, Loader, Object};
use serde_json::{Value, json};

use crate::input::{Input, Reading};
use crate::select::{WithNames, gpu};
use crate::text::counted;
use crate::tree::{self, Links};
use crate::{Status, json, output, ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check media-driver/
  isakit check kernels.c --loader cm --platform tgllp
  isakit check kernels.isa --json | jq -r '.findings[].code'

In a folder, files without objects are passed over.
Exits with 1 if there is an error; warnings alone leave it 0.")]
pub struct Args {
    /// Objects of any format, C sources and libraries that hold them, or folders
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

/// A file to check. One that was found in a folder need not hold an object.
struct Job {
    path: PathBuf,
    is_in_folder: bool,
}

/// The outcome for one entry, or for a file without any. The file need not stay open for it.
struct Verdict {
    label: String,
    format: Option<Format>,
    /// The start of its line, for `--json`.
    keys: Option<Value>,
    findings: Vec<Finding>,
    /// Kept for the VP loader, whose kernels must have different names across all files.
    object: Option<Object>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (options, mut status) = (self.reading.options()?, Status::Done);
        let (mut pool, mut has_visa) = (KernelPool::default(), false);
        for root in &self.paths {
            let (mut jobs, is_in_folder) = (Vec::new(), tree::is_folder(root));
            ensure!(
                !(is_in_folder && self.reading.choice.is_given()),
                "--object picks from a file, not from a folder"
            );
            for file in tree::files(root, Links::Follow) {
                match file {
                    Ok(path) => jobs.push(Job { path, is_in_folder }),
                    Err(error) => status = ui::fail(&error),
                }
            }
            let size = |job: &Job| tree::size_of_file(&job.path);
            let results = tree::map("checking", &jobs, size, |job| self.check(job, &options));
            if results.iter().all(|verdicts| verdicts.as_ref().is_ok_and(Vec::is_empty)) {
                let verdict = self.nothing_found(&Input::absent(root, &options)?);
                status = status.max(self.report(verdict.context("an empty file has no object")?)?);
            }
            for result in results {
                let verdicts = result.inspect_err(|error| status = ui::fail(error));
                for mut verdict in verdicts.unwrap_or_default() {
                    has_visa |= verdict.format == Some(Format::Visa);
                    let repeats =
                        verdict.object.take().map(|object| pool.add(&verdict.label, &object));
                    verdict.findings.extend(repeats.into_iter().flatten());
                    status = status.max(self.report(verdict)?);
                }
            }
        }
        // A gate must not pass because there was nothing for the loader's rules to judge.
        ensure!(
            has_visa || status != Status::Done || self.loader().is_none(),
            "--loader and --platform are only for vISA objects, and none was found"
        );
        Ok(status)
    }

    fn loader(&self) -> Option<Loader> {
        self.loader.or(self.platform.and(Some(Loader::Cm)))
    }

    fn check(&self, job: &Job, options: &OpenOptions) -> Result<Vec<Verdict>> {
        let input = match job.is_in_folder {
            true => Input::open_in_folder(&job.path, options)?,
            false => Input::open(&job.path, options)?,
        };
        let entries = match (input.chosen(&self.reading.choice), self.nothing_found(&input)) {
            (Err(_), Some(verdict)) => {
                return Ok(Vec::from_iter((!job.is_in_folder).then_some(verdict)));
            }
            (entries, _) => entries?,
        };
        let loader = self.loader();
        let is_visa = |entry: &Entry| entry.format() == Format::Visa;
        ensure!(
            loader.is_none() || job.is_in_folder || entries.iter().copied().any(is_visa),
            "{}: --loader and --platform are only for vISA objects",
            input.label
        );
        let verdict = |entry: &Entry| {
            let mut findings = entry.check();
            let object = loader.filter(|_| is_visa(entry)).and_then(|loader| {
                let object: Object = entry.parse().ok()?;
                findings.extend(match self.platform {
                    Some(gpu) => object.check_loader_on(loader, gpu),
                    None => object.check_loader(loader, None),
                });
                (loader == Loader::Vp).then_some(object)
            });
            let keys = self.keys(&input, Some(entry));
            Verdict {
                label: input.label_of(entry),
                format: Some(entry.format()),
                keys,
                findings,
                object,
            }
        };
        Ok(entries.into_iter().map(verdict).collect())
    }

    fn keys(&self, input: &Input, entry: Option<&Entry>) -> Option<Value> {
        let format = entry.map(|entry| entry.format().name());
        self.json.then(|| input.json_line(entry, json!({"format": format})))
    }

    /// The verdict on a file that has no object.
    fn nothing_found(&self, input: &Input) -> Option<Verdict> {
        let findings = vec![input.file.require_entries().err()?.into()];
        let (label, keys) = (input.label.clone(), self.keys(input, None));
        Some(Verdict { label, format: None, keys, findings, object: None })
    }

    fn report(&self, Verdict { label, keys, findings, .. }: Verdict) -> Result<Status> {
        let is_ok = !findings.iter().any(Finding::is_error);
        output::print_verdict(|out| {
            let Some(mut keys) = keys else { return Ok(write_text(out, &label, &findings)?) };
            (keys["ok"], keys["findings"]) = (is_ok.into(), json::findings(&findings));
            Ok(json::write_line(out, keys)?)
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
