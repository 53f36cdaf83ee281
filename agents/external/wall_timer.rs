//! A bot's time for a move on the wall clock, which does not run while Tournoi itself is stopped.

use std::time::{Duration, Instant};

/// Time is spent in slices, so that a long pause can fall in only one of them.
const SLICE: Duration = Duration::from_millis(20);

pub struct WallTimer {
    left: Duration,
    pub used: Duration,
}

impl WallTimer {
    pub fn new(time: Duration) -> Self {
        Self { left: time, used: Duration::ZERO }
    }

    pub fn is_spent(&self) -> bool {
        self.left.is_zero()
    }

    /// Lets `wait` take one slice at most, and counts the time that it took.
    pub fn wait<T>(&mut self, wait: impl FnOnce(Duration) -> T) -> T {
        let slice = self.left.min(SLICE);
        let started = Instant::now();
        let result = wait(slice);
        let waited = started.elapsed();
        if waited > slice + SLICE {
            // After a pause, a bot that was stopped too needs a moment to answer.
            self.left = self.left.max(SLICE * 2) - SLICE / 4;
            self.used += SLICE / 4;
        } else {
            self.left = self.left.saturating_sub(waited);
            self.used += waited;
        }
        result
    }
}
