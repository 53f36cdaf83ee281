//! Solves a game: exactly where that is possible, and otherwise by counterfactual regret
//! minimization (CFR).

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::solution::{Account, Effort, Solution};
use crate::play::session::Session;
use crate::setup::rules::Rules;
use crate::solve::ValuedMoves;
use crate::solve::general::{self, Exhaustive};
use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::grid::grid;
use crate::util::hand_in::check_is_no_hand_in;
use crate::util::observer::Observer;
use crate::util::parallel::all_cores;
use crate::util::text::percent;

/// `tournoi solve`: solves a game exactly where that can be done, and otherwise as `cfr` does.
///
/// ```
/// use tournoi::{Quiet, Rules, ops::Solve};
///
/// let account = Solve::new(&Rules::parse("three-pebbles:pebbles=1")?).execute(&Quiet)?;
/// assert_eq!(account.facts["values"]["1,1"], 0.5);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
#[doc(alias = "CFR")]
#[doc(alias = "Nash equilibrium")]
pub struct Solve<'a> {
    rules: &'a Rules,
    threads: usize,
    scale: f64,
    target: Option<f64>,
}

impl<'a> Solve<'a> {
    /// An operation that solves the game on all cores.
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, threads: all_cores(), scale: 1.0, target: None }
    }

    /// Uses this many threads. No result changes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Gives an approximation this many times its usual budget, as the `effort` of `cfr` does.
    pub fn effort(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Lets an approximation stop once its exploitability is about this low, in the game's units.
    pub fn target(self, exploitability: f64) -> Self {
        Self { target: Some(exploitability), ..self }
    }

    /// Solves the game, unless its solution is already kept.
    ///
    /// # Errors
    /// When the game is too large, or the work fails or is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Account, Error> {
        check_is_no_hand_in()?;
        SpecError::check_range("effort", self.scale, Effort::SCALES)?;
        let game = &self.rules.game;
        let range = PayoffRange::of(game);
        SpecError::check_range("target", self.target.unwrap_or(0.0), 0.0..=range.width())?;
        let effort =
            Effort { threads: self.threads, observer, scale: self.scale, target: self.target };
        let solution = match game.solver() {
            Some(solver) => match solver.solve(effort)? {
                Some(account) => return Ok(account),
                None => solver.check().and_then(|()| solver.open())?,
            },
            None if !game.perfect_information() => return general::account(game, effort),
            None if range.is_shares() => Exhaustive::solve(game, observer)?.boxed(),
            None => return first_payoffs(game, &Exhaustive::solve(game, observer)?),
        };
        first_moves(game, &*solution)
    }
}

const OVER_AT_ONCE: &str = "The game is over at its start.";

/// Describes what best play pays at one start of a game that has its own units.
fn first_payoffs(game: &AnyGame, solution: &Exhaustive) -> Result<Account, Error> {
    let start = Session::new(game.clone(), 0)?;
    let Some(seat) = start.mover() else { return Ok(Account::new(OVER_AT_ONCE)) };
    let view = start.view(seat);
    let mut moves = Vec::new();
    for &mv in start.legal_moves() {
        moves.push((mv.to_string(), solution.payoffs_after(&view, mv)?));
    }
    let best = solution.best_move(&view, start.legal_moves())?;
    let seat_values = moves[best].1.clone();
    moves.sort_by(|a, b| b.1[seat].total_cmp(&a.1[seat]));
    let range = game.payoff_range();
    let show = |payoffs: &[f64]| payoffs.iter().map(|&payoff| range.show(payoff)).join(" / ");
    let rows = moves.iter().map(|(mv, payoffs)| vec![mv.clone(), show(payoffs)]);
    let text = format!(
        "With best play the seats get {}. Player {} starts:\n{}",
        show(&seat_values),
        seat + 1,
        grid(["move", "payoffs"], &[0], rows)
    );
    let values: BTreeMap<_, _> = moves.iter().map(|(mv, payoffs)| (mv, payoffs[seat])).collect();
    Ok(Account::new(text)
        .with_fact("value", seat_values[0])
        .with_fact("seat_values", &seat_values)
        .with_fact("exploitability", 0.0)
        .with_fact("values", values))
}

/// Describes the solution's values or policy at one start of the game.
fn first_moves(game: &AnyGame, solution: &dyn Solution<AnyGame>) -> Result<Account, Error> {
    let start = Session::new(game.clone(), 0)?;
    let Some(seat) = start.mover() else {
        return Ok(Account::new(OVER_AT_ONCE));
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
