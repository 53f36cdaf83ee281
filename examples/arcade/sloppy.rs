//! `sloppy`: wraps any other agent, and now and then moves at random instead.

use serde::{Deserialize, Serialize};
use tournoi::{
    Agent, AgentSpec, AnyGame, AnyMove, AnyView, Briefing, Fault, SeriesLabel, Slot, SpecError,
    Turn,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sloppy {
    /// As the command line writes it, such as `mcts:playouts=50`.
    agent: String,
    #[serde(default)]
    slips: f64,
}

#[typetag::serde(name = "sloppy")]
impl AgentSpec for Sloppy {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let slips = self.slips;
        SpecError::check_range("slips", slips, 0.0..=1.0)?;
        let careful = slot.build_agent::<AnyGame>("agent", &self.agent)?;
        slot.fill_with::<AnyGame>(move || {
            Box::new(SloppyPlayer { careful: careful.make(), slips })
        });
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Another agent, with some of its moves made at random"
    }
}

struct SloppyPlayer {
    careful: Box<dyn Agent<AnyGame>>,
    slips: f64,
}

impl Agent<AnyGame> for SloppyPlayer {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        if turn.rng.fraction() < self.slips {
            return Ok(turn.rng.pick(turn.legal));
        }
        self.careful.choose(turn)
    }

    fn begin(&mut self, briefing: Briefing) {
        self.careful.begin(briefing);
    }

    fn see_end(&mut self, view: &AnyView) {
        self.careful.see_end(view);
    }

    fn end_series(&mut self, label: SeriesLabel) -> Result<(), Fault> {
        self.careful.end_series(label)
    }

    fn finish(&mut self, payoffs: &[f64]) {
        self.careful.finish(payoffs);
    }
}
