//! What a solution has to say to a person: hints and blunders.

use itertools::Itertools;

use super::ValuedMoves;
use crate::core::game::{Game, moves_of};
use crate::core::solution::Solution;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

/// Whether the game's moves have exact values, once it is solved.
pub(crate) fn has_values(game: &impl Game) -> bool {
    game.solver().is_some() && game.perfect_information()
}

/// The solution of a game with values, for work that can do without. If the game has yet to be
/// solved, the observer is told the command, after `purpose`.
pub(crate) fn open_if_solved<G: Game>(
    game: &G,
    purpose: &str,
    observer: &dyn Observer,
) -> Result<Option<Box<dyn Solution<G>>>, Error> {
    let Some(solver) = game.solver() else { return Ok(None) };
    if !has_values(game) || solver.check().is_err() {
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

pub(crate) fn hint<G: Game>(game: &G, view: &G::View, legal: &[G::Move]) -> String {
    let Some(solver) = game.solver().filter(|_| has_values(game)) else {
        return "This game has no hints.".into();
    };
    let solution = solver.check().and_then(|()| solver.open());
    match solution.and_then(|solution| ValuedMoves::of(&*solution, view, legal)) {
        Ok(Some(moves)) => format!(
            "With best play this is {}: play {}.",
            moves.best(),
            moves.best_moves().iter().format(" or ")
        ),
        Ok(None) => "No hint: the solution has no value for this position.".into(),
        Err(why) => format!("No hint: {why}."),
    }
}

/// What to say of a move, if it gives the result away.
pub(crate) fn blunder<G: Game>(
    game: &G,
    solution: &dyn Solution<G>,
    state: &G::State,
    played: G::Move,
) -> Result<Option<String>, Error> {
    let Some(seat) = game.mover(state) else { return Ok(None) };
    let moves = ValuedMoves::of(solution, &game.view(state, seat), &moves_of(game, state))?;
    let Some(moves) = moves else { return Ok(None) };
    Ok(moves.blunder(played).map(|value| {
        let better = moves.best_moves().iter().join(" or ");
        format!("A blunder: this is {value}, and {better} was {}.", moves.best())
    }))
}
