//! 95% intervals for shares, and the Elo scale.
//!
//! Results that vary less than coin tosses count as more tosses, and those that vary more as
//! fewer. Their interval is then a binomial one, which is lopsided near 0 and 1 as it should be.

use std::f64::consts::{LN_10, SQRT_2};
use std::ops::RangeInclusive;

/// The standard errors on each side of a 95% interval.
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

/// A share of some coin tosses, whose number need not be whole.
#[derive(Clone, Copy, Debug)]
pub struct Tosses {
    pub share: f64,
    pub count: f64,
}

impl Tosses {
    /// How many standard errors the share lies above `rate`, or 0. This is the root of the
    /// likelihood ratio statistic, less half a toss because counts come in steps.
    pub fn lead_over(self, rate: f64) -> f64 {
        let share = self.share - 0.5 / self.count;
        if share <= rate {
            return 0.0;
        }
        let heads = share * libm::log(share / rate);
        let tails = (1.0 - share) * libm::log((1.0 - share) / (1.0 - rate));
        (2.0 * self.count * (heads + tails)).max(0.0).sqrt()
    }

    pub fn low(self) -> f64 {
        let mut refuted = 0.0;
        let mut plausible = self.share;
        for _ in 0..40 {
            let rate = f64::midpoint(refuted, plausible);
            if self.lead_over(rate) > Z95 { refuted = rate } else { plausible = rate }
        }
        refuted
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

    /// `mean` with the interval of `tosses`, each of whose ends is divided by one of `seats`.
    pub fn new(mean: f64, tosses: Tosses, seats: RangeInclusive<f64>) -> Self {
        // Digits beyond these are rounding noise.
        let tidy = |share: f64| (share * 1e9).round() / 1e9;
        Self {
            mean,
            low: tidy(tosses.low() / seats.end()).min(mean),
            high: tidy(tosses.high() / seats.start()).max(mean),
        }
    }
}
