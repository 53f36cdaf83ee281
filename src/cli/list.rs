//! `tournoi list`.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::terminal::{BOLD, print};
use crate::learn::Model;
use crate::setup::config::keys::registered;
use crate::setup::registry::GameSpec;
use crate::spec::AgentSpec;
use crate::util::bundle;

/// List the games, the agent types with their keys, and the bundled configs and models
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let first_comment = |text: &str| {
            text.lines().next().unwrap_or_default().trim_start_matches("# ").to_owned()
        };
        let trained_for =
            |text| Model::parse(text).map(|model| model.trained_for.join("; ")).unwrap_or_default();
        let sections = [
            ("Games", types::<Box<dyn GameSpec>>(|spec| spec.about())),
            ("Agents", types::<Box<dyn AgentSpec>>(|spec| spec.about())),
            (
                "Bundled configs",
                bundle::configs().map(|(name, text)| (name.into(), first_comment(text))).collect(),
            ),
            (
                "Bundled models",
                bundle::models().map(|(name, text)| (name.into(), trained_for(text))).collect(),
            ),
        ];
        let section = |(title, entries): &(&str, Vec<(String, String)>)| {
            let width = entries.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
            let entry = |(name, text): &(String, String)| {
                format!(
                    "  {name:width$}  {}",
                    text.trim().replace('\n', &format!("\n{:width$}      ", ""))
                )
            };
            format!("{BOLD}{title}{BOLD:#}\n{}", entries.iter().map(entry).join("\n"))
        };
        Ok(print(sections.iter().map(section).join("\n\n"))?)
    }
}

/// Each type's name, with its purpose, keys and defaults.
fn types<T: DeserializeOwned + Serialize>(about: fn(&T) -> &str) -> Vec<(String, String)> {
    let describe = |kind: crate::setup::config::keys::Registered<T>| {
        let defaults = serde_json::to_value(&kind.default).unwrap_or_default();
        let key = |key: &String| match &defaults[key] {
            serde_json::Value::Null => key.clone(),
            default => format!("{key} = {default}"),
        };
        let keys = kind.keys.iter().map(key).join(", ");
        (kind.name, format!("{}\n{keys}", kind.default.as_ref().map_or("", about)))
    };
    registered().into_iter().map(describe).collect()
}
