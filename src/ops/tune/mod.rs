//! Searches for the best values of an agent's keys by CLOP (confident local optimization; Coulom,
//! 2011), and confirms them on new games.

mod trial_runner;
mod tuner;
mod tuning;

use std::path::{Path, PathBuf};

pub use tuning::Tuning;

use super::trial::add_evidence_of_play;
use crate::runs::{TuningFolder, TuningState};
use crate::setup::config::{Config, EXAMPLE_RANGE};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::Observer;
use crate::util::text::excerpt;
use trial_runner::TrialRunner;
use tuner::{Budget, Tuner};

/// `tournoi tune`: searches the ranges of a config's `[tune]` table.
///
/// The agent meets the config's other agents, or its untuned self if there are none.
///
/// ```
/// use tournoi::{Config, Quiet, ops::Tune};
///
/// let config = Config::from_toml(r#"
///     seed = 1
///     game.type = "three-pebbles"
///     agents = [{ type = "flat-mc", playouts = 1 }]
///     tune = { games = 600, "agents.flat-mc.playouts" = { min = 1, max = 300 } }
/// "#);
/// let tuning = Tune::new(&config).execute(&Quiet)?;
/// assert!(tuning.gained && tuning.best["agents.flat-mc.playouts"].as_u64() > Some(50));
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
#[doc(alias = "CLOP")]
#[doc(alias = "parameter optimization")]
pub struct Tune<'a> {
    config: &'a Config,
    folder: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
}

impl<'a> Tune<'a> {
    /// A tuning of this config. A tournament would not be enough, since the agent is built again
    /// for each trial.
    pub fn new(config: &'a Config) -> Self {
        Self { config, folder: None, seed: None, threads: None }
    }

    /// Keeps the results in this folder, and continues from the results that it already holds.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Uses this seed instead of the config's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Uses this many threads, instead of all cores. No result changes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// When the config is wrong, the folder holds something else, or the work is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Tuning, Error> {
        let mut untuned = self.config.prepare(observer)?;
        if let Some(seed) = self.seed {
            untuned = untuned.with_seed(seed);
        }
        let config_error = |why: &str| Error::input(format!("{}: {why}", self.config.name()));
        let Some(mut table) = untuned.tune.take() else {
            return Err(config_error(&format!(
                "add a `[tune]` table, with a line such as `{EXAMPLE_RANGE}`"
            )));
        };
        let point = &untuned.plan.points[0];
        if !point.params.is_empty() {
            return Err(config_error(
                "a tuning is of one game and one field of agents, so take out `[sweep]`",
            ));
        }
        for range in &mut table.ranges {
            let fitted = range.fit_to(&point.agents[table.agent].spec);
            fitted.map_err(|why| config_error(&format!("tune.{}: {why}", excerpt(&range.name))))?;
        }
        let threads = self.threads.unwrap_or(untuned.threads);
        let mut runner =
            TrialRunner::new(self.config, &untuned.plan, table.clone(), threads, observer);
        let budget =
            Budget::new(&table, runner.balanced_games()?).map_err(|why| config_error(&why))?;

        let mut tuning_state = TuningState::new(untuned.plan.clone(), &table.ranges);
        let mut folder = None;
        if let Some(path) = &self.folder {
            add_evidence_of_play(&mut tuning_state.plan, &untuned.setups[0], observer)?;
            let opened =
                TuningFolder::open(path, &mut tuning_state, untuned.seed_was_drawn, observer);
            folder = Some(opened.or_kind(ErrorKind::Data)?);
        }
        if untuned.seed_was_drawn {
            observer.note(&format!(
                "No seed was given; `--seed {}` repeats this tuning.",
                tuning_state.plan.seed
            ));
        }
        // Dropping the untuned tournament ends its bots' processes, which the tuning does not need.
        drop(untuned);
        let best = Tuner {
            runner: &mut runner,
            tuning_state: &mut tuning_state,
            folder,
            budget,
            observer,
        }
        .run()?;
        Ok(Tuning::new(&tuning_state, &table, &best))
    }
}
