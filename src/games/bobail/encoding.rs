//! Bobail as arrays. The board is turned over for player 2, so everybody's home row comes first.

use super::square::{SIDE, Square};
use super::{Bobail, Move, Phase, State};
use crate::core::encoding::Encoding;

const DIRECTIONS: usize = 8;
const OWN_PAWN: usize = 0;
const OTHER_PAWN: usize = 1;
const BOBAIL: usize = 2;
/// Set everywhere while the bobail is the piece to move.
const BOBAIL_IS_NEXT: usize = 3;
const PLANES: usize = 4;

#[inline]
fn row_from_home(square: Square, seat: usize) -> usize {
    square.row().abs_diff(seat * (SIDE - 1))
}

#[inline]
fn place(square: Square, seat: usize) -> usize {
    row_from_home(square, seat) * SIDE + square.column()
}

impl Encoding<Self> for Bobail {
    fn actions(&self) -> usize {
        SIDE * SIDE * DIRECTIONS
    }

    /// The piece's square, and then the neighbour that it sets off to, in reading order.
    #[inline]
    fn action(&self, view: &State, Move { from, to }: Move) -> usize {
        let seat = view.position.mover();
        let side = |from: usize, to: usize| usize::from(to >= from) + usize::from(to > from);
        let row = side(row_from_home(from, seat), row_from_home(to, seat));
        let neighbour = 3 * row + side(from.column(), to.column());
        place(from, seat) * DIRECTIONS + neighbour - usize::from(neighbour > 4)
    }

    fn shape(&self) -> Vec<usize> {
        vec![SIDE, SIDE, PLANES]
    }

    #[inline]
    fn observe(&self, State { position, .. }: &State, seat: usize, cells: &mut [u8]) {
        let mut set = |square, plane| cells[place(square, seat) * PLANES + plane] = 1;
        position.pawns(seat).for_each(|square| set(square, OWN_PAWN));
        position.pawns(1 - seat).for_each(|square| set(square, OTHER_PAWN));
        set(position.bobail(), BOBAIL);
        if position.phase() == Phase::Bobail {
            cells.chunks_exact_mut(PLANES).for_each(|planes| planes[BOBAIL_IS_NEXT] = 1);
        }
    }
}
