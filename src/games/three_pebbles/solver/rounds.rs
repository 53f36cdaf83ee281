//! Every round that a game can reach, and how they follow each other.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::round::{Piles, RoundPayoffs, RoundTree, piles_of, position_of, sequences_of, size};
use crate::core::game::Game;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::cache::{PolicyTable, quantise, weights};
use crate::solve::examine::Strategy;

/// All the rounds of a game. A *place* is a position in a round, numbered
/// `round * players + position`.
pub struct Rounds<'a> {
    pub game: &'a ThreePebbles,
    pub players: usize,
    /// The rounds, those with fewer pebbles first. So each comes after all that a right guess leads
    /// to.
    pub trees: Vec<RoundTree>,
}

fn order(piles: &Piles) -> (usize, Piles) {
    (piles.iter().sum(), piles.clone())
}

/// The next round's piles, unless the `right` position has just won the game.
fn after(piles: &Piles, right: Option<usize>) -> Option<Piles> {
    let mut next = piles.clone();
    if let Some(position) = right {
        next[position] -= 1;
    }
    next.rotate_left(1);
    (!next.contains(&0)).then_some(next)
}

fn first_round(game: &ThreePebbles, starter: usize) -> Piles {
    let mut piles = game.pebbles.iter().map(|&pile| pile.into()).collect_vec();
    piles.rotate_left(starter);
    piles
}

impl<'a> Rounds<'a> {
    /// Lists the rounds. Returns `None` if they have more than `limit` sequences.
    pub fn of(game: &'a ThreePebbles, limit: f64) -> Option<Self> {
        let players = game.players();
        let mut found = BTreeSet::new();
        let mut waiting = vec![first_round(game, 0)];
        let mut sequences = 0.0;
        while let Some(piles) = waiting.pop() {
            if found.insert(order(&piles)) {
                sequences += size(&piles);
                if sequences > limit {
                    return None;
                }
                waiting.extend(
                    (0..players).map(Some).chain([None]).filter_map(|right| after(&piles, right)),
                );
            }
        }
        Some(Self {
            game,
            players,
            trees: found.into_iter().map(|(_, piles)| RoundTree::new(piles)).collect(),
        })
    }

    pub fn places(&self) -> usize {
        self.trees.len() * self.players
    }

    pub fn sequences(&self) -> f64 {
        self.trees.iter().map(|tree| size(&tree.piles)).sum()
    }

    fn find(&self, piles: &Piles) -> usize {
        self.trees.partition_point(|tree| order(&tree.piles) < order(piles))
    }

    pub fn place_of(&self, view: &View) -> usize {
        self.find(&piles_of(view)) * self.players + position_of(view)
    }

    /// Where a player is in the next round, unless the game is over.
    fn next_place(&self, place: usize, right: Option<usize>) -> Option<usize> {
        let round = self.find(&after(&self.trees[place / self.players].piles, right)?);
        Some(round * self.players + (place + self.players - 1) % self.players)
    }

    /// The places that a player goes through, again and again, for as long as nobody is right.
    pub fn stall_cycle(&self, place: usize) -> Vec<usize> {
        std::iter::successors(Some(place), |&place| self.next_place(place, None))
            .take(self.players)
            .collect()
    }

    /// The payoffs at a place, given each place's chance to win the game. A stall pays 0.
    pub fn payoffs(&self, place: usize, chances: &[f64]) -> RoundPayoffs {
        let payoff = |right| match self.next_place(place, Some(right)) {
            Some(next) => chances[next],
            None => f64::from(right == place % self.players),
        };
        RoundPayoffs { right: (0..self.players).map(payoff).collect(), stall: 0.0 }
    }

    /// Each seat's chance to win the game, with the starter as the rules choose it.
    pub fn by_seat(&self, chances: &[f64]) -> Vec<f64> {
        let mut seats = vec![0.0; self.players];
        for (starter, position) in iproduct!(self.game.starters(), 0..self.players) {
            let place = self.find(&first_round(self.game, starter)) * self.players + position;
            seats[(starter + position) % self.players] +=
                chances[place] / self.game.starters().len() as f64;
        }
        seats
    }

    /// Stores a policy for each place, in the form that `RoundPolicy` reads.
    pub fn table(&self, policies: impl Iterator<Item = Vec<f64>>) -> PolicyTable {
        self.keys().zip(policies).map(|(key, policy)| (key, quantise(&policy))).collect()
    }

    pub fn policies(&self, table: &PolicyTable) -> Strategy {
        let forms = self.trees.iter().flat_map(|tree| &tree.positions);
        self.keys().zip(forms).map(|(key, form)| form.policy(&weights(&table[&key]))).collect()
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        iproduct!(&self.trees, 0..self.players).map(|(tree, position)| key(&tree.piles, position))
    }
}

/// Packs the piles and the position into a key. Rounds of more than eight players are never listed,
/// so they always fit.
fn key(piles: &Piles, position: usize) -> u64 {
    piles.iter().fold(position as u64, |key, &pile| key << 7 | pile as u64)
}

pub fn key_of(view: &View) -> u64 {
    key(&piles_of(view), position_of(view))
}

/// What one player earns from a round if somebody wins it, weighted by the probability of that, and
/// the probability of a stall.
#[derive(Clone, Copy, Default)]
pub struct RoundValue {
    pub decided: f64,
    pub stalls: f64,
}

/// The chance to win from each place of a cycle. A game that stalls for ever is a draw.
pub fn solve_cycle(round_values: &[RoundValue]) -> Vec<f64> {
    let from = |first: usize| {
        let mut gained = 0.0;
        let mut still_stalled = 1.0;
        for round_value in round_values.iter().cycle().skip(first).take(round_values.len()) {
            gained += still_stalled * round_value.decided;
            still_stalled *= round_value.stalls;
        }
        if still_stalled > 1.0 - 1e-9 {
            1.0 / round_values.len() as f64
        } else {
            gained / (1.0 - still_stalled)
        }
    };
    (0..round_values.len()).map(from).collect()
}

/// A policy for every place of every round.
pub struct RoundPolicy(pub PolicyTable);

impl Solution<ThreePebbles> for RoundPolicy {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let all = self.0.get(&key_of(view))?.get(sequences_of(view))?;
        // An agent that wraps this one may have offered it fewer moves.
        let taken = view.guesses().collect_vec();
        let weight = |&mv: &u16| {
            all[usize::from(mv) - taken.iter().filter(|&&guess| guess < mv).count()].into()
        };
        Some(legal.iter().map(weight).collect())
    }
}
