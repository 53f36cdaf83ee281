//! Plays the trials of a tuning.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use toml::Value;

use crate::ops::executor::Executor;
use crate::ops::forfeit_warnings::ForfeitWarnings;
use crate::play::plan::{Plan, Point};
use crate::play::record::Record;
use crate::play::schedule::Schedule;
use crate::setup::config::{Config, TuneTable, TuningRound};
use crate::setup::tournament::Tournament;
use crate::stats::{Repetition, cluster_size};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task};

/// A block of games at one of the agent's tables, all played with the same values.
pub struct Block {
    /// The block's number. Blocks with the same number have the same table and the same seeds
    /// (common random numbers).
    pub number: u64,
    /// The value for each range. With `None`, the agent uses the config's values.
    pub values: Option<Vec<Value>>,
}

/// The agent's results in some blocks.
#[derive(Default)]
pub struct BlockResults {
    /// The agent's score in each block: its shares in a game, or else a seat's normalised payoff.
    pub scores: Vec<f64>,
    /// The number of games, or else seats, that each score is the mean of.
    counts: Vec<f64>,
    /// The games that the agent forfeited in each block.
    pub forfeits: Vec<u64>,
    /// The games that each other agent forfeited, by its name.
    pub rival_forfeits: BTreeMap<String, u64>,
    pub repetition: Repetition,
}

pub struct TrialRunner<'a> {
    config: &'a Config,
    table: TuneTable,
    threads: usize,
    observer: &'a dyn Observer,
    forfeits: ForfeitWarnings,
    /// The checksums of the game's and the bots' code as the tuning began, since each round reads it again.
    code: BTreeMap<String, String>,
}

impl<'a> TrialRunner<'a> {
    pub fn new(
        config: &'a Config,
        untuned: &Plan,
        table: TuneTable,
        threads: usize,
        observer: &'a dyn Observer,
    ) -> Self {
        let code =
            code_of(untuned).map(|(file, checksum)| (file.into(), checksum.clone())).collect();
        Self { config, table, threads, observer, forfeits: ForfeitWarnings::default(), code }
    }

    /// Returns the smallest number of games that gives the agent each seat in turn, and splits no
    /// series. Fails unless the agent accepts the values at both ends of the ranges.
    pub fn balanced_games(&self) -> Result<u64, Error> {
        let ends = [-1.0, 1.0].map(|end| self.values_at(&vec![end; self.table.ranges.len()]));
        let plan = self.prepare(ends.into(), 1)?.plan;
        let seating = Schedule::new(&plan, &[]).tables[0].seating;
        Ok(cluster_size(seating.round(), plan.settings.series))
    }

    pub fn values_at(&self, place: &[f64]) -> Vec<Value> {
        self.table.ranges.iter().zip(place).map(|(range, &place)| range.value_at(place)).collect()
    }

    /// Plays `games` games in each block. The blocks must have consecutive numbers, and either all
    /// or none of them must have values.
    pub fn play(
        &mut self,
        blocks: &[Block],
        games: u64,
        seed: u64,
        task: &Task,
    ) -> Result<BlockResults, Error> {
        let tournament = &self.tournament_of(blocks, games)?.with_seed(seed);
        let plan = &tournament.plan;
        let schedule = Schedule::new(plan, &[]).with_openings_by_point(blocks[0].number);
        let tables = self.tables_of(blocks, plan, &schedule);
        let mut executor = Executor::new(tournament, plan, schedule, self.observer);
        executor.keeps_moves = false;
        let mut results = BlockResults {
            scores: vec![0.0; blocks.len()],
            counts: vec![0.0; blocks.len()],
            forfeits: vec![0; blocks.len()],
            ..BlockResults::default()
        };
        let ids = tables.into_iter().flat_map(|table| executor.schedule.games_at(table));
        executor.play_all(ids, |records| {
            for record in records {
                self.forfeits.show(record, &plan.agents, self.observer);
                results.add(
                    record,
                    &plan.agents,
                    self.table.agent,
                    executor.schedule.point_of(record.fixture.id),
                );
            }
            task.advance(records.len() as u64)?;
            Ok(ControlFlow::Continue(()))
        })?;
        results.take_means()?;
        Ok(results)
    }

