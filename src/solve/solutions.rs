//! Finds the solution of a game that hints, reviews and analyses rest on.

use super::general::{Exhaustive, Positions, QUICK_POSITIONS, SolvedPositions, game_tree_solution};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Effort, Solution};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;
use crate::util::parallel::all_cores;

/// Someone waits for advice, so a strategy that must be learnt gets this share of `cfr`'s budget.
const ADVICE_EFFORT: f64 = 0.2;

type AnySolution = Box<dyn Solution<AnyGame>>;

/// The solution of a game with nothing hidden, for work that can do without. If the game has yet
/// to be solved, the observer is told the command, after `purpose`.
pub(crate) fn solution_at_hand(
    game: &AnyGame,
    purpose: &str,
    observer: &dyn Observer,
) -> Result<Option<AnySolution>, Error> {
    if Positions::suit(game) {
        return Ok(
            SolvedPositions::within(game, QUICK_POSITIONS, observer)?.map(SolvedPositions::boxed)
        );
    }
    let Some(solver) = game.solver() else {
        return Ok(Exhaustive::if_quick(game).map(Exhaustive::boxed));
    };
    if !game.perfect_information() || solver.check().is_err() {
        return Ok(None);
    }
    match solver.open() {
        Ok(solution) => Ok(Some(solution)),
        Err(error) if error.kind() == ErrorKind::Unsolved => {
            let arguments = solver.covers().replace([':', ','], " ");
            observer.note(&format!("{purpose}, first run `tournoi solve {arguments}`."));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// The best solution that can be had at once, or can be learnt in seconds.
pub(crate) fn quick_solution(
    game: &AnyGame,
    purpose: &str,
    observer: &dyn Observer,
) -> Result<Option<AnySolution>, Error> {
    if game.perfect_information() {
        solution_at_hand(game, purpose, observer)
    } else {
        solution_for_advice(game, observer)
    }
}

/// The exact solution, or else one that is close to an equilibrium.
pub(crate) fn solution_for_advice(
    game: &AnyGame,
    observer: &dyn Observer,
) -> Result<Option<AnySolution>, Error> {
    let effort = Effort { scale: ADVICE_EFFORT, ..Effort::new(all_cores(), observer) };
    match game.solver() {
        Some(solver) if solver.check().is_ok() => solver.open().map(Some),
        Some(solver) => solver.approximate(effort),
        None if game.perfect_information() => Ok(Some(Exhaustive::solve(game, observer)?.boxed())),
        None => match SolvedPositions::of(game, observer)? {
            Some(solved) => Ok(Some(solved.boxed())),
            None => game_tree_solution(game, effort),
        },
    }
}
