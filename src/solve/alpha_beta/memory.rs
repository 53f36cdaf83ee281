//! What a search remembers: the positions that it has searched, and the moves that did well.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::score::{Verdict, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    AtMost,
    Exactly,
    AtLeast,
}

#[derive(Clone, Copy)]
pub struct Entry {
    verdict: Verdict,
    bound: Bound,
    depth: u8,
    /// The best move's place among the legal ones.
    pub best: u32,
}

impl Entry {
    pub fn new(verdict: Verdict, window: Window, depth: u8, best: usize) -> Self {
        let bound = if window.holds(verdict.score) {
            Bound::Exactly
        } else if verdict.score >= window.beta {
            Bound::AtLeast
        } else {
            Bound::AtMost
        };
        Self { verdict, bound, depth, best: best as u32 }
    }

    /// Its verdict, if that spares a search of this depth and window.
    #[inline]
    pub fn answer(&self, depth: u8, window: Window) -> Option<Verdict> {
        let is_enough = match self.bound {
            Bound::AtMost => self.verdict.score <= window.alpha,
            Bound::Exactly => true,
            Bound::AtLeast => self.verdict.score >= window.beta,
        };
        (is_enough && (self.depth >= depth || self.verdict.is_certain)).then_some(self.verdict)
    }
}

/// The transposition table. Once it is full, it takes no new positions.
pub struct Transpositions {
    entries: FxHashMap<u64, Entry>,
    capacity: usize,
}

impl Transpositions {
    pub fn new(bytes: usize) -> Self {
        // A hash map may be less than half full, and holds its old self while it grows.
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

/// How much each move has refuted so far, wherever it was played. Some moves share a count.
pub struct History(Vec<u32>);

impl History {
    pub fn new() -> Self {
        Self(vec![0; HISTORY_SLOTS])
    }

    #[inline]
    pub fn merit(&self, seat: usize, mv: impl Hash) -> u32 {
        self.0[Self::slot(seat, mv)]
    }

    #[inline]
    pub fn credit(&mut self, seat: usize, mv: impl Hash, depth: u8) {
        let merit = &mut self.0[Self::slot(seat, mv)];
        *merit = merit.saturating_add(u32::from(depth).pow(2));
    }

    #[inline]
    fn slot(seat: usize, mv: impl Hash) -> usize {
        FxBuildHasher.hash_one((seat as u64, mv)) as usize % HISTORY_SLOTS
    }
}
