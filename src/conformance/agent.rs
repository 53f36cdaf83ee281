//! The checks for agents.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::core::agent::{Agent, Factory, Turn};
use crate::core::game::Game;
use crate::core::referee::{ask, ask_policy, brief, checked_moves};
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::setup::rules::agents_for;
use crate::util::error::{Error, ErrorKind};

const SEEDS: u64 = 4;
const SERIES: u64 = 6;

/// Checks a registered agent, written as on the command line (`mcts:playouts=20`). From every
/// seat it must move legally, never panic or forfeit, and repeat its play when given the same seed.
///
/// # Errors
/// The first broken rule that was found.
pub fn check_agent<G: Game>(game: &G, agent: &str) -> Result<(), Error> {
    check(game, agent, 1)
}

/// Like [`check_agent`], for an agent that stays through a series and changes seat with every game.
///
/// # Errors
/// The first broken rule that was found.
pub fn check_series<G: Game>(game: &G, agent: &str) -> Result<(), Error> {
    check(game, agent, SERIES)
}

fn check<G: Game>(game: &G, agent: &str, games: u64) -> Result<(), Error> {
    let agents = agents_for(game, agent)?;
    for seat in 0..game.players() {
        for seed in 0..SEEDS.div_ceil(games) {
            let failure = |why| {
                Error::new(
                    ErrorKind::Agent,
                    format!("`{agent}` at seat {} (seed {seed}): {why}", seat + 1),
                )
            };
            let play = || play_series(game, &agents, seat, games, seed).map_err(failure);
            if play()? != play()? {
                return Err(failure(
                    "one seed gave two games; take all randomness from `turn.rng`".into(),
                ));
            }
        }
    }
    Ok(())
}

/// Plays a series against random opponents, and returns the moves of all its games.
fn play_series<G: Game>(
    game: &G,
    agents: &Factory<G>,
    first_seat: usize,
    games: u64,
    seed: u64,
) -> Result<Vec<G::Move>, String> {
    let mut agent = agents.make();
    // Asking the agent that plays might change its play, so a copy states the policies.
    let mut copy = agents.make();
    if catch_unwind(AssertUnwindSafe(|| agent.explain())).is_err() {
        return Err("`explain` panics before the first move; it should return `None`".into());
    }
    let mut ids: Vec<_> = (1..=game.players()).collect();
    let mut moves = Vec::new();
    for place in 0..games {
        let seat = (first_seat + place as usize) % game.players();
        brief(&mut *agent, Briefing::new(seat, place + 1, games, &ids))
            .map_err(|fault| fault.to_string())?;
        moves.extend(play_against_random(
            game,
            &mut *agent,
            &mut *copy,
            seat,
            seed * games + place,
        )?);
        ids.rotate_right(1);
    }
    Ok(moves)
}

fn play_against_random<G: Game>(
    game: &G,
    agent: &mut dyn Agent<G>,
    copy: &mut dyn Agent<G>,
    seat: usize,
    seed: u64,
) -> Result<Vec<G::Move>, String> {
    let mut agent_rng = Rng::new(seed);
    let mut game_rng = Rng::new(!seed);
    let mut state = game.start(&mut game_rng);
    let mut moves = Vec::new();
    let mut buffer = Vec::new();
    while let Some(mover) = game.mover(&state) {
        let legal =
            checked_moves(game, &state, mover, &mut buffer).map_err(|fault| fault.to_string())?;
        let view = game.view(&state, mover);
        let mv = if mover == seat {
            ask_policy(copy, Turn::new(game, seat, &view, legal, &mut Rng::new(0)))
                .map_err(|fault| format!("`policy` fails: {fault}"))?;
            ask(agent, Turn::new(game, seat, &view, legal, &mut agent_rng))
                .map_err(|fault| format!("{fault}, in {view:?}"))?
        } else {
            game_rng.pick(legal)
        };
        game.play(&mut state, mv, &mut game_rng);
        moves.push(mv);
    }
    let payoffs: Vec<_> = (0..game.players()).map(|seat| game.payoff(&state, seat)).collect();
    let finish = AssertUnwindSafe(|| {
        agent.see_end(&game.view(&state, seat));
        agent.finish(&payoffs);
    });
    catch_unwind(finish).map_err(|_| "`see_end` or `finish` panics")?;
    Ok(moves)
}
