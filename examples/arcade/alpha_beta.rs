//! `alpha-beta`: a generic agent that is compiled for each game, and has a required key.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tournoi::{Agent, AgentSpec, AnyGame, Fault, Game, GenericSpec, Rng, Slot, SpecError, Turn};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AlphaBeta {
    pub depth: u32,
}

#[typetag::serde(name = "alpha-beta")]
impl AgentSpec for AlphaBeta {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Minimax with pruning, to a fixed depth"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(suits(game))
    }
}

fn suits(game: &impl Game) -> bool {
    game.perfect_information() && game.players() == 2
}

impl GenericSpec for AlphaBeta {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("depth", self.depth, 1..=20)?;
        if suits(game) {
            slot.fill::<G>(self.clone());
        }
        Ok(())
    }
}

impl<G: Game> Agent<G> for AlphaBeta {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        let state = turn.game.sample(turn.view, turn.rng);
        let mut search = Search { game: turn.game, seat: turn.seat, known: HashMap::new() };
        let mut moves = turn.legal.to_vec();
        turn.rng.shuffle(&mut moves);
        let mut best = moves[0];
        let mut alpha = -1.0;
        for mv in moves {
            let value = search.value(&search.after(&state, mv), self.depth - 1, alpha, 1.0);
            if value > alpha {
                best = mv;
                alpha = value;
            }
        }
        Ok(best)
    }
}

struct Search<'a, G> {
    game: &'a G,
    seat: usize,
    /// Exact values, by position and depth.
    known: HashMap<(u64, u32), f64>,
}

impl<G: Game> Search<'_, G> {
    fn after(&self, state: &G::State, mv: G::Move) -> G::State {
        let mut next = state.clone();
        self.game.play(&mut next, mv, &mut Rng::new(0));
        next
    }

    /// The seat's payoff, held within `alpha` and `beta`.
    fn value(&mut self, state: &G::State, depth: u32, alpha: f64, beta: f64) -> f64 {
        let Some(mover) = self.game.mover(state) else { return self.game.payoff(state, self.seat) };
        if depth == 0 {
            let mut estimate = [0.5; 2];
            self.game.evaluate(state, &mut estimate);
            return estimate[self.seat].into();
        }
        let key = self.game.position_key(state).map(|position| (position, depth));
        if let Some(&value) = key.and_then(|key| self.known.get(&key)) {
            return value;
        }
        let mut moves = Vec::new();
        self.game.legal_moves(state, &mut moves);
        let mut low = alpha;
        let mut high = beta;
        for mv in moves {
            let value = self.value(&self.after(state, mv), depth - 1, low, high);
            if mover == self.seat {
                low = low.max(value);
            } else {
                high = high.min(value);
            }
            if low >= high {
                break;
            }
        }
        let value = if mover == self.seat { low } else { high };
        if let Some(key) = key.filter(|_| alpha < value && value < beta) {
            self.known.insert(key, value);
        }
        value
    }
}
