//! Styles, and messages on standard error.

use std::fmt::{self, Display};
use std::io::Write;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use isakit::{Finding, printable};

use crate::Status;

pub const HEADING: Style = Style::new().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// `text` in a style. The output stream drops the style where it is not wanted.
pub fn styled(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// `1 kernel`, `2 kernels`: a count with its noun.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// Prints a message. If standard error is gone there is no one to tell, so that is no failure.
pub fn note(message: impl Display) {
    let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(message: impl Display) {
    note(format_args!("{}: {message}", styled(WARNING, "warning")));
}

/// A bar for a job of `steps`. It shows only on a terminal, and is cleared when it is dropped.
pub fn progress(job: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("a sound template");
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(job)
        .with_finish(ProgressFinish::AndClear)
}

/// Warns that something which was written as asked would not pass `isakit check`.
pub fn warn_of_errors(label: &str, findings: &[Finding]) {
    if let Some(Finding { path, message, .. }) = findings.iter().find(|finding| finding.is_error())
    {
        warn(format_args!("{label}: the result does not pass `isakit check`: {path}: {message}"));
    }
}

/// `text` as one word of a command that a person may paste into a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Reports why a job could not be done.
pub fn fail(error: &anyhow::Error) -> Status {
    let text = format!("{error:#}");
    let lines: Vec<String> = text.lines().map(|line| printable(line).to_string()).collect();
    note(format_args!("{}: {}", styled(ERROR, "error"), lines.join("\n")));
    Status::Failed
}

/// A finding about the file or object called `label`, and on a second line what to do about it.
pub fn finding<'a>(label: &'a str, finding: &'a Finding) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        let text = finding.to_string();
        let (head, rest) = text.split_once(':').unwrap_or((&text, ""));
        let head = styled(if finding.is_error() { ERROR } else { WARNING }, head);
        write!(
            f,
            "{label}: {head}:{rest}\n  {}",
            styled(FAINT, format_args!("help: {}", finding.help))
        )
    })
}
