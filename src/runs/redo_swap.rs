//! Replaces an old run with its redone version, and moves the replaced games to `replaced/N`.
//!
//! Several files change, and one rename cannot change them all atomically. So the finished draft is
//! first renamed to `.redone`, which is the commit point. After that, readers use the files there,
//! even if the process is killed before it moves them into the run folder.
//!
//! A run folder may hold the user's own files, under any name. So a draft has a marker, and nothing
//! is moved from a folder that lacks it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Manifest;
use super::feedback_pages::{FEEDBACK, pages_of};
use crate::util::files::{contents, sync_folder_of};
use crate::util::guard::{LOCK, MANIFEST, RUN_FILES};
use crate::util::temporary::remove_abandoned;

pub const REPLACED: &str = "replaced";
const REDONE: &str = ".redone";
/// Run folders of format 2 committed a draft under this name, and without a marker.
const UNMARKED_REDONE: &str = "redone";
const DRAFT: &str = "redo-";
const MARKER: &str = ".tournoi-draft";

/// Returns the path of the current version of a run's file, which may still be in the draft.
pub fn current_path(folder: &Path, name: &str) -> PathBuf {
    let newer = committed_draft(folder).map(|draft| draft.join(name));
    newer.filter(|path| path.exists()).unwrap_or_else(|| folder.join(name))
}

fn committed_draft(folder: &Path) -> Option<PathBuf> {
    let marked = folder.join(REDONE);
    if is_draft(&marked) {
        return Some(marked);
    }
    // Only a draft has a run directly in `replaced`, and only a user's run has a lock.
    let unmarked = folder.join(UNMARKED_REDONE);
    let is_draft = unmarked.join(REPLACED).join(MANIFEST).exists()
        && !unmarked.join(LOCK).exists()
        && Manifest::read(&unmarked.join(REPLACED)).is_ok_and(|run| run.is_set_aside);
    is_draft.then_some(unmarked)
}

pub fn is_draft(folder: &Path) -> bool {
    folder.join(MARKER).exists()
}

/// The drafts of redos that are not complete.
pub fn drafts_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    contents(folder).into_iter().filter(|path| is_pending_draft(path))
}

/// Whether a folder is a draft that may yet be completed, and so may move.
pub fn is_pending_draft(path: &Path) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().starts_with(DRAFT) && is_draft(path)
}

/// Makes or finds the draft folder for the redo with this checksum. Drafts of other redos are moved
/// to `replaced`.
pub fn draft_folder(folder: &Path, checksum: &str) -> Result<PathBuf> {
    let own = folder.join(format!("{DRAFT}{checksum}"));
    for path in [&own, &folder.join(REDONE)] {
        let is_free = !path.exists() || path.is_dir() && contents(path).is_empty();
        ensure!(
            is_free || is_draft(path),
            "{} is in the way of the redo; rename it",
            path.display()
        );
    }
    for path in drafts_in(folder).filter(|path| *path != own) {
        rename(&path, &next_replaced_folder(folder))?;
    }
    let mark = fs::create_dir_all(&own).and_then(|()| fs::write(own.join(MARKER), ""));
    mark.with_context(|| format!("cannot write to {}", own.display()))?;
    remove_abandoned(&own);
    Ok(own)
}

/// Moves the draft's files into `folder`. Returns the new path of the draft's `replaced` folder, if
/// it has one.
pub fn swap(folder: &Path, draft: &Path) -> Result<Option<PathBuf>> {
    let place = draft.join(REPLACED).exists().then(|| next_replaced_folder(folder));
    rename(draft, &folder.join(REDONE))?;
    finish_swap(folder)?;
    Ok(place)
}

pub fn finish_swap(folder: &Path) -> Result<()> {
    let Some(draft) = committed_draft(folder) else { return Ok(()) };
    let replaced = draft.join(REPLACED);
    if replaced.exists() {
        // The authors' pages describe the old games, so they go first, and with those games.
        for page in pages_of(folder) {
            rename(&page, &replaced.join(FEEDBACK).join(page.file_name().unwrap_or_default()))?;
        }
        let _ = fs::remove_dir(folder.join(FEEDBACK));
    }
    for name in RUN_FILES.iter().filter(|name| draft.join(name).exists()) {
        rename(&draft.join(name), &folder.join(name))?;
    }
    if replaced.exists() {
        rename(&replaced, &next_replaced_folder(folder))?;
    }
    // The draft stays only if someone has put something else into it.
    let _ = fs::remove_file(draft.join(MARKER));
    let _ = fs::remove_dir(&draft);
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
    places.find(|place| place.symlink_metadata().is_err()).unwrap_or_default()
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved: io::Result<()> =
        to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
    sync_folder_of(to);
    Ok(())
}
