//! The manifest, `run.json`, which records the plan that a folder's games come from.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::changes::{check_extends, keep_derived_checksums};
use super::redo_swap::current_path;
use crate::play::plan::{Edition, Match, Plan};
use crate::play::schedule::{Schedule, Shard, Stage};
use crate::setup::config::check_plan;
use crate::util::error::Error;
use crate::util::files::{self, DAMAGED};
use crate::util::guard::{FileKind, GAMES, MANIFEST};

const FORMAT: u32 = Edition::Second as u32;
const MAX_MIB: u64 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// The config's text, kept for people to read.
    pub config: String,
    pub shard: Shard,
    /// The smaller runs that were extended to make this run. Their games keep their numbers.
    pub earlier: Vec<Stage>,
    pub plan: Plan,
    /// Whether the folder holds only the games that a redo has replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_set_aside: bool,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = current_path(folder, MANIFEST);
        if !path.exists() {
            return Err(Error::input(format!(
                "{} is not a run folder: it has no {MANIFEST}",
                folder.display()
            ))
            .into());
        }
        let parse = |text: &str| {
            let mut manifest: Self = files::parse_versioned(text, FORMAT)?;
            if manifest.format == Edition::First as u32 {
                manifest.plan.edition = Edition::First;
            }
            check_plan(&manifest.plan)
                .map_err(|problem| anyhow!("{DAMAGED}: {}", problem.message))?;
            ensure!(manifest.shard.is_valid() && manifest.earlier.len() <= 10_000, DAMAGED);
            let points = Stage::of(&manifest.plan).points;
            for stage in manifest.earlier.iter_mut().filter(|stage| stage.points.is_empty()) {
                stage.points.clone_from(&points);
            }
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
        files::write(
            &folder.join(MANIFEST),
            FileKind::Run,
            serde_json::to_string_pretty(self)? + "\n",
        )
    }

    /// Makes the manifest of a run that has not begun.
    pub fn new(plan: Plan, config: &str, shard: Shard) -> Self {
        Self {
            format: plan.edition as u32,
            config: config.into(),
            shard,
            earlier: Vec::new(),
            plan,
            is_set_aside: false,
        }
    }

    /// Uses the format and the edition of `stored`. Returns the agents whose trained models now
    /// differ from the stored ones.
    pub fn adopt_rules(&mut self, stored: &Self) -> BTreeSet<String> {
        self.format = stored.format;
        self.plan.edition = stored.plan.edition;
        keep_derived_checksums(&stored.plan, &mut self.plan)
    }

    /// Returns this manifest as an extension of `stored`, under the rules of `stored`.
    pub fn extending(mut self, stored: &Self) -> Result<Self> {
        check_extends(&stored.plan, &self.plan)?;
        ensure!(!self.lengthens_a_series_of(stored), "its tables end in the middle of a series");
        self.earlier = stored.earlier.clone();
        if Stage::of(&stored.plan) != Stage::of(&self.plan) {
            self.earlier.push(Stage::of(&stored.plan));
        }
        Ok(self)
    }

    /// Whether this run adds games to a series that `stored` ended early. Such a series must be
    /// played again from its start.
    pub fn lengthens_a_series_of(&self, stored: &Self) -> bool {
        let Match { games, series, .. } = stored.plan.settings;
        games < self.plan.settings.games && !games.is_multiple_of(series)
    }

    /// Returns the manifest as it was before the last extension.
    pub fn before_extension(&self) -> Option<Self> {
        let mut smaller = self.clone();
        let stage = smaller.earlier.pop()?;
        let points = stage.points_in(&self.plan).into_iter();
        smaller.plan.points = points.map(|point| self.plan.points[point].clone()).collect();
        let took_part = |name: &String| stage.agents.contains(name);
        for point in &mut smaller.plan.points {
            let mut names = self.plan.agents.iter();
            point.agents.retain(|_| names.next().is_some_and(took_part));
        }
        smaller.plan.agents.retain(took_part);
        smaller.plan.settings.games = stage.games;
        check_plan(&smaller.plan).ok()?;
        Some(smaller)
    }

    /// The number of games that the folder holds once the run is finished.
    pub fn games(&self) -> u64 {
        self.schedule().share(self.shard)
    }

    pub fn schedule(&self) -> Schedule {
        Schedule::new(&self.plan, &self.earlier)
    }

    /// Fails if this run's games must not replace the games of `other`.
    pub fn check_supersedes(&self, other: &Self) -> Result<()> {
        ensure!(other.shard == Shard::WHOLE, "it is shard {}", other.shard);
        self.check_same_rules(other)?;
        check_extends(&other.plan, &self.plan)
    }

    fn check_same_rules(&self, other: &Self) -> Result<()> {
        ensure!(
            self.format == other.format
                || (self.schedule().suits_any_edition() && other.schedule().suits_any_edition()),
            "it is of format {}, whose seatings or forfeits differ here from those of format {}; begin all shards with one release",
            other.format,
            self.format
        );
        Ok(())
    }

    /// Fails unless the two manifests describe shards of the same run.
    pub fn check_same_run(&self, other: &Self) -> Result<()> {
        check_extends(&self.plan, &other.plan)?;
        self.check_same_rules(other)?;
        ensure!(
            Stage::of(&self.plan) == Stage::of(&other.plan),
            "it has more games or agents, or another sweep"
        );
        ensure!(
            self.earlier == other.earlier,
            "it was extended in other steps; every shard must be run with each version of the config in turn"
        );
        Ok(())
    }
}
