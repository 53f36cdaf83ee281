//! A response to an agent that remembers, learnt from its whole games. It predicts the agent's moves
//! from the past, and makes the most of each round by itself.

use std::sync::Arc;

use itertools::Itertools;

use super::hand_inference::HandInference;
use super::observed::ObservedPlay;
use super::past::Past;
use super::predictor::{Predicted, Predictor};
use super::round::{RoundPayoffs, RoundTree, info_set_of, piles_of, position_of};
use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::game::Game;
use crate::core::series::Briefing;
use crate::games::three_pebbles::{Phase, ThreePebbles, View};

/// Up to this pile, two players' rounds are few enough to learn each guess in them.
const MAX_PILE: usize = 6;

/// What an agent's games have shown.
pub struct OpponentModel {
    hands: Predictor,
    guesses: Option<Predictor>,
    pub inference: HandInference,
}

impl OpponentModel {
    pub fn learn(game: &ThreePebbles, plays: &[ObservedPlay]) -> Self {
        let predictor = |decision| Predictor::new(decision, game.players(), plays);
        let is_small = game.players() == 2 && game.largest_pile() <= MAX_PILE;
        Self {
            hands: predictor(Predicted::Hand),
            guesses: is_small.then(|| predictor(Predicted::Guess)),
            inference: HandInference::new(plays),
        }
    }

    fn predictors(&self) -> impl Iterator<Item = &Predictor> {
        std::iter::once(&self.hands).chain(&self.guesses)
    }

    pub fn uses_the_past(&self) -> bool {
        self.predictors().any(Predictor::uses_the_past)
    }

    /// The habits that depend on the past, as sentences.
    pub fn describe(&self, plays: &[ObservedPlay]) -> Vec<String> {
        self.predictors().filter_map(|predictor| predictor.habit(plays)).collect()
    }

    pub fn into_response(self) -> Factory<ThreePebbles> {
        let model = Arc::new(self);
        Factory::new(move || {
            Box::new(MemoryPlayer {
                model: model.clone(),
                past: Past::default(),
                moves: Vec::new(),
            })
        })
    }
}

struct MemoryPlayer {
    model: Arc<OpponentModel>,
    past: Past,
    /// The best move in each information set of this round, with two players.
    moves: Vec<usize>,
}

impl MemoryPlayer {
    /// What is known of the player at a position before the round is played.
    fn rival(&self, view: &View, position: usize) -> ObservedPlay {
        let piles = piles_of(view);
        let facts = self.past.facts((view.starter() + position) % piles.len());
        let (pile, in_play) = (piles[position], piles.iter().sum());
        ObservedPlay { position, pile, in_play, hand: 0, guess: 0, previous_guess: 0, facts }
    }

    fn best_moves(&self, view: &View, guesses: &Predictor) -> Vec<usize> {
        let (own, tree) = (position_of(view), RoundTree::new(piles_of(view)));
        let rival = self.rival(view, 1 - own);
        let mut weights = [vec![1.0], self.model.hands.predict(&rival).0].concat();
        for hand in 0..=rival.pile {
            let openings =
                if own == 0 { (0..=rival.in_play).map(Some).collect() } else { vec![None] };
            for opening in openings {
                let play = ObservedPlay { hand, previous_guess: opening.unwrap_or(0), ..rival };
                let chances = guesses.predict(&play).0.into_iter().enumerate();
                weights.extend(
                    chances.filter(|&(guess, _)| Some(guess) != opening).map(|(_, chance)| chance),
                );
            }
        }
        let form = &tree.positions[1 - own];
        let plans = vec![form.realization_plan(&form.policy(&weights)); 2];
        let right = (0..2).map(|position| f64::from(position == own)).collect();
        tree.positions[own]
            .best_response(tree.values(own, &plans, &RoundPayoffs { right, stall: 0.5 }))
            .0
    }
}

impl Agent<ThreePebbles> for MemoryPlayer {
    fn begin(&mut self, _: Briefing) {
        self.past = Past::default();
    }

    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let Turn { view, legal, .. } = turn;
        // After an opening, the first move may be a guess.
        if view.phase() == Phase::Hand || !self.past.has_begun() {
            self.past.add(view);
            self.moves =
                self.model.guesses.iter().flat_map(|own| self.best_moves(view, own)).collect();
        }
        if !self.moves.is_empty()
            && let Some(&mv) = self.moves.get(info_set_of(view)).and_then(|&best| legal.get(best))
        {
            return Ok(mv);
        }
        let by_the_past = |position| {
            let (chances, usual) = self.model.hands.predict(&self.rival(view, position));
            chances.iter().zip(usual).map(|(chance, usual)| chance / usual).collect_vec()
        };
        Ok(legal[turn.rng.weighted(&self.model.inference.weights(view, legal, by_the_past))])
    }
}
