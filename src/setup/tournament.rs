//! A validated config, ready to be played.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::config::tune_table::TuneTable;
use super::rules::Rules;
use crate::play::lineup::Lineup;
use crate::play::plan::Plan;
use crate::spec::{AgentInfo, ErasedFactory};
use crate::util::error::Error;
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
    /// The game and the agents at each point of the sweep.
    pub(crate) setups: Vec<PointSetup>,
    /// The `[tune]` table.
    pub(crate) tune: Option<TuneTable>,
    pub(crate) threads: usize,
    pub(crate) seed_was_drawn: bool,
    /// Whether the tournament stands for a game's name alone, so that nobody has chosen its size.
    pub(crate) is_bare_game: bool,
    /// The config's text.
    pub(crate) config: String,
    /// The config's file, and those that it names.
    pub(crate) inputs: Vec<PathBuf>,
    /// A bundled config's bots, whose files must outlive their processes.
    pub(crate) _unpacked: Option<Temporary>,
}

/// The game and the agents at one point of the sweep.
pub(crate) struct PointSetup {
    pub rules: Rules,
    /// The agents, in the config's order.
    pub entries: Vec<Entry>,
    pub lineup: Box<dyn Lineup>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub factory: ErasedFactory,
    pub info: AgentInfo,
}

impl PointSetup {
    pub fn new(rules: Rules, entries: Vec<Entry>) -> Self {
        let factories = entries.iter().map(|entry| entry.factory.clone()).collect_vec();
        Self { lineup: rules.lineup(&factories), rules, entries }
    }

    /// A copy for another point with the same agents.
    pub fn share(&self) -> Self {
        Self::new(self.rules.clone(), self.entries.clone())
    }
}

impl Tournament {
    pub(crate) fn new(plan: Plan, setups: Vec<PointSetup>, seed_was_drawn: bool) -> Self {
        // Threads would only wait for each other in an interpreter, unless bots do the thinking.
        let gains_from_threads = |setup: &PointSetup| {
            setup.rules.loaded.is_none() || setup.entries.iter().any(|entry| entry.info.is_bot)
        };
        Self {
            threads: if setups.iter().any(gains_from_threads) { all_cores() } else { 1 },
            plan,
            setups,
            tune: None,
            seed_was_drawn,
            is_bare_game: false,
            config: String::new(),
            inputs: Vec::new(),
            _unpacked: None,
        }
    }

    /// The same tournament on this many threads, instead of all cores. No result changes.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// The same tournament with this seed, instead of the config's.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.plan.set_seed(seed);
        self.seed_was_drawn = false;
        self
    }

    /// The agents' names, in the config's order.
    pub fn agents(&self) -> &[String] {
        &self.plan.agents
    }

    /// The names of the agents whose info passes a test at any point.
    pub(crate) fn agents_where(
        &self,
        passes: impl Fn(&AgentInfo) -> bool,
    ) -> impl Iterator<Item = &String> {
        let has_it =
            move |agent: usize| self.setups.iter().any(|setup| passes(&setup.entries[agent].info));
        self.agents()
            .iter()
            .enumerate()
            .filter(move |&(agent, _)| has_it(agent))
            .map(|(_, name)| name)
    }

    /// Fails if a bot could read a run's `folder`, which need not exist yet, from its sandbox.
    pub(crate) fn check_is_hidden(&self, folder: &Path) -> Result<(), Error> {
        let absolute = Path::new(".").join(folder);
        let Some(real) = absolute.ancestors().find_map(|part| part.canonicalize().ok()) else {
            return Ok(());
        };
        match self.agents_where(|info| info.sandboxes.iter().any(|shows| shows(&real))).next() {
            Some(name) => Err(Error::input(format!(
                "`{name}` could read the run's seed in {}, which its sandbox shows; choose another folder",
                folder.display()
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn has_people(&self) -> bool {
        self.agents_where(|info| info.is_person).next().is_some()
    }
}
