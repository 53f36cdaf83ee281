//! Joins the shards of one run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::stored_agents::differ_in_evaluation;
use super::{Manifest, StoredRun};
use crate::play::schedule::Shard;
use crate::util::error::{ErrorKind, OrKind};

/// Checks that `folders` hold each shard of one run exactly once.
pub fn join(folders: &[PathBuf]) -> Result<StoredRun> {
    let first = folders.first().context("no folder was given")?;
    let read = |folder: &PathBuf| Manifest::read(folder).or_kind(ErrorKind::Data);
    let mut manifest = read(first)?;
    let count = manifest.shard.count;
    let mut places: Vec<Option<&PathBuf>> = vec![None; count];
    let mut revised_agents = BTreeSet::new();
    for folder in folders {
        let other = read(folder)?;
        let name = folder.display();
        let shard = other.shard;
        let from_another_run =
            || format!("{name} (shard {shard}) is from another run than {}", first.display());
        manifest.check_same_run(&other).with_context(from_another_run)?;
        ensure!(shard.count == count, "{}, which has {count} shards", from_another_run());
        revised_agents.extend(differ_in_evaluation(&manifest.plan, &other.plan));
        if let Some(duplicate) = places[shard.index - 1].replace(folder) {
            bail!("shard {shard} is repeated: both {} and {name} hold it", duplicate.display());
        }
    }
    let missing =
        places.iter().positions(Option::is_none).map(|place| Shard { index: place + 1, count });
    match &missing.collect_vec()[..] {
        [] => {}
        [shard] => bail!("missing shard {shard}"),
        shards => bail!("missing shards {}", shards.iter().format(", ")),
    }
    manifest.shard = Shard::WHOLE;
    let folders = places.into_iter().flatten().cloned().collect();
    Ok(StoredRun { schedule: manifest.schedule(), manifest, folders, revised_agents })
}
