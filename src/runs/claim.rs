//! Takes a folder for a run, which may go on from what it holds.

use std::path::Path;

use anyhow::Result;

use super::{Manifest, Reader};
use crate::play::schedule::Stage;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::Lock;
use crate::util::observer::Observer;
use crate::util::text::count;

pub(crate) struct Claim {
    pub manifest: Manifest,
    /// Whether the folder also holds games of a larger run, and so takes no more of this one.
    pub is_outgrown: bool,
    _lock: Lock,
}

impl Claim {
    /// With `takes_seed`, the run has no seed of its own and prefers the folder's.
    pub fn new(
        folder: &Path,
        mut wanted: Manifest,
        takes_seed: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let lock = Lock::acquire(folder)?;
        let Some(stored) = Manifest::find(folder)? else {
            wanted.write(folder)?;
            return Ok(Self { manifest: wanted, is_outgrown: false, _lock: lock });
        };
        if takes_seed {
            wanted.plan.seed = stored.plan.seed;
        }
        let refusal = |why| {
            Error::new(
                ErrorKind::Conflict,
                format!("{} holds a different run: {why}", folder.display()),
            )
        };
        if stored.shard != wanted.shard {
            return Err(
                refusal(format!("it is shard {}, not {}", stored.shard, wanted.shard)).into()
            );
        }
        let (manifest, surplus) = match wanted.clone().extending(&stored, observer) {
            Ok(manifest) => (manifest, 0),
            Err(why) => go_back(folder, &stored, &wanted, observer)?.ok_or_else(|| {
                refusal(format!(
                    "{why}. Only raising `games` or adding agents extends a run; use a new folder"
                ))
            })?,
        };
        if surplus == 0 {
            manifest.write(folder)?;
        } else {
            let games = count(surplus, "game");
            observer.note(&format!(
                "{} also keeps {games} of a larger, unfinished run.",
                folder.display()
            ));
        }
        Ok(Self { manifest, is_outgrown: surplus > 0, _lock: lock })
    }
}

/// An extension that was left unfinished does not shut out the run that it grew from. Returns the
/// manifest to go on with, and how many of the stored games belong to the extension alone.
fn go_back(
    folder: &Path,
    stored: &Manifest,
    wanted: &Manifest,
    observer: &dyn Observer,
) -> Result<Option<(Manifest, u64)>> {
    if stored.earlier.is_empty() {
        return Ok(None);
    }
    let held = Reader::open(folder)?.count_lines()?;
    if held >= stored.games() {
        return Ok(None);
    }
    for smaller in std::iter::successors(stored.before_extension(), Manifest::before_extension) {
        let surplus = held.saturating_sub(smaller.games());
        let may_go_on = surplus == 0 || Stage::of(&smaller.plan) == Stage::of(&wanted.plan);
        if may_go_on && let Ok(manifest) = wanted.clone().extending(&smaller, observer) {
            return Ok(Some((manifest, surplus)));
        }
    }
    Ok(None)
}
