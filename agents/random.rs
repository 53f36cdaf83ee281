//! `random`: any legal move.

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::game::Game;
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Random {}

#[typetag::serde(name = "random")]
impl AgentSpec for Random {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        self.build_for(slot.game(), slot)
    }

    fn about(&self) -> &'static str {
        "Plays any legal move"
    }
}

impl GenericSpec for Random {
    fn build_for<G: Game>(&self, _game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        slot.fill::<G>(self.clone());
        Ok(())
    }
}

impl<G: Game> Agent<G> for Random {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        Ok(turn.rng.pick(turn.legal))
    }

    fn policy(&mut self, turn: Turn<G>) -> Option<Vec<f64>> {
        Some(vec![1.0; turn.legal.len()])
    }
}
