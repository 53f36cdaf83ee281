//! Notices a table whose games only repeat each other.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::play::record::Record;

/// Repetition is looked for in the first moves of a table's first games.
pub const COMPARED_GAMES: u64 = 48;
pub const COMPARED_MOVES: usize = 200;

#[derive(Default)]
pub struct Repetition {
    pub games: u64,
    sequences: FxHashSet<u64>,
    /// The payoffs that each seating and sequence of moves first led to, all as hashes.
    results: FxHashMap<u64, u64>,
    /// Whether the same moves have led to other payoffs, as they do with other cards.
    has_luck: bool,
}

impl Repetition {
    pub fn add(&mut self, record: &Record) {
        let is_late = record.fixture.id.ordinal >= COMPARED_GAMES;
        // A game that was played elsewhere comes without its moves.
        if is_late || record.forfeit.is_some() || record.moves.len() == 0 {
            return;
        }
        let moves =
            FxBuildHasher.hash_one(Vec::from_iter(record.moves.iter().take(COMPARED_MOVES)));
        let payoffs = FxBuildHasher
            .hash_one(Vec::from_iter(record.outcome.payoffs.iter().map(|paid| paid.to_bits())));
        let play = FxBuildHasher.hash_one((moves, &record.fixture.seats));
        self.games += 1;
        self.sequences.insert(moves);
        self.has_luck |= *self.results.entry(play).or_insert(payoffs) != payoffs;
    }

    /// How many different games there were, if they mostly repeat each other.
    pub fn distinct(&self) -> Option<u64> {
        let distinct = self.sequences.len() as u64;
        (!self.has_luck && self.games >= 6 && 3 * distinct <= self.games).then_some(distinct)
    }
}
