//! Reads a config, and checks all of it before any game is played.

mod limits;
mod sections;
mod source;
mod sweep;

use std::collections::BTreeMap;

use itertools::Itertools;
use toml::Table;

pub(crate) use limits::check_plan;
pub(crate) use sections::no_such_agent;
pub use source::Config;

use super::problem::Problem;
use super::registry::{self, to_json};
use super::rules::Rules;
use super::tournament::{Entry, Tournament, Venue};
use super::wrapping;
use crate::core::game::Game;
use crate::play::plan::{Edition, Entrant, Plan, Point};
use crate::spec::{Context, DynAgentSpec, Offer, Roster, Slot};
use crate::util::error::{Error, SpecError};
use crate::util::observer::check_cancelled;
use sections::Sections;
use sweep::{Setting, Target};

/// What comes beside a config's table. A value's own table there only holds its place.
#[derive(Default)]
pub(super) struct Values {
    pub seed: Option<u64>,
    pub game: Option<Rules>,
    /// By their places in the config.
    pub agents: BTreeMap<usize, AgentValue>,
}

pub(super) struct AgentValue {
    /// What a run folder keeps of it.
    pub table: serde_json::Value,
    pub enter: Box<EnterAgent>,
}

type EnterAgent = dyn Fn(&mut Slot) -> Result<Offer, SpecError> + Send + Sync;

pub(super) fn prepare(
    config: &Table,
    values: &Values,
    context: &Context,
) -> Result<Tournament, Problem> {
    let sections = Sections::read(config)?;
    let mut preparer =
        Preparer { sections: &sections, values, context, budget: limits::Budget::default() };
    let mut points = Vec::new();
    let mut venues = Vec::new();
    for swept in sections.sweep.points() {
        let (point, venue) = preparer.point(&swept)?;
        points.push(point);
        venues.push(venue);
    }
    let seed = values.seed.or(sections.seed);
    let Sections { settings, names, sprt, .. } = sections;
    let plan = Plan {
        edition: Edition::default(),
        seed: seed.unwrap_or_else(draw_seed),
        settings,
        sprt,
        agents: names,
        points,
    };
    limits::check_shape(&plan)?;
    let mut tournament = Tournament::new(plan, venues, seed.is_none());
    tournament.inputs.extend(context.inputs.take());
    for name in tournament.agents_where(|traits| traits.is_uncompiled) {
        context.observer.note(&format!(
            "`{name}` is not compiled for this game, so it plays more slowly; see `Rules::compile`."
        ));
    }
    Ok(tournament)
}

/// A fresh seed, small enough to survive any JSON reader.
fn draw_seed() -> u64 {
    rand::random::<u64>() >> 16
}

struct Preparer<'a> {
    sections: &'a Sections,
    values: &'a Values,
    context: &'a Context<'a>,
    budget: limits::Budget,
}

impl Preparer<'_> {
    fn point(&mut self, swept: &[Setting]) -> Result<(Point, Venue), Problem> {
        let rules = self.rules(swept)?;
        let players = rules.game.players();
        self.budget.spend(&self.sections.settings, self.sections.names.len(), players)?;
        let game = rules.table();
        let roster = PointRoster { preparer: self, swept };
        let mut entrants = Vec::new();
        let mut entries = Vec::new();
        for index in 0..self.sections.agents.len() {
            let mut slot = rules.slot(&game, self.context);
            slot.roster = Some(&roster);
            let (spec, offer) = self.agent(index, swept, &mut slot)?;
            entrants.push(Entrant {
                spec,
                checksums: slot.traits.checksums.clone(),
                derived: slot.traits.derived.clone(),
            });
            entries.push(Entry { offer, traits: slot.traits });
        }
        let params =
            swept.iter().map(|setting| (setting.axis.name.clone(), to_json(setting.value)));
        let point = Point { params: params.collect(), game, players, agents: entrants };
        Ok((point, Venue::new(rules, entries)))
    }

    fn rules(&self, swept: &[Setting]) -> Result<Rules, Problem> {
        configure(&self.sections.game, Target::Game, swept, |table| {
            let Some(rules) = &self.values.game else { return Rules::from_table(table) };
            check_not_swept(Target::Game, swept)?;
            rules.check_seats()?;
            Ok(rules.clone())
        })
    }

    /// An agent's table with its defaults filled in, and the agent.
    fn agent(
        &self,
        index: usize,
        swept: &[Setting],
        slot: &mut Slot,
    ) -> Result<(serde_json::Value, Offer), Problem> {
        let target = Target::Agent(index);
        configure(&self.sections.agents[index], target, swept, |table| {
            check_cancelled(self.context.observer).map_err(SpecError::from)?;
            if let Some(value) = self.values.agents.get(&index) {
                check_not_swept(target, swept)?;
                return Ok((value.table.clone(), (value.enter)(slot)?));
            }
            let read = registry::read::<DynAgentSpec>(table)?;
            Ok((read.table, wrapping::enter(&*read.spec, slot)?))
        })
    }
}

struct PointRoster<'a> {
    preparer: &'a Preparer<'a>,
    swept: &'a [Setting<'a>],
}

impl Roster for PointRoster<'_> {
    fn names(&self) -> &[String] {
        &self.preparer.sections.names
    }

    fn enter(&self, agent: usize, slot: &mut Slot) -> Result<Offer, Error> {
        let entered = self.preparer.agent(agent, self.swept, slot);
        entered.map(|(_, offer)| offer).map_err(|problem| Error::new(problem.kind, problem.message))
    }
}

fn check_not_swept(target: Target, swept: &[Setting]) -> Result<(), Problem> {
    match swept.iter().find(|setting| setting.axis.target == target) {
        Some(setting) => {
            Err(Problem::at(&setting.axis.key, "only what is given as text can be swept"))
        }
        None => Ok(()),
    }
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