    /// Builds a tournament with one point for each block. Blocks with the same values share their
    /// agents, and so also a bot's processes.
    fn tournament_of(&self, blocks: &[Block], games: u64) -> Result<Tournament, Error> {
        let distinct = blocks.iter().filter_map(|block| block.values.clone()).dedup().collect_vec();
        let mut tournament = self.prepare(distinct.clone(), games)?;
        let points = std::mem::take(&mut tournament.plan.points);
        let setups = std::mem::take(&mut tournament.setups);
        for block in blocks {
            let built = distinct.iter().position(|values| Some(values) == block.values.as_ref());
            let built = built.unwrap_or_default();
            // A table's seeds depend on its point's swept values, so the block's number is the only
            // swept value. The key is part of the seed, and must not change.
            let params = vec![("bout".into(), block.number.into())];
            tournament.plan.points.push(Point { params, ..points[built].clone() });
            tournament.setups.push(setups[built].share());
        }
        Ok(tournament)
    }

    /// Returns the table of each block. The blocks use the agent's tables in turn.
    fn tables_of(&self, blocks: &[Block], plan: &Plan, schedule: &Schedule) -> Vec<usize> {
        let per_point = schedule.tables.len() / plan.points.len();
        let own = (0..per_point)
            .filter(|&table| schedule.tables[table].agents.contains(&self.table.agent))
            .collect_vec();
        let table = |(point, block): (usize, &Block)| {
            point * per_point + own[(block.number % own.len() as u64) as usize]
        };
        blocks.iter().enumerate().map(table).collect()
    }

    fn prepare(&self, values: Vec<Vec<Value>>, games: u64) -> Result<Tournament, Error> {
        let TuneTable { agent, ranges, .. } = self.table.clone();
        let trials = TuningRound { agent, ranges, values, games };
        let tournament = self.config.prepare_trials(trials, &SilentObserver(self.observer))?;
        let has_changed =
            |(file, now): &(&str, &String)| self.code.get(*file).is_some_and(|was| was != *now);
        if let Some((file, _)) = code_of(&tournament.plan).find(has_changed) {
            return Err(Error::new(
                ErrorKind::Conflict,
                format!("{file} has changed since the tuning began"),
            ));
        }
        Ok(tournament.with_threads(self.threads))
    }
}

/// The game and each file of the bots' code, with their checksums.
fn code_of(plan: &Plan) -> impl Iterator<Item = (&str, &String)> {
    let point = &plan.points[0];
    let evidence = point.agents.iter().flat_map(|entrant| &entrant.evidence);
    let files = evidence.flat_map(|evidence| &evidence.code);
    let game = point.game_version.iter().map(|version| ("the game", version));
    files.map(|(file, checksum)| (file.as_str(), checksum)).chain(game)
}

impl BlockResults {
    fn add(&mut self, record: &Record, names: &[String], agent: usize, block: usize) {
        let seats = &record.fixture.seats;
        let range = record.fixture.payoff_range;
        let own_seats = seats.iter().positions(|&seated| seated == agent);
        let own = own_seats.filter_map(|seat| record.payoff(seat)).collect_vec();
        self.scores[block] +=
            own.iter().map(|&paid| range.normalise(paid).clamp(0.0, 1.0)).sum::<f64>();
        self.counts[block] += if range.is_shares() { 1.0 } else { own.len() as f64 };
        match record.forfeit.as_ref().map(|forfeit| seats[forfeit.seat]) {
            Some(offender) if offender == agent => self.forfeits[block] += 1,
            Some(rival) => *self.rival_forfeits.entry(names[rival].clone()).or_default() += 1,
            None => {}
        }
        self.repetition.add(record);
    }

    /// A block of a general-sum game has no score if rivals forfeited all its games. It then gets
    /// the mean of the others.
    fn take_means(&mut self) -> Result<(), Error> {
        let overall = self.scores.iter().sum::<f64>() / self.counts.iter().sum::<f64>();
        if overall.is_nan() {
            let why = "the rivals forfeit every game, so the agent has no score to tune";
            return Err(Error::new(ErrorKind::Agent, why));
        }
        for (score, &count) in self.scores.iter_mut().zip(&self.counts) {
            *score = if count > 0.0 { *score / count } else { overall };
        }
        Ok(())
    }
}

/// An observer that drops all messages, because they were shown when the config was first read.
struct SilentObserver<'a>(&'a dyn Observer);

impl Observer for SilentObserver<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
