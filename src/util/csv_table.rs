//! A table of cells, however a spreadsheet saved it.

use std::cmp::Reverse;
use std::fmt::Display;

use anyhow::{Error, Result, anyhow, bail, ensure};
use csv::StringRecord;
use itertools::Itertools;

use super::text::excerpt;

const SEPARATORS: &[u8] = b",;\t| ";
/// The most rows that may come before the header.
const MAX_TITLE_ROWS: usize = 50;

pub struct CsvTable<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    pub separator: u8,
    /// The columns' names, as they are compared; empty where a column has none.
    pub columns: Vec<String>,
    pub header: StringRecord,
    /// The current row.
    pub record: StringRecord,
}

/// A column's name as it is compared.
pub fn normalise(name: &str) -> String {
    let name = name.to_lowercase().split([' ', '-']).join("_");
    // pandas gives this name to its index column after reading it back.
    if name.starts_with("unnamed:") { String::new() } else { name }
}

impl<'a> CsvTable<'a> {
    /// Finds the separator and the header: the row that names the most `expected` columns.
    /// `advice` says what to do if there is none.
    pub fn new(text: &'a str, expected: &[&str], advice: &str) -> Result<Self> {
        let known = |row: &StringRecord| {
            let has = |name: &&&str| row.iter().any(|cell| normalise(cell) == normalise(name));
            expected.iter().filter(has).count()
        };
        let table = Self::with_best_header(text, SEPARATORS, known);
        let Some(table) = table.filter(|table| known(&table.header) >= 2) else {
            bail!("no header row was found; {advice}");
        };
        if let Some(name) = table.columns.iter().filter(|name| !name.is_empty()).duplicates().next()
        {
            bail!("the column `{}` appears twice", excerpt(name));
        }
        Ok(table)
    }

    /// Tries each separator, and takes as the header the first row that has the highest `merit`.
    pub fn with_best_header<M: Ord>(
        text: &'a str,
        separators: &[u8],
        merit: impl Fn(&StringRecord) -> M,
    ) -> Option<Self> {
        let open = |separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
            builder.from_reader(text.as_bytes())
        };
        let candidates = separators.iter().flat_map(|&separator| {
            let rows =
                open(separator).into_records().map_while(Result::ok).take(MAX_TITLE_ROWS + 1);
            rows.enumerate().map(move |(index, row)| (separator, index, row))
        });
        let (separator, index, header) =
            candidates.min_by_key(|(_, index, row)| (Reverse(merit(row)), *index))?;
        let mut reader = open(separator);
        reader.records().nth(index);
        let columns = header.iter().map(normalise).collect();
        Some(Self { text, reader, separator, columns, header, record: StringRecord::new() })
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let index = self.columns.iter().position(|column| *column == normalise(name));
        index.ok_or_else(|| anyhow!("the column `{name}` is missing"))
    }

    /// Moves to the next row that holds data. The header may appear again where files were joined.
    pub fn advance(&mut self) -> Result<bool> {
        while self.reader.read_record(&mut self.record)? {
            if self.record.iter().all(str::is_empty) || self.record == self.header {
                continue;
            }
            let extra = self.record.iter().skip(self.columns.len()).any(|cell| !cell.is_empty());
            ensure!(!extra, "row {} has more cells than the header", self.row());
            return Ok(true);
        }
        Ok(false)
    }

    /// The current row's number, as an editor or a spreadsheet shows it.
    pub fn row(&self) -> usize {
        let read =
            &self.text.as_bytes()[..(self.reader.position().byte() as usize).min(self.text.len())];
        let breaks = read.trim_ascii_end().iter().chain(b" ").tuple_windows();
        1 + breaks
            .filter(|pair| {
                matches!(pair, (b'\n', _)) || matches!(pair, (b'\r', next) if **next != b'\n')
            })
            .count()
    }

    pub fn error_at(&self, column: usize, why: impl Display) -> Error {
        anyhow!("row {}, column `{}`: {why}", self.row(), excerpt(&self.header[column]))
    }

    pub fn text(&self, column: usize) -> Result<&str> {
        let cell = self.record.get(column).filter(|cell| !cell.is_empty());
        cell.ok_or_else(|| self.error_at(column, "the cell is empty"))
    }

    /// A whole number. `3.0`, `3,00` and `3.000e+00` are 3, but `3.000` might be 3000.
    pub fn number<T: std::str::FromStr>(&self, column: usize) -> Result<T> {
        let cell = self.text(column)?;
        let scientific =
            if cell.contains(['e', 'E']) { cell.replace(',', ".").parse().ok() } else { None };
        let spelt_out = scientific.map(|number: f64| number.to_string());
        let whole = match cell.split_once(['.', ',']) {
            Some((whole, "0" | "00")) => whole,
            _ => spelt_out.as_deref().unwrap_or(cell),
        };
        let wrong = || {
            self.error_at(
                column,
                format!("`{}` is not a plain whole number in range", excerpt(cell)),
            )
        };
        whole.parse().map_err(|_| wrong())
    }
}
