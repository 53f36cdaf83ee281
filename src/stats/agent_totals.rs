//! Each agent's totals and score at one point, before any model is fitted.

use super::interval::{EffectiveBinomial, Estimate};
use super::openings::OpeningTotals;
use super::tally::{ResultCounts, TableTally};
use super::variance::{GroupSums, PayoffSum, PayoffVariance};

/// A table with this many degrees of freedom has enough games to measure its own variance.
const MIN_TABLE_DEGREES_OF_FREEDOM: f64 = 30.0;

/// One agent's totals at all its tables.
#[derive(Clone, Default)]
pub struct AgentTotals {
    pub counts: ResultCounts,
    payoffs: PayoffSum,
    /// The number of games. Unlike in `counts`, a game counts once however many seats the agent
    /// held.
    pub games: f64,
    /// The seats that the agent would have held, if the spare ones had been shared evenly.
    fair_seats: f64,
    pub tables: usize,
    by_table: GroupSums,
    /// The share of all possible tables that a sample leaves out.
    undrawn_share: f64,
    variance: PayoffVariance,
    /// The factor by which the variance grows because the agent's tables share their openings.
    inflation: f64,
    /// How many games may go the same way because they share an opening or a series.
    correlated_games: f64,
}

/// Every agent's totals, in the order of the config.
pub fn agent_totals(agents: usize, tallies: &[&TableTally]) -> Vec<AgentTotals> {
    let mut agent_totals = vec![AgentTotals::default(); agents];
    let played = || tallies.iter().filter(|tally| tally.games > 0);
    for tally in played() {
        for (member, &agent) in tally.table.agents.iter().enumerate() {
            agent_totals[agent].add(tally, member);
        }
    }
    for tally in played() {
        let members = tally.members.iter().zip(&tally.table.agents);
        for (member, &agent) in members.filter(|(member, _)| member.counted_games > 0) {
            let expected = agent_totals[agent].payoffs.mean();
            agent_totals[agent]
                .variance
                .add(member.variance(expected).in_series(tally.table.series as f64));
        }
    }
    let mut openings = OpeningTotals::default();
    played().flat_map(|tally| &tally.openings).for_each(|at_table| openings.merge(at_table));
    let independent: Vec<_> =
        agent_totals.iter().map(|totals| totals.variance.between_clusters).collect();
    for (totals, inflation) in agent_totals.iter_mut().zip(openings.inflation(&independent)) {
        totals.inflation = if totals.tables > 1 { inflation } else { 1.0 };
    }
    agent_totals
}

impl AgentTotals {
    fn add(&mut self, tally: &TableTally, member: usize) {
        self.counts.add(&tally.members[member].counts);
        self.payoffs.add(tally.members[member].games.total);
        let games = tally.members[member].counted_games as f64;
        self.games += games;
        self.fair_seats += games * tally.table.mean_seats(member);
        self.tables += 1;
        self.by_table.add(tally.members[member].games.total);
        self.undrawn_share = self.undrawn_share.max(tally.table.undrawn_share);
        self.correlated_games = self.correlated_games.max(tally.correlated_games);
    }

    pub fn has_played(&self) -> bool {
        self.games > 0.0
    }

    pub fn score(&self) -> Estimate {
        if !self.has_played() {
            return Estimate::UNKNOWN;
        }
        let PayoffSum { paid, seats } = self.payoffs;
        let share = (paid / self.games).min(1.0);
        let binomial = paid * (1.0 - share);
        let between_tables = PayoffVariance::new(&self.by_table, &GroupSums::default(), share);
        let effect = self.design_effect(binomial) + self.effect_of_draw(between_tables, binomial);
        let proportion = EffectiveBinomial { share, count: self.games / effect };
        let seats_per_game =
            seats.min(self.fair_seats) / self.games..=seats.max(self.fair_seats) / self.games;
        Estimate::new(paid / seats, proportion, seats_per_game)
    }

    /// The design effect over all tables. `binomial` is the variance that the agent's total would
    /// have if every game were an independent win or loss.
    pub fn design_effect(&self, binomial: f64) -> f64 {
        self.inflation * self.variance.design_effect(binomial, self.correlated_games)
    }

    /// What the draw of a sample's tables adds to the design effect. This is two-stage sampling
    /// with the finite population correction (Cochran, 1977).
    pub fn effect_of_draw(&self, between_tables: PayoffVariance, binomial: f64) -> f64 {
        let games_per_table = self.games / self.tables.max(1) as f64;
        let between = between_tables.design_effect(binomial, games_per_table);
        let within = self.variance.design_effect(binomial, self.correlated_games);
        self.undrawn_share * (between - within).max(0.0)
    }

    /// The design effect at one table, if that table has enough games to measure it.
    pub fn design_effect_at(
        &self,
        tally: &TableTally,
        member: usize,
        binomial: f64,
    ) -> Option<f64> {
        let variance = tally.members[member].variance(self.payoffs.mean());
        if variance.degrees_of_freedom() >= MIN_TABLE_DEGREES_OF_FREEDOM {
            Some(self.inflation * variance.design_effect(binomial, self.correlated_games))
        } else {
            None
        }
    }
}
