//! What a bot may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::util::error::SpecError;

/// A bot that is held to processor time may take this many times as long on the wall clock, and a
/// second more.
const WALL_CLOCK_FACTOR: u32 = 10;

const MAX_WAIT_MS: u64 = 86_400_000;
const MAX_MEMORY_MB: u64 = 1 << 24;

/// Which time counts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    Wall,
    Cpu,
}

/// A bot's limits, which serialize as the bot is told them.
#[derive(Clone, Copy, Serialize)]
pub struct Limits {
    pub timeout_ms: u64,
    pub startup_ms: u64,
    pub clock_ms: Option<u64>,
    pub clock: Clock,
    pub memory_mb: Option<u64>,
}

impl Limits {
    pub fn check(&self) -> Result<(), SpecError> {
        SpecError::check_range("timeout_ms", self.timeout_ms, 1..=MAX_WAIT_MS)?;
        SpecError::check_range("startup_ms", self.startup_ms, 0..=MAX_WAIT_MS)?;
        SpecError::check_range("clock_ms", self.clock_ms.unwrap_or(1), 1..=MAX_WAIT_MS)?;
        SpecError::check_range("memory_mb", self.memory_mb.unwrap_or(1), 1..=MAX_MEMORY_MB)?;
        if self.need_usage() && !cfg!(target_os = "linux") {
            let key = if self.memory_mb.is_some() { "memory_mb" } else { "clock" };
            let why = "a bot's processor time and memory are measured on Linux only";
            return Err(SpecError::new(key, why));
        }
        Ok(())
    }

    pub fn per_move(&self) -> Duration {
        Duration::from_millis(self.timeout_ms)
    }

    pub fn startup(&self) -> Duration {
        Duration::from_millis(self.startup_ms)
    }

    pub fn per_game(&self) -> Option<Duration> {
        self.clock_ms.map(Duration::from_millis)
    }

    pub fn need_usage(&self) -> bool {
        self.clock == Clock::Cpu || self.memory_mb.is_some()
    }

    /// How long to wait for a move that may take `allowed`.
    pub fn wall_clock_limit(&self, allowed: Duration) -> Duration {
        match self.clock {
            Clock::Wall => allowed,
            Clock::Cpu => allowed * WALL_CLOCK_FACTOR + Duration::from_secs(1),
        }
    }
}
