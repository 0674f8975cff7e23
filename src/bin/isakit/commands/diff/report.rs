//! All that a comparison found. It holds no file, so those need not stay open.

use anyhow::Result;
use isakit::Change;

use super::{Args, summary, text};
use crate::{Status, output, ui};

#[derive(Default)]
pub struct Report {
    pub sections: Vec<Section>,
    pub json: Vec<u8>,
    pub errors: Vec<anyhow::Error>,
}

/// The changes of one object.
pub struct Section {
    pub heading: Option<String>,
    pub changes: Vec<Change>,
}

impl Report {
    pub fn append(&mut self, other: Self) {
        self.sections.extend(other.sections);
        self.json.extend(other.json);
        self.errors.extend(other.errors);
    }

    pub fn status(&self) -> Status {
        if !self.errors.is_empty() || self.changes().any(|change| change.kind == "unreadable") {
            return Status::Failed;
        }
        if self.sections.is_empty() { Status::Done } else { Status::Finding }
    }

    fn changes(&self) -> impl Iterator<Item = &Change> {
        self.sections.iter().flat_map(|section| &section.changes)
    }
}

impl Args {
    pub(super) fn print(&self, report: Report) -> Result<Status> {
        let sections = &report.sections[..];
        output::print_verdict(|out| {
            if self.json {
                out.write_all(&report.json)?;
            } else if self.stat {
                sections.iter().try_for_each(|section| text::write_stat(out, section))?;
            } else if summary::is_rebuild(sections) {
                summary::write(out, sections, self.full)?;
            } else {
                sections.iter().try_for_each(|section| text::write(out, section, self.full))?;
            }
            Ok(())
        })?;
        report.errors.iter().for_each(|error| _ = ui::fail(error));
        let lacks_gpu =
            |it: &Change| it.kind == "native-changed" && it.message.ends_with("not known");
        if self.platform.is_none() && report.changes().any(lacks_gpu) {
            ui::inform(format_args!(
                "name the GPU with --platform to list the native instructions"
            ));
        }
        Ok(report.status())
    }
}
