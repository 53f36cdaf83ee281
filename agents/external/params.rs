//! A bot's own keys, which Tournoi passes on, and can sweep and tune.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::play::plan::show_value;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Params(BTreeMap<String, Value>);

impl Params {
    /// The command with each `{KEY}` replaced by its value.
    pub fn fill_in(&self, command: &[String]) -> Vec<String> {
        let mut command = command.to_vec();
        for (key, value) in &self.0 {
            for word in &mut command {
                *word = word.replace(&format!("{{{key}}}"), &show_value(value));
            }
        }
        command
    }
}
