//! Ratings fitted jointly over all tables.
//!
//! The model is Luce's: a seat wins in proportion to its agent's strength, which for two seats
//! is Elo's logistic curve. Errors come from the sandwich estimator, with the noise that the model
//! expects scaled by how much each agent's results really vary.

use itertools::{Itertools, iproduct};
use nalgebra::{DMatrix, DVector};

use super::field::Career;
use super::interval::ELO_PER_LOGIT;
use super::tally::{Deal, Tally};

/// A rating is firm enough to anchor the scale with this much binomial variance behind it.
const FIRM: f64 = 3.0;

/// In Elo. Those of agents that have not played mean nothing.
pub struct Ratings {
    pub elo: DVector<f64>,
    covariance: DMatrix<f64>,
    /// For each agent, the share of its games that are imaginary.
    imagined: Vec<f64>,
}

/// One table's results, as the model sees them.
struct Evidence<'a> {
    tally: &'a Tally<'a>,
    deals: Vec<Deal>,
}

/// The gradient of the log-likelihood, and its curvature.
struct Slope {
    gradient: DVector<f64>,
    curvature: DMatrix<f64>,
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

    fn slope(&self, logits: &DVector<f64>) -> Slope {
        let members = self.agents().len();
        let strengths = logits.select_rows(self.agents()).map(libm::exp);
        let mut gradient = DVector::zeros(members);
        let mut curvature = DMatrix::zeros(members, members);
        for Deal { held, paid } in &self.deals {
            let weights = strengths.component_mul(&DVector::from_column_slice(held));
            let chances = &weights / weights.sum();
            let games: f64 = paid.iter().sum();
            gradient += DVector::from_column_slice(paid) - games * &chances;
            curvature +=
                games * (DMatrix::from_diagonal(&chances) - &chances * chances.transpose());
        }
        Slope { gradient, curvature }
    }

    /// Adds the covariance of the gradient. `usual` is each agent's games per toss at all tables.
    fn add_noise(
        &self,
        logits: &DVector<f64>,
        careers: &[Career],
        usual: &[f64],
        noise: &mut DMatrix<f64>,
    ) {
        let curvature = self.slope(logits).curvature;
        let agents = self.agents();
        let games_per_toss = |(member, &agent): (usize, &usize)| {
            careers[agent]
                .games_per_toss_at(self.tally, member, curvature[(member, member)])
                .unwrap_or(usual[agent])
        };
        let scales = agents.iter().enumerate().map(games_per_toss).collect_vec();
        for [first, second] in (0..agents.len()).array_combinations() {
            let link = -curvature[(first, second)] * f64::midpoint(scales[first], scales[second]);
            let (a, b) = (agents[first], agents[second]);
            noise[(a, a)] += link;
            noise[(b, b)] += link;
            noise[(a, b)] -= link;
            noise[(b, a)] -= link;
        }
    }
}

/// The largest group in which nobody took everything from the rest, the strongest if several are
/// as large. Only within such a group do finite ratings fit best.
fn main_group(played: &[usize], agents: usize, evidence: &[Evidence]) -> Vec<usize> {
    let mut scored_on = DMatrix::from_fn(agents, agents, |a, b| a == b);
    for table in evidence {
        for (member, &agent) in table.agents().iter().enumerate() {
            if table.deals.iter().any(|deal| deal.paid[member] > 0.0) {
                table.agents().iter().for_each(|&other| scored_on[(agent, other)] = true);
            }
        }
    }
    for (&via, &from) in iproduct!(played, played) {
        if scored_on[(from, via)] {
            played.iter().for_each(|&to| scored_on[(from, to)] |= scored_on[(via, to)]);
        }
    }
    let group = |a: usize| {
        played.iter().copied().filter(|&b| scored_on[(a, b)] && scored_on[(b, a)]).collect_vec()
    };
    let reach = |a: usize| played.iter().filter(|&&b| scored_on[(a, b)]).count();
    played
        .iter()
        .map(|&agent| group(agent))
        .max_by_key(|group| (group.len(), reach(group[0])))
        .unwrap_or_default()
}

