//! Elo ratings, fitted over all tables at once by maximum likelihood with Newton's method.
//!
//! The model is Luce's choice model (Luce, 1959): a seat wins in proportion to its agent's
//! strength. For two seats this is the Bradley-Terry model (Bradley and Terry, 1952), which is
//! Elo's logistic curve.
//!
//! Standard errors come from the sandwich estimator (Huber, 1967). Its middle matrix is the
//! covariance that the model expects of the gradient, scaled by each agent's design effect. In a
//! sample of tables, that grows with how far the tables' results are from the model's.

use itertools::{Itertools, iproduct};
use nalgebra::{DMatrix, DVector};

use super::agent_totals::AgentTotals;
use super::interval::ELO_PER_LOGIT;
use super::tally::{SeatAllocation, TableTally};
use super::variance::PayoffVariance;
use crate::play::schedule::connected_groups;

/// A rating with this much Fisher information is certain enough to help fix the scale's zero.
const MIN_INFORMATION_FOR_MEAN: f64 = 3.0;

/// The ratings and their covariance, in Elo. Those of agents that have not played mean nothing.
pub struct Ratings {
    pub elo: DVector<f64>,
    covariance: DMatrix<f64>,
    /// For each agent, the share of its games that are virtual draws.
    virtual_share: Vec<f64>,
    /// Whether the results would put the anchor infinitely far from the largest group of agents.
    pub is_anchor_unbounded: bool,
}

/// One table's results, as the model sees them.
struct TableResults<'a> {
    tally: &'a TableTally<'a>,
    allocations: Vec<SeatAllocation>,
}

/// The gradient of the log-likelihood, and the Fisher information (the negative Hessian).
struct Derivatives {
    gradient: DVector<f64>,
    information: DMatrix<f64>,
}

impl TableResults<'_> {
    fn agents(&self) -> &[usize] {
        &self.tally.table.agents
    }

    fn add_draws(&mut self, games: f64) {
        let per_seat = games / (self.allocations.len() * self.tally.seat_wins.len()) as f64;
        for SeatAllocation { held, paid } in &mut self.allocations {
            paid.iter_mut().zip(&*held).for_each(|(paid, held)| *paid += held * per_seat);
        }
    }

    fn derivatives(&self, logits: &DVector<f64>) -> Derivatives {
        let members = self.agents().len();
        let strengths = logits.select_rows(self.agents()).map(libm::exp);
        let mut gradient = DVector::zeros(members);
        let mut information = DMatrix::zeros(members, members);
        for SeatAllocation { held, paid } in &self.allocations {
            let weights = strengths.component_mul(&DVector::from_column_slice(held));
            let chances = &weights / weights.sum();
            let games: f64 = paid.iter().sum();
            gradient += DVector::from_column_slice(paid) - games * &chances;
            information +=
                games * (DMatrix::from_diagonal(&chances) - &chances * chances.transpose());
        }
        Derivatives { gradient, information }
    }

    /// Adds this table's part of the gradient's covariance. `overall_effects` has each agent's
    /// design effect over all tables, and `draw_effects` what a sample adds to it.
    fn add_gradient_covariance(
        &self,
        logits: &DVector<f64>,
        agent_totals: &[AgentTotals],
        overall_effects: &[f64],
        draw_effects: &[f64],
        gradient_covariance: &mut DMatrix<f64>,
    ) {
        let information = self.derivatives(logits).information;
        let agents = self.agents();
        let design_effect = |(member, &agent): (usize, &usize)| {
            agent_totals[agent]
                .design_effect_at(self.tally, member, information[(member, member)])
                .unwrap_or(overall_effects[agent])
        };
        let scales = agents.iter().enumerate().map(design_effect).collect_vec();
        for [first, second] in (0..agents.len()).array_combinations() {
            let (a, b) = (agents[first], agents[second]);
            // One agent that does not fit the model is enough to make a meeting unpredictable.
            let draw_effect = draw_effects[a].max(draw_effects[b]);
            let effect = f64::midpoint(scales[first], scales[second]) + draw_effect;
            let pair_variance = -information[(first, second)] * effect;
            gradient_covariance[(a, a)] += pair_variance;
            gradient_covariance[(b, b)] += pair_variance;
            gradient_covariance[(a, b)] -= pair_variance;
            gradient_covariance[(b, a)] -= pair_variance;
        }
    }
}

