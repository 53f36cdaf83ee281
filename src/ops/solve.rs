//! Solves a game.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Account, Effort, Solution, Solver};
use crate::play::plan::show_value;
use crate::play::session::Session;
use crate::setup::rules::Rules;
use crate::solve::ValuedMoves;
use crate::util::error::{Error, ErrorKind};
use crate::util::grid::grid;
use crate::util::observer::Observer;
use crate::util::parallel::all_cores;
use crate::util::text::percent;

/// `tournoi solve`: has a game's [`Solver`] do its work.
///
/// ```
/// use tournoi::{Quiet, Rules, ops::Solve};
///
/// let account = Solve::new(&Rules::parse("three-pebbles:pebbles=1")?).execute(&Quiet)?;
/// assert_eq!(account.facts["values"]["1,1"], 0.5);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
pub struct Solve<'a> {
    rules: &'a Rules,
    threads: usize,
}

impl<'a> Solve<'a> {
    /// Solving on all cores.
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, threads: all_cores() }
    }

    /// Uses this many threads. No result changes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Solves the game, unless its solution is already kept.
    ///
    /// # Errors
    /// When the game has no solver or is past its limit, or the work fails or is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Account, Error> {
        let solver = solver_of(self.rules)?;
        match solver.solve(Effort { threads: self.threads, observer })? {
            Some(account) => Ok(account),
            None => first_moves(&self.rules.game, &*solver.open()?),
        }
    }
}

/// The game's solver, if these rules are within its reach.
pub(super) fn solver_of(rules: &Rules) -> Result<&dyn Solver<AnyGame>, Error> {
    let Some(solver) = rules.game.solver() else {
        let name = show_value(&rules.table()["type"]);
        return Err(Error::new(
            ErrorKind::Unsupported,
            format!("`{name}` has no solver, and so no exact solution"),
        ));
    };
    solver.check()?;
    Ok(solver)
}

/// What a solution says of the start of one game.
fn first_moves(game: &AnyGame, solution: &dyn Solution<AnyGame>) -> Result<Account, Error> {
    let start = Session::new(game.clone(), 0)?;
    let Some(seat) = start.mover() else {
        return Ok(Account::new("The game is over at its start."));
    };
    let view = start.view(seat);
    let legal = start.legal_moves();
    if let Some(moves) = ValuedMoves::of(solution, &view, legal)? {
        let text =
            format!("The start is {} for player {}.\n{}", moves.best(), seat + 1, moves.grid());
        return Ok(Account::new(text)
            .with_fact("value", moves.best())
            .with_fact("values", moves.by_name()));
    }
    let Some(weights) = solution.policy(&view, legal) else {
        return Err(Error::new(
            ErrorKind::Game,
            "the game's solution gives neither values nor a policy",
        ));
    };
    let total: f64 = weights.iter().sum();
    let shares = legal
        .iter()
        .zip(weights)
        .map(|(mv, weight)| (mv.to_string(), weight / total))
        .collect_vec();
    let table = grid(
        ["move", "share"],
        &[0],
        shares.iter().map(|(mv, share)| vec![mv.clone(), percent(*share)]),
    );
    let seen = serde_json::to_string(&view).unwrap_or_default();
    let text = format!("Player {} sees {seen} at one start, and plays:\n{table}", seat + 1);
    Ok(Account::new(text).with_fact("view", &view).with_fact("policy", BTreeMap::from_iter(shares)))
}
