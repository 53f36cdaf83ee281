//! The information sets of one round. Players are numbered by their order of guessing.

use crate::core::agent::{Agent, Turn};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::games::three_pebbles::{ThreePebbles, View};

pub struct Round {
    pub piles: Vec<u16>,
    /// A game that begins with this round.
    game: ThreePebbles,
}

/// Everything that a player knows when it moves.
pub struct RoundInfoSet<'a> {
    pub round: &'a Round,
    pub position: usize,
    /// The player's hand, or `None` while it is still to be chosen.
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

    pub fn hand_info_set(&self, position: usize) -> RoundInfoSet<'_> {
        RoundInfoSet { round: self, position, hand: None, guesses: &[] }
    }

    /// The information set of the player who guesses next after `guesses`.
    pub fn guess_info_set<'a>(&'a self, hand: u16, guesses: &'a [u16]) -> RoundInfoSet<'a> {
        RoundInfoSet { round: self, position: guesses.len(), hand: Some(hand), guesses }
    }
}

impl RoundInfoSet<'_> {
    /// One more than the highest possible move.
    pub fn move_count(&self) -> usize {
        let highest = if self.hand.is_some() {
            self.round.in_play()
        } else {
            self.round.piles[self.position]
        };
        usize::from(highest) + 1
    }
}

/// An agent that plays the equilibrium, and can be asked what it would do in anybody's place.
pub struct EquilibriumPolicy(pub Box<dyn Agent<ThreePebbles>>);

impl EquilibriumPolicy {
    /// The probability of each number being the move.
    pub fn chances(&mut self, info_set: &RoundInfoSet) -> Vec<f64> {
        let RoundInfoSet { round: Round { game, .. }, position, hand, guesses } = *info_set;
        // The starter is fixed, so the game uses no random numbers. The other hands cannot be seen,
        // so they are set to 0.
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
        let mut chances = vec![0.0; info_set.move_count()];
        for (&mv, weight) in legal.iter().zip(policy) {
            chances[usize::from(mv)] = weight / total;
        }
        chances
    }
}
