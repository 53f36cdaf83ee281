//! Solves a game of chance by value iteration (Bellman, 1957).
//!
//! Positions that can follow each other in a cycle form a strongly connected component. Each is
//! iterated until its values settle, after all the components that it leads to.

use std::sync::Arc;

use itertools::Itertools;

use super::positions::{MAX_POSITIONS, Positions};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::{Game, moves_of};
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::core::solution::{Account, Solution};
use crate::solve::sequence_form::normalise;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::text::thousands;

const PRECISION: f64 = 1e-11;
/// Moves whose values differ by less are equally good.
const TIE: f64 = 1e-9;
/// With more than two seats or no constant sum, values need not settle.
const MAX_SWEEPS: usize = 100_000;
const MAX_UPDATES: usize = 2_000_000_000;

/// Each seat's expected payoff at each position, normalised.
pub(super) struct Values {
    players: usize,
    by_position: Vec<f64>,
    pub has_settled: bool,
}

impl Values {
    /// `policy` gives the probabilities of a position's moves, or `None` where its mover plays best.
    pub fn of<'a>(
        positions: &Positions,
        components: &[Vec<u32>],
        observer: &dyn Observer,
        policy: impl Fn(usize) -> Option<&'a [f64]>,
    ) -> Self {
        let players = positions.game.players();
        // A game that never ends counts as a draw.
        let draw = PayoffRange::of(&positions.game).normalised_fair_share(players).unwrap_or(0.0);
        let by_position = vec![draw; positions.len() * players];
        let mut values = Self { players, by_position, has_settled: true };
        for (ending, payoffs) in &positions.endings {
            values.by_position[ending * players..][..players].copy_from_slice(payoffs);
        }
        let mut best = Vec::new();
        values.has_settled = components.iter().all(|component| {
            let sweeps = 0..MAX_SWEEPS.min(MAX_UPDATES / component.len());
            sweeps.take_while(|_| !observer.is_cancelled()).any(|_| {
                let mut change = 0.0_f64;
                for position in component.iter().map(|&position| position as usize) {
                    if positions.mover(position).is_some() {
                        let policy = policy(position)
                            .unwrap_or_else(|| values.best_policy(positions, position, &mut best));
                        change = change.max(values.update(positions, position, policy));
                    }
                }
                change < PRECISION
            })
        });
        values
    }

    /// Returns by how much a value has changed.
    fn update(&mut self, positions: &Positions, position: usize, policy: &[f64]) -> f64 {
        let mut change = 0.0_f64;
        for seat in 0..self.players {
            let made = positions.moves(position).zip(policy).filter(|(_, chance)| **chance > 0.0);
            let value = made.map(|(mv, chance)| chance * self.after(positions, mv, seat)).sum();
            let old =
                std::mem::replace(&mut self.by_position[position * self.players + seat], value);
            change = change.max((value - old).abs());
        }
        change
    }

    #[inline]
    pub fn at(&self, position: usize, seat: usize) -> f64 {
        self.by_position[position * self.players + seat]
    }

    #[inline]
    pub fn after(&self, positions: &Positions, mv: usize, seat: usize) -> f64 {
        let (targets, chances) = positions.transitions(mv);
        let mut value = 0.0;
        for (&next, chance) in targets.iter().zip(chances) {
            value += chance * self.at(next as usize, seat);
        }
        value
    }

    pub fn at_start(&self, positions: &Positions, seat: usize) -> f64 {
        positions.starts.iter().map(|&(start, chance)| chance * self.at(start, seat)).sum()
    }

    /// The best moves are equally likely, so that a player does not go round a cycle for ever.
    pub fn best_policy<'a>(
        &self,
        positions: &Positions,
        position: usize,
        policy: &'a mut Vec<f64>,
    ) -> &'a [f64] {
        let seat = positions.mover(position).unwrap_or(0);
        policy.clear();
        policy.extend(positions.moves(position).map(|mv| self.after(positions, mv, seat)));
        let best = policy.iter().copied().fold(f64::MIN, f64::max);
        policy.iter_mut().for_each(|value| *value = f64::from(*value > best - TIE));
        normalise(policy);
        policy
    }
}

