//! From game records to scores and ratings, with their uncertainty.

mod agent_totals;
mod best;
pub(crate) mod clop;
mod curve;
pub(crate) mod gain;
mod interval;
mod openings;
mod point;
pub(crate) mod pooled;
mod rating;
mod repetition;
mod scale;
mod sprt;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod variance;
mod warnings;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

pub use best::BestPoint;
pub(crate) use interval::{EffectiveBinomial, Estimate};
pub(crate) use repetition::Repetition;
pub use sprt::{SprtReport, Verdict};
pub(crate) use summary::{FORMAT as SUMMARY_FORMAT, RunDescription, at_point, label};
pub use summary::{Gap, PointSummary, Standing, Summary};
pub(crate) use tally::cluster_size;

use crate::play::plan::{Plan, Point, Seats};
use crate::play::record::{GameId, Record};
use crate::play::schedule::Schedule;
pub use curve::CurveStep;
use sprt::SequentialTest;
use tally::TableTally;

/// The running totals of a run. Their size does not depend on the number of games.
pub(crate) struct Results<'a> {
    plan: &'a Plan,
    schedule: &'a Schedule,
    tallies: Vec<TableTally<'a>>,
    test: Option<SequentialTest>,
}

impl<'a> Results<'a> {
    pub fn new(plan: &'a Plan, schedule: &'a Schedule) -> Self {
        let tally = |table| TableTally::new(table, schedule.shares_openings());
        let pair = if plan.settings.seats == Seats::Rotate { 2 } else { 1 };
        let tested_together = tally::cluster_size(pair, plan.settings.series);
        Self {
            plan,
            schedule,
            tallies: schedule.tables.iter().map(tally).collect(),
            test: plan.sprt.map(|sprt| SequentialTest::new(sprt, tested_together as usize)),
        }
    }

    /// How many of a game's first moves [`add`](Self::add) looks at.
    pub fn moves_wanted(id: GameId) -> usize {
        if id.ordinal < repetition::COMPARED_GAMES { repetition::COMPARED_MOVES } else { 0 }
    }

    /// Counts a game, and breaks once the stopping rule is met. Games must come in order.
    pub fn add(&mut self, record: &Record) -> ControlFlow<()> {
        let tally = &mut self.tallies[record.fixture.id.table];
        tally.add(record);
        if let Some(test) = &mut self.test {
            let first_agents_seat = usize::from(record.fixture.seats[0] != 0);
            test.add(tally.scale.share(record.outcome.payoffs[first_agents_seat]));
        }
        if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn games(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.games).sum()
    }

    /// The number of forfeits by point and agent.
    pub fn forfeits(&self) -> BTreeMap<(usize, usize), u64> {
        let mut forfeits = BTreeMap::new();
        for tally in &self.tallies {
            for (member, &agent) in tally.members.iter().zip(&tally.table.agents) {
                *forfeits.entry((tally.table.point, agent)).or_default() += member.counts.forfeits;
            }
        }
        forfeits
    }

    pub fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.verdict() != Verdict::Undecided)
    }

    fn unplayed(&self) -> Option<u64> {
        Some(self.schedule.len() - self.games())
            .filter(|&games| games > 0 && !self.is_decided() && !self.plan.is_open_ended)
    }

    pub fn summary(&self) -> Summary {
        let by_point = self.tallies.chunk_by(|a, b| a.table.point == b.table.point);
        let (names, anchor) = (&self.plan.agents, &self.plan.settings.anchor);
        let point = |(point, tallies): (&Point, &[TableTally])| PointSummary {
            params: point.params.iter().cloned().collect(),
            sitting_out: point.sitting_out().map(|agent| names[agent].clone()).collect(),
            ..point::summarize(names, anchor.as_deref(), &Vec::from_iter(tallies))
        };
        let points: Vec<_> = self.plan.points.iter().zip(by_point).map(point).collect();
        Summary {
            format: summary::FORMAT,
            seed: self.plan.seed,
            anchor: anchor.clone(),
            unplayed: self.unplayed(),
            best_points: best::find(&self.plan.agents, &points),
            warnings: self.warnings(&points),
            points,
            sprt: self.test.as_ref().map(SequentialTest::report),
            background: Some(RunDescription::of(self.plan)),
        }
    }
}
