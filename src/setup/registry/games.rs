//! The config keys of the bundled games.

use serde::{Deserialize, Serialize};

use super::{GameSpec, Rules};
use crate::core::game::MAX_PLAYERS;
use crate::games::bobail::{Position, square::SIDE};
use crate::games::{Bobail, ThreePebbles};
use crate::util::error::SpecError;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ThreePebblesSpec {
    players: Option<usize>,
    pebbles: Pebbles,
    starter: Option<usize>,
    max_stalled_rounds: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number from 1 to 100, or a list with one for each seat"
)]
enum Pebbles {
    Each(usize),
    BySeat(Vec<usize>),
}

impl Default for Pebbles {
    fn default() -> Self {
        Self::Each(3)
    }
}

#[typetag::serde(name = "three-pebbles")]
impl GameSpec for ThreePebblesSpec {
    fn build(&self) -> Result<Rules, SpecError> {
        let (key, players) = match (&self.pebbles, self.players) {
            (Pebbles::BySeat(list), None) => ("pebbles", list.len()),
            (_, players) => ("players", players.unwrap_or(2)),
        };
        if !(2..=MAX_PLAYERS).contains(&players) {
            let message = format!("there must be 2 to {MAX_PLAYERS} players, not {players}");
            return Err(SpecError::new(key, message));
        }
        let mut game = match &self.pebbles {
            Pebbles::Each(count) => ThreePebbles::new(&vec![*count; players]),
            Pebbles::BySeat(list) if list.len() == players => ThreePebbles::new(list),
            Pebbles::BySeat(list) => Err(SpecError::new(
                "pebbles",
                format!("lists {} seats, but there are {players} players", list.len()),
            )),
        }?;
        if let Some(seat) = self.starter {
            game = game.with_starter(seat.wrapping_sub(1))?;
        }
        if let Some(rounds) = self.max_stalled_rounds {
            game = game.with_max_stalled_rounds(rounds)?;
        }
        Ok(Rules::new(game))
    }

    fn about(&self) -> &'static str {
        "Hide pebbles and guess the total; 2 players unless set, up to 32"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BobailSpec {
    max_turns: u32,
    start: Option<String>,
    pawns: Option<usize>,
}

impl Default for BobailSpec {
    fn default() -> Self {
        Self { max_turns: Bobail::DEFAULT_MAX_TURNS, start: None, pawns: None }
    }
}

#[typetag::serde(name = "bobail")]
impl GameSpec for BobailSpec {
    fn build(&self) -> Result<Rules, SpecError> {
        let pawns = self.pawns.unwrap_or(SIDE);
        SpecError::check_range("pawns", pawns, 1..=SIDE)?;
        if self.start.is_some() && self.pawns.is_some() {
            return Err(SpecError::new("pawns", "`start` already says how many pawns there are"));
        }
        let start = self.start.as_deref().map_or(Ok(Position::opening(pawns)), str::parse);
        let start = start.map_err(|why| SpecError::new("start", why))?;
        if let Some(seat) = start.winner() {
            return Err(SpecError::new("start", format!("player {} has already won", seat + 1)));
        }
        Ok(Rules::new(Bobail::default().with_start(start).with_max_turns(self.max_turns)?))
    }

    fn about(&self) -> &'static str {
        "Bring the shared piece home on a 5 by 5 board; 2 players"
    }
}
