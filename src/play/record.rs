//! A game before it is played, and after.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::moves::Moves;
use super::plan::{Edition, Opening};
use super::timing::SeatTime;
use crate::core::outcome::Outcome;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::PerSeat;

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameId {
    /// The game's number among all games of the run, from 1.
    pub number: u64,
    pub table: usize,
    /// How many games of the same table come before this one.
    pub ordinal: u64,
    /// Which of its table's games this is, from 0, which decides the seating and the seeds. It equals
    /// the ordinal, except in a cycle of seatings that the run does not play in one go.
    pub index: u64,
    /// How many games of the same series come before this one.
    pub place: u32,
    /// How many games of the same series come after this one.
    pub rest: u32,
    /// The games of one shard group go to one shard. A group is a series, or else two games in a row, so
    /// that a shard of a duel has both seatings.
    pub shard_group: u64,
}

/// All that decides how a game goes, apart from the agents themselves.
#[derive(Clone, Debug)]
pub(crate) struct Fixture {
    pub id: GameId,
    /// The agent at each seat, as its place in the config.
    pub seats: PerSeat<usize>,
    pub seat_seeds: PerSeat<u64>,
    pub chance_seed: u64,
    pub opening: Option<Arc<Opening>>,
    /// The number of random moves that follow the `opening`.
    pub opening_moves: u32,
    pub has_series: bool,
    pub edition: Edition,
    pub payoff_range: PayoffRange,
}

impl Fixture {
    pub fn outcome_of_forfeit(&self, offender: usize) -> Outcome {
        let is_rival = |seat| self.is_rival(seat, offender);
        Outcome::of_forfeit(self.payoff_range, self.seats.len(), offender, is_rival)
    }

    /// Whether a seat has no part in the forfeit of `offender`. All seats of its agent have, unless
    /// it holds every one.
    fn is_rival(&self, seat: usize, offender: usize) -> bool {
        if self.edition == Edition::First || self.seats.iter().all_equal() {
            return seat != offender;
        }
        self.seats[seat] != self.seats[offender]
    }

    /// The moves that the opening prescribes.
    pub fn book_moves(&self) -> &[String] {
        match self.opening.as_deref() {
            Some(Opening::Moves(moves)) => moves,
            _ => &[],
        }
    }

    /// The book's moves and the random ones, unless the game leaves no room for them all.
    pub fn opening_length(&self) -> u32 {
        self.book_moves().len() as u32 + self.opening_moves
    }

    pub fn names<'a>(&self, agents: &'a [String]) -> Vec<&'a str> {
        self.seats.iter().map(|&agent| agents[agent].as_str()).collect()
    }
}

/// How a game went.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub fixture: Fixture,
    /// As many of the first moves as were asked for.
    pub moves: Moves,
    pub outcome: Outcome,
    pub length: u64,
    pub ending: Cow<'static, str>,
    pub forfeit: Option<Box<Forfeit>>,
    /// The time of each seat. The list is empty if the game was not timed.
    pub times: Vec<SeatTime>,
}

impl Record {
    /// What a seat was paid. A rival's forfeit pays nothing that counts in a general-sum game.
    #[inline]
    pub fn payoff(&self, seat: usize) -> Option<f64> {
        let is_left_out = |forfeit: &Forfeit| {
            self.fixture.payoff_range.sum.is_none() && self.fixture.is_rival(seat, forfeit.seat)
        };
        (!self.forfeit.as_deref().is_some_and(is_left_out)).then(|| self.outcome.payoffs[seat])
    }

    /// Each seat's [`payoff`](Self::payoff).
    pub fn payoffs(&self) -> impl Iterator<Item = Option<f64>> {
        (0..self.fixture.seats.len()).map(|seat| self.payoff(seat))
    }

    /// Whether a seat that counts has drawn.
    #[inline]
    pub fn is_draw_for(&self, seat: usize) -> bool {
        let is_at_fault = |forfeit: &Forfeit| !self.fixture.is_rival(seat, forfeit.seat);
        self.outcome.is_draw_for(seat, self.fixture.payoff_range)
            && !self.forfeit.as_deref().is_some_and(is_at_fault)
    }

    /// The result, in a sentence.
    pub fn verdict(&self, names: &[&str]) -> String {
        let range = self.fixture.payoff_range;
        verdict(&self.outcome, range, self.forfeit.as_deref(), &self.ending, names)
    }
}

pub(crate) fn verdict(
    outcome: &Outcome,
    range: PayoffRange,
    forfeit: Option<&Forfeit>,
    ending: &str,
    names: &[impl Display],
) -> String {
    let result = outcome.describe(range, names);
    let Some(forfeit) = forfeit else { return format!("{result}: {ending}.") };
    let offence = format!("{} forfeits ({}).", names[forfeit.seat], forfeit.reason);
    if range.sum.is_some() { format!("{result}: {offence}") } else { offence }
}

/// How a seat lost by failing to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The seat, from 0 in code and from 1 in JSON.
    #[serde(serialize_with = "from_one")]
    pub seat: usize,
    /// Why the seat forfeited, in one line.
    pub reason: String,
    /// Further lines, such as the end of a bot's standard error. They are no part of the stored
    /// game, but of the [feedback](crate::ops::Feedback).
    #[serde(skip)]
    pub details: String,
    /// What the seat was looking at. It too is part of the feedback only.
    #[serde(skip)]
    pub view: Option<serde_json::Value>,
}

impl Forfeit {
    pub(crate) const ENDING: &str = "forfeit";

    /// Whether the forfeit has just happened, so that its circumstances are known.
    pub(crate) fn is_fresh(&self) -> bool {
        self.view.is_some()
    }

    /// `text` is that of a [`Fault::Forfeit`](crate::Fault::Forfeit).
    pub(crate) fn new(seat: usize, text: &str) -> Self {
        let (reason, details) = text.split_once('\n').unwrap_or((text, ""));
        Self { seat, reason: reason.into(), details: details.into(), view: None }
    }
}

/// Writes a seat or a point as users count them.
pub(crate) fn from_one<S: Serializer>(index: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    (index + 1).serialize(serializer)
}

pub(crate) fn some_from_one<S: Serializer>(
    index: &Option<usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    index.map(|index| index + 1).serialize(serializer)
}
