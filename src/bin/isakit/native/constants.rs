//! Constants that are too large for their type. `iga64` drops their high bits without a word.

use anyhow::{Result, bail};
use isakit::{parse_integer, printable};

/// Fails at the first such constant in `text`, which messages call `label`.
pub fn check(text: &str, label: &str) -> Result<()> {
    for (number, line) in (1..).zip(without_comments(text).lines()) {
        let line = line.split(':').map(str::trim).collect::<Vec<_>>().join(":");
        for word in line.split(|c: char| c.is_whitespace() || c == '{') {
            if let Some(bits) = overflowed_width(word) {
                bail!("{label}:{number}: `{}` does not fit in {bits} bits", printable(word));
            }
        }
    }
    Ok(())
}

/// The width of the type, if `word` is an integer such as `0x12345:w` that needs more.
fn overflowed_width(word: &str) -> Option<u32> {
    let (value, ty) = word.split_once(':')?;
    let bits = match ty {
        "b" | "ub" => 8,
        "w" | "uw" => 16,
        "d" | "ud" | "v" | "uv" => 32,
        _ => return None,
    };
    let fits = match value.strip_prefix('-') {
        Some(magnitude) => parse_integer::<u64>(magnitude)? <= 1 << (bits - 1),
        None => parse_integer::<u64>(value)? < 1 << bits,
    };
    (!fits).then_some(bits)
}

/// `text` with the same line numbers, and no comments.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        text = if after.starts_with('/') {
            after.find('\n').map_or("", |end| &after[end..])
        } else if let Some(inside) = after.strip_prefix('*') {
            let (comment, rest) = inside.split_once("*/").unwrap_or((inside, ""));
            code.extend([" "].into_iter().chain(comment.matches('\n')));
            rest
        } else {
            code.push('/');
            after
        };
    }
    code + text
}
