//! Squares, moves and positions as text.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use itertools::Itertools;

use super::position::{Move, Phase, Position};
use super::square::{SIDE, Square};
use crate::util::text::excerpt;

/// Text that is not a Bobail square, move or position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(String);

/// The squares in `text`, in any letter case and with any spaces, dashes or commas.
pub(super) fn read_squares(text: &str) -> Result<Vec<Square>, NotationError> {
    let is_filler = |c: &char| c.is_whitespace() || matches!(c, '-' | '–' | ',' | '>');
    let symbols: Vec<_> = text.to_ascii_uppercase().chars().filter(|c| !is_filler(c)).collect();
    let square = |pair: &[char]| match *pair {
        [row @ 'A'..='E', column @ '1'..='5'] => {
            Ok(Square::at(row as usize - 'A' as usize, column as usize - '1' as usize))
        }
        _ => Err(NotationError(format!(
            "`{}` is not a square: rows are A to E and columns 1 to 5",
            excerpt(&String::from_iter(pair))
        ))),
    };
    symbols.chunks(2).map(square).collect()
}

impl FromStr for Square {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match read_squares(text)?[..] {
            [square] => Ok(square),
            _ => Err(NotationError("expected one square, such as C3".into())),
        }
    }
}

impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match read_squares(text)?[..] {
            [from, to] => Ok(Self { from, to }),
            _ => Err(NotationError("a move is two squares, such as A1-D1".into())),
        }
    }
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        read_position(text).map_err(|why| {
            NotationError(format!("{why}; a position looks like `{}`", Position::default()))
        })
    }
}

fn read_position(text: &str) -> Result<Position, String> {
    let Some((board, mover, phase)) = text.split_whitespace().collect_tuple() else {
        return Err("expected three parts: the rows, the mover and the piece to move".into());
    };
    let rows: Vec<_> = board.split('/').collect();
    if rows.len() != SIDE {
        return Err(format!("expected {SIDE} rows, not {}", rows.len()));
    }
    let (mut pawns, mut bobails) = ([0_u64; 2], Vec::new());
    for ((row, cells), letter) in rows.into_iter().enumerate().zip('A'..) {
        if cells.chars().count() != SIDE {
            return Err(format!("row {letter} has {} squares, not {SIDE}", cells.chars().count()));
        }
        for (column, cell) in cells.chars().enumerate() {
            let square = Square::at(row, column);
            match cell {
                '1' => pawns[0] |= square.bit(),
                '2' => pawns[1] |= square.bit(),
                'B' | 'b' => bobails.push(square),
                '.' => {}
                _ => return Err(format!("{square} holds {cell:?}, not 1, 2, B or a dot")),
            }
        }
    }
    let [bobail] = bobails[..] else {
        return Err(format!("expected one bobail, not {}", bobails.len()));
    };
    let [first, second] = pawns.map(|set| set.count_ones() as usize);
    if first != second || !(1..=SIDE).contains(&first) {
        return Err(format!(
            "the sides have {first} and {second} pawns, not equally many from 1 to 5"
        ));
    }
    let mover = match mover {
        "1" => 0,
        "2" => 1,
        _ => return Err(format!("the mover is 1 or 2, not `{}`", excerpt(mover))),
    };
    let phase = match phase {
        "b" | "B" => Phase::Bobail,
        "p" | "P" => Phase::Pawn,
        _ => return Err(format!("the piece to move is b or p, not `{}`", excerpt(phase))),
    };
    Ok(Position::new(pawns, bobail, mover, phase))
}

impl Position {
    /// The five rows from A to E, as in the notation.
    pub(super) fn rows(&self) -> [String; SIDE] {
        let symbol = |square| match self.owner(square) {
            Some(seat) => ['1', '2'][seat],
            None if square == self.bobail => 'B',
            None => '.',
        };
        std::array::from_fn(|row| (0..SIDE).map(|column| symbol(Square::at(row, column))).collect())
    }
}

impl Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.row() as u8), self.column() + 1)
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let piece = if self.phase == Phase::Bobail { 'b' } else { 'p' };
        write!(f, "{} {} {piece}", self.rows().join("/"), self.mover() + 1)
    }
}

macro_rules! debug_as_notation {
    ($($type:ty),*) => {$(
        impl Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_notation!(Square, Move, Position);
