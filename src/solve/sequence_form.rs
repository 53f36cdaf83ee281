//! The sequence form of a game (von Stengel, 1996), for one seat.
//!
//! An *information set* is everything that the seat has seen and done when it must move. A
//! *sequence* is an information set with one of its moves, and sequence 0 is the empty sequence at
//! the start. A strategy is then a list with a number for each sequence. In a *policy*, that number
//! is the probability of the move in its information set. In a *realization plan*, it is the
//! product of those probabilities over all the seat's moves that lead there.

use std::ops::Range;

pub struct InfoSet {
    /// The sequence of the seat's own last move before this information set.
    pub parent: usize,
    pub sequences: Range<usize>,
}

/// The information sets of one seat. Each comes after the one that leads to it.
#[derive(Default)]
pub struct SequenceForm {
    pub info_sets: Vec<InfoSet>,
}

impl SequenceForm {
    pub fn sequences(&self) -> usize {
        self.info_sets.last().map_or(1, |last| last.sequences.end)
    }

    /// Adds an information set, and returns its index.
    pub fn add(&mut self, parent: usize, moves: usize) -> usize {
        let first = self.sequences();
        self.info_sets.push(InfoSet { parent, sequences: first..first + moves });
        self.info_sets.len() - 1
    }

    /// Turns weights into each move's probability in its information set. Where no weight is
    /// positive, all moves are equally likely.
    pub fn policy(&self, weights: &[f64]) -> Vec<f64> {
        let mut policy = weights.to_vec();
        for info_set in &self.info_sets {
            normalise(&mut policy[info_set.sequences.clone()]);
        }
        policy
    }

    /// The probability that a seat with this policy plays each whole sequence, if chance and the
    /// other seats allow it.
    pub fn realization_plan(&self, policy: &[f64]) -> Vec<f64> {
        let mut realization_plan = policy.to_vec();
        realization_plan[0] = 1.0;
        for InfoSet { parent, sequences } in &self.info_sets {
            let reach = realization_plan[*parent];
            realization_plan[sequences.clone()].iter_mut().for_each(|chance| *chance *= reach);
        }
        realization_plan
    }

    /// Returns the best move in each information set, and the expected payoff of playing those
    /// moves. `values` holds each sequence's payoff from the games in which it is the seat's last.
    pub fn best_response(&self, mut values: Vec<f64>) -> (Vec<usize>, f64) {
        let mut moves = vec![0; self.info_sets.len()];
        for (InfoSet { parent, sequences }, best) in self.info_sets.iter().zip(&mut moves).rev() {
            let options = &values[sequences.clone()];
            *best = (1..options.len())
                .fold(0, |best, mv| if options[mv] > options[best] { mv } else { best });
            values[*parent] += options[*best];
        }
        (moves, values[0])
    }

    /// The realization plan of a seat that always makes these moves.
    pub fn pure_realization_plan(&self, moves: &[usize]) -> Vec<f64> {
        self.realization_plan(&self.pure_policy(moves))
    }

    pub fn pure_policy(&self, moves: &[usize]) -> Vec<f64> {
        let mut policy = vec![0.0; self.sequences()];
        for (info_set, mv) in self.info_sets.iter().zip(moves) {
            policy[info_set.sequences.start + mv] = 1.0;
        }
        policy
    }
}

/// Turns weights into probabilities. A negative weight counts as 0.
pub fn normalise(weights: &mut [f64]) {
    let mut total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
    if total.is_infinite() {
        // Only the ratios matter, and the sum of the weights over the largest cannot overflow.
        let largest = weights.iter().copied().fold(0.0, f64::max);
        weights.iter_mut().for_each(|weight| *weight /= largest);
        total = weights.iter().map(|weight| weight.max(0.0)).sum();
    }
    let uniform = 1.0 / weights.len() as f64;
    for weight in weights {
        *weight = if total > 0.0 { weight.max(0.0) / total } else { uniform };
    }
}

/// The expected payoff of a policy or a realization plan, given the `values` of its sequences.
pub fn expected_value(realization_plan: &[f64], values: &[f64]) -> f64 {
    realization_plan.iter().zip(values).map(|(chance, value)| chance * value).sum()
}
