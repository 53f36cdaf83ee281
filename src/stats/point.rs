//! From the tallies of one point's tables to its standings.

use itertools::Itertools;

use super::interval::{Estimate, Z95, elo_of, normal_cdf};
use super::rating::Ratings;
use super::summary::{Gap, PointSummary, Repetition, Standing};
use super::tally::{Counts, Tally};
use crate::play::plan::Point;

/// `names` are those of all agents, and `tallies` those of this point's tables.
pub fn summarize(names: &[String], point: &Point, tallies: &[Tally]) -> PointSummary {
    let field = Field::new(names, point.players, tallies);
    let ranking = field.ranking();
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
        mean_length: length as f64 / games.max(1) as f64,
        seat_rates: seat_wins
            .iter()
            .map(|&wins| seat_rate(wins, games, tallies[0].dependent))
            .collect(),
        seat_wins,
        standings: ranking.iter().map(|&agent| field.standing(agent)).collect(),
        head_to_head: ranking
            .iter()
            .map(|&row| ranking.iter().map(|&column| shares[row][column]).collect())
            .collect(),
        gaps: ranking
            .iter()
            .tuple_windows()
            .map(|(&ahead, &behind)| field.gap(ahead, behind))
            .collect(),
        repetitions: tallies.iter().filter_map(|tally| repetition(names, tally)).collect(),
    }
}

/// What is known of every agent, by its place in the config.
struct Field<'a> {
    names: &'a [String],
    players: usize,
    counts: Vec<Counts>,
    scores: Vec<Estimate>,
    ratings: Ratings,
}

impl<'a> Field<'a> {
    fn new(names: &'a [String], players: usize, tallies: &[Tally]) -> Self {
        let mut counts = vec![Counts::default(); names.len()];
        for tally in tallies {
            for (&agent, at_table) in tally.table.agents.iter().zip(&tally.members) {
                counts[agent].add(at_table);
            }
        }
        let scores = scores(&counts, tallies);
        Self { names, players, counts, scores, ratings: Ratings::fit(names.len(), tallies) }
    }

    /// By rating, then by score, then as listed.
    fn ranking(&self) -> Vec<usize> {
        let merit = |agent: usize| (tidy(self.ratings.elo[agent]), self.scores[agent].mean);
        let mut ranking: Vec<_> = (0..self.names.len()).collect();
        ranking.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).unwrap_or(a.cmp(&b)));
        ranking
    }

    fn standing(&self, agent: usize) -> Standing {
        let counts = &self.counts[agent];
        let score = self.scores[agent];
        let elo = self.ratings.elo[agent];
        let margin = Z95 * self.ratings.error(agent);
        Standing {
            name: self.names[agent].clone(),
            games: counts.games(),
            wins: counts.wins,
            draws: counts.draws,
            losses: counts.losses,
            forfeits: counts.forfeits,
            score: score.mean,
            score_low: score.low(),
            score_high: score.high(),
            elo: tidy(elo),
            elo_low: tidy(elo - margin),
            elo_high: tidy(elo + margin),
            time_per_move: counts.clock.per_move(),
        }
    }

    fn gap(&self, ahead: usize, behind: usize) -> Gap {
        let elo = self.ratings.elo[ahead] - self.ratings.elo[behind];
        let score = self.scores[ahead];
        let is_duel = self.names.len() == 2 && self.players == 2;
        let margin;
        let standard_errors;
        if is_duel && score.low() > 0.0 && score.high() < 1.0 {
            // A plain duel gets the interval of its score, as chess testers quote it.
            margin = (elo_of(score.high()) - elo_of(score.low())) / 2.0;
            standard_errors = (score.mean - 0.5) / score.error;
        } else {
            let error = self.ratings.error_of_difference(ahead, behind);
            margin = Z95 * error;
            standard_errors = elo / error;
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

fn scores(counts: &[Counts], tallies: &[Tally]) -> Vec<Estimate> {
    let mut totals = vec![0.0; counts.len()];
    for tally in tallies {
        let deals = tally.deals();
        for (member, &agent) in tally.table.agents.iter().enumerate() {
            totals[agent] += deals.iter().map(|deal| deal.paid[member]).sum::<f64>();
        }
    }
    let mean = |agent: usize| totals[agent] / counts[agent].games().max(1) as f64;

    let mut variances = vec![0.0; counts.len()];
    for tally in tallies {
        let agents = &tally.table.agents;
        let deals = tally.deals();
        let covariance =
            tally.covariance(|deal, member| deals[deal].held[member] * mean(agents[member]));
        for (member, &agent) in agents.iter().enumerate() {
            variances[agent] += covariance[(member, member)];
        }
    }
    let dependent = tallies[0].dependent;
    (0..counts.len())
        .map(|agent| {
            Estimate::new(totals[agent], counts[agent].games() as f64, variances[agent], dependent)
        })
        .collect()
}

/// Games that share an opening tend to be won from the same seat, so this assumes the worst.
fn seat_rate(wins: u64, games: u64, dependent: f64) -> Estimate {
    let wins = wins as f64;
    let games = games as f64;
    Estimate::new(wins, games, dependent * wins * (1.0 - wins / games), dependent)
}

fn repetition(names: &[String], tally: &Tally) -> Option<Repetition> {
    let (distinct, games) = tally.repetition()?;
    let agents = tally.table.agents.iter().map(|&agent| names[agent].clone()).collect();
    Some(Repetition { agents, distinct, games })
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
