//! Lets the agents of a stored run keep their names.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::changes::agent_keys;
use crate::play::plan::{Author, Plan};
use crate::util::text::composed;

/// Gives the agents of `new` the names that they have in `old`, as those are spelt there. The name
/// that `each` chooses may depend on the other hand-ins, so a hand-in is known by its keys, which
/// hold its path.
pub fn keep_names(old: &Plan, new: &mut Plan) {
    let spellings: BTreeMap<_, _> = old.agents.iter().map(|name| (composed(name), name)).collect();
    let spelt = |name: &String| spellings.get(&composed(name)).map_or(name, |&old| old).clone();
    let mut names = new.agents.iter().map(spelt).collect_vec();
    let mut unclaimed = hand_in_keys(old);
    let mut renamed = Vec::new();
    for (agent, keys) in hand_in_keys(new) {
        let same = unclaimed.iter().positions(|(_, stored)| *stored == keys);
        // Two tables may enter one hand-in alike, and then only the names tell them apart.
        if let Some(place) =
            same.min_by_key(|&place| old.agents[unclaimed[place].0] != names[agent])
        {
            renamed.push((agent, &old.agents[unclaimed.remove(place).0]));
        }
    }
    let spelt_names = names.clone();
    renamed.into_iter().for_each(|(agent, name)| names[agent].clone_from(name));
    if !names.iter().all_unique() {
        names = spelt_names;
    }
    let author = |(before, after): (&String, &String)| {
        Some((after.clone(), new.hand_ins.get(before)?.clone()))
    };
    new.hand_ins = new.agents.iter().zip(&names).filter_map(author).collect();
    for name in [&mut new.settings.anchor, &mut new.settings.fill].into_iter().flatten() {
        if let Some(agent) = new.agents.iter().position(|own| own == name) {
            name.clone_from(&names[agent]);
        }
    }
    new.agents = names;
}

/// The place and the keys of each hand-in.
fn hand_in_keys(plan: &Plan) -> Vec<(usize, serde_json::Value)> {
    let places = plan.agents.iter().positions(|name| plan.hand_ins.contains_key(name));
    places.map(|agent| (agent, agent_keys(&plan.points[0].agents[agent]))).collect()
}

/// Formats 1 and 2 do not list the hand-ins. They are the agents that have no table of their own in
/// a config that uses `each`.
pub fn hand_ins_of(config: &str, agents: &[String]) -> BTreeMap<String, Author> {
    // A seed may be too large for a plain table.
    #[derive(Default, serde::Deserialize)]
    struct Config {
        agents: Vec<toml::Table>,
    }
    let tables = toml::from_str::<Config>(config).unwrap_or_default().agents;
    let (patterns, plain): (Vec<_>, Vec<_>) =
        tables.iter().partition(|keys| keys.contains_key("each"));
    let own_names = plain.iter().filter_map(|keys| keys.get("name").or(keys.get("type"))?.as_str());
    let own_names = own_names.collect_vec();
    let is_hand_in = |name: &&String| !patterns.is_empty() && !own_names.contains(&name.as_str());
    agents.iter().filter(is_hand_in).map(|name| (name.clone(), Author::default())).collect()
}
