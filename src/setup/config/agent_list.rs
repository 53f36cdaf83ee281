//! Reads the list of `[[agents]]` tables.

use toml::Value;

use super::agent_table::{AgentTable, take_name};
use super::{each, limits};
use crate::setup::problem::Problem;
use crate::spec::Context;

pub fn read(list: &Value, context: &Context) -> Result<Vec<AgentTable>, Problem> {
    let mut agents = Vec::new();
    let mut patterns = Vec::new();
    for (origin, table) in list.as_array().into_iter().flatten().enumerate() {
        let locate = |problem: Problem| problem.within(origin).within("agents");
        let Some(mut keys) = table.as_table().cloned() else {
            return Err(locate(Problem::here("expected a table, such as `{ type = \"random\" }`")));
        };
        if each::is_used_by(&keys) {
            patterns.push((origin, keys));
            continue;
        }
        let name = take_name(&mut keys, &agents).map_err(locate)?;
        agents.push(AgentTable { name, keys, origin, hand_in: None });
    }
    // Patterns are expanded last, so that no file can take a name that the config has given.
    let mut passed_over = each::PassedOver::default();
    for (origin, keys) in patterns {
        each::expand(keys, origin, &mut agents, &mut passed_over, context)
            .map_err(|problem| problem.within(origin).within("agents"))?;
        limits::check_agents(agents.len())?;
    }
    passed_over.warn(&agents, context);
    agents.sort_by_key(|agent| agent.origin);
    Ok(agents)
}
