//! The `[[agents]]` tables, and the agents' names.

use std::path::PathBuf;

use toml::{Table, Value};

use super::{each, limits};
use crate::setup::keys;
use crate::setup::problem::Problem;
use crate::spec::Context;

#[derive(Clone)]
pub struct AgentTable {
    pub name: String,
    /// All of the table's keys except `name`.
    pub keys: Table,
    /// The index of the config's table that this comes from. One with `each` stands for several
    /// agents.
    pub origin: usize,
    /// The path that `each` matched, relative to the config.
    pub entry: Option<PathBuf>,
}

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
        agents.push(AgentTable { name, keys, origin, entry: None });
    }
    // Patterns are expanded last, so that no file can take a name that the config has given.
    for (origin, keys) in patterns {
        each::expand(keys, origin, &mut agents, context)
            .map_err(|problem| problem.within(origin).within("agents"))?;
        limits::check_agents(agents.len())?;
    }
    agents.sort_by_key(|agent| agent.origin);
    Ok(agents)
}

pub fn take_name(keys: &mut Table, others: &[AgentTable]) -> Result<String, Problem> {
    let (key, name) = if let Some(name) = keys.remove("name") {
        ("name", name)
    } else if let Some(kind) = keys.get("type") {
        ("type", kind.clone())
    } else {
        return Err(keys::missing("type", keys));
    };
    let Value::String(name) = name else {
        return Err(Problem::at(key, "expected text in quotes"));
    };
    if name.trim().is_empty()
        || name.chars().count() > limits::MAX_NAME
        || name.contains(char::is_control)
    {
        let rule = format!("a name has 1 to {} printable characters", limits::MAX_NAME);
        return Err(Problem::at(key, rule));
    }
    if others.iter().any(|other| other.name == name) {
        let message = format!("duplicate agent name `{name}`; give each agent its own `name`");
        return Err(Problem::at(key, message));
    }
    Ok(name)
}
