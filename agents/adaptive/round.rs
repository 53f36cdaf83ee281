//! The questions that a round puts to its players, who are numbered by their order of guessing.

use crate::core::agent::{Agent, Turn};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::games::three_pebbles::{ThreePebbles, View};

pub struct Round {
    pub piles: Vec<u16>,
    /// A game that begins with this round.
    game: ThreePebbles,
}

/// All that a player knows when it moves.
pub struct Question<'a> {
    pub round: &'a Round,
    pub position: usize,
    /// Absent while it is still to be chosen.
    pub hand: Option<u16>,
    pub guesses: &'a [u16],
}

impl Round {
    pub fn of(view: &View) -> Self {
        let mut piles: Vec<usize> = view.pebbles().iter().map(|&pile| pile.into()).collect();
        piles.rotate_left(view.starter());
        let game = ThreePebbles::new(&piles).and_then(|game| game.with_starter(0));
        Self {
            piles: piles.iter().map(|&pile| pile as u16).collect(),
            game: game.expect("a game's rounds are games"),
        }
    }

    pub fn in_play(&self) -> u16 {
        self.piles.iter().sum()
    }

    pub fn hand_question(&self, position: usize) -> Question<'_> {
        Question { round: self, position, hand: None, guesses: &[] }
    }

    /// For the player who comes after `guesses`.
    pub fn guess_question<'a>(&'a self, hand: u16, guesses: &'a [u16]) -> Question<'a> {
        Question { round: self, position: guesses.len(), hand: Some(hand), guesses }
    }
}

impl Question<'_> {
    /// Every answer is below this.
    pub fn answers(&self) -> usize {
        let highest = if self.hand.is_some() {
            self.round.in_play()
        } else {
            self.round.piles[self.position]
        };
        usize::from(highest) + 1
    }
}

/// An agent that plays the equilibrium, and can be asked what it would do in anybody's place.
pub struct Theory(pub Box<dyn Agent<ThreePebbles>>);

impl Theory {
    /// The chance of each number as the answer.
    pub fn chances(&mut self, question: &Question) -> Vec<f64> {
        let Question { round: Round { game, .. }, position, hand, guesses } = *question;
        // With its starter set, the game draws nothing. The other hands cannot be seen.
        let rng = &mut Rng::new(0);
        let mut state = game.start(rng);
        for seat in 0..if hand.is_some() { game.players() } else { position } {
            game.play(&mut state, hand.filter(|_| seat == position).unwrap_or(0), rng);
        }
        guesses.iter().for_each(|&guess| game.play(&mut state, guess, rng));
        let mut legal = Vec::new();
        game.legal_moves(&state, &mut legal);
        let policy =
            self.0.policy(Turn::new(game, position, &game.view(&state, position), &legal, rng));
        let policy = policy.unwrap_or_else(|| vec![1.0; legal.len()]);
        let total: f64 = policy.iter().sum();
        let mut chances = vec![0.0; question.answers()];
        for (&mv, weight) in legal.iter().zip(policy) {
            chances[usize::from(mv)] = weight / total;
        }
        chances
    }
}
