//! A round in outline, for tables whose rounds cannot be listed.
//!
//! A guess is one of eight *lanes* of the totals that are still free: four above the middle and
//! four below. A player knows its position, roughly how large its hand is, which way the guesses
//! before it pull, and how far off the free totals are. Only the round counts, not who is close to winning the game.
//!
//! Hands are drawn evenly. Left to learn, they become all or nothing, and the likely totals then
//! depend on each pile, which an outline forgets and an opponent does not.

use smallvec::SmallVec;

use super::round::piles_of;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::cache::Table;
use crate::solve::sampled_cfr::{Fork, Sampled};
use crate::util::error::Error;

const LANES: usize = 8;

type Numbers = SmallVec<[i32; 8]>;

/// Each list is by position.
#[derive(Clone)]
pub struct Outline {
    piles: Numbers,
    hands: Numbers,
    guesses: Numbers,
    /// How many lanes above the middle the guesses were, less those below.
    pull: i32,
    in_play: i32,
    /// The totals in a lane: about half a standard deviation of the total.
    width: i32,
}

impl Outline {
    fn new(piles: Numbers, hands: Numbers) -> Self {
        let variance = f64::from(piles.iter().map(|pile| pile * (pile + 2)).sum::<i32>()) / 12.0;
        Self {
            in_play: piles.iter().sum(),
            width: ((variance.sqrt() / 2.0) as i32).max(1),
            piles,
            hands,
            guesses: Numbers::new(),
            pull: 0,
        }
    }

    fn fork(&self) -> Fork {
        let seat = self.guesses.len();
        let pile = self.piles[seat];
        // The first few positions and the last are told apart.
        let position = if seat + 1 == self.piles.len() { 7 } else { seat.min(6) as i32 };
        let key = |parts: &[i32]| parts.iter().fold(1, |key, &part| key << 4 | part as u64);
        let lean = ((2 * self.hands[seat] - pile) / self.width).clamp(-5, 5) + 5;
        let parity = if self.width == 1 { self.in_play % 2 } else { 2 };
        let pull = self.pull.clamp(-7, 7) + 7;
        let gap = |side| {
            let nearest = self.free_totals(side).next();
            nearest.map_or(4, |total| ((2 * total - self.in_play).abs() / 2 / self.width).min(4))
        };
        Fork { seat, key: key(&[position, lean, parity, pull, gap(0), gap(1)]), moves: LANES }
    }

    /// The free totals from the middle outwards, upwards for an even lane and otherwise downwards.
    fn free_totals(&self, lane: usize) -> impl Iterator<Item = i32> {
        let is_upward = lane.is_multiple_of(2);
        let outward =
            (0..).map(move |steps| self.in_play / 2 + if is_upward { steps + 1 } else { -steps });
        outward
            .take_while(|total| (0..=self.in_play).contains(total))
            .filter(|total| !self.guesses.contains(total))
    }

    /// The guesses that a move stands for, all equally likely.
    fn meaning(&self, mv: usize) -> Numbers {
        let width = self.width as usize;
        let totals: Numbers = self.free_totals(mv).skip(mv / 2 * width).take(width).collect();
        if totals.is_empty() {
            return self.free_totals(mv).chain(self.free_totals(mv + 1)).take(1).collect();
        }
        totals
    }

    fn guess(&mut self, total: i32) {
        let side = usize::from(total <= self.in_play / 2);
        let nearer = self.free_totals(side).take_while(|&free| free != total).count();
        let lanes = 1 + (nearer as i32 / self.width).min(LANES as i32 / 2 - 1);
        self.pull += if side == 0 { lanes } else { -lanes };
        self.guesses.push(total);
    }
}

/// The rounds of one game, from all its stages.
pub struct Sketch<'a>(pub &'a ThreePebbles);

impl Sampled for Sketch<'_> {
    type Node = Outline;

    fn players(&self) -> usize {
        self.0.pebbles.len()
    }

    fn start(&self, rng: &mut Rng) -> Result<Outline, Error> {
        let left = rng.fraction();
        let pile = |&full: &u8| {
            ((f64::from(full) * left).ceil() as i32 + rng.below(4) as i32 - 1).clamp(1, full.into())
        };
        let mut piles: Numbers = self.0.pebbles.iter().map(pile).collect();
        piles.rotate_left(rng.below(self.players()));
        let hands = piles.iter().map(|&pile| rng.below(pile as usize + 1) as i32).collect();
        Ok(Outline::new(piles, hands))
    }

    fn fork(&self, round: &Outline) -> Option<Fork> {
        (round.guesses.len() < round.piles.len()).then(|| round.fork())
    }

    fn play(&self, round: &mut Outline, mv: usize, rng: &mut Rng) -> Result<(), Error> {
        round.guess(rng.pick(&round.meaning(mv)));
        Ok(())
    }

    fn payoff(&self, round: &Outline, position: usize) -> f64 {
        let total: i32 = round.hands.iter().sum();
        let right = round.guesses.iter().position(|&guess| guess == total);
        right.map_or(1.0 / self.players() as f64, |right| f64::from(right == position))
    }
}

/// A policy for each outline.
pub struct Sketchbook(pub Table);

impl Solution<ThreePebbles> for Sketchbook {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let Some(hand) = view.hand() else { return Some(vec![1.0; legal.len()]) };
        let piles: Numbers = piles_of(view).into_iter().map(|pile| pile as i32).collect();
        // Only the mover's own hand is ever looked at.
        let hands = Numbers::from_elem(hand.into(), piles.len());
        let mut round = Outline::new(piles, hands);
        view.guesses().for_each(|guess| round.guess(guess.into()));

        let fork = round.fork();
        let known = self.0.get(&fork.key);
        let mut weights = vec![0.0; legal.len()];
        for mv in 0..fork.moves {
            let numbers = round.meaning(mv);
            // Where nothing was learnt, it guesses next to the middle.
            let weight = known.map_or(f64::from(mv < 2), |known| known[mv].into());
            for number in &numbers {
                if let Ok(place) = legal.binary_search(&(*number as u16)) {
                    weights[place] += weight / numbers.len() as f64;
                }
            }
        }
        Some(weights)
    }
}
