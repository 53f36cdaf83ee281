//! The parts of a config that are the same at every point of its sweep.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Table, Value};

use super::agent_table::AgentTable;
use super::overrides::Override;
use super::sweep::{Sweep, SweepTarget, resolve, set_key};
use super::tune_table::TuneTable;
use super::{agent_list, limits};
use crate::play::plan::{Format, Match, Seats, Sprt};
use crate::setup::keys;
use crate::setup::problem::{Problem, no_such_agent};
use crate::spec::Context;
use crate::util::text::{excerpt, suggest};

const USUAL_TABLES: usize = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopLevelKeys {
    seed: Option<u64>,
    game: Table,
    #[serde(default, rename = "match")]
    settings: Table,
    agents: Vec<IgnoredAny>,
    #[serde(default)]
    sweep: Table,
    sprt: Option<Table>,
    tune: Option<Table>,
}

pub struct Sections {
    pub seed: Option<u64>,
    pub game: Table,
    pub settings: Match,
    pub names: Vec<String>,
    pub agents: Vec<AgentTable>,
    pub sweep: Sweep,
    pub sprt: Option<Sprt>,
    pub tune: Option<TuneTable>,
}

impl Sections {
    pub fn read(
        config: &Table,
        overrides: &[Override],
        context: &Context,
    ) -> Result<Self, Problem> {
        let mut config = config.clone();
        overrides.iter().try_for_each(|setting| setting.apply(&mut config))?;
        if config.get("agents").is_some_and(|agents| !agents.is_array()) {
            return Err(Problem::at(
                "agents",
                "give each agent a table of its own, headed `[[agents]]`",
            ));
        }
        let document: TopLevelKeys = keys::read(&config)?;
        limits::check_agents(document.agents.len())?;
        let mut agents = agent_list::read(&config["agents"], context)?;
        let names: Vec<_> = agents.iter().map(|agent| agent.name.clone()).collect();
        let settings =
            read_match(&document.settings, &names).map_err(|problem| problem.within("match"))?;
        let sprt = match &document.sprt {
            Some(table) => Some(read_sprt(table).map_err(|problem| problem.within("sprt"))?),
            None => None,
        };
        let tune = match &document.tune {
            Some(table) => {
                Some(TuneTable::read(table, &names).map_err(|problem| problem.within("tune"))?)
            }
            None => None,
        };
        let mut sweep =
            Sweep::read(&document.sweep, &names).map_err(|problem| problem.within("sweep"))?;
        for axis in sweep.axes() {
            if let SweepTarget::Agent(agent) = axis.target {
                warn_of_a_new_param(&agents[agent], &axis.key, context);
            }
        }
        for setting in overrides {
            sweep.narrow(&setting.key, &setting.value);
        }
        for setting in overrides.iter().filter(|setting| setting.is_for_an_agent()) {
            let resolved = resolve(&setting.key, &names).map_err(|why| setting.problem(why))?;
            if let (SweepTarget::Agent(agent), key) = resolved {
                warn_of_a_new_param(&agents[agent], key, context);
                set_key(&mut agents[agent].keys, key, setting.value.clone());
            }
        }
        Ok(Self {
            seed: document.seed,
            game: document.game,
            settings,
            names,
            agents,
            sweep,
            sprt,
            tune,
        })
    }
}

/// Warns of a new key in an inner table, since an agent's type cannot tell whether it is misspelt.
fn warn_of_a_new_param(agent: &AgentTable, key: &str, context: &Context) {
    let Some((outer, inner)) = key.split_once('.') else { return };
    let Some(Value::Table(known)) = agent.keys.get(outer) else { return };
    let inner = inner.split('.').next().unwrap_or(inner);
    if !known.is_empty() && !known.contains_key(inner) {
        let advice = suggest(inner, known.keys().map(String::as_str));
        context.observer.warn(&format!(
            "`{}` has no `{}` among its own `{outer}`, and gets it as a new key; {advice}",
            agent.name,
            excerpt(inner)
        ));
    }
}

fn read_match(table: &Table, agents: &[String]) -> Result<Match, Problem> {
    let settings: Match = keys::read(table)?;
    limits::check_match(&settings)?;
    let named = [
        ("fill", settings.fill.as_slice()),
        ("anchor", settings.anchor.as_slice()),
        ("sit_out", &settings.sit_out),
    ];
    for (key, names) in named {
        if let Some(name) = names.iter().find(|&name| !agents.contains(name)) {
            return Err(Problem::at(key, no_such_agent(name, agents)));
        }
    }
    if settings.tables.is_some() && settings.format != Format::Sampled {
        return Err(Problem::at("tables", "only `format = \"sampled\"` draws a number of tables"));
    }
    Ok(match settings.format {
        Format::Single => Match { games: 1, seats: Seats::Fixed, ..settings },
        Format::Sampled => Match { tables: settings.tables.or(Some(USUAL_TABLES)), ..settings },
        _ => settings,
    })
}

fn read_sprt(table: &Table) -> Result<Sprt, Problem> {
    let sprt: Sprt = keys::read(table)?;
    limits::check_sprt(&sprt)?;
    Ok(sprt)
}
