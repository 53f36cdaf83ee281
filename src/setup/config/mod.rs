//! Reads a config, and checks all of it before any game is played.

pub(crate) mod inline;
pub(crate) mod keys;
mod limits;
mod problem;
mod sweep;

use std::path::Path;

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

pub(crate) use problem::{Problem, Source};

use crate::core::game::{Game, MAX_PLAYERS};
use crate::play::plan::{Entrant, Format, Match, Plan, Point, Seats, Sprt};
use crate::setup::registry::{GameSpec, Rules};
use crate::setup::tournament::Tournament;
use crate::spec::context::Context;
use crate::spec::{AgentSpec, Slot};
use crate::util::error::Error;
use crate::util::text::{excerpt, suggest};
use sweep::{Setting, Sweep, Target};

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

impl Tournament {
    /// Reads a config from text. Its paths are relative to the working folder.
    ///
    /// # Errors
    /// When the config is wrong; the message gives the line and the key.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Source { name: "config".into(), text: text.into() }
            .prepare(&Context::default(), Seed::default())
    }

    /// Reads a config file. Its paths are relative to its folder.
    ///
    /// # Errors
    /// When the file cannot be read or is wrong; the message gives the line and the key.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Source::read(path)?.prepare(&Context::beside(path), Seed::default())
    }
}

/// The seeds that come before and after the config's own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seed {
    pub forced: Option<u64>,
    pub fallback: Option<u64>,
}

impl Source {
    pub fn prepare(&self, context: &Context, seed: Seed) -> Result<Tournament, Error> {
        prepare(&self.parse()?, context, seed).map_err(|problem| self.explain(&problem))
    }
}

/// A fresh seed, small enough to survive any JSON reader.
pub(crate) fn draw_seed() -> u64 {
    rand::random::<u64>() >> 16
}

pub(crate) fn prepare(
    config: &Table,
    context: &Context,
    seed: Seed,
) -> Result<Tournament, Problem> {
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
    let sprt = document
        .sprt
        .as_ref()
        .map(read_sprt)
        .transpose()
        .map_err(|problem| problem.within("sprt"))?;
    let sweep = Sweep::read(&document.sweep, &names).map_err(|problem| problem.within("sweep"))?;

    let mut budget = limits::Budget::default();
    let (mut points, mut all_rules, mut people) =
        (Vec::new(), Vec::new(), vec![false; names.len()]);
    for swept in sweep.points() {
        let (game, mut rules) = configure(&document.game, Target::Game, &swept, build_game)?;
        let players = rules.game.players();
        budget.spend(&settings, names.len(), players)?;
        let mut entrants = Vec::new();
        for (index, agent) in agents.iter().enumerate() {
            entrants.push(configure(agent, Target::Agent(index), &swept, |table| {
                let spec: Box<dyn AgentSpec> = keys::read(table)?;
                let mut slot = Slot::new(&rules.game, &game, context);
                rules.lineup.enter(&*spec, &mut slot)?;
                people[index] |= slot.is_person;
                Ok(Entrant { spec: to_json(&spec), checksums: slot.checksums })
            })?);
        }
        let params = swept
            .iter()
            .map(|setting| (setting.axis.name.clone(), to_json(setting.value)))
            .collect();
        points.push(Point { params, game, players, agents: entrants });
        all_rules.push(rules);
    }
    let seed = seed.forced.or(document.seed).or(seed.fallback).unwrap_or_else(draw_seed);
    let plan = Plan { seed, settings, sprt, agents: names, points };
    check_shape(&plan)?;
    Ok(Tournament::new(plan, all_rules, people))
}

/// The game that a `[game]` table describes, and that table with its defaults filled in.
pub(crate) fn build_game(table: &Table) -> Result<(serde_json::Value, Rules), Problem> {
    let spec: Box<dyn GameSpec> = keys::read(table)?;
    let rules = spec.build()?;
    let players = rules.game.players();
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(Problem::at(
            "type",
            format!("a game has 2 to {MAX_PLAYERS} seats, not {players}"),
        ));
    }
    Ok((to_json(&spec), rules))
}

fn to_json(value: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Builds something from `table` with the swept values put in, and blames each problem on the
/// place that its value came from.
fn configure<T>(
    table: &Table,
    target: Target,
    swept: &[Setting],
    build: impl FnOnce(&Table) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let mut own = swept.iter().filter(|setting| setting.axis.target == target);
    let mut table = table.clone();
    table.extend(own.clone().map(|setting| (setting.axis.key.clone(), setting.value.clone())));
    build(&table).map_err(|mut problem| {
        if let Some(setting) = own.find(|setting| problem.path.first() == Some(&setting.axis.key)) {
            return Problem { path: setting.axis.path.clone(), ..problem }.within("sweep");
        }
        if !swept.is_empty() {
            problem.message += &format!(" (with {})", swept.iter().format(", "));
        }
        match target {
            Target::Game => problem.within("game"),
            Target::Agent(index) => problem.within(index).within("agents"),
        }
    })
}

/// The agents' names, and their tables without them.
fn read_agents(list: &Value) -> Result<(Vec<String>, Vec<Table>), Problem> {
    let (mut names, mut tables) = (Vec::new(), Vec::new());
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

/// Checks a plan that was stored, and so may have been damaged.
pub(crate) fn check_plan(plan: &Plan) -> Result<(), Problem> {
    limits::check_agents(plan.agents.len())?;
    limits::check_match(&plan.settings)?;
    plan.sprt.as_ref().map(limits::check_sprt).transpose()?;
    let keys = |point: &Point| point.params.iter().map(|(key, _)| key.clone()).collect_vec();
    let fits = |point: &Point| {
        (2..=MAX_PLAYERS).contains(&point.players) && point.agents.len() == plan.agents.len()
    };
    if !plan.points.iter().all(fits) || plan.points.iter().map(keys).all_equal_value().is_err() {
        return Err(Problem::here("its points do not fit together"));
    }
    let mut budget = limits::Budget::default();
    for point in &plan.points {
        budget.spend(&plan.settings, plan.agents.len(), point.players)?;
    }
    check_shape(plan)
}

/// Checks what depends on both the number of agents and the number of seats.
fn check_shape(plan: &Plan) -> Result<(), Problem> {
    let agents = plan.agents.len();
    let seats = plan.points.iter().map(|point| point.players).min().unwrap_or_default();
    if plan.settings.format == Format::Single && agents > seats {
        let message = format!("a single game has {seats} seats, too few for {agents} agents");
        return Err(Problem::at("format", message).within("match"));
    }
    if plan.sprt.is_some() && (agents, seats, plan.points.len()) != (2, 2, 1) {
        return Err(Problem::at(
            "sprt",
            "an SPRT needs two agents, a two-player game and no sweep",
        ));
    }
    Ok(())
}
