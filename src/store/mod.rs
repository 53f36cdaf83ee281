//! Run folders: a manifest, and a line for each game in schedule order.
//!
//! The lines are always the start of the folder's share of the schedule, so resuming is a matter
//! of counting them, and joining shards of taking turns among them.

mod changes;
mod games;
mod join;
mod manifest;

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, bail};

pub(crate) use games::{GAMES, Reader, Writer};
pub(crate) use join::Joined;
pub(crate) use manifest::Manifest;

/// Keeps other processes out of a folder, until it is dropped or the process dies.
pub(crate) struct Lock(#[expect(dead_code, reason = "holding the file is the lock")] File);

impl Lock {
    pub fn acquire(folder: &Path) -> Result<Self> {
        let failure = || format!("cannot write to {}", folder.display());
        std::fs::create_dir_all(folder).with_context(failure)?;
        let file = File::create(folder.join(".lock")).with_context(failure)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => {
                bail!("{} is in use by another process", folder.display())
            }
            Err(TryLockError::Error(why)) => {
                Err(why).with_context(|| format!("cannot lock {}", folder.display()))
            }
        }
    }
}
