//! What a check reports.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::{Error, ErrorKind, limits};

/// How serious a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Unusual, but the file works.
    Warning,
    /// The file is wrong, or will not load.
    Error,
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One fault or oddity that a check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How serious it is.
    pub severity: Severity,
    /// A stable name for the rule, such as `dangling-string`.
    pub code: &'static str,
    /// The path of the field, such as `kernels[0].inputs[2].id`. May be empty.
    pub path: String,
    /// The byte offset, where the finding is about input that does not parse.
    pub offset: Option<usize>,
    /// What is wrong. Text from the file is escaped.
    pub message: String,
    /// What to do about it.
    pub help: &'static str,
}

impl Finding {
    /// Whether this finding should fail a build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// For the finding that ends a long list, how many it stands for.
    #[cfg(feature = "file")]
    pub(crate) fn unlisted(&self) -> Option<usize> {
        self.message.strip_prefix("and ")?.strip_suffix(" more like these")?.parse().ok()
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: ", self.severity, self.code)?;
        if let Some(offset) = self.offset {
            write!(f, "offset {offset:#x}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        let rule = match error.kind() {
            ErrorKind::Unsupported => {
                Rule::error("unsupported", "rebuild the file with a supported compiler")
            }
            ErrorKind::DoesNotFit => Rule::error("does-not-fit", "use a smaller value"),
            ErrorKind::NotFound => Rule::error("no-object", "check that this is the right file"),
            _ => Rule::error("malformed", "restore or rebuild the file"),
        };
        let line = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
        let message = format_args!("{line}{}", error.message());
        Self { offset: error.offset(), ..rule.at(error.path(), message) }
    }
}

/// The fixed part of a finding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rule {
    severity: Severity,
    code: &'static str,
    help: &'static str,
}

impl Rule {
    pub const fn error(code: &'static str, help: &'static str) -> Self {
        Self { severity: Severity::Error, code, help }
    }

    pub const fn warning(code: &'static str, help: &'static str) -> Self {
        Self { severity: Severity::Warning, code, help }
    }

    /// The same rule, where breaking it is less serious.
    pub const fn as_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn at(self, path: impl Display, message: impl Display) -> Finding {
        let Self { severity, code, help } = self;
        Finding {
            severity,
            code,
            path: path.to_string(),
            offset: None,
            message: message.to_string(),
            help,
        }
    }
}

/// Collects the findings of one check. A finding is many times the size of the bytes that cause
/// it, so only the first few of each rule are kept, and the rest are counted.
#[derive(Default)]
pub(crate) struct Findings {
    listed: Vec<Finding>,
    counts: BTreeMap<Rule, usize>,
}

impl Findings {
    /// Adds a finding. Its text is formatted only if it is kept.
    pub fn report(&mut self, rule: Rule, path: impl Display, message: impl Display) {
        self.report_with(rule, || rule.at(path, message));
    }

    /// Adds a finding of `rule`, which is made only if it is kept.
    pub fn report_with(&mut self, rule: Rule, finding: impl FnOnce() -> Finding) {
        let count = self.counts.entry(rule).or_default();
        *count += 1;
        self.listed.extend((*count <= limits::FINDINGS_PER_RULE).then(finding));
    }

    /// Adds a finding that is already made, such as one from an [`Error`].
    pub fn push(&mut self, finding: Finding) {
        let Finding { severity, code, help, .. } = finding;
        self.report_with(Rule { severity, code, help }, || finding);
    }

    /// The findings in the order of their reports, then one for each rule that has more.
    pub fn finish(mut self) -> Vec<Finding> {
        for (rule, count) in self.counts {
            if let Some(rest @ 1..) = count.checked_sub(limits::FINDINGS_PER_RULE) {
                self.listed.push(rule.at("", format_args!("and {rest} more like these")));
            }
        }
        self.listed
    }
}
