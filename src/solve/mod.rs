//! What follows from a game's exact solution, whatever the game.

mod coach;
mod valued_moves;

pub(crate) use coach::{blunder, has_values, hint, open_if_solved};
pub(crate) use valued_moves::ValuedMoves;
