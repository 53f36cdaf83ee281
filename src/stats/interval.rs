//! 95% confidence intervals for proportions, and the Elo scale.
//!
//! The interval is the binomial likelihood-ratio interval (Wilks, 1938), with a continuity
//! correction. It is asymmetric near 0 and 1, as it should be.
//!
//! It uses an effective sample size: results that vary less than independent wins and losses count
//! as more trials, and those that vary more count as fewer.

use std::f64::consts::{LN_10, SQRT_2};
use std::ops::RangeInclusive;

/// The number of standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// Elo points for one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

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

/// A binomial proportion with its effective sample size, which need not be a whole number.
#[derive(Clone, Copy, Debug)]
pub struct EffectiveBinomial {
    pub share: f64,
    pub count: f64,
}

impl EffectiveBinomial {
    /// How many standard errors the share lies above `rate`, or 0. This is the square root of the
    /// likelihood-ratio statistic, after a continuity correction of half a trial.
    pub fn z_score_above(self, rate: f64) -> f64 {
        let share = self.share - 0.5 / self.count;
        if share <= rate {
            return 0.0;
        }
        let successes = share * libm::log(share / rate);
        let failures = (1.0 - share) * libm::log((1.0 - share) / (1.0 - rate));
        (2.0 * self.count * (successes + failures)).max(0.0).sqrt()
    }

    /// The bottom of the 95% interval, found by bisection.
    pub fn low(self) -> f64 {
        let mut rejected = 0.0;
        let mut plausible = self.share;
        for _ in 0..40 {
            let rate = f64::midpoint(rejected, plausible);
            if self.z_score_above(rate) > Z95 { rejected = rate } else { plausible = rate }
        }
        rejected
    }

    pub fn high(self) -> f64 {
        1.0 - Self { share: 1.0 - self.share, ..self }.low()
    }

    pub fn standard_error(self) -> f64 {
        (self.share * (1.0 - self.share) / self.count).sqrt()
    }
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub const UNKNOWN: Self = Self::exactly(f64::NAN);

    pub const fn exactly(mean: f64) -> Self {
        Self { mean, low: mean, high: mean }
    }

    /// `mean` with the interval of `binomial`. The bottom is divided by the most `seats` that the
    /// agent holds in a game, and the top by the fewest.
    pub fn new(mean: f64, binomial: EffectiveBinomial, seats: RangeInclusive<f64>) -> Self {
        // Digits beyond these are rounding noise.
        let round_off = |share: f64| (share * 1e9).round() / 1e9;
        Self {
            mean,
            low: round_off(binomial.low() / seats.end()).min(mean),
            high: round_off(binomial.high() / seats.start()).max(mean),
        }
    }
}
