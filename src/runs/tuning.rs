//! `tune.json`: what a tuning has found so far.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::changes::{check_extends, keep_evaluations};
use crate::play::plan::Plan;
use crate::setup::config::{Range, check_plan};
use crate::stats::gain::Pair;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::{self, DAMAGED, Lock};
use crate::util::guard::{Content, MANIFEST};
use crate::util::observer::Observer;
use crate::util::text::count;

const FILE: &str = "tune.json";
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 64;

#[derive(Serialize, Deserialize)]
pub(crate) struct Notebook {
    format: u32,
    pub ranges: Vec<Range>,
    /// The config as it is before any tuning.
    pub plan: Plan,
    pub trials: Vec<TrialResult>,
    /// The confirmation of what the trials point to, and the games of a side in each of its blocks.
    pub pairs: Vec<Pair>,
    pub block_games: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TrialResult {
    /// In each range, from -1 to 1.
    pub place: Vec<f64>,
    pub games: u64,
    pub score: f64,
}

impl Notebook {
    pub fn new(mut plan: Plan, ranges: &[Range]) -> Self {
        // What has no bearing on a tuning may change.
        plan.settings.games = 1;
        plan.sprt = None;
        let ranges =
            ranges.iter().map(|range| Range { path: Vec::new(), ..range.clone() }).collect();
        Self { format: FORMAT, ranges, plan, trials: Vec::new(), pairs: Vec::new(), block_games: 0 }
    }

    pub fn searched_games(&self) -> u64 {
        self.trials.iter().map(|trial| trial.games).sum()
    }

    pub fn confirming_games(&self) -> u64 {
        2 * self.block_games * self.pairs.len() as u64
    }

    fn read(path: &Path) -> Result<Self> {
        let notebook: Self = files::parse_versioned(&files::read_text(path, MAX_MIB)?, FORMAT)?;
        check_plan(&notebook.plan).map_err(|problem| anyhow!("{DAMAGED}: {}", problem.message))?;
        let is_share = |score: f64| (0.0..=1.001).contains(&score);
        let is_count = |games: u64| games <= u32::MAX.into();
        let is_sound = |trial: &TrialResult| {
            let is_within = trial.place.iter().all(|place| place.abs() <= 1.0);
            is_within
                && trial.place.len() == notebook.ranges.len()
                && is_share(trial.score)
                && is_count(trial.games)
        };
        ensure!(notebook.trials.iter().all(is_sound) && is_count(notebook.block_games), DAMAGED);
        ensure!(
            notebook.pairs.iter().all(|pair| is_share(pair.tuned) && is_share(pair.own)),
            DAMAGED
        );
        Ok(notebook)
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
    /// Takes the folder, and replaces `notebook` with the one that it holds, if any. If it
    /// `takes_seed`, the tuning has no seed of its own.
    pub fn claim(
        folder: &Path,
        notebook: &mut Notebook,
        takes_seed: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let claimed = Self { file: folder.join(FILE), _lock: Lock::acquire(folder)? };
        let refusal = |why: String| {
            Error::new(
                ErrorKind::Conflict,
                format!("{} holds {why}; choose another folder", folder.display()),
            )
        };
        if folder.join(MANIFEST).exists() {
            return Err(refusal("a run".into()).into());
        }
        if !claimed.file.exists() {
            claimed.save(notebook)?;
            return Ok(claimed);
        }
        let stored =
            Notebook::read(&claimed.file).with_context(|| claimed.file.display().to_string())?;
        if takes_seed {
            notebook.plan.seed = stored.plan.seed;
        }
        stored
            .check_same_tuning(notebook)
            .map_err(|why| refusal(format!("another tuning: {why}")))?;
        for name in keep_evaluations(&stored.plan, &mut notebook.plan, &[]) {
            observer.warn(&format!("the play of `{name}` has changed since the tuning began"));
        }
        *notebook = stored;
        let games = count(notebook.searched_games() + notebook.confirming_games(), "game");
        observer.note(&format!("Resuming after {games} in {}.", folder.display()));
        Ok(claimed)
    }

    pub fn save(&self, notebook: &Notebook) -> Result<()> {
        files::write(&self.file, Content::Tuning, serde_json::to_string(notebook)? + "\n")
    }
}
