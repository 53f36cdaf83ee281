//! Turns payoffs into the shares that the statistics work with, and their results back.

use super::interval::Estimate;
use crate::core::payoffs::PayoffRange;
use crate::play::record::Record;
use crate::play::schedule::ScheduledTable;

/// A linear scale on which an agent gets from 0 to 1 in a game, at all its seats together. With a
/// constant sum the shares of a game add up to 1, as the ratings need.
#[derive(Clone, Copy)]
pub struct ShareScale {
    pub range: PayoffRange,
    /// The payoff, above the least, that a share of 1 stands for.
    whole: f64,
}

impl ShareScale {
    pub fn of(table: &ScheduledTable) -> Self {
        let range = table.payoff_range;
        let whole = match range.sum {
            Some(sum) => sum - table.seating.players as f64 * range.low,
            None => table.seating.most_seats() as f64 * range.width(),
        };
        Self { range, whole }
    }

    /// The scale that has room for all of these.
    pub fn widest(scales: impl Iterator<Item = Self>) -> Option<Self> {
        scales.max_by(|a, b| a.whole.total_cmp(&b.whole))
    }

    #[inline]
    pub fn share(self, payoff: f64) -> f64 {
        ((payoff - self.range.low) / self.whole).clamp(0.0, 1.0)
    }

    /// The agent and the share of each seat that counts.
    pub fn shares(self, record: &Record) -> impl Iterator<Item = (usize, f64)> {
        let seats = record.fixture.seats.iter().enumerate();
        seats.filter_map(move |(seat, &agent)| Some((agent, self.share(record.payoff(seat)?))))
    }

    pub fn payoff(self, share: f64) -> f64 {
        if self.range.is_shares() {
            return share;
        }
        let payoff = (self.range.low + share * self.whole).clamp(self.range.low, self.range.high);
        // Digits beyond these are rounding noise.
        let factor = libm::pow(10.0, 10.0 - libm::log10(self.range.width()).floor());
        (payoff * factor).round() / factor + 0.0
    }

    pub fn estimate(self, Estimate { mean, low, high }: Estimate) -> Estimate {
        Estimate { mean: self.payoff(mean), low: self.payoff(low), high: self.payoff(high) }
    }
}
