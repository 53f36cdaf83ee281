//! One `[[agents]]` table, and the agent's name.

use toml::{Table, Value};

use super::limits;
use crate::setup::keys;
use crate::setup::problem::Problem;
use crate::spec::HandIn;
use crate::util::text::composed;

/// The `type` that a run folder keeps for an agent that has no spec.
pub const VALUE_TYPE: &str = "value";

#[derive(Clone)]
pub struct AgentTable {
    pub name: String,
    /// All of the table's keys except `name`.
    pub keys: Table,
    /// The index of the config's table that this comes from. One with `each` stands for several
    /// agents.
    pub origin: usize,
    /// What `each` matched.
    pub hand_in: Option<HandIn>,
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
    if others.iter().any(|other| composed(&other.name) == composed(&name)) {
        let message = format!("duplicate agent name `{name}`; give each agent its own `name`");
        return Err(Problem::at(key, message));
    }
    Ok(name)
}
