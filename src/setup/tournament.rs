//! A validated config, ready to be played.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::builder::TournamentBuilder;
use super::config::{Config, TuneTable};
use super::rules::Rules;
use crate::play::lineup::Lineup;
use crate::play::plan::Plan;
use crate::spec::{Offer, Traits};
use crate::util::error::Error;
use crate::util::observer::Quiet;
use crate::util::parallel::all_cores;
use crate::util::temporary::Temporary;

/// The games that a config declares, with every agent built and checked. The
/// [operations](crate::ops) play them.
///
/// ```
/// let tournament = tournoi::Tournament::from_toml(r#"
///     seed = 7
///     game = { type = "bobail" }
///     match = { games = 20 }
///     agents = [{ type = "mcts" }, { type = "random" }]
/// "#)?;
/// let summary = tournament.run()?;
/// assert_eq!(summary.points[0].standings[0].name, "mcts");
/// # Ok::<(), tournoi::Error>(())
/// ```
pub struct Tournament {
    pub(crate) plan: Plan,
    /// For each point of the sweep.
    pub(crate) venues: Vec<Venue>,
    /// The `[tune]` table.
    pub(crate) tune: Option<TuneTable>,
    pub(crate) threads: usize,
    pub(crate) seed_was_drawn: bool,
    /// Whether it stands for a game's name alone, so that nobody has chosen its size.
    pub(crate) is_bare_game: bool,
    /// The config's text.
    pub(crate) config: String,
    /// The config's file, and those that it names.
    pub(crate) inputs: Vec<PathBuf>,
    /// A bundled config's bots, whose files must outlive their processes.
    pub(crate) _unpacked: Option<Temporary>,
}

/// The game and the agents at one point of the sweep.
pub(crate) struct Venue {
    pub rules: Rules,
    /// In the config's order.
    pub entries: Vec<Entry>,
    pub lineup: Box<dyn Lineup>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub offer: Offer,
    pub traits: Traits,
}

impl Venue {
    pub fn new(rules: Rules, entries: Vec<Entry>) -> Self {
        let offers = entries.iter().map(|entry| entry.offer.clone()).collect_vec();
        Self { lineup: rules.lineup(&offers), rules, entries }
    }

    /// For another point with the same agents.
    pub fn share(&self) -> Self {
        Self::new(self.rules.clone(), self.entries.clone())
    }
}

impl Tournament {
    pub(crate) fn new(plan: Plan, venues: Vec<Venue>, seed_was_drawn: bool) -> Self {
        Self {
            plan,
            venues,
            tune: None,
            threads: all_cores(),
            seed_was_drawn,
            is_bare_game: false,
            config: String::new(),
            inputs: Vec::new(),
            _unpacked: None,
        }
    }

    /// Starts a tournament that is described in code.
    pub fn builder() -> TournamentBuilder {
        TournamentBuilder::default()
    }

    /// Reads a config from text. Its paths are relative to the working folder.
    ///
    /// # Errors
    /// When the config is wrong; the message gives the line and the key.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Config::from_toml(text).prepare(&Quiet)
    }

    /// Reads a config file. Its paths are relative to its folder.
    ///
    /// # Errors
    /// When the file cannot be read or is wrong; the message gives the line and the key.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Config::from_file(path)?.prepare(&Quiet)
    }

    /// The same tournament on this many threads, instead of all cores. No result changes.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// The same tournament with this seed, instead of the config's.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self.seed_was_drawn = false;
        self
    }

    /// The agents' names, in the config's order.
    pub fn agents(&self) -> &[String] {
        &self.plan.agents
    }

    /// The names of the agents that have a trait at any point.
    pub(crate) fn agents_where(
        &self,
        has_trait: fn(&Traits) -> bool,
    ) -> impl Iterator<Item = &String> {
        let has_it = move |agent: usize| {
            self.venues.iter().any(|venue| has_trait(&venue.entries[agent].traits))
        };
        self.agents()
            .iter()
            .enumerate()
            .filter(move |&(agent, _)| has_it(agent))
            .map(|(_, name)| name)
    }

    pub(crate) fn has_people(&self) -> bool {
        self.agents_where(|traits| traits.is_person).next().is_some()
    }
}
