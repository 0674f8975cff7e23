//! Aligned columns.

use std::fmt::{self, Display};

/// A cell wider than this overflows, so that one long name does not pad every row.
const WIDEST_COLUMN: usize = 60;

/// Rows under headings. A table without rows displays as nothing.
#[derive(Clone, Debug)]
pub struct Table<const N: usize> {
    headings: [&'static str; N],
    rows: Vec<[String; N]>,
    indent: &'static str,
}

impl<const N: usize> Display for Table<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = self.indent;
        if self.rows.is_empty() {
            return Ok(());
        }
        let headings = self.headings.map(|heading| heading.trim_start_matches('>').to_owned());
        let widths: [usize; N] = std::array::from_fn(|column| {
            let cells = self.rows.iter().chain([&headings]).map(|row| row[column].chars().count());
            cells.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        });
        writeln!(out, "{indent}{}", self.line(&headings, widths))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "{indent}{}", self.line(row, widths)))
    }
}

impl<const N: usize> Table<N> {
    /// A heading that starts with `>` makes its column right-aligned.
    pub fn new(headings: [&'static str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self { headings, rows: rows.into_iter().collect(), indent: "" }
    }

    /// Puts two spaces before each line.
    pub fn indented(self) -> Self {
        Self { indent: "  ", ..self }
    }

    fn line(&self, row: &[String; N], widths: [usize; N]) -> String {
        let cells: [String; N] = std::array::from_fn(|column| {
            let cell = &row[column];
            let width = widths[column];
            if self.headings[column].starts_with('>') {
                format!("{cell:>width$}")
            } else {
                format!("{cell:<width$}")
            }
        });
        cells.join("  ").trim_end().to_owned()
    }
}

#[test]
fn columns_are_aligned_left_or_right() {
    let table = Table::new(["kernel", ">size"], [["fill".to_owned(), "8".to_owned()]]);
    assert_eq!(table.to_string(), "kernel  size\nfill       8\n");
}
