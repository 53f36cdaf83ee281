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
    /// Its name in the config.
    pub agent: String,
    /// Its swept keys, with their best values.
    pub params: BTreeMap<String, Value>,
    /// Its mean score with them. Being the best of several, it is likely to flatter them.
    pub score: f64,
    /// Whether the games cannot tell these values from the next best.
    pub too_close: bool,
}

struct Contender {
    params: BTreeMap<String, Value>,
    score: f64,
    /// How far its 95% interval reaches on each side.
    margin: f64,
}

pub fn find(agents: &[String], points: &[PointSummary]) -> Vec<BestPoint> {
    let best_of = |agent: &String| {
        let mut contenders = contenders(agent, agents, points)?;
        contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (best, next) = contenders.into_iter().next_tuple()?;
        let too_close = best.score - next.score < libm::hypot(best.margin, next.margin);
        Some(BestPoint { agent: agent.clone(), params: best.params, score: best.score, too_close })
    };
    // An agent that holds every seat scores the same anywhere.
    agents.iter().filter(|_| agents.len() > 1).filter_map(best_of).collect()
}

/// `None` until the agent has played at every point.
fn contenders(
    agent: &String,
    agents: &[String],
    points: &[PointSummary],
) -> Option<Vec<Contender>> {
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
            .map(|(params, standings)| Contender::new(params, &standings))
            .collect(),
    )
}

impl Contender {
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
