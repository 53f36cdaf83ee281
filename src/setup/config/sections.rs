//! The parts of a config that are the same at every point of its sweep.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Table, Value};

use super::limits;
use super::sweep::Sweep;
use crate::play::plan::{Format, Match, Seats, Sprt};
use crate::setup::keys;
use crate::setup::problem::Problem;
use crate::util::text::{excerpt, suggest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    seed: Option<u64>,
    game: Table,
    #[serde(default, rename = "match")]
    settings: Table,
    agents: Vec<IgnoredAny>,
    #[serde(default)]
    sweep: Table,
    sprt: Option<Table>,
}

pub struct Sections {
    pub seed: Option<u64>,
    pub game: Table,
    pub settings: Match,
    pub names: Vec<String>,
    /// Without their names.
    pub agents: Vec<Table>,
    pub sweep: Sweep,
    pub sprt: Option<Sprt>,
}

impl Sections {
    pub fn read(config: &Table) -> Result<Self, Problem> {
        if config.get("agents").is_some_and(|agents| !agents.is_array()) {
            return Err(Problem::at(
                "agents",
                "give each agent a table of its own, headed `[[agents]]`",
            ));
        }
        let document: Document = keys::read(config)?;
        limits::check_agents(document.agents.len())?;
        let (names, agents) = read_agents(&config["agents"])?;
        let settings =
            read_match(&document.settings, &names).map_err(|problem| problem.within("match"))?;
        let sprt = match &document.sprt {
            Some(table) => Some(read_sprt(table).map_err(|problem| problem.within("sprt"))?),
            None => None,
        };
        let sweep =
            Sweep::read(&document.sweep, &names).map_err(|problem| problem.within("sweep"))?;
        Ok(Self { seed: document.seed, game: document.game, settings, names, agents, sweep, sprt })
    }
}

/// The agents' names, and their tables without them.
fn read_agents(list: &Value) -> Result<(Vec<String>, Vec<Table>), Problem> {
    let mut names = Vec::new();
    let mut tables = Vec::new();
    for (index, agent) in list.as_array().into_iter().flatten().enumerate() {
        let place = |problem: Problem| problem.within(index).within("agents");
        let not_a_table =
            || place(Problem::here("expected a table, such as `{ type = \"random\" }`"));
        let mut table = agent.as_table().ok_or_else(not_a_table)?.clone();
        names.push(take_name(&mut table, &names).map_err(place)?);
        tables.push(table);
    }
    Ok((names, tables))
}

fn take_name(agent: &mut Table, taken: &[String]) -> Result<String, Problem> {
    let (key, name) = match (agent.remove("name"), agent.get("type")) {
        (Some(name), _) => ("name", name),
        (None, Some(kind)) => ("type", kind.clone()),
        (None, None) => return Err(keys::missing("type", agent)),
    };
    let Value::String(name) = name else {
        return Err(Problem::at(key, "expected text in quotes"));
    };
    if name.trim().is_empty()
        || name.chars().count() > limits::MAX_NAME
        || name.contains(char::is_control)
    {
        let rule = format!("a name has 1 to {} printable characters", limits::MAX_NAME);
        return Err(Problem::at(key, rule));
    }
    if taken.contains(&name) {
        let message = format!("duplicate agent name `{name}`; give each agent its own `name`");
        return Err(Problem::at(key, message));
    }
    Ok(name)
}

fn read_match(table: &Table, agents: &[String]) -> Result<Match, Problem> {
    let settings: Match = keys::read(table)?;
    limits::check_match(&settings)?;
    if let Some(fill) = settings.fill.as_ref().filter(|&name| !agents.contains(name)) {
        return Err(Problem::at("fill", no_such_agent(fill, agents)));
    }
    Ok(match settings.format {
        Format::Single => Match { games: 1, seats: Seats::Fixed, ..settings },
        _ => settings,
    })
}

pub(crate) fn no_such_agent(name: &str, agents: &[String]) -> String {
    format!(
        "no agent is named `{}`; {}",
        excerpt(name),
        suggest(name, agents.iter().map(String::as_str))
    )
}

fn read_sprt(table: &Table) -> Result<Sprt, Problem> {
    let sprt: Sprt = keys::read(table)?;
    limits::check_sprt(&sprt)?;
    Ok(sprt)
}
