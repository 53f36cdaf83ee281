//! Text in columns.

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;

use super::text::printable;

/// Aligned columns under a header. Those listed in `left` hold words; the rest, numbers.
pub(crate) fn grid<H: AsRef<str>>(
    header: impl IntoIterator<Item = H>,
    left: &[usize],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.into_iter().map(|cell| printable(cell.as_ref())));
    table
        .add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect_vec()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if left.contains(&index) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}
