//! A tournament with its games scheduled, and the playing of them.

use std::ops::ControlFlow;

use super::tournament::{Tournament, Venue};
use crate::core::agent::Fault;
use crate::play::plan::{Plan, show_spec};
use crate::play::record::{GameId, Record};
use crate::play::runner::{Notes, Watcher};
use crate::play::schedule::Schedule;
use crate::stats::Results;
use crate::util::error::Error;
use crate::util::observer::Observer;
use crate::util::parallel::map_in_order;

/// Reading the clock costs as much as a quick move, so after a table's first games only one game
/// in this many is timed. It is a prime, so as to fall on every seating.
const TIMED_ONE_IN: u64 = 101;

pub(crate) struct Programme<'a> {
    pub tournament: &'a Tournament,
    /// The tournament's, unless a run folder has given it another seed or edition.
    pub plan: &'a Plan,
    pub schedule: Schedule,
    pub keeps_moves: bool,
    pub observer: &'a dyn Observer,
    has_people: bool,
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
        Self {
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

    pub fn play<'w>(&'w self, id: GameId, watcher: Option<Watcher<'w>>) -> Result<Record, Fault> {
        let rules = &self.plan.points[self.schedule.point_of(id)].game;
        let _span = tracing::info_span!("table", rules = show_spec(rules)).entered();
        let notes = Notes {
            agents: &self.plan.agents,
            moves: if self.keeps_moves { usize::MAX } else { Results::moves_wanted(id) },
            time: id.ordinal < TIMED_ONE_IN || id.ordinal.is_multiple_of(TIMED_ONE_IN),
            log_secrets: !self.has_people,
            watcher,
            observer: self.observer,
        };
        self.venue(id).lineup.play(self.schedule.fixture(id), notes).map_err(|fault| match fault {
            Fault::BrokenGame(how) => broken_game(rules, &how),
            other => other,
        })
    }

    /// Plays `games` in parallel, and hands their records to `sink` in order until it breaks.
    pub fn play_all(
        &self,
        games: impl Iterator<Item = GameId> + Send,
        mut sink: impl FnMut(&[Record]) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        let _span = self.span().entered();
        let deliver = |batch: Vec<Result<Record, Fault>>| {
            let (records, fault) = until_fault(batch);
            match (sink(&records), fault) {
                (Ok(ControlFlow::Continue(())), None) => ControlFlow::Continue(()),
                (Ok(ControlFlow::Continue(())), Some(fault)) => {
                    ControlFlow::Break(Err(fault.into()))
                }
                (Ok(ControlFlow::Break(())), _) => ControlFlow::Break(Ok(())),
                (Err(error), _) => ControlFlow::Break(Err(error)),
            }
        };
        let play = |id| self.play(id, None);
        let outcome = map_in_order(games, self.tournament.threads, |id| id.table, play, deliver);
        outcome.break_value().unwrap_or(Ok(()))
    }
}

/// Names the game whose `[game]` table is `rules`.
pub(crate) fn broken_game(rules: &serde_json::Value, how: &str) -> Fault {
    Fault::BrokenGame(format!("the game `{}` breaks its contract: {how}", show_spec(rules)))
}

fn until_fault(batch: Vec<Result<Record, Fault>>) -> (Vec<Record>, Option<Fault>) {
    let mut records = Vec::with_capacity(batch.len());
    for game in batch {
        match game {
            Ok(record) => records.push(record),
            Err(fault) => return (records, Some(fault)),
        }
    }
    (records, None)
}
