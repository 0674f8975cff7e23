//! The assembler's comments, which may stand inside the YAML.

/// Blanks the `;` and `//` comments that the assembler drops. Every byte keeps its offset.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let content = line.trim_end_matches(['\n', '\r']);
        let start = comment_start(content.as_bytes()).unwrap_or(content.len());
        kept.push_str(&content[..start]);
        kept.extend(std::iter::repeat_n(' ', content.len() - start));
        kept.push_str(&line[content.len()..]);
    }
    kept
}

fn comment_start(line: &[u8]) -> Option<usize> {
    let mut at = 0;
    while at < line.len() {
        let starts_word = at == 0 || b" \t[{,:".contains(&line[at - 1]);
        at += match line[at..] {
            [b';', ..] | [b'/', b'/', ..] => return Some(at),
            [b'"' | b'\'', ..] if starts_word => quoted_length(&line[at..])?,
            _ => 1,
        };
    }
    None
}

/// The length of the quoted scalar that `text` starts with, quotes included.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first()?;
    let mut at = 1;
    loop {
        at += match (quote, text.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (_, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}
