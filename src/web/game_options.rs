//! The games that the lobby offers, and their keys in words for a player.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Number, Value};

use crate::ops::{Key, TypeInfo};
use crate::setup::inline;
use crate::setup::problem::Problem;
use crate::setup::registry;
use crate::setup::rules::{DynGameSpec, Rules};
use crate::util::error::Error;
use crate::util::text::excerpt;

#[derive(Serialize)]
pub struct GameOption {
    pub name: String,
    about: String,
    /// The game's keys that take a number.
    pub keys: Vec<NumberKey>,
    /// The game, if the command line has set all its keys.
    #[serde(skip)]
    fixed: Option<Rules>,
}

#[derive(Serialize)]
pub struct NumberKey {
    #[serde(flatten)]
    pub key: Key,
    label: String,
}

impl GameOption {
    pub fn fixed(name: &str, about: String, rules: Rules) -> Self {
        Self { name: name.into(), about, keys: Vec::new(), fixed: Some(rules) }
    }

    pub fn of(TypeInfo { name, about, keys, .. }: TypeInfo) -> Self {
        // A key with no default is known to take a number if the type reads one there.
        let takes_a_number = |key: &Key| {
            let default = key.default.as_ref();
            default.map_or_else(
                || registry::takes_a_number::<DynGameSpec>(&name, &key.name),
                Value::is_number,
            )
        };
        let kind = registry::types::<DynGameSpec>().into_iter().find(|kind| kind.name == name);
        let example = kind.and_then(|kind| kind.shape().example);
        let labelled = |key: Key| {
            let own = example.as_ref().and_then(|spec| spec.key_label(&key.name));
            NumberKey { label: own.map_or_else(|| key.name.replace('_', " "), Into::into), key }
        };
        let keys = keys.into_iter().filter(takes_a_number).map(labelled).collect();
        Self { name, about, keys, fixed: None }
    }

    pub fn rules(&self, keys: &BTreeMap<String, Number>) -> Result<Rules, Error> {
        if let Some(unknown) = keys.keys().find(|name| self.label(name).is_none()) {
            return Err(not_offered(unknown));
        }
        if let Some(rules) = &self.fixed {
            return Ok(rules.clone());
        }
        let keys = keys.iter().map(|(key, number)| format!("{key}={number}")).join(",");
        let text =
            if keys.is_empty() { self.name.clone() } else { format!("{}:{keys}", self.name) };
        Rules::from_table(&inline::game_table(&text)?, Path::new(""))
            .map_err(|problem| self.explain(&problem))
    }

    fn label(&self, name: &str) -> Option<&str> {
        self.keys.iter().find(|own| own.key.name == name).map(|own| own.label.as_str())
    }

    /// Leaves out the parser's account of what it found, since the player can see what they typed.
    fn explain(&self, Problem { kind, path, message, .. }: &Problem) -> Error {
        let message = match message.split_once("expected ") {
            Some((_, wanted)) => format!("must be {}", wanted.split(", or ").next().unwrap_or("")),
            None => message.clone(),
        };
        match path.last().and_then(|key| self.label(key)) {
            Some(label) => Error::new(*kind, format!("{label}: {message}")),
            None => Error::new(*kind, message),
        }
    }
}

pub fn not_offered(name: &str) -> Error {
    Error::input(format!("`{}` is not on offer here", excerpt(name)))
}
