//! CFR on each round, the smallest piles first.
//!
//! A round that nobody wins leads to its own rotation. So the rotations of one set of piles are
//! solved together, and what a stall is worth is worked out afresh from time to time.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::round::{RoundTree, Stakes};
use super::rounds::{Rounds, close_circle};
use crate::core::solution::Effort;
use crate::solve::cache::Table;
use crate::solve::cfr::{ANCHOR_PERIOD, Cfr, Listed};
use crate::solve::choices::Choices;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::parallel::try_for_each;

/// A round may stop once a best response gains no more than this in it.
const TARGET: f64 = 2e-6;

struct StakedRound<'a> {
    tree: &'a RoundTree,
    stakes: Vec<Stakes>,
}

impl Listed for StakedRound<'_> {
    fn seats(&self) -> &[Choices] {
        &self.tree.positions
    }

    fn values(&self, position: usize, plans: &[Vec<f64>]) -> Vec<f64> {
        self.tree.values(position, plans, &self.stakes[position])
    }
}

/// What is learnt of one place.
struct Lesson {
    plan: Vec<f64>,
    chance: f64,
}

pub fn solve(rounds: &Rounds, iterations: u64, effort: Effort) -> Result<Table, Error> {
    let task = Task::begin(effort.observer, "choices", Some(rounds.sequences() as u64));
    let mut chances = vec![0.0; rounds.places()];
    let mut policies = vec![Vec::new(); rounds.places()];
    let pebbles = |round: &usize| rounds.trees[*round].piles.iter().sum::<usize>();
    for (_, level) in &(0..rounds.trees.len()).chunk_by(pebbles) {
        let families = level.map(|round| rotations(rounds, round)).unique().collect_vec();
        let known = chances.clone();
        let target = effort.target.map_or(TARGET, |target| target / (4 * rounds.players) as f64);
        let work = |members| {
            Family::new(rounds, members, &known).solve(iterations, target, effort.observer)
        };
        try_for_each(families.into_iter(), effort.threads, work, |lessons| {
            for (place, Lesson { plan, chance }) in lessons? {
                task.advance(plan.len() as u64 - 1)?;
                chances[place] = chance;
                policies[place] = rounds.choices(place).policy(&plan);
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(rounds.table(policies.into_iter()))
}

/// Found by trial. With each further player, a sequence is reached more rarely and earns less.
fn pull(players: usize) -> f64 {
    if players == 2 { 0.0 } else { (3..players).fold(0.02, |pull, _| pull / 8.0) }
}

fn rotations(rounds: &Rounds, round: usize) -> Vec<usize> {
    rounds
        .circle(round * rounds.players)
        .iter()
        .map(|place| place / rounds.players)
        .sorted()
        .dedup()
        .collect()
}

/// The rotations of one set of piles.
struct Family<'a> {
    rounds: &'a Rounds<'a>,
    /// Each place's chance to win, for those with fewer pebbles.
    known: &'a [f64],
    members: BTreeMap<usize, (StakedRound<'a>, Cfr)>,
}

impl<'a> Family<'a> {
    fn new(rounds: &'a Rounds, members: Vec<usize>, known: &'a [f64]) -> Self {
        let member = |round: usize| {
            let stakes = |position| {
                let right = rounds.stakes(round * rounds.players + position, known).right;
                Stakes { stall: right.iter().sum::<f64>() / right.len() as f64, right }
            };
            let tree = &rounds.trees[round];
            (
                round,
                (
                    StakedRound { tree, stakes: (0..rounds.players).map(stakes).collect() },
                    Cfr::new(&tree.positions, pull(rounds.players)),
                ),
            )
        };
        Self { rounds, known, members: members.into_iter().map(member).collect() }
    }

    /// With more than two players the average may drift away again, so the best one is kept.
    fn solve(
        mut self,
        iterations: u64,
        target: f64,
        observer: &dyn Observer,
    ) -> Result<BTreeMap<usize, Lesson>, Error> {
        let mut best = BTreeMap::new();
        let mut least = f64::INFINITY;
        let mut done = 0;
        while done < iterations && least > target {
            // An anchored average is at its best just before the anchor moves.
            let steps = (ANCHOR_PERIOD * (1 + done / (10 * ANCHOR_PERIOD))).min(iterations - done);
            for (round, cfr) in self.members.values_mut() {
                for _ in 0..steps {
                    check_cancelled(observer)?;
                    cfr.iterate(round);
                }
            }
            done += steps;
            let (lessons, exploitability) = self.take_stock();
            if exploitability < least {
                least = exploitability;
                best = lessons;
            }
        }
        Ok(best)
    }

    /// Values the stalls by the average plans. Returns those, and how far they can be exploited.
    fn take_stock(&mut self) -> (BTreeMap<usize, Lesson>, f64) {
        let players = self.rounds.players;
        let averages: BTreeMap<_, _> =
            self.members.iter().map(|(&round, (_, cfr))| (round, cfr.average())).collect();
        let mut prospects = BTreeMap::new();
        for (round, plans) in &averages {
            for (place, plan) in (round * players..).zip(plans) {
                prospects
                    .insert(place, self.rounds.outlook(place, plans, self.known).prospect(plan));
            }
        }
        let mut lessons = BTreeMap::new();
        let mut exploitability = 0.0;
        for ((round, plans), (staked, _)) in averages.into_iter().zip(self.members.values_mut()) {
            for (place, plan) in (round * players..).zip(&plans) {
                let chances = close_circle(
                    &self.rounds.circle(place).iter().map(|place| prospects[place]).collect_vec(),
                );
                staked.stakes[place % players].stall = chances[1];
                lessons.insert(place, Lesson { plan: plan.clone(), chance: chances[0] });
            }
            exploitability += staked.exploitability(&plans);
        }
        (lessons, exploitability / self.members.len() as f64)
    }
}
