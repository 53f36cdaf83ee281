//! Looks up values in a solved table.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use memmap2::Mmap;

use super::disk::{Index, TableFiles};
use super::layout::{Layout, rotate};
use crate::core::solution::Solution;
use crate::core::value::ExactValue;
use crate::games::bobail::{Bobail, Move, Phase, Position, Square, State};
use crate::util::error::{Error, ErrorKind, OrKind};

pub struct ValueTable {
    layout: Layout,
    index: Index,
    values: Mmap,
    files: TableFiles,
    /// For each block that has been read, whether it matches its checksum.
    block_is_intact: Vec<OnceLock<bool>>,
}

/// The arguments of the `solve` that builds a table.
pub fn arguments(pawns: u32) -> String {
    if pawns == 5 { "bobail".into() } else { format!("bobail pawns={pawns}") }
}

fn command(pawns: u32) -> String {
    format!("`tournoi solve {}`", arguments(pawns))
}

impl ValueTable {
    pub fn open(folder: &Path, pawns: u32) -> Result<Self> {
        let command = command(pawns);
        let unsolved = |message: String| Error::new(ErrorKind::Unsolved, message).into();
        if !TableFiles::new(folder, pawns).index.exists() {
            return Err(unsolved(format!(
                "this needs the solved table, which {command} builds in {}",
                folder.display()
            )));
        }
        Self::if_complete(folder, pawns)?.ok_or_else(|| {
            unsolved(format!("the solved table is unfinished; {command} resumes it"))
        })
    }

    /// Opens the table, or returns `None` if it is unfinished. A damaged table is an error.
    fn if_complete(folder: &Path, pawns: u32) -> Result<Option<Self>> {
        let files = TableFiles::new(folder, pawns);

        let rebuild =
            || format!("the solved table cannot be used; {} builds it again", command(pawns));
        let layout = Layout::new(pawns);
        files.check_replaceable(&layout)?;
        let index = files.read_index(&layout).with_context(rebuild)?;
        if !index.complete {
            return Ok(None);
        }
        // SAFETY: Tournoi never writes to a complete table; it moves the file and makes another.
        let values = File::open(&files.values).and_then(|file| unsafe { Mmap::map(&file) });
        let values =
            values.with_context(|| files.values.display().to_string()).with_context(rebuild)?;
        ensure!(
            values.len() == layout.positions(),
            "{}: {} is damaged",
            rebuild(),
            files.values.display()
        );
        Ok(Some(Self {
            block_is_intact: vec![OnceLock::new(); layout.waiters.len()],
            layout,
            index,
            values,
            files,
        }))
    }

    fn block(&self, block: usize) -> Result<&[u8]> {
        let values = &self.values[self.layout.range(block)];
        self.check(block, values)?;
        Ok(values)
    }

    fn check(&self, block: usize, values: &[u8]) -> Result<()> {
        let is_intact =
            *self.block_is_intact[block].get_or_init(|| self.index.matches_checksum(block, values));
        ensure!(
            is_intact,
            "{} is damaged; {} builds it again",
            self.files.values.display(),
            command(self.layout.pawns)
        );
        Ok(())
    }

    /// Checks every block. It reads the file, because using the mapping would bring the whole table
    /// into memory.
    pub fn check_all(&self) -> Result<()> {
        let check = |block| self.check(block, &self.files.read_block(&self.layout, block)?);
        (0..self.block_is_intact.len()).try_for_each(check)
    }

    /// The longest forced result, in turns.
    pub fn longest(&self) -> u16 {
        // The first pass is for 0 turns, and the last pass finds nothing.
        self.index.passes.saturating_sub(2)
    }

    /// The value of a position in which the game is not over.
    pub fn value(&self, position: &Position) -> Result<ExactValue> {
        if position.phase() == Phase::Pawn {
            return Ok(self
                .ranked_moves(position)?
                .first()
                .map_or(ExactValue::Loss(0), |&(_, value)| value));
        }
        let mover = position.mover();
        let bit = |square: Square| 1 << (5 * square.row() + square.column());
        let sets = [
            position.pawns(1 - mover).map(bit).sum(),
            position.pawns(mover).map(bit).sum(),
            bit(position.bobail()),
        ];
        let [waiter, pawns, bobail] = if mover == 0 { sets.map(rotate) } else { sets };
        let (block, offset) = self.layout.locate(waiter, pawns, bobail);
        let code = self.block(block)?[offset];
        self.index
            .value(self.layout.range(block).start + offset, code)
            .context("the solved table lacks a long distance")
    }

    /// The value to its mover of a legal move.
    fn value_of_move(&self, position: &Position, mv: Move) -> Result<ExactValue> {
        ensure!(
            position.pawns_each() == self.layout.pawns,
            "the table is for another number of pawns"
        );
        let after = position.after(mv);
        Ok(match after.winner() {
            Some(winner) if winner == position.mover() => ExactValue::Win(1),
            Some(_) => ExactValue::Loss(1),
            None if after.mover() == position.mover() => self.value(&after)?,
            None => self.value(&after)?.before(),
        })
    }

    /// Each legal move with its value, the best first.
    pub fn ranked_moves(&self, position: &Position) -> Result<Vec<(Move, ExactValue)>> {
        let mut moves = Vec::new();
        position.list_moves(&mut moves);
        let mut valued: Vec<_> = moves
            .into_iter()
            .map(|mv| anyhow::Ok((mv, self.value_of_move(position, mv)?)))
            .try_collect()?;
        valued.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
        Ok(valued)
    }
}

impl Solution<Bobail> for ValueTable {
    fn value(&self, view: &State, mv: Move) -> Result<Option<ExactValue>, Error> {
        self.value_of_move(view.position(), mv).map(Some).or_kind(ErrorKind::Data)
    }
}
