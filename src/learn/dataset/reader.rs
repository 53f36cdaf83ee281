//! Reads a data set.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{FORMAT, LABEL, LEADING, MAX_MIB, Row, RowSink, stored_rules};
use crate::util::csv_table::CsvTable;
use crate::util::files::read_text;
use crate::util::text::excerpt;

const MAX_FEATURES: usize = 256;

/// How to read the files of another program, which a game knows about.
pub(crate) struct ForeignLayout {
    /// A file has this layout if its header has any of these columns.
    pub columns: &'static [&'static str],
    /// The function that reads such a file, in place of [`read`].
    pub read: fn(CsvTable, &mut dyn RowSink) -> Result<Vec<String>>,
}

/// Hands each row to `sink`, and returns the features' names.
pub(crate) fn read(
    path: &Path,
    foreign: &[ForeignLayout],
    sink: &mut dyn RowSink,
) -> Result<Vec<String>> {
    parse(&read_text(path, MAX_MIB)?, foreign, sink).with_context(|| path.display().to_string())
}

fn parse(text: &str, foreign: &[ForeignLayout], sink: &mut dyn RowSink) -> Result<Vec<String>> {
    let mut expected = [&LEADING[..], &[LABEL]].concat();
    expected.extend(foreign.iter().flat_map(|layout| layout.columns));
    let mut table =
        CsvTable::new(text, &expected, "`tournoi generate` writes the expected columns")?;
    for layout in foreign {
        if layout.columns.iter().any(|name| table.column(name).is_ok()) {
            return (layout.read)(table, sink);
        }
    }
    let [format, rules, game, decision] = LEADING.map(|name| table.column(name));
    let (format, rules, game, decision, label) =
        (format?, rules?, game?, decision?, table.column(LABEL)?);
    if !table.advance()? {
        return Ok(Vec::new());
    }
    let others =
        table.columns.iter().filter(|name| !name.is_empty() && !expected.contains(&name.as_str()));
    // Sorted by name, so that the order of the columns changes nothing.
    let names =
        sink.choose_features(&stored_rules(table.text(rules)?), others.cloned().sorted().collect());
    let features: Vec<_> = names.iter().map(|name| table.column(name)).try_collect()?;
    ensure!(
        (1..=MAX_FEATURES).contains(&features.len()),
        "there must be 1 to {MAX_FEATURES} feature columns"
    );

    loop {
        let version: i32 = table.number(format)?;
        if version != FORMAT {
            return Err(table
                .error_at(format, format!("this Tournoi reads format {FORMAT}, not {version}")));
        }
        let name = table.text(decision)?;
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')) {
            return Err(
                table.error_at(decision, format!("`{}` is not a decision's name", excerpt(name)))
            );
        }
        let row = Row {
            decision: name.to_lowercase(),
            features: features.iter().map(|&column| table.number(column)).try_collect()?,
            label: table.number(label)?,
        };
        sink.add(&stored_rules(table.text(rules)?), table.number(game)?, row)?;
        if !table.advance()? {
            return Ok(names);
        }
    }
}
