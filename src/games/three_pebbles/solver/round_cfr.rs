//! Runs discounted CFR on each round, the smallest piles first.
//!
//! A round that nobody wins (a *stall*) leads to the same piles, rotated by one position. So the
//! rotations of one set of piles are solved together, and the value of a stall is computed again
//! from time to time.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::round::{RoundPayoffs, RoundTree};
use super::rounds::{Rounds, solve_cycle};
use crate::core::solution::Effort;
use crate::solve::cache::PolicyTable;
use crate::solve::cfr::{ANCHOR_PERIOD, Cfr, SequenceFormGame};
use crate::solve::sequence_form::SequenceForm;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::parallel::try_for_each;

/// CFR may stop on a round once a best response gains no more than this in it.
const TARGET: f64 = 2e-6;

struct RoundGame<'a> {
    tree: &'a RoundTree,
    payoffs: Vec<RoundPayoffs>,
}

impl SequenceFormGame for RoundGame<'_> {
    fn seats(&self) -> &[SequenceForm] {
        &self.tree.positions
    }

    fn values(&self, position: usize, realization_plans: &[Vec<f64>]) -> Vec<f64> {
        self.tree.values(position, realization_plans, &self.payoffs[position])
    }
}

/// The result of CFR for one place: its strategy, and its chance to win the game.
struct PlaceResult {
    realization_plan: Vec<f64>,
    chance: f64,
}

pub fn solve(rounds: &Rounds, iterations: u64, effort: Effort) -> Result<PolicyTable, Error> {
    let task = Task::begin(effort.observer, "choices", Some(rounds.sequences() as u64));
    let mut chances = vec![0.0; rounds.places()];
    let mut policies = vec![Vec::new(); rounds.places()];
    let pebbles = |round: &usize| rounds.trees[*round].piles.iter().sum::<usize>();
    for (_, level) in &(0..rounds.trees.len()).chunk_by(pebbles) {
        let groups = level.map(|round| rotations(rounds, round)).unique().collect_vec();
        let known = chances.clone();
        let target = effort.target.map_or(TARGET, |target| target / (4 * rounds.players) as f64);
        let work = |members| {
            RotationGroup::new(rounds, members, &known).solve(iterations, target, effort.observer)
        };
        try_for_each(groups.into_iter(), effort.threads, work, |results| {
            for (place, PlaceResult { realization_plan, chance }) in results? {
                task.advance(realization_plan.len() as u64 - 1)?;
                chances[place] = chance;
                policies[place] = rounds.sequence_form(place).policy(&realization_plan);
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(rounds.table(policies.into_iter()))
}

/// The strength of CFR's regularization, found by trial. With each further player, a sequence is
/// reached more rarely and earns less.
fn regularization(players: usize) -> f64 {
    if players == 2 { 0.0 } else { (3..players).fold(0.02, |strength, _| strength / 8.0) }
}

fn rotations(rounds: &Rounds, round: usize) -> Vec<usize> {
    rounds
        .stall_cycle(round * rounds.players)
        .iter()
        .map(|place| place / rounds.players)
        .sorted()
        .dedup()
        .collect()
}

/// The rotations of one set of piles.
struct RotationGroup<'a> {
    rounds: &'a Rounds<'a>,
    /// Each place's chance to win. Only the places with fewer pebbles are filled in.
    known: &'a [f64],
    members: BTreeMap<usize, (RoundGame<'a>, Cfr)>,
}

impl<'a> RotationGroup<'a> {
    fn new(rounds: &'a Rounds, members: Vec<usize>, known: &'a [f64]) -> Self {
        let member = |round: usize| {
            let payoffs = |position| {
                let right = rounds.payoffs(round * rounds.players + position, known).right;
                RoundPayoffs { stall: right.iter().sum::<f64>() / right.len() as f64, right }
            };
            let tree = &rounds.trees[round];
            let game = RoundGame { tree, payoffs: (0..rounds.players).map(payoffs).collect() };
            let cfr = Cfr::new(&tree.positions, regularization(rounds.players));
            (round, (game, cfr))
        };
        Self { rounds, known, members: members.into_iter().map(member).collect() }
    }

    /// Runs CFR. With more than two players the average strategy may get worse again, so the best
    /// one is kept.
    fn solve(
        mut self,
        iterations: u64,
        target: f64,
        observer: &dyn Observer,
    ) -> Result<BTreeMap<usize, PlaceResult>, Error> {
        let mut best = BTreeMap::new();
        let mut least = f64::INFINITY;
        let mut done = 0;
        while done < iterations && least > target {
            // With regularization, the average strategy is best just before the anchor is reset.
            let steps = (ANCHOR_PERIOD * (1 + done / (10 * ANCHOR_PERIOD))).min(iterations - done);
            for (round, cfr) in self.members.values_mut() {
                for _ in 0..steps {
                    check_cancelled(observer)?;
                    cfr.iterate(round);
                }
            }
            done += steps;
            let (results, exploitability) = self.update_stall_values();
            if exploitability < least {
                least = exploitability;
                best = results;
            }
        }
        Ok(best)
    }

    /// Updates the value of a stall from the average strategies. Returns those strategies and their
    /// exploitability.
    fn update_stall_values(&mut self) -> (BTreeMap<usize, PlaceResult>, f64) {
        let players = self.rounds.players;
        let averages: BTreeMap<_, _> =
            self.members.iter().map(|(&round, (_, cfr))| (round, cfr.average())).collect();
        let mut round_values = BTreeMap::new();
        for (round, realization_plans) in &averages {
            for (place, realization_plan) in (round * players..).zip(realization_plans) {
                let values = self.rounds.sequence_values(place, realization_plans, self.known);
                round_values.insert(place, values.round_value(realization_plan));
            }
        }
        let mut results = BTreeMap::new();
        let mut exploitability = 0.0;
        for ((round, realization_plans), (round_game, _)) in
            averages.into_iter().zip(self.members.values_mut())
        {
            for (place, realization_plan) in (round * players..).zip(&realization_plans) {
                let cycle = self.rounds.stall_cycle(place);
                let cycle_values = cycle.iter().map(|place| round_values[place]).collect_vec();
                let chances = solve_cycle(&cycle_values);
                round_game.payoffs[place % players].stall = chances[1];
                results.insert(
                    place,
                    PlaceResult { realization_plan: realization_plan.clone(), chance: chances[0] },
                );
            }
            exploitability += round_game.exploitability(&realization_plans);
        }
        (results, exploitability / self.members.len() as f64)
    }
}
