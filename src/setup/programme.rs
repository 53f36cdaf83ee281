//! A tournament with its games scheduled, and the playing of them.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use super::tournament::{Tournament, Venue};
use crate::core::agent::Fault;
use crate::play::lineup::Party;
use crate::play::plan::{Plan, show_spec};
use crate::play::record::{Fixture, GameId, Record};
use crate::play::retirement::Streaks;
use crate::play::runner::{Notes, Watcher};
use crate::play::schedule::{Schedule, Series, in_series};
use crate::stats::Results;
use crate::util::error::Error;
use crate::util::observer::Observer;
use crate::util::parallel::{lock, map_in_order};

/// Reading the clock costs as much as a quick move, so after a table's first games only one game
/// in this many is timed. It is a prime, so as to fall on every seating.
const TIMED_ONE_IN: u64 = 101;
const MANY_BOTS: usize = 16;
const GAMES_IN_A_ROW: usize = 10;

/// Gives the record of a game that was played before, and need not be played again.
pub(crate) type Archive<'a> = &'a (dyn Fn(&Fixture) -> Result<Option<Record>, Error> + Sync);

pub(crate) struct Programme<'a> {
    pub tournament: &'a Tournament,
    /// The tournament's, unless a run folder has given it another seed or edition.
    pub plan: &'a Plan,
    pub schedule: Schedule,
    pub keeps_moves: bool,
    pub observer: &'a dyn Observer,
    pub archive: Option<Archive<'a>>,
    has_people: bool,
    /// For each point, unless no agent there can retire.
    streaks: Vec<Option<Mutex<Streaks>>>,
}

impl<'a> Programme<'a> {
    /// All of a tournament's games, with their moves kept.
    pub fn whole(tournament: &'a Tournament, observer: &'a dyn Observer) -> Self {
        let plan = &tournament.plan;
        Self::new(tournament, plan, Schedule::new(plan, &[]), observer)
    }

    pub fn new(
        tournament: &'a Tournament,
        plan: &'a Plan,
        schedule: Schedule,
        observer: &'a dyn Observer,
    ) -> Self {
        let streaks = |venue: &Venue| {
            let streaks = Streaks::new(venue.entries.iter().map(|entry| entry.traits.retire_after));
            (!streaks.is_empty()).then(|| Mutex::new(streaks))
        };
        Self {
            archive: None,
            streaks: tournament.venues.iter().map(streaks).collect(),
            tournament,
            plan,
            schedule,
            keeps_moves: true,
            observer,
            has_people: tournament.has_people(),
        }
    }

    pub fn announce_seed(&self) {
        let seed = self.tournament.plan.seed;
        if self.tournament.seed_was_drawn && self.plan.seed == seed {
            self.observer.note(&format!("No seed was given; `--seed {seed}` repeats this run."));
        }
    }

