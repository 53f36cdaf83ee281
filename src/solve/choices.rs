//! All that one seat may have to decide, as a tree of its own.
//!
//! A *situation* is all that the seat has seen and done when it must move, and a *sequence* is a
//! situation with one of its moves. Sequence 0 stands for the start. A strategy is then a list with
//! a number for each sequence. In the literature this is the sequence form.

use std::ops::Range;

pub struct Situation {
    /// The seat's own last move before it.
    pub parent: usize,
    pub sequences: Range<usize>,
}

/// Each situation comes after the one that leads to it.
#[derive(Default)]
pub struct Choices {
    pub situations: Vec<Situation>,
}

impl Choices {
    pub fn sequences(&self) -> usize {
        self.situations.last().map_or(1, |last| last.sequences.end)
    }

    /// Returns the new situation's place.
    pub fn add(&mut self, parent: usize, moves: usize) -> usize {
        let first = self.sequences();
        self.situations.push(Situation { parent, sequences: first..first + moves });
        self.situations.len() - 1
    }

    /// Each move's chance in its situation. Where the weights say nothing, all are alike.
    pub fn policy(&self, weights: &[f64]) -> Vec<f64> {
        let mut policy = weights.to_vec();
        for situation in &self.situations {
            normalise(&mut policy[situation.sequences.clone()]);
        }
        policy
    }

    /// The chance that a seat with this policy plays each whole sequence, if the others let it.
    pub fn plan(&self, policy: &[f64]) -> Vec<f64> {
        let mut plan = policy.to_vec();
        plan[0] = 1.0;
        for Situation { parent, sequences } in &self.situations {
            let reach = plan[*parent];
            plan[sequences.clone()].iter_mut().for_each(|chance| *chance *= reach);
        }
        plan
    }

    /// The best move in each situation and what they earn together. `values` holds what each
    /// sequence earns from the games in which it is the seat's last.
    pub fn best_response(&self, mut values: Vec<f64>) -> (Vec<usize>, f64) {
        let mut moves = vec![0; self.situations.len()];
        for (Situation { parent, sequences }, best) in self.situations.iter().zip(&mut moves).rev()
        {
            let options = &values[sequences.clone()];
            *best = (1..options.len())
                .fold(0, |best, mv| if options[mv] > options[best] { mv } else { best });
            values[*parent] += options[*best];
        }
        (moves, values[0])
    }

    /// The plan of a seat that always makes these moves.
    pub fn pure_plan(&self, moves: &[usize]) -> Vec<f64> {
        self.plan(&self.pure_policy(moves))
    }

    pub fn pure_policy(&self, moves: &[usize]) -> Vec<f64> {
        let mut policy = vec![0.0; self.sequences()];
        for (situation, mv) in self.situations.iter().zip(moves) {
            policy[situation.sequences.start + mv] = 1.0;
        }
        policy
    }
}

/// Turns weights into chances, with those below 0 taken as 0.
pub fn normalise(weights: &mut [f64]) {
    let total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
    let even = 1.0 / weights.len() as f64;
    for weight in weights {
        *weight = if total > 0.0 { weight.max(0.0) / total } else { even };
    }
}

/// What a plan earns, given the `values` of its sequences.
pub fn worth(plan: &[f64], values: &[f64]) -> f64 {
    plan.iter().zip(values).map(|(chance, value)| chance * value).sum()
}
