//! Colours for assembly text.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::ui::{FAINT, NAME, styled};

/// Colours each line on its way out, once the line has ended.
pub struct Highlighter<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl<'a> Highlighter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, line: Vec::new() }
    }
}

impl Write for Highlighter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if let Some(line) = self.line.strip_suffix(b"\n") {
                highlight(self.out, &String::from_utf8_lossy(line))?;
                self.line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn highlight(out: &mut dyn Write, line: &str) -> io::Result<()> {
    const DIRECTIVE: Style = AnsiColor::Magenta.on_default();
    const MNEMONIC: Style = AnsiColor::Green.on_default().bold();
    const GUARD: Style = AnsiColor::Yellow.on_default();

    let text = line.trim_start();
    let mnemonic = match text.split_once(' ') {
        Some((_, rest)) if text.starts_with('(') => rest.trim_start(),
        _ => text,
    };
    let (guard, text) = text.split_at(text.len() - mnemonic.len());
    let (head, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let indent = &line[..line.len() - guard.len() - text.len()];
    let style = match head {
        "//" | "//.byte" | ".strings" | ".data" | ".label" => {
            return writeln!(out, "{}", styled(FAINT, line));
        }
        ".kernel" | ".global_function" => return writeln!(out, "{}", styled(NAME, line)),
        _ if head.starts_with('.') => DIRECTIVE,
        _ if head.ends_with(':') => NAME,
        _ => MNEMONIC,
    };
    writeln!(out, "{indent}{}{}{rest}", styled(GUARD, guard), styled(style, head))
}