/// The strongly connected components, each after those that it leads to. This is the path-based
/// method (Gabow, 2000), with a stack of its own since a path may be very long.
pub(super) fn components(positions: &Positions) -> Vec<Vec<u32>> {
    const UNSEEN: usize = usize::MAX;
    const DONE: usize = usize::MAX - 1;
    // The place of each position in `open`, which holds those whose component is not complete.
    let mut places = vec![UNSEEN; positions.len()];
    let (mut finished, mut clock) = (vec![0; positions.len()], 0_u32);
    let (mut open, mut roots, mut components) = (Vec::new(), Vec::new(), Vec::new());
    let starts = positions.starts.iter().map(|&(start, _)| start as u32).collect_vec();
    let mut path = vec![(None::<usize>, starts.iter())];
    while let Some((position, successors)) = path.last_mut() {
        let Some(&next) = successors.next() else {
            // The bottom of the path stands for the draw of a start, and is no position.
            let Some(own) = *position else { break };
            clock += 1;
            finished[own] = clock;
            if let Some(root) = roots.pop_if(|root| places[own] == *root) {
                let mut component = open.split_off(root);
                // A sweep gets furthest if it updates each position after those that follow it.
                component.sort_by_key(|&member| finished[member as usize]);
                component.iter().for_each(|&member| places[member as usize] = DONE);
                components.push(component);
            }
            path.pop();
            continue;
        };
        let place = places[next as usize];
        if place == UNSEEN {
            places[next as usize] = open.len();
            roots.push(open.len());
            open.push(next);
            path.push((Some(next as usize), positions.successors(next as usize).iter()));
        }
        // A way back to an open position merges the components that have begun since.
        while roots.last().is_some_and(|&root| root > place) {
            roots.pop();
        }
    }
    components
}

/// A game of chance with its values under best play.
pub(crate) struct SolvedPositions {
    pub(super) positions: Arc<Positions>,
    pub(super) values: Values,
}

impl SolvedPositions {
    /// Returns `None` if the game does not [suit](Positions::suit) the method, or is too large.
    pub fn of(game: &AnyGame, observer: &dyn Observer) -> Result<Option<Self>, Error> {
        Self::within(game, MAX_POSITIONS, observer)
    }

    pub fn within(
        game: &AnyGame,
        limit: usize,
        observer: &dyn Observer,
    ) -> Result<Option<Self>, Error> {
        let Some(positions) = Positions::list(game, limit, observer, |_, _, _| {})? else {
            return Ok(None);
        };
        let _task = Task::begin(observer, "solving", None);
        let values = Values::of(&positions, &components(&positions), observer, |_| None);
        check_cancelled(observer)?;
        Ok(values.has_settled.then(|| Self { positions: positions.into(), values }))
    }

    pub fn boxed(self) -> Box<dyn Solution<AnyGame>> {
        Box::new(self)
    }

    pub fn account(&self) -> Account {
        let Self { positions, values } = self;
        let range = PayoffRange::of(&positions.game);
        let seats = 0..positions.game.players();
        let seat_values =
            seats.map(|seat| range.in_units(values.at_start(positions, seat))).collect_vec();
        let count = positions.len() - positions.endings.len();
        let shown =
            seat_values.iter().zip(1..).map(|(value, seat)| format!("{value:.7} to seat {seat}"));
        Account::new(format!(
            "The game has {} positions, and was solved exactly by value iteration.\nThe value is {}.",
            thousands(count as u64),
            shown.format(", ")
        ))
        .with_fact("method", "value iteration")
        .with_fact("positions", count)
        .with_fact("value", seat_values[0])
        .with_fact("seat_values", seat_values)
        .with_fact("exploitability", 0.0)
    }

    /// The position of a view, and all its legal moves.
    fn locate(&self, view: &AnyView) -> Option<(usize, Vec<AnyMove>)> {
        let game = &self.positions.game;
        let state = game.sample(view, &mut Rng::new(0));
        let seat = game.mover(&state)?;
        let legal = moves_of(game, &state);
        Some((self.positions.find(seat, &game.view(&state, seat), &legal)?, legal))
    }
}

impl Solution<AnyGame> for SolvedPositions {
    fn expected_payoff(&self, view: &AnyView, mv: AnyMove) -> Option<f64> {
        let Self { positions, values } = self;
        let (position, moves) = self.locate(view)?;
        let mv = positions.moves(position).nth(moves.iter().position(|&other| other == mv)?)?;
        let value = values.after(positions, mv, positions.mover(position)?);
        Some(PayoffRange::of(&positions.game).in_units(value))
    }

    fn policy(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        let (position, moves) = self.locate(view)?;
        let mut policy = Vec::new();
        self.values.best_policy(&self.positions, position, &mut policy);
        // An agent that wraps this one may have offered it fewer moves.
        legal
            .iter()
            .map(|mv| policy.get(moves.iter().position(|other| other == mv)?).copied())
            .collect()
    }
}
