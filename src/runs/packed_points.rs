//! Stores what the points of a sweep share only once.
//!
//! The first point has every agent in full. At a later point an agent is `like` itself at an earlier
//! one, but for the `keys` whose values differ.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::play::plan::{Entrant, Point};
use crate::util::files::DAMAGED;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum PackedEntrant {
    Like {
        /// The index of the earlier point.
        like: usize,
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        keys: Map<String, Value>,
    },
    Whole(Arc<Entrant>),
}

pub(super) fn pack(points: &[Point]) -> Vec<Point<PackedEntrant>> {
    // Each agent's first point with the same files, and its first with the very same entrant.
    let mut by_files = BTreeMap::new();
    let mut by_address = BTreeMap::new();
    let mut pack_entrant = |index: usize, agent: usize, entrant: &Arc<Entrant>| {
        let like = *by_address.entry((agent, Arc::as_ptr(entrant))).or_insert_with(|| {
            let names = entrant.spec.as_object().map(|keys| Vec::from_iter(keys.keys()));
            let files = (
                &entrant.checksums,
                entrant.evaluation,
                &entrant.evidence,
                entrant.sits_out,
                names,
            );
            *by_files.entry((agent, serde_json::json!(files).to_string())).or_insert(index)
        });
        if like == index {
            return PackedEntrant::Whole(entrant.clone());
        }
        let earlier = &points[like].agents[agent].spec;
        let keys = entrant.spec.as_object().into_iter().flatten();
        let changed = keys.filter(|&(key, value)| earlier[key] != *value);
        PackedEntrant::Like {
            like,
            keys: changed.map(|(key, value)| (key.clone(), value.clone())).collect(),
        }
    };
    let pack_point = |(index, point): (usize, &Point)| {
        let agents = point.agents.iter().enumerate();
        point.with_agents(
            agents.map(|(agent, entrant)| pack_entrant(index, agent, entrant)).collect(),
        )
    };
    points.iter().enumerate().map(pack_point).collect()
}

pub(super) fn unpack(packed: &[Point<PackedEntrant>]) -> Result<Vec<Point>> {
    let mut points: Vec<Point> = Vec::new();
    let mut variants = BTreeMap::new();
    for point in packed {
        let mut agents = Vec::new();
        for (agent, entrant) in point.agents.iter().enumerate() {
            agents.push(match entrant {
                PackedEntrant::Whole(entrant) => entrant.clone(),
                PackedEntrant::Like { like, keys } => {
                    let earlier = points.get(*like).and_then(|point| point.agents.get(agent));
                    let earlier = earlier.context(DAMAGED)?;
                    let variant = variants.entry((agent, *like, serde_json::to_string(keys)?));
                    variant.or_insert_with(|| with_keys(earlier, keys)).clone()
                }
            });
        }
        points.push(point.with_agents(agents));
    }
    Ok(points)
}

fn with_keys(entrant: &Arc<Entrant>, keys: &Map<String, Value>) -> Arc<Entrant> {
    let mut entrant = entrant.clone();
    if !keys.is_empty()
        && let Some(spec) = Arc::make_mut(&mut entrant).spec.as_object_mut()
    {
        spec.extend(keys.clone());
    }
    entrant
}
