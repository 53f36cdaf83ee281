//! Notices a table whose games only repeat each other.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::play::record::Record;

/// Repetition is looked for in the first moves of a table's first games.
pub const COMPARED_GAMES: u64 = 48;
pub const COMPARED_MOVES: usize = 200;

#[derive(Default)]
pub struct Repetition {
    pub games: u64,
    /// Each different game so far.
    plays: Vec<Play>,
    /// Whether repetition is ruled out, as when the same moves have led to other payoffs.
    is_ruled_out: bool,
}

/// The hashes of a game's parts.
struct Play {
    moves: u64,
    seats: u64,
    payoffs: u64,
}

impl Repetition {
    /// One that looks at no more games.
    pub fn ignored() -> Self {
        Self { is_ruled_out: true, ..Self::default() }
    }

    pub fn add(&mut self, record: &Record) {
        if record.fixture.id.ordinal >= COMPARED_GAMES
            || record.forfeit.is_some()
            || self.is_ruled_out
        {
            return;
        }
        let moves =
            FxBuildHasher.hash_one(Vec::from_iter(record.moves.iter().take(COMPARED_MOVES)));
        let payoffs = FxBuildHasher
            .hash_one(Vec::from_iter(record.outcome.payoffs.iter().map(|paid| paid.to_bits())));
        let seats = FxBuildHasher.hash_one(&record.fixture.seats);
        self.games += 1;
        match self.plays.iter().find(|play| (play.moves, play.seats) == (moves, seats)) {
            Some(earlier) => self.is_ruled_out = earlier.payoffs != payoffs,
            None => self.plays.push(Play { moves, seats, payoffs }),
        }
        // So many different games are no repetition, whatever follows.
        if self.plays.len() as u64 > COMPARED_GAMES / 3 && 3 * self.sequences() > COMPARED_GAMES {
            *self = Self::ignored();
        }
    }

    fn sequences(&self) -> u64 {
        self.plays.iter().map(|play| play.moves).sorted().dedup().count() as u64
    }

    /// How many different games there were, if they mostly repeat each other.
    pub fn distinct(&self) -> Option<u64> {
        let distinct = self.sequences();
        (!self.is_ruled_out && self.games >= 6 && 3 * distinct <= self.games).then_some(distinct)
    }
}
