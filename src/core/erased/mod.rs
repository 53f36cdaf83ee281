//! Games whose types are known only at run time.

mod any_game;
mod any_move;
mod bridge;

pub use any_game::{AnyGame, AnyState, AnyView};
pub use any_move::AnyMove;
pub(crate) use bridge::{for_any_game, for_typed_game};
