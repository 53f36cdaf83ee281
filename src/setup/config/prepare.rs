//! Turns a config's table into a tournament, by building the game and the agents of each point.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use itertools::Itertools;
use toml::Table;

use super::agent_table::AgentTable;
use super::broken_agent::BrokenAgent;
use super::extras::{AgentValue, ConfigExtras, FIXED_VALUE};
use super::hand_ins::authors;
use super::sections::Sections;
use super::sweep::{SweepTarget, SweptValue, set_key};
use super::{limits, opening_book};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::play::plan::{Edition, Entrant, Plan, Point};
use crate::setup::problem::Problem;
use crate::setup::registry::{self, to_json};
use crate::setup::rules::Rules;
use crate::setup::tournament::{Entry, PointSetup, Tournament};
use crate::setup::wrapping;
use crate::spec::{AgentInfo, Context, DynAgentSpec, ErasedFactory, Roster, Slot};
use crate::util::entropy::fresh_bits;
use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::files;
use crate::util::observer::check_cancelled;

pub(crate) fn prepare(
    config: &Table,
    extras: &ConfigExtras,
    context: &Context,
) -> Result<Tournament, Problem> {
    let mut sections = Sections::read(config, &extras.overrides, context)?;
    if let Some(trials) = &extras.trials {
        trials.arrange(&mut sections);
    }
    let mut builder = PointBuilder {
        sections: &sections,
        extras,
        context,
        schedule_size: limits::ScheduleSize::default(),
        reported: BTreeSet::new(),
        entrants: BTreeMap::new(),
        refusals: BTreeMap::new(),
    };
    let mut points = Vec::new();
    let mut setups = Vec::new();
    for swept in sections.sweep.points() {
        let (point, setup) = builder.point(&swept)?;
        points.push(point);
        setups.push(setup);
    }
    builder.report_refusals(points.len())?;
    let book = match &sections.settings.openings {
        Some(path) => opening_book::read(path, &setups, context)
            .map_err(|why| Problem::from(why).within("match"))?,
        None => Vec::new(),
    };
    let seed = extras.seed.or(sections.seed);
    let Sections { mut settings, names, agents, sprt, tune, .. } = sections;
    settings.sit_out.clear();
    let hand_ins = authors(&agents, &context.folder)
        .map_err(|why| Problem::at("agents", format!("{why:#}")))?;
    let is_confined = |entry: &Entry| !entry.info.sandboxes.is_empty();
    let must_be_secret =
        !hand_ins.is_empty() || setups.iter().any(|setup| setup.entries.iter().any(is_confined));
    let mut plan = Plan {
        edition: Edition::default(),
        seed: seed.unwrap_or_else(|| random_seed(must_be_secret)),
        settings,
        sprt,
        agents: names,
        hand_ins,
        points,
        samples: BTreeMap::new(),
        book,
        is_open_ended: false,
    };
    limits::check_shape(&plan)?;
    plan.draw_tables(None);
    let mut tournament = Tournament::new(plan, setups, seed.is_none());
    tournament.tune = tune;
    tournament.inputs.extend(context.inputs.take());
    for name in tournament.agents_where(|info| info.is_uncompiled) {
        context.observer.note(&format!(
            "`{name}` is not compiled for this game, so it plays more slowly; see `Rules::compile`."
        ));
    }
    Ok(tournament)
}

/// A fresh seed. Unless bots might search for it, it is small enough for any JSON reader to read
/// exactly.
fn random_seed(must_be_secret: bool) -> u64 {
    if must_be_secret { fresh_bits() } else { fresh_bits() >> 16 }
}

struct PointBuilder<'a> {
    sections: &'a Sections,
    extras: &'a ConfigExtras,
    context: &'a Context<'a>,
    schedule_size: limits::ScheduleSize,
    /// The broken entries that the user has been told of.
    reported: BTreeSet<String>,
    /// The latest entrant with each table, by the agent's place and the table's checksum.
    entrants: BTreeMap<(usize, String), Arc<Entrant>>,
    /// For each agent that sits out, its first reason and the number of such points.
    refusals: BTreeMap<usize, (Problem, usize)>,
}

