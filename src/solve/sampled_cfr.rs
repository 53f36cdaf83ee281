//! Regret minimization on sampled games, for those that cannot be listed.
//!
//! One seat at a time explores by moving at random while the others follow their strategies. At
//! some of its turns every move is tried, and played out by all seats' strategies. Since the way
//! that it explores never changes, the regrets need no importance weights (McAleer et al., 2023).

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cache::{Table, quantise};
use super::choices::{normalise, worth};
use crate::core::rng::Rng;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

/// Later situations are played at random, which bounds the memory.
const MAX_SITUATIONS: usize = 1_000_000;
/// In a long game, this many of the explorer's turns are learnt from.
const TURNS_LEARNT: usize = 4;

type Weights = SmallVec<[f64; 8]>;

/// A seat's situation, as a key that it alone could compute.
#[derive(Clone, Copy)]
pub struct Fork {
    pub seat: usize,
    pub key: u64,
    pub moves: usize,
}

/// A game as far as sampling needs it. A move is its place among those of the fork.
pub trait Sampled {
    type Node: Clone;

    fn players(&self) -> usize;
    fn start(&self, rng: &mut Rng) -> Result<Self::Node, Error>;
    /// `None` once the game is over.
    fn fork(&self, node: &Self::Node) -> Option<Fork>;
    fn play(&self, node: &mut Self::Node, mv: usize, rng: &mut Rng) -> Result<(), Error>;
    fn payoff(&self, node: &Self::Node, seat: usize) -> f64;
}

struct Knowledge {
    regrets: Weights,
    sums: Weights,
}

struct Learner<'a, S> {
    game: &'a S,
    known: FxHashMap<u64, Knowledge>,
    rng: Rng,
    moves: u64,
}

/// The average strategy after games of so many `moves` in all.
pub fn solve<S: Sampled>(game: &S, moves: u64, observer: &dyn Observer) -> Result<Table, Error> {
    let task = Task::begin(observer, "sampled moves", Some(moves));
    let mut learner = Learner { game, known: FxHashMap::default(), rng: Rng::new(0), moves: 0 };
    let mut reported = 0;
    for episode in 1.. {
        // Later episodes count more, as they are played better.
        learner.explore(episode % game.players(), episode as f64)?;
        if learner.moves >= moves.min(reported + 10_000) {
            task.advance(learner.moves - std::mem::replace(&mut reported, learner.moves))?;
        }
        if learner.moves >= moves {
            break;
        }
    }
    let average = |(key, Knowledge { regrets, sums }): (u64, Knowledge)| {
        let mut weights = if sums.iter().any(|&sum| sum > 0.0) { sums } else { regrets };
        normalise(&mut weights);
        (key, quantise(&weights))
    };
    Ok(learner.known.into_iter().map(average).collect())
}

impl<S: Sampled> Learner<'_, S> {
    fn policy(&mut self, fork: Fork) -> Weights {
        self.moves += 1;
        let known = self.known.get(&fork.key).filter(|known| known.regrets.len() == fork.moves);
        let mut policy = known.map_or_else(
            || Weights::from_elem(0.0, fork.moves),
            |known| Weights::from_slice(&known.regrets),
        );
        normalise(&mut policy);
        policy
    }

    fn knowledge(&mut self, fork: Fork) -> Option<&mut Knowledge> {
        if self.known.len() >= MAX_SITUATIONS {
            return self.known.get_mut(&fork.key);
        }
        let zeros = || Weights::from_elem(0.0, fork.moves);
        Some(
            self.known
                .entry(fork.key)
                .or_insert_with(|| Knowledge { regrets: zeros(), sums: zeros() }),
        )
    }

    fn explore(&mut self, explorer: usize, weight: f64) -> Result<(), Error> {
        let mut node = self.game.start(&mut self.rng)?;
        let mut turns = Vec::new();
        self.moves += 1;
        while let Some(fork) = self.game.fork(&node) {
            let policy = self.policy(fork);
            let mv = if fork.seat == explorer {
                turns.push((fork, node.clone()));
                self.rng.below(fork.moves)
            } else {
                if let Some(known) = self.knowledge(fork) {
                    known
                        .sums
                        .iter_mut()
                        .zip(&policy)
                        .for_each(|(sum, chance)| *sum += weight * chance);
                }
                self.rng.weighted(&policy)
            };
            self.game.play(&mut node, mv, &mut self.rng)?;
        }
        let weight = weight * (turns.len() as f64 / TURNS_LEARNT as f64).max(1.0);
        self.rng.shuffle(&mut turns);
        turns.iter().take(TURNS_LEARNT).try_for_each(|(fork, node)| self.learn(*fork, node, weight))
    }

    fn learn(&mut self, fork: Fork, node: &S::Node, weight: f64) -> Result<(), Error> {
        // With the same luck after each move, less of their difference is noise.
        let luck = Rng::new(self.rng.bits());
        let mut values = Weights::new();
        for mv in 0..fork.moves {
            let mut rng = luck.clone();
            let mut node = node.clone();
            self.game.play(&mut node, mv, &mut rng)?;
            while let Some(next) = self.game.fork(&node) {
                let mv = rng.weighted(&self.policy(next));
                self.game.play(&mut node, mv, &mut rng)?;
            }
            values.push(self.game.payoff(&node, fork.seat));
        }
        let expected = worth(&self.policy(fork), &values);
        if let Some(known) = self.knowledge(fork) {
            known
                .regrets
                .iter_mut()
                .zip(values)
                .for_each(|(regret, value)| *regret += weight * (value - expected));
        }
        Ok(())
    }
}
