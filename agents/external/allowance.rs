//! A bot's time for a move, which does not run while Tournoi itself is stopped.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Time is spent in slices, so that a long pause can fall in only one of them.
const SLICE: Duration = Duration::from_millis(20);

pub struct Allowance {
    left: Duration,
    pub used: Duration,
}

impl Allowance {
    pub fn new(time: Duration) -> Self {
        Self { left: time, used: Duration::ZERO }
    }

    pub fn is_spent(&self) -> bool {
        self.left.is_zero()
    }

    /// Waits for one slice at most.
    pub fn receive<T>(&mut self, receiver: &Receiver<T>) -> Result<T, RecvTimeoutError> {
        let slice = self.left.min(SLICE);
        let started = Instant::now();
        let received = receiver.recv_timeout(slice);
        let waited = started.elapsed();
        if waited > slice + SLICE {
            // After a pause, an answer that is already in the pipe needs a moment to arrive.
            self.left = self.left.max(SLICE * 2) - SLICE / 4;
            self.used += SLICE / 4;
        } else {
            self.left = self.left.saturating_sub(waited);
            self.used += waited;
        }
        received
    }
}
