//! Names a stored game for good. A game's number changes when an agent is withdrawn, and passes to
//! another game in a redo, so an address also holds a key made of the game's seeds and moves.

use std::fmt;

use anyhow::Result;
use itertools::Itertools;

use crate::play::record::{Fixture, Record};
use crate::runs::StoredRun;
use crate::util::files::checksum;

#[derive(PartialEq)]
pub struct GameKey {
    /// The game's index at its table. With `seeds`, it finds the game in a schedule.
    index: u64,
    seeds: String,
    play: String,
}

impl GameKey {
    pub fn of(record: &Record, run: &StoredRun) -> Self {
        let names = record.fixture.names(run.agents());
        let (moves, payoffs) =
            (record.moves.iter().format(" "), record.outcome.payoffs.iter().format(" "));
        // Two versions of a bot may fail at the same move, with different standard errors.
        let forfeit = record.forfeit.as_ref().map_or(String::new(), |forfeit| {
            let point = &run.plan().points[run.schedule.point_of(record.fixture.id)];
            let offender = &point.agents[record.fixture.seats[forfeit.seat]];
            format!("{} {}", forfeit.reason, offender.checksums.join(" "))
        });
        Self {
            index: record.fixture.id.index,
            seeds: seeds_of(&record.fixture),
            play: short_checksum(&format!("{} {moves} {payoffs} {forfeit}", names.join(" "))),
        }
    }

    /// Punctuation at the end is ignored, since an address is often pasted into a sentence.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let (index, seeds, play) = text.split('-').collect_tuple()?;
        Some(Self { index: index.parse().ok()?, seeds: seeds.into(), play: play.into() })
    }

    pub fn find_in(&self, run: &StoredRun) -> Result<Option<Record>> {
        for id in run.schedule.games_with_index(self.index) {
            if seeds_of(&run.schedule.fixture(id)) == self.seeds
                && let Some(record) = run.jump_to(id)?
                && Self::of(&record, run) == *self
            {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

impl fmt::Display for GameKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}-{}", self.index, self.seeds, self.play)
    }
}

fn seeds_of(fixture: &Fixture) -> String {
    short_checksum(&fixture.seat_seeds.iter().join(" "))
}

fn short_checksum(text: &str) -> String {
    checksum(text.as_bytes())[..8].into()
}
