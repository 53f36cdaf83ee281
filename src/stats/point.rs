//! From the tallies of one point's tables to its standings.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::agent_totals::{AgentTotals, agent_totals};
use super::curve::CurveTotals;
use super::interval::{
    ELO_PER_LOGIT, EffectiveBinomial, Estimate, Z95, elo_of, normal_cdf, score_of,
};
use super::rating::{Ratings, separate_groups};
use super::scale::ShareScale;
use super::summary::{Gap, PointSummary, Standing};
use super::tally::TableTally;
use super::variance::PayoffSum;

/// When the weaker of two agents has this many effective wins, their gap is close to normal.
const MIN_WINS_FOR_NORMAL: f64 = 30.0;

/// `names` are those of all agents, and `tallies` those of this point's tables. The agents that are
/// at none of the tables are left out.
pub fn summarize(names: &[String], anchor: Option<&str>, tallies: &[&TableTally]) -> PointSummary {
    let players = tallies[0].table.seating.players;
    let anchor = names.iter().position(|name| Some(name.as_str()) == anchor);
    let seated: BTreeSet<_> = tallies.iter().flat_map(|tally| &tally.table.agents).collect();
    // Only those who met a retired agent late won against it for free, so none of its tables counts.
    let retired: BTreeSet<_> = tallies.iter().flat_map(|tally| tally.retired()).collect();
    let counts =
        |tally: &&TableTally| !tally.table.agents.iter().any(|agent| retired.contains(agent));
    let counted = tallies.iter().copied().filter(counts).collect_vec();
    let scale = tallies[0].scale;
    let stats = PointStats::new(names, players, scale, &counted, anchor);
    let mut ranking = stats.ranking();
    ranking.retain(|agent| seated.contains(agent) && !retired.contains(agent));
    let mut standings = ranking.iter().map(|&agent| stats.standing(agent)).collect_vec();
    assign_ranks(&mut standings);
    if !retired.is_empty() {
        let all = PointStats::new(names, players, scale, tallies, None);
        let last = ranking.len() + 1;
        standings.extend(retired.iter().map(|&agent| as_retired(all.standing(agent), last)));
        ranking.extend(&retired);
    }
    let ranked = ranking.iter().filter(|&&agent| stats.agent_totals[agent].has_played());
    let head_to_head = if scale.range.is_shares() {
        shares_against(names.len(), &counted)
    } else {
        payoffs_beside(names.len(), scale, &counted)
    };
    let games: u64 = tallies.iter().map(|tally| tally.games).sum();
    let walkovers: u64 = tallies.iter().map(|tally| tally.walkovers).sum();
    let length: u64 = tallies.iter().map(|tally| tally.length).sum();
    let seat_wins: Vec<u64> =
        (0..players).map(|seat| tallies.iter().map(|tally| tally.seat_wins[seat]).sum()).collect();
    PointSummary {
        params: BTreeMap::new(),
        sitting_out: Vec::new(),
        is_anchor_unbounded: stats.ratings.as_ref().is_some_and(|fit| fit.is_anchor_unbounded),
        games,
        draws: tallies.iter().map(|tally| tally.draws).sum(),
        mean_length: if games == 0 {
            f64::NAN
        } else {
            length as f64 / (games - walkovers).max(1) as f64
        },
        seat_rates: seat_rates(&seat_wins, games, tallies[0].correlated_games),
        payoff_range: scale.range,
        seat_scores: seat_scores(players, scale, &counted),
        seat_wins,
        standings,
        head_to_head: ranking
            .iter()
            .map(|&row| ranking.iter().map(|&column| head_to_head[row][column]).collect())
            .collect(),
        gaps: ranked.tuple_windows().map(|(&ahead, &behind)| stats.gap(ahead, behind)).collect(),
        separate_groups: stats.separate_groups,
    }
}

/// Numbers the agents that have played. Those with the same results share a rank.
fn assign_ranks(standings: &mut [Standing]) {
    let mut rank = 1;
    let are_equal =
        |a: &Standing, b: &Standing| a.elo.total_cmp(&b.elo).is_eq() && a.score == b.score;
    for equals in standings.chunk_by_mut(are_equal) {
        for standing in equals.iter_mut().filter(|standing| standing.games > 0) {
            standing.rank = Some(rank);
        }
        rank += equals.len();
    }
}

