//! Training data: from games to labelled rows, to a CSV file and back.

mod labelling;
mod reader;
mod writer;

pub(crate) use labelling::RowLabeller;
pub(crate) use reader::{ForeignLayout, read};
pub(crate) use writer::DatasetWriter;

use crate::util::error::Error;

const FORMAT: i32 = 1;

/// The largest data set that is read. linfa-trees sums rows in `f32`, which is exact up to here.
pub(crate) const MAX_ROWS: u64 = 1 << 24;
pub(crate) const MAX_MIB: u64 = 512;

/// The columns before the features; `label` comes after them.
pub(crate) const LEADING: [&str; 4] = ["format", "game", "game_number", "decision"];
pub(crate) const LABEL: &str = "label";

/// One example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub decision: String,
    pub features: Vec<i32>,
    pub label: i32,
}

/// Takes the rows of a data set as they are read.
pub(crate) trait RowSink {
    /// Chooses which of a file's `columns` are features, once its first row has named its game.
    fn choose_features(&mut self, _rules: &str, columns: Vec<String>) -> Vec<String> {
        columns
    }

    fn add(&mut self, rules: &str, game: u64, row: Row) -> Result<(), Error>;
}

/// A game's [rules](crate::Features::rules) as files hold them: in lower case, without commas.
pub(crate) fn stored_rules(rules: &str) -> String {
    rules.replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
