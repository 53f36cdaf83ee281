//! The `[tune]` table: a budget, and a range for each key of one agent.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::agent_table::VALUE_TYPE;
use super::sweep::{SweepTarget, dotted_entries, resolve};
use crate::setup::keys;
use crate::setup::problem::Problem;
use crate::util::error::SpecError;
use crate::util::text::suggest;

const DEFAULT_GAMES: u64 = 4000;
const MAX_GAMES: u64 = 1_000_000_000;
const MAX_KEYS: usize = 10;

#[derive(Clone)]
pub(crate) struct TuneTable {
    pub games: u64,
    /// The tuned agent's place in the config.
    pub agent: usize,
    pub ranges: Vec<TuneRange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TuneRange {
    /// The dotted key, as in `agents.deep.playouts`.
    pub name: String,
    /// The part of the name after the agent's.
    pub key: String,
    pub min: f64,
    pub max: f64,
    pub is_logarithmic: bool,
    pub is_whole: bool,
    /// The keys that lead to this range, from the top of the config.
    #[serde(skip)]
    pub path: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangeKeys {
    min: f64,
    max: f64,
    #[serde(default)]
    log: bool,
}

#[derive(Deserialize)]
struct BudgetKeys {
    games: Option<u64>,
}

impl TuneTable {
    pub fn read(table: &Table, agents: &[String]) -> Result<Self, Problem> {
        let games = keys::read::<BudgetKeys>(table)?.games.unwrap_or(DEFAULT_GAMES);
        SpecError::check_range("games", games, 1..=MAX_GAMES)?;
        let mut table = table.clone();
        table.remove("games");
        let mut ranges = Self { games, agent: 0, ranges: Vec::new() };
        for (path, value) in dotted_entries(&table, |inner| inner.values().any(Value::is_table)) {
            let added = match value {
                Value::Table(range_keys) => ranges.add(&path, range_keys, agents),
                _ => Err(Problem::here(format!("expected `games`, or a range as in `{EXAMPLE}`"))),
            };
            added.map_err(|problem| Problem { path: [path, problem.path].concat(), ..problem })?;
        }
        if ranges.ranges.is_empty() {
            return Err(Problem::here(format!("give a key to tune, as in `{EXAMPLE}`")));
        }
        Ok(ranges)
    }

    fn add(
        &mut self,
        path: &[String],
        range_keys: &Table,
        agents: &[String],
    ) -> Result<(), Problem> {
        let name = path.join(".");
        if !name.starts_with("agents.") && !name.starts_with("game.") {
            return Err(Problem::here("a key here is `agents.NAME.KEY`"));
        }
        if !range_keys.contains_key("min") && !range_keys.contains_key("max") {
            return Err(Problem::here(format!("a range has `min` and `max`, as in `{EXAMPLE}`")));
        }
        let (SweepTarget::Agent(agent), key) = resolve(&name, agents).map_err(Problem::here)?
        else {
            return Err(Problem::here(
                "only an agent's keys can be tuned; `[sweep]` varies a game's",
            ));
        };
        if !self.ranges.is_empty() && agent != self.agent {
            return Err(Problem::here(format!(
                "tune one agent at a time; the keys before are of `{}`",
                agents[self.agent]
            )));
        }
        if self.ranges.iter().any(|range| range.name == name) {
            return Err(Problem::here("this key has two ranges"));
        }
        if self.ranges.len() == MAX_KEYS {
            return Err(Problem::here(format!("at most {MAX_KEYS} keys are tuned at once")));
        }
        let RangeKeys { min, max, log } = keys::read(range_keys)?;
        SpecError::check_range("min", min, -1e15..=1e15)?;
        SpecError::check_range("max", max, -1e15..=1e15)?;
        if max <= min {
            return Err(Problem::at("max", format!("must be above `min`, which is {min}")));
        }
        if log && min <= 0.0 {
            return Err(Problem::at("min", "must be above 0 for `log = true`"));
        }
        self.agent = agent;
        self.ranges.push(TuneRange {
            key: key.into(),
            name,
            min,
            max,
            is_logarithmic: log,
            is_whole: range_keys["min"].is_integer() && range_keys["max"].is_integer(),
            path: [&["tune".to_owned()], path].concat(),
        });
        Ok(())
    }
}

pub(crate) const EXAMPLE: &str = r#""agents.NAME.KEY" = { min = 0.1, max = 10.0 }"#;

impl TuneRange {
    /// The value at a place from -1 to 1, with no more digits than tell it from its neighbours.
    pub fn value_at(&self, place: f64) -> Value {
        let share = f64::midpoint(place, 1.0);
        // Each whole number has an equal part of the range, the two ends included.
        let slack = if self.is_whole { 0.5 } else { 0.0 };
        let low = self.min - slack;
        let high = self.max + slack;
        let mut value = low + share * (high - low);
        let mut width = high - low;
        if self.is_logarithmic {
            let span = libm::log(high) - libm::log(low);
            value = libm::exp(libm::log(low) + share * span);
            width = value * span;
        }
        if self.is_whole {
            return Value::Integer(value.round().clamp(self.min, self.max) as i64);
        }
        let decimals = (2.5 - libm::log10(width)).ceil().clamp(0.0, 400.0) as usize;
        let rounded = format!("{value:.decimals$}").parse().unwrap_or(value);
        Value::Float(rounded.clamp(self.min, self.max))
    }

    /// Checks the key against the agent's `table`, and learns from it whether it takes fractions.
    pub fn fit_to(&mut self, table: &serde_json::Value) -> Result<(), String> {
        let own = self.value_in(table);
        let inner = self.key.rsplit_once('.');
        if !own.is_number() && !own.is_null() {
            return Err("this key is no number; `[sweep]` tries a list of any values".into());
        }
        if own.is_null() && !table["params"][&self.key].is_null() {
            return Err(format!("did you mean `params.{}`?", self.key));
        }
        // An agent's type cannot tell a misspelt key of an inner table from a new one.
        if let Some((outer, key)) = inner.filter(|_| own.is_null()) {
            let advice = format!("give it a value of its own in `{outer}` first");
            let Some(known) = table[outer].as_object() else { return Err(advice) };
            return Err(format!("{advice}; {}", suggest(key, known.keys().map(String::as_str))));
        }
        if own.is_f64() {
            self.is_whole = false;
        } else if own.is_number() && inner.is_none() && table["type"] != VALUE_TYPE {
            // Only a registered type says that a key takes no fractions.
            self.is_whole = self.min.fract() == 0.0 && self.max.fract() == 0.0;
        }
        Ok(())
    }

    /// The value of this range's key in an agent's table.
    pub fn value_in<'a>(&self, table: &'a serde_json::Value) -> &'a serde_json::Value {
        table
            .get(&self.key)
            .unwrap_or_else(|| self.key.split('.').fold(table, |table, key| &table[key]))
    }
}
