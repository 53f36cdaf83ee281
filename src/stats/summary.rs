//! What a run found. It serializes as the summary JSON, which holds no timing.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::interval::{Estimate, Z95, elo_of, normal_cdf};
use super::rating::Ratings;
use super::sprt::SprtReport;
use super::tally::{Counts, Tally};
use crate::play::plan::{Plan, Point};

pub const FORMAT: u32 = 1;

/// The results of a run, which serialize as `tournoi run --json` prints them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub(crate) format: u32,
    /// The seed that reproduces the run.
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unplayed: Option<u64>,
    /// One for each combination of swept values; one in all if there is no sweep.
    pub points: Vec<PointSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sprt: Option<SprtReport>,
}

/// The results at one point of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PointSummary {
    /// The swept keys and their values here.
    pub params: BTreeMap<String, serde_json::Value>,
    /// The games played.
    pub games: u64,
    /// The games that nobody won.
    pub draws: u64,
    /// In the game's own unit, such as rounds or turns.
    pub mean_length: f64,
    /// The games won from each seat.
    pub seat_wins: Vec<u64>,
    /// The agents, strongest first.
    pub standings: Vec<Standing>,
    /// The row's share of what it and the column scored where they met, in standings order.
    pub(crate) head_to_head: Vec<Vec<Option<f64>>>,
    /// Between each agent and the next.
    pub(crate) gaps: Vec<Gap>,
    #[serde(skip)]
    pub(crate) seat_rates: Vec<[f64; 3]>,
    #[serde(skip)]
    pub(crate) repetitions: Vec<Repetition>,
}

