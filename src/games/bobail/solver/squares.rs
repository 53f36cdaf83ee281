//! Sets of the 15 squares where the bobail can stand while the game runs.

use super::layout::MIDDLE;

pub type Squares = u16;

const LEFT_COLUMN: Squares = 0b00001_00001_00001;

#[inline]
pub fn middle_squares(set: u32) -> Squares {
    ((set & MIDDLE) >> 5) as Squares
}

#[inline]
pub fn on_board(squares: Squares) -> u32 {
    u32::from(squares) << 5
}

/// The squares next to any of `squares`. One bit beyond the 15 squares may be set too.
#[inline]
pub fn next_to(squares: Squares) -> Squares {
    let beside = (squares & !(LEFT_COLUMN << 4)) << 1 | (squares & !LEFT_COLUMN) >> 1;
    beside | (squares | beside) << 5 | (squares | beside) >> 5
}

/// The positions of one block with one set of the mover's pawns, and the bobail on any of
/// `squares`.
#[derive(Clone, Copy)]
pub struct Positions {
    /// The rank of the mover's set.
    pub pair: u16,
    pub squares: Squares,
}
