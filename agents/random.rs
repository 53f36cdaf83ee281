//! `random`: plays a legal move at random.

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::game::{Game, is_among};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Random {}

#[typetag::serde(name = "tournoi/random")]
impl AgentSpec for Random {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Plays any legal move"
    }
}

impl GenericSpec for Random {
    fn build_for<G: Game>(&self, _game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        slot.fill::<G>(RandomPlayer { buffer: Vec::new() });
        Ok(())
    }
}

#[derive(Clone)]
struct RandomPlayer<M> {
    buffer: Vec<M>,
}

impl<G: Game> Agent<G> for RandomPlayer<G::Move> {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        let Turn { game, view, legal, rng, .. } = turn;
        // Stored runs depend on the game's own way of drawing a move, which `rng.pick` may not
        // match.
        let mv = game.random_choice(view, &mut self.buffer, rng);
        // An agent that wraps this one may have offered it fewer moves.
        Ok(if is_among(mv, legal) { mv } else { rng.pick(legal) })
    }

    fn policy(&mut self, turn: Turn<G>) -> Option<Vec<f64>> {
        Some(vec![1.0; turn.legal.len()])
    }
}
