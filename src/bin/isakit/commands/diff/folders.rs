//! Printing the comparison of two trees.

use anyhow::{Result, ensure};
use isakit::file::{FileComparison, Folder, Links};

use super::{Args, Report};
use crate::input::{Input, label};
use crate::text::some_of;
use crate::{Status, tree, ui};

impl Args {
    pub(super) fn compare_folders(&self) -> Result<Status> {
        ensure!(!self.reading.choice.is_given(), "--object picks from a file, not from a folder");
        let old = Folder::list(&self.old, Links::Follow);
        let new = Folder::list(&self.new, Links::Follow);
        let reports =
            old.diff(&new, &self.reading.options()?, tree::progress("comparing"), |file| {
                (label(file.path), self.report_file(&file))
            });
        let mut status = Status::Done;
        let mut passed_over = Vec::new();
        for report in reports {
            status = status.max(match report {
                Ok((label, report)) => {
                    let outcome = report?.print()?;
                    if outcome == Status::Done {
                        passed_over.push(label);
                    }
                    outcome
                }
                Err(unreadable) => ui::fail(&unreadable.into()),
            });
        }
        // Silence would suggest that these files are the same.
        if !passed_over.is_empty() {
            let names = some_of(passed_over.iter());
            ui::inform(format_args!("also changed, but in nothing that is compared: {names}"));
        }
        Ok(status)
    }

    fn report_file(&self, file: &FileComparison<'_>) -> Result<Report> {
        let label = label(file.path);
        let old =
            Input { file: file.old.clone(), path: self.old.join(file.path), label: label.clone() };
        let new = Input { file: file.new.clone(), path: self.new.join(file.path), label };
        self.report(&old, &new, &file.comparisons)
    }
}
