//! `perfect`: plays by the game's exact solution.

use serde::{Deserialize, Serialize};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::solve::SolutionPlayer;
use crate::solve::general::{Exhaustive, Positions, exact_solution};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perfect {}

#[typetag::serde(name = "tournoi/perfect")]
impl AgentSpec for Perfect {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Exact play; a large game needs `tournoi solve` first"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.solver().map_or_else(
            || Positions::seem_few(game) || Exhaustive::if_quick(game).is_some(),
            |solver| solver.check().is_ok(),
        ))
    }
}

impl GenericSpec for Perfect {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        let Some(solver) = game.solver() else {
            let solve = || exact_solution(slot.game(), slot.observer());
            let solution = slot.shared(&format!("solution of {}", slot.rules()), solve)?;
            slot.fill::<AnyGame>(SolutionPlayer { solution });
            return Ok(());
        };
        solver.check()?;
        let solution = slot.shared(&solver.covers(), || solver.open())?;
        slot.fill::<G>(SolutionPlayer { solution });
        Ok(())
    }
}
