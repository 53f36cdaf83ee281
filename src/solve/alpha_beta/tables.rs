//! The transposition table, and the table of the history heuristic (Schaeffer, 1989).

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::score::{SearchResult, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    AtMost,
    Exactly,
    AtLeast,
}

#[derive(Clone, Copy)]
pub struct Entry {
    outcome: SearchResult,
    bound: Bound,
    depth: u8,
    /// The index of the best move among the legal moves.
    pub best: u32,
}

impl Entry {
    pub fn new(outcome: SearchResult, window: Window, depth: u8, best: usize) -> Self {
        let bound = if window.contains(outcome.score) {
            Bound::Exactly
        } else if outcome.score >= window.beta {
            Bound::AtLeast
        } else {
            Bound::AtMost
        };
        Self { outcome, bound, depth, best: best as u32 }
    }

    /// The stored result, if it makes a search of this depth and window unnecessary.
    #[inline]
    pub fn usable_result(&self, depth: u8, window: Window) -> Option<SearchResult> {
        let is_enough = match self.bound {
            Bound::AtMost => self.outcome.score <= window.alpha,
            Bound::Exactly => true,
            Bound::AtLeast => self.outcome.score >= window.beta,
        };
        (is_enough && (self.depth >= depth || self.outcome.is_certain)).then_some(self.outcome)
    }
}

/// The transposition table. Once it is full, it takes no new positions.
pub struct TranspositionTable {
    entries: FxHashMap<u64, Entry>,
    capacity: usize,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> Self {
        // A hash map may be less than half full, and it keeps its old memory while it grows.
        let capacity = bytes / (4 * size_of::<(u64, Entry)>());
        Self { entries: FxHashMap::default(), capacity }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        self.entries.get(&key).copied()
    }

    #[inline]
    pub fn store(&mut self, key: u64, entry: Entry) {
        if self.entries.len() < self.capacity || self.entries.contains_key(&key) {
            self.entries.insert(key, entry);
        }
    }
}

const HISTORY_SLOTS: usize = 1 << 12;

/// A score for each move that grows with the beta cutoffs that the move has caused, in any
/// position. Moves whose hashes collide share a score.
pub struct History(Vec<u32>);

impl History {
    pub fn new() -> Self {
        Self(vec![0; HISTORY_SLOTS])
    }

    #[inline]
    pub fn history_score(&self, seat: usize, mv: impl Hash) -> u32 {
        self.0[Self::slot(seat, mv)]
    }

    #[inline]
    pub fn record_cutoff(&mut self, seat: usize, mv: impl Hash, depth: u8) {
        let history_score = &mut self.0[Self::slot(seat, mv)];
        *history_score = history_score.saturating_add(u32::from(depth).pow(2));
    }

    #[inline]
    fn slot(seat: usize, mv: impl Hash) -> usize {
        FxBuildHasher.hash_one((seat as u64, mv)) as usize % HISTORY_SLOTS
    }
}
