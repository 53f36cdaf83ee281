//! The agents that the lobby offers, and how each is built.

use std::sync::Arc;

use itertools::{Itertools, izip};
use serde::Serialize;
use serde_json::Value;

use super::lobby::PERSON;
use super::preparations::Preparations;
use crate::agents::{LEVELS, SELF_CONTAINED, lacks_its_table};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::setup::config::Config;
use crate::setup::inline;
use crate::setup::registry::{self, bundled_name};
use crate::setup::rules::Rules;
use crate::setup::tournament::Tournament;
use crate::spec::{Console, DynAgentSpec};
use crate::util::error::Error;
use crate::util::observer::{Observer, Quiet};

const MAX_PREPARED: usize = 8;

pub struct Opponents {
    /// The agents that the command line has added, each as a name and the text that describes the
    /// agent.
    extra: Vec<(String, String)>,
    configs: Vec<OfferedConfig>,
    /// A config's `human` cannot be built without this, though it is never offered.
    console: Arc<dyn Console>,
    prepared: Preparations<Factory<AnyGame>>,
}

struct OfferedConfig {
    config: Config,
    /// For each point of the sweep, its `[game]` table and the agents that play there.
    points: Vec<(Value, Vec<String>)>,
}

#[derive(Clone, Serialize)]
pub struct Opponent {
    pub name: String,
    about: &'static str,
    group: &'static str,
    #[serde(skip)]
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// A bundled agent, as the command line writes it.
    Bundled(String),
    /// A user's agent, as the command line writes it.
    Extra(String),
    Config {
        config: Config,
        point: usize,
    },
}

impl Opponents {
    /// An agent is written `TEXT` or `NAME=TEXT`.
    pub fn new(agents: &[String], console: Arc<dyn Console>) -> Result<Self, Error> {
        let extra: Vec<_> = agents.iter().map(|text| parse_extra_agent(text)).try_collect()?;
        check_names(extra.iter().map(|(name, _)| name))?;
        Ok(Self { extra, configs: Vec::new(), console, prepared: Preparations::new(MAX_PREPARED) })
    }

    pub fn add_config(&mut self, config: Config, tournament: &Tournament) -> Result<(), Error> {
        let mut points = Vec::new();
        for (setup, point) in tournament.setups.iter().zip(&tournament.plan.points) {
            let agents = izip!(tournament.agents(), &point.agents, &setup.entries);
            let playing =
                agents.filter(|(_, agent, entry)| !agent.sits_out && !entry.info.is_person);
            let names = playing.map(|(name, ..)| name.clone()).collect_vec();
            check_names(names.iter())?;
            points.push((setup.rules.table(), names));
        }
        self.configs.push(OfferedConfig { config, points });
        Ok(())
    }

    /// Returns a warning for each extra agent that can play none of the games, with the reason from
    /// the first game. This is not an error, because the agent may play a game with other keys.
    pub fn warnings(&self, games: &[Rules]) -> Vec<String> {
        let warning = |(name, text): &(String, String)| {
            let errors = games.iter().map(|rules| rules.agent(text, &Quiet).err());
            let errors: Vec<_> = errors.collect::<Option<_>>()?;
            Some(format!("`{name}` cannot play: {}", errors.first()?))
        };
        self.extra.iter().filter_map(warning).collect()
    }

    /// `chosen` is the game's name in the lobby. If that is a config, its agents come first.
    pub fn offered(&self, chosen: &str, rules: &Rules) -> Vec<Opponent> {
        let (game, table) = (rules.game(), rules.table());
        let mut offered = Vec::new();
        let mut offer = |name: &str, about, group, source| {
            offered.push(Opponent { name: name.into(), about, group, source });
        };
        for (name, text) in &self.extra {
            offer(name, "", "Yours", Source::Extra(text.clone()));
        }
        let configs = self.configs.iter().sorted_by_key(|own| own.config.name() != chosen);
        for OfferedConfig { config, points } in configs {
            let Some(point) = points.iter().position(|(game, _)| *game == table) else { continue };
            for name in &points[point].1 {
                offer(name, "", "Yours", Source::Config { config: config.clone(), point });
            }
        }
        for level in &LEVELS {
            let agent = level.agent(game);
            if game.can_sample() || about_if_it_plays(agent, game).is_some() {
                offer(level.name, level.about, "Levels", Source::Bundled(agent.into()));
            }
        }
        for name in SELF_CONTAINED.into_iter().filter(|name| !lacks_its_table(name, game)) {
            if let Some(about) = about_if_it_plays(&bundled_name(name), game) {
                offer(name, about, "Agents", Source::Bundled(bundled_name(name)));
            }
        }
        offered.into_iter().unique_by(|opponent| opponent.name.clone()).collect()
    }

    pub fn build(
        &self,
        opponent: &Opponent,
        rules: &Rules,
        request: &dyn Observer,
    ) -> Result<Factory<AnyGame>, Error> {
        let Opponent { name, source, .. } = opponent.clone();
        let origin = match &source {
            Source::Bundled(text) | Source::Extra(text) => text,
            Source::Config { config, .. } => config.name(),
        };
        let key = format!("{name} {origin} {} {:?}", rules.table(), rules.version());
        // A user's agent is built again for each game, since its files may have been edited.
        if !matches!(source, Source::Bundled(_)) {
            self.prepared.forget_if_made(&key);
        }
        let (rules, console) = (rules.clone(), self.console.clone());
        self.prepared.get(&key, &opponent.name, request, move |observer| match source {
            Source::Bundled(text) | Source::Extra(text) => rules.agent(&text, observer),
            Source::Config { config, point } => {
                from_config(config.prepare_with(Some(console), observer)?, point, &name)
            }
        })
    }

    pub fn progress(&self) -> Vec<String> {
        self.prepared.progress()
    }
}

/// The lobby tells its choices apart by their names.
fn check_names<'a>(names: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    match names.map(String::as_str).chain([PERSON]).duplicates().next() {
        Some(name) => Err(Error::input(format!(
            "the name `{name}` is taken; give the agent another, as in `--agent NAME=AGENT`"
        ))),
        None => Ok(()),
    }
}

fn from_config(
    tournament: Tournament,
    point: usize,
    name: &str,
) -> Result<Factory<AnyGame>, Error> {
    let agent = tournament.agents().iter().position(|own| own == name);
    let entry = tournament.setups.get(point).and_then(|setup| setup.entries.get(agent?));
    let changed = || Error::input("the config's agents have changed; start the server again");
    let factory = entry.ok_or_else(changed)?.factory.clone().erased();
    // A bundled config's bots have their files for as long as the tournament lives.
    Ok(Factory::new(move || {
        let _kept = &tournament;
        factory.make()
    }))
}

fn about_if_it_plays(agent: &str, game: &AnyGame) -> Option<&'static str> {
    let spec = registry::read::<DynAgentSpec>(&inline::table(agent).ok()?).ok()?.spec;
    spec.plays(game).unwrap_or(true).then(|| spec.about())
}

fn parse_extra_agent(text: &str) -> Result<(String, String), Error> {
    let named = text.split_once('=').filter(|(name, _)| !name.contains(':'));
    let (name, agent) = named.unwrap_or((text.split(':').next().unwrap_or_default(), text));
    registry::read::<DynAgentSpec>(&inline::table(agent)?)
        .map_err(|problem| problem.typed_as(agent))?;
    Ok((name.into(), agent.into()))
}
