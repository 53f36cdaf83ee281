//! The keys of `[game]`.

use serde::{Deserialize, Serialize};

use super::ThreePebbles;
use crate::core::game::MAX_PLAYERS;
use crate::util::error::SpecError;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keys {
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

impl Keys {
    pub fn game(&self) -> Result<ThreePebbles, SpecError> {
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
        Ok(game)
    }
}
