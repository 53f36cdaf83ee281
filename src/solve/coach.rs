//! What a solution has to say to a person: hints and blunders.

use itertools::Itertools;

use super::general::{Exhaustive, GameTree, game_tree_solution};
use super::sequence_form::normalise;
use super::{Analyst, ValuedMoves};
use crate::core::agent::Turn;
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::{Game, moves_of};
use crate::core::solution::{Effort, Solution};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Quiet};
use crate::util::parallel::all_cores;
use crate::util::text::percent;

/// A move with a smaller chance is not worth naming.
const RARE: f64 = 0.005;

type AnySolution = Box<dyn Solution<AnyGame>>;

pub(crate) fn has_hints(game: &AnyGame) -> bool {
    game.perfect_information() || game.solver().is_some() || GameTree::seems_possible(game)
}

/// The solution of a game with nothing hidden, for work that can do without. If the game has yet
/// to be solved, the observer is told the command, after `purpose`.
pub(crate) fn open_if_solved(
    game: &AnyGame,
    purpose: &str,
    observer: &dyn Observer,
) -> Result<Option<AnySolution>, Error> {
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

/// The exact solution, or else one that is close to an equilibrium.
pub(crate) fn adviser(
    game: &AnyGame,
    observer: &dyn Observer,
) -> Result<Option<AnySolution>, Error> {
    adviser_within(game, Effort::new(all_cores(), observer))
}

pub(crate) fn adviser_within(game: &AnyGame, effort: Effort) -> Result<Option<AnySolution>, Error> {
    let observer = effort.observer;
    match game.solver() {
        Some(solver) if solver.check().is_ok() => solver.open().map(Some),
        Some(solver) => solver.approximate(effort),
        None if game.perfect_information() => Ok(Some(Exhaustive::solve(game, observer)?.boxed())),
        None => game_tree_solution(game, effort),
    }
}

/// Each legal move's chance under a sound strategy, at a game with secrets or chance.
pub(crate) fn advised_policy(
    game: &AnyGame,
    view: &AnyView,
    legal: &[AnyMove],
    observer: &dyn Observer,
) -> Result<Option<Vec<f64>>, Error> {
    if game.perfect_information() {
        return Ok(None);
    }
    Ok(adviser(game, observer)?.and_then(|solution| chances_of(&*solution, view, legal)))
}

/// The moves that are worth naming, the likeliest first.
fn likely_moves(legal: &[AnyMove], chances: &[f64]) -> Vec<(AnyMove, f64)> {
    let all = legal.iter().copied().zip(chances.iter().copied());
    all.filter(|&(_, chance)| chance >= RARE).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
}

pub(crate) fn describe_policy(legal: &[AnyMove], chances: &[f64]) -> String {
    match &likely_moves(legal, chances)[..] {
        [(only, _)] => format!("A sound strategy plays {only}."),
        several => {
            let shares = several.iter().map(|&(mv, chance)| format!("{mv} ({})", percent(chance)));
            format!("A sound strategy draws lots between {}.", shares.format(", "))
        }
    }
}

fn chances_of(
    solution: &dyn Solution<AnyGame>,
    view: &AnyView,
    legal: &[AnyMove],
) -> Option<Vec<f64>> {
    let mut weights = solution.policy(view, legal)?;
    normalise(&mut weights);
    Some(weights)
}

/// A hint, and the moves that it names.
pub(crate) struct Advice {
    pub text: String,
    pub moves: Vec<AnyMove>,
}

pub(crate) fn advice(
    solution: &dyn Solution<AnyGame>,
    view: &AnyView,
    legal: &[AnyMove],
) -> Result<Option<Advice>, Error> {
    if let Some(valued) = ValuedMoves::of(solution, view, legal)? {
        let moves = valued.best_moves();
        let text = format!(
            "With best play this is {}: play {}.",
            valued.best(),
            moves.iter().format(" or ")
        );
        return Ok(Some(Advice { text, moves }));
    }
    let Some(chances) = chances_of(solution, view, legal) else { return Ok(None) };
    Ok(Some(Advice {
        moves: likely_moves(legal, &chances).into_iter().map(|(mv, _)| mv).collect(),
        text: describe_policy(legal, &chances),
    }))
}

/// By the game's solution, or by search where nothing is hidden and no solution is at hand.
pub(crate) fn hint(turn: &Turn<AnyGame>, analyst: &Analyst) -> Result<Option<Advice>, Error> {
    let &Turn { game, seat, view, legal, .. } = turn;
    let is_open = game.perfect_information();
    let solution = if is_open { open_if_solved(game, "", &Quiet)? } else { adviser(game, &Quiet)? };
    match solution {
        Some(solution) => advice(&*solution, view, legal),
        None if is_open => analyst.advise(game, seat, view, legal).map(Some),
        None => Ok(None),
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
