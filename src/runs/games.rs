//! Defines the lines of `games.jsonl`, and writes them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{GamesReader, Manifest};
use crate::core::referee::PerSeat;
use crate::play::plan::Plan;
use crate::play::record::Record;
use crate::play::schedule::Schedule;
use crate::util::files::{self, sync_folder_of};
use crate::util::guard::{FileKind, GAMES};

/// The time between two syncs to disk, which limits how much play a power failure can lose.
pub(super) const SYNC_EVERY: Duration = Duration::from_secs(5);

/// One line of `games.jsonl`. Seats and points count from 1.
#[derive(Serialize, Deserialize)]
pub(super) struct Line<'a, List> {
    pub game: u64,
    pub point: usize,
    #[serde(borrow)]
    pub seats: PerSeat<Cow<'a, str>>,
    pub moves: List,
    pub payoffs: PerSeat<f64>,
    pub winner: Option<usize>,
    pub length: u64,
    pub ending: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<LineForfeit<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LineForfeit<'a> {
    pub seat: usize,
    pub reason: Cow<'a, str>,
}

pub(crate) struct GamesWriter {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl GamesWriter {
    /// Appends after the last whole line that `reader` read. An incomplete line after it is
    /// removed.
    pub fn after(reader: GamesReader) -> Result<Self> {
        let open = || {
            let file = File::options().create(true).append(true).open(&reader.path)?;
            if file.metadata()?.len() > reader.bytes {
                File::options().write(true).open(&reader.path)?.set_len(reader.bytes)?;
            }
            sync_folder_of(&reader.path);
            std::io::Result::Ok(file)
        };
        let file = open().with_context(|| format!("cannot write {}", reader.path.display()))?;
        Ok(Self { file, path: reader.path, synced: Instant::now() })
    }

    pub fn append(&mut self, records: &[Record], plan: &Plan, schedule: &Schedule) -> Result<()> {
        self.write_lines(records, plan, schedule).with_context(|| self.failure())?;
        if self.synced.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    fn write_lines(
        &self,
        records: &[Record],
        plan: &Plan,
        schedule: &Schedule,
    ) -> std::io::Result<()> {
        let mut lines = BufWriter::with_capacity(1 << 16, &self.file);
        for record in records {
            let (fixture, forfeit) = (&record.fixture, record.forfeit.as_ref());
            let line = Line {
                game: fixture.id.number,
                point: schedule.point_of(fixture.id) + 1,
                seats: fixture.names(&plan.agents).into_iter().map(Cow::from).collect(),
                moves: &record.moves,
                payoffs: record.outcome.payoffs.clone(),
                winner: record.outcome.winner.map(|seat| seat + 1),
                length: record.length,
                ending: Cow::from(&*record.ending),
                forfeit: forfeit.map(|forfeit| LineForfeit {
                    seat: forfeit.seat + 1,
                    reason: Cow::from(&forfeit.reason),
                }),
            };
            serde_json::to_writer(&mut lines, &line)?;
            lines.write_all(b"\n")?;
        }
        lines.flush()
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!(
            "cannot write {} (the games before are kept, and the same command resumes)",
            self.path.display()
        )
    }
}

/// Rewrites each line's point number to match `manifest`, because new swept values may come between
/// the old ones.
pub(super) fn renumber_points(folder: &Path, manifest: &Manifest) -> Result<()> {
    let schedule = manifest.schedule();
    let mut ids = schedule.games().filter(|&id| manifest.shard.holds(id));
    let mut reader = GamesReader::open(folder)?;
    files::write_with(&folder.join(GAMES), FileKind::Run, |mut file| {
        while reader.advance()? {
            let mut line = reader.parse().with_context(|| reader.damage_message())?;
            line.point = ids.next().map_or(line.point, |id| schedule.point_of(id) + 1);
            serde_json::to_writer(&mut file, &line)?;
            file.write_all(b"\n")?;
        }
        Ok(())
    })
}
