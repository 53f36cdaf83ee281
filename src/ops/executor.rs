//! Plays the scheduled games of a tournament.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use crate::core::agent::Fault;
use crate::play::lineup::SeriesAgents;
use crate::play::plan::{Plan, show_spec};
use crate::play::record::{Fixture, GameId, Record};
use crate::play::retirement::Streaks;
use crate::play::runner::{GameOptions, Watcher};
use crate::play::schedule::{Schedule, Series, in_series};
use crate::setup::tournament::{PointSetup, Tournament};
use crate::stats::Results;
use crate::util::error::Error;
use crate::util::observer::Observer;
use crate::util::parallel::{lock, map_in_order};

/// Reading the clock costs as much as a quick move, so after a table's first games only one game
/// in this many is timed. It is a prime, so as to fall on every seating.
const TIMED_ONE_IN: u64 = 101;
const MANY_BOTS: usize = 16;
const GAMES_IN_A_ROW: usize = 10;
/// A bot can try all seeds below this one.
const GUESSABLE_SEEDS: u64 = 1 << 40;

/// A function that gives the record of a game that was played before, and need not be played again.
pub(crate) type StoredGames<'a> = &'a (dyn Fn(&Fixture) -> Result<Option<Record>, Error> + Sync);

pub(crate) struct Executor<'a> {
    pub tournament: &'a Tournament,
    /// The tournament's plan, unless a run folder has given it another seed or edition.
    pub plan: &'a Plan,
    pub schedule: Schedule,
    pub keeps_moves: bool,
    pub observer: &'a dyn Observer,
    pub stored_games: Option<StoredGames<'a>>,
    has_people: bool,
    /// The forfeits in a row at each point where an agent can retire.
    streaks: Vec<Option<Mutex<Streaks>>>,
}

impl<'a> Executor<'a> {
    /// An executor of all of a tournament's games, which keeps their moves.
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
        let streaks = |setup: &PointSetup| {
            let streaks = Streaks::new(setup.entries.iter().map(|entry| entry.info.retire_after));
            (!streaks.is_empty()).then(|| Mutex::new(streaks))
        };
        Self {
            stored_games: None,
            streaks: tournament.setups.iter().map(streaks).collect(),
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
        let has_sandboxes = self.tournament.agents_where(|info| !info.sandboxes.is_empty()).next();
        if has_sandboxes.is_some() && self.plan.seed < GUESSABLE_SEEDS {
            self.observer.warn(&format!(
                "a bot could guess the seed {}, and with it the others' secrets; leave it out of a new run, and 64 bits are drawn",
                self.plan.seed
            ));
        }
    }

    pub fn setup(&self, id: GameId) -> &'a PointSetup {
        &self.tournament.setups[self.schedule.point_of(id)]
    }

    pub fn span(&self) -> tracing::Span {
        tracing::info_span!("run", seed = self.plan.seed)
    }

    /// Plays one game. `may_undo` are the seats whose moves may be taken back.
    pub fn play<'w>(
        &'w self,
        agents: &mut dyn SeriesAgents,
        fixture: Fixture,
        watcher: Option<Watcher<'w>>,
        may_undo: &'w [usize],
    ) -> Result<Record, Fault> {
        let id = fixture.id;
        let setup = self.setup(id);
        let rules = &self.plan.points[self.schedule.point_of(id)].game;
        let _span = tracing::info_span!("table", rules = show_spec(rules)).entered();
        let start = match fixture.opening {
            Some(_) => Some(setup.rules.game_for(&fixture).map_err(Fault::abort)?),
            None => None,
        };
        let has_bot = fixture.seats.iter().any(|&agent| setup.entries[agent].info.wants_trial);
        let mut options = GameOptions {
            agents: &self.plan.agents,
            moves_kept: if self.keeps_moves { usize::MAX } else { Results::moves_wanted(id) },
            is_timed: has_bot
                || id.ordinal < TIMED_ONE_IN
                || id.ordinal.is_multiple_of(TIMED_ONE_IN),
            is_trial: false,
            log_secrets: !self.has_people,
            watcher: watcher.map(|watcher| watcher as Watcher),
            observer: self.observer,
            start: start.as_ref(),
            may_undo,
        };
        agents.play(fixture, &mut options).map_err(|fault| match fault {
            Fault::BrokenGame(how) => broken_game(rules, &how),
            other => other,
        })
    }

    /// Adds the records of one series to `records`, unless it fails. `play` plays each game that is
    /// neither stored nor a walkover.
    pub fn play_series(
        &self,
        games: &[GameId],
        records: &mut Vec<Record>,
        mut play: impl FnMut(&mut dyn SeriesAgents, Fixture) -> Result<Record, Fault>,
    ) -> Result<(), Fault> {
        let earlier_records = records.len();
        let mut agents = self.setup(games[0]).lineup.begin_series();
        let mut streaks = self.streaks_at(games[0]).map(|streaks| streaks.settled());
        let played = games.iter().try_for_each(|&id| {
            let fixture = self.schedule.fixture(id);
            let record = match self.known_record(&fixture, streaks.as_ref())? {
                Some(record) => record,
                None => play(&mut *agents, fixture)?,
            };
            if let Some(streaks) = &mut streaks {
                streaks.add(&record);
            }
            records.push(record);
            Ok(())
        });
        let ended = played.and_then(|()| agents.end(games[0].number));
        ended.inspect_err(|_| records.truncate(earlier_records))
    }

    /// The record of a game that need not be played, since it is a walkover or is stored.
    #[inline]
    fn known_record(
        &self,
        fixture: &Fixture,
        streaks: Option<&Streaks>,
    ) -> Result<Option<Record>, Fault> {
        if let Some(walkover) = streaks.and_then(|streaks| streaks.walkover(fixture)) {
            return Ok(Some(walkover));
        }
        self.stored_games.map_or(Ok(None), |find| find(fixture).map_err(Fault::abort))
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
        let bots = self.tournament.agents_where(|info| info.wants_trial).count();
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
        let play = |games: Series<GameId>, records: &mut Vec<Record>| {
            self.play_series(&games, records, |agents, fixture| {
                self.play(agents, fixture, None, &[])
            })
            .map_err(Error::from)
        };
        let deliver = |records: &mut Vec<Record>| {
            records.iter_mut().for_each(|record| self.settle(record));
            sink(records)
        };
        let table = |games: &Series<GameId>| games[0].table;
        let threads = self.tournament.threads;
        map_in_order(in_series(games), threads, self.least_batch(), table, play, deliver)
    }
}

/// Names the game whose `[game]` table is `rules`.
fn broken_game(rules: &serde_json::Value, how: &str) -> Fault {
    Fault::BrokenGame(format!("the game `{}` breaks its contract: {how}", show_spec(rules)))
}
