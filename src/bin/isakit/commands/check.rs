use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isakit::file::{Checker, FileKind, Folder, Format, Links, OpenOptions, Verdict};
use isakit::visa::{Gpu, Loader};
use serde_json::json;

use crate::input::{Input, Reading, is_standard_stream};
use crate::select::{WithNames, gpu};
use crate::text::{counted, json_text};
use crate::{Status, json, output, tree, ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit check *.isa
  isakit check media-driver/
  isakit check --since origin/main
  isakit check kernels.c --loader cm --platform tgllp
  isakit check kernels.isa --json | jq -r '.findings[].code'

In a folder, files without objects are passed over, unless their names say that they have one.
Exits with 1 if there is an error, or with --deny-warnings a warning.")]
pub struct Args {
    /// Objects of any format, C sources and libraries that hold them, or folders
    #[arg(required_unless_present = "since", value_name = "FILE")]
    paths: Vec<PathBuf>,

    /// In a git work tree, report only the findings that this commit did not have; any gives status 1
    #[arg(long, value_name = "REV", conflicts_with = "object")]
    since: Option<String>,

    #[command(flatten)]
    reading: Reading,

    /// Also apply the rules of this loader of the media driver
    #[arg(long, value_name = "L", value_parser = WithNames(str::parse::<Loader>, || vec!["cm", "vp"]))]
    loader: Option<Loader>,

    /// The GPU of native code that names none, and to load vISA on; without --loader, the loader is cm if the GPU has it, or else vp
    #[arg(short, long, value_name = "P", value_parser = gpu())]
    platform: Option<Gpu>,

    /// Exit with 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,

    /// Print one line of JSON per object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let options = self.reading.options()?;
        let mut checker = Checker::new();
        if let Some(gpu) = self.platform {
            checker = checker.gpu(gpu);
        }
        if let Some(loader) = self.loader() {
            checker = checker.loader(loader, self.platform);
        }
        if let Some(revision) = &self.since {
            return self.check_since(&mut checker, revision, &options);
        }
        let mut status = Status::Done;
        let mut has_subject = false;
        for path in &self.paths {
            let verdicts = if tree::is_folder(path) {
                self.check_folder(&mut checker, path, &options)?
            } else {
                self.check_file(&mut checker, path, &options)
                    .unwrap_or_else(|error| vec![Err(error)])
            };
            for verdict in verdicts {
                has_subject |= verdict.as_ref().is_ok_and(|it| self.applies_to(it.format));
                status = status.max(match verdict {
                    Ok(verdict) => self.report(&verdict)?,
                    Err(error) => ui::fail(&error),
                });
            }
        }
        // A gate must not pass because there was nothing for the loader's rules to judge.
        ensure!(
            has_subject || status != Status::Done || self.loader().is_none(),
            "{}, and none was found",
            self.scope()
        );
        Ok(status)
    }

    fn check_since(
        &self,
        checker: &mut Checker,
        revision: &str,
        options: &OpenOptions,
    ) -> Result<Status> {
        let progress = tree::progress("checking");
        let mut status = Status::Done;
        for verdict in checker.since(Path::new("."), revision, &self.paths, options, progress)? {
            status = status.max(match verdict {
                Ok(verdict) => self.report(&verdict)?,
                Err(unreadable) => ui::fail(&unreadable.into()),
            });
        }
        if status == Status::Done {
            ui::inform(format_args!("no new findings since {}", isakit::printable(revision)));
        }
        Ok(status)
    }

    fn loader(&self) -> Option<Loader> {
        self.loader.or(self.platform.map(Loader::of))
    }

    /// Whether `--loader`, or else `--platform`, has something to judge in this format.
    fn applies_to(&self, format: Option<Format>) -> bool {
        match self.loader {
            Some(_) => format == Some(Format::Visa),
            None => format.is_some_and(Format::has_native_code),
        }
    }

    fn scope(&self) -> &'static str {
        match self.loader {
            Some(_) => "--loader is only for vISA objects",
            None => "--platform is only for vISA objects and native code",
        }
    }

    fn check_folder(
        &self,
        checker: &mut Checker,
        root: &Path,
        options: &OpenOptions,
    ) -> Result<Vec<Result<Verdict>>> {
        ensure!(!self.reading.choice.is_given(), "--object picks from a file, not from a folder");
        let folder = Folder::list(root, Links::Follow);
        let verdicts = checker.folder(&folder, options, tree::progress("checking"));
        Ok(verdicts.into_iter().map(|verdict| Ok(verdict?)).collect())
    }

    fn check_file(
        &self,
        checker: &mut Checker,
        path: &Path,
        options: &OpenOptions,
    ) -> Result<Vec<Result<Verdict>>> {
        let mut input = Input::open(path, options)?;
        // A short kernel or a fragment cannot be told from data, so `--platform` vouches for it.
        let is_open = self.reading.format.format().is_none() && !self.reading.choice.is_given();
        let is_unknown = input.file.kind() == FileKind::Binary && input.file.entries().is_empty();
        if is_open && is_unknown && self.platform.is_some() && self.loader.is_none() {
            input.reopen(&options.clone().format(Format::Raw))?;
        }
        let name = if is_standard_stream(path) { Path::new(&input.label) } else { path };
        let mut verdicts = match (input.chosen(&self.reading.choice), input.file.require_entries())
        {
            (Err(_), Err(nothing)) => vec![Verdict::without_entry(name, nothing)],
            (entries, _) => {
                let entries = entries?;
                ensure!(
                    self.loader().is_none()
                        || entries.iter().any(|it| self.applies_to(Some(it.format()))),
                    "{}: {}",
                    input.label,
                    self.scope()
                );
                entries.iter().map(|entry| checker.entry(name, &input.file, entry)).collect()
            }
        };
        for verdict in &mut verdicts {
            verdict.path = path.to_owned();
        }
        Ok(verdicts.into_iter().map(Ok).collect())
    }

    fn report(&self, verdict: &Verdict) -> Result<Status> {
        let findings = &verdict.findings;
        let denies_warnings = self.deny_warnings || self.since.is_some();
        let is_ok = !findings.iter().any(|finding| denies_warnings || finding.is_error());
        output::print_verdict(|out| {
            if !self.json {
                return Ok(write_text(out, verdict, is_ok)?);
            }
            let line = json!({
                "format": verdict.format.map(Format::name),
                "path": json::path(&verdict.path),
                "object": verdict.index,
                "name": verdict.name.as_ref().map(|name| json_text(name)),
                "ok": is_ok,
                "findings": json::findings(findings),
            });
            Ok(json::write_line(out, line)?)
        })?;
        Ok(if is_ok { Status::Done } else { Status::Finding })
    }
}

fn write_text(out: &mut dyn Write, verdict: &Verdict, is_ok: bool) -> std::io::Result<()> {
    let Verdict { label, findings, .. } = verdict;
    findings.iter().try_for_each(|finding| writeln!(out, "{}", ui::finding(label, finding)))?;
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = counted(findings.len() - errors, "warning");
    match (errors, findings.len() - errors) {
        (0, 0) => writeln!(out, "{label}: ok"),
        (0, _) if is_ok => writeln!(out, "{label}: ok, with {warnings}"),
        (0, _) => writeln!(out, "{label}: {warnings}"),
        (_, 0) => writeln!(out, "{label}: {}", counted(errors, "error")),
        _ => writeln!(out, "{label}: {}, {warnings}", counted(errors, "error")),
    }
}