/// A retired agent has no rating, since its games do not count.
fn as_retired(standing: Standing, rank: usize) -> Standing {
    let (elo, elo_low, elo_high) = (f64::NAN, f64::NAN, f64::NAN);
    Standing { retired: true, rank: Some(rank), elo, elo_low, elo_high, ..standing }
}

/// The statistics of every agent at one point, in the order of the config.
struct PointStats<'a> {
    names: &'a [String],
    players: usize,
    agent_totals: Vec<AgentTotals>,
    scores: Vec<Estimate>,
    scale: ShareScale,
    /// A general-sum game has no ratings, and nor have separate groups.
    ratings: Option<Ratings>,
    separate_groups: Vec<Vec<String>>,
    curves: CurveTotals,
}

impl<'a> PointStats<'a> {
    fn new(
        names: &'a [String],
        players: usize,
        scale: ShareScale,
        tallies: &[&TableTally],
        anchor: Option<usize>,
    ) -> Self {
        let agent_totals = agent_totals(names.len(), tallies);
        let mut curves = CurveTotals::new(tallies.first().map_or(1, |tally| tally.table.series));
        tallies.iter().flat_map(|tally| &tally.curves).for_each(|at_table| curves.merge(at_table));
        let mut scores = agent_totals.iter().map(|own| scale.estimate(own.score())).collect_vec();
        let has_constant_sum = scale.range.sum.is_some();
        // An agent that holds every seat gets the whole of a constant sum.
        if has_constant_sum && let [alone] = &mut scores[..] {
            *alone = Estimate::exactly(alone.mean);
        }
        let mut groups = separate_groups(&agent_totals, tallies);
        if groups.len() == 1 {
            groups.clear();
        }
        let anchor = anchor.filter(|&agent| agent_totals[agent].has_played());
        let named = |group: &Vec<usize>| group.iter().map(|&agent| names[agent].clone()).collect();
        Self {
            names,
            players,
            scores,
            curves,
            scale,
            ratings: (has_constant_sum && groups.is_empty())
                .then(|| Ratings::fit(&agent_totals, tallies, anchor)),
            separate_groups: groups.iter().map(named).collect(),
            agent_totals,
        }
    }

    /// The agents by rating, then by score, then as listed. Those that have not played come last.
    fn ranking(&self) -> Vec<usize> {
        let sort_key = |agent: usize| {
            let elo = self.ratings.as_ref().map(|ratings| round_off(ratings.elo[agent]));
            self.agent_totals[agent].has_played().then(|| (elo, self.scores[agent].mean))
        };
        let mut ranking: Vec<_> = (0..self.names.len()).collect();
        ranking.sort_by(|&a, &b| sort_key(b).partial_cmp(&sort_key(a)).unwrap_or(a.cmp(&b)));
        ranking
    }

    fn standing(&self, agent: usize) -> Standing {
        let counts = &self.agent_totals[agent].counts;
        let score = self.scores[agent];
        let (elo, margin) = match &self.ratings {
            Some(ratings) if self.agent_totals[agent].has_played() => {
                (ratings.elo[agent], Z95 * ratings.error(agent))
            }
            _ => (f64::NAN, f64::NAN),
        };
        Standing {
            name: self.names[agent].clone(),
            rank: None,
            retired: false,
            games: counts.games(),
            wins: counts.wins,
            draws: counts.draws,
            losses: counts.losses,
            forfeits: counts.forfeits,
            score: score.mean,
            score_low: score.low,
            score_high: score.high,
            elo: round_off(elo),
            elo_low: round_off(elo - margin),
            elo_high: round_off(elo + margin),
            learning_curve: self.curves.of(agent, self.scale),
            time_per_move: counts.clock.per_move(),
        }
    }

    fn gap(&self, ahead: usize, behind: usize) -> Gap {
        match &self.ratings {
            Some(ratings) => self.gap_in_elo(ratings, ahead, behind),
            None => self.gap_in_score(ahead, behind),
        }
    }

    /// Two agents' payoffs may be correlated in any way where they meet. Adding up their margins
    /// allows for the worst case.
    fn gap_in_score(&self, ahead: usize, behind: usize) -> Gap {
        let [higher, lower] = [ahead, behind].map(|agent| self.scores[agent]);
        let lead = higher.mean - lower.mean;
        let margin = (higher.mean - higher.low) + (lower.high - lower.mean);
        Gap {
            ahead: self.names[ahead].clone(),
            behind: self.names[behind].clone(),
            elo: f64::NAN,
            score: Some(lead),
            margin,
            los: round_off(normal_cdf(Z95 * lead / margin)),
            too_close: lead <= margin,
        }
    }

