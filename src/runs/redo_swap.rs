//! Replaces an old run with its redone version, and moves the replaced games to `replaced/N`.
//!
//! Several files change, and one rename cannot change them all atomically. So the finished draft is
//! first renamed to `redone`, which is the commit point. After that, readers use the files in
//! `redone`, even if the process is killed before it moves them into the run folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Manifest;
use crate::util::files::sync_folder_of;

pub const REPLACED: &str = "replaced";
pub(crate) const FEEDBACK: &str = "feedback";
const REDONE: &str = "redone";
const DRAFT: &str = "redo-";

/// Returns the path of the current version of a run's file, which may still be in `redone`.
pub fn current_path(folder: &Path, name: &str) -> PathBuf {
    let newer = folder.join(REDONE).join(name);
    if newer.exists() { newer } else { folder.join(name) }
}

/// Returns the draft folder for the redo with this checksum. Drafts of other redos are moved to
/// `replaced`.
pub fn draft_folder(folder: &Path, checksum: &str) -> Result<PathBuf> {
    let own = folder.join(format!("{DRAFT}{checksum}"));
    for path in contents(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_draft = name.strip_prefix(DRAFT).is_some_and(|rest| rest.len() == checksum.len());
        if is_draft && path != own {
            rename(&path, &next_replaced_folder(folder))?;
        }
    }
    Ok(own)
}

/// Moves the draft's files into `folder`. Returns the new path of the draft's `replaced` folder, if
/// it has one.
pub fn swap(folder: &Path, draft: &Path) -> Result<Option<PathBuf>> {
    let place = draft.join(REPLACED).exists().then(|| next_replaced_folder(folder));
    rename(draft, &folder.join(REDONE))?;
    finish_swap(folder)?;
    // The feedback pages describe the old games, so they move with those games.
    if let Some(place) = &place
        && folder.join(FEEDBACK).is_dir()
    {
        rename(&folder.join(FEEDBACK), &place.join(FEEDBACK))?;
    }
    Ok(place)
}

pub fn finish_swap(folder: &Path) -> Result<()> {
    let redone = folder.join(REDONE);
    for path in contents(&redone) {
        let name = path.file_name().unwrap_or_default();
        rename(
            &path,
            &if name == REPLACED { next_replaced_folder(folder) } else { folder.join(name) },
        )?;
    }
    if redone.exists() {
        fs::remove_dir(&redone).with_context(|| format!("cannot remove {}", redone.display()))?;
    }
    Ok(())
}

/// Whether any run in `replaced` had an agent of this name.
pub fn has_agent(folder: &Path, name: &String) -> bool {
    let mut runs =
        contents(&folder.join(REPLACED)).into_iter().flat_map(|path| Manifest::read(&path));
    runs.any(|run| run.plan.agents.contains(name))
}

fn next_replaced_folder(folder: &Path) -> PathBuf {
    let mut places = (1_u64..).map(|number| folder.join(REPLACED).join(number.to_string()));
    places.find(|place| !place.exists()).unwrap_or_default()
}

fn contents(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved: io::Result<()> =
        to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
    sync_folder_of(to);
    Ok(())
}
