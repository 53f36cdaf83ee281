//! What a run found. It serializes as the summary JSON, which holds no timing.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};

use super::best::BestPoint;
use super::curve::CurveStep;
use super::interval::Estimate;
use super::sprt::SprtReport;
use crate::core::payoffs::PayoffRange;
use crate::play::plan::{Format, Plan, Point, show_spec, show_value};
use crate::play::schedule::ScheduledTable;

pub const FORMAT: u32 = 1;

/// The results of a run.
///
/// It serializes as `tournoi run --json` prints it, and displays as `tournoi run` does. The JSON
/// does not name the game, so a summary that was deserialized prints a shorter headline.
///
/// ```
/// let config = "seed = 1\ngame.type = 'bobail'\nagents = [{ type = 'tree' }, { type = 'random' }]";
/// let summary = tournoi::Tournament::from_toml(config)?.run()?;
/// let gap = &summary.points[0].gaps[0];
/// assert!(gap.ahead == "tree" && !gap.too_close);
///
/// let copy: tournoi::Summary = serde_json::from_str(&serde_json::to_string(&summary)?)?;
/// assert!(copy.to_string().contains("tree is stronger than random"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub(crate) format: u32,
    /// The seed that reproduces the run.
    pub seed: u64,
    /// The agent whose Elo is 0, if the config names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
    /// The games that remain, as in a shard or a run that was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unplayed: Option<u64>,
    /// The results for each combination of swept values. Without a sweep there is one.
    pub points: Vec<PointSummary>,
    /// For each agent whose keys are swept, where it did best.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub best_points: Vec<BestPoint>,
    /// The state of the sequential test, if the run has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtReport>,
    /// Reasons to trust the figures less, each as a sentence.
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) background: Option<RunDescription>,
}

/// What a printed summary says of the run, beyond the JSON.
#[derive(Clone, Debug)]
pub(crate) struct RunDescription {
    /// The game as the command line writes it, without the swept keys. A sweep may have several.
    pub game: String,
    pub format: Format,
    /// The agents' names. They and the swept keys are in the config's order.
    pub agents: Vec<String>,
    pub swept_keys: Vec<String>,
}

impl RunDescription {
    pub fn of(plan: &Plan) -> Self {
        let first = &plan.points[0];
        let swept_keys: Vec<_> = first.params.iter().map(|(key, _)| key.clone()).collect();
        let name = |point: &Point| {
            let mut game = point.game.clone();
            for key in swept_keys.iter().filter_map(|key| key.strip_prefix("game.")) {
                remove_key(&mut game, key);
            }
            show_spec(&game)
        };
        let games = plan.points.iter().unique_by(|point| show_value(&point.game["type"]));
        Self {
            game: games.map(name).join(" and "),
            format: plan.settings.format,
            agents: plan.agents.clone(),
            swept_keys,
        }
    }
}

/// Removes a key other than `type`. The dots of one such as `params.sticks` lead into inner tables.
fn remove_key(table: &mut serde_json::Value, key: &str) {
    if let Some((outer, rest)) = key.split_once('.')
        && let Some(inner) = table.get_mut(outer)
    {
        remove_key(inner, rest);
    } else if let Some(keys) = table.as_object_mut().filter(|_| key != "type") {
        keys.remove(key);
    }
}

/// The results at one point of a sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointSummary {
    /// The swept keys and their values here.
    pub params: BTreeMap<String, serde_json::Value>,
    /// The games played.
    pub games: u64,
    /// The games that nobody won.
    pub draws: u64,
    /// A game's mean length in its own unit, such as rounds or turns; NaN until one has been
    /// played.
    #[serde(deserialize_with = "or_nan")]
    pub mean_length: f64,
    /// The units of the scores. The JSON leaves shares out.
    #[serde(default, skip_serializing_if = "PayoffRange::is_shares")]
    pub payoff_range: PayoffRange,
    /// The mean payoff of each seat, if payoffs are in the game's own units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seat_scores: Vec<Option<f64>>,
    /// The games won from each seat.
    pub seat_wins: Vec<u64>,
    /// The agents, strongest first, then any that have not played, and last any that were retired.
    pub standings: Vec<Standing>,
    /// The agents that cannot play here, and so are not in the standings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sitting_out: Vec<String>,
    /// The row's share of what it and the column scored where they met, in standings order. In a
    /// game's own units, it is the row's mean payoff there.
    #[doc(alias = "crosstable")]
    pub head_to_head: Vec<Vec<Option<f64>>>,
    /// The gap between each agent that has played and the next.
    pub gaps: Vec<Gap>,
    #[serde(skip)]
    pub(crate) seat_rates: Vec<Estimate>,
    /// The names in each group, if no table links some groups of agents.
    #[serde(skip)]
    pub(crate) separate_groups: Vec<Vec<String>>,
    #[serde(skip)]
    pub(crate) is_anchor_unbounded: bool,
}

