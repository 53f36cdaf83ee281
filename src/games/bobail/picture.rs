//! Draws the board as HTML.

use itertools::{Itertools, iproduct};

use super::square::{SIDE, Square};
use super::{Move, Position};

/// Draws the board, with the viewer's home row at the bottom.
pub fn board(
    position: &Position,
    viewer: Option<usize>,
    recent: &[Move],
    names: &[&str],
) -> String {
    let is_turned = viewer == Some(0);
    let mut squares =
        iproduct!(0..SIDE, 0..SIDE).map(|(row, column)| Square::at(row, column)).collect_vec();
    let mut seats = [0, 1];
    if is_turned {
        squares.reverse();
        seats.reverse();
    }
    let cells = squares.into_iter().map(|square| cell(position, square, recent)).join("");
    let [far, near] = seats.map(|seat| {
        let (name, row) = (names[seat], ['A', 'E'][seat]);
        format!("<p class=side-{}>{name} <small>home row {row}</small></p>", seat + 1)
    });
    format!("<div class=bobail>{far}<div class=squares>{cells}</div>{near}</div>")
}

fn cell(position: &Position, square: Square, recent: &[Move]) -> String {
    let piece = match position.owner(square) {
        Some(seat) => ["data-piece='red pawn'", "data-piece='blue pawn'"][seat],
        None if square == position.bobail() => "data-piece=bobail",
        None => "",
    };
    let is_recent = recent.iter().any(|mv| mv.from == square || mv.to == square);
    format!(
        "<div data-spot={square} {piece}{}></div>",
        if is_recent { " class=recent" } else { "" }
    )
}
