//! Whether what takes the place of native code is native code.

use std::fmt::Display;

use super::Review;
use crate::Finding;
use crate::file::Entry;
use crate::finding::Findings;
use crate::gpu::Platform;
use crate::native::{self, Encoding, Role};
use crate::raw::{Content, Raw};

const NOT_CODE: &str = "not-native-code";
const NO_END: &str = "no-end-of-thread";
const NATIVE_RULES: [&str; 3] = [NOT_CODE, "cut-native-code", NO_END];

/// Files that are easily mistaken for the code that they hold or describe.
const SIGNATURES: [(&[u8], &str); 3] = [
    (b"CISA", "it is a vISA object, from which `isakit gen extract` gets the code"),
    (b"CMPI", "it is patch information, which belongs in the patch pack"),
    (b"\x7fELF", "it is an ELF file"),
];

/// Why some bytes are not a whole kernel.
#[derive(PartialEq)]
enum Flaw {
    Empty,
    /// They are plainly another kind of file.
    Foreign(&'static str),
    /// They are only zeros.
    Padding,
    Found {
        rule: &'static str,
        message: String,
    },
}

impl Flaw {
    fn of(code: &[u8], platform: Option<Platform>) -> Option<Self> {
        if code.is_empty() {
            return Some(Self::Empty);
        }
        if let Some(&(_, what)) = SIGNATURES.iter().find(|(start, _)| code.starts_with(start)) {
            return Some(Self::Foreign(what));
        }
        if is_text(code) {
            return Some(Self::Foreign("it is text, which `isakit gen asm` assembles"));
        }
        if code.iter().all(|&byte| byte == 0) {
            return Some(Self::Padding);
        }
        // A GPU that is not known may have other opcodes.
        if platform.is_some_and(|platform| platform.name().is_none()) {
            return None;
        }
        let mut findings = Findings::default();
        let encoding = platform.and_then(Platform::generation).map(Encoding::of);
        native::check(code, encoding, Role::Kernel, "", &mut findings);
        let finding = findings.finish().into_iter().find(is_about_code)?;
        Some(Self::Found { rule: finding.code, message: finding.message })
    }

    /// A fragment has this flaw and is still code.
    fn is_open_ended(&self) -> bool {
        matches!(self, Self::Found { rule: NO_END, .. })
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Found { rule, .. }, Self::Found { rule: other, .. }) => rule == other,
            _ => self == other,
        }
    }

    fn reason(&self) -> &str {
        match self {
            Self::Empty => "it is empty",
            Self::Foreign(what) => what,
            Self::Padding => "it is all zeros",
            Self::Found { message, .. } => message,
        }
    }
}

/// Objects if `new`, in the place called `name`, is less of a kernel than `old` was.
pub(crate) fn review(
    name: impl Display,
    old: Option<&[u8]>,
    new: &[u8],
    platform: Option<Platform>,
    review: &mut Review,
) {
    if old == Some(new) {
        return;
    }
    let Some(flaw) = Flaw::of(new, platform) else { return };
    let is_harmful = match old.map(|old| Flaw::of(old, platform)) {
        Some(None) => true,
        Some(Some(old)) if old.is_like(&flaw) || flaw.is_open_ended() => false,
        Some(Some(old)) => old.is_open_ended() || !is_stand_in(new),
        // Only `check` knows whether a new place is one for a fragment, or for encrypted data.
        None => matches!(flaw, Flaw::Empty | Flaw::Foreign(_)),
    };
    if is_harmful {
        let verdict = if flaw.is_open_ended() { "would never end" } else { "would not be code" };
        review.object(format!("{name} {verdict}: {}", flaw.reason()));
    }
}

/// Objects if `old` is a whole file, and no code. Any bytes pass for `raw`, so it may be a slip.
pub(super) fn review_whole_file(old: &Entry, review: &mut Review) {
    let Some(raw) = old.parse::<Raw>().ok().filter(|raw| raw.content() == Content::Data) else {
        return;
    };
    if matches!(
        Flaw::of(&raw.bytes, None),
        Some(Flaw::Foreign(_) | Flaw::Found { rule: NOT_CODE, .. })
    ) {
        review.object(
            "the file is not native code, and the result would replace all of it".to_owned(),
        );
    }
}

/// No compiler makes a whole kernel this small, so test objects may hold any such bytes.
pub(super) fn is_stand_in(code: &[u8]) -> bool {
    (1..=64).contains(&code.len())
}

/// Why `code` is no whole kernel, if it is none.
pub(super) fn flaw(code: &[u8], platform: Platform) -> Option<String> {
    Some(Flaw::of(code, Some(platform))?.reason().to_owned())
}

/// Whether `bytes` are plainly something else than code.
pub(super) fn is_foreign(bytes: &[u8]) -> bool {
    matches!(Flaw::of(bytes, None), Some(Flaw::Empty | Flaw::Foreign(_) | Flaw::Padding))
}

pub(super) fn is_about_code(finding: &Finding) -> bool {
    NATIVE_RULES.contains(&finding.code)
}

/// From Gen12 on every lower-case letter is an opcode, but real instructions have control bytes.
fn is_text(bytes: &[u8]) -> bool {
    let is_typed = |character: char| !character.is_control() || character.is_ascii_whitespace();
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    is_utf16 || str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_typed))
}