/// The largest strongly connected component of the graph "a scored against b", or the strongest if
/// several are as large. In such a group nobody took everything from the rest, and only then are
/// the likeliest ratings finite (Ford, 1957).
fn largest_component(played: &[usize], agents: usize, results: &[TableResults]) -> Vec<usize> {
    let mut scored_on = DMatrix::from_fn(agents, agents, |a, b| a == b);
    for table in results {
        for (member, &agent) in table.agents().iter().enumerate() {
            if table.allocations.iter().any(|allocation| allocation.paid[member] > 0.0) {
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

/// Gives each agent one virtual draw, spread over its tables, to keep the ratings finite.
fn add_virtual_draws(agents: usize, results: &mut [TableResults]) {
    let mut tables = vec![0.0_f64; agents];
    results.iter().flat_map(TableResults::agents).for_each(|&agent| tables[agent] += 1.0);
    for table in results {
        let fewest = table.agents().iter().map(|&agent| tables[agent]).fold(f64::MAX, f64::min);
        table.add_draws(1.0 / fewest);
    }
}

fn total_derivatives(results: &[TableResults], logits: &DVector<f64>) -> Derivatives {
    let mut total = Derivatives {
        gradient: DVector::zeros(logits.len()),
        information: DMatrix::zeros(logits.len(), logits.len()),
    };
    for table in results {
        let Derivatives { gradient, information } = table.derivatives(logits);
        for (row, &a) in table.agents().iter().enumerate() {
            total.gradient[a] += gradient[row];
            for (column, &b) in table.agents().iter().enumerate() {
                total.information[(a, b)] += information[(row, column)];
            }
        }
    }
    total
}

/// What the draw of a sample adds to each agent's design effect. `binomial` has the variances that
/// the model expects of the agents' totals.
fn draw_effects(
    results: &[TableResults],
    logits: &DVector<f64>,
    agent_totals: &[AgentTotals],
    binomial: &DVector<f64>,
) -> Vec<f64> {
    let mut squares = vec![0.0; agent_totals.len()];
    for table in results.iter().filter(|table| table.tally.table.undrawn_share > 0.0) {
        for (&agent, residual) in table.agents().iter().zip(&table.derivatives(logits).gradient) {
            squares[agent] += residual * residual;
        }
    }
    // A table of n agents has n - 1 free results, and each agent has one rating to fit.
    let members = results.first().map_or(2, |table| table.agents().len()).max(2) as f64;
    let fitted = members / (members - 1.0);
    let effect = |(agent, totals): (usize, &AgentTotals)| {
        let variance = PayoffVariance::of_residuals(squares[agent], totals.tables as f64, fitted);
        totals.effect_of_draw(variance, binomial[agent])
    };
    agent_totals.iter().enumerate().map(effect).collect()
}

/// The groups of agents that have played, each linked by its tables and by none to the others.
pub fn separate_groups(agent_totals: &[AgentTotals], tallies: &[&TableTally]) -> Vec<Vec<usize>> {
    let tables = among_played(agent_totals, tallies).map(|tally| &tally.table.agents);
    let mut groups = connected_groups(agent_totals.len(), tables);
    groups.retain(|group| agent_totals[group[0]].has_played());
    groups
}

fn among_played<'a>(
    agent_totals: &[AgentTotals],
    tallies: &[&'a TableTally<'a>],
) -> impl Iterator<Item = &'a TableTally<'a>> {
    let has_played = |&agent: &usize| agent_totals[agent].has_played();
    tallies.iter().copied().filter(move |tally| tally.table.agents.iter().all(has_played))
}

impl Ratings {
    /// The agents that have played must not be in [`separate_groups`]. An `anchor` is one of them,
    /// and gets the rating 0.
    pub fn fit(
        agent_totals: &[AgentTotals],
        tallies: &[&TableTally],
        anchor: Option<usize>,
    ) -> Self {
        let agents = agent_totals.len();
        let played = agent_totals.iter().positions(AgentTotals::has_played).collect_vec();
        let mut results = among_played(agent_totals, tallies)
            .map(|tally| TableResults { tally, allocations: tally.allocations() })
            .collect_vec();
        let group = largest_component(&played, agents, &results);
        let is_unbounded = group.len() < played.len();
        if is_unbounded {
            add_virtual_draws(agents, &mut results);
        }

        // The likelihood depends only on differences, so this term fixes the mean of those who have
        // played, and makes the matrix invertible.
        let has_played =
            DVector::from_fn(agents, |agent, _| f64::from(agent_totals[agent].has_played()));
        let constraint = &has_played * has_played.transpose()
            + DMatrix::from_diagonal(&has_played.map(|has_played| 1.0 - has_played));
        let mut logits = DVector::zeros(agents);
        let mut inverse = DMatrix::zeros(agents, agents);
        for _ in 0..200 {
            let Derivatives { gradient, information } = total_derivatives(&results, &logits);
            inverse = (information + &constraint).try_inverse().unwrap_or(inverse);
            let step = &inverse * gradient;
            // Newton's steps overshoot where the likelihood is nearly flat.
            logits += &step / step.amax().max(1.0);
            if step.amax() < 1e-10 {
                break;
            }
        }

        let binomial = total_derivatives(&results, &logits).information.diagonal();
        let overall_effects = agent_totals
            .iter()
            .zip(&binomial)
            .map(|(totals, &binomial)| totals.design_effect(binomial))
            .collect_vec();
        let draw_effects = draw_effects(&results, &logits, agent_totals, &binomial);
        let mut gradient_covariance = DMatrix::zeros(agents, agents);
        for table in &results {
            table.add_gradient_covariance(
                &logits,
                agent_totals,
                &overall_effects,
                &draw_effects,
                &mut gradient_covariance,
            );
        }

        // An agent that won nothing, or everything, could have any rating. It is left out of the
        // mean, where it would widen everybody's interval.
        let is_certain = group.len() > 1
            && group.iter().all(|&agent| binomial[agent] >= MIN_INFORMATION_FOR_MEAN);
        let is_anchor_unbounded = is_unbounded
            && anchor.is_some_and(|anchor| group.len() == 1 || !group.contains(&anchor));
        let at_zero = anchor.map_or(if is_certain { group } else { played }, |anchor| vec![anchor]);
        let in_mean = |agent| f64::from(at_zero.contains(&agent)) / at_zero.len().max(1) as f64;
        let to_elo = DMatrix::from_fn(agents, agents, |a, b| {
            ELO_PER_LOGIT * (f64::from(a == b) - in_mean(b))
        });
        let sensitivity = &to_elo * inverse;
        let virtual_share = agent_totals
            .iter()
            .map(|totals| f64::from(is_unbounded) / (totals.games + 1.0))
            .collect();
        Self {
            virtual_share,
            is_anchor_unbounded,
            elo: to_elo * logits,
            covariance: &sensitivity * gradient_covariance * sensitivity.transpose(),
        }
    }

    pub fn error(&self, agent: usize) -> f64 {
        (self.covariance[(agent, agent)].max(0.0) / (1.0 - self.virtual_share[agent])).sqrt()
    }

    pub fn error_of_difference(&self, a: usize, b: usize) -> f64 {
        let covariance = &self.covariance;
        (covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)]).max(1e-12).sqrt()
    }
}
