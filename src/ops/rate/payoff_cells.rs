//! Reads payoffs as spreadsheets write them: `0.5`, `0,5`, `50%` or `1/2`.

use anyhow::{Error, Result};

use crate::util::csv_table::CsvTable;
use crate::util::text::excerpt;

const MARKS: [char; 2] = ['.', ','];

/// What the cells so far say of the point and of the comma.
#[derive(Default)]
pub struct PayoffCells {
    is_decimal_mark: [bool; 2],
    /// The error for the first cell in which the mark may as well separate thousands.
    doubts: [Option<Error>; 2],
}

impl PayoffCells {
    pub fn read(&mut self, table: &CsvTable, column: usize) -> Result<f64> {
        let cell = table.text(column)?;
        for (index, mark) in MARKS.into_iter().enumerate() {
            let Some((whole, decimals)) = cell.split_once(mark) else { continue };
            let may_be_thousands = decimals.len() == 3
                && decimals.bytes().all(|digit| digit.is_ascii_digit())
                && whole.parse::<i32>().is_ok_and(|whole| (1..1000).contains(&whole.abs()));
            if !may_be_thousands {
                self.is_decimal_mark[index] = true;
            } else if self.doubts[index].is_none() {
                let why = format!(
                    "`{cell}` may be thousands or have decimals; save the numbers without a thousands separator"
                );
                self.doubts[index] = Some(table.error_at(column, why));
            }
        }
        let wrong = || table.error_at(column, format!("`{}` is not a number", excerpt(cell)));
        number(cell).filter(|payoff| payoff.is_finite()).ok_or_else(wrong)
    }

    /// A point counts as the decimal mark, unless the file has shown that the comma is.
    pub fn check_is_unambiguous(self) -> Result<()> {
        let [has_points, has_commas] = self.is_decimal_mark;
        match self.doubts {
            [Some(doubt), _] if has_commas && !has_points => Err(doubt),
            [_, Some(doubt)] if !has_commas => Err(doubt),
            _ => Ok(()),
        }
    }
}

fn number(cell: &str) -> Option<f64> {
    let plain = |text: &str| text.trim().replace(',', ".").replace('−', "-").parse::<f64>().ok();
    if let Ok(number) = cell.parse() {
        Some(number)
    } else if let Some(percent) = cell.strip_suffix('%') {
        Some(plain(percent)? / 100.0)
    } else if let Some((numerator, denominator)) = cell.split_once('/') {
        Some(plain(numerator)? / plain(denominator)?)
    } else {
        plain(&cell.replace('½', "0.5"))
    }
}
