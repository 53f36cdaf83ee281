//! A mixed strategy for two players, as the linear programs give it.

use std::collections::BTreeMap;

use ndarray::{Array2, Array3};

/// How a player plays a round in one state, from either side. Weights need not add up to 1.
#[derive(Clone)]
pub struct RoundStrategy {
    /// The weights as the first guesser, by hand and guess.
    pub first: Array2<f64>,
    /// The weights as the second guesser, by hand, the first player's guess, and own guess.
    pub second: Array3<f64>,
}

impl RoundStrategy {
    pub(super) fn zeros(a: usize, b: usize) -> Self {
        let totals = a + b + 1;
        Self {
            first: Array2::zeros((a + 1, totals)),
            second: Array3::zeros((b + 1, totals, totals)),
        }
    }

    /// The second guesser's weight for each hand.
    pub fn second_hands(&self) -> Vec<f64> {
        self.second.outer_iter().map(|hand| hand.sum()).collect()
    }
}

pub type TwoPlayerStrategy = BTreeMap<(usize, usize), RoundStrategy>;

/// Every state with up to `most` pebbles, each after those that it can lead to by a right guess.
pub fn states(most: usize) -> Vec<(usize, usize)> {
    let mut states = Vec::new();
    for larger in 1..=most {
        for smaller in 1..larger {
            states.extend([(larger, smaller), (smaller, larger)]);
        }
        states.push((larger, larger));
    }
    states
}
