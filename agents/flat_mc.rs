//! `flat-mc`: flat Monte Carlo search. It plays the move whose random playouts pay best on average.
//!
//! Each playout starts from a new determinization: a state drawn at random to fit the view.

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Candidate, Fault, Reasoning, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::referee::guard_rules;
use crate::play::playout::{HORIZON, MAX_PLAYOUTS, Playout, check_can_search};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlatMc {
    playouts: u32,
}

impl Default for FlatMc {
    fn default() -> Self {
        Self { playouts: 1000 }
    }
}

#[typetag::serde(name = "tournoi/flat-mc")]
impl AgentSpec for FlatMc {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Shares random playouts equally among the legal moves"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.can_sample())
    }
}

impl GenericSpec for FlatMc {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        check_can_search(game, "flat-mc")?;
        SpecError::check_range("playouts", self.playouts, 1..=MAX_PLAYOUTS)?;
        slot.fill::<G>(FlatMcPlayer { playouts: self.playouts as usize, candidates: Vec::new() });
        Ok(())
    }
}

#[derive(Clone)]
struct FlatMcPlayer<M> {
    playouts: usize,
    /// The moves of the last decision, the best first.
    candidates: Vec<Candidate<M>>,
}

impl<M: Copy> FlatMcPlayer<M> {
    fn search<G: Game<Move = M>>(&mut self, turn: Turn<G>) -> Result<M, Fault> {
        let Turn { game, seat, view, legal, rng, observer } = turn;
        // The random order decides fairly which moves get the spare playouts, and breaks ties.
        let mut moves = legal.to_vec();
        rng.shuffle(&mut moves);
        let mut playout = Playout::new(game);
        self.candidates.clear();
        for (index, &mv) in moves.iter().enumerate().take(self.playouts) {
            let visits = (self.playouts - index).div_ceil(moves.len());
            let mut total = 0.0;
            for _ in 0..visits {
                if observer.is_cancelled() {
                    return Err(Fault::Quit);
                }
                let mut state = game.sample(view, rng);
                game.play(&mut state, mv, rng);
                playout.run(game, state, HORIZON, rng);
                total += f64::from(playout.payoffs[seat]);
            }
            let value = playout.range.in_units(total / visits as f64);
            self.candidates.push(Candidate::new(mv, visits as u64, value));
        }
        self.candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(self.candidates[0].mv)
    }
}

impl<G: Game> Agent<G> for FlatMcPlayer<G::Move> {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        guard_rules(|| self.search(turn))?
    }

    fn explain(&self) -> Option<Reasoning<G::Move>> {
        self.candidates.first()?;
        Some(Reasoning::new(self.playouts as u64, self.candidates.clone()))
    }
}
