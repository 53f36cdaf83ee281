//! The shards of one run, put together.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::{GAMES, Manifest, Reader};
use crate::play::record::GameId;
use crate::play::schedule::{Schedule, Shard};
use crate::util::files;

pub(crate) struct Joined {
    /// As an unsharded run would have it.
    pub manifest: Manifest,
    /// In the order of their shards.
    folders: Vec<PathBuf>,
}

impl Joined {
    /// Checks that `folders`, one at least, hold each shard of one run exactly once.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let mut manifest = Manifest::read(&folders[0])?;
        let count = manifest.shard.count;
        let mut places: Vec<Option<&PathBuf>> = vec![None; count];
        for folder in folders {
            let other = Manifest::read(folder)?;
            let (name, shard) = (folder.display(), other.shard);
            let foreign = || {
                format!("{name} (shard {shard}) is from another run than {}", folders[0].display())
            };
            manifest.check_same_run(&other).with_context(foreign)?;
            ensure!(shard.count == count, "{}, which has {count} shards", foreign());
            if let Some(twin) = places[shard.index - 1].replace(folder) {
                bail!("shard {shard} is repeated: both {} and {name} hold it", twin.display());
            }
        }
        let missing = places
            .iter()
            .positions(Option::is_none)
            .map(|place| Shard { index: place + 1, count })
            .collect_vec();
        ensure!(
            missing.is_empty(),
            "missing shard{} {}",
            if missing.len() > 1 { "s" } else { "" },
            missing.iter().format(", ")
        );
        manifest.shard = Shard::WHOLE;
        Ok(Self { manifest, folders: places.into_iter().flatten().cloned().collect() })
    }

    pub fn is_sharded(&self) -> bool {
        self.folders.len() > 1
    }

    /// Makes `out` a run folder with all these games, unless that would lose any of its own.
    pub fn copy_to(&self, out: &Path, schedule: &Schedule) -> Result<()> {
        if let Some(other) = Manifest::find(out)? {
            self.manifest
                .check_supersedes(&other)
                .with_context(|| format!("{} holds a different run", out.display()))?;
        }
        let bytes = |folder: &Path| folder.join(GAMES).metadata().map_or(0, |file| file.len());
        let own: u64 = self.folders.iter().map(|folder| bytes(folder)).sum();
        ensure!(bytes(out) <= own, "{} holds more games than these", out.display());
        self.manifest.write(out)?;
        files::write_with(&out.join(GAMES), |file| {
            self.for_each(schedule, |_, reader| Ok(file.write_all(&reader.line)?))
        })
    }

    /// Visits the stored games in order. A lone folder may be unfinished, but shards may not.
    pub fn for_each(
        &self,
        schedule: &Schedule,
        mut visit: impl FnMut(GameId, &Reader) -> Result<()>,
    ) -> Result<()> {
        let mut readers: Vec<_> =
            self.folders.iter().map(|folder| Reader::open(folder)).try_collect()?;
        for id in schedule.games() {
            let shard = Shard::of(id, readers.len());
            let (reader, folder) =
                (&mut readers[shard.index - 1], self.folders[shard.index - 1].display());
            if !reader.advance()? {
                ensure!(
                    !self.is_sharded(),
                    "shard {shard} in {folder} is unfinished; run it again to resume it"
                );
                return Ok(());
            }
            visit(id, reader)?;
        }
        readers.iter_mut().try_for_each(Reader::expect_end)
    }
}
