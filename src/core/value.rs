//! What a position is worth to the player who is to move.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use crate::util::text::count;

/// The result that best play leads to. Better values are greater, and they serialize as numbers:
/// `k` for a win in k turns, `-k` for a loss and 0 for a draw.
///
/// Distances count all players' turns, the current one included, with the winner hurrying and the
/// loser delaying.
///
/// ```
/// use tournoi::ExactValue::{Draw, Loss, Win};
///
/// assert!(Win(1) > Win(5) && Win(5) > Draw && Draw > Loss(8) && Loss(8) > Loss(2));
/// assert_eq!(Loss(2).before(), Win(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExactValue {
    /// A win in this many turns.
    Win(u16),
    /// Nobody can force a win.
    Draw,
    /// A loss in this many turns.
    Loss(u16),
}

impl ExactValue {
    /// The value to the other of two players, one turn earlier.
    #[must_use]
    pub fn before(self) -> Self {
        match self {
            Self::Win(turns) => Self::Loss(turns.saturating_add(1)),
            Self::Draw => Self::Draw,
            Self::Loss(turns) => Self::Win(turns.saturating_add(1)),
        }
    }

    /// Whether this is a worse result than `best`, however long either takes.
    pub(crate) fn gives_away(self, best: Self) -> bool {
        self.result() < best.result()
    }

    /// The result on the scale from 0 to 1.
    pub(crate) fn normalised(self) -> f64 {
        f64::from(self.result() + 1) / 2.0
    }

    fn result(self) -> i8 {
        match self {
            Self::Win(_) => 1,
            Self::Draw => 0,
            Self::Loss(_) => -1,
        }
    }

    pub(crate) fn turns(self) -> u16 {
        match self {
            Self::Win(turns) | Self::Loss(turns) => turns,
            Self::Draw => 0,
        }
    }

    pub(crate) fn signed(self) -> i32 {
        i32::from(self.result()) * i32::from(self.turns())
    }
}

impl Ord for ExactValue {
    fn cmp(&self, other: &Self) -> Ordering {
        let sooner_win_or_later_loss = other.signed().cmp(&self.signed());
        self.result().cmp(&other.result()).then(sooner_win_or_later_loss)
    }
}

impl PartialOrd for ExactValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for ExactValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.signed().serialize(serializer)
    }
}

impl fmt::Display for ExactValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Win(turns) => write!(f, "a win in {}", count(turns.into(), "turn")),
            Self::Draw => f.write_str("a draw"),
            Self::Loss(turns) => write!(f, "a loss in {}", count(turns.into(), "turn")),
        }
    }
}

/// A move that wins against every defence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownWin<M> {
    /// The move.
    pub mv: M,
    /// The most turns that the win takes, counted as an [`ExactValue`] does.
    pub turns: u16,
}

impl<M> KnownWin<M> {
    /// A win by `mv` within so many turns.
    pub fn new(mv: M, turns: u16) -> Self {
        Self { mv, turns }
    }
}
