//! The size that a run had before it was extended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::play::plan::{Plan, Point};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub agents: Vec<String>,
    pub games: u64,
    /// The identities of the points, in the order of that time. A folder that stores none had today's.
    #[serde(default)]
    pub points: Vec<String>,
    /// The value of `match.tables`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tables: Option<usize>,
    /// For each number of seats, how many tables the sample had.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sample_sizes: BTreeMap<usize, usize>,
}

impl Stage {
    pub fn of(plan: &Plan) -> Self {
        Self {
            agents: plan.agents.clone(),
            games: plan.settings.games,
            points: plan.points.iter().map(Point::identity).collect(),
            tables: plan.settings.tables,
            sample_sizes: plan
                .samples
                .iter()
                .map(|(&seats, tables)| (seats, tables.len()))
                .collect(),
        }
    }

    /// The places that its points have in `plan`.
    pub fn points_in(&self, plan: &Plan) -> Vec<usize> {
        let places: BTreeMap<_, _> = plan.points.iter().map(Point::identity).zip(0..).collect();
        self.points.iter().filter_map(|identity| places.get(identity).copied()).collect()
    }
}
