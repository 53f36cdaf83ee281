//! From the tallies of one point's tables to its standings.

use itertools::Itertools;

use super::curve::Curves;
use super::field::{Career, careers};
use super::interval::{ELO_PER_LOGIT, Estimate, Tosses, Z95, elo_of, normal_cdf, score_of};
use super::openings::Openings;
use super::rating::Ratings;
use super::summary::{Gap, PointSummary, Standing};
use super::tally::Tally;
use crate::play::plan::Point;

/// When the weaker of two has won this many tosses, the normal curve fits their gap.
const MANY_UPSETS: f64 = 30.0;

/// `names` are those of all agents, and `tallies` those of this point's tables.
pub fn summarize(
    names: &[String],
    point: &Point,
    tallies: &[Tally],
    openings: &Openings,
    curves: &Curves,
) -> PointSummary {
    let field = Field::new(names, point.players, tallies, openings);
    let ranking = field.ranking();
    let ranked = ranking.iter().filter(|&&agent| field.careers[agent].has_played());
    let shares = head_to_head(names.len(), tallies);
    let games: u64 = tallies.iter().map(|tally| tally.games).sum();
    let length: u64 = tallies.iter().map(|tally| tally.length).sum();
    let seat_wins: Vec<u64> = (0..point.players)
        .map(|seat| tallies.iter().map(|tally| tally.seat_wins[seat]).sum())
        .collect();
    PointSummary {
        params: point.params.iter().cloned().collect(),
        games,
        draws: games.saturating_sub(seat_wins.iter().sum()),
        mean_length: length as f64 / games as f64,
        seat_rates: seat_rates(&seat_wins, games, tallies[0].together),
        seat_wins,
        standings: ranking.iter().map(|&agent| field.standing(agent, curves)).collect(),
        head_to_head: ranking
            .iter()
            .map(|&row| ranking.iter().map(|&column| shares[row][column]).collect())
            .collect(),
        gaps: ranked.tuple_windows().map(|(&ahead, &behind)| field.gap(ahead, behind)).collect(),
    }
}

/// What is known of every agent, by its place in the config.
struct Field<'a> {
    names: &'a [String],
    players: usize,
    careers: Vec<Career>,
    scores: Vec<Estimate>,
    ratings: Ratings,
}

impl<'a> Field<'a> {
    fn new(names: &'a [String], players: usize, tallies: &[Tally], openings: &Openings) -> Self {
        let careers = careers(names.len(), tallies, openings);
        let mut scores = careers.iter().map(Career::score).collect_vec();
        // An agent that holds every seat gets the whole of every game.
        if let [alone] = &mut scores[..] {
            *alone = Estimate::exactly(alone.mean);
        }
        Self { names, players, scores, ratings: Ratings::fit(&careers, tallies), careers }
    }

    /// By rating, then by score, then as listed. Those who have not played come last.
    fn ranking(&self) -> Vec<usize> {
        let merit = |agent: usize| {
            self.careers[agent]
                .has_played()
                .then(|| (tidy(self.ratings.elo[agent]), self.scores[agent].mean))
        };
        let mut ranking: Vec<_> = (0..self.names.len()).collect();
        ranking.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).unwrap_or(a.cmp(&b)));
        ranking
    }

    fn standing(&self, agent: usize, curves: &Curves) -> Standing {
        let counts = &self.careers[agent].counts;
        let score = self.scores[agent];
        let elo = if self.careers[agent].has_played() { self.ratings.elo[agent] } else { f64::NAN };
        let margin = Z95 * self.ratings.error(agent);
        Standing {
            name: self.names[agent].clone(),
            games: counts.games(),
            wins: counts.wins,
            draws: counts.draws,
            losses: counts.losses,
            forfeits: counts.forfeits,
            score: score.mean,
            score_low: score.low,
            score_high: score.high,
            elo: tidy(elo),
            elo_low: tidy(elo - margin),
            elo_high: tidy(elo + margin),
            learning_curve: curves.of(agent),
            time_per_move: counts.clock.per_move(),
        }
    }

    fn gap(&self, ahead: usize, behind: usize) -> Gap {
        let elo = self.ratings.elo[ahead] - self.ratings.elo[behind];
        let error = self.ratings.error_of_difference(ahead, behind);
        // The duel of coin tosses that would give this gap and this error.
        let share = score_of(elo);
        let logit_error = error / ELO_PER_LOGIT;
        let duel =
            Tosses { share, count: 1.0 / (logit_error * logit_error * share * (1.0 - share)) };

        let mut margin = Z95 * error;
        let mut standard_errors = elo / error;
        if duel.count * (1.0 - share) < MANY_UPSETS {
            // Allowing for whole counts would take all of a small lead, so it may take half at most.
            standard_errors = duel.lead_over(0.5).max((share - 0.5) * duel.count.sqrt());
            // Near a clean sweep the interval is lopsided, and the side that matters is towards 0.
            if duel.low() > 0.2 {
                margin = elo - elo_of(duel.low());
            }
        } else if self.names.len() == 2 && self.players == 2 {
            // A plain duel gets the interval of its score, as chess testers quote it.
            let reach = Z95 * duel.standard_error();
            margin = (elo_of(share + reach) - elo_of(share - reach)) / 2.0;
            standard_errors = (share - 0.5) / duel.standard_error();
        }
        Gap {
            ahead: self.names[ahead].clone(),
            behind: self.names[behind].clone(),
            elo: tidy(elo),
            margin: tidy(margin),
            los: tidy(normal_cdf(standard_errors)),
            too_close: standard_errors < Z95,
        }
    }
}

/// Drops the digits that are rounding noise, and the sign of zero.
fn tidy(elo: f64) -> f64 {
    (elo * 1e4).round() / 1e4 + 0.0
}

/// Games that share an opening tend to be won from the same seat, so this assumes the worst.
fn seat_rates(wins: &[u64], games: u64, together: f64) -> Vec<Estimate> {
    if games == 0 {
        return Vec::new();
    }
    let games = games as f64;
    let rate = |share| Estimate::new(share, Tosses { share, count: games / together }, 1.0..=1.0);
    wins.iter().map(|&wins| rate(wins as f64 / games)).collect()
}

fn head_to_head(agents: usize, tallies: &[Tally]) -> Vec<Vec<Option<f64>>> {
    let mut points = vec![vec![0.0; agents]; agents];
    for tally in tallies {
        for deal in tally.deals() {
            for (member, &agent) in tally.table.agents.iter().enumerate() {
                for (rival, &other) in tally.table.agents.iter().enumerate() {
                    // Weighing by the rival's seats evens out tables where one holds more of them.
                    points[agent][other] += deal.paid[member] * deal.held[rival];
                }
            }
        }
    }
    let share = |a: usize, b: usize| {
        let both: f64 = points[a][b] + points[b][a];
        (a != b && both > 0.0).then(|| points[a][b] / both)
    };
    (0..agents).map(|a| (0..agents).map(|b| share(a, b)).collect()).collect()
}