    fn gap_in_elo(&self, ratings: &Ratings, ahead: usize, behind: usize) -> Gap {
        let elo = ratings.elo[ahead] - ratings.elo[behind];
        let error = ratings.error_of_difference(ahead, behind);
        // This is the two-player match of independent games that would give the same gap and error.
        let share = score_of(elo);
        let logit_error = error / ELO_PER_LOGIT;
        let binomial = EffectiveBinomial {
            share,
            count: 1.0 / (logit_error * logit_error * share * (1.0 - share)),
        };

        let mut margin = Z95 * error;
        let mut standard_errors = elo / error;
        if binomial.count * (1.0 - share) < MIN_WINS_FOR_NORMAL {
            // The continuity correction would remove all of a small lead, so it may remove half at
            // most.
            standard_errors =
                binomial.z_score_above(0.5).max((share - 0.5) * binomial.count.sqrt());
            // When one agent wins nearly every game the interval is asymmetric, and the side that
            // matters is the one towards 0.
            if binomial.low() > 0.2 {
                margin = elo - elo_of(binomial.low());
            }
        } else if self.players == 2
            && self.agent_totals.iter().filter(|own| own.tables > 0).count() == 2
        {
            // A plain two-player match gets the interval of its score, as chess engine testers do.
            let score_margin = Z95 * binomial.standard_error();
            margin = (elo_of(share + score_margin) - elo_of(share - score_margin)) / 2.0;
            standard_errors = (share - 0.5) / binomial.standard_error();
        }
        Gap {
            ahead: self.names[ahead].clone(),
            behind: self.names[behind].clone(),
            elo: round_off(elo),
            score: None,
            margin: round_off(margin),
            los: round_off(normal_cdf(standard_errors)),
            too_close: standard_errors < Z95,
        }
    }
}

/// Drops the digits that are rounding noise, and the sign of zero.
fn round_off(elo: f64) -> f64 {
    (elo * 1e4).round() / 1e4 + 0.0
}

/// Each seat's win rate. Games that share an opening tend to be won from the same seat, so the
/// intervals assume that they always are.
fn seat_rates(wins: &[u64], games: u64, correlated_games: f64) -> Vec<Estimate> {
    if games == 0 {
        return Vec::new();
    }
    let games = games as f64;
    let rate = |share| {
        Estimate::new(
            share,
            EffectiveBinomial { share, count: games / correlated_games },
            1.0..=1.0,
        )
    };
    wins.iter().map(|&wins| rate(wins as f64 / games)).collect()
}

fn seat_scores(players: usize, scale: ShareScale, tallies: &[&TableTally]) -> Vec<Option<f64>> {
    if scale.range.is_shares() {
        return Vec::new();
    }
    let mut sums = vec![PayoffSum::default(); players];
    for tally in tallies {
        sums.iter_mut().zip(&tally.seat_payoffs).for_each(|(sum, &more)| sum.add(more));
    }
    mean_payoffs(&sums, scale)
}

/// Each agent's mean payoff at the tables that it shares with each other agent.
fn payoffs_beside(
    agents: usize,
    scale: ShareScale,
    tallies: &[&TableTally],
) -> Vec<Vec<Option<f64>>> {
    let mut sums = vec![vec![PayoffSum::default(); agents]; agents];
    for tally in tallies {
        for (member, &agent) in tally.members.iter().zip(&tally.table.agents) {
            for &other in tally.table.agents.iter().filter(|&&other| other != agent) {
                sums[agent][other].add(member.games.total);
            }
        }
    }
    sums.iter().map(|row| mean_payoffs(row, scale)).collect()
}

fn mean_payoffs(sums: &[PayoffSum], scale: ShareScale) -> Vec<Option<f64>> {
    sums.iter().map(|sum| (sum.seats > 0.0).then(|| scale.payoff(sum.mean()))).collect()
}

/// Each agent's share of what it and each other agent scored where they met.
fn shares_against(agents: usize, tallies: &[&TableTally]) -> Vec<Vec<Option<f64>>> {
    let mut points = vec![vec![0.0; agents]; agents];
    for tally in tallies {
        for allocation in tally.allocations() {
            for (member, &agent) in tally.table.agents.iter().enumerate() {
                for (rival, &other) in tally.table.agents.iter().enumerate() {
                    // Weighting by the rival's seats corrects for tables where one agent holds more
                    // seats.
                    points[agent][other] += allocation.paid[member] * allocation.held[rival];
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
