//! Says what a run folder is and what is happening to it, without taking its lock.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::redo_swap::{current_path, drafts_in, is_draft};
use super::{GamesReader, StoredRun};
use crate::play::schedule::Shard;
use crate::stats::{SUMMARY_FORMAT, Summary, Verdict};
use crate::util::files::{self, Lock};
use crate::util::guard::{GAMES, MANIFEST, SUMMARY};

/// Where locks cannot be seen, a run counts as going on for this long after its last game.
const RECENT: Duration = Duration::from_secs(30);
const MAX_SUMMARY_MIB: u64 = 32;

/// A text that changes whenever the folder's games or its status do. It is quick to make.
pub(crate) fn stamp(folder: &Path) -> String {
    let folders = std::iter::once(folder.to_owned()).chain(drafts_in(folder));
    let states = folders.map(|folder| {
        let times = [MANIFEST, GAMES, SUMMARY].map(|name| written(&folder, name));
        (times, current_path(&folder, GAMES).metadata().map_or(0, |file| file.len()))
    });
    files::checksum(format!("{:?} {}", Vec::from_iter(states), is_in_use(folder)).as_bytes())
}

/// The time when one of a run's files was last written.
pub(crate) fn written(folder: &Path, name: &str) -> Option<SystemTime> {
    current_path(folder, name).metadata().ok()?.modified().ok()
}

fn is_in_use(folder: &Path) -> bool {
    // A run writes its summary when it ends.
    let has_new_games = |folder: &Path| {
        let games = written(folder, GAMES);
        games > written(folder, SUMMARY)
            && games.is_some_and(|time| time.elapsed().unwrap_or_default() < RECENT)
    };
    Lock::is_held(folder)
        .unwrap_or_else(|| has_new_games(folder) || drafts_in(folder).any(|it| has_new_games(&it)))
}

impl StoredRun {
    /// What the folder is, in sentences.
    pub(crate) fn status(&self) -> Result<String> {
        let folder = &self.folders[0];
        if self.manifest.is_set_aside {
            return Ok("Replaced: a redo or a withdrawal set these games aside.".into());
        }
        if is_draft(folder) {
            return Ok("The draft of a redo that was not completed. Its games do not count.".into());
        }
        // Any other run in the folder writes the manifest when it starts, and a redo does not.
        let is_latest = |draft: PathBuf| {
            written(&draft, GAMES).max(written(&draft, MANIFEST)) > written(folder, MANIFEST)
        };
        let has_redo = drafts_in(folder).any(is_latest);
        let is_in_use = is_in_use(folder);
        let own = if self.is_finished(is_in_use)? {
            "Finished."
        } else if is_in_use && !has_redo {
            "Running."
        } else {
            "Stopped before its end. The same command resumes it."
        };
        let redo = match (has_redo, is_in_use) {
            (true, true) => " A redo is being played. Until it is complete, the old games count.",
            (true, false) => " A redo has stopped before its end, so the old games count.",
            (false, _) => "",
        };
        Ok(match self.manifest.shard {
            Shard::WHOLE => format!("{own}{redo}"),
            shard => {
                format!("Shard {shard}, which `tournoi report` joins to the others. {own}{redo}")
            }
        })
    }

    fn is_finished(&self, is_in_use: bool) -> Result<bool> {
        let plan = self.plan();
        if plan.is_open_ended {
            return Ok(!is_in_use);
        }
        let test = plan.sprt.as_ref().and_then(|_| self.written_summary()?.sprt);
        if test.is_some_and(|test| test.verdict != Verdict::Undecided) {
            return Ok(true);
        }
        let mut games = (1..=self.schedule.len()).rev().filter_map(|game| self.schedule.find(game));
        let last = games.find(|&id| self.manifest.shard.holds(id));
        last.map_or(Ok(true), |last| GamesReader::open(&self.folders[0])?.skip_to(last.number))
    }

    /// The summary that was last written to the folder, if it has all the folder's games.
    pub(crate) fn written_summary(&self) -> Option<Summary> {
        let text = files::read_text(&current_path(&self.folders[0], SUMMARY), MAX_SUMMARY_MIB);
        let summary: Summary = files::parse_versioned(&text.ok()?, SUMMARY_FORMAT).ok()?;
        let games = summary.points.iter().map(|point| point.games).sum();
        (self.games_played().ok()? == Some(games)).then_some(summary)
    }
}
