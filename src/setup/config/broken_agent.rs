//! Stands in for an agent that cannot be built.

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove};
use crate::spec::Slot;

/// It forfeits every game, so that a hand-in is ranked and its author is told why.
#[derive(Clone)]
pub struct BrokenAgent(String);

impl BrokenAgent {
    pub fn fill(slot: &mut Slot, why: &str) {
        slot.factory = None;
        slot.depend_on("broken");
        slot.request_trial();
        slot.fill::<AnyGame>(Self(why.into()));
    }
}

impl Agent<AnyGame> for BrokenAgent {
    fn choose(&mut self, _turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        Err(Fault::Forfeit(format!("could not be entered: {}", self.0)))
    }
}
