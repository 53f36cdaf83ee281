//! The checks for agents.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::core::agent::{Factory, Turn};
use crate::core::game::Game;
use crate::core::referee::{ask, checked_moves};
use crate::core::rng::Rng;
use crate::setup::rules::agents_for;
use crate::util::error::{Error, ErrorKind};

const GAMES_PER_SEAT: u64 = 4;

/// Checks a registered agent, written as on the command line (`mcts:playouts=20`). From every
/// seat it must move legally, never panic or forfeit, and repeat its play when given the same seed.
///
/// # Errors
/// The first breach found.
pub fn check_agent<G: Game>(game: &G, agent: &str) -> Result<(), Error> {
    let agents = agents_for(game, agent)?;
    for seat in 0..game.players() {
        for seed in 0..GAMES_PER_SEAT {
            let blame = |why| {
                Error::new(
                    ErrorKind::Agent,
                    format!("`{agent}` at seat {} (seed {seed}): {why}", seat + 1),
                )
            };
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
    let mut agent = agents.make();
    if catch_unwind(AssertUnwindSafe(|| agent.explain())).is_err() {
        return Err("`explain` panics before the first move; it should return `None`".into());
    }
    let mut own = Rng::new(seed);
    let mut others = Rng::new(!seed);
    let mut state = game.start(&mut others);
    let mut moves = Vec::new();
    let mut buffer = Vec::new();
    while let Some(mover) = game.mover(&state) {
        let legal =
            checked_moves(game, &state, mover, &mut buffer).map_err(|fault| fault.to_string())?;
        let view = game.view(&state, mover);
        let mv = if mover == seat {
            ask(&mut *agent, Turn::new(game, seat, &view, legal, &mut own))
                .map_err(|fault| format!("{fault}, in {view:?}"))?
        } else {
            others.pick(legal)
        };
        game.play(&mut state, mv, &mut others);
        moves.push(mv);
    }
    agent.finish(&(0..game.players()).map(|seat| game.payoff(&state, seat)).collect::<Vec<_>>());
    Ok(moves)
}
