//! What a program gives beside a config's table.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::agent_table::VALUE_TYPE;
use super::overrides::Override;
use super::tuning_round::TuningRound;
use crate::setup::problem::Problem;
use crate::setup::registry::to_json;
use crate::setup::rules::Rules;
use crate::setup::wrapping;
use crate::spec::{ErasedFactory, Slot};
use crate::util::error::SpecError;

pub const FIXED_VALUE: &str = "only what is given as text can be swept or tuned";
const PARAMS: &str = "params";

/// For a game or an agent that is given here, the config holds only a placeholder.
#[derive(Default)]
pub(crate) struct ConfigExtras {
    pub seed: Option<u64>,
    pub overrides: Vec<Override>,
    pub game: Option<Rules>,
    pub trials: Option<TuningRound>,
    /// The agents that were given as values, keyed by their places in the config.
    pub agents: BTreeMap<usize, AgentValue>,
    /// The versions that have been stated for agents, by their names.
    pub versions: BTreeMap<String, String>,
}

pub(crate) struct AgentValue {
    /// The table that a run folder keeps for this agent.
    pub table: Value,
    /// If a config may give the agent keys, the values that those have otherwise.
    pub defaults: Option<Map<String, Value>>,
    pub enter: Box<EnterAgent>,
}

impl AgentValue {
    /// The agent's table with the `given` keys, and with the defaults of those that are `tuned`.
    pub fn table_with(&self, given: &toml::Table, tuned: &[&str]) -> Result<Value, Problem> {
        let mut table = self.table.clone();
        let mut given = given.iter().filter(|(key, _)| *key != "type").peekable();
        let Some(defaults) = &self.defaults else {
            return given.peek().map_or(Ok(table), |(key, _)| Err(Problem::at(key, FIXED_VALUE)));
        };
        given.for_each(|(key, value)| table[key] = to_json(value));
        if table.get(PARAMS).is_some_and(|params| !params.is_object()) {
            return Err(Problem::at(PARAMS, "expected a table"));
        }
        let given = Self::params_in(&table);
        for key in tuned {
            let inner = key.strip_prefix(PARAMS).and_then(|rest| rest.strip_prefix('.'));
            let name = inner.unwrap_or(key);
            if let Some(value) = given.get(name).or(defaults.get(name)) {
                let keys = if inner.is_some() { &mut table[PARAMS] } else { &mut table };
                keys[name] = value.clone();
            }
        }
        Ok(table)
    }

    /// The keys of a table, which may stand in `params` as a bot's do.
    pub fn params_in(table: &Value) -> Map<String, Value> {
        let keys = [table, &table[PARAMS]].into_iter().filter_map(Value::as_object).flatten();
        let own = keys.filter(|(key, _)| !["type", PARAMS].contains(&key.as_str()));
        own.map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    pub fn unregistered(name: &str, build: Arc<BuildAgent>) -> Self {
        let name = name.to_owned();
        let enter = move |slot: &mut Slot| {
            slot.info.is_users_code = true;
            build(slot).and_then(|()| wrapping::take_factory(slot, &name))
        };
        Self {
            table: serde_json::json!({ "type": VALUE_TYPE }),
            defaults: None,
            enter: Box::new(enter),
        }
    }
}

pub(crate) type BuildAgent = dyn Fn(&mut Slot) -> Result<(), SpecError> + Send + Sync;
type EnterAgent = dyn Fn(&mut Slot) -> Result<ErasedFactory, SpecError> + Send + Sync;
