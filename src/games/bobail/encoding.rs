//! Encodes Bobail as arrays. The board is flipped for player 2, so each player's home row comes
//! first.

use std::sync::LazyLock;

use itertools::iproduct;

use super::square::{SIDE, Square};
use super::{Bobail, Move, Phase, State};
use crate::core::encoding::Encoding;

const DIRECTIONS: usize = 8;
const OWN_PAWN: usize = 0;
const OTHER_PAWN: usize = 1;
const BOBAIL: usize = 2;
/// The number of planes. The last plane is set everywhere while the bobail is the piece to move.
const PLANES: usize = 4;

/// The action of each move, by seat and then by the move's two squares. Computing them each time
/// took most of a batch's time.
static ACTIONS: LazyLock<[[[u8; Square::CODES]; Square::CODES]; 2]> = LazyLock::new(|| {
    let mut actions = [[[0; Square::CODES]; Square::CODES]; 2];
    for (seat, from, to) in iproduct!(0..2, all_squares(), all_squares()) {
        actions[seat][from.code()][to.code()] = action(seat, from, to) as u8;
    }
    actions
});

fn all_squares() -> impl Iterator<Item = Square> + Clone {
    iproduct!(0..SIDE, 0..SIDE).map(|(row, column)| Square::at(row, column))
}

#[inline]
fn row_from_home(square: Square, seat: usize) -> usize {
    square.row().abs_diff(seat * (SIDE - 1))
}

#[inline]
fn place(square: Square, seat: usize) -> usize {
    row_from_home(square, seat) * SIDE + square.column()
}

/// Numbers a move by the piece's square, and then by its direction, in reading order.
fn action(seat: usize, from: Square, to: Square) -> usize {
    let side = |from: usize, to: usize| usize::from(to >= from) + usize::from(to > from);
    let row = side(row_from_home(from, seat), row_from_home(to, seat));
    let neighbour = 3 * row + side(from.column(), to.column());
    place(from, seat) * DIRECTIONS + neighbour - usize::from(neighbour > 4)
}

impl Encoding<Self> for Bobail {
    fn actions(&self) -> usize {
        SIDE * SIDE * DIRECTIONS
    }

    #[inline]
    fn action(&self, view: &State, Move { from, to }: Move) -> usize {
        ACTIONS[view.position.mover()][from.code()][to.code()].into()
    }

    fn is_truncated(&self, state: &State) -> bool {
        state.position.ending().is_none()
    }

    fn shape(&self) -> Vec<usize> {
        vec![SIDE, SIDE, PLANES]
    }

    #[inline]
    fn observe(&self, State { position, .. }: &State, seat: usize, cells: &mut [u8]) {
        let planes = [0, 0, 0, u8::from(position.phase() == Phase::Bobail)];
        cells.as_chunks_mut().0.fill(planes);
        let mut set = |square, plane| cells[place(square, seat) * PLANES + plane] = 1;
        position.pawns(seat).for_each(|square| set(square, OWN_PAWN));
        position.pawns(1 - seat).for_each(|square| set(square, OTHER_PAWN));
        set(position.bobail(), BOBAIL);
    }
}
