//! Finds out whether an agent in this process has changed, by letting it play its stored games
//! again. No checksum can follow all that such an agent reads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::StoredRun;
use super::changes::CHANGED_PLAY;
use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove};
use crate::play::lineup::Lineup;
use crate::play::record::Record;
use crate::play::replay::Replayer;
use crate::play::runner::GameOptions;
use crate::setup::tournament::{PointSetup, Tournament};
use crate::spec::ErasedFactory;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};
use crate::util::parallel::lock;
use crate::util::text::{count, thousands};

/// The time for one agent, which is shared among its tables. Each gets at least one series.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// Returns the agents that now play a stored game differently, each with the reason. Only those
/// that `is_wanted` accepts are tried.
pub(super) fn changed_play(
    stored: &StoredRun,
    tournament: &Tournament,
    is_wanted: impl Fn(&String) -> bool,
    observer: &dyn Observer,
) -> Result<BTreeMap<String, String>> {
    let plan = &tournament.plan;
    let by_identity: BTreeMap<_, _> =
        plan.points.iter().map(|point| point.identity()).zip(&tournament.setups).collect();
    let mut changes = BTreeMap::new();
    for (agent, name) in stored.agents().iter().enumerate().filter(|(_, name)| is_wanted(name)) {
        let Some(entry) = plan.agents.iter().position(|other| other == name) else { continue };
        let setups = stored.plan().points.iter().map(|point| {
            let setup = *by_identity.get(&point.identity())?;
            let has_evidence = point.agents[agent].evidence.is_some();
            (has_evidence && setup.entries[entry].info.is_replayed()).then_some(setup)
        });
        let check = AgentCheck { stored, agent, entry, setups: setups.collect(), observer };
        if let Some(game) = check.first_difference()? {
            let why = format!("`{name}` {CHANGED_PLAY}: it plays game {game} differently");
            changes.insert(name.clone(), why);
        }
    }
    Ok(changes)
}

struct AgentCheck<'a> {
    stored: &'a StoredRun,
    /// The agent's place in the stored run, and in today's tournament.
    agent: usize,
    entry: usize,
    /// Today's setup for each stored point at which the agent is to be tried.
    setups: Vec<Option<&'a PointSetup>>,
    observer: &'a dyn Observer,
}

impl AgentCheck<'_> {
    /// The number of the first game found that the agent plays differently.
    fn first_difference(&self) -> Result<Option<u64>> {
        let schedule = &self.stored.schedule;
        let own_tables = schedule.tables.iter().positions(|table| {
            table.agents.contains(&self.agent) && self.setups[table.point].is_some()
        });
        let mut time_used: BTreeMap<_, _> =
            own_tables.map(|table| (table, Duration::ZERO)).collect();
        if time_used.is_empty() {
            return Ok(None);
        }
        let tables = time_used.len() as u32;
        let name = &self.stored.agents()[self.agent];
        let task =
            Task::begin(self.observer, &format!("checking that `{name}` is unchanged"), None);
        let mut checker = self.stored.checker();
        let mut cursor = self.stored.cursor()?;
        let mut series = Vec::new();
        let (mut all, mut replayed, mut spent) = (0, 0, Duration::ZERO);
        let mut tables_begun = 0;
        while let Some((id, reader)) = cursor.advance()? {
            let Some(at_table) = time_used.get_mut(&id.table) else { continue };
            all += 1;
            tables_begun += u32::from(id.ordinal == 0);
            // A table may use the time that those before it have left.
            let has_time = at_table.is_zero() || spent < TIME_LIMIT * tables_begun.max(1) / tables;
            if !series.is_empty() || id.place == 0 && has_time {
                series.push(checker.read(id, reader)?);
            }
            if id.rest == 0 && !series.is_empty() {
                let started = Instant::now();
                if let Some(game) = self.replay(&series)? {
                    return Ok(Some(game));
                }
                *at_table += started.elapsed().max(Duration::from_nanos(1));
                spent += started.elapsed();
                replayed += std::mem::take(&mut series).len() as u64;
            }
            task.advance(1)?;
        }
        if replayed < all {
            let (some, all) = (thousands(replayed), count(all, "stored game"));
            self.observer
                .note(&format!("`{name}` played {some} of its {all} again, and all alike."));
        }
        Ok(None)
    }

    /// Plays one series against the other agents' stored moves. The series is not ended, since an
    /// agent may then save what it has learnt.
    fn replay(&self, series: &[Record]) -> Result<Option<u64>> {
        let Some(setup) = self.setups[self.stored.schedule.point_of(series[0].fixture.id)] else {
            return Ok(None);
        };
        let others = StoredMoves::default();
        let lineup = self.lineup(setup, &others);
        let mut agents = lineup.begin_series();
        for stored in series.iter().filter(|record| !record.is_walkover()) {
            let game = setup.rules.game_for(&stored.fixture)?;
            let mut moves = VecDeque::new();
            Replayer::choices(&game, stored, |_, seat, mv| {
                if stored.fixture.seats[seat] != self.agent {
                    moves.push_back(mv);
                }
                Ok(())
            })?;
            *lock(&others.0) = moves;
            let mut options = GameOptions {
                moves_kept: usize::MAX,
                start: Some(&game),
                ..GameOptions::new(self.stored.agents(), self.observer)
            };
            let played = agents.play(stored.fixture.clone(), &mut options).map_err(Error::from)?;
            let offender = |record: &Record| record.forfeit.as_ref().map(|forfeit| forfeit.seat);
            if !played.moves.iter().eq(stored.moves.iter()) || offender(&played) != offender(stored)
            {
                return Ok(Some(stored.fixture.id.number));
            }
        }
        Ok(None)
    }

    fn lineup(&self, setup: &PointSetup, others: &StoredMoves) -> Box<dyn Lineup> {
        let others = others.clone();
        let others = Factory::<AnyGame>::new(move || Box::new(others.clone()));
        let others = ErasedFactory::new(&setup.rules.game, others).expect("it plays any game");
        let mut factories = vec![others; self.stored.agents().len()];
        factories[self.agent] = setup.entries[self.entry].factory.clone();
        setup.rules.lineup(&factories)
    }
}

/// Stands for all other agents. Where their moves end, one of them had forfeited.
#[derive(Clone, Default)]
struct StoredMoves(Arc<Mutex<VecDeque<AnyMove>>>);

impl Agent<AnyGame> for StoredMoves {
    fn choose(&mut self, _turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        lock(&self.0).pop_front().ok_or_else(|| Fault::Forfeit("has no more stored moves".into()))
    }
}
