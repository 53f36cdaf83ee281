//! The `[sweep]` table.

use std::fmt;

use itertools::Itertools;
use toml::{Table, Value};

use super::limits::MAX_POINTS;
use super::no_such_agent;
use crate::setup::problem::Problem;
use crate::util::text::{excerpt, suggest, thousands};

/// The table that a swept key belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Game,
    Agent(usize),
}

pub struct Axis {
    /// As in `agents.deep.playouts`, however it was quoted.
    pub name: String,
    /// The keys under `[sweep]` that spell the name.
    pub path: Vec<String>,
    pub target: Target,
    pub key: String,
    values: Vec<Value>,
}

#[derive(Clone)]
pub struct Setting<'a> {
    pub axis: &'a Axis,
    pub value: &'a Value,
}

impl fmt::Display for Setting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {}", self.axis.name, excerpt(&self.value.to_string()))
    }
}

#[derive(Default)]
pub struct Sweep {
    axes: Vec<Axis>,
}

impl Sweep {
    pub fn read(table: &Table, agents: &[String]) -> Result<Self, Problem> {
        let mut sweep = Self::default();
        sweep.gather(table, &[], agents)?;
        Ok(sweep)
    }

    /// Unquoted dotted keys arrive as nested tables.
    fn gather(
        &mut self,
        table: &Table,
        parents: &[String],
        agents: &[String],
    ) -> Result<(), Problem> {
        for (key, value) in table {
            let path = [parents, std::slice::from_ref(key)].concat();
            match value {
                Value::Table(inner) => self.gather(inner, &path, agents)?,
                _ => self
                    .add(&path, value, agents)
                    .map_err(|message| Problem { path, ..Problem::here(message) })?,
            }
        }
        Ok(())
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
        self.axes.push(Axis {
            key: key.into(),
            name,
            path: path.into(),
            target,
            values: values.clone(),
        });
        Ok(())
    }

    /// Leaves a swept key one value. Its games are then those of that point in the whole sweep.
    pub fn narrow(&mut self, name: &str, value: &Value) {
        if let Some(axis) = self.axes.iter_mut().find(|axis| axis.name == name) {
            axis.values = vec![value.clone()];
        }
    }

    /// Every combination, the last key varying fastest. With no key there is one, empty.
    pub fn points(&self) -> impl Iterator<Item = Vec<Setting<'_>>> {
        let settings = |axis| Axis::settings(axis).collect_vec();
        self.axes.iter().map(settings).multi_cartesian_product()
    }
}

impl Axis {
    fn settings(&self) -> impl Iterator<Item = Setting<'_>> {
        self.values.iter().map(|value| Setting { axis: self, value })
    }
}

pub fn resolve<'a>(name: &'a str, agents: &[String]) -> Result<(Target, &'a str), String> {
    const FORMS: &str = "a key here is `game.KEY` or `agents.NAME.KEY`";
    match name.split_once('.').ok_or(FORMS)? {
        ("game", key) => Ok((Target::Game, key)),
        ("agents", rest) => match rest.rsplit_once('.').ok_or(FORMS)? {
            (_, "name") => Err("an agent's name cannot be swept or set".into()),
            (agent, key) => {
                let index = agents.iter().position(|name| name == agent);
                Ok((Target::Agent(index.ok_or_else(|| no_such_agent(agent, agents))?), key))
            }
        },
        (other, _) => Err(format!("{FORMS}; {}", suggest(other, ["game", "agents"]))),
    }
}
