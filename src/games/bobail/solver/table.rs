//! Looking values up in a solved table.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use memmap2::Mmap;

use super::disk::{Files, Index, data_folder};
use super::layout::{Layout, rotate};
use super::value::Value;
use crate::games::bobail::{Move, Phase, Position, Square};

pub(crate) struct Table {
    layout: Layout,
    index: Index,
    values: Mmap,
    path: PathBuf,
    /// For each block, whether it is sound, once it has been read.
    soundness: Vec<OnceLock<bool>>,
}

/// The command that builds a table.
fn command(pawns: u32) -> String {
    if pawns == 5 {
        "`tournoi solve bobail`".into()
    } else {
        format!("`tournoi solve bobail pawns={pawns}`")
    }
}

impl Table {
    /// The table that holds `position`, from the usual folder.
    pub fn for_position(position: &Position) -> Result<Self> {
        Self::open(&data_folder()?, position.pawns_each())
    }

    /// Like [`for_position`](Self::for_position), but where there is no complete table, this
    /// gives the command that builds it.
    pub fn if_solved(position: &Position) -> Result<Result<Self, String>> {
        let pawns = position.pawns_each();
        let table = data_folder().map_or(Ok(None), |folder| Self::if_complete(&folder, pawns))?;
        Ok(table.ok_or_else(|| command(pawns)))
    }

    pub fn open(folder: &Path, pawns: u32) -> Result<Self> {
        let command = command(pawns);
        ensure!(
            Files::new(folder, pawns).index.exists(),
            "this needs the solved table, which {command} builds in {}",
            folder.display()
        );
        Self::if_complete(folder, pawns)?
            .with_context(|| format!("the solved table is unfinished; {command} resumes it"))
    }

    /// `None` if the table is absent or unfinished. A damaged one is an error.
    fn if_complete(folder: &Path, pawns: u32) -> Result<Option<Self>> {
        let files = Files::new(folder, pawns);
        if !files.index.exists() {
            return Ok(None);
        }
        let rebuild =
            || format!("the solved table cannot be used; {} builds it again", command(pawns));
        let layout = Layout::new(pawns);
        let index = files.read_index(&layout).with_context(rebuild)?;
        if !index.complete {
            return Ok(None);
        }
        // SAFETY: Tournoi never writes to a complete table; it removes the file and makes another.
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
            soundness: vec![OnceLock::new(); layout.waiters.len()],
            layout,
            index,
            values,
            path: files.values,
        }))
    }

    fn block(&self, block: usize) -> Result<&[u8]> {
        let values = &self.values[self.layout.range(block)];
        let is_sound = *self.soundness[block].get_or_init(|| self.index.vouches_for(block, values));
        ensure!(
            is_sound,
            "{} is damaged; {} builds it again",
            self.path.display(),
            command(self.layout.pawns)
        );
        Ok(values)
    }

    pub fn check_all(&self) -> Result<()> {
        (0..self.soundness.len()).try_for_each(|block| self.block(block).map(drop))
    }

    /// The longest forced result, in turns.
    pub fn longest(&self) -> u16 {
        // The first pass is for no turns, and the last finds nothing.
        self.index.passes.saturating_sub(2)
    }

    /// The value of a position in which the game is not over.
    pub fn value(&self, position: &Position) -> Result<Value> {
        if position.phase() == Phase::Pawn {
            return Ok(self.moves(position)?.first().map_or(Value::Loss(0), |&(_, value)| value));
        }
        let (mover, bit) =
            (position.mover(), |square: Square| 1 << (5 * square.row() + square.column()));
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
    pub fn value_of_move(&self, position: &Position, mv: Move) -> Result<Value> {
        let after = position.after(mv);
        Ok(match after.winner() {
            Some(winner) if winner == position.mover() => Value::Win(1),
            Some(_) => Value::Loss(1),
            None if after.mover() == position.mover() => self.value(&after)?,
            None => self.value(&after)?.before(),
        })
    }

    /// Each legal move with its value, the best first.
    pub fn moves(&self, position: &Position) -> Result<Vec<(Move, Value)>> {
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
