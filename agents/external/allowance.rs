//! A bot's time for a move, which does not run while Tournoi itself is stopped.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Time is spent in slices, so that a long pause can fall in only one of them.
const SLICE: Duration = Duration::from_millis(20);

pub struct Allowance(Duration);

impl Allowance {
    pub fn new(time: Duration) -> Self {
        Self(time)
    }

    pub fn is_spent(&self) -> bool {
        self.0.is_zero()
    }

    /// Waits for one slice at most.
    pub fn receive<T>(&mut self, receiver: &Receiver<T>) -> Result<T, RecvTimeoutError> {
        let slice = self.0.min(SLICE);
        let started = Instant::now();
        let received = receiver.recv_timeout(slice);
        let waited = started.elapsed();
        self.0 = if waited > slice + SLICE {
            // After a pause, an answer that is already in the pipe needs a moment to arrive.
            self.0.max(SLICE * 2) - SLICE / 4
        } else {
            self.0.saturating_sub(waited)
        };
        received
    }
}
