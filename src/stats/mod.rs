//! From game records to scores, ratings and how sure they are.

mod clusters;
mod interval;
mod point;
mod rating;
mod sprt;
mod summary;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use itertools::Itertools;

pub use sprt::{SprtReport, Verdict};
use summary::Background;
pub use summary::{Gap, PointSummary, Standing, Summary};

use crate::play::plan::{Plan, Seats};
use crate::play::record::{GameId, Record};
use crate::play::schedule::Schedule;
use sprt::SequentialTest;
use tally::Tally;

/// The running totals of a run. Their size does not depend on the number of games.
pub(crate) struct Results<'a> {
    plan: &'a Plan,
    scheduled: u64,
    tallies: Vec<Tally<'a>>,
    test: Option<SequentialTest>,
}

impl<'a> Results<'a> {
    pub fn new(plan: &'a Plan, schedule: &'a Schedule) -> Self {
        let tally = |table| Tally::new(table, schedule.shares_openings());
        Self {
            plan,
            scheduled: schedule.len(),
            tallies: schedule.tables.iter().map(tally).collect(),
            test: plan
                .sprt
                .map(|sprt| SequentialTest::new(sprt, plan.settings.seats == Seats::Rotate)),
        }
    }

    /// How many of a game's first moves [`add`](Self::add) looks at.
    pub fn moves_wanted(id: GameId) -> usize {
        if id.ordinal < tally::COMPARED_GAMES { tally::COMPARED_MOVES } else { 0 }
    }

    /// Counts a game, and breaks once the stopping rule is met. Games must come in order.
    pub fn add(&mut self, record: &Record) -> ControlFlow<()> {
        self.tallies[record.fixture.id.table].add(record);
        if let Some(test) = &mut self.test {
            test.add(record.outcome.payoffs[usize::from(record.fixture.seats[0] != 0)]);
        }
        if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn games(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.games).sum()
    }

    pub fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.verdict() != Verdict::Undecided)
    }

    pub fn summary(&self) -> Summary {
        let by_point = self.tallies.chunk_by(|a, b| a.table.point == b.table.point);
        let point = |(point, tallies)| point::summarize(&self.plan.agents, point, tallies);
        Summary {
            format: summary::FORMAT,
            seed: self.plan.seed,
            unplayed: Some(self.scheduled - self.games())
                .filter(|&games| games > 0 && !self.is_decided()),
            points: self.plan.points.iter().zip(by_point).map(point).collect_vec(),
            sprt: self.test.as_ref().map(SequentialTest::report),
            background: Some(Background::of(self.plan)),
        }
    }
}
