//! `perfect`: play by the game's exact solution.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::Solution;
use crate::solve::ValuedMoves;
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::{Error, ErrorKind, SpecError};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perfect {}

#[typetag::serde(name = "perfect")]
impl AgentSpec for Perfect {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Exact play; a large game needs `tournoi solve` first"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.solver().is_some_and(|solver| solver.check().is_ok()))
    }
}

impl GenericSpec for Perfect {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        let Some(solver) = game.solver() else {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "`perfect` does not play this game, which has no solver",
            )
            .into());
        };
        solver.check()?;
        let solution = slot.shared(&solver.covers(), || solver.open())?;
        slot.fill::<G>(PerfectPlayer { solution });
        Ok(())
    }
}

#[derive(Clone)]
struct PerfectPlayer<G: Game> {
    solution: Arc<Box<dyn Solution<G>>>,
}

impl<G: Game> PerfectPlayer<G> {
    /// The fastest wins, or else the draws, or else the slowest losses.
    fn best_moves(&self, turn: &Turn<G>) -> Result<Vec<G::Move>, Fault> {
        match ValuedMoves::of(&**self.solution, turn.view, turn.legal) {
            Ok(Some(moves)) => Ok(moves.best_moves()),
            Ok(None) => {
                Err(Fault::BrokenGame(format!("its solution says nothing of {:?}", turn.view)))
            }
            Err(why) => Err(Fault::Abort(why.to_string())),
        }
    }
}

impl<G: Game> Agent<G> for PerfectPlayer<G> {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        if let Some(weights) = self.solution.policy(turn.view, turn.legal) {
            if weights.len() != turn.legal.len() {
                return Err(Fault::BrokenGame(
                    "its solution's policy lacks a weight for each legal move".into(),
                ));
            }
            return Ok(turn.legal[turn.rng.weighted(&weights)]);
        }
        let best = self.best_moves(&turn)?;
        Ok(turn.rng.pick(&best))
    }

    fn policy(&mut self, turn: Turn<G>) -> Option<Vec<f64>> {
        if let Some(weights) = self.solution.policy(turn.view, turn.legal) {
            return Some(weights);
        }
        let best = self.best_moves(&turn).ok()?;
        Some(turn.legal.iter().map(|mv| f64::from(best.contains(mv))).collect())
    }
}
