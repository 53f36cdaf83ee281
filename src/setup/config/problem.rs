//! What is wrong with a config, and where.

use std::fmt::Display;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::limits::MAX_MIB;
use crate::util::error::{Error, SpecError};
use crate::util::files::read_text;
use crate::util::text::excerpt;

#[derive(Debug)]
pub(crate) struct Problem {
    /// The keys and list indices that lead to the value.
    pub path: Vec<String>,
    pub message: String,
}

impl Problem {
    pub fn here(message: impl Display) -> Self {
        Self { path: Vec::new(), message: message.to_string() }
    }

    pub fn at(key: &str, message: impl Display) -> Self {
        Self::here(message).within(key)
    }

    pub fn within(mut self, key: impl Display) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// The error for a table that was typed on the command line as `text`.
    pub fn typed_as(&self, text: &str) -> Error {
        let key = self.path.last().map_or(String::new(), |key| format!("{}: ", excerpt(key)));
        Error(format!("`{}`: {key}{}", excerpt(text), self.message))
    }
}

impl From<SpecError> for Problem {
    fn from(error: SpecError) -> Self {
        Self::at(&error.key, error.message)
    }
}

/// A config's text, and what to call it in messages.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, MAX_MIB).map_err(|why| Error(format!("{why:#}")))?;
        Ok(Self { name: path.display().to_string(), text })
    }

    pub fn parse(&self) -> Result<toml::Table, Error> {
        self.text.parse().map_err(|why: toml::de::Error| {
            self.error_at(why.span().map(|span| span.start), why.message())
        })
    }

    pub fn explain(&self, problem: &Problem) -> Error {
        let keys = problem.path.iter().filter(|key| key.parse::<usize>().is_err());
        let key = excerpt(&itertools::join(keys, "."));
        let message = if key.is_empty() {
            problem.message.clone()
        } else {
            format!("{key}: {}", problem.message)
        };
        self.error_at(self.locate(&problem.path), &message)
    }

    /// Where the deepest part of `path` that the text holds begins.
    fn locate(&self, path: &[String]) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut offset) = (&root, None);
        for key in path {
            let index = key.parse::<usize>().ok();
            let Some(inner) = value.get(key.as_str()).or_else(|| value.get(index?)) else { break };
            (value, offset) = (inner.get_ref(), Some(inner.span().start));
        }
        offset
    }

    fn error_at(&self, offset: Option<usize>, message: &str) -> Error {
        let Some(offset) = offset else {
            return Error(format!("{}: {message}", self.name));
        };
        let index = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let line = excerpt(self.text.lines().nth(index).unwrap_or_default());
        let number = index + 1;
        Error(format!("{}:{number}: {message}\n  line {number} | {line}", self.name))
    }
}
