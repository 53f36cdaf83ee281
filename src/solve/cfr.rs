//! Discounted counterfactual regret minimization, or DCFR (Brown and Sandholm, 2019), with α = 1.5,
//! β = 0 and γ = 2.
//!
//! In each information set, a seat adds up how much better each move would have done than its
//! current policy. It then plays in proportion to the positive regrets (regret matching). With two
//! players, the average strategy converges to a Nash equilibrium. With more players, the strategies
//! may cycle around an equilibrium instead. Regularization reduces the cycling: it pulls the
//! strategies towards an *anchor* strategy, which is reset to their average from time to time.

use itertools::izip;

use super::sequence_form::{InfoSet, SequenceForm, expected_value, normalise};

/// The number of iterations after which the anchor is reset.
pub const ANCHOR_PERIOD: u64 = 40;

/// A game in sequence form that is small enough to sum over all its terminal states.
pub trait SequenceFormGame {
    fn seats(&self) -> &[SequenceForm];

    /// The payoff of each of a seat's sequences, summed over the games in which it is that seat's
    /// last sequence, when the other seats follow their realization plans.
    fn values(&self, seat: usize, realization_plans: &[Vec<f64>]) -> Vec<f64>;

    /// What a seat gains by switching from its realization plan to its best response, on average
    /// over the seats.
    fn exploitability(&self, realization_plans: &[Vec<f64>]) -> f64 {
        let gain = |(seat, form): (usize, &SequenceForm)| {
            let values = self.values(seat, realization_plans);
            let own = expected_value(&realization_plans[seat], &values);
            form.best_response(values).1 - own
        };
        self.seats().iter().enumerate().map(gain).sum::<f64>() / realization_plans.len() as f64
    }
}

/// The state of the algorithm. Each list is indexed by seat, and then by sequence.
pub struct Cfr {
    regrets: Vec<Vec<f64>>,
    policies: Vec<Vec<f64>>,
    realization_plans: Vec<Vec<f64>>,
    /// The weighted sum of the realization plans so far. Later iterations have more weight.
    strategy_sums: Vec<Vec<f64>>,
    anchor: Vec<Vec<f64>>,
    /// The strength of the regularization: what a sequence gains for each unit by which it is
    /// played less than in the anchor.
    regularization: f64,
    pub iterations: u64,
}

impl Cfr {
    /// With a `regularization` of 0, this is plain discounted CFR.
    pub fn new(seats: &[SequenceForm], regularization: f64) -> Self {
        let zeros: Vec<_> = seats.iter().map(|form| vec![0.0; form.sequences()]).collect();
        let policies: Vec<_> =
            seats.iter().zip(&zeros).map(|(form, zeros)| form.policy(zeros)).collect();
        let realization_plans: Vec<_> = seats
            .iter()
            .zip(&policies)
            .map(|(form, policy)| form.realization_plan(policy))
            .collect();
        Self {
            regrets: zeros,
            policies,
            strategy_sums: realization_plans.clone(),
            anchor: realization_plans.clone(),
            regularization,
            realization_plans,
            iterations: 0,
        }
    }

    /// Runs one iteration with alternating updates: each seat in turn learns from the latest
    /// strategies of the others.
    pub fn iterate(&mut self, game: &impl SequenceFormGame) {
        let age = if self.regularization > 0.0 {
            self.iterations % ANCHOR_PERIOD
        } else {
            self.iterations
        };
        if age == 0 && self.iterations > 0 {
            self.anchor = self.average();
            self.strategy_sums.clone_from(&self.realization_plans);
        }
        self.iterations += 1;
        let time = (age + 1) as f64;
        for (seat, form) in game.seats().iter().enumerate() {
            let mut values = game.values(seat, &self.realization_plans);
            for (value, anchored, played) in
                izip!(&mut values, &self.anchor[seat], &self.realization_plans[seat])
            {
                *value += self.regularization * (anchored - played);
            }
            self.update_regrets(seat, form, values);
            self.realization_plans[seat] = form.realization_plan(&self.policies[seat]);
            for (sum, chance) in
                self.strategy_sums[seat].iter_mut().zip(&self.realization_plans[seat])
            {
                *sum += time * time * chance;
            }
        }
    }

    fn update_regrets(&mut self, seat: usize, form: &SequenceForm, mut values: Vec<f64>) {
        // This is t^α in the paper.
        let t_alpha = self.iterations as f64 * (self.iterations as f64).sqrt();
        for InfoSet { parent, sequences } in form.info_sets.iter().rev() {
            let policy = &mut self.policies[seat][sequences.clone()];
            let regrets = &mut self.regrets[seat][sequences.clone()];
            let expected = expected_value(policy, &values[sequences.clone()]);
            for (regret, value) in regrets.iter_mut().zip(&values[sequences.clone()]) {
                *regret += value - expected;
                // Old regrets are discounted, and negative regrets are discounted faster.
                *regret *= if *regret > 0.0 { t_alpha / (t_alpha + 1.0) } else { 0.5 };
            }
            values[*parent] += expected;
            policy.copy_from_slice(regrets);
            normalise(policy);
        }
    }

    /// The average realization plans, which are the result of CFR.
    pub fn average(&self) -> Vec<Vec<f64>> {
        self.strategy_sums
            .iter()
            .map(|sums| sums.iter().map(|sum| sum / sums[0]).collect())
            .collect()
    }
}
