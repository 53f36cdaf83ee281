//! What a position is worth to the player who is to move.

use std::cmp::Ordering;
use std::fmt;

use crate::util::text::count;

/// Distances count both players' turns, the current one included, with the winner hurrying and
/// the loser delaying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Win(u16),
    Draw,
    Loss(u16),
}

impl Value {
    /// The code of a value whose distance is kept in a list beside the table.
    pub(super) const LONG: u8 = 255;
    const FIRST_LOSS: u8 = 128;

    /// The value to the other player, one turn earlier.
    pub fn before(self) -> Self {
        match self {
            Self::Win(turns) => Self::Loss(turns + 1),
            Self::Draw => Self::Draw,
            Self::Loss(turns) => Self::Win(turns + 1),
        }
    }

    /// Whether this is a worse result than `other`, however long either takes.
    pub fn gives_away(self, other: Self) -> bool {
        self.rank().0 < other.rank().0
    }

    /// Positive for a win and negative for a loss.
    pub fn signed(self) -> i32 {
        -self.rank().1
    }

    fn rank(self) -> (i8, i32) {
        match self {
            Self::Win(turns) => (1, -i32::from(turns)),
            Self::Draw => (0, 0),
            Self::Loss(turns) => (-1, turns.into()),
        }
    }

    pub(super) fn turns(self) -> u16 {
        self.signed().unsigned_abs() as u16
    }

    pub(super) fn from_signed(signed: i16) -> Self {
        if signed > 0 {
            Self::Win(signed.unsigned_abs())
        } else {
            Self::Loss(signed.unsigned_abs())
        }
    }

    pub(super) fn code(self) -> u8 {
        match self {
            Self::Draw => 0,
            Self::Win(turns @ ..=127) => turns as u8,
            Self::Loss(turns @ ..=126) => Self::FIRST_LOSS + turns as u8,
            _ => Self::LONG,
        }
    }

    /// `None` for [`LONG`](Self::LONG).
    pub(super) fn decode(code: u8) -> Option<Self> {
        match code {
            0 => Some(Self::Draw),
            Self::LONG => None,
            Self::FIRST_LOSS.. => Some(Self::Loss((code - Self::FIRST_LOSS).into())),
            _ => Some(Self::Win(code.into())),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Win(turns) => write!(f, "a win in {}", count(turns.into(), "turn")),
            Self::Draw => f.write_str("a draw"),
            Self::Loss(turns) => write!(f, "a loss in {}", count(turns.into(), "turn")),
        }
    }
}
