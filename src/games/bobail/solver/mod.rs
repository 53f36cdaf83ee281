//! Computes the value of every Bobail position by retrograde analysis, as for chess endgame
//! tablebases (Thompson, 1986).
//!
//! `layout` defines the terms that these files share, and `retrograde` describes the passes.

mod block;
mod chunked_vec;
mod code;
mod disk;
mod layout;
mod outbox;
mod retrograde;
mod slides;
mod squares;
mod successors;
pub(super) mod table;
#[cfg(test)]
mod tests;
mod write_buffer;

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::DecimalBytes;

use super::{Bobail, Move, State};
use crate::core::game::moves_of;
use crate::core::solution::{Account, Effort, Solution, Solver};
use crate::core::value::ExactValue;
use crate::solve::ValuedMoves;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files::{Lock, data_folder};
use crate::util::text::{count, thousands};
use disk::TableFiles;
use layout::Layout;
use retrograde::{Requirements, Retrograde};
use table::ValueTable;

impl Solver<Self> for Bobail {
    fn covers(&self) -> String {
        let pieces = table::arguments(self.start.pawns_each()).replace(' ', ":");
        if self.max_turns == Self::DEFAULT_MAX_TURNS {
            return pieces;
        }
        let separator = if pieces.contains(':') { ',' } else { ':' };
        format!("{pieces}{separator}max_turns={}", self.max_turns)
    }

    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        let folder = data_folder().or_kind(ErrorKind::Unsolved)?;
        let table = ValueTable::open(&folder, self.start.pawns_each()).or_kind(ErrorKind::Data)?;
        Ok(Box::new(LimitedValues { table, game: self.clone() }))
    }

    fn solve(&self, effort: Effort) -> Result<Option<Account>, Error> {
        let folder = data_folder().or_kind(ErrorKind::Io)?;
        let table = open_or_build_table(&folder, self.start.pawns_each(), effort);
        table
            .and_then(|table| account(&LimitedValues { table, game: self.clone() }))
            .map(Some)
            .or_kind(ErrorKind::Data)
    }
}

/// The values of a game with a turn limit. The table's are those of a game without one.
struct LimitedValues {
    table: ValueTable,
    game: Bobail,
}

impl Solution<Bobail> for LimitedValues {
    /// A loser who can hold out until the limit draws, and so does a winner who needs longer.
    fn value(&self, view: &State, mv: Move) -> Result<Option<ExactValue>, Error> {
        let is_in_time = |value: ExactValue| u32::from(value.turns()) <= self.game.turns_left(view);
        let unlimited = Solution::value(&self.table, view, mv)?;
        Ok(unlimited.map(|value| if is_in_time(value) { value } else { ExactValue::Draw }))
    }
}

/// Opens the table in `folder`. The table is built first if it is absent, unfinished or damaged.
fn open_or_build_table(folder: &Path, pawns: u32, effort: Effort) -> Result<ValueTable> {
    let open = || {
        let table = ValueTable::open(folder, pawns)?;
        table.check_all()?;
        anyhow::Ok(table)
    };
    if let Ok(table) = open() {
        return Ok(table);
    }
    TableFiles::new(folder, pawns).check_replaceable(&Layout::new(pawns))?;
    build_table(folder, pawns, effort)?;
    open()
}

fn build_table(folder: &Path, pawns: u32, Effort { threads, observer, .. }: Effort) -> Result<()> {
    let requirements = Requirements::of(pawns);
    observer.note(&format!(
        "Solving {} positions needs {} of memory, and {} of disk in {}.\n\
         If it is stopped, the same command resumes it.",
        thousands(requirements.positions),
        DecimalBytes(requirements.memory),
        DecimalBytes(requirements.disk),
        folder.display(),
    ));
    let _lock = Lock::acquire(folder)?;
    let mut solver = Retrograde::open(folder, pawns, threads, observer)?;
    while !solver.is_complete() {
        let turns = count(solver.passes().into(), "turn");
        let decided = count(solver.step(observer)?, "position");
        observer.note(&format!("{decided} decided in {turns}"));
    }
    Ok(())
}

fn account(values: &LimitedValues) -> Result<Account> {
    let LimitedValues { table, game } = values;
    let start = game.first_state();
    let moves =
        ValuedMoves::of(values, &start, &moves_of(game, &start))?.context("the game is over")?;
    let text = format!(
        "{} is {} for player {}.\n{}\nThe longest forced result takes {}.",
        start.position,
        moves.best(),
        start.position.mover() + 1,
        moves.grid(),
        count(table.longest().into(), "turn"),
    );
    Ok(Account::new(text)
        .with_fact("position", start.position.to_string())
        .with_fact("value", moves.best())
        .with_fact("values", moves.by_name())
        .with_fact("longest", table.longest()))
}
