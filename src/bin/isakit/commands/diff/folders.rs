//! Comparing two trees.

use anyhow::{Result, ensure};
use isakit::file::{FileComparison, Folder};

use super::{Args, Report};
use crate::input::{Input, label};
use crate::text::some_of;
use crate::{Status, tree, ui};

impl Args {
    pub(super) fn compare_folders(&self, folders @ [old, new]: &[Folder; 2]) -> Result<Status> {
        ensure!(!self.reading.choice.is_given(), "--object picks from a file, not from a folder");
        let reports = old.diff(new, &self.options()?, tree::progress("comparing"), |file| {
            (label(file.path), self.report_file(folders, file))
        });
        let mut whole = Report::default();
        let mut passed_over = Vec::new();
        for report in reports {
            match report {
                Ok((label, report)) => {
                    let report = report?;
                    if report.status() == Status::Done {
                        passed_over.push(label);
                    }
                    whole.append(report);
                }
                Err(unreadable) => whole.errors.push(unreadable.into()),
            }
        }
        let status = self.print(whole)?;
        // Silence would suggest that these files are the same.
        if !passed_over.is_empty() {
            let names = some_of(passed_over.iter());
            ui::inform(format_args!("also changed, but in nothing that is compared: {names}"));
        }
        Ok(status)
    }

    fn report_file(&self, folders: &[Folder; 2], file: FileComparison<'_>) -> Result<Report> {
        let [old, new] = [(&folders[0], file.old), (&folders[1], file.new)].map(|(folder, it)| {
            Input { file: it.clone(), path: folder.shown_path(file.path), label: label(file.path) }
        });
        self.report([&old, &new], file.comparisons, true)
    }
}
