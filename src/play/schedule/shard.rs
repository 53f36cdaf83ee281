//! A machine's share of the schedule.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::play::record::GameId;

/// Joining opens every shard's file at once.
const MAX_SHARDS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// Which of the shards this is, from 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn of(id: GameId, count: usize) -> Self {
        Self { index: (id.shard_group % count as u64) as usize + 1, count }
    }

    pub fn holds(self, id: GameId) -> bool {
        self.count == 1 || Self::of(id, self.count) == self
    }

    /// How many of so many `games` are this shard's, if they are dealt out two at a time.
    pub(super) fn share_of_pairs(self, games: u64) -> u64 {
        let round = 2 * self.count as u64;
        let before = 2 * (self.index as u64 - 1);
        games / round * 2 + (games % round).saturating_sub(before).min(2)
    }

    pub fn is_valid(self) -> bool {
        self.count <= MAX_SHARDS && (1..=self.count).contains(&self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.is_valid());
        shard.ok_or_else(|| format!("expected I/N, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
