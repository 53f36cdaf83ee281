//! Strategies that have been learnt, kept in the data folder.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::core::solution::Effort;
use crate::util::error::Error;
use crate::util::files::{self, DAMAGED};
use crate::util::frozen_json;
use crate::util::guard::Content;

/// It is part of a file's name, so releases of different formats never meet in one file.
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 256;

/// Weights for the moves under each key. They are whole, so they play the same once stored.
pub type Table = BTreeMap<u64, Vec<u16>>;

pub fn quantise(chances: &[f64]) -> Vec<u16> {
    chances.iter().map(|chance| (chance * f64::from(u16::MAX)).round() as u16).collect()
}

pub fn weights(stored: &[u16]) -> Vec<f64> {
    stored.iter().map(|&weight| weight.into()).collect()
}

#[derive(Default, Serialize, Deserialize)]
pub struct Learnt {
    pub table: Table,
    /// How the exploitability fell, where it could be measured on the way.
    pub progress: Vec<Checkpoint>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Checkpoint {
    pub iterations: u64,
    pub exploitability: f64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// All that the strategy depends on.
    subject: String,
    checksum: String,
    learnt: Learnt,
}

/// The stored strategy for `game` at this effort, or else the one that `learn` gives, now stored.
pub fn recall_or(
    game: &str,
    effort: Effort,
    learn: impl FnOnce() -> Result<Learnt, Error>,
) -> Result<Learnt, Error> {
    let subject =
        format!("{game}, effort {}", frozen_json::to_string(&(effort.scale, effort.target)));
    let Ok(folder) = files::data_folder() else { return learn() };
    let path = folder.join(format!("cfr-{FORMAT}-{}.json", files::checksum(subject.as_bytes())));
    if path.exists() {
        match read(&path, &subject) {
            Ok(learnt) => return Ok(learnt),
            Err(why) => {
                effort.observer.warn(&format!("{}: {why:#}; learning it again", path.display()))
            }
        }
    }
    let learnt = learn()?;
    let stored = Stored { format: FORMAT, subject, checksum: checksum(&learnt), learnt };
    if let Err(why) =
        files::write(&path, Content::SolvedTable, frozen_json::to_string(&stored) + "\n")
    {
        effort.observer.warn(&format!("the strategy is not kept: {why:#}"));
    }
    Ok(stored.learnt)
}

fn read(path: &Path, subject: &str) -> anyhow::Result<Learnt> {
    let stored: Stored = files::parse_versioned(&files::read_text(path, MAX_MIB)?, FORMAT)?;
    ensure!(stored.subject == subject && stored.checksum == checksum(&stored.learnt), DAMAGED);
    Ok(stored.learnt)
}

fn checksum(learnt: &Learnt) -> String {
    files::checksum(frozen_json::to_string(learnt).as_bytes())
}