/// One imaginary draw for each agent, spread over its tables.
fn add_imaginary_draws(agents: usize, evidence: &mut [Evidence]) {
    let mut tables = vec![0.0_f64; agents];
    evidence.iter().flat_map(Evidence::agents).for_each(|&agent| tables[agent] += 1.0);
    for table in evidence {
        let fewest = table.agents().iter().map(|&agent| tables[agent]).fold(f64::MAX, f64::min);
        table.add_draws(1.0 / fewest);
    }
}

fn total_slope(evidence: &[Evidence], logits: &DVector<f64>) -> Slope {
    let mut total = Slope {
        gradient: DVector::zeros(logits.len()),
        curvature: DMatrix::zeros(logits.len(), logits.len()),
    };
    for table in evidence {
        let Slope { gradient, curvature } = table.slope(logits);
        for (row, &a) in table.agents().iter().enumerate() {
            total.gradient[a] += gradient[row];
            for (column, &b) in table.agents().iter().enumerate() {
                total.curvature[(a, b)] += curvature[(row, column)];
            }
        }
    }
    total
}

impl Ratings {
    pub fn fit(careers: &[Career], tallies: &[Tally]) -> Self {
        let agents = careers.len();
        let played = careers.iter().positions(Career::has_played).collect_vec();
        let is_known =
            |tally: &&Tally| tally.table.agents.iter().all(|&agent| careers[agent].has_played());
        let mut evidence = tallies
            .iter()
            .filter(is_known)
            .map(|tally| Evidence { tally, deals: tally.deals() })
            .collect_vec();
        let group = main_group(&played, agents, &evidence);
        let is_unbounded = group.len() < played.len();
        if is_unbounded {
            add_imaginary_draws(agents, &mut evidence);
        }

        // Only differences matter, and this pins the level of those who have played.
        let is_in = DVector::from_fn(agents, |agent, _| f64::from(careers[agent].has_played()));
        let pin =
            &is_in * is_in.transpose() + DMatrix::from_diagonal(&is_in.map(|is_in| 1.0 - is_in));
        let mut logits = DVector::zeros(agents);
        let mut inverse = DMatrix::zeros(agents, agents);
        for _ in 0..200 {
            let Slope { gradient, curvature } = total_slope(&evidence, &logits);
            inverse = (curvature + &pin).try_inverse().unwrap_or(inverse);
            let step = &inverse * gradient;
            // Newton's steps overshoot where the likelihood is nearly flat.
            logits += &step / step.amax().max(1.0);
            if step.amax() < 1e-10 {
                break;
            }
        }

        let binomial = total_slope(&evidence, &logits).curvature.diagonal();
        let usual = careers
            .iter()
            .zip(&binomial)
            .map(|(career, &binomial)| career.games_per_toss(binomial))
            .collect_vec();
        let mut noise = DMatrix::zeros(agents, agents);
        evidence.iter().for_each(|table| table.add_noise(&logits, careers, &usual, &mut noise));

        // An agent that won nothing, or everything, could be anywhere. In the mean it would blur all.
        let is_firm = group.len() > 1 && group.iter().all(|&agent| binomial[agent] >= FIRM);
        let anchors = if is_firm { group } else { played };
        let in_mean = |agent| f64::from(anchors.contains(&agent)) / anchors.len().max(1) as f64;
        let to_elo = DMatrix::from_fn(agents, agents, |a, b| {
            ELO_PER_LOGIT * (f64::from(a == b) - in_mean(b))
        });
        let sensitivity = &to_elo * inverse;
        let imagined =
            careers.iter().map(|career| f64::from(is_unbounded) / (career.games + 1.0)).collect();
        Self {
            imagined,
            elo: to_elo * logits,
            covariance: &sensitivity * noise * sensitivity.transpose(),
        }
    }

    pub fn error(&self, agent: usize) -> f64 {
        (self.covariance[(agent, agent)].max(0.0) / (1.0 - self.imagined[agent])).sqrt()
    }

    pub fn error_of_difference(&self, a: usize, b: usize) -> f64 {
        let covariance = &self.covariance;
        (covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)]).max(1e-12).sqrt()
    }
}
