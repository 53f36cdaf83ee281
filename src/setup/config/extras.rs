//! What a program gives beside a config's table.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::overrides::Override;
use super::tuning_round::TuningRound;
use crate::setup::rules::Rules;
use crate::setup::wrapping;
use crate::spec::{ErasedFactory, Slot};
use crate::util::error::SpecError;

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
    pub table: serde_json::Value,
    pub enter: Box<EnterAgent>,
}

impl AgentValue {
    /// The `type` that a run folder keeps for an agent that has no spec.
    pub const TYPE: &str = "value";

    pub fn unregistered(name: &str, build: Arc<BuildAgent>) -> Self {
        let name = name.to_owned();
        let enter = move |slot: &mut Slot| {
            slot.info.is_users_code = true;
            build(slot).and_then(|()| wrapping::take_factory(slot, &name))
        };
        Self { table: serde_json::json!({ "type": Self::TYPE }), enter: Box::new(enter) }
    }
}

pub(crate) type BuildAgent = dyn Fn(&mut Slot) -> Result<(), SpecError> + Send + Sync;
type EnterAgent = dyn Fn(&mut Slot) -> Result<ErasedFactory, SpecError> + Send + Sync;
