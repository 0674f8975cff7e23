//! Changed instructions as text, with the unchanged ones around them.

use super::code::{Line, Side};
use crate::align::Match;
use crate::visa::text::Scope;

/// A `-` or `+` line for each instruction that is not in `matches`, and up to `context` unchanged
/// ones on each side, as the new code has them. `...` stands between contexts that do not touch.
pub(super) fn lines(
    (old_side, old): (Side<'_>, &[Line]),
    (new_side, new): (Side<'_>, &[Line]),
    matches: &[Match],
    context: usize,
) -> Vec<String> {
    let mut print_old = printer(old_side);
    let mut print_new = printer(new_side);
    let mut lines = Vec::new();
    // The new side has been listed or skipped up to `listed`, and is unchanged from there to `from`.
    let mut from = (0, 0);
    let mut listed = 0;
    for &(x, y) in matches.iter().chain(&[(old.len(), new.len())]) {
        let is_change = (x, y) != from;
        let is_end = (x, y) == (old.len(), new.len());
        if (is_change || is_end) && !lines.is_empty() {
            let end = from.1.min(listed + context);
            lines.extend(new[listed..end].iter().filter_map(|line| print_new(' ', line)));
            listed = end;
        }
        if is_change {
            let start = listed.max(from.1.saturating_sub(context));
            if context > 0 && start > listed && !lines.is_empty() {
                lines.push("...".to_owned());
            }
            lines.extend(new[start..from.1].iter().filter_map(|line| print_new(' ', line)));
            lines.extend(old[from.0..x].iter().filter_map(|line| print_old('-', line)));
            lines.extend(new[from.1..y].iter().filter_map(|line| print_new('+', line)));
            listed = y;
        }
        from = (x + 1, y + 1);
    }
    lines
}

/// Writes instructions as lines such as `- [17] ret (M1, 1)`, when asked in rising order.
fn printer(side: Side<'_>) -> impl FnMut(char, &Line) -> Option<String> {
    let Side { body, relocations, version } = side;
    let mut scope = Scope::linked(body, relocations);
    let mut instructions = body.instructions(version).flatten().enumerate();
    move |sign, &Line { position, .. }| {
        let (_, instruction) = instructions.find(|&(at, _)| at == position)?;
        Some(format!("{sign} [{position}] {}", scope.exact_line(&instruction, version)))
    }
}
