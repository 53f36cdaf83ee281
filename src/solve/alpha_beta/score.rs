//! Negamax scores: a position's score for one player is the negative of its score for the other.

use std::ops::Neg;

/// Estimates and normalised payoffs lie between `-PAYOFF_SCALE` and `PAYOFF_SCALE`.
const PAYOFF_SCALE: i32 = 1 << 20;
/// A win scores this, minus the number of turns from the root that it takes.
const WIN: i32 = 2 * PAYOFF_SCALE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const EVEN: Self = Self(0);
    pub const TOP: Self = Self(WIN + 1);

    #[inline]
    pub fn of_payoff(payoff: f64) -> Self {
        Self(((2.0 * payoff.clamp(0.0, 1.0) - 1.0) * f64::from(PAYOFF_SCALE)) as i32)
    }

    #[inline]
    pub fn win_in(turns: u16) -> Self {
        Self(WIN - i32::from(turns))
    }

    /// The score of a game that ends with this payoff after this many turns.
    #[inline]
    pub fn of_ending(payoff: f64, turns: u16) -> Self {
        match payoff {
            1.0 => Self::win_in(turns),
            0.0 => -Self::win_in(turns),
            _ => Self::of_payoff(payoff),
        }
    }

    #[inline]
    pub fn payoff(self) -> f64 {
        (0.5 + 0.5 * f64::from(self.0) / f64::from(PAYOFF_SCALE)).clamp(0.0, 1.0)
    }

    /// The number of turns until the end, if the score is a win or a loss.
    pub fn turns(self) -> Option<u16> {
        (self.0.abs() > PAYOFF_SCALE).then(|| (WIN - self.0.abs()) as u16)
    }

    /// The smallest score that is better than this one.
    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// The scores that would change a decision further up: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-WIN - 1), beta: Score::TOP };

    /// A window of zero width. A search with it only finds whether a score is above `alpha`, which
    /// is the fastest kind of search.
    #[inline]
    pub fn null_window(self) -> Self {
        Self { beta: self.alpha.next(), ..self }
    }

    #[inline]
    pub fn contains(self, score: Score) -> bool {
        self.alpha < score && score < self.beta
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What a search within a window returns. Outside the window, the score is only a bound.
#[derive(Clone, Copy)]
pub struct SearchResult {
    pub score: Score,
    /// Whether the score depends on no estimate, so that no deeper search would change it.
    pub is_certain: bool,
}

impl SearchResult {
    #[inline]
    pub fn certain(score: Score) -> Self {
        Self { score, is_certain: true }
    }
}

impl Neg for SearchResult {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { score: -self.score, ..self }
    }
}
