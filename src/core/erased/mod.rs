//! Games whose types are known only at run time.

mod abilities;
mod any_game;
mod any_move;
mod any_state;
mod bridge;

pub use any_game::AnyGame;
pub use any_move::AnyMove;
pub use any_state::{AnyState, AnyView, erase_view, typed_view};
pub(crate) use bridge::{for_any_game, for_typed_game};