impl Summary {
    /// The units of the scores at all points.
    pub(crate) fn payoff_range(&self) -> PayoffRange {
        PayoffRange::covering(self.points.iter().map(|point| point.payoff_range))
    }
}

impl PointSummary {
    pub(crate) fn is_rated(&self) -> bool {
        self.payoff_range.sum.is_some() && self.separate_groups.is_empty()
    }

    /// The results of the agent with this name.
    pub fn standing(&self, name: &str) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.name == name)
    }

    pub(crate) fn is_retired(&self, name: &str) -> bool {
        // This is asked for every table, and the few retired agents stand last.
        let mut retired = self.standings.iter().rev().take_while(|standing| standing.retired);
        retired.any(|standing| standing.name == name)
    }

    /// Whether a table's games count for those of its agents that have not retired.
    pub(crate) fn counts(&self, table: &ScheduledTable, names: &[String]) -> bool {
        !table.agents.iter().any(|&agent| self.is_retired(&names[agent]))
    }
}

/// One agent's results. Until it has played, its scores and ratings are NaN, and `null` in JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias("Bradley-Terry", "rating", "confidence interval"))]
pub struct Standing {
    /// The agent's name in the config.
    pub name: String,
    /// The agent's rank from 1, once it has played. Agents with the same results share one.
    #[serde(default)]
    pub rank: Option<usize>,
    /// Whether the agent was [retired](crate::Slot::retire_after). It then has the last rank and no
    /// rating, and its tables are left out of the other agents' figures.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
    /// The number of seats that the agent held. A general-sum game that a rival forfeited does not
    /// count.
    pub games: u64,
    /// The seats that won.
    pub wins: u64,
    /// The seats that were paid a share, or else as much as any, in a game that nobody won.
    pub draws: u64,
    /// The other seats, forfeits included.
    pub losses: u64,
    /// The games that the agent lost by failing to move.
    pub forfeits: u64,
    /// The agent's mean payoff, in the game's units.
    #[serde(deserialize_with = "or_nan")]
    pub score: f64,
    /// The bottom of the score's 95% interval.
    #[serde(deserialize_with = "or_nan")]
    pub score_low: f64,
    /// The top of the score's 95% interval.
    #[serde(deserialize_with = "or_nan")]
    pub score_high: f64,
    /// The agent's rating. The anchor's is 0, or else the mean of all is, leaving out any that won
    /// nothing or everything. A general-sum game has no ratings.
    #[serde(deserialize_with = "or_nan")]
    pub elo: f64,
    /// The bottom of the rating's 95% interval.
    #[serde(deserialize_with = "or_nan")]
    pub elo_low: f64,
    /// The top of the rating's 95% interval.
    #[serde(deserialize_with = "or_nan")]
    pub elo_high: f64,
    /// The agent's score by place in the series, if `match.series` is above 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning_curve: Vec<CurveStep>,
    /// The agent's mean time for a move, in games that were just played. It is neither stored nor
    /// in the JSON, since it varies.
    #[serde(skip)]
    pub time_per_move: Option<Duration>,
}

/// The difference between two neighbours in the standings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "Elo difference")]
pub struct Gap {
    /// The agent with the higher rank.
    pub ahead: String,
    /// The next agent in the standings.
    pub behind: String,
    /// The difference of their ratings, which is NaN in a general-sum game.
    #[serde(deserialize_with = "or_nan")]
    pub elo: f64,
    /// The difference of their mean payoffs, which takes its place there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// How far the difference's 95% interval reaches on each side. When one agent wins nearly every
    /// game, this is the side towards 0.
    pub margin: f64,
    /// The likelihood that `ahead` really is the stronger.
    #[doc(alias = "likelihood of superiority")]
    pub los: f64,
    /// Whether the games cannot tell the two agents apart.
    pub too_close: bool,
}

/// JSON has `null` for what is not a number.
fn or_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::NAN))
}

/// An agent's name with a point's swept values, if there are any.
pub(crate) fn at_point(name: &str, params: &BTreeMap<String, serde_json::Value>) -> String {
    if params.is_empty() { name.into() } else { format!("{name} at {}", label(params)) }
}

/// A point's swept values, as in `game.players = 3`.
pub(crate) fn label(params: &BTreeMap<String, serde_json::Value>) -> String {
    params.iter().map(|(key, value)| format!("{key} = {}", show_value(value))).join(", ")
}
