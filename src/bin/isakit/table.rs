//! Aligned columns.

use std::io::{self, Write};

use crate::ui::{FAINT, styled};

/// A cell wider than this overflows, so that one long name does not pad every row.
const WIDEST_COLUMN: usize = 60;

/// Rows under a heading. A heading that starts with `>` makes its column right-aligned.
pub struct Table<const N: usize> {
    headings: [&'static str; N],
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(headings: [&'static str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self { headings, rows: rows.into_iter().collect() }
    }

    /// Writes the table, or nothing if it has no rows.
    pub fn write(&self, out: &mut dyn Write, indent: &str) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let headings = self.headings.map(|heading| heading.trim_start_matches('>').to_owned());
        let widths: [usize; N] = std::array::from_fn(|column| {
            let cells = self.rows.iter().chain([&headings]).map(|row| row[column].chars().count());
            cells.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        });
        writeln!(out, "{indent}{}", styled(FAINT, self.line(&headings, widths)))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "{indent}{}", self.line(row, widths)))
    }

    fn line(&self, row: &[String; N], widths: [usize; N]) -> String {
        let cells: [String; N] = std::array::from_fn(|column| {
            let (cell, width) = (&row[column], widths[column]);
            if self.headings[column].starts_with('>') {
                format!("{cell:>width$}")
            } else {
                format!("{cell:<width$}")
            }
        });
        cells.join("  ").trim_end().to_owned()
    }
}
