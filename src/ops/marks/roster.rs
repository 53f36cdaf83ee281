//! A teacher's list of students, as a spreadsheet has saved it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::util::csv_table::CsvTable;
use crate::util::files::read_utf8;
use crate::util::personal_names::plain_words;

const MAX_MIB: u64 = 16;
const MAX_ROWS: usize = 20_000;
const MAX_COLUMNS: usize = 1000;
/// A space is no separator here, since names have spaces.
const SEPARATORS: &[u8] = b",;\t|";

/// What a column's heading says that it holds. Columns with other headings are judged by their cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Id,
    Name,
    PartOfName,
    Other,
}

impl Heading {
    pub fn of(text: &str) -> Self {
        let words = plain_words(text);
        let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
        if has(&["id", "identifier", "idnumber", "login", "username", "email", "mail"]) {
            Self::Id
        } else if has(&["partner", "tutor", "teacher", "group", "team", "parent", "file"]) {
            Self::Other
        } else if has(&["surname", "firstname", "lastname", "forename"])
            || has(&["name", "names"]) && has(&["first", "last", "given", "family"])
        {
            Self::PartOfName
        } else if has(&["name", "fullname", "student"]) {
            Self::Name
        } else {
            Self::Other
        }
    }
}

pub struct Roster {
    pub separator: u8,
    pub header: Vec<String>,
    /// Each row has a cell for every column.
    pub rows: Vec<Vec<String>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_utf8(path, MAX_MIB)?).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        // A title has one cell, and may well have a word such as "student" in it.
        let merit = |row: &csv::StringRecord| {
            let is_heading =
                |cell: &&str| Heading::of(cell) != Heading::Other && plain_words(cell).len() <= 3;
            let cells = row.iter().filter(|cell| !cell.is_empty()).count();
            (row.iter().filter(is_heading).count().min(1), cells)
        };
        let table = CsvTable::with_best_header(text, SEPARATORS, merit);
        let mut table = table.context("the file is empty")?;
        let mut header = table.header.iter().map(String::from).collect_vec();
        ensure!(header.len() <= MAX_COLUMNS, "it has over {MAX_COLUMNS} columns");
        let mut rows = Vec::new();
        while table.advance()? {
            ensure!(rows.len() < MAX_ROWS, "it has over {MAX_ROWS} rows");
            let cells = (0..header.len()).map(|column| table.record.get(column).unwrap_or(""));
            rows.push(cells.map(String::from).collect_vec());
        }
        ensure!(!rows.is_empty(), "it has no student below its header");
        let is_used =
            |column: usize| rows.iter().chain([&header]).any(|row| !row[column].is_empty());
        let is_used = (0..header.len()).map(is_used).collect_vec();
        for row in rows.iter_mut().chain([&mut header]) {
            let mut columns = is_used.iter();
            row.retain(|_| columns.next() == Some(&true));
        }
        Ok(Self { separator: table.separator, header, rows })
    }

    pub fn heading(&self, column: usize) -> Heading {
        Heading::of(&self.header[column])
    }
}
