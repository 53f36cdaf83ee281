//! A position as the networks see it: from the mover's side, with the bobail on the left half.

use crate::games::bobail::square::{SIDE, Square, squares};
use crate::games::bobail::{Phase, Position};

/// Each phase and square of the bobail has a network of its own.
pub const NETWORK_COUNT: usize = 2 * 3 * 3;
/// The number of inputs: one for each square and each side.
pub const INPUTS: usize = 2 * SIDE * SIDE;

/// Each square's number from 0 to 24, with the rows and the columns as they are or reversed.
static NUMBERS: [[[u8; Square::CODES]; 2]; 2] = {
    let mut numbers = [[[0; Square::CODES]; 2]; 2];
    let mut index = 0;
    while index < SIDE * SIDE {
        let (row, column) = (index / SIDE, index % SIDE);
        let (last_row, last_column) = (SIDE - 1 - row, SIDE - 1 - column);
        numbers[0][0][Square::at(row, column).code()] = index as u8;
        numbers[0][1][Square::at(row, last_column).code()] = index as u8;
        numbers[1][0][Square::at(last_row, column).code()] = index as u8;
        numbers[1][1][Square::at(last_row, last_column).code()] = index as u8;
        index += 1;
    }
    numbers
};

pub struct Inputs<'a> {
    position: &'a Position,
    numbers: &'static [u8; Square::CODES],
}

impl<'a> Inputs<'a> {
    #[inline]
    pub fn of(position: &'a Position) -> Self {
        let is_mirrored = position.bobail.column() > SIDE / 2;
        Self { position, numbers: &NUMBERS[position.mover()][usize::from(is_mirrored)] }
    }

    #[inline]
    pub fn network_index(&self) -> usize {
        let bobail = self.number(self.position.bobail);
        let place = 3 * (bobail / SIDE - 1) + bobail % SIDE;
        if self.position.phase == Phase::Pawn { NETWORK_COUNT / 2 + place } else { place }
    }

    /// The inputs that are 1: the squares of the mover's pawns, and then those of the other's.
    #[inline]
    pub fn active(&self) -> impl Iterator<Item = usize> {
        let own = squares(self.position.own).map(|pawn| self.number(pawn));
        own.chain(squares(self.position.other).map(|pawn| SIDE * SIDE + self.number(pawn)))
    }

    #[inline]
    fn number(&self, square: Square) -> usize {
        self.numbers[square.code()].into()
    }
}
