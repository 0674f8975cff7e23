//! The code of a `.visaasm` text, in a shape in which two writers' texts can be compared.

use std::collections::HashMap;

/// Each label and instruction without comments and padding, and with ids in place of names.
/// A symbol's id is its position among the declarations of its kind, or among the labels.
pub fn listing(text: &str) -> Vec<String> {
    let (mut symbols, mut counts) = (HashMap::new(), HashMap::new());
    let (mut labels, mut lines) = (HashMap::new(), Vec::new());
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let end = words.iter().position(|word| word.starts_with("//") || *word == ".ignored");
        match words[..end.unwrap_or(words.len())] {
            [".decl", name, kind, ..] => {
                let count = counts.entry(kind).or_insert(0);
                symbols.insert(name, format!("{}#{count}", &kind["v_type=".len()..]));
                *count += 1;
            }
            [label] if label.ends_with(':') => {
                labels.insert(label.trim_end_matches(':'), format!("L#{}", labels.len()));
                lines.push(vec![label]);
            }
            ref words @ [first, ..] if !first.starts_with('.') => lines.push(words.to_vec()),
            _ => {}
        }
    }
    let numbered = |word: &&str| {
        let name = word.trim_matches(['(', ')', ',', ':']);
        labels.get(name).map_or_else(|| renamed(word, &symbols), |id| word.replace(name, id))
    };
    lines.iter().map(|words| words.iter().map(numbered).collect::<Vec<_>>().join(" ")).collect()
}

fn renamed(word: &str, symbols: &HashMap<&str, String>) -> String {
    let is_mark = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let mut out = String::new();
    for piece in word.split_inclusive(is_mark) {
        let name = piece.trim_end_matches(is_mark);
        out.push_str(symbols.get(name).map_or(name, String::as_str));
        out.push_str(&piece[name.len()..]);
    }
    out
}
