//! Predicts the moves of one opponent.
//!
//! The model counts the opponent's moves in each information set, and in each group of similar
//! information sets. A prediction starts with the equilibrium as its prior. It is updated with the
//! counts of the group, and then with those of the information set itself.

use std::collections::BTreeMap;

use super::round::{EquilibriumPolicy, RoundInfoSet};

/// The weight of a prior, as a number of observations (pseudo-counts).
const PRIOR_OF_HANDS: f64 = 8.0;
const PRIOR_OF_GUESSES: f64 = 1.0;
/// The share of moves that even an equilibrium player is assumed to make at random.
const RANDOM_SHARE: f64 = 0.02;
/// The counts are trusted once their log-likelihood ratio is above this. An equilibrium player
/// reaches it in fewer than one series in 3,000, however long the series are.
const EVIDENCE_THRESHOLD: f64 = 8.0;

#[derive(Default)]
pub struct OpponentModel {
    counts: BTreeMap<Vec<u16>, Vec<f64>>,
    /// The natural logarithm of how much better the counts have predicted the opponent's moves than
    /// the equilibrium has.
    log_likelihood_ratio: f64,
}

impl OpponentModel {
    pub fn has_habits(&self) -> bool {
        self.log_likelihood_ratio > EVIDENCE_THRESHOLD
    }

    /// The probability of each number being the opponent's move.
    pub fn predict(
        &self,
        info_set: &RoundInfoSet,
        equilibrium: &mut EquilibriumPolicy,
    ) -> Vec<f64> {
        let baseline = noisy_equilibrium(info_set, equilibrium);
        if self.has_habits() { self.posterior(info_set, baseline) } else { baseline }
    }

    pub fn learn(&mut self, info_set: &RoundInfoSet, mv: u16, equilibrium: &mut EquilibriumPolicy) {
        let mv = usize::from(mv);
        let baseline = noisy_equilibrium(info_set, equilibrium);
        let baseline_chance = baseline[mv];
        self.log_likelihood_ratio +=
            libm::log(self.posterior(info_set, baseline)[mv] / baseline_chance);
        for key in keys(info_set) {
            self.counts.entry(key).or_insert_with(|| vec![0.0; info_set.move_count()])[mv] += 1.0;
        }
    }

    fn posterior(&self, info_set: &RoundInfoSet, mut chances: Vec<f64>) -> Vec<f64> {
        let prior = if info_set.hand.is_some() { PRIOR_OF_GUESSES } else { PRIOR_OF_HANDS };
        for counts in keys(info_set).iter().filter_map(|key| self.counts.get(key)) {
            for (chance, count) in chances.iter_mut().zip(counts) {
                // A total that has already been guessed in this round stays impossible.
                *chance = if *chance > 0.0 { prior * *chance + count } else { 0.0 };
            }
            let total: f64 = chances.iter().sum();
            chances.iter_mut().for_each(|chance| *chance /= total);
        }
        chances
    }
}

/// The key of the group of similar information sets, and then the key of this information set.
fn keys(&RoundInfoSet { round, position, hand, guesses }: &RoundInfoSet) -> [Vec<u16>; 2] {
    let pile = round.piles[position];
    let kind = match hand {
        None => vec![pile],
        Some(hand) => vec![pile, round.in_play(), position as u16, hand],
    };
    let whole = [&kind[..], &[position as u16], &round.piles, guesses].concat();
    [[&[0], &kind[..]].concat(), [&[1 + u16::from(hand.is_some())], &whole[..]].concat()]
}

fn noisy_equilibrium(info_set: &RoundInfoSet, equilibrium: &mut EquilibriumPolicy) -> Vec<f64> {
    let mut chances = equilibrium.chances(info_set);
    let noise = RANDOM_SHARE / (chances.len() - info_set.guesses.len()) as f64;
    for (chance, mv) in chances.iter_mut().zip(0..) {
        if !info_set.guesses.contains(&mv) {
            *chance = (1.0 - RANDOM_SHARE) * *chance + noise;
        }
    }
    chances
}
