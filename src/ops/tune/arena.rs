//! Plays the trials of a tuning.

use std::ops::ControlFlow;

use itertools::Itertools;
use toml::Value;

use crate::ops::forfeits::Forfeits;
use crate::play::plan::{Plan, Point};
use crate::play::schedule::Schedule;
use crate::setup::config::{Config, Ranges, Trials};
use crate::setup::programme::Programme;
use crate::setup::tournament::Tournament;
use crate::stats::{Repetition, whole_series};
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

/// Some games at one of the agent's tables.
pub struct Bout {
    /// With the same number come the same table and the same luck.
    pub number: u64,
    /// For each range, or else none, for the config's own.
    pub values: Vec<Value>,
}

pub struct Arena<'a> {
    config: &'a Config,
    ranges: Ranges,
    threads: usize,
    observer: &'a dyn Observer,
    forfeits: Forfeits,
    /// The fewest games that give the agent each seat in turn, and split no series.
    pub fair_games: u64,
    /// Whether the games with the best values only repeat each other.
    pub is_repetitive: bool,
}

impl<'a> Arena<'a> {
    /// Fails unless the agent takes the values at both ends of the ranges.
    pub fn new(
        config: &'a Config,
        ranges: Ranges,
        threads: usize,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let mut arena = Self {
            config,
            ranges,
            threads,
            observer,
            forfeits: Forfeits::default(),
            fair_games: 1,
            is_repetitive: false,
        };
        let ends = [-1.0, 1.0].map(|end| arena.values_at(&vec![end; arena.ranges.ranges.len()]));
        let plan = arena.prepare(ends.into(), 1)?.plan;
        let seating = Schedule::new(&plan, &[]).tables[0].seating;
        arena.fair_games = whole_series(seating.round(), plan.settings.series);
        Ok(arena)
    }

    pub fn values_at(&self, place: &[f64]) -> Vec<Value> {
        self.ranges.ranges.iter().zip(place).map(|(range, &place)| range.value_at(place)).collect()
    }

    /// The agent's mean share of the payoff in each bout. All have values, or none has.
    pub fn play(
        &mut self,
        bouts: &[Bout],
        games: u64,
        seed: u64,
        task: &Task,
    ) -> Result<Vec<f64>, Error> {
        // Bouts with the same values share their agents, and so a bot's processes.
        let distinct = bouts.iter().map(|bout| bout.values.clone()).dedup().collect_vec();
        let mut tournament = self.prepare(
            distinct.iter().filter(|values| !values.is_empty()).cloned().collect(),
            games,
        )?;
        let points = std::mem::take(&mut tournament.plan.points);
        let venues = std::mem::take(&mut tournament.venues);
        for bout in bouts {
            let built =
                distinct.iter().position(|values| *values == bout.values).unwrap_or_default();
            // A table's seeds follow from its point's swept values.
            let params = vec![("bout".into(), bout.number.into())];
            tournament.plan.points.push(Point { params, ..points[built].clone() });
            tournament.venues.push(venues[built].share());
        }
        self.play_points(&tournament.with_seed(seed), bouts, task)
    }

    fn play_points(
        &mut self,
        tournament: &Tournament,
        bouts: &[Bout],
        task: &Task,
    ) -> Result<Vec<f64>, Error> {
        let plan = &tournament.plan;
        let schedule = Schedule::new(plan, &[]).with_openings_by_point(bouts[0].number);
        let tables = self.tables_of(bouts, plan, &schedule);
        let mut programme = Programme::new(tournament, plan, schedule, self.observer);
        programme.keeps_moves = false;
        let mut totals = vec![0.0; bouts.len()];
        let mut repetition = Repetition::default();
        programme.play_all(
            tables.into_iter().flat_map(|table| programme.schedule.games_at(table)),
            |records| {
                for record in records {
                    self.forfeits.show(record, &plan.agents, self.observer);
                    repetition.add(record);
                    let seats = record.fixture.seats.iter().zip(&record.outcome.payoffs);
                    let own = seats.filter(|&(&agent, _)| agent == self.ranges.agent);
                    totals[programme.schedule.point_of(record.fixture.id)] +=
                        own.map(|(_, paid)| paid).sum::<f64>();
                }
                task.advance(records.len() as u64)?;
                Ok(ControlFlow::Continue(()))
            },
        )?;
        self.is_repetitive = repetition.distinct().is_some();
        Ok(totals.into_iter().map(|total| total / plan.settings.games as f64).collect())
    }

    /// The table of each bout. They take the agent's tables in turn.
    fn tables_of(&self, bouts: &[Bout], plan: &Plan, schedule: &Schedule) -> Vec<usize> {
        let per_point = schedule.tables.len() / plan.points.len();
        let own = (0..per_point)
            .filter(|&table| schedule.tables[table].agents.contains(&self.ranges.agent))
            .collect_vec();
        let table = |(point, bout): (usize, &Bout)| {
            point * per_point + own[(bout.number % own.len() as u64) as usize]
        };
        bouts.iter().enumerate().map(table).collect()
    }

    fn prepare(&self, values: Vec<Vec<Value>>, games: u64) -> Result<Tournament, Error> {
        let Ranges { agent, ranges, .. } = self.ranges.clone();
        let trials = Trials { agent, ranges, values, games };
        Ok(self.config.prepare_trials(trials, &Hushed(self.observer))?.with_threads(self.threads))
    }
}

/// What there is to say of the config was said when it was first read.
struct Hushed<'a>(&'a dyn Observer);

impl Observer for Hushed<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
