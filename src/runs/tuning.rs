//! `tune.json`: the saved state of a tuning, from which it can resume.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::changes::check_extends;
use super::names::keep_names;
use super::stored_agents::keep_evaluations;
use crate::play::plan::{Author, Plan};
use crate::setup::config::{TuneRange, check_plan};
use crate::stats::clop::TrialResult;
use crate::stats::gain::PairedScores;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::{self, DAMAGED, Lock};
use crate::util::guard::{FileKind, MANIFEST, TUNING};
use crate::util::observer::Observer;
use crate::util::text::count;

const FORMAT: u32 = 1;
const MAX_MIB: u64 = 64;

#[derive(Serialize, Deserialize)]
pub(crate) struct TuningState {
    format: u32,
    pub ranges: Vec<TuneRange>,
    /// The plan of the config, before any tuning.
    pub plan: Plan,
    pub trials: Vec<TrialResult>,
    pub confirmation: Confirmation,
    #[serde(default)]
    pub forfeits: TuningForfeits,
}

/// The forfeits that the confirmation does not count.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TuningForfeits {
    /// The tuned agent's forfeits in the search, by the index of the trial.
    pub by_trial: BTreeMap<usize, u64>,
    /// The other agents' forfeits in all games, by their names.
    pub by_rival: BTreeMap<String, u64>,
}

impl TuningForfeits {
    pub fn add_trials(&mut self, first_trial: usize, forfeits: &[u64]) {
        let trials = (first_trial..).zip(forfeits.iter().copied());
        self.by_trial.extend(trials.filter(|&(_, forfeits)| forfeits > 0));
    }

    pub fn add_rivals(&mut self, forfeits: BTreeMap<String, u64>) {
        for (name, forfeits) in forfeits {
            let total = self.by_rival.entry(name).or_default();
            *total = total.saturating_add(forfeits);
        }
    }
}

/// The games that compare the best values found with the config's own values.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Confirmation {
    pub pairs: Vec<PairedScores>,
    /// The number of games that each side plays in one pair.
    pub block_games: u64,
    /// The number of games that the agent forfeited with the tuned values. `own_forfeits` counts
    /// the same with the config's values.
    pub forfeits: u64,
    pub own_forfeits: u64,
    pub is_repetitive: bool,
}

impl Confirmation {
    pub fn games(&self) -> u64 {
        2 * self.block_games * self.pairs.len() as u64
    }
}

impl TuningState {
    pub fn new(mut plan: Plan, ranges: &[TuneRange]) -> Self {
        // These settings do not affect a tuning, so they are reset and the user may change them.
        plan.settings.games = 1;
        plan.sprt = None;
        let ranges =
            ranges.iter().map(|range| TuneRange { path: Vec::new(), ..range.clone() }).collect();
        Self {
            format: FORMAT,
            ranges,
            plan,
            trials: Vec::new(),
            confirmation: Confirmation::default(),
            forfeits: TuningForfeits::default(),
        }
    }

    pub fn searched_games(&self) -> u64 {
        self.trials.iter().map(|trial| trial.games).sum()
    }

    fn read(path: &Path) -> Result<Self> {
        let tuning_state: Self = files::parse_versioned(&files::read_text(path, MAX_MIB)?, FORMAT)?;
        check_plan(&tuning_state.plan)
            .map_err(|problem| anyhow!("{DAMAGED}: {}", problem.message))?;
        let is_share = |score: f64| (0.0..=1.001).contains(&score);
        let is_count = |games: u64| (1..=u32::MAX.into()).contains(&games);
        let is_valid_trial = |trial: &TrialResult| {
            let is_within = trial.place.iter().all(|place| place.abs() <= 1.0);
            is_within
                && trial.place.len() == tuning_state.ranges.len()
                && is_share(trial.score)
                && is_count(trial.games)
        };
        let Confirmation { pairs, block_games, .. } = &tuning_state.confirmation;
        ensure!(tuning_state.trials.iter().all(is_valid_trial), DAMAGED);
        let fits_its_trial = |(&trial, &forfeits): (&usize, &u64)| {
            tuning_state.trials.get(trial).is_some_and(|trial| forfeits <= trial.games)
        };
        ensure!(tuning_state.forfeits.by_trial.iter().all(fits_its_trial), DAMAGED);
        ensure!(pairs.is_empty() || is_count(*block_games), DAMAGED);
        ensure!(pairs.iter().all(|pair| is_share(pair.tuned) && is_share(pair.own)), DAMAGED);
        Ok(tuning_state)
    }

    fn check_same_tuning(&self, wanted: &Self) -> Result<()> {
        ensure!(self.ranges == wanted.ranges, "the ranges of `[tune]` have changed");
        check_extends(&self.plan, &wanted.plan)?;
        ensure!(self.plan.agents == wanted.plan.agents, "it has other agents");
        Ok(())
    }
}

pub(crate) struct TuningFolder {
    file: PathBuf,
    _lock: Lock,
}

impl TuningFolder {
    /// Locks the folder, and replaces `tuning_state` with the stored state if there is one.
    /// `uses_stored_seed` means that the tuning has no seed of its own.
    pub fn open(
        folder: &Path,
        tuning_state: &mut TuningState,
        uses_stored_seed: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let opened = Self { file: folder.join(TUNING), _lock: Lock::acquire(folder)? };
        let conflict = |why: String| {
            Error::new(
                ErrorKind::Conflict,
                format!("{} holds {why}; choose another folder", folder.display()),
            )
        };
        if folder.join(MANIFEST).exists() {
            return Err(conflict("a run".into()).into());
        }
        if !opened.file.exists() {
            opened.save(tuning_state)?;
            return Ok(opened);
        }
        let stored =
            TuningState::read(&opened.file).with_context(|| opened.file.display().to_string())?;
        if uses_stored_seed {
            tuning_state.plan.set_seed(stored.plan.seed);
        }
        // Not every stored tuning lists its hand-ins, so any of its agents may be one.
        let mut listed = stored.plan.clone();
        listed.hand_ins =
            listed.agents.iter().map(|name| (name.clone(), Author::default())).collect();
        keep_names(&listed, &mut tuning_state.plan);
        stored
            .check_same_tuning(tuning_state)
            .map_err(|why| conflict(format!("another tuning: {why}")))?;
        for name in keep_evaluations(&stored.plan, &mut tuning_state.plan, &[]) {
            observer.warn(&format!("the play of `{name}` has changed since the tuning began"));
        }
        *tuning_state = stored;
        let games =
            count(tuning_state.searched_games() + tuning_state.confirmation.games(), "game");
        observer.note(&format!("Resuming after {games} in {}.", folder.display()));
        Ok(opened)
    }

    pub fn save(&self, tuning_state: &TuningState) -> Result<()> {
        files::write(&self.file, FileKind::Tuning, serde_json::to_string(tuning_state)? + "\n")
    }
}
