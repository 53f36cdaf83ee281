//! The registration of the bundled games.

use super::rules::{GameSpec, Rules};
use crate::games::{bobail, three_pebbles};
use crate::util::error::SpecError;

#[typetag::serde(name = "tournoi/three-pebbles")]
impl GameSpec for three_pebbles::Keys {
    fn build(&self) -> Result<Rules, SpecError> {
        self.game().map(Rules::new)
    }

    fn build_at(&self, position: &str) -> Result<Rules, SpecError> {
        self.game_at(position).map(Rules::new)
    }

    fn about(&self) -> &'static str {
        "Hide pebbles and guess the total; 2 players unless set, up to 32"
    }

    fn key_label(&self, key: &str) -> Option<&'static str> {
        match key {
            "pebbles" => Some("Pebbles each"),
            "starter" => Some("Seat that starts"),
            "max_stalled_rounds" => Some("Rounds without a right guess before a draw"),
            _ => None,
        }
    }
}

#[typetag::serde(name = "tournoi/bobail")]
impl GameSpec for bobail::Keys {
    fn build(&self) -> Result<Rules, SpecError> {
        self.game().map(Rules::new)
    }

    fn build_at(&self, position: &str) -> Result<Rules, SpecError> {
        self.game_at(position).map(Rules::new)
    }

    fn about(&self) -> &'static str {
        "Bring the shared piece home on a 5 by 5 board; 2 players"
    }

    fn key_label(&self, key: &str) -> Option<&'static str> {
        match key {
            "max_turns" => Some("Turns before a draw"),
            "pawns" => Some("Pawns each"),
            _ => None,
        }
    }
}
