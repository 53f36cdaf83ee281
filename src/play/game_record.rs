//! A finished game, as users of the library see it.

use serde::Serialize;

use super::plan::Plan;
use super::record::{Forfeit, Record, from_one, some_from_one};
use super::schedule::Schedule;

/// One game of a run. It serializes as its line in `games.jsonl`, where seats and points count
/// from 1; in code they count from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game's number among all games of the run, from 1.
    #[serde(rename = "game")]
    pub number: u64,
    /// The place of the game's point among the [points](crate::Summary::points) of the sweep.
    #[serde(serialize_with = "from_one")]
    pub point: usize,
    /// The name of the agent at each seat.
    pub seats: Vec<String>,
    /// Every move in the game's notation, secret and opening moves included.
    pub moves: Vec<String>,
    /// What each seat was paid. When a general-sum game is forfeited, the rivals have NaN, which is
    /// `null` in JSON.
    pub payoffs: Vec<f64>,
    /// The seat that won, if any.
    #[serde(serialize_with = "some_from_one")]
    pub winner: Option<usize>,
    /// The game's length, in its own unit.
    pub length: u64,
    /// Why the game ended.
    pub ending: String,
    /// The failure to move that ended the game, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}

impl GameRecord {
    pub(crate) fn new(record: Record, plan: &Plan, schedule: &Schedule) -> Self {
        Self {
            number: record.fixture.id.number,
            point: schedule.point_of(record.fixture.id),
            seats: record.fixture.names(&plan.agents).into_iter().map(String::from).collect(),
            moves: record.moves.iter().map(String::from).collect(),
            payoffs: record.payoffs().map(|paid| paid.unwrap_or(f64::NAN)).collect(),
            winner: record.outcome.winner,
            length: record.length,
            ending: record.ending.into_owned(),
            forfeit: record.forfeit.map(|forfeit| *forfeit),
        }
    }
}
