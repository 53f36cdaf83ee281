//! A response for tables whose rounds cannot be listed: it reads hands from guesses.
//!
//! It knows how often the agent held each hand with each guess, and so how likely each total is.
//! It pays no heed to what its own guess tells those after it.

use std::collections::BTreeMap;

use super::observed::Showing;
use super::round::piles_of;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::choices::normalise;

/// How many sightings the agent's usual hands count for, beside those after one guess.
const PRIOR: f64 = 3.0;

/// What is public of a guess, in a form that many rounds share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sign {
    pile: usize,
    position: usize,
    /// Above the middle total, in half pebbles.
    lean: isize,
}

impl Sign {
    fn new(pile: usize, position: usize, in_play: usize, guess: usize) -> Self {
        Self {
            pile,
            position: position.min(3),
            lean: (2 * guess).cast_signed() - in_play.cast_signed(),
        }
    }
}

/// Each list counts the hands that were shown.
#[derive(Default)]
pub struct Reader {
    by_pile: BTreeMap<usize, Vec<f64>>,
    by_sign: BTreeMap<Sign, Vec<f64>>,
}

impl Reader {
    pub fn new(showings: &[Showing]) -> Self {
        let mut reader = Self::default();
        for &Showing { position, pile, in_play, hand, guess, .. } in showings {
            reader.by_pile.entry(pile).or_insert_with(|| vec![1.0; pile + 1])[hand] += 1.0;
            reader
                .by_sign
                .entry(Sign::new(pile, position, in_play, guess))
                .or_insert_with(|| vec![0.0; pile + 1])[hand] += 1.0;
        }
        reader
    }

    /// The chance of each hand, up to a common factor.
    fn read(&self, pile: usize, sign: Option<Sign>) -> Vec<f64> {
        let mut chances = self.by_pile.get(&pile).cloned().unwrap_or_else(|| vec![1.0; pile + 1]);
        normalise(&mut chances);
        if let Some(seen) = sign.and_then(|sign| self.by_sign.get(&sign)) {
            chances
                .iter_mut()
                .zip(seen)
                .for_each(|(chance, seen)| *chance = PRIOR * *chance + seen);
        }
        chances
    }
}

impl Solution<ThreePebbles> for Reader {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let own_pile = view.pebbles()[view.seat()];
        // All or nothing leaves the others as unsure as they can be.
        let Some(own_hand) = view.hand() else {
            return Some(
                legal
                    .iter()
                    .map(|&hand| f64::from(hand == 0 || hand == u16::from(own_pile)))
                    .collect(),
            );
        };
        let piles = piles_of(view);
        let in_play = piles.iter().sum();
        let guesses: Vec<_> = view.guesses().collect();
        let mut totals = vec![0.0; in_play + 1];
        totals[usize::from(own_hand)] = 1.0;
        for (position, &pile) in
            piles.iter().enumerate().filter(|&(position, _)| position != guesses.len())
        {
            let sign = guesses
                .get(position)
                .map(|&guess| Sign::new(pile, position, in_play, guess.into()));
            let mut with_hand = vec![0.0; in_play + 1];
            for (hand, chance) in self.read(pile, sign).into_iter().enumerate() {
                with_hand[hand..]
                    .iter_mut()
                    .zip(&totals)
                    .for_each(|(sum, before)| *sum += chance * before);
            }
            totals = with_hand;
        }
        let best = legal.iter().map(|&guess| totals[usize::from(guess)]).fold(0.0, f64::max);
        Some(legal.iter().map(|&guess| f64::from(totals[usize::from(guess)] == best)).collect())
    }
}
