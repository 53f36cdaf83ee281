//! An agent for one game: it guesses only totals that its own hand allows, unless it bluffs.
//!
//! `cargo run --example custom_agent -- play three-pebbles human honest:bluff=0.2`

use serde::{Deserialize, Serialize};
use tournoi::games::ThreePebbles;
use tournoi::{Agent, AgentSpec, Fault, Slot, SpecError, Turn};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Honest {
    bluff: f64,
}

impl Agent<ThreePebbles> for Honest {
    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let mut moves = turn.legal.to_vec();
        if let Some(hand) = turn.view.hand().map(u16::from)
            && turn.rng.fraction() >= self.bluff
        {
            let in_play: u16 = turn.view.pebbles().iter().copied().map(u16::from).sum();
            let others = in_play - u16::from(turn.view.pebbles()[turn.seat]);
            moves.retain(|total| (hand..=hand + others).contains(total));
        }
        Ok(turn.rng.pick(if moves.is_empty() { turn.legal } else { &moves }))
    }
}

#[typetag::serde(name = "honest")]
impl AgentSpec for Honest {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("bluff", self.bluff, 0.0..=1.0)?;
        slot.fill::<ThreePebbles>(self.clone());
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Guesses a total that its hand allows"
    }
}

fn main() -> std::process::ExitCode {
    tournoi::main()
}

#[test]
fn it_conforms() {
    let game = ThreePebbles::new(&[3, 1, 2]).unwrap();
    tournoi::conformance::check_agent(&game, "honest:bluff=0.1").unwrap();
}
