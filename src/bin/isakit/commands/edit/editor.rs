//! The user's editor, and the loop around it.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};

use crate::input::label;
use crate::ui;

/// How often the editor opens when a program gives the answers. `yes` would never give up.
const MOST_SCRIPTED_ATTEMPTS: usize = 5;

/// A text that the user edits. Its file stays until [`finish`](Self::finish) learns that the work
/// is safe elsewhere, so no failure or signal loses it.
pub struct Draft {
    pub path: PathBuf,
    original: String,
}

impl Draft {
    pub fn new(text: String, extension: &str) -> Result<Self> {
        let suffix = format!(".{extension}");
        let file = tempfile::Builder::new().prefix("isakit-").suffix(&suffix).tempfile();
        let (_, path) = file.context("cannot make a temporary file")?.keep()?;
        fs::write(&path, &text).with_context(|| format!("cannot write {}", label(&path)))?;
        Ok(Self { path, original: text })
    }

    /// Opens the editor until `accept` takes the text, or the user gives up. `None` means that the
    /// text was left as it was.
    pub fn edit<T>(&self, mut accept: impl FnMut(&str) -> Result<T>) -> Result<Option<T>> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            run_editor(&self.path)?;
            let text = isakit::fs::read(&self.path).context("cannot read the edited text")?;
            if *text == *self.original.as_bytes() {
                return Ok(None);
            }
            let accepted = if text.trim_ascii().is_empty() {
                Err(anyhow::anyhow!("the text is empty"))
            } else {
                accept(&isakit::text::decode(&text))
            };
            match accepted {
                Ok(result) => return Ok(Some(result)),
                Err(error) => ui::fail(&error),
            };
            let may_retry = io::stdin().is_terminal() || attempts < MOST_SCRIPTED_ATTEMPTS;
            ensure!(may_retry && ask("Edit it again?", true), "nothing was written");
        }
    }

    /// Removes the file after a success, and otherwise adds where it is to the error.
    pub fn finish<T>(self, outcome: Result<T>) -> Result<T> {
        let is_untouched = fs::read(&self.path).is_ok_and(|text| text == self.original.as_bytes());
        let has_work = self.path.exists() && !is_untouched;
        match outcome {
            Err(error) if has_work => {
                bail!("{}; your text is in {}", ui::message(&error), label(&self.path))
            }
            outcome => {
                let _ = fs::remove_file(&self.path);
                outcome
            }
        }
    }
}

/// As git does, it gives the editor's command to the shell, and the path as an argument.
fn run_editor(path: &Path) -> Result<()> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let default = if cfg!(windows) { "notepad" } else { "vi" };
    let editor = named.into_iter().find(|it| !it.trim().is_empty()).unwrap_or(default.to_owned());
    let mut command = Command::new(if cfg!(windows) { &editor } else { "sh" });
    if !cfg!(windows) {
        // The trap makes the shell outlive a Ctrl-C too.
        command.args(["-c", &format!("trap : INT; {editor} \"$@\""), "isakit"]);
    }
    let status = without_interrupts(|| command.arg(path).status())
        .with_context(|| format!("cannot run `{editor}`"))?;
    ensure!(status.success(), "the editor `{editor}` failed ({status}), so nothing was written");
    Ok(())
}

/// Editors such as Emacs and ed use the terminal's interrupt key, whose signal reaches isakit too.
fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let is_fatal = Arc::new(AtomicBool::new(true));
        #[cfg(unix)]
        let _ = signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGINT,
            is_fatal.clone(),
        );
        is_fatal
    });
    IS_FATAL.store(false, Ordering::SeqCst);
    let result = work();
    IS_FATAL.store(true, Ordering::SeqCst);
    result
}

/// Asks on the terminal. An empty answer is `default`, and no answer at all is no. With `--json`
/// a program is reading, so nothing is asked.
pub fn ask(question: &str, default: bool) -> bool {
    if ui::speaks_json() {
        return false;
    }
    ui::prompt(format_args!("{question} {} ", if default { "[Y/n]" } else { "[y/N]" }));
    let mut answer = String::new();
    let is_answered = matches!(io::stdin().read_line(&mut answer), Ok(1..));
    // Only a terminal shows the answer, and ends the line with it.
    if !is_answered || !io::stdin().is_terminal() {
        ui::prompt("\n");
    }
    is_answered
        && answer.trim().chars().next().map_or(default, |first| first.eq_ignore_ascii_case(&'y'))
}
