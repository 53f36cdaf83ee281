//! The colours of a heat map.

use itertools::Itertools;
use serde::Serialize;

use crate::core::payoffs::PayoffRange;

/// The scores that get the two strongest colours, and the one between them that gets none.
#[derive(Clone, Copy, Serialize)]
pub struct HeatScale {
    low: f64,
    pub middle: f64,
    high: f64,
    decimals: Option<usize>,
}

impl HeatScale {
    /// Means in a game's own units seldom come near the ends of its range, so their scale reaches
    /// only as far as the `scores` do. Without an `even` score, it is centred on them.
    pub fn new(range: PayoffRange, even: Option<f64>, scores: impl Iterator<Item = f64>) -> Self {
        let (least, most) = scores.minmax().into_option().unwrap_or((range.low, range.high));
        let middle = even.unwrap_or(least.midpoint(most));
        if range.is_shares() {
            return Self { low: 0.0, middle, high: 1.0, decimals: None };
        }
        let reach = (middle - least).max(most - middle).max(range.width() / 1000.0);
        Self { low: middle - reach, middle, high: middle + reach, decimals: range.decimals() }
    }
}
