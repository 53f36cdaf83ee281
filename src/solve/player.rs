//! The agent that follows a solution.

use std::sync::Arc;

use super::ValuedMoves;
use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::game::Game;
use crate::core::solution::Solution;

#[derive(Clone)]
pub(crate) struct SolutionPlayer<G: Game> {
    pub solution: Arc<Box<dyn Solution<G>>>,
}

impl<G: Game> SolutionPlayer<G> {
    pub fn factory(solution: Box<dyn Solution<G>>) -> Factory<G> {
        let player = Self { solution: Arc::new(solution) };
        Factory::new(move || Box::new(player.clone()))
    }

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

impl<G: Game> Agent<G> for SolutionPlayer<G> {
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
