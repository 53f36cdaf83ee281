//! `marks.csv`: the roster with more columns. The teacher may have written in it since.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::Mark;
use super::roster::Roster;
use crate::report::spreadsheet::{as_text, csv_file, number};
use crate::stats::{PointSummary, Standing, Summary, label};
use crate::util::files;
use crate::util::guard::{FileKind, MARKS};
use crate::util::observer::Observer;

/// This file has the checksum of the marks as they were written.
const CHECKSUM: &str = ".marks-checksum";
const FIGURES: [&str; 6] = ["rank", "score", "score_low", "score_high", "forfeits", "games"];
/// Any other note is the teacher's, and is kept.
pub const AMBIGUOUS: &str = "ambiguous: might be ";
pub const UNMATCHED: &str = "unmatched: no agent in the run";
pub const RETIRED: &str = "retired after too many forfeits in a row";
pub const UNFINISHED: &str = "the run is not finished";
const OWN_NOTE: &str = "own_note";
/// The new columns start with this if the roster has one of their names.
const PREFIX: &str = "tournoi_";

/// Removes the columns that an earlier run has added, if the roster is a file of marks.
pub fn remove_marks(roster: &mut Roster) {
    let names = roster.header.iter().map(|name| name.trim_start_matches(PREFIX)).collect_vec();
    let is_figure = |name: &&&str| FIGURES.contains(&name.split(" at ").next().unwrap_or_default());
    let columns = names.iter().positions(|&name| name == "agent").find_map(|first| {
        let last = first + 1 + names[first + 1..].iter().take_while(is_figure).count();
        (last > first + FIGURES.len() && names.get(last) == Some(&"note")).then_some(first..=last)
    });
    let Some(mut columns) = columns else { return };
    let (first, notes) = columns.clone().into_inner();
    for row in &mut roster.rows {
        let is_generated = [UNMATCHED, RETIRED, UNFINISHED].contains(&row[notes].as_str());
        if is_generated || row[notes].starts_with(AMBIGUOUS) {
            row[notes].clear();
        }
    }
    if let Some(own) = roster.header.iter().position(|name| name == OWN_NOTE) {
        for row in &mut roster.rows {
            let both =
                [&row[own], &row[notes]].into_iter().filter(|note| !note.is_empty()).join("; ");
            row[own] = both;
        }
    } else if roster.rows.iter().any(|row| !row[notes].is_empty()) {
        roster.header[notes] = OWN_NOTE.into();
        columns = first..=notes - 1;
    }
    for row in roster.rows.iter_mut().chain([&mut roster.header]) {
        row.drain(columns.clone());
    }
}

pub fn contents(roster: &Roster, marks: &[Mark], summary: &Summary) -> Result<Vec<u8>> {
    let headings = |point: &PointSummary| {
        let place = label(&point.params);
        FIGURES
            .map(|name| if place.is_empty() { name.into() } else { format!("{name} at {place}") })
    };
    let mut added = vec!["agent".to_owned()];
    added.extend(summary.points.iter().flat_map(headings).chain(["note".into()]));
    if roster.header.iter().any(|name| added.contains(&name.to_lowercase())) {
        added.iter_mut().for_each(|name| name.insert_str(0, PREFIX));
    }
    let header = roster.header.iter().chain(&added).map(|name| as_text(name)).collect_vec();
    let row = |(cells, mark): (&Vec<String>, &Mark)| {
        // A number or a dash is no formula, however it is written.
        let is_plain = |cell: &str| {
            cell.trim_start_matches(['-', '+'])
                .chars()
                .all(|c| c.is_ascii_digit() || ".,% ".contains(c))
        };
        let own = |cell: &String| if is_plain(cell) { cell.clone() } else { as_text(cell) };
        let agent = mark.agent.as_deref();
        let standings = summary.points.iter().map(|point| point.standing(agent?));
        let mut row = cells.iter().map(own).collect_vec();
        row.push(as_text(agent.unwrap_or_default()));
        row.extend(standings.flat_map(|standing| {
            standing.map(|own| figures(own, roster.separator)).unwrap_or_default()
        }));
        row.push(mark.note.clone().unwrap_or_default());
        row
    };
    csv_file(
        std::iter::once(header).chain(roster.rows.iter().zip(marks).map(row)),
        roster.separator,
    )
}

fn figures(standing: &Standing, separator: u8) -> [String; 6] {
    // A spreadsheet that separates with semicolons has the comma for its decimal mark.
    let decimal_mark = if separator == b';' { "," } else { "." };
    let [score, low, high] =
        [standing.score, standing.score_low, standing.score_high].map(|score| {
            // A retired bot's score is from tables that count for nobody else.
            if standing.retired {
                String::new()
            } else {
                number(score, 6).replace('.', decimal_mark)
            }
        });
    let rank = standing.rank.map(|rank| rank.to_string()).unwrap_or_default();
    [rank, score, low, high, standing.forfeits.to_string(), standing.games.to_string()]
}

/// Whether the folder has ever been given marks, and still has the file.
pub fn exists(folder: &Path) -> bool {
    folder.join(CHECKSUM).exists() && folder.join(MARKS).exists()
}

pub fn is_as_written(folder: &Path) -> bool {
    let stored = files::read_text(&folder.join(CHECKSUM), 1);
    files::checksum_of(&folder.join(MARKS)).is_ok_and(|now| stored.is_ok_and(|then| then == now))
}

/// Writes the marks. A file that somebody else has written in gets another name first.
pub fn write(folder: &Path, contents: &[u8], observer: &dyn Observer) -> Result<PathBuf> {
    let path = folder.join(MARKS);
    if path.is_file() && !is_as_written(folder) {
        let mut names = (1..).map(|number| folder.join(format!("marks-edited-{number}.csv")));
        let kept = names.find(|path| !path.exists()).unwrap_or_default();
        std::fs::copy(&path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
        observer.note(&format!(
            "{} had been edited, and is kept as {}.",
            path.display(),
            kept.display()
        ));
    }
    files::write(&path, FileKind::Marks, contents)?;
    files::write(&folder.join(CHECKSUM), FileKind::Marks, files::checksum(contents))?;
    Ok(path)
}
