//! Keys that are set from outside a config, as by `--set`.

use std::fmt;

use toml::{Table, Value};

use super::sweep::set_key;
use crate::setup::inline;
use crate::setup::problem::Problem;
use crate::util::text::{excerpt, suggest};

const SECTIONS: [&str; 6] = ["game", "match", "agents", "sprt", "sweep", "tune"];

#[derive(Clone, Debug)]
pub struct Override {
    /// The dotted key, as in `agents.deep.playouts`.
    pub key: String,
    pub value: Value,
}

impl Override {
    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.trim().into(), value: inline::value(value) }
    }

    pub fn is_for_an_agent(&self) -> bool {
        self.key.starts_with("agents.")
    }

    /// Puts the value in the config, unless it is an agent's: those wait until the agents have
    /// their names.
    pub fn apply(&self, config: &mut Table) -> Result<(), Problem> {
        if self.key == "seed" {
            config.insert(self.key.clone(), self.value.clone());
            return Ok(());
        }
        let (section, key) = self.key.split_once('.').unwrap_or((&self.key, ""));
        if section == "games" {
            return Err(self.problem("did you mean `match.games`?"));
        }
        if !SECTIONS.contains(&section) {
            return Err(self.problem(format!("no such table; {}", suggest(section, SECTIONS))));
        }
        if key.is_empty() {
            return Err(self.problem("name a key, as in `match.games` or `agents.NAME.KEY`"));
        }
        if !self.is_for_an_agent()
            && let Value::Table(table) = config.entry(section).or_insert(Table::new().into())
        {
            if let Some((name, part)) = key.rsplit_once('.').filter(|_| section == "tune")
                && ["min", "max", "log"].contains(&part)
                && let Some(range) = find_nested(table, name)
            {
                range.insert(part.into(), self.value.clone());
                return Ok(());
            }
            if section == "sweep" || section == "tune" {
                remove_nested(table, key);
            }
            if section == "game" {
                set_key(table, key, self.value.clone());
            } else {
                table.insert(key.into(), self.value.clone());
            }
        }
        Ok(())
    }

    pub fn problem(&self, message: impl fmt::Display) -> Problem {
        Problem { full_key: Some(self.key.clone()), ..Problem::here(message) }
    }

    pub fn caused(&self, problem: &Problem) -> bool {
        let key = problem.full_key.clone().unwrap_or_else(|| problem.path.join("."));
        key == self.key || key.strip_prefix("sweep.") == Some(&self.key)
    }
}

/// The table under a dotted key, however much of that was written in quotes.
fn find_nested<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut Table> {
    table.iter_mut().find_map(|(name, value)| match key.strip_prefix(name.as_str())? {
        "" => value.as_table_mut(),
        rest => find_nested(value.as_table_mut()?, rest.strip_prefix('.')?),
    })
}

/// Removes a dotted key that was written without quotes, and so lies in nested tables.
fn remove_nested(table: &mut Table, key: &str) {
    for (name, value) in table {
        let rest = key.strip_prefix(name.as_str()).and_then(|rest| rest.strip_prefix('.'));
        if let Some(rest) = rest
            && let Value::Table(inner) = value
        {
            inner.remove(rest);
            remove_nested(inner, rest);
        }
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--set {}={}", excerpt(&self.key), excerpt(&self.value.to_string()))
    }
}
