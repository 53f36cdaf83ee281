//! Agents that a program adds to a config's own.

use std::fmt;
use std::sync::Arc;

use toml::{Table, Value};

use super::agent_table::VALUE_TYPE;
use super::extras::{AgentValue, BuildAgent, ConfigExtras};
use crate::setup::inline;
use crate::setup::problem::Problem;
use crate::util::error::Error;

#[derive(Clone)]
pub struct ExtraAgent {
    pub name: String,
    pub source: ExtraAgentSource,
}

#[derive(Clone)]
pub enum ExtraAgentSource {
    Text(String),
    /// With the defaults of its keys, if it takes any.
    Built(Arc<BuildAgent>, Option<serde_json::Map<String, serde_json::Value>>),
}

impl ExtraAgent {
    pub fn add_to(&self, config: &mut Table, extras: &mut ConfigExtras) -> Result<(), Error> {
        let agents = config.entry("agents").or_insert(Value::Array(Vec::new()));
        // If `agents` is not a list, that is reported with the rest of the config.
        let Some(agents) = agents.as_array_mut() else { return Ok(()) };
        let mut table = match &self.source {
            ExtraAgentSource::Text(text) => inline::table(text)?,
            ExtraAgentSource::Built(build, defaults) => {
                let value = AgentValue::unregistered(&self.name, build.clone());
                extras
                    .agents
                    .insert(agents.len(), AgentValue { defaults: defaults.clone(), ..value });
                inline::table(VALUE_TYPE)?
            }
        };
        table.insert("name".into(), self.name.as_str().into());
        agents.push(table.into());
        Ok(())
    }

    pub fn caused(&self, problem: &Problem) -> bool {
        let key =
            problem.full_key.as_ref().and_then(|key| key.strip_prefix("agents.")?.rsplit_once('.'));
        key.is_some_and(|(name, _)| name == self.name)
    }
}

impl fmt::Debug for ExtraAgent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
