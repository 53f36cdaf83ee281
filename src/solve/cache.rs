//! Stores learnt strategies in the data folder, so that each is learnt only once.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::core::solution::Effort;
use crate::util::error::Error;
use crate::util::files::{self, DAMAGED};
use crate::util::frozen_json;
use crate::util::guard::FileKind;

/// The format is part of a file's name, so releases with different formats never share a file.
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 256;

/// The weights of the moves under each key. Weights are integers, so a strategy plays the same
/// after it has been stored.
pub type PolicyTable = BTreeMap<u64, Vec<u16>>;

pub fn quantise(chances: &[f64]) -> Vec<u16> {
    chances.iter().map(|chance| (chance * f64::from(u16::MAX)).round() as u16).collect()
}

pub fn weights(stored: &[u16]) -> Vec<f64> {
    stored.iter().map(|&weight| weight.into()).collect()
}

#[derive(Default, Serialize, Deserialize)]
pub struct Learnt {
    pub table: PolicyTable,
    /// How the exploitability fell during learning, if it could be measured.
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
    /// A text that names everything that the strategy depends on.
    subject: String,
    checksum: String,
    learnt: Learnt,
}

/// Loads the stored strategy for `game` at this effort. If there is none, calls `learn` and stores
/// its result.
pub fn load_or_learn(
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
        files::write(&path, FileKind::SolvedTable, frozen_json::to_string(&stored) + "\n")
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
