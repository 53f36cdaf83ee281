//! Plays some agents' games again.
//!
//! A new run is made in a draft folder, and copies every game that is still valid from the old run.
//! The old run is not changed until the draft is complete.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;

use super::{Diagnostics, GameChecker, GamesReader, Manifest, StoredRun, redo_swap};
use crate::play::plan::Plan;
use crate::play::record::{Fixture, GameId, Record};
use crate::play::schedule::{Schedule, ScheduledTable, Shard};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::guard::{FileKind, GAMES, MANIFEST};
use crate::util::observer::Observer;
use crate::util::parallel::lock;
use crate::util::text::count;
use crate::util::{files, frozen_json};

pub(crate) struct Redo {
    pub draft: PathBuf,
    old: StoredRun,
    /// The games that are copied from the old run, sorted by their new numbers.
    kept: Vec<KeptGame>,
    reader: Mutex<GamesReader>,
}

/// A stored game that the new run has too.
#[derive(Clone, Copy)]
struct KeptGame {
    new_number: u64,
    old_number: u64,
    offset: u64,
    is_walkover: bool,
}

impl Redo {
    /// Creates the draft, or continues it if the same redo was interrupted.
    pub fn begin(
        folder: &Path,
        stored: Manifest,
        wanted: &Manifest,
        names: &[String],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let old = StoredRun::of(stored, folder);
        let names = names.iter().sorted().dedup().collect_vec();
        let subject = (old.manifest.to_json()?, old.stored_bytes(), wanted.to_json()?, &names);
        let subject = frozen_json::to_string(&subject);
        let draft = redo_swap::draft_folder(folder, &files::checksum(subject.as_bytes()))?;
        let kept = find_kept(&old, wanted, &names, observer)?;
        if !draft.join(MANIFEST).exists() {
            let by_old = kept.iter().sorted_unstable_by_key(|game| game.old_number).collect_vec();
            let new_number = |old| {
                let place = by_old.binary_search_by_key(&old, |game| game.old_number);
                Some(by_old[place.ok()?].new_number)
            };
            let keeps_agent =
                |name: &String| wanted.plan.agents.contains(name) && !names.contains(&name);
            let mut diagnostics = Diagnostics::create(&draft)?;
            diagnostics.import(folder, new_number, keeps_agent)?;
            diagnostics.save()?;
            wanted.write(&draft)?;
        }
        let others = wanted.games() - kept.len() as u64;
        observer.note(&format!(
            "Keeping {}, and playing {}.",
            count(kept.len() as u64, "game"),
            count(others, "game")
        ));
        Ok(Self { draft, old, kept, reader: Mutex::new(GamesReader::open(folder)?) })
    }

    /// Returns the stored record for a game of the new run. Walkovers are not copied, because the
    /// new run decides them again.
    pub fn record(&self, fixture: &Fixture) -> Result<Option<Record>, Error> {
        let Some(kept) = self.find(fixture.id).filter(|kept| !kept.is_walkover) else {
            return Ok(None);
        };
        let Some(id) = self.old.schedule.find(kept.old_number) else { return Ok(None) };
        let mut reader = lock(&self.reader);
        let mut read = || {
            reader.seek(kept.offset)?;
            reader.advance()?;
            reader.record(id, self.old.plan(), &self.old.schedule, true)
        };
        Ok(Some(Record { fixture: fixture.clone(), ..read().or_kind(ErrorKind::Data)? }))
    }

    /// Replaces the old run with the complete draft.
    pub fn finish(&self, observer: &dyn Observer) -> Result<()> {
        let folder = &self.old.folders[0];
        let replaced = self.set_aside(observer)?;
        if let Some(place) = redo_swap::swap(folder, &self.draft)? {
            observer.note(&format!(
                "Set aside {} in {}.",
                count(replaced, "game"),
                place.display()
            ));
        }
        Ok(())
    }

