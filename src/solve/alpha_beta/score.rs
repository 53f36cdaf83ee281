//! What a position is worth to one of two players, as a number that the other has the negative of.

use std::ops::Neg;

/// Estimates and shared payoffs lie between `-SHARES` and `SHARES`.
const SHARES: i32 = 1 << 20;
/// A win is worth this, less the turns from the root that it takes.
const WIN: i32 = 2 * SHARES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const EVEN: Self = Self(0);
    pub const TOP: Self = Self(WIN + 1);

    #[inline]
    pub fn of_share(payoff: f64) -> Self {
        Self(((2.0 * payoff.clamp(0.0, 1.0) - 1.0) * f64::from(SHARES)) as i32)
    }

    #[inline]
    pub fn win_in(turns: u16) -> Self {
        Self(WIN - i32::from(turns))
    }

    /// Of a game that ends with this payoff in that turn.
    #[inline]
    pub fn of_ending(payoff: f64, turns: u16) -> Self {
        match payoff {
            1.0 => Self::win_in(turns),
            0.0 => -Self::win_in(turns),
            _ => Self::of_share(payoff),
        }
    }

    #[inline]
    pub fn payoff(self) -> f64 {
        (0.5 + 0.5 * f64::from(self.0) / f64::from(SHARES)).clamp(0.0, 1.0)
    }

    /// The turns that a win or a loss takes.
    pub fn turns(self) -> Option<u16> {
        (self.0.abs() > SHARES).then(|| (WIN - self.0.abs()) as u16)
    }

    /// The least score that is better.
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
    pub const OPEN: Self = Self { alpha: Score(-WIN - 1), beta: Score::TOP };

    /// It only asks whether a score is above `alpha`, which is the quickest question.
    #[inline]
    pub fn narrowed(self) -> Self {
        Self { beta: self.alpha.next(), ..self }
    }

    #[inline]
    pub fn holds(self, score: Score) -> bool {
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
pub struct Verdict {
    pub score: Score,
    /// Whether it rests on no estimate, so that no deeper search would change it.
    pub is_certain: bool,
}

impl Verdict {
    #[inline]
    pub fn certain(score: Score) -> Self {
        Self { score, is_certain: true }
    }
}

impl Neg for Verdict {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { score: -self.score, ..self }
    }
}
