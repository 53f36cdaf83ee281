//! Defines the lines of `games.jsonl`, and writes them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{GamesReader, Manifest};
use crate::core::referee::PerSeat;
use crate::play::moves::Moves;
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
    pub payoffs: PerSeat<Option<f64>>,
    pub winner: Option<usize>,
    pub length: u64,
    pub ending: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<LineForfeit<'a>>,
}

impl Line<'_, ()> {
    /// Writes the line with `moves` in their place. They are most of a line, and write
    /// themselves much faster than serde could.
    fn write(&self, moves: &Moves, json: &mut impl Write) -> io::Result<()> {
        write_field(json, r#"{"game":"#, &self.game)?;
        write_field(json, r#","point":"#, &self.point)?;
        write_field(json, r#","seats":"#, &self.seats)?;
        json.write_all(br#","moves":"#)?;
        moves.write_json(json)?;
        write_field(json, r#","payoffs":"#, &self.payoffs)?;
        write_field(json, r#","winner":"#, &self.winner)?;
        write_field(json, r#","length":"#, &self.length)?;
        write_field(json, r#","ending":"#, &self.ending)?;
        if let Some(forfeit) = &self.forfeit {
            write_field(json, r#","forfeit":"#, forfeit)?;
        }
        json.write_all(b"}\n")
    }
}

#[inline]
fn write_field(json: &mut impl Write, key: &str, value: &impl Serialize) -> io::Result<()> {
    json.write_all(key.as_bytes())?;
    Ok(serde_json::to_writer(json, value)?)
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
    /// The sync that is under way, which no game has to wait for.
    syncing: Option<JoinHandle<io::Result<()>>>,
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
            io::Result::Ok(file)
        };
        let file = open().with_context(|| format!("cannot write {}", reader.path.display()))?;
        Ok(Self { file, path: reader.path, synced: Instant::now(), syncing: None })
    }

    pub fn append(&mut self, records: &[Record], plan: &Plan, schedule: &Schedule) -> Result<()> {
        self.write_lines(records, plan, schedule).with_context(|| self.failure())?;
        if self.synced.elapsed() > SYNC_EVERY {
            self.begin_sync().with_context(|| self.failure())?;
        }
        Ok(())
    }

    fn begin_sync(&mut self) -> io::Result<()> {
        self.await_sync()?;
        self.synced = Instant::now();
        let file = self.file.try_clone()?;
        self.syncing = Some(std::thread::Builder::new().spawn(move || file.sync_data())?);
        Ok(())
    }

    fn await_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |thread| thread.join().expect("a sync does not panic"))
    }

    fn write_lines(&self, records: &[Record], plan: &Plan, schedule: &Schedule) -> io::Result<()> {
        let mut lines = BufWriter::with_capacity(1 << 16, &self.file);
        for record in records {
            let (fixture, forfeit) = (&record.fixture, record.forfeit.as_ref());
            let line = Line {
                game: fixture.id.number,
                point: schedule.point_of(fixture.id) + 1,
                seats: fixture.seats.iter().map(|&agent| Cow::from(&plan.agents[agent])).collect(),
                moves: (),
                payoffs: record.payoffs().collect(),
                winner: record.outcome.winner.map(|seat| seat + 1),
                length: record.length,
                ending: Cow::from(&*record.ending),
                forfeit: forfeit.map(|forfeit| LineForfeit {
                    seat: forfeit.seat + 1,
                    reason: Cow::from(&forfeit.reason),
                }),
            };
            line.write(&record.moves, &mut lines)?;
        }
        lines.flush()
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.await_sync().and_then(|()| self.file.sync_data()).with_context(|| self.failure())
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::play::moves::MoveRecorder;

    proptest! {
        #![proptest_config(crate::util::testing::seeded())]

        #[test]
        fn a_line_is_what_serde_would_write(
            texts in prop::collection::vec(r#"[ab]{0,2}|[é"\\\n]|[ -~]{0,9}"#, 0..40),
            forfeits: bool,
        ) {
            fn line<List>(moves: List, forfeits: bool) -> Line<'static, List> {
                Line {
                    game: 7,
                    point: 2,
                    seats: ["a\"", "b"].into_iter().map(Cow::from).collect(),
                    moves,
                    payoffs: [Some(0.25), None].into_iter().collect(),
                    winner: forfeits.then_some(2),
                    length: 3,
                    ending: "over".into(),
                    forfeit: forfeits.then(|| LineForfeit { seat: 1, reason: "late".into() }),
                }
            }
            let mut recorder = MoveRecorder::new();
            texts.iter().for_each(|text| recorder.push(text.as_str()));
            let mut written = Vec::new();
            line((), forfeits).write(&recorder.moves, &mut written)?;
            let expected = serde_json::to_string(&line(&texts, forfeits))? + "\n";
            prop_assert_eq!(String::from_utf8(written)?, expected);
        }
    }
}
