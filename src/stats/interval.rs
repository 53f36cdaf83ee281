//! 95% intervals for scores, and the Elo scale.

use std::f64::consts::{LN_10, SQRT_2};

/// The standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// Elo points for one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// The least variance that a total is given, in games: a few surprises may just not have come
/// yet. It puts the bound after n straight wins 3.7/n from 100%, as the exact binomial does.
pub const MIN_VARIANCE: f64 = 3.5;

/// How many games at a time may go a way that has not been seen. Games that share an opening can
/// all do so, but once the rarer result is common, the measured variance already shows how much.
pub fn unseen_together(dependent: f64, rarer_results: f64) -> f64 {
    (dependent - rarer_results / 8.0).max(1.0)
}

pub fn elo_of(score: f64) -> f64 {
    ELO_PER_LOGIT * libm::log(score / (1.0 - score))
}

pub fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// The chance that a normal variable is below `z` standard deviations.
pub fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// A mean score and its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    pub error: f64,
}

impl Estimate {
    /// `variance` is that of the total; `dependent` games at a time may go the same way.
    pub fn new(total: f64, games: f64, variance: f64, dependent: f64) -> Self {
        if games == 0.0 {
            return Self { mean: 0.0, error: 1.0 };
        }
        let floor = MIN_VARIANCE * unseen_together(dependent, total.min(games - total)).powi(2);
        Self { mean: total / games, error: variance.max(floor).sqrt() / games }
    }

    pub fn low(&self) -> f64 {
        (self.mean - Z95 * self.error).max(0.0)
    }

    pub fn high(&self) -> f64 {
        (self.mean + Z95 * self.error).min(1.0)
    }
}