    pub fn venue(&self, id: GameId) -> &'a Venue {
        &self.tournament.venues[self.schedule.point_of(id)]
    }

    pub fn span(&self) -> tracing::Span {
        tracing::info_span!("run", seed = self.plan.seed)
    }

    /// `may_undo` are the seats whose moves may be taken back.
    pub fn play<'w>(
        &'w self,
        party: &mut dyn Party,
        fixture: Fixture,
        watcher: Option<Watcher<'w>>,
        may_undo: &'w [usize],
    ) -> Result<Record, Fault> {
        let id = fixture.id;
        let venue = self.venue(id);
        let rules = &self.plan.points[self.schedule.point_of(id)].game;
        let _span = tracing::info_span!("table", rules = show_spec(rules)).entered();
        let start = match fixture.opening {
            Some(_) => Some(venue.rules.game_for(&fixture).map_err(Fault::abort)?),
            None => None,
        };
        let has_bot = fixture.seats.iter().any(|&agent| venue.entries[agent].traits.wants_trial);
        let notes = Notes {
            agents: &self.plan.agents,
            moves: if self.keeps_moves { usize::MAX } else { Results::moves_wanted(id) },
            time: has_bot || id.ordinal < TIMED_ONE_IN || id.ordinal.is_multiple_of(TIMED_ONE_IN),
            is_trial: false,
            log_secrets: !self.has_people,
            watcher: watcher.map(|watcher| watcher as Watcher),
            observer: self.observer,
            start: start.as_ref(),
            may_undo,
        };
        party.play(fixture, notes).map_err(|fault| match fault {
            Fault::BrokenGame(how) => broken_game(rules, &how),
            other => other,
        })
    }

    /// The records of one series. `play` plays each game that is neither stored nor a walkover.
    pub fn play_series(
        &self,
        games: &[GameId],
        mut play: impl FnMut(&mut dyn Party, Fixture) -> Result<Record, Fault>,
    ) -> Result<Series<Record>, Fault> {
        let mut party = self.venue(games[0]).lineup.begin_series();
        let mut streaks = self.streaks_at(games[0]).map(|streaks| streaks.settled());
        let mut records = Series::new();
        for &id in games {
            let fixture = self.schedule.fixture(id);
            let mut known = streaks.as_ref().and_then(|streaks| streaks.walkover(&fixture));
            if let (None, Some(archive)) = (&known, self.archive) {
                known = archive(&fixture).map_err(Fault::abort)?;
            }
            let record = known.map_or_else(|| play(&mut *party, fixture), Ok)?;
            streaks.iter_mut().for_each(|streaks| streaks.add(&record));
            records.push(record);
        }
        party.end(games[0].number)?;
        Ok(records)
    }

    /// Takes each game in order. A worker that played ahead could not know of a retirement, so its
    /// game may become a walkover here.
    pub fn settle(&self, record: &mut Record) {
        let Some(mut streaks) = self.streaks_at(record.fixture.id) else { return };
        match streaks.walkover(&record.fixture) {
            Some(walkover) => *record = walkover,
            None => streaks.add(record),
        }
    }

    /// Among many bots, each table starts processes. Sharing it among threads would start more.
    fn least_batch(&self) -> usize {
        let bots = self.tournament.agents_where(|traits| traits.wants_trial).count();
        if bots >= MANY_BOTS && self.plan.settings.series == 1 { GAMES_IN_A_ROW } else { 1 }
    }

    fn streaks_at(&self, id: GameId) -> Option<MutexGuard<'_, Streaks>> {
        self.streaks[self.schedule.point_of(id)].as_ref().map(lock)
    }

    /// Plays `games` in parallel, and hands whole series to `sink` in order until it breaks.
    pub fn play_all(
        &self,
        games: impl Iterator<Item = GameId> + Send,
        mut sink: impl FnMut(&[Record]) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        let _span = self.span().entered();
        let deliver = |batch: Vec<Result<Series<Record>, Fault>>| {
            let (mut records, fault) = until_fault(batch);
            records.iter_mut().for_each(|record| self.settle(record));
            match (sink(&records), fault) {
                (Ok(ControlFlow::Continue(())), None) => ControlFlow::Continue(()),
                (Ok(ControlFlow::Continue(())), Some(fault)) => {
                    ControlFlow::Break(Err(fault.into()))
                }
                (Ok(ControlFlow::Break(())), _) => ControlFlow::Break(Ok(())),
                (Err(error), _) => ControlFlow::Break(Err(error)),
            }
        };
        let play = |games: Series<GameId>| {
            self.play_series(&games, |party, fixture| self.play(party, fixture, None, &[]))
        };
        let threads = self.tournament.threads;
        let outcome = map_in_order(
            in_series(games),
            threads,
            self.least_batch(),
            |games| games[0].table,
            play,
            deliver,
        );
        outcome.break_value().unwrap_or(Ok(()))
    }
}

/// Names the game whose `[game]` table is `rules`.
pub(crate) fn broken_game(rules: &serde_json::Value, how: &str) -> Fault {
    Fault::BrokenGame(format!("the game `{}` breaks its contract: {how}", show_spec(rules)))
}

fn until_fault(batch: Vec<Result<Series<Record>, Fault>>) -> (Vec<Record>, Option<Fault>) {
    let mut records = Vec::with_capacity(batch.len());
    for series in batch {
        match series {
            Ok(games) => records.extend(games),
            Err(fault) => return (records, Some(fault)),
        }
    }
    (records, None)
}
