//! What is wrong with a config, and where.

use std::fmt::Display;

use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::text::{excerpt, suggest};

#[derive(Debug)]
pub(crate) struct Problem {
    pub kind: ErrorKind,
    /// The keys and list indices that lead to the value.
    pub path: Vec<String>,
    /// The key as `--set` names it, where the path does not spell that.
    pub full_key: Option<String>,
    pub message: String,
}

impl Problem {
    pub fn here(message: impl Display) -> Self {
        Self {
            kind: ErrorKind::Input,
            path: Vec::new(),
            full_key: None,
            message: message.to_string(),
        }
    }

    pub fn at(key: &str, message: impl Display) -> Self {
        Self::here(message).within(key)
    }

    pub fn within(mut self, key: impl Display) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// The message, after the keys that lead to the value.
    pub fn with_keys(&self) -> String {
        let keys = self.path.iter().filter(|key| key.parse::<usize>().is_err());
        let keys = excerpt(&itertools::join(keys, "."));
        if keys.is_empty() { self.message.clone() } else { format!("{keys}: {}", self.message) }
    }

    /// The error for a table that was typed on the command line as `text`.
    pub fn typed_as(&self, text: &str) -> Error {
        let key = self.path.last().map_or(String::new(), |key| format!("{}: ", excerpt(key)));
        Error::new(self.kind, format!("`{}`: {key}{}", excerpt(text), self.message))
    }
}

pub(crate) fn no_such_agent(name: &str, agents: &[String]) -> String {
    let advice = suggest(name, agents.iter().map(String::as_str));
    format!("no agent is named `{}`; {advice}", excerpt(name))
}

impl From<SpecError> for Problem {
    fn from(error: SpecError) -> Self {
        Self { kind: error.kind, ..Self::at(&error.key, error.message) }
    }
}
