//! The keys of `[game]`.

use itertools::Itertools;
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

    /// The game from the start of a round, written as `3/2 1`: the piles, and the first guesser.
    pub fn game_at(&self, position: &str) -> Result<ThreePebbles, SpecError> {
        let read = || {
            let (piles, starter) = position.split_whitespace().collect_tuple()?;
            let piles = piles.split('/').map(|pile| pile.parse().ok()).collect::<Option<_>>()?;
            let starter = Some(starter.parse().ok()?);
            Some(Self { players: None, pebbles: Pebbles::BySeat(piles), starter, ..*self })
        };
        let form = "expected each seat's pebbles and the seat that guesses first, as in `3/2 1`";
        let keys = read().ok_or_else(|| SpecError::new("position", form))?;
        keys.game().map_err(|why| SpecError::new("position", why))
    }
}
