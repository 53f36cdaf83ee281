//! `flat-mc`: the move whose random playouts pay best.

use serde::{Deserialize, Serialize};

use crate::agent::{Agent, Fault, Turn};
use crate::game::Game;
use crate::playout::{HORIZON, MAX_PLAYOUTS, Playout};
use crate::spec::{AgentSpec, GenericSpec, Slot, SpecError};

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlatMc {
    playouts: u32,
}

impl Default for FlatMc {
    fn default() -> Self {
        Self { playouts: 1000 }
    }
}

#[typetag::serde(name = "flat-mc")]
impl AgentSpec for FlatMc {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        self.build_for(slot.game(), slot)
    }

    fn about(&self) -> &'static str {
        "Shares random playouts equally among the legal moves"
    }
}

impl GenericSpec for FlatMc {
    fn build_for<G: Game>(&self, _game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("playouts", self.playouts, 1..=MAX_PLAYOUTS)?;
        slot.fill::<G>(self.clone());
        Ok(())
    }
}

impl<G: Game> Agent<G> for FlatMc {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        let Turn { game, seat, view, legal, rng } = turn;
        // A random order deals the spare playouts and breaks ties without favour.
        let mut moves = legal.to_vec();
        rng.shuffle(&mut moves);
        let mut playout = Playout::new(game);
        let (mut best, mut best_value) = (moves[0], f64::MIN);
        for (index, &mv) in moves.iter().enumerate().take(self.playouts as usize) {
            let visits = (self.playouts as usize - index).div_ceil(moves.len());
            let mut total = 0.0;
            for _ in 0..visits {
                let mut state = game.sample(view, rng);
                game.play(&mut state, mv, rng);
                playout.run(game, state, HORIZON, rng);
                total += f64::from(playout.payoffs[seat]);
            }
            if total / visits as f64 > best_value {
                (best, best_value) = (mv, total / visits as f64);
            }
        }
        Ok(best)
    }
}
