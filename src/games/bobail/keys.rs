//! The keys of `[game]`.

use serde::{Deserialize, Serialize};

use super::square::SIDE;
use super::{Bobail, Position};
use crate::util::error::SpecError;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keys {
    max_turns: u32,
    start: Option<String>,
    pawns: Option<usize>,
}

impl Default for Keys {
    fn default() -> Self {
        Self { max_turns: Bobail::DEFAULT_MAX_TURNS, start: None, pawns: None }
    }
}

impl Keys {
    pub fn game(&self) -> Result<Bobail, SpecError> {
        let pawns = self.pawns.unwrap_or(SIDE);
        SpecError::check_range("pawns", pawns, 1..=SIDE)?;
        if self.start.is_some() && self.pawns.is_some() {
            return Err(SpecError::new("pawns", "`start` already says how many pawns there are"));
        }
        let start = match &self.start {
            Some(text) => text.parse().map_err(|why| SpecError::new("start", why))?,
            None => Position::opening(pawns),
        };
        if let Some(seat) = start.winner() {
            return Err(SpecError::new("start", format!("player {} has already won", seat + 1)));
        }
        Bobail::default().with_start(start).with_max_turns(self.max_turns)
    }

    /// The game from another position, which may be one where it is over.
    pub fn game_at(&self, position: &str) -> Result<Bobail, SpecError> {
        let position = position.parse().map_err(|why| SpecError::new("position", why))?;
        Ok(self.game()?.with_start(position))
    }
}
