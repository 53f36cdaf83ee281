//! The manifest, `run.json`, which records the plan that a folder's games come from.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::changes::check_extends;
use super::names::{hand_ins_of, keep_names};
use super::packed_points::{PackedEntrant, pack, unpack};
use super::redo_swap::current_path;
use super::stored_agents::{keep_derived_checksums, leave_out_new_data};
use crate::play::plan::{Edition, Match, Plan};
use crate::play::schedule::{Schedule, Shard, Stage};
use crate::setup::config::check_plan;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::{self, DAMAGED};
use crate::util::guard::{FileKind, MANIFEST, RUN_FILES};
use crate::util::text::composed;

const FORMAT: u32 = 3;
const MAX_MIB: u64 = 256;

/// The manifest as it is stored. Formats 1 and 2 have no `edition`, which was their number, and
/// have every agent in full.
#[derive(Serialize, Deserialize)]
struct StoredManifest {
    format: u32,
    edition: Option<u32>,
    config: String,
    shard: Shard,
    earlier: Vec<Stage>,
    plan: Plan<PackedEntrant>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_set_aside: bool,
}

#[derive(Clone)]
pub(crate) struct Manifest {
    /// The config's text, kept for people to read.
    pub config: String,
    pub shard: Shard,
    /// The smaller runs that were extended to make this run. Their games keep their numbers.
    pub earlier: Vec<Stage>,
    pub plan: Plan,
    /// Whether the folder holds only the games that a redo has replaced.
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
            let StoredManifest { format, edition, config, shard, earlier, plan, is_set_aside } =
                files::parse_versioned(text, FORMAT)?;
            let mut plan = plan.with_points(unpack(&plan.points)?);
            plan.edition = match edition.unwrap_or(format) {
                1 => Edition::First,
                2 => Edition::Second,
                3 => Edition::Third,
                _ => bail!(DAMAGED),
            };
            if format < 3 {
                plan.hand_ins = hand_ins_of(&config, &plan.agents);
            }
            let mut manifest = Self { config, shard, earlier, plan, is_set_aside };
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
        // Without a manifest, nothing shows that a file with one of a run's names is Tournoi's.
        if let Some(name) = RUN_FILES.iter().find(|name| folder.join(name).exists()) {
            let why = format!(
                "{} has a {name} but no {MANIFEST}, and a run would overwrite it; choose another folder",
                folder.display()
            );
            return Err(Error::new(ErrorKind::Conflict, why).into());
        }
        Ok(None)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let text = self.to_json()?;
        if text.len() as u64 > MAX_MIB << 20 {
            let why = format!(
                "{MANIFEST} would pass its limit of {MAX_MIB} MiB; sweep fewer points in one run"
            );
            return Err(Error::input(why).into());
        }
        files::write(&folder.join(MANIFEST), FileKind::Run, text)
    }

    pub fn to_json(&self) -> Result<String> {
        let stored = StoredManifest {
            format: FORMAT,
            edition: Some(self.plan.edition as u32),
            config: self.config.clone(),
            shard: self.shard,
            earlier: self.earlier.clone(),
            plan: self.plan.with_points(pack(&self.plan.points)),
            is_set_aside: self.is_set_aside,
        };
        Ok(serde_json::to_string_pretty(&stored)? + "\n")
    }

    /// Makes the manifest of a run that has not begun.
    pub fn new(plan: Plan, config: &str, shard: Shard) -> Self {
        Self { config: config.into(), shard, earlier: Vec::new(), plan, is_set_aside: false }
    }

    /// Uses the edition and the names of `stored`. Returns the agents whose trained models now differ
    /// from the stored ones.
    pub fn adopt_rules(&mut self, stored: &Self) -> BTreeSet<String> {
        keep_names(&stored.plan, &mut self.plan);
        leave_out_new_data(&stored.plan, &mut self.plan);
        self.plan.edition = stored.plan.edition;
        keep_derived_checksums(&stored.plan, &mut self.plan)
    }

    /// Returns this manifest as an extension of `stored`, under the rules of `stored`.
    pub fn extending(mut self, stored: &Self) -> Result<Self> {
        self.plan.draw_tables(Some(&stored.plan));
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
    fn lengthens_a_series_of(&self, stored: &Self) -> bool {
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
        smaller.plan.settings.tables = stage.tables;
        let sample = |(&players, &size): (&usize, &usize)| {
            let tables = self.plan.tables_among(&smaller.plan, players);
            (players, tables.into_iter().take(size).collect())
        };
        smaller.plan.samples = stage.sample_sizes.iter().map(sample).collect();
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
        let [own, others] = [self, other].map(|run| run.plan.edition);
        let suits_both = |run: &Self| {
            let has_same_seeds = run.plan.agents.iter().all(|name| *name == composed(name));
            has_same_seeds
                && (own.min(others) > Edition::First || run.schedule().suits_any_edition())
        };
        ensure!(
            own == others || suits_both(self) && suits_both(other),
            "it was begun in format {}, whose seeds, seatings or forfeits differ here from those of format {}; begin all shards with one release",
            others as u32,
            own as u32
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
