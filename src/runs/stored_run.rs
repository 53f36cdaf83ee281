//! A run folder, opened for reading.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::cursor::Cursor;
use super::{Diagnostics, GameChecker, GamesReader, Manifest, shards};
use crate::play::game_record::GameRecord;
use crate::play::plan::Plan;
use crate::play::record::{GameId, Record};
use crate::play::schedule::{Schedule, Shard};
use crate::setup::rules::Rules;
use crate::stats::{Results, Summary};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::{FileKind, GAMES};
use crate::util::observer::{Observer, Task};

/// The games that `run --out` has kept. Reading them needs neither the game nor its agents, and
/// does not disturb a run that is still writing. Where this program has the game, each result is
/// checked against its moves.
///
/// ```
/// use tournoi::{Quiet, StoredRun, Tournament, ops::Run};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("a", "random").games(10).build()?;
/// Run::new(&tournament).folder(folder.path()).execute(&Quiet)?;
///
/// let stored = StoredRun::open(folder.path())?;
/// for game in stored.games()? {
///     assert!(!game?.moves.is_empty());
/// }
/// assert_eq!(stored.summary(&Quiet)?.points[0].games, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StoredRun {
    pub(super) manifest: Manifest,
    pub(crate) schedule: Schedule,
    /// The run's folder, or one folder for each shard in order.
    pub(crate) folders: Vec<PathBuf>,
    /// The agents that played with different revisions of the game's evaluation in different
    /// shards.
    pub(crate) revised_agents: BTreeSet<String>,
}

