//! Writes a data set.

use std::io::Write;

use anyhow::Result;

use super::{FORMAT, LABEL, LEADING, Row};

pub(crate) struct DatasetWriter<W: Write> {
    csv: csv::Writer<W>,
    rows: u64,
    /// Rows beyond this number are dropped.
    max_rows: u64,
}

impl<W: Write> DatasetWriter<W> {
    pub fn new(file: W, features: &[&str], max_rows: u64) -> Result<Self> {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        csv.write_record(LEADING.iter().chain(features).chain([&LABEL]))?;
        Ok(Self { csv, rows: 0, max_rows })
    }

    pub fn is_full(&self) -> bool {
        self.rows >= self.max_rows
    }

    /// Writes the rows of one game. `rules` must be in their stored form.
    pub fn add(&mut self, rules: &str, game: u64, rows: impl Iterator<Item = Row>) -> Result<()> {
        for row in rows {
            if self.is_full() {
                break;
            }
            self.csv.serialize((FORMAT, rules, game, row.decision, row.features, row.label))?;
            self.rows += 1;
        }
        Ok(())
    }

    /// Flushes the file, and returns the number of rows written.
    pub fn finish(mut self) -> Result<u64> {
        self.csv.flush()?;
        Ok(self.rows)
    }
}
