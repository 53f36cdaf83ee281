//! `times.json`: how long each agent's moves took.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::redo_swap::current_path;
use crate::play::record::Record;
use crate::play::timing::SeatTime;
use crate::util::files;
use crate::util::guard::{FileKind, TIMES};

const FORMAT: u32 = 1;
const MAX_MIB: u64 = 16;
const SLOWEST_KEPT: usize = 10;

#[derive(Serialize, Deserialize)]
pub(crate) struct Times {
    format: u32,
    pub agents: BTreeMap<String, AgentTimes>,
}

/// One agent's move times, in milliseconds, measured by the clock that its time limits use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentTimes {
    /// The number of timed moves: all moves at a table with a bot, and a sample of the others.
    pub moves: u64,
    /// The total time of the timed moves, without start-up.
    pub total_ms: f64,
    /// The time limit for one move.
    pub limit_ms: Option<f64>,
    /// The longest time that one of the agent's processes took to start.
    pub startup_ms: Option<f64>,
    /// The slowest moves, at most one from a seat in a game.
    pub slowest: Vec<SlowMove>,
}

/// One of an agent's slowest moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SlowMove {
    /// The game's number.
    pub game: u64,
    /// The move's number in the game, as a replay shows it.
    #[serde(rename = "move")]
    pub number: u64,
    /// The time that the move took.
    pub ms: f64,
}

impl Default for Times {
    fn default() -> Self {
        Self { format: FORMAT, agents: BTreeMap::new() }
    }
}

impl Times {
    /// Reads a folder's times. The result is empty if the file does not exist.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = current_path(folder, TIMES);
        if !path.exists() {
            return Ok(Self::default());
        }
        files::parse_versioned(&files::read_text(&path, MAX_MIB)?, FORMAT).with_context(|| {
            format!("{} (it holds only move times, and may be deleted)", path.display())
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, FileKind::Run, serde_json::to_string(self)? + "\n")
    }

    pub fn add(&mut self, record: &Record, agents: &[String]) {
        for (&agent, time) in record.fixture.seats.iter().zip(&record.times) {
            if time.clock.moves > 0 {
                self.agents
                    .entry(agents[agent].clone())
                    .or_default()
                    .merge(AgentTimes::of(time, record.fixture.id.number));
            }
        }
    }

    /// Adds the times of the agents that `keeps_agent` accepts. Slow moves without a `new_number`
    /// are dropped.
    pub fn merge(
        &mut self,
        other: Self,
        new_number: impl Fn(u64) -> Option<u64>,
        keeps_agent: impl Fn(&String) -> bool,
    ) {
        for (name, times) in other.agents.into_iter().filter(|(name, _)| keeps_agent(name)) {
            let renumbered = |mv: &SlowMove| Some(SlowMove { game: new_number(mv.game)?, ..*mv });
            let slowest = times.slowest.iter().filter_map(renumbered).collect();
            self.agents.entry(name).or_default().merge(AgentTimes { slowest, ..times });
        }
    }
}

impl AgentTimes {
    fn of(time: &SeatTime, game: u64) -> Self {
        let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        Self {
            moves: time.clock.moves,
            total_ms: ms(time.clock.time),
            limit_ms: time.slowest.move_limit.map(ms),
            startup_ms: time.startup.map(ms),
            slowest: vec![SlowMove {
                game,
                number: time.slowest_move,
                ms: ms(time.slowest.thinking),
            }],
        }
    }

    fn merge(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_ms += other.total_ms;
        self.limit_ms = other.limit_ms.or(self.limit_ms);
        self.startup_ms = self.startup_ms.into_iter().chain(other.startup_ms).reduce(f64::max);
        self.slowest.extend(other.slowest);
        self.slowest.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        self.slowest.truncate(SLOWEST_KEPT);
    }
}