impl StoredRun {
    /// Opens one folder, which may be unfinished or a single shard.
    ///
    /// # Errors
    /// When it is not a run folder, or is damaged.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let manifest = Manifest::read(folder).or_kind(ErrorKind::Data)?;
        Ok(Self::of(manifest, folder))
    }

    pub(super) fn of(manifest: Manifest, folder: &Path) -> Self {
        let folders = vec![folder.into()];
        Self { schedule: manifest.schedule(), manifest, folders, revised_agents: BTreeSet::new() }
    }

    /// Opens the folders of all shards of a run, in any order, as the one run.
    ///
    /// # Errors
    /// When a shard is missing, repeated, damaged or from another run.
    pub fn open_shards(folders: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let folders = folders.iter().map(|folder| folder.as_ref().to_owned()).collect_vec();
        shards::join(&folders).or_kind(ErrorKind::Input)
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.plan().seed
    }

    /// The agents' names, in the config's order.
    pub fn agents(&self) -> &[String] {
        &self.plan().agents
    }

    /// The text of the config that was last run.
    pub fn config(&self) -> &str {
        &self.manifest.config
    }

    /// The games in order, read one at a time. An error is the last item.
    ///
    /// # Errors
    /// When the games cannot be opened.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<GameRecord, Error>>, Error> {
        let records = self.records(|_| true).or_kind(ErrorKind::Data)?;
        Ok(records.map(|record| Ok(GameRecord::new(record?, self.plan(), &self.schedule))))
    }

    /// Reads the records of the wanted games in order. The lines of other games are not parsed.
    pub(crate) fn records(
        &self,
        is_wanted: impl Fn(GameId) -> bool,
    ) -> Result<impl Iterator<Item = Result<Record, Error>>> {
        let mut cursor = Some(self.cursor()?);
        let mut checker = self.checker();
        Ok(std::iter::from_fn(move || {
            let next = cursor
                .as_mut()?
                .next_record(&is_wanted, &mut checker)
                .or_kind(ErrorKind::Data)
                .transpose();
            if !matches!(next, Some(Ok(_))) {
                cursor = None;
            }
            next
        }))
    }

    /// The game with this number, from 1.
    ///
    /// # Errors
    /// When there is no such game here, or its line is damaged.
    pub fn game(&self, number: u64, observer: &dyn Observer) -> Result<GameRecord, Error> {
        Ok(GameRecord::new(self.record(number, observer)?, self.plan(), &self.schedule))
    }

    /// The standings, computed again from the games.
    ///
    /// # Errors
    /// When a line is damaged, or the observer cancels.
    pub fn summary(&self, observer: &dyn Observer) -> Result<Summary, Error> {
        let mut results = Results::new(self.plan(), &self.schedule);
        let mut checker = self.checker();
        self.for_each(observer, |id, reader| {
            let _ = results.add(&checker.read(id, reader)?);
            Ok(())
        })?;
        Ok(results.summary())
    }

    pub(crate) fn checker(&self) -> GameChecker<'_> {
        GameChecker::new(self.plan(), &self.schedule)
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.manifest.plan
    }

    /// The game at a record's point of the sweep.
    pub(crate) fn rules_of(&self, record: &Record) -> Result<Rules, Error> {
        Rules::stored(&self.plan().points[self.schedule.point_of(record.fixture.id)])
    }

    pub(crate) fn stored_bytes(&self) -> u64 {
        self.folders.iter().map(|folder| stored_bytes(folder)).sum()
    }

    /// Whether the plan is unchanged, and the stored games still take `bytes` bytes.
    pub(crate) fn is_unchanged_since(&self, bytes: u64) -> bool {
        let is_same_plan =
            Manifest::read(&self.folders[0]).is_ok_and(|now| now.plan == self.manifest.plan);
        is_same_plan && self.stored_bytes() == bytes
    }

    /// The number of games in the folder, if it can be found without reading them all.
    pub(crate) fn games_played(&self) -> Result<Option<u64>> {
        if self.manifest.shard != Shard::WHOLE || self.manifest.is_set_aside {
            return Ok(None);
        }
        let has = |number| anyhow::Ok(GamesReader::open(&self.folders[0])?.skip_to(number)?);
        // The stored games are always a prefix of the schedule, so a binary search finds the last
        // one.
        let mut played = 0;
        let mut beyond = self.schedule.len() + 1;
        let mut number = self.schedule.len();
        while played + 1 < beyond {
            if has(number)? {
                played = number
            } else {
                beyond = number
            }
            number = played.midpoint(beyond);
        }
        Ok(Some(played))
    }

    /// Whether the folder holds only the games that a redo has replaced.
    pub(crate) fn is_set_aside(&self) -> bool {
        self.manifest.is_set_aside
    }

    pub(crate) fn is_joined(&self) -> bool {
        self.folders.len() > 1
    }

    pub(crate) fn record(&self, number: u64, observer: &dyn Observer) -> Result<Record, Error> {
        let folder = self.folders[0].display();
        let own = self.manifest.shard;
        let Some(wanted) = self.schedule.find(number) else {
            let last = self.schedule.len();
            return Err(Error::input(format!(
                "there is no game {number}: the run has games 1 to {last}"
            )));
        };
        let shard = Shard::of(wanted, own.count);
        if shard != own {
            return Err(Error::input(format!(
                "game {number} is in shard {shard}, and {folder} is shard {own}"
            )));
        }
        if let Ok(Some(record)) = self.jump_to(wanted) {
            return Ok(record);
        }
        // Reading from the start gives the number of a damaged line.
        let task = Task::begin(observer, "reading", None);
        let mut cursor = self.cursor().or_kind(ErrorKind::Data)?;
        while let Some((id, reader)) = cursor.advance().or_kind(ErrorKind::Data)? {
            if id.number == number {
                return reader
                    .record(id, self.plan(), &self.schedule, true)
                    .or_kind(ErrorKind::Data);
            }
            task.advance(1)?;
        }
        Err(Error::input(format!("game {number} has not been played in {folder}")))
    }

    /// Reads one game without reading the games before it. Returns `None` if it has not been
    /// played.
    pub(crate) fn jump_to(&self, id: GameId) -> Result<Option<Record>> {
        let mut reader =
            GamesReader::open(&self.folders[Shard::of(id, self.folders.len()).index - 1])?;
        if !reader.skip_to(id.number)? || reader.number()? != id.number {
            return Ok(None);
        }
        reader.record(id, self.plan(), &self.schedule, true).map(Some)
    }

    /// Visits the stored games in order.
    pub(crate) fn for_each(
        &self,
        observer: &dyn Observer,
        mut visit: impl FnMut(GameId, &GamesReader) -> Result<()>,
    ) -> Result<(), Error> {
        let task = Task::begin(observer, "reading", None);
        let mut cursor = self.cursor().or_kind(ErrorKind::Data)?;
        while let Some((id, reader)) = cursor.advance().or_kind(ErrorKind::Data)? {
            visit(id, reader).or_kind(ErrorKind::Data)?;
            task.advance(1)?;
        }
        Ok(())
    }

    /// Makes `out` a run folder with all these games. Fails if that would lose any game that `out`
    /// holds.
    pub(crate) fn copy_to(&self, out: &Path, observer: &dyn Observer) -> Result<(), Error> {
        let other = Manifest::find(out).or_kind(ErrorKind::Data)?;
        self.check_replaces(out, other).or_kind(ErrorKind::Conflict)?;
        self.manifest.write(out).or_kind(ErrorKind::Io)?;
        let copied = files::write_with(&out.join(GAMES), FileKind::Run, |file| {
            Ok(self.for_each(observer, |_, reader| Ok(file.write_all(&reader.line)?))?)
        });
        copied.and_then(|()| self.copy_diagnostics(out)).or_kind(ErrorKind::Io)
    }

    fn copy_diagnostics(&self, out: &Path) -> Result<()> {
        let mut diagnostics = Diagnostics::create(out)?;
        self.folders.iter().try_for_each(|folder| diagnostics.import(folder, Some, |_| true))?;
        diagnostics.save()
    }

    fn check_replaces(&self, out: &Path, other: Option<Manifest>) -> Result<()> {
        if let Some(other) = other {
            self.manifest
                .check_supersedes(&other)
                .with_context(|| format!("{} holds a different run", out.display()))?;
        }
        ensure!(
            stored_bytes(out) <= self.stored_bytes(),
            "{} holds more games than these",
            out.display()
        );
        Ok(())
    }

    pub(super) fn cursor(&self) -> Result<Cursor<'_, impl Iterator<Item = GameId>>> {
        let ids = self.schedule.games().filter(|&id| self.manifest.shard.holds(id));
        let readers = self.folders.iter().map(|folder| GamesReader::open(folder)).try_collect()?;
        Ok(Cursor { run: self, ids, readers })
    }
}

fn stored_bytes(folder: &Path) -> u64 {
    folder.join(GAMES).metadata().map_or(0, |file| file.len())
}
