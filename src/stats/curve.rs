//! Learning curves: each agent's score by place in the series.

use std::collections::BTreeMap;

use itertools::iproduct;
use serde::{Deserialize, Serialize};

use super::interval::{EffectiveBinomial, Estimate};
use super::scale::ShareScale;
use super::variance::{GroupSums, PayoffSum, PayoffVariance};
use crate::play::record::Record;

/// A series of up to this many games has a step for each game.
const SHORT_SERIES: u64 = 10;

/// An agent's score over some places of all its series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "learning curve")]
pub struct CurveStep {
    /// The first place in the series that this step covers, from 1.
    pub first: u64,
    /// The last place that this step covers.
    pub last: u64,
    /// The number of seats that the agent held in these games.
    pub games: u64,
    /// The agent's mean payoff in these games.
    pub score: f64,
    /// The bottom of the score's 95% interval.
    pub score_low: f64,
    /// The top of the score's 95% interval.
    pub score_high: f64,
}

/// The running totals behind the learning curves, at one table or at several of one point.
pub struct CurveTotals {
    /// The last place of each step. Steps grow, since learning is fastest at first.
    ends: Vec<u64>,
    /// The totals, keyed by agent and step.
    totals: BTreeMap<(usize, usize), StepTotals>,
}

#[derive(Default)]
struct StepTotals {
    games: u64,
    single_games: GroupSums,
    closed_series: GroupSums,
    open_series: PayoffSum,
    /// The number of the first game of the series that is being played.
    series: u64,
}

impl CurveTotals {
    pub fn new(series: u64) -> Self {
        let mut ends: Vec<_> = if series <= SHORT_SERIES {
            (1..series).collect()
        } else {
            let round_numbers =
                iproduct!(0..6, [1, 2, 5]).map(|(zeros, digit)| digit * 10_u64.pow(zeros));
            round_numbers.filter(|&end| end < series).collect()
        };
        ends.push(series);
        Self { ends, totals: BTreeMap::new() }
    }

    pub fn add(&mut self, record: &Record, scale: ShareScale) {
        let id = record.fixture.id;
        let step = self.ends.partition_point(|&end| end <= id.place.into());
        let mut payoffs: BTreeMap<usize, PayoffSum> = BTreeMap::new();
        for (agent, paid) in scale.shares(record) {
            payoffs.entry(agent).or_default().add(PayoffSum { paid, seats: 1.0 });
        }
        for (agent, game) in payoffs {
            self.totals
                .entry((agent, step))
                .or_default()
                .add(id.number - u64::from(id.place), game);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (&key, step) in &other.totals {
            let totals = self.totals.entry(key).or_default();
            totals.games += step.games;
            totals.single_games.merge(&step.single_games);
            totals.closed_series.merge(&step.closed_series);
            totals.closed_series.add(step.open_series);
        }
    }

    pub fn of(&self, agent: usize, scale: ShareScale) -> Vec<CurveStep> {
        let step = |(&(_, step), totals): (&(usize, usize), &StepTotals)| {
            let first = self.ends[..step].last().map_or(1, |end| end + 1);
            let last = self.ends[step];
            let Estimate { mean, low, high } =
                scale.estimate(totals.score((last - first + 1) as f64));
            let games = totals.single_games.total.seats as u64;
            CurveStep { first, last, games, score: mean, score_low: low, score_high: high }
        };
        self.totals.range((agent, 0)..(agent + 1, 0)).map(step).collect()
    }
}

impl StepTotals {
    fn add(&mut self, series: u64, game: PayoffSum) {
        if std::mem::replace(&mut self.series, series) != series {
            self.closed_series.add(std::mem::take(&mut self.open_series));
        }
        self.games += 1;
        self.single_games.add(game);
        self.open_series.add(game);
    }

    /// The score with its interval, where each series has `width` games in this step.
    fn score(&self, width: f64) -> Estimate {
        let mut series = self.closed_series;
        series.add(self.open_series);
        let total = self.single_games.total;
        let games = self.games as f64;
        let share = (total.paid / games).min(1.0);
        let variance =
            PayoffVariance::new(&series, &self.single_games, total.mean()).in_series(width);
        let count = games / variance.design_effect(total.paid * (1.0 - share), width);
        let seats = total.seats / games;
        Estimate::new(total.mean(), EffectiveBinomial { share, count }, seats..=seats)
    }
}
