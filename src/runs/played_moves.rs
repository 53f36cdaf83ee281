//! Reads a stored run move by move.

use itertools::Itertools;
use serde::Serialize;

use super::StoredRun;
use crate::core::game::Game;
use crate::play::record::{Record, from_one};
use crate::play::replay::Replayer;
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind, OrKind};

/// One move of a stored game. Seats and points count from 0 in code, and from 1 in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[doc(alias = "ply")]
pub struct PlayedMove {
    /// The game's number.
    pub game: u64,
    /// The game's point of the sweep.
    #[serde(serialize_with = "from_one")]
    pub point: usize,
    /// The move's number within the game, from 1.
    pub number: u64,
    /// The game's own [round or turn](crate::Presentation::round), or else the move's number.
    pub round: u64,
    /// The seat that made the move.
    #[serde(serialize_with = "from_one")]
    pub seat: usize,
    /// The agent at that seat.
    pub agent: String,
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub mv: String,
    /// Whether the move was part of an opening, and so not the agent's choice.
    #[serde(rename = "opening")]
    pub is_opening: bool,
}

impl StoredRun {
    /// The moves of each game, with who made them and when. An error is the last item.
    ///
    /// # Errors
    /// When the games cannot be opened, or this program lacks the run's game.
    pub fn moves(&self) -> Result<impl Iterator<Item = Result<Vec<PlayedMove>, Error>>, Error> {
        let rules: Vec<_> = self.plan().points.iter().map(Rules::stored).try_collect()?;
        let records = self.records(|_| true).or_kind(ErrorKind::Data)?;
        Ok(records.map(move |record| self.moves_of(&record?, &rules)))
    }

    fn moves_of(&self, record: &Record, rules: &[Rules]) -> Result<Vec<PlayedMove>, Error> {
        let id = record.fixture.id;
        let point = self.schedule.point_of(id);
        let game = rules[point].game_for(&record.fixture)?;
        let mut replay = Replayer::new(&game, &record.fixture, Vec::new());
        let mut moves = Vec::new();
        for (text, number) in record.moves.iter().zip(1..) {
            let mv = replay.read(text).or_kind(ErrorKind::Data);
            let mv =
                mv.map_err(|error| error.during(format!("game {}, move {number}", id.number)))?;
            let seat = replay.mover().unwrap_or_default();
            moves.push(PlayedMove {
                game: id.number,
                point,
                number,
                round: game.presentation().round(&replay.state).unwrap_or(number),
                seat,
                agent: self.agents()[record.fixture.seats[seat]].clone(),
                mv: text.into(),
                is_opening: replay.is_opening(mv),
            });
            replay.play(mv);
        }
        Ok(moves)
    }
}
