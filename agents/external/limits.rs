//! What a bot may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A bot on the processor's clock may take this many times as long on the wall's, and a second.
const BACKSTOP_FACTOR: u32 = 10;

/// Which time counts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    Wall,
    Cpu,
}

/// They serialize as a bot is told them.
#[derive(Clone, Copy, Serialize)]
pub struct Limits {
    pub timeout_ms: u64,
    pub startup_ms: u64,
    pub clock_ms: Option<u64>,
    pub clock: Clock,
    pub memory_mb: Option<u64>,
}

impl Limits {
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
    pub fn on_the_wall(&self, allowed: Duration) -> Duration {
        match self.clock {
            Clock::Wall => allowed,
            Clock::Cpu => allowed * BACKSTOP_FACTOR + Duration::from_secs(1),
        }
    }
}
