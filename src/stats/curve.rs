//! Learning curves: each agent's score by place in the series.

use std::collections::BTreeMap;

use itertools::iproduct;
use serde::{Deserialize, Serialize};

use super::interval::{Estimate, Tosses};
use super::spread::{Earnings, Groups, Spread};
use crate::play::record::Record;

/// A series up to this long has a step for each game.
const SHORT: u64 = 10;

/// An agent's score over some places of all its series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurveStep {
    /// The first of the places, from 1.
    pub first: u64,
    /// The last of them.
    pub last: u64,
    /// The seats that it held there.
    pub games: u64,
    /// Its mean payoff.
    pub score: f64,
    /// The bottom of the score's 95% interval.
    pub score_low: f64,
    /// The top of the score's 95% interval.
    pub score_high: f64,
}

/// The running totals of one point.
pub struct Curves {
    /// The last place of each step. Steps grow, since learning is fastest at first.
    ends: Vec<u64>,
    /// By agent and step.
    totals: BTreeMap<(usize, usize), Totals>,
}

#[derive(Default)]
struct Totals {
    games: u64,
    single_games: Groups,
    closed_series: Groups,
    open_series: Earnings,
    /// The number of the open series' first game.
    series: u64,
}

impl Curves {
    pub fn new(series: u64) -> Self {
        let mut ends: Vec<_> = if series <= SHORT {
            (1..series).collect()
        } else {
            let round_numbers =
                iproduct!(0..6, [1, 2, 5]).map(|(zeros, digit)| digit * 10_u64.pow(zeros));
            round_numbers.filter(|&end| end < series).collect()
        };
        ends.push(series);
        Self { ends, totals: BTreeMap::new() }
    }

    pub fn add(&mut self, record: &Record) {
        let id = record.fixture.id;
        let step = self.ends.partition_point(|&end| end <= id.place.into());
        let mut earnings: BTreeMap<usize, Earnings> = BTreeMap::new();
        for (&agent, &paid) in record.fixture.seats.iter().zip(&record.outcome.payoffs) {
            earnings.entry(agent).or_default().add(Earnings { paid, seats: 1.0 });
        }
        for (agent, game) in earnings {
            self.totals
                .entry((agent, step))
                .or_default()
                .add(id.number - u64::from(id.place), game);
        }
    }

    pub fn of(&self, agent: usize) -> Vec<CurveStep> {
        let step = |(&(_, step), totals): (&(usize, usize), &Totals)| {
            let first = self.ends[..step].last().map_or(1, |end| end + 1);
            let last = self.ends[step];
            let Estimate { mean, low, high } = totals.score((last - first + 1) as f64);
            let games = totals.single_games.total.seats as u64;
            CurveStep { first, last, games, score: mean, score_low: low, score_high: high }
        };
        self.totals.range((agent, 0)..(agent + 1, 0)).map(step).collect()
    }
}

impl Totals {
    fn add(&mut self, series: u64, game: Earnings) {
        if std::mem::replace(&mut self.series, series) != series {
            self.closed_series.add(std::mem::take(&mut self.open_series));
        }
        self.games += 1;
        self.single_games.add(game);
        self.open_series.add(game);
    }

    /// Each series gives `width` of the games.
    fn score(&self, width: f64) -> Estimate {
        let mut series = self.closed_series;
        series.add(self.open_series);
        let total = self.single_games.total;
        let games = self.games as f64;
        let share = (total.paid / games).min(1.0);
        let spread = Spread::new(&series, &self.single_games, total.mean()).in_series(width);
        let count = games / spread.games_per_toss(total.paid * (1.0 - share), width);
        let seats = total.seats / games;
        Estimate::new(total.mean(), Tosses { share, count }, seats..=seats)
    }
}
