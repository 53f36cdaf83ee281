//! `games.jsonl`.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Take, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Manifest;
use super::shelf::current;
use crate::core::referee::{Outcome, PerSeat};
use crate::play::moves::Moves;
use crate::play::plan::Plan;
use crate::play::record::{Forfeit, GameId, Record};
use crate::play::schedule::Schedule;
use crate::util::files::{self, sync_folder_of};
use crate::util::guard::{Content, GAMES};

/// How much play a power cut can cost.
pub(super) const SYNC_EVERY: Duration = Duration::from_secs(5);

/// Seats and points count from 1.
#[derive(Serialize, Deserialize)]
struct Line<'a, List> {
    game: u64,
    point: usize,
    #[serde(borrow)]
    seats: PerSeat<Cow<'a, str>>,
    moves: List,
    payoffs: PerSeat<f64>,
    winner: Option<usize>,
    length: u64,
    ending: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit: Option<LineForfeit<'a>>,
}

#[derive(Serialize, Deserialize)]
struct LineForfeit<'a> {
    seat: usize,
    reason: Cow<'a, str>,
}

pub(crate) struct Writer {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Writer {
    /// Appends after the last whole line that `reader` read, dropping a torn one.
    pub fn after(reader: Reader) -> Result<Self> {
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

pub(crate) struct Reader {
    /// The file as it was when opened, since a run may be adding to it.
    file: Option<BufReader<Take<File>>>,
    path: PathBuf,
    /// The last line read.
    pub line: Vec<u8>,
    lines: u64,
    bytes: u64,
}

impl Reader {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = current(folder, GAMES);
        let open = || {
            File::open(&path)
                .and_then(|file| Ok(BufReader::new(file.try_clone()?.take(file.metadata()?.len()))))
        };
        let file = path
            .exists()
            .then(open)
            .transpose()
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { file, path, line: Vec::new(), lines: 0, bytes: 0 })
    }

    /// Moves to the next whole line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(file) = &mut self.file else { return Ok(false) };
        self.line.clear();
        file.read_until(b'\n', &mut self.line)
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        if self.line.last() != Some(&b'\n') {
            return Ok(false);
        }
        self.lines += 1;
        self.bytes += self.line.len() as u64;
        Ok(true)
    }

    /// Where the current line begins.
    pub fn offset(&self) -> u64 {
        self.bytes - self.line.len() as u64
    }

    /// Makes the line that begins at `offset` the next.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        if let Some(file) = self.file.as_mut().filter(|_| offset != self.bytes) {
            file.consume(file.buffer().len());
            file.get_mut().set_limit(u64::MAX);
            file.get_mut().get_mut().seek(SeekFrom::Start(offset))?;
            self.bytes = offset;
        }
        Ok(())
    }

    /// The number of the game on the current line.
    pub fn number(&self) -> Result<u64> {
        Ok(self.parse().with_context(|| self.damage())?.game)
    }

    fn parse(&self) -> Result<Line<'_, &RawValue>> {
        Ok(serde_json::from_slice(&self.line)?)
    }

    fn damage(&self) -> String {
        format!("{}:{}: the line is damaged", self.path.display(), self.lines)
    }

    pub fn count_lines(mut self) -> Result<u64> {
        while self.advance()? {}
        Ok(self.lines)
    }

    /// Checks that the run's last game was the file's last.
    pub fn expect_end(&mut self) -> Result<()> {
        ensure!(
            !self.advance()?,
            "{}:{}: the run has no more games than come before",
            self.path.display(),
            self.lines
        );
        Ok(())
    }

    /// The current line, which must be that of the game `id`. Reading moves is most of the work.
    pub fn record(
        &self,
        id: GameId,
        plan: &Plan,
        schedule: &Schedule,
        with_moves: bool,
    ) -> Result<Record> {
        let parse = || {
            let line = self.parse()?;
            let fixture = schedule.fixture(id);
            let seats = line.seats.len();
            ensure!(line.game == id.number, "expected game {}, not {}", id.number, line.game);
            ensure!(
                line.seats[..] == fixture.names(&plan.agents),
                "these are not the game's seats"
            );
            let are_shares = line.payoffs.iter().all(|payoff| (0.0..=1.0).contains(payoff));
            ensure!(
                line.payoffs.len() == seats && are_shares,
                "these are not payoffs for its seats"
            );
            ensure!(line.length <= u32::MAX.into(), "no game is this long");
            ensure!(
                line.forfeit.as_ref().is_none_or(|forfeit| (1..=seats).contains(&forfeit.seat)),
                "no such seat forfeited"
            );
            let forfeit = |stored: LineForfeit| Forfeit {
                seat: stored.seat - 1,
                reason: stored.reason.into(),
                details: String::new(),
                view: None,
            };
            let record = Record {
                fixture,
                moves: if with_moves {
                    serde_json::from_str(line.moves.get())?
                } else {
                    Moves::default()
                },
                outcome: Outcome {
                    payoffs: line.payoffs,
                    winner: line.winner.map(|seat| seat.wrapping_sub(1)),
                },
                length: line.length,
                ending: line.ending.into_owned().into(),
                forfeit: line.forfeit.map(forfeit).map(Box::new),
                times: Vec::new(),
            };
            ensure!(record.outcome.winner_fits(), "the winner is not the seat that was paid");
            Ok(record)
        };
        parse().with_context(|| self.damage())
    }
}

/// Gives each line the place that its point has in `manifest`, where new values may come between.
pub(super) fn renumber_points(folder: &Path, manifest: &Manifest) -> Result<()> {
    let schedule = manifest.schedule();
    let mut ids = schedule.games().filter(|&id| manifest.shard.holds(id));
    let mut reader = Reader::open(folder)?;
    files::write_with(&folder.join(GAMES), Content::Run, |mut file| {
        while reader.advance()? {
            let mut line = reader.parse().with_context(|| reader.damage())?;
            line.point = ids.next().map_or(line.point, |id| schedule.point_of(id) + 1);
            serde_json::to_writer(&mut file, &line)?;
            file.write_all(b"\n")?;
        }
        Ok(())
    })
}
