//! The checks for agents.

use crate::core::agent::{Factory, Turn};
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::play::runner::ask;
use crate::setup::config::inline;
use crate::util::error::Error;

const GAMES_PER_SEAT: u64 = 4;

/// Checks a registered agent, written as on the command line (`mcts:playouts=20`). From every
/// seat it must move legally, never panic or forfeit, and repeat its play when given the same seed.
///
/// # Errors
/// The first breach found.
pub fn check_agent<G: Game>(game: &G, agent: &str) -> Result<(), Error> {
    let agents = inline::agents(game, &serde_json::json!({}), agent)?;
    for seat in 0..game.players() {
        for seed in 0..GAMES_PER_SEAT {
            let blame = |why| Error(format!("`{agent}` at seat {} (seed {seed}): {why}", seat + 1));
            let play = || play_against_random(game, &agents, seat, seed).map_err(blame);
            if play()? != play()? {
                return Err(blame(
                    "one seed gave two games; take all randomness from `turn.rng`".into(),
                ));
            }
        }
    }
    Ok(())
}

fn play_against_random<G: Game>(
    game: &G,
    agents: &Factory<G>,
    seat: usize,
    seed: u64,
) -> Result<Vec<G::Move>, String> {
    let (mut agent, mut own, mut others) = (agents(), Rng::new(seed), Rng::new(!seed));
    let (mut state, mut moves) = (game.start(&mut others), Vec::new());
    while let Some(mover) = game.mover(&state) {
        let (view, legal) = (game.view(&state, mover), moves_of(game, &state));
        let mv = if mover == seat {
            ask(&mut *agent, Turn::new(game, seat, &view, &legal, &mut own))
                .map_err(|fault| format!("{fault}, in {view:?}"))?
        } else {
            others.pick(&legal)
        };
        game.play(&mut state, mv, &mut others);
        moves.push(mv);
    }
    agent.finish(&(0..game.players()).map(|seat| game.payoff(&state, seat)).collect::<Vec<_>>());
    Ok(moves)
}
