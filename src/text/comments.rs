//! Removes the comments of C, which Intel's native assembly has too.

/// `text` with a space for each `/* */` comment, and without its `//` comments.
///
/// In C, a line goes on after a comment that spans lines. `keeps_lines` keeps the line numbers instead.
pub fn without_comments(mut text: &str, keeps_lines: bool) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code.push_str(before);
        text = if let Some(inside) = after.strip_prefix('*') {
            let (comment, rest) = inside.split_once("*/").unwrap_or((inside, ""));
            code.push(' ');
            code.extend(comment.matches('\n').filter(|_| keeps_lines));
            rest
        } else if after.starts_with('/') {
            after.find(['\n', '\r']).map_or("", |end| &after[end..])
        } else {
            code.push('/');
            after
        };
    }
    code + text
}
