//! `mcts`: Monte Carlo tree search.

mod search;

use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::playout::MAX_PLAYOUTS;
use crate::spec::{AgentSpec, GenericSpec, Slot, SpecError};

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mcts {
    playouts: u32,
    exploration: f64,
}

impl Default for Mcts {
    fn default() -> Self {
        Self { playouts: 1000, exploration: 1.0 }
    }
}

#[typetag::serde(name = "mcts")]
impl AgentSpec for Mcts {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        self.build_for(slot.game(), slot)
    }

    fn about(&self) -> &'static str {
        "Monte Carlo tree search"
    }
}

impl GenericSpec for Mcts {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("playouts", self.playouts, 1..=MAX_PLAYOUTS)?;
        SpecError::check_range("exploration", self.exploration, 0.0..=100.0)?;
        slot.fill::<G>(search::Search::new(game, self.playouts, self.exploration as f32));
        Ok(())
    }
}
