//! Lists every way that chance can go, by answering a game's draws instead of drawing them.
//!
//! The same step is run again and again. Each run takes the next answer to the
//! last draw that has one left.

use std::sync::atomic::{AtomicBool, Ordering};

/// A run this unlikely is finished at random. That ends loops that draw until a card is new.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Debug)]
struct Draw {
    answer: usize,
    options: usize,
}

#[derive(Debug, Default)]
pub(super) struct Script {
    draws: Vec<Draw>,
    position: usize,
    /// The probability of the answers so far.
    pub probability: f64,
    /// Whether the game took randomness in a way that cannot be listed.
    is_unlistable: AtomicBool,
}

impl Script {
    pub fn start_run(&mut self) {
        self.position = 0;
        self.probability = 1.0;
    }

    /// One of `options`, whose probabilities `chance` gives. `None` leaves it to the generator.
    pub fn answer(&mut self, options: usize, chance: impl Fn(usize) -> f64) -> Option<usize> {
        if self.probability < NEGLIGIBLE || options == 0 {
            return None;
        }
        if self.position == self.draws.len() {
            self.draws.push(Draw { answer: 0, options });
        }
        let answer = self.draws[self.position].answer.min(options - 1);
        self.position += 1;
        self.probability *= chance(answer);
        Some(answer)
    }

    /// Turns to the next run, unless that was the last.
    pub fn advance(&mut self) -> bool {
        while let Some(Draw { answer, options }) = self.draws.pop() {
            if answer + 1 < options {
                self.draws.push(Draw { answer: answer + 1, options });
                return true;
            }
        }
        false
    }

    pub fn mark_unlistable(&self) {
        self.is_unlistable.store(true, Ordering::Relaxed);
    }

    pub fn is_unlistable(&self) -> bool {
        self.is_unlistable.load(Ordering::Relaxed)
    }
}