    /// Writes the old games that the draft does not have to a run folder inside the draft, and
    /// returns their number.
    fn set_aside(&self, observer: &dyn Observer) -> Result<u64> {
        let new = StoredRun::open(&self.draft)?;
        let mut taken = Vec::new();
        new.for_each(observer, |id, reader| {
            if let Some(kept) = self.find(id)
                && kept.is_walkover
                    == reader.record(id, new.plan(), &new.schedule, false)?.is_walkover()
            {
                taken.push(kept.old_number);
            }
            Ok(())
        })?;
        taken.sort_unstable();
        let is_replaced = |number: u64| taken.binary_search(&number).is_err();
        let replaced = GamesReader::open(&self.old.folders[0])?.count_lines()? - taken.len() as u64;
        if replaced == 0 {
            return Ok(0);
        }
        let place = self.draft.join(redo_swap::REPLACED);
        files::write_with(&place.join(GAMES), FileKind::Run, |file| {
            let copy = |id: GameId, reader: &GamesReader| {
                if is_replaced(id.number) {
                    file.write_all(&reader.line)?;
                }
                Ok(())
            };
            Ok(self.old.for_each(observer, copy)?)
        })?;
        let mut diagnostics = Diagnostics::create(&place)?;
        diagnostics.import(
            &self.old.folders[0],
            |number| is_replaced(number).then_some(number),
            |_| true,
        )?;
        diagnostics.save()?;
        let mut manifest = self.old.manifest.clone();
        manifest.is_set_aside = true;
        manifest.write(&place)?;
        Ok(replaced)
    }

    fn find(&self, id: GameId) -> Option<KeptGame> {
        let place = self.kept.binary_search_by_key(&id.number, |kept| kept.new_number);
        Some(self.kept[place.ok()?])
    }
}

/// Finds the old games that the new run can copy. A series is kept whole or not at all.
fn find_kept(
    old: &StoredRun,
    wanted: &Manifest,
    redone: &[&String],
    observer: &dyn Observer,
) -> Result<Vec<KeptGame>> {
    let mapping = GameMapping::new(old, wanted, redone);
    let mut kept = Vec::new();
    let mut series = Vec::new();
    let mut checker = GameChecker::new(old.plan(), &old.schedule);
    old.for_each(observer, |id, reader| {
        // A damaged game that is played again anyway must not stand in the way.
        let new_id = mapping.of(id);
        let is_walkover = new_id.is_some() && checker.read(id, reader)?.is_walkover();
        let game = |new: GameId| KeptGame {
            new_number: new.number,
            old_number: id.number,
            offset: reader.offset(),
            is_walkover,
        };
        series.push(new_id.map(game));
        if id.rest == 0 {
            let whole: Option<Vec<_>> = series.drain(..).collect();
            kept.extend(
                whole
                    .into_iter()
                    .filter(|games| games.iter().map(|game| game.is_walkover).all_equal())
                    .flatten(),
            );
        }
        Ok(())
    })?;
    kept.sort_unstable_by_key(|game| game.new_number);
    Ok(kept)
}

/// A map from each old game to the game of the new run that has the same seating and seeds.
struct GameMapping {
    schedule: Schedule,
    shard: Shard,
    /// The index of the matching new table, for each old table.
    tables: Vec<Option<usize>>,
}

impl GameMapping {
    fn new(old: &StoredRun, wanted: &Manifest, redone: &[&String]) -> Self {
        let identity = |plan: &Plan, table: &ScheduledTable| {
            let names = table.agents.iter().map(|&agent| plan.agents[agent].clone());
            (plan.points[table.point].identity(), names.collect_vec())
        };
        let schedule = wanted.schedule();
        let new = schedule.tables.iter().map(|table| identity(&wanted.plan, table)).zip(0..);
        let new: BTreeMap<_, _> =
            new.filter(|((_, names), _)| !redone.iter().any(|name| names.contains(name))).collect();
        let tables =
            old.schedule.tables.iter().map(|table| new.get(&identity(old.plan(), table)).copied());
        Self { tables: tables.collect(), schedule, shard: wanted.shard }
    }

    fn of(&self, old: GameId) -> Option<GameId> {
        let table = self.tables[old.table]?;
        // An unfinished cycle may have its games in another order, which matters only in a series.
        let cycle = self.schedule.tables[table].seating.cycle();
        let first = old.ordinal - old.ordinal % cycle;
        let ordinals = std::iter::once(old.ordinal).chain(first..first + cycle);
        let new = ordinals
            .filter_map(|ordinal| self.schedule.at_table(table, ordinal))
            .find(|new| new.index == old.index)?;
        ((new.place, new.rest) == (old.place, old.rest) && self.shard.holds(new)).then_some(new)
    }
}
