//! Reads `games.jsonl`, from its start or from any game.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::value::RawValue;

use super::games::{Line, LineForfeit};
use super::redo_swap::current_path;
use crate::core::outcome::Outcome;
use crate::play::moves::Moves;
use crate::play::plan::Plan;
use crate::play::record::{Forfeit, GameId, Record};
use crate::play::schedule::Schedule;
use crate::util::guard::GAMES;

const NOT_PAYOFFS: &str = "these are not payoffs for its seats";

pub(crate) struct GamesReader {
    /// The file, limited to its length when it was opened, because a run may be adding to it.
    file: Option<BufReader<Take<File>>>,
    pub(super) path: PathBuf,
    /// The last line read.
    pub line: Vec<u8>,
    lines: u64,
    pub(super) bytes: u64,
    length: u64,
    /// Whether the reader has moved by `seek`. If so, `lines` is not the current line's number.
    has_jumped: bool,
}

impl GamesReader {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = current_path(folder, GAMES);
        let mut reader = Self {
            file: None,
            path,
            line: Vec::new(),
            lines: 0,
            bytes: 0,
            length: 0,
            has_jumped: false,
        };
        if reader.path.exists() {
            let failure = || format!("cannot read {}", reader.path.display());
            let file = File::open(&reader.path).with_context(failure)?;
            reader.length = file.metadata().with_context(failure)?.len();
            reader.file = Some(BufReader::new(file.take(reader.length)));
        }
        Ok(reader)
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

    /// The byte offset at which the current line begins.
    pub fn offset(&self) -> u64 {
        self.bytes - self.line.len() as u64
    }

    /// Moves the reader, so that the next line read begins at `offset`.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        let is_there = offset == self.bytes && self.line.last().is_none_or(|&byte| byte == b'\n');
        if !is_there && let Some(file) = &mut self.file {
            file.consume(file.buffer().len());
            file.get_mut().set_limit(self.length.saturating_sub(offset));
            self.has_jumped = true;
            file.get_mut().get_mut().seek(SeekFrom::Start(offset))?;
            self.bytes = offset;
        }
        Ok(())
    }

    /// The number of the game on the current line.
    pub fn number(&self) -> Result<u64> {
        let digits = self
            .line
            .strip_prefix(br#"{"game":"#)
            .and_then(|rest| rest.split(|&byte| byte == b',').next());
        match digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) {
            Some(number) => Ok(number),
            None => Ok(self.parse().with_context(|| self.damage_message())?.game),
        }
    }

    /// Moves to the first game numbered `number` or higher, by binary search. Returns whether there
    /// is such a game.
    pub fn skip_to(&mut self, number: u64) -> Result<bool> {
        const CLOSE_ENOUGH: u64 = 1 << 14;
        let mut before = self.bytes;
        let mut beyond = self.length;
        while beyond.saturating_sub(before) > CLOSE_ENOUGH {
            let middle = before.midpoint(beyond);
            self.seek(middle)?;
            // The middle usually falls inside a line, so the first line read is skipped.
            if self.advance()? && self.advance()? && self.number()? < number {
                before = self.bytes;
            } else {
                beyond = middle;
            }
        }
        self.seek(before)?;
        while self.advance()? {
            if self.number()? >= number {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the number of bytes read, and the file's length when it was opened.
    pub fn progress(&self) -> (u64, u64) {
        (self.bytes, self.length)
    }

    pub(super) fn parse(&self) -> Result<Line<'_, &RawValue>> {
        Ok(serde_json::from_slice(&self.line)?)
    }

    pub(super) fn damage_message(&self) -> String {
        if self.has_jumped {
            return format!(
                "{}: the line at byte {} is damaged",
                self.path.display(),
                self.offset()
            );
        }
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

    /// Parses the current line, which must belong to the game `id`. The moves are optional, because
    /// parsing them takes most of the time.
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
            let range = fixture.payoff_range;
            let payoffs = line.payoffs.iter().map(|paid| paid.unwrap_or(range.low));
            ensure!(
                payoffs.len() == seats && payoffs.clone().all(|paid| range.holds(paid)),
                NOT_PAYOFFS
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
                    payoffs: payoffs.collect(),
                    winner: line.winner.map(|seat| seat.wrapping_sub(1)),
                },
                length: line.length,
                ending: line.ending.into_owned().into(),
                forfeit: line.forfeit.map(forfeit).map(Box::new),
                times: Vec::new(),
            };
            ensure!(record.payoffs().eq(line.payoffs), NOT_PAYOFFS);
            ensure!(record.outcome.winner_fits(range), "the winner is not the seat that was paid");
            Ok(record)
        };
        parse().with_context(|| self.damage_message())
    }
}
