//! How long moves took. It varies from run to run, so no result holds it.

use std::time::Duration;

use crate::core::agent::MoveTime;

/// The time spent on some moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub time: Duration,
    pub moves: u64,
}

impl Clock {
    pub fn add(&mut self, other: Self) {
        self.time += other.time;
        self.moves += other.moves;
    }

    pub fn per_move(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.time.div_f64(self.moves as f64))
    }
}

/// One seat's moves in one game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatTime {
    pub clock: Clock,
    pub slowest: MoveTime,
    /// The slowest move's number in the game, from 1.
    pub slowest_move: u64,
    pub startup: Option<Duration>,
}

impl SeatTime {
    pub fn add(&mut self, number: u64, time: MoveTime) {
        self.clock.add(Clock { time: time.thinking, moves: 1 });
        self.startup = self.startup.or(time.startup);
        if time.thinking >= self.slowest.thinking {
            self.slowest = time;
            self.slowest_move = number;
        }
    }
}
