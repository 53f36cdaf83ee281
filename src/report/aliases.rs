//! Calls hand-ins by their ranks, so that one student's page does not give away another's result.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use super::review::Review;
use crate::play::plan::{Plan, owner};
use crate::stats::Summary;

/// For the name of each hand-in, what others see in its place.
#[derive(Clone, Default)]
pub(crate) struct Aliases(BTreeMap<String, String>);

impl Aliases {
    /// The ranks are those of the first point.
    pub fn of(plan: &Plan, summary: &Summary) -> Self {
        let hand_ins = plan.agents.iter().filter(|&name| plan.hand_ins.contains_key(name));
        let rank_of = |name: &&String| summary.points[0].standing(name)?.rank;
        let mut aliases = BTreeMap::new();
        for (rank, tied) in hand_ins.into_group_map_by(rank_of) {
            let title = rank.map_or("unranked".into(), |rank| format!("rank {rank}"));
            for (place, &name) in (1..).zip(&tied) {
                let alias =
                    if tied.len() > 1 { format!("{title} ({place})") } else { title.clone() };
                aliases.insert(name.clone(), alias);
            }
        }
        Self(aliases)
    }

    /// The aliases for the page of this agent, which keeps its own name.
    pub fn seen_by(&self, agent: &str) -> Self {
        let mut aliases = self.clone();
        aliases.0.remove(agent);
        aliases
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply_to_plan(&self, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        plan.agents = plan.agents.iter().map(|name| self.name(name)).collect();
        for point in &mut plan.points {
            point.params = point.params.iter().map(|(key, value)| self.param(key, value)).collect();
        }
        plan
    }

    pub fn apply_to_review(&self, review: &Review) -> Review {
        let mut review = review.clone();
        for placing in &mut review.placings {
            placing.params =
                placing.params.iter().map(|(key, value)| self.param(key, value)).collect();
        }
        review.opponents.iter_mut().for_each(|balance| balance.name = self.name(&balance.name));
        if !self.is_empty() {
            // Equal scores would otherwise stay in the order of the real names.
            review.opponents.sort_by(|a, b| a.score.total_cmp(&b.score).then(a.name.cmp(&b.name)));
        }
        review
    }

    fn name(&self, name: &str) -> String {
        self.0.get(name).map_or(name, String::as_str).into()
    }

    /// A swept key may belong to a hand-in, and its value may be the name of one.
    fn param(&self, key: &str, value: &Value) -> (String, Value) {
        let names = self.0.keys().cloned().collect_vec();
        let key = match owner(key, &names) {
            Some((agent, rest)) => format!("agents.{}.{rest}", self.name(&names[agent])),
            None => key.into(),
        };
        (key, value.as_str().map_or(value.clone(), |text| self.name(text).into()))
    }
}
