//! The units of a game's payoffs.

use serde::{Deserialize, Serialize};

use super::game::Game;
use crate::util::text::score;

/// Payoffs beyond this size could overflow when they are squared and added up.
const LARGEST: f64 = 1e15;

/// The least and the most that a seat can be paid, and what all seats get together.
///
/// ```
/// use tournoi::PayoffRange;
///
/// let chips = PayoffRange::new(-2.0, 2.0).with_sum(0.0);
/// assert!(chips.check(&[2.0, -2.0]).is_ok());
/// assert!(chips.check(&[2.0, -1.0]).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias("utility", "zero-sum", "general-sum"))]
pub struct PayoffRange {
    /// The least payoff.
    pub low: f64,
    /// The greatest payoff.
    pub high: f64,
    /// What the payoffs of a game always add up to. A general-sum game has no such number.
    pub sum: Option<f64>,
}

impl Default for PayoffRange {
    fn default() -> Self {
        Self::SHARES
    }
}

impl PayoffRange {
    /// Shares of one win: from 0 to 1, and adding up to 1.
    pub const SHARES: Self = Self::new(0.0, 1.0).with_sum(1.0);

    /// The range of a general-sum game, which may also be cooperative.
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high, sum: None }
    }

    /// The same range, for a game whose payoffs always add up to `sum`.
    #[must_use]
    pub const fn with_sum(self, sum: f64) -> Self {
        Self { sum: Some(sum), ..self }
    }

    /// Whether payoffs are [shares](Self::SHARES), and not in the game's own units.
    #[inline]
    pub fn is_shares(&self) -> bool {
        *self == Self::SHARES
    }

    /// Checks the payoffs of one game.
    ///
    /// # Errors
    /// Why they do not fit this range.
    #[doc(hidden)]
    pub fn check(self, payoffs: &[f64]) -> Result<(), String> {
        let Self { low, high, sum } = self;
        let total: f64 = payoffs.iter().sum();
        if self.is_shares() {
            if payoffs.iter().all(|&payoff| self.holds(payoff)) && (total - 1.0).abs() < 1e-4 {
                return Ok(());
            }
            return Err(format!(
                "the payoffs {payoffs:?} are not shares from 0 to 1 that add up to 1; \
                 for other units, declare a `payoff_range`"
            ));
        }
        if let Some(sum) = sum.filter(|sum| (total - sum).abs() > self.rounding()) {
            return Err(format!("the payoffs {payoffs:?} do not add up to {sum}"));
        }
        if !payoffs.iter().all(|&payoff| self.holds(payoff)) {
            return Err(format!(
                "the payoffs {payoffs:?} are outside the `payoff_range` of {low} to {high}"
            ));
        }
        Ok(())
    }
}

impl PayoffRange {
    /// The game's range, without the payoffs that its sum rules out. With two seats and a constant
    /// sum, one seat's least payoff then goes with the other's greatest.
    #[inline]
    pub(crate) fn of<G: Game>(game: &G) -> Self {
        let mut range = game.payoff_range();
        let Some(sum) = range.sum.filter(|_| !range.is_shares()) else { return range };
        let others = game.players() as f64 - 1.0;
        let (least, most) = (sum - others * range.high, sum - others * range.low);
        if least > range.low + range.rounding() {
            range.low = least;
        }
        if most < range.high - range.rounding() {
            range.high = most;
        }
        range
    }

    /// The smallest range that holds all of these.
    pub(crate) fn covering(ranges: impl IntoIterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| {
            if a == b { a } else { Self::new(a.low.min(b.low), a.high.max(b.high)) }
        };
        ranges.into_iter().reduce(join).unwrap_or_default()
    }

    /// Checks that a game with so many seats can have different payoffs in this range.
    pub(crate) fn validate(self, players: usize) -> Result<(), String> {
        let Self { low, high, sum } = self;
        if !(-LARGEST <= low && low < high && high <= LARGEST) {
            return Err(format!(
                "a `payoff_range` goes from a lower to a higher number, within ±{LARGEST:e}, \
                 and not from {low} to {high}"
            ));
        }
        let seats = players as f64;
        match sum {
            Some(sum) if !(seats * low < sum && sum < seats * high) => Err(format!(
                "{players} payoffs from {low} to {high} cannot differ and still add up to {sum}"
            )),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn holds(self, payoff: f64) -> bool {
        let slack = if self.is_shares() { 0.0 } else { self.rounding() };
        (self.low - slack..=self.high + slack).contains(&payoff)
    }

    /// The error that adding up payoffs may cause, even in single precision.
    fn rounding(self) -> f64 {
        1e-6 * self.width()
    }

    #[inline]
    pub(crate) fn width(self) -> f64 {
        self.high - self.low
    }

    /// A payoff on the scale from 0 to 1 that searches and solvers work with.
    #[inline]
    pub(crate) fn normalise(self, payoff: f64) -> f64 {
        (payoff - self.low) / self.width()
    }

    /// The reverse of [`normalise`](Self::normalise).
    pub(crate) fn in_units(self, normalised: f64) -> f64 {
        self.low + normalised * self.width()
    }

    /// What a seat gets on average when all play alike, if the sum is constant.
    pub(crate) fn fair_share(self, players: usize) -> Option<f64> {
        Some(self.sum? / players as f64)
    }

    pub(crate) fn normalised_fair_share(self, players: usize) -> Option<f64> {
        self.fair_share(players).map(|fair| self.normalise(fair))
    }

    /// The decimals that a mean payoff is shown with. Shares are shown as percentages instead.
    pub(crate) fn decimals(self) -> Option<usize> {
        let digits = libm::log10(5.0 * self.width()).floor();
        (!self.is_shares()).then_some((4.0 - digits).clamp(1.0, 12.0) as usize)
    }

    /// A mean payoff, for people.
    pub(crate) fn show(self, mean: f64) -> String {
        score(mean, self.decimals())
    }

    /// A search's estimate, for people.
    pub(crate) fn show_normalised(self, value: f64) -> String {
        if self.is_shares() {
            return format!("{:.0}%", 100.0 * value);
        }
        self.show(self.in_units(value))
    }

    pub(crate) fn show_interval(self, low: f64, high: f64) -> String {
        if self.is_shares() {
            return format!("{:.1}–{}", 100.0 * low, self.show(high));
        }
        format!("{} to {}", self.show(low), self.show(high))
    }
}
