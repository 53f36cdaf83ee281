//! Chooses the searches that replace a solution in hints, reviews and grades.

use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::play::playout::has_evaluation;
use crate::solve::{Analyst, alpha_beta};

/// The search budget for a hint, or for one move of a review.
pub const COACHING_NODES: u64 = 200_000;
/// A playout costs about as much as this many of alpha-beta's positions.
const NODES_PER_PLAYOUT: u64 = 20;

/// Builds the analyst for a game. `build` makes an agent from its text on the command line.
pub fn analyst<E>(
    game: &AnyGame,
    nodes: u64,
    mut build: impl FnMut(&str) -> Result<Factory<AnyGame>, E>,
) -> Result<Analyst, E> {
    let mut searches = Vec::new();
    if alpha_beta::supports(game) {
        searches.push(build(&format!("tournoi/alpha-beta:nodes={nodes},all_moves=true"))?);
    }
    if game.can_sample() && (searches.is_empty() || !has_evaluation(game)) {
        let playouts = nodes.div_ceil(NODES_PER_PLAYOUT);
        // A playout of a large game with hidden information may be very long.
        let clock = if game.perfect_information() { "" } else { ",time_ms=100" };
        searches.push(build(&format!("tournoi/mcts:playouts={playouts}{clock}"))?);
    }
    Ok(Analyst::new(searches))
}
