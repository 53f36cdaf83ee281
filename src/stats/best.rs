//! The point of a sweep at which an agent did best.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::summary::{PointSummary, Standing};
use crate::play::plan::owner;

/// The swept values of one agent's keys with which it scored most, over all those of other keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BestPoint {
    /// The agent's name in the config.
    pub agent: String,
    /// The agent's swept keys, with their best values.
    pub params: BTreeMap<String, Value>,
    /// The mean score with these values. As the best of several, it is likely to be too high.
    pub score: f64,
    /// Whether the games cannot tell these values from the next best.
    pub too_close: bool,
}

/// One combination of an agent's swept values, and the agent's mean score with it.
struct ScoredParams {
    params: BTreeMap<String, Value>,
    score: f64,
    /// Half the width of the score's 95% interval.
    margin: f64,
}

pub fn find(agents: &[String], points: &[PointSummary]) -> Vec<BestPoint> {
    // An agent that holds every seat scores the same anywhere.
    if agents.len() <= 1 {
        return Vec::new();
    }
    agents.iter().filter_map(|agent| best_point(agent, agents, points)).collect()
}

fn best_point(agent: &String, agents: &[String], points: &[PointSummary]) -> Option<BestPoint> {
    let mut candidates = candidates(agent, agents, points)?;
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (best, next) = candidates.into_iter().next_tuple()?;
    let too_close = best.score - next.score < libm::hypot(best.margin, next.margin);
    Some(BestPoint { agent: agent.clone(), params: best.params, score: best.score, too_close })
}

/// Each combination of the agent's swept values, or `None` until it has played at every point.
fn candidates(
    agent: &String,
    agents: &[String],
    points: &[PointSummary],
) -> Option<Vec<ScoredParams>> {
    let keys = points[0]
        .params
        .keys()
        .filter(|key| owner(key, agents).is_some_and(|(owner, _)| agents[owner] == *agent))
        .collect_vec();
    if keys.is_empty() {
        return None;
    }
    let mut groups: BTreeMap<String, (BTreeMap<String, Value>, Vec<&Standing>)> = BTreeMap::new();
    for point in points {
        let standing = point.standing(agent).filter(|standing| standing.games > 0)?;
        let params: BTreeMap<_, _> =
            keys.iter().map(|&key| (key.clone(), point.params[key].clone())).collect();
        groups.entry(params.values().join(",")).or_insert((params, Vec::new())).1.push(standing);
    }
    Some(
        groups
            .into_values()
            .map(|(params, standings)| ScoredParams::new(params, &standings))
            .collect(),
    )
}

impl ScoredParams {
    fn new(params: BTreeMap<String, Value>, standings: &[&Standing]) -> Self {
        let count = standings.len() as f64;
        let squares = standings.iter().map(|own| ((own.score_high - own.score_low) / 2.0).powi(2));
        Self {
            params,
            score: standings.iter().map(|own| own.score).sum::<f64>() / count,
            margin: squares.sum::<f64>().sqrt() / count,
        }
    }
}
