//! Takes an agent out of a run once it has forfeited too many games in a row.

use std::collections::BTreeMap;

use super::moves::Moves;
use super::record::{Fixture, Forfeit, Record};
use crate::util::text::count;

/// The `ending` of a game that a retired agent loses unplayed.
const WALKOVER: &str = "walkover";

/// The agents that can retire at one point of the sweep, by their places in the config.
#[derive(Clone, Default)]
pub(crate) struct Streaks(BTreeMap<usize, Streak>);

#[derive(Clone, Copy)]
struct Streak {
    forfeits: u32,
    limit: u32,
}

impl Streak {
    fn is_retired(self) -> bool {
        self.forfeits >= self.limit
    }
}

impl Streaks {
    pub fn new(limits: impl Iterator<Item = Option<u32>>) -> Self {
        let streak = |(agent, limit): (usize, Option<u32>)| {
            Some((agent, Streak { forfeits: 0, limit: limit? }))
        };
        Self(limits.enumerate().filter_map(streak).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is sure to hold for a later series, whatever the games in between bring.
    pub fn settled(&self) -> Self {
        let mut settled = self.clone();
        for streak in settled.0.values_mut().filter(|streak| !streak.is_retired()) {
            streak.forfeits = 0;
        }
        settled
    }

    /// Games must come in order. One that another agent forfeits says nothing either way.
    pub fn add(&mut self, record: &Record) {
        let seats = &record.fixture.seats;
        match &record.forfeit {
            Some(forfeit) => {
                if let Some(streak) = self.0.get_mut(&seats[forfeit.seat]) {
                    streak.forfeits = streak.forfeits.saturating_add(1);
                }
            }
            None => {
                for agent in seats {
                    self.0.entry(*agent).and_modify(|streak| streak.forfeits = 0);
                }
            }
        }
    }

    /// The game's record, if it is not to be played.
    pub fn walkover(&self, fixture: &Fixture) -> Option<Record> {
        let retired =
            |(seat, agent)| Some((seat, self.0.get(agent).filter(|streak| streak.is_retired())?));
        let (seat, streak) = fixture.seats.iter().enumerate().find_map(retired)?;
        let reason =
            format!("was retired after {} in a row", count(streak.limit.into(), "forfeit"));
        Some(Record {
            fixture: fixture.clone(),
            moves: Moves::default(),
            outcome: fixture.outcome_of_forfeit(seat),
            length: 0,
            ending: WALKOVER.into(),
            forfeit: Some(Box::new(Forfeit::new(seat, &reason))),
            times: Vec::new(),
        })
    }
}

impl Record {
    pub fn is_walkover(&self) -> bool {
        self.forfeit.is_some() && self.ending == WALKOVER
    }
}
