//! A response for games whose rounds cannot be listed. It infers the opponents' hands from their
//! guesses.
//!
//! The response knows how often the agent held each hand with each guess, and so how likely each
//! total is. It ignores what its own guess tells the players after it.

use std::collections::BTreeMap;

use super::observed::ObservedPlay;
use super::round::piles_of;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View, add_hand};
use crate::solve::sequence_form::normalise;

/// The weight of the agent's usual hands, as a number of observations (pseudo-counts). They are the
/// prior for the hands seen with one guess.
const PRIOR: f64 = 3.0;

/// The public facts about a guess, in a form that many rounds share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GuessKey {
    pile: usize,
    position: usize,
    /// How far the guess is above the middle total, in half pebbles.
    above_middle: isize,
}

impl GuessKey {
    fn new(pile: usize, position: usize, in_play: usize, guess: usize) -> Self {
        Self {
            pile,
            position: position.min(3),
            above_middle: (2 * guess).cast_signed() - in_play.cast_signed(),
        }
    }
}

/// Each list counts the hands that were shown.
#[derive(Default)]
pub struct HandInference {
    by_pile: BTreeMap<usize, Vec<f64>>,
    by_guess_key: BTreeMap<GuessKey, Vec<f64>>,
}

impl HandInference {
    pub fn new(plays: &[ObservedPlay]) -> Self {
        let mut inference = Self::default();
        for &ObservedPlay { position, pile, in_play, hand, guess, .. } in plays {
            inference.by_pile.entry(pile).or_insert_with(|| vec![1.0; pile + 1])[hand] += 1.0;
            inference
                .by_guess_key
                .entry(GuessKey::new(pile, position, in_play, guess))
                .or_insert_with(|| vec![0.0; pile + 1])[hand] += 1.0;
        }
        inference
    }

    /// The probability of each hand, up to a common factor.
    fn hand_weights(&self, pile: usize, guess_key: Option<GuessKey>) -> Vec<f64> {
        let mut chances = self.by_pile.get(&pile).cloned().unwrap_or_else(|| vec![1.0; pile + 1]);
        normalise(&mut chances);
        if let Some(seen) = guess_key.and_then(|guess_key| self.by_guess_key.get(&guess_key)) {
            chances
                .iter_mut()
                .zip(seen)
                .for_each(|(chance, seen)| *chance = PRIOR * *chance + seen);
        }
        chances
    }

    /// The weight of each legal move. `by_the_past` says of a position how many times likelier than
    /// usual each hand is, and may leave out factors of 1.
    pub fn weights(
        &self,
        view: &View,
        legal: &[u16],
        by_the_past: impl Fn(usize) -> Vec<f64>,
    ) -> Vec<f64> {
        let own_pile = view.pebbles()[view.seat()];
        // Holding all the pebbles or none leaves the others as unsure of the total as possible.
        let Some(own_hand) = view.hand() else {
            return legal
                .iter()
                .map(|&hand| f64::from(hand == 0 || hand == u16::from(own_pile)))
                .collect();
        };
        let piles = piles_of(view);
        let in_play = piles.iter().sum();
        let guesses: Vec<_> = view.guesses().collect();
        let mut totals = vec![0.0; in_play + 1];
        totals[usize::from(own_hand)] = 1.0;
        for (position, &pile) in
            piles.iter().enumerate().filter(|&(position, _)| position != guesses.len())
        {
            let guess_key = guesses
                .get(position)
                .map(|&guess| GuessKey::new(pile, position, in_play, guess.into()));
            let mut chances = self.hand_weights(pile, guess_key);
            chances
                .iter_mut()
                .zip(by_the_past(position))
                .for_each(|(chance, factor)| *chance *= factor);
            totals = add_hand(&totals, &chances);
            totals.truncate(in_play + 1);
        }
        let best = legal.iter().map(|&guess| totals[usize::from(guess)]).fold(0.0, f64::max);
        legal.iter().map(|&guess| f64::from(totals[usize::from(guess)] == best)).collect()
    }
}

impl Solution<ThreePebbles> for HandInference {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        Some(self.weights(view, legal, |_| Vec::new()))
    }
}
