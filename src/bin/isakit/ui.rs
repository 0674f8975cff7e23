//! Styles, and messages on standard error.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use isakit::{Choice, Finding, printable};
use serde_json::{Value, json};

use crate::input::label;
use crate::{Status, json};

pub const HEADING: Style = Style::new().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// `text` in a style. The output stream drops the style where it is not wanted.
pub fn styled(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// Whether the command line has `--json`, even if it does not parse. Standard error then has
/// lines of JSON too.
pub fn speaks_json() -> bool {
    static SPEAKS_JSON: LazyLock<bool> = LazyLock::new(|| {
        std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json")
    });
    *SPEAKS_JSON
}

/// Prints a message. If standard error is gone there is no one to tell, so that is no failure.
pub fn note(message: impl Display) {
    let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Prints a question, and leaves the cursor after it.
pub fn prompt(question: impl Display) {
    let _ = anstream::stderr().write_all(question.to_string().as_bytes());
}

/// Prints a line of JSON on standard error.
pub fn note_json(line: Value) {
    let mut text = Vec::new();
    let _ = json::write_line(&mut text, line).and_then(|()| std::io::stderr().write_all(&text));
}

/// Prints a message that is neither a warning nor an error, as JSON if that is wanted.
pub fn inform(message: impl Display) {
    if speaks_json() {
        return note_json(json!({"note": {"message": message.to_string()}}));
    }
    note(message);
}

/// Says why nothing is happening.
pub fn waiting(locked: &Path) {
    inform(format_args!("waiting for the lock on {}, which another edit holds", label(locked)));
}

pub fn warn(message: impl Display) {
    if speaks_json() {
        return note_json(json!({"warning": {"message": message.to_string()}}));
    }
    note(format_args!("{}: {message}", styled(WARNING, "warning")));
}

/// A bar for a job of `steps`. It shows only on a terminal, and is cleared when it is dropped.
pub fn progress(job: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("a valid template");
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(job)
        .with_finish(ProgressFinish::AndClear)
}

/// Warns of what `--force` has let into the file called `label`.
pub fn warn_of_forced(label: &str, overruled: &[String]) {
    for objection in overruled {
        warn(format_args!("{label}: forced: {objection}"));
    }
}

/// `text` as one word of a command that a person may paste into a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// What an error says, and which flag gets past it.
pub fn message(error: &anyhow::Error) -> String {
    let choice = error.downcast_ref().and_then(isakit::Error::needs);
    format!("{error:#}{}", way_on(choice))
}

/// The end of a message, with the flag that makes a choice.
pub fn way_on(choice: Option<Choice>) -> &'static str {
    match choice {
        Some(Choice::Object) => "; pick one with --object",
        Some(Choice::Format) => "; pick one with --format",
        Some(Choice::Kernel) => "; pick one with --kernel",
        Some(Choice::Member) => "; pick one with --member, as `isakit info` lists them",
        Some(Choice::Names) => "; give the pack's header with --names",
        Some(Choice::OtherObject) => "; pick one with --from-object",
        Some(Choice::OtherNames) => "; give the header of its revision with --from-names",
        Some(Choice::NewSlot) => {
            "; put the number of an empty slot in its name, or add a slot with --name and --names-header"
        }
        Some(Choice::Platform) => "; name the GPU with --platform",
        Some(Choice::Order) => "; give it with --order",
        Some(Choice::Code) => "; to compare the vISA code alone, give --code visa",
        Some(Choice::OtherValue) => "; give the other kernel its value with --against-arg",
        Some(Choice::Unreached) => ", or pass on what did run with --allow-unreached",
        Some(Choice::Force) => "\n  nothing was written; --force writes it all the same",
        Some(Choice::Compile) => {
            "\n  nothing was written; --compile makes new GEN code, and --force keeps the old"
        }
        Some(Choice::Compiler) => ", or give the path of GenX_IR with --genx-ir",
        Some(Choice::Timeout) => "; --timeout allows more",
        _ => "",
    }
}

/// Reports why a job could not be done.
pub fn fail(error: &anyhow::Error) -> Status {
    if speaks_json() {
        note_json(json!({"error": json::error(error)}));
        return Status::Failed;
    }
    let text = message(error);
    let lines: Vec<String> = text.lines().map(|line| printable(line).to_string()).collect();
    note(format_args!("{}: {}", styled(ERROR, "error"), lines.join("\n")));
    Status::Failed
}

/// What to do about a finding, with the flag that does it.
pub fn help(finding: &Finding) -> String {
    let flag = match finding.code {
        "wrong-offset" | "stale-size" | "slack" => ": `isakit rewrite --compact`",
        "unsized-frame" => ": `isakit kpack compress --level 3`",
        "other-numbering" => ", with --names",
        _ => "",
    };
    format!("{}{flag}", finding.help)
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
            styled(FAINT, format_args!("help: {}", help(finding)))
        )
    })
}
