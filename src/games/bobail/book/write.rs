//! Picks the book's positions out of the solved table. `examples/write_book.rs` runs it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::entries::{key, to_bytes};
use super::{QUICK_TURNS, turns_from};
use crate::games::bobail::Position;
use crate::games::bobail::solver::table::ValueTable;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files::data_folder;

/// A win's proof is about this many times as large for each further turn that it takes.
const GROWTH: f64 = 2.2;

/// The bytes of `proof.bin`.
///
/// # Errors
/// Fails without the solved table.
pub fn write_book() -> Result<Vec<u8>, Error> {
    let write = || {
        let start = Position::default();
        let table = ValueTable::open(&data_folder()?, start.pawns_each())?;
        let mut writer = BookWriter { table, turns_by_key: BTreeMap::new() };
        writer.prove(&start, writer.turns(&start)?)?;
        anyhow::Ok(to_bytes(&writer.turns_by_key))
    };
    write().or_kind(ErrorKind::Data)
}

struct BookWriter {
    table: ValueTable,
    turns_by_key: BTreeMap<u64, u16>,
}

impl BookWriter {
    /// Adds the entries that the mover needs in order to win within this many turns.
    fn prove(&mut self, position: &Position, within: u16) -> Result<()> {
        if self.turns(position)? <= QUICK_TURNS || self.is_proven(position, within) {
            return Ok(());
        }
        let lost = self.easiest_win(position)?;
        let turns = self.turns(&lost)?;
        self.turns_by_key.insert(key(&lost), turns);
        for defence in turns_from(&lost) {
            self.prove(&defence.end, turns - 1)?;
        }
        Ok(())
    }

    fn is_proven(&self, position: &Position, within: u16) -> bool {
        let turns = turns_from(position);
        let mut listed = turns.iter().filter_map(|turn| self.turns_by_key.get(&key(&turn.end)));
        listed.any(|&turns| turns < within)
    }

    /// Among the turns that win soonest, picks the one that seems to need the fewest entries.
    /// Returns the position after it.
    fn easiest_win(&self, position: &Position) -> Result<Position> {
        let value = self.table.value(position)?;
        let mut wins = Vec::new();
        for turn in turns_from(position) {
            if self.table.value(&turn.end)?.before() == value {
                wins.push((self.proof_size(&turn.end)?, turn.end));
            }
        }
        let easiest = wins.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(easiest.context("the table has no move for a position's value")?.1)
    }

    fn proof_size(&self, lost: &Position) -> Result<f64> {
        let mut size = 0.0;
        for defence in turns_from(lost) {
            let turns = self.turns(&defence.end)?;
            if turns > QUICK_TURNS {
                size += GROWTH.powi(turns.into());
            }
        }
        Ok(size)
    }

    fn turns(&self, position: &Position) -> Result<u16> {
        Ok(self.table.value(position)?.turns())
    }
}
