//! What one point's games say of each agent, before any model is fitted.

use super::interval::{Estimate, Tosses};
use super::openings::Openings;
use super::spread::{Earnings, Spread};
use super::tally::{Counts, Tally};

/// A table with this many degrees of freedom is judged by its own variance.
const SELF_SUFFICIENT: f64 = 30.0;

/// One agent's totals at all its tables.
#[derive(Clone, Default)]
pub struct Career {
    pub counts: Counts,
    earnings: Earnings,
    /// Unlike those of `counts`, these do not count each seat.
    pub games: f64,
    /// The seats that it would have held, had the spare ones gone round evenly.
    due_seats: f64,
    tables: usize,
    spread: Spread,
    /// How much more it varies because its tables share their openings.
    inflation: f64,
    together: f64,
}

/// Every agent's career, by its place in the config.
pub fn careers(agents: usize, tallies: &[Tally], openings: &Openings) -> Vec<Career> {
    let mut careers = vec![Career::default(); agents];
    let played = || tallies.iter().filter(|tally| tally.games > 0);
    for tally in played() {
        for (member, &agent) in tally.table.agents.iter().enumerate() {
            careers[agent].add(tally, member);
        }
    }
    for tally in played() {
        for (member, &agent) in tally.members.iter().zip(&tally.table.agents) {
            let expected = careers[agent].earnings.mean();
            careers[agent].spread.add(member.spread(expected).in_series(tally.table.series as f64));
        }
    }
    let apart: Vec<_> = careers.iter().map(|career| career.spread.between_clusters).collect();
    for (career, inflation) in careers.iter_mut().zip(openings.inflation(&apart)) {
        career.inflation = if career.tables > 1 { inflation } else { 1.0 };
    }
    careers
}

impl Career {
    fn add(&mut self, tally: &Tally, member: usize) {
        self.counts.add(&tally.members[member].counts);
        self.earnings.add(tally.members[member].games.total);
        self.games += tally.games as f64;
        self.due_seats += tally.games as f64 * tally.table.seating.mean_seats(member);
        self.tables += 1;
        self.together = tally.together;
    }

    pub fn has_played(&self) -> bool {
        self.games > 0.0
    }

    pub fn score(&self) -> Estimate {
        if !self.has_played() {
            return Estimate::UNKNOWN;
        }
        let Earnings { paid, seats } = self.earnings;
        let share = (paid / self.games).min(1.0);
        let tosses =
            Tosses { share, count: self.games / self.games_per_toss(paid * (1.0 - share)) };
        let seats_per_game =
            seats.min(self.due_seats) / self.games..=seats.max(self.due_seats) / self.games;
        Estimate::new(paid / seats, tosses, seats_per_game)
    }

    /// `binomial` is the variance that its total would have, were games coin tosses.
    pub fn games_per_toss(&self, binomial: f64) -> f64 {
        self.inflation * self.spread.games_per_toss(binomial, self.together)
    }

    /// The same at one table, if that has games enough to tell.
    pub fn games_per_toss_at(&self, tally: &Tally, member: usize, binomial: f64) -> Option<f64> {
        let spread = tally.members[member].spread(self.earnings.mean());
        (spread.freedom() >= SELF_SUFFICIENT)
            .then(|| self.inflation * spread.games_per_toss(binomial, self.together))
    }
}
