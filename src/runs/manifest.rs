//! `run.json`: what a folder's games are games of.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::changes::check_extends;
use super::games::GAMES;
use crate::play::plan::Plan;
use crate::play::schedule::{Schedule, Shard, Stage};
use crate::setup::config::check_plan;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::{self, DAMAGED};

pub(crate) const MANIFEST: &str = "run.json";
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// The config's text, for people.
    pub config: String,
    pub shard: Shard,
    /// The smaller runs that this one grew from. Their games keep their numbers.
    pub earlier: Vec<Stage>,
    pub plan: Plan,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Err(Error::input(format!(
                "{} is not a run folder: it has no {MANIFEST}",
                folder.display()
            ))
            .into());
        }
        let parse = |text: &str| {
            let manifest: Self = files::parse_versioned(text, FORMAT)?;
            check_plan(&manifest.plan)
                .map_err(|problem| anyhow!("{DAMAGED}: {}", problem.message))?;
            ensure!(manifest.shard.is_valid() && manifest.earlier.len() <= 10_000, DAMAGED);
            Ok(manifest)
        };
        parse(&files::read_text(&path, MAX_MIB)?).with_context(|| path.display().to_string())
    }

    /// The manifest in `folder`, if it has one.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        if folder.join(MANIFEST).exists() {
            return Self::read(folder).map(Some);
        }
        ensure!(
            !folder.join(GAMES).exists(),
            "{} has a {GAMES} but no {MANIFEST}",
            folder.display()
        );
        Ok(None)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(MANIFEST), serde_json::to_string_pretty(self)? + "\n")
    }

    /// The manifest for playing `plan` in `folder`, which may hold the start of it.
    pub fn for_run(folder: &Path, plan: &Plan, config: &str, shard: Shard) -> Result<Self> {
        let mut manifest = Self {
            format: FORMAT,
            config: config.into(),
            shard,
            earlier: Vec::new(),
            plan: plan.clone(),
        };
        let Some(stored) = Self::find(folder)? else { return Ok(manifest) };

        let refusal = |why: String| {
            Error::new(
                ErrorKind::Conflict,
                format!("{} holds a different run: {why}", folder.display()),
            )
        };
        ensure!(
            stored.shard == shard,
            refusal(format!("it is shard {}, not {shard}", stored.shard))
        );
        check_extends(&stored.plan, plan).map_err(|why| {
            refusal(format!(
                "{why}. Only raising `games` or adding agents extends a run; use a new folder"
            ))
        })?;
        manifest.earlier = stored.earlier;
        if Stage::of(&stored.plan) != Stage::of(plan) {
            manifest.earlier.push(Stage::of(&stored.plan));
        }
        Ok(manifest)
    }

    pub fn schedule(&self) -> Schedule {
        Schedule::new(&self.plan, &self.earlier)
    }

    /// Why this run's games should not replace those of `other`.
    pub fn check_supersedes(&self, other: &Self) -> Result<()> {
        ensure!(other.shard == Shard::WHOLE, "it is shard {}", other.shard);
        check_extends(&other.plan, &self.plan)
    }

    /// Why these are not shards of one run.
    pub fn check_same_run(&self, other: &Self) -> Result<()> {
        check_extends(&self.plan, &other.plan)?;
        ensure!(Stage::of(&self.plan) == Stage::of(&other.plan), "it has more games or agents");
        ensure!(
            self.earlier == other.earlier,
            "it was extended in other steps; every shard must be run with each version of the config in turn"
        );
        Ok(())
    }
}