impl PointBuilder<'_> {
    fn point(&mut self, swept: &[SweptValue]) -> Result<(Point, PointSetup), Problem> {
        let rules = self.rules(swept)?;
        let players = rules.game.players();
        self.schedule_size.add_point(
            &self.sections.settings,
            self.sections.names.len(),
            players,
        )?;
        let game = rules.table();
        let roster = PointRoster { builder: self, swept };
        let mut entrants = Vec::new();
        let mut entries = Vec::new();
        let (mut broken, mut refusals) = (Vec::new(), Vec::new());
        for (index, agent) in self.sections.agents.iter().enumerate() {
            let mut slot = rules.slot(&game, self.context);
            slot.roster = Some(&roster);
            let entered = self.agent(index, swept, &mut slot);
            let sits_out = entered.is_err() && self.sections.settings.sit_out.contains(&agent.name);
            let (spec, factory) = match entered {
                Ok(entered) => entered,
                Err(problem) if problem.kind == ErrorKind::Cancelled => return Err(problem),
                Err(problem) if sits_out => {
                    BrokenAgent::fill(&mut slot, &problem.message);
                    slot.info = AgentInfo::default();
                    refusals.push((index, problem));
                    (to_json(&agent.keys), wrapping::take_factory(&mut slot, &agent.name)?)
                }
                Err(problem) if agent.hand_in.is_some() => {
                    BrokenAgent::fill(&mut slot, &problem.message);
                    broken.push((agent, problem));
                    (to_json(&agent.keys), wrapping::take_factory(&mut slot, &agent.name)?)
                }
                Err(mut problem) => {
                    if problem.kind == ErrorKind::Unsupported && !swept.is_empty() {
                        problem.message += "; an agent in `match.sit_out` leaves such points out";
                    }
                    return Err(problem);
                }
            };
            if let Some(version) = self.extras.versions.get(&agent.name) {
                slot.state_version(version);
            }
            let version = slot.info.evidence.version.clone();
            entrants.push(Entrant {
                spec,
                sits_out,
                checksums: take(&mut slot.info.checksums),
                evaluation: slot.info.revision,
                evidence: Some(take(&mut slot.info.evidence)),
                derived: take(&mut slot.info.derived),
                sources: take(&mut slot.info.sources),
            });
            slot.info.evidence.version = version;
            entries.push(Entry { factory, info: slot.info });
        }
        self.report_broken(broken)?;
        for (agent, problem) in refusals {
            self.refusals.entry(agent).or_insert((problem, 0)).1 += 1;
        }
        let params =
            swept.iter().map(|setting| (setting.axis.name.clone(), to_json(setting.value)));
        let agents =
            entrants.into_iter().enumerate().map(|(agent, entrant)| self.share(agent, entrant));
        let point = Point {
            params: params.collect(),
            game,
            players,
            game_version: rules.version(),
            payoff_range: PayoffRange::of(&rules.game),
            agents: agents.collect(),
        };
        Ok((point, PointSetup::new(rules, entries)))
    }

    /// Says why agents sit out. It is an error if one can play at none of the `points`.
    fn report_refusals(self, points: usize) -> Result<(), Problem> {
        for (agent, (first, refused)) in self.refusals {
            let name = &self.sections.names[agent];
            if refused == points {
                return Err(first);
            }
            let why = first.message;
            self.context
                .observer
                .warn(&format!("`{name}` sits out {refused} of {points} points: {why}"));
        }
        Ok(())
    }

    /// Takes an earlier point's entrant if that is the same, since one may list many files.
    fn share(&mut self, agent: usize, entrant: Entrant) -> Arc<Entrant> {
        let key = (agent, files::checksum(entrant.spec.to_string().as_bytes()));
        if self.entrants.get(&key).is_none_or(|earlier| **earlier != entrant) {
            self.entrants.insert(key.clone(), Arc::new(entrant));
        }
        self.entrants[&key].clone()
    }

    /// Warns of broken entries, which do not stop the others. It is an error if all of a table's
    /// are broken.
    fn report_broken(&mut self, mut broken: Vec<(&AgentTable, Problem)>) -> Result<(), Problem> {
        let broken_counts = broken.iter().counts_by(|(agent, _)| agent.origin);
        let all = self.sections.agents.iter().counts_by(|agent| agent.origin);
        let is_all_broken =
            |(agent, _): &(&AgentTable, _)| broken_counts[&agent.origin] == all[&agent.origin];
        if let Some(place) = broken.iter().position(is_all_broken) {
            return Err(broken.swap_remove(place).1);
        }
        for (AgentTable { name, .. }, problem) in broken {
            if self.reported.insert(name.clone()) {
                let why = problem.message;
                self.context
                    .observer
                    .warn(&format!("`{name}` is broken, and forfeits its games: {why}"));
            }
        }
        Ok(())
    }

    fn rules(&self, swept: &[SweptValue]) -> Result<Rules, Problem> {
        self.configure(SweepTarget::Game, swept, |table| {
            let Some(rules) = &self.extras.game else {
                let build = || Rules::from_table(table, &self.context.folder);
                return Ok(Rules::clone(&*self.context.shared(&table.to_string(), build)?));
            };
            if let Some(setting) = swept.iter().find(|own| own.axis.target == SweepTarget::Game) {
                return Err(Problem::at(&setting.axis.key, FIXED_VALUE));
            }
            rules.validate()?;
            Ok(rules.clone())
        })
    }

    /// An agent's table with its defaults filled in, and the agent.
    fn agent(
        &self,
        index: usize,
        swept: &[SweptValue],
        slot: &mut Slot,
    ) -> Result<(serde_json::Value, ErasedFactory), Problem> {
        let target = SweepTarget::Agent(index);
        let AgentTable { origin, hand_in, .. } = &self.sections.agents[index];
        slot.hand_in.clone_from(hand_in);
        self.configure(target, swept, |table| {
            check_cancelled(self.context.observer).map_err(SpecError::from)?;
            if let Some(value) = self.extras.agents.get(origin) {
                let spec = value.table_with(table, &self.tuned_keys(*origin))?;
                slot.params = AgentValue::params_in(&spec);
                return Ok((spec, (value.enter)(slot)?));
            }
            let read = registry::read::<DynAgentSpec>(table)?;
            if let Some(hand_in) = hand_in {
                slot.depend_on_hand_in(hand_in)?;
            }
            Ok((read.table, wrapping::enter(&*read.spec, slot)?))
        })
    }

    /// The keys that `[tune]` names, if it is about the agent from this table of the config.
    fn tuned_keys(&self, origin: usize) -> Vec<&str> {
        let tune = self.sections.tune.iter();
        let own = tune.filter(|tune| self.sections.agents[tune.agent].origin == origin);
        own.flat_map(|tune| &tune.ranges).map(|range| range.key.as_str()).collect()
    }

    /// Builds something from the target's table with the swept values put in. A problem is reported
    /// at the place that its value came from.
    fn configure<T>(
        &self,
        target: SweepTarget,
        swept: &[SweptValue],
        build: impl FnOnce(&Table) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let agent = match target {
            SweepTarget::Game => None,
            SweepTarget::Agent(index) => Some(&self.sections.agents[index]),
        };
        let mut own = swept.iter().filter(|setting| setting.axis.target == target);
        let mut table = agent.map_or(&self.sections.game, |agent| &agent.keys).clone();
        for setting in own.clone() {
            set_key(&mut table, &setting.axis.key, setting.value.clone());
        }
        build(&table).map_err(|mut problem| {
            let key = problem.path.first().cloned().unwrap_or_default();
            if let Some(setting) =
                own.find(|setting| setting.axis.key.split('.').next() == Some(&key))
            {
                return Problem { path: setting.axis.path.clone(), ..problem };
            }
            if !swept.is_empty() {
                problem.message += &format!(" (with {})", swept.iter().format(", "));
            }
            let Some(agent) = agent else { return problem.within("game") };
            problem.full_key = Some(format!("agents.{}.{key}", agent.name));
            problem.within(agent.origin).within("agents")
        })
    }
}

struct PointRoster<'a> {
    builder: &'a PointBuilder<'a>,
    swept: &'a [SweptValue<'a>],
}

impl Roster for PointRoster<'_> {
    fn names(&self) -> &[String] {
        &self.builder.sections.names
    }

    fn enter(&self, agent: usize, slot: &mut Slot) -> Result<ErasedFactory, Error> {
        let entered = self.builder.agent(agent, self.swept, slot);
        entered
            .map(|(_, factory)| factory)
            .map_err(|problem| Error::new(problem.kind, problem.message))
    }
}
