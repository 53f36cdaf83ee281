//! The `[sweep]` table.

use std::fmt;

use itertools::Itertools;
use toml::{Table, Value};

use super::limits::MAX_POINTS;

use crate::play::plan::owner;
use crate::setup::problem::{Problem, no_such_agent};
use crate::util::text::{excerpt, suggest, thousands};

/// The table that a swept key belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SweepTarget {
    Game,
    Agent(usize),
}

/// One swept key with its values.
pub struct SweepAxis {
    /// The dotted key, as in `agents.deep.playouts`, however it was quoted.
    pub name: String,
    /// The keys that lead to this axis, from the top of the config.
    pub path: Vec<String>,
    pub target: SweepTarget,
    pub key: String,
    pub values: Vec<Value>,
}

#[derive(Clone)]
pub struct SweptValue<'a> {
    pub axis: &'a SweepAxis,
    pub value: &'a Value,
}

impl fmt::Display for SweptValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {}", self.axis.name, excerpt(&self.value.to_string()))
    }
}

#[derive(Default)]
pub struct Sweep {
    axes: Vec<SweepAxis>,
    /// Whether the n-th values of all axes make the n-th point, as the trials of a tuning do.
    is_listed: bool,
}

impl Sweep {
    pub fn read(table: &Table, agents: &[String]) -> Result<Self, Problem> {
        let mut sweep = Self::default();
        for (path, value) in dotted_entries(table, |_| true) {
            let added = sweep.add(&path, value, agents);
            added.map_err(|message| Problem { path, ..Problem::here(message) })?;
        }
        Ok(sweep)
    }

    pub fn listed(axes: Vec<SweepAxis>) -> Self {
        Self { axes, is_listed: true }
    }

    pub fn axes(&self) -> &[SweepAxis] {
        &self.axes
    }

    fn add(&mut self, path: &[String], values: &Value, agents: &[String]) -> Result<(), String> {
        let name = path.join(".");
        let (target, key) = resolve(&name, agents)?;
        let values = values.as_array().filter(|values| !values.is_empty());
        let values = values.ok_or("expected a list of values, such as `[2, 3, 4]`")?;
        if self.axes.iter().any(|axis| axis.name == name) {
            return Err("this key is swept twice".into());
        }
        if let Some(value) = values.iter().map(Value::to_string).duplicates().next() {
            return Err(format!("{} is listed twice", excerpt(&value)));
        }
        if self.axes.iter().map(|axis| axis.values.len()).product::<usize>() * values.len()
            > MAX_POINTS
        {
            return Err(format!(
                "the sweep passes the limit of {} points",
                thousands(MAX_POINTS as u64)
            ));
        }
        self.axes.push(SweepAxis {
            key: key.into(),
            name,
            path: [&["sweep".to_owned()], path].concat(),
            target,
            values: values.clone(),
        });
        Ok(())
    }

    /// Reduces a swept key to one value. The games are then those of that point in the whole sweep.
    pub fn narrow(&mut self, name: &str, value: &Value) {
        if let Some(axis) = self.axes.iter_mut().find(|axis| axis.name == name) {
            axis.values = vec![value.clone()];
        }
    }

    /// Every combination of values, the last key varying fastest. With no key there is one empty
    /// point.
    pub fn points(&self) -> Vec<Vec<SweptValue<'_>>> {
        let settings = self.axes.iter().map(|axis| axis.settings().collect_vec());
        if !self.is_listed {
            return settings.multi_cartesian_product().collect();
        }
        let settings = settings.collect_vec();
        let point = |index: usize| settings.iter().map(|axis| axis[index].clone()).collect();
        (0..self.axes[0].values.len()).map(point).collect()
    }
}

impl SweepAxis {
    fn settings(&self) -> impl Iterator<Item = SweptValue<'_>> {
        self.values.iter().map(|value| SweptValue { axis: self, value })
    }
}

pub fn resolve<'a>(name: &'a str, agents: &[String]) -> Result<(SweepTarget, &'a str), String> {
    const FORMS: &str = "a key here is `game.KEY` or `agents.NAME.KEY`";
    match name.split_once('.').ok_or(FORMS)? {
        ("game", key) => Ok((SweepTarget::Game, key)),
        ("agents", rest) => match owner(name, agents) {
            Some((_, "name")) => Err("an agent's name cannot be swept or set".into()),
            Some((index, key)) => Ok((SweepTarget::Agent(index), key)),
            None => {
                let parts = rest.split_once(".params.").or(rest.rsplit_once('.'));
                Err(no_such_agent(parts.ok_or(FORMS)?.0, agents))
            }
        },
        (other, _) => Err(format!("{FORMS}; {}", suggest(other, ["game", "agents"]))),
    }
}

/// Each value with the keys that lead to it. Unquoted dotted keys arrive as nested tables, so this
/// enters every table that `holds_keys`.
pub fn dotted_entries(table: &Table, holds_keys: fn(&Table) -> bool) -> Vec<(Vec<String>, &Value)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        let inner = match value {
            Value::Table(inner) if holds_keys(inner) => dotted_entries(inner, holds_keys),
            _ => vec![(Vec::new(), value)],
        };
        for (mut path, value) in inner {
            path.insert(0, key.clone());
            entries.push((path, value));
        }
    }
    entries
}

/// Puts a value in a table. The dots of a key such as `params.depth` lead into inner ones.
pub fn set_key(table: &mut Table, key: &str, value: Value) {
    if let Some((outer, rest)) = key.split_once('.').filter(|_| !table.contains_key(key))
        && let Value::Table(inner) = table.entry(outer).or_insert(Table::new().into())
    {
        return set_key(inner, rest, value);
    }
    table.insert(key.into(), value);
}
