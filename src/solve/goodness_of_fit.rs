//! Tests whether an agent's moves in real games fit the policy that its grade rests on.
//!
//! An agent that remembers may make each move as often as its policy says, and still be easy to
//! predict. So its moves are also counted apart by what happened earlier in the game.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sequence_form::normalise;

/// Counts do not fit once another distribution explains them e^20 times as well. Luck does that to
/// one group of counts in 500 million.
pub const THRESHOLD: f64 = 20.0;
/// The weight of the expected probabilities in the prior of that other distribution.
const PRIOR: f64 = 4.0;
const FIRST_MOVES: usize = 4;
const MAX_LAG: usize = 20;

/// The logarithm of the Bayes factor against the `expected` probabilities, with a Dirichlet prior
/// around them as the alternative.
pub fn evidence_against(expected: &[f64], counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    let mut evidence = libm::lgamma(PRIOR) - libm::lgamma(PRIOR + total);
    for (&chance, &count) in expected.iter().zip(counts).filter(|(_, count)| **count > 0.0) {
        if chance == 0.0 {
            return f64::INFINITY;
        }
        let prior = PRIOR * chance;
        evidence += libm::lgamma(prior + count) - libm::lgamma(prior) - count * libm::log(chance);
    }
    evidence
}

/// One move of the agent's.
pub struct Choice {
    pub info_set: u64,
    /// The probability of each move if the policy was stated, and otherwise how often it was sampled.
    pub weights: Vec<f64>,
    pub played: usize,
    pub seat: usize,
    /// How many moves were made before it.
    pub ply: usize,
}

pub enum Misfit {
    /// The moves are not as frequent as expected.
    Frequencies,
    /// They depend on something that is no part of the information set.
    Dependence,
}

struct InfoSetCounts {
    weights: Vec<f64>,
    played: Vec<f64>,
}

pub struct MoveCounts {
    is_stated: bool,
    lags: usize,
    info_sets: FxHashMap<u64, InfoSetCounts>,
    /// The counts by information set and by one circumstance, such as the move before last.
    by_circumstance: FxHashMap<(u64, u64), Vec<f64>>,
}

impl MoveCounts {
    pub fn new(players: usize, is_stated: bool) -> Self {
        let lags = (3 * players + 2).min(MAX_LAG);
        Self {
            is_stated,
            lags,
            info_sets: FxHashMap::default(),
            by_circumstance: FxHashMap::default(),
        }
    }

    /// `moves` are all of the game's, and `batch` tells early games from late ones.
    pub fn add<M: Hash>(&mut self, choice: Choice, moves: &[M], batch: usize) {
        let Choice { info_set, weights, played, seat, ply } = choice;
        let options = weights.len();
        let is_certain = self.is_stated && weights.get(played) == Some(&1.0);
        if is_certain || options == 1 {
            return;
        }
        let new = || InfoSetCounts { weights, played: vec![0.0; options] };
        let counts = self.info_sets.entry(info_set).or_insert_with(new);
        let Some(count) = counts.played.get_mut(played) else { return };
        *count += 1.0;
        let options = counts.played.len();

        let hash = |kind: usize, moves: &[M]| FxBuildHasher.hash_one((kind, moves));
        let earlier = &moves[..ply];
        let numbers = [seat, batch, (ply + 1).ilog2() as usize].into_iter().enumerate();
        let firsts = earlier.chunks(1).take(FIRST_MOVES).zip(1000..);
        let lasts = earlier.rchunks(1).take(self.lags).zip(2000..);
        let pairs = earlier.windows(2).rev().take(self.lags / 2 + 1).zip(3000..);
        let by_moves = firsts.chain(lasts).chain(pairs).map(|(moves, kind)| hash(kind, moves));
        for circumstance in numbers.map(|number| FxBuildHasher.hash_one(number)).chain(by_moves) {
            let counts = self.by_circumstance.entry((info_set, circumstance));
            counts.or_insert_with(|| vec![0.0; options])[played] += 1.0;
        }
    }

    pub fn misfit(&self) -> Option<Misfit> {
        let fits =
            |expected: &[f64], counts: &[f64]| evidence_against(expected, counts) < THRESHOLD;
        let mut expected = FxHashMap::default();
        let mut misfit = None;
        for (info_set, InfoSetCounts { weights, played }) in &self.info_sets {
            // Samples are only an estimate, so they and the real moves are compared with their sum.
            let mut pooled: Vec<_> = weights.iter().zip(played).map(|(a, b)| a + b).collect();
            normalise(&mut pooled);
            let is_usual = if self.is_stated {
                fits(weights, played)
            } else {
                fits(&pooled, weights) && fits(&pooled, played)
            };
            misfit = misfit.or((!is_usual).then_some(Misfit::Frequencies));
            expected.insert(
                info_set,
                if self.is_stated && is_usual { weights.clone() } else { pooled },
            );
        }
        let depends =
            |((info_set, _), counts): (&(u64, u64), &Vec<f64>)| !fits(&expected[info_set], counts);
        misfit.or_else(|| self.by_circumstance.iter().any(depends).then_some(Misfit::Dependence))
    }
}
