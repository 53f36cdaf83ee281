//! `cfr`: a strategy close to an equilibrium, at any game that is small enough.

use serde::{Deserialize, Serialize};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::Effort;
use crate::solve::general::{Exhaustive, Positions, equilibrium_agents};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use crate::util::parallel::all_cores;

/// Raise this number when the same keys start to give a different strategy, so that stored runs
/// notice the change.
const METHOD: &str = "cfr 1";

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cfr {
    effort: f64,
}

impl Default for Cfr {
    fn default() -> Self {
        Self { effort: 1.0 }
    }
}

#[typetag::serde(name = "tournoi/cfr")]
impl AgentSpec for Cfr {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("effort", self.effort, Effort::SCALES)?;
        let effort = Effort { scale: self.effort, ..Effort::new(all_cores(), slot.observer()) };
        let key = format!("cfr with effort {} at {}", self.effort, slot.rules());
        let agents = slot.shared(&key, || equilibrium_agents(slot.game(), effort))?;
        slot.depend_on(METHOD);
        // A stored run must notice when its game begins to be solved by value iteration.
        slot.info.revision = Positions::suit(slot.game()).into();
        slot.fill_with::<AnyGame>(move || agents.make());
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Close to an equilibrium, by counterfactual regret minimization"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        // A game of perfect information that has its own solver may be huge, and is left to
        // `perfect`.
        let is_small = || game.solver().is_none() && Exhaustive::if_quick(game).is_some();
        Some(!game.perfect_information() || is_small())
    }
}
