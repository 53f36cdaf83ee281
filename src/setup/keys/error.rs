//! serde's errors, reworded for someone who writes configs.

use std::fmt::Display;

use serde::de::{Error, Expected, Unexpected};
use toml::Table;

use crate::util::text::{excerpt, suggest};

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("the key `{0}` is missing")]
    Missing(&'static str),
    #[error("invalid type: {found}, expected {expected}")]
    WrongType { found: String, expected: String },
    #[error("{0}")]
    Other(String),
}

impl KeyError {
    /// Names the expected type as a config's author knows it.
    pub fn expecting(self, expected: &str) -> Self {
        match self {
            Self::WrongType { found, .. } => Self::WrongType { found, expected: expected.into() },
            other => other,
        }
    }

    /// If `table` has a misspelling of the missing key, returns that key and an error about it.
    pub fn find_misspelling(self, table: &Table) -> (Option<&str>, Self) {
        let Self::Missing(field) = self else { return (None, self) };
        match table.keys().find(|key| is_misspelling(key, field)) {
            Some(key) => {
                (Some(key), Self::Other(format!("unknown key `{key}`; did you mean `{field}`?")))
            }
            None => (None, self),
        }
    }
}

fn is_misspelling(key: &str, of: &str) -> bool {
    strsim::damerau_levenshtein(&excerpt(key).to_lowercase(), of) <= 1
}

impl Error for KeyError {
    fn custom<T: Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::WrongType { found: excerpt(&found.to_string()), expected: expected.to_string() }
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::Other(format!("invalid value: {}, expected {expected}", excerpt(&found.to_string())))
    }

    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        Self::Other(format!(
            "unknown value `{}`; {}",
            excerpt(value),
            suggest(value, known.iter().copied())
        ))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        let mut known = known.to_vec();
        // An agent's `name` is taken out before its type sees the table.
        if key != "name" && is_misspelling(key, "name") {
            known.push("name");
        }
        Self::Other(format!("unknown key `{}`; {}", excerpt(key), suggest(key, known)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}
