//! Reads a run's lines in order, from one folder or from those of all its shards.

use anyhow::{Context, Result, ensure};

use super::{GameChecker, GamesReader, StoredRun};
use crate::play::record::{GameId, Record};
use crate::play::schedule::Shard;

/// A position in a run's games. Each game is read from the folder of the shard that holds it.
pub struct Cursor<'a, Ids> {
    pub run: &'a StoredRun,
    pub ids: Ids,
    pub readers: Vec<GamesReader>,
}

impl<Ids: Iterator<Item = GameId>> Cursor<'_, Ids> {
    /// Returns the next game, and the reader that is on its line. A single folder may be
    /// unfinished, but joined shards must be complete.
    pub fn advance(&mut self) -> Result<Option<(GameId, &GamesReader)>> {
        if self.run.manifest.is_set_aside {
            return self.skip_to_next_line();
        }
        let Some(id) = self.ids.next() else {
            self.readers.iter_mut().try_for_each(GamesReader::expect_end)?;
            return Ok(None);
        };
        let shard = Shard::of(id, self.readers.len());
        let reader = &mut self.readers[shard.index - 1];
        if reader.advance()? {
            return Ok(Some((id, reader)));
        }
        let folder = self.run.folders[shard.index - 1].display();
        ensure!(
            !self.run.is_joined(),
            "shard {shard} in {folder} is unfinished; run it again to resume it"
        );
        Ok(None)
    }

    /// Advances in a folder of games that were set aside. Such a folder holds only some of its
    /// run's games.
    fn skip_to_next_line(&mut self) -> Result<Option<(GameId, &GamesReader)>> {
        let reader = &mut self.readers[0];
        if !reader.advance()? {
            return Ok(None);
        }
        let number = reader.number()?;
        let id = self.ids.find(|id| id.number == number);
        Ok(Some((id.with_context(|| format!("game {number} is out of order"))?, reader)))
    }

    pub fn next_record(
        &mut self,
        is_wanted: impl Fn(GameId) -> bool,
        checker: &mut GameChecker,
    ) -> Result<Option<Record>> {
        while let Some((id, reader)) = self.advance()? {
            if is_wanted(id) {
                return checker.read(id, reader).map(Some);
            }
        }
        Ok(None)
    }
}
