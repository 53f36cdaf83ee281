//! Discounted counterfactual regret minimization (Brown and Sandholm, 2019).
//!
//! In each situation a seat adds up how much better each move would have done than its own mix,
//! and plays in proportion to these regrets. With two players, the average of its strategies nears
//! an equilibrium. With more, they may circle round one instead. Pulling them towards an anchor,
//! which moves to their average from time to time, damps that.

use itertools::izip;

use super::choices::{Choices, Situation, normalise, worth};

/// The iterations after which the anchor moves.
pub const ANCHOR_PERIOD: u64 = 40;

/// A game whose every ending can be summed over.
pub trait Listed {
    fn seats(&self) -> &[Choices];

    /// What each of a seat's sequences earns from the games in which it is that seat's last, when
    /// the others follow their `plans`.
    fn values(&self, seat: usize, plans: &[Vec<f64>]) -> Vec<f64>;

    /// What a seat gains by leaving these plans for its best response, on average over the seats.
    fn exploitability(&self, plans: &[Vec<f64>]) -> f64 {
        let gain = |(seat, choices): (usize, &Choices)| {
            let values = self.values(seat, plans);
            let own = worth(&plans[seat], &values);
            choices.best_response(values).1 - own
        };
        self.seats().iter().enumerate().map(gain).sum::<f64>() / plans.len() as f64
    }
}

/// Each list is by seat, and then by sequence.
pub struct Cfr {
    regrets: Vec<Vec<f64>>,
    policies: Vec<Vec<f64>>,
    plans: Vec<Vec<f64>>,
    /// Of the plans so far, the later ones counting more.
    sums: Vec<Vec<f64>>,
    anchor: Vec<Vec<f64>>,
    /// What a sequence gains for each unit by which it is played less than in the anchor.
    pull: f64,
    pub iterations: u64,
}

impl Cfr {
    /// With no `pull`, this is plain discounted CFR.
    pub fn new(seats: &[Choices], pull: f64) -> Self {
        let zeros: Vec<_> = seats.iter().map(|choices| vec![0.0; choices.sequences()]).collect();
        let policies: Vec<_> =
            seats.iter().zip(&zeros).map(|(choices, zeros)| choices.policy(zeros)).collect();
        let plans: Vec<_> =
            seats.iter().zip(&policies).map(|(choices, policy)| choices.plan(policy)).collect();
        Self {
            regrets: zeros,
            policies,
            sums: plans.clone(),
            anchor: plans.clone(),
            pull,
            plans,
            iterations: 0,
        }
    }

    /// Lets each seat in turn learn from the others' latest plans.
    pub fn iterate(&mut self, game: &impl Listed) {
        let age = if self.pull > 0.0 { self.iterations % ANCHOR_PERIOD } else { self.iterations };
        if age == 0 && self.iterations > 0 {
            self.anchor = self.average();
            self.sums.clone_from(&self.plans);
        }
        self.iterations += 1;
        let time = (age + 1) as f64;
        for (seat, choices) in game.seats().iter().enumerate() {
            let mut values = game.values(seat, &self.plans);
            for (value, anchored, played) in
                izip!(&mut values, &self.anchor[seat], &self.plans[seat])
            {
                *value += self.pull * (anchored - played);
            }
            self.learn(seat, choices, values);
            self.plans[seat] = choices.plan(&self.policies[seat]);
            for (sum, chance) in self.sums[seat].iter_mut().zip(&self.plans[seat]) {
                *sum += time * time * chance;
            }
        }
    }

    fn learn(&mut self, seat: usize, choices: &Choices, mut values: Vec<f64>) {
        let age = self.iterations as f64 * (self.iterations as f64).sqrt();
        for Situation { parent, sequences } in choices.situations.iter().rev() {
            let policy = &mut self.policies[seat][sequences.clone()];
            let regrets = &mut self.regrets[seat][sequences.clone()];
            let expected = worth(policy, &values[sequences.clone()]);
            for (regret, value) in regrets.iter_mut().zip(&values[sequences.clone()]) {
                *regret += value - expected;
                // Old regrets fade, and those against a move fade fast.
                *regret *= if *regret > 0.0 { age / (age + 1.0) } else { 0.5 };
            }
            values[*parent] += expected;
            policy.copy_from_slice(regrets);
            normalise(policy);
        }
    }

    /// The average plans, which are the result.
    pub fn average(&self) -> Vec<Vec<f64>> {
        self.sums.iter().map(|sums| sums.iter().map(|sum| sum / sums[0]).collect()).collect()
    }
}
