//! `best-response`: plays the exploit that `tournoi grade` finds against another agent.

use serde::{Deserialize, Serialize};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Effort, Exam};
use crate::solve::examine::{DEFAULT_SAMPLES, SAMPLES};
use crate::solve::general::{GameTree, Grader};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use crate::util::parallel::all_cores;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BestResponse {
    to: String,
    #[serde(default = "default_samples")]
    samples: u32,
}

fn default_samples() -> u32 {
    DEFAULT_SAMPLES
}

#[typetag::serde(name = "tournoi/best-response")]
impl AgentSpec for BestResponse {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("samples", self.samples, SAMPLES)?;
        let agents = slot.build_rival::<AnyGame>("to", &self.to)?;
        if slot.info.is_person {
            return Err(SpecError::new("to", "a person's strategy cannot be known"));
        }
        let effort = Effort::new(all_cores(), slot.observer());
        let exam = Exam { agents, samples: self.samples, seed: 0, explains: false, effort };
        let response = Grader::new(slot.game(), slot.observer()).grade(&exam)?;
        slot.info.revision += u32::from(response.is_revised);
        let player = response.player.expect("every checked grade has its player");
        slot.fill_with::<AnyGame>(move || player.make());
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Knows another agent's strategy, and exploits it"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(!game.perfect_information() || GameTree::seems_possible(game))
    }
}