/// One agent's results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name in the config.
    pub name: String,
    /// The seats that it held.
    pub games: u64,
    /// The seats that were paid 1.
    pub wins: u64,
    /// The seats that were paid a share.
    pub draws: u64,
    /// The seats that were paid nothing, forfeits included.
    pub losses: u64,
    /// The games that it lost by failing to move.
    pub forfeits: u64,
    /// Its mean payoff.
    pub score: f64,
    /// The bottom of the score's 95% interval.
    pub score_low: f64,
    /// The top of the score's 95% interval.
    pub score_high: f64,
    /// Its rating, where the mean of all agents is 0.
    pub elo: f64,
    /// The bottom of the rating's 95% interval.
    pub elo_low: f64,
    /// The top of the rating's 95% interval.
    pub elo_high: f64,
    #[serde(skip)]
    pub(crate) time_per_move: Option<Duration>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Gap {
    pub ahead: String,
    pub behind: String,
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
    /// The likelihood that `ahead` really is the stronger.
    pub los: f64,
    pub too_close: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Repetition {
    pub agents: Vec<String>,
    pub distinct: u64,
    pub games: u64,
}

/// Drops the digits that are rounding noise, and the sign of zero.
fn tidy(elo: f64) -> f64 {
    (elo * 1e4).round() / 1e4 + 0.0
}

impl PointSummary {
    pub(super) fn new(plan: &Plan, point: &Point, tallies: &[Tally]) -> Self {
        let agents = plan.agents.len();
        let (counts, scores) = scores(agents, tallies);
        let ratings = Ratings::fit(agents, tallies);
        let key = |agent: usize| (tidy(ratings.elo[agent]), scores[agent].mean);
        let ranking = (0..agents)
            .sorted_by(|&a, &b| key(b).partial_cmp(&key(a)).unwrap_or(a.cmp(&b)))
            .collect_vec();

        let standing = |&agent: &usize| {
            let (counts, score, elo) = (&counts[agent], scores[agent], ratings.elo[agent]);
            Standing {
                name: plan.agents[agent].clone(),
                games: counts.games(),
                wins: counts.wins,
                draws: counts.draws,
                losses: counts.losses,
                forfeits: counts.forfeits,
                score: score.mean,
                score_low: score.low(),
                score_high: score.high(),
                elo: tidy(elo),
                elo_low: tidy(elo - Z95 * ratings.error(agent)),
                elo_high: tidy(elo + Z95 * ratings.error(agent)),
                time_per_move: counts.clock.per_move(),
            }
        };
        let gap = |(&a, &b): (&usize, &usize)| {
            let (elo, score) = (ratings.elo[a] - ratings.elo[b], scores[a]);
            // A plain duel gets the interval of its score, as chess testers quote it.
            let (margin, z) =
                if (agents, point.players) == (2, 2) && score.low() > 0.0 && score.high() < 1.0 {
                    (
                        (elo_of(score.high()) - elo_of(score.low())) / 2.0,
                        (score.mean - 0.5) / score.error,
                    )
                } else {
                    let error = ratings.error_of_difference(a, b);
                    (Z95 * error, elo / error)
                };
            let (ahead, behind) = (plan.agents[a].clone(), plan.agents[b].clone());
            Gap {
                ahead,
                behind,
                elo: tidy(elo),
                margin: tidy(margin),
                los: tidy(normal_cdf(z)),
                too_close: z < Z95,
            }
        };
        let repetition = |tally: &Tally| {
            let (distinct, games) = tally.repetition()?;
            let agents =
                tally.table.agents.iter().map(|&agent| plan.agents[agent].clone()).collect();
            Some(Repetition { agents, distinct, games })
        };

        let games: u64 = tallies.iter().map(|tally| tally.games).sum();
        let wins_from = |seat: usize| tallies.iter().map(|tally| tally.seat_wins[seat]).sum();
        let seat_wins: Vec<u64> = (0..point.players).map(wins_from).collect();
        let rate = |&wins: &u64| {
            let (wins, games, dependent) = (wins as f64, games as f64, tallies[0].dependent);
            // Games that share an opening tend to be won from the same seat; assume the worst.
            let rate =
                Estimate::new(wins, games, dependent * wins * (1.0 - wins / games), dependent);
            [rate.mean, rate.low(), rate.high()]
        };
        let shares = head_to_head(agents, tallies);
        Self {
            params: point.params.iter().cloned().collect(),
            games,
            draws: games.saturating_sub(seat_wins.iter().sum()),
            mean_length: tallies.iter().map(|tally| tally.length).sum::<u64>() as f64
                / games.max(1) as f64,
            seat_rates: seat_wins.iter().map(rate).collect(),
            seat_wins,
            standings: ranking.iter().map(standing).collect(),
            head_to_head: ranking
                .iter()
                .map(|&a| ranking.iter().map(|&b| shares[a][b]).collect())
                .collect(),
            gaps: ranking.iter().tuple_windows().map(gap).collect(),
            repetitions: tallies.iter().filter_map(repetition).collect(),
        }
    }
}

fn scores(agents: usize, tallies: &[Tally]) -> (Vec<Counts>, Vec<Estimate>) {
    let (mut counts, mut totals) = (vec![Counts::default(); agents], vec![0.0; agents]);
    for tally in tallies {
        let deals = tally.deals();
        for (member, &agent) in tally.table.agents.iter().enumerate() {
            counts[agent].add(&tally.members[member]);
            totals[agent] += deals.iter().map(|(_, paid)| paid[member]).sum::<f64>();
        }
    }
    let mean = |agent: usize| totals[agent] / counts[agent].games().max(1) as f64;
    let mut variances = vec![0.0; agents];
    for tally in tallies {
        let (members, deals) = (&tally.table.agents, tally.deals());
        let covariance =
            tally.covariance(|deal, member| deals[deal].0[member] * mean(members[member]));
        members
            .iter()
            .zip(&covariance.diagonal())
            .for_each(|(&agent, variance)| variances[agent] += variance);
    }
    let estimate = |agent: usize| {
        Estimate::new(
            totals[agent],
            counts[agent].games() as f64,
            variances[agent],
            tallies[0].dependent,
        )
    };
    let estimates = (0..agents).map(estimate).collect();
    (counts, estimates)
}

fn head_to_head(agents: usize, tallies: &[Tally]) -> Vec<Vec<Option<f64>>> {
    let mut points = vec![vec![0.0; agents]; agents];
    for tally in tallies {
        let members = tally.table.agents.iter().enumerate();
        for (held, paid) in tally.deals() {
            // Weighing by the rival's seats evens out tables where one holds more of them.
            for ((member, &a), (rival, &b)) in members.clone().cartesian_product(members.clone()) {
                points[a][b] += paid[member] * held[rival];
            }
        }
    }
    let share = |a: usize, b: usize| {
        let both: f64 = points[a][b] + points[b][a];
        (a != b && both > 0.0).then(|| points[a][b] / both)
    };
    (0..agents).map(|a| (0..agents).map(|b| share(a, b)).collect()).collect()
}
