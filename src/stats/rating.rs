//! Ratings fitted jointly over all tables.
//!
//! The model is Luce's: a seat wins in proportion to its agent's strength, which for two seats
//! is Elo's logistic curve. Errors come from the sandwich estimator over clusters of games.

use nalgebra::{DMatrix, DVector};

use super::interval::{ELO_PER_LOGIT, MIN_VARIANCE, unseen_together};
use super::tally::{Deal, Tally};

/// In Elo, with a mean of 0.
pub struct Ratings {
    pub elo: DVector<f64>,
    covariance: DMatrix<f64>,
}

/// One table's results, as the model sees them.
struct Evidence<'a> {
    tally: &'a Tally<'a>,
    deals: Vec<Deal>,
}

impl Evidence<'_> {
    fn agents(&self) -> &[usize] {
        &self.tally.table.agents
    }

    fn add_draws(&mut self, games: f64) {
        let per_seat = games / (self.deals.len() * self.tally.seat_wins.len()) as f64;
        for Deal { held, paid } in &mut self.deals {
            paid.iter_mut().zip(&*held).for_each(|(paid, held)| *paid += held * per_seat);
        }
    }

    /// Each member's chance to win, in each deal.
    fn chances(&self, logits: &DVector<f64>) -> Vec<DVector<f64>> {
        let strengths = logits.select_rows(self.agents()).map(libm::exp);
        let chances = |held: &[f64]| {
            let weights = strengths.component_mul(&DVector::from_column_slice(held));
            &weights / weights.sum()
        };
        self.deals.iter().map(|deal| chances(&deal.held)).collect()
    }

    /// The gradient of the log-likelihood, and its curvature.
    fn slope(&self, logits: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let members = self.agents().len();
        let (mut gradient, mut curvature) =
            (DVector::zeros(members), DMatrix::zeros(members, members));
        for (Deal { paid, .. }, chances) in self.deals.iter().zip(self.chances(logits)) {
            let games: f64 = paid.iter().sum();
            gradient += DVector::from_column_slice(paid) - games * &chances;
            curvature +=
                games * (DMatrix::from_diagonal(&chances) - &chances * chances.transpose());
        }
        (gradient, curvature)
    }

    /// The covariance of the gradient. Where few games make it look small, it is raised to what
    /// the model itself expects.
    fn noise(&self, logits: &DVector<f64>) -> DMatrix<f64> {
        let chances = self.chances(logits);
        let measured = self.tally.covariance(|deal, member| chances[deal][member]);
        let (mut noise, (_, curvature)) = (measured.clone(), self.slope(logits));
        // Each member's rise also lifts the others a little, which this share allows for.
        let share = 1.0 - 1.0 / self.agents().len() as f64;
        for (member, column) in
            curvature.column_iter().enumerate().filter(|(at, column)| column[*at] > 1e-12)
        {
            let together = unseen_together(self.tally.dependent, column[member]);
            let floor = together * column[member].min(MIN_VARIANCE * together);
            let direction = column / column[member];
            noise += share
                * (floor - measured[(member, member)]).max(0.0)
                * &direction
                * direction.transpose();
        }
        noise
    }

    fn scatter(&self, part: &DMatrix<f64>, whole: &mut DMatrix<f64>) {
        for (row, &a) in self.agents().iter().enumerate() {
            for (column, &b) in self.agents().iter().enumerate() {
                whole[(a, b)] += part[(row, column)];
            }
        }
    }
}

/// Whether finite ratings fit best: no group of agents took everything from the rest.
fn has_finite_fit(agents: usize, evidence: &[Evidence]) -> bool {
    let mut scored_on = vec![vec![false; agents]; agents];
    for table in evidence {
        for (member, &agent) in table.agents().iter().enumerate() {
            if table.deals.iter().any(|deal| deal.paid[member] > 0.0) {
                table.agents().iter().for_each(|&other| scored_on[agent][other] = true);
            }
        }
    }
    let reaches_all = |linked: &dyn Fn(usize, usize) -> bool| {
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(&agent) = reached.get(next) {
            let new: Vec<_> = (0..agents)
                .filter(|other| linked(agent, *other) && !reached.contains(other))
                .collect();
            reached.extend(new);
            next += 1;
        }
        reached.len() == agents
    };
    reaches_all(&|a, b| scored_on[a][b]) && reaches_all(&|a, b| scored_on[b][a])
}

impl Ratings {
    pub fn fit(agents: usize, tallies: &[Tally]) -> Self {
        let mut evidence: Vec<_> =
            tallies.iter().map(|tally| Evidence { tally, deals: tally.deals() }).collect();
        if !has_finite_fit(agents, &evidence) {
            // One imaginary draw for each agent, spread over its tables.
            let mut tables = vec![0.0_f64; agents];
            evidence.iter().flat_map(Evidence::agents).for_each(|&agent| tables[agent] += 1.0);
            for table in &mut evidence {
                let fewest =
                    table.agents().iter().map(|&agent| tables[agent]).fold(f64::MAX, f64::min);
                table.add_draws(1.0 / fewest);
            }
        }

        let mut logits = DVector::zeros(agents);
        let mut inverse = DMatrix::zeros(agents, agents);
        for _ in 0..200 {
            // Only differences matter; the constant matrix pins the mean at 0.
            let (mut gradient, mut curvature) =
                (DVector::zeros(agents), DMatrix::repeat(agents, agents, 1.0));
            for table in &evidence {
                let (slope, bend) = table.slope(&logits);
                table
                    .agents()
                    .iter()
                    .zip(&slope)
                    .for_each(|(&agent, slope)| gradient[agent] += slope);
                table.scatter(&bend, &mut curvature);
            }
            inverse = curvature.try_inverse().unwrap_or(inverse);
            let step = &inverse * gradient;
            // Newton's steps overshoot where the likelihood is nearly flat.
            logits += &step / step.amax().max(1.0);
            if step.amax() < 1e-10 {
                break;
            }
        }

        let mut noise = DMatrix::zeros(agents, agents);
        evidence.iter().for_each(|table| table.scatter(&table.noise(&logits), &mut noise));
        Self {
            elo: ELO_PER_LOGIT * logits,
            covariance: ELO_PER_LOGIT.powi(2) * &inverse * noise * &inverse,
        }
    }

    pub fn error(&self, agent: usize) -> f64 {
        self.covariance[(agent, agent)].max(0.0).sqrt()
    }

    pub fn error_of_difference(&self, a: usize, b: usize) -> f64 {
        let covariance = &self.covariance;
        (covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)]).max(1e-12).sqrt()
    }
}
