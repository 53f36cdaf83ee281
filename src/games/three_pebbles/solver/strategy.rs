//! A mixed strategy, as a table.

use std::collections::BTreeMap;

use ndarray::{Array2, Array3};

/// How a player plays a round in one state, from either side. Weights need not add up to 1.
#[derive(Clone)]
pub struct Round {
    /// As the first guesser: by hand and guess.
    pub first: Array2<f64>,
    /// As the second: by hand, the first's guess, and own guess.
    pub second: Array3<f64>,
}

impl Round {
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

    /// As probabilities: `first` adds up to 1, and so does `second` for each first guess. Where
    /// the weights say nothing, every reply is as likely.
    pub(super) fn normalised(&self) -> Self {
        let (hands, mut second) = (self.second_hands(), self.second.clone());
        for (mut by_guess, weight) in second.outer_iter_mut().zip(&hands) {
            for (taken, mut replies) in by_guess.outer_iter_mut().enumerate() {
                if replies.sum() == 0.0 {
                    replies.fill(1.0);
                    replies[taken] = 0.0;
                }
                replies *= weight / hands.iter().sum::<f64>() / replies.sum();
            }
        }
        Self { first: &self.first / self.first.sum(), second }
    }
}

pub type Strategy = BTreeMap<(usize, usize), Round>;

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
