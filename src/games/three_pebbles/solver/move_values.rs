//! What each move of a round is worth against a two-player strategy.

use ndarray::s;

use super::strategy::RoundStrategy;
use crate::games::three_pebbles::View;

/// Values are changes in the mover's chance to win, beside a round that nobody wins.
pub struct MoveValues<'a> {
    pub strategy: &'a RoundStrategy,
    /// What the first guesser gains by being right, and loses if the second is.
    pub gain: f64,
    pub loss: f64,
}

impl MoveValues<'_> {
    pub fn of(&self, view: &View, mv: usize) -> f64 {
        let totals = self.strategy.first.ncols();
        match (view.hand().map(usize::from), view.guesses().next()) {
            (None, _) if view.seat() == view.starter() => {
                (0..totals).map(|guess| self.first_guess(mv, guess)).fold(f64::MIN, f64::max)
            }
            (None, _) => (0..totals).map(|guess| self.second_hand(mv, guess)).sum(),
            (Some(hand), None) => self.first_guess(hand, mv),
            (Some(hand), Some(heard)) => self.second_guess(hand, heard.into(), mv),
        }
    }

    fn first_guess(&self, hand: usize, guess: usize) -> f64 {
        let against = |held: usize| {
            let replies = self.strategy.second.slice(s![held, guess, ..]);
            if hand + held == guess {
                self.gain * replies.sum()
            } else {
                -self.loss * replies[hand + held]
            }
        };
        (0..self.strategy.second.dim().0).map(against).sum()
    }

    /// The part of a hand's value that comes from the rounds with this first `guess`.
    fn second_hand(&self, held: usize, guess: usize) -> f64 {
        let (mut right, mut likeliest_other) = (0.0, 0.0_f64);
        for (hand, &weight) in self.strategy.first.column(guess).iter().enumerate() {
            if hand + held == guess {
                right = weight;
            } else {
                likeliest_other = likeliest_other.max(weight);
            }
        }
        self.loss * likeliest_other - self.gain * right
    }

    /// A guess that the strategy never makes says nothing of the hand behind it.
    fn second_guess(&self, held: usize, heard: usize, guess: usize) -> f64 {
        let hands = self.strategy.first.column(heard);
        let Some(weight) = guess.checked_sub(held).and_then(|hand| hands.get(hand)) else {
            return 0.0;
        };
        self.loss * if hands.sum() > 0.0 { weight / hands.sum() } else { 1.0 / hands.len() as f64 }
    }
}
