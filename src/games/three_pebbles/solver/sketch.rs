//! A round in outline, for tables whose rounds cannot be listed.
//!
//! A guess is one of six *lanes* of the totals that are still free: three above the middle and
//! three below. A player knows its position, roughly how large its hand is, and the lanes of the
//! last few guesses. Only the round counts, not who is close to winning the game.

use smallvec::SmallVec;

use super::round::piles_of;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::cache::Table;
use crate::solve::sampled_cfr::{Fork, Sampled};
use crate::util::error::Error;

const LANES: usize = 6;
const HAND_SIZES: i32 = 4;
const GUESSES_REMEMBERED: usize = 5;

type Numbers = SmallVec<[i32; 8]>;

/// Each list is by position.
#[derive(Clone)]
pub struct Outline {
    piles: Numbers,
    hands: Numbers,
    guesses: Numbers,
    lanes: Numbers,
    in_play: i32,
    /// The totals in a lane: about half a standard deviation of the total.
    width: i32,
}

impl Outline {
    fn new(piles: Numbers) -> Self {
        let variance = f64::from(piles.iter().map(|pile| pile * (pile + 2)).sum::<i32>()) / 12.0;
        Self {
            in_play: piles.iter().sum(),
            width: ((variance.sqrt() / 2.0) as i32).max(1),
            piles,
            hands: Numbers::new(),
            guesses: Numbers::new(),
            lanes: Numbers::new(),
        }
    }

    fn is_guessing(&self) -> bool {
        self.hands.len() == self.piles.len()
    }

    fn mover(&self) -> usize {
        if self.is_guessing() { self.guesses.len() } else { self.hands.len() }
    }

    fn fork(&self) -> Fork {
        let seat = self.mover();
        let pile = self.piles[seat];
        // The first few positions and the last are told apart.
        let position = if seat + 1 == self.piles.len() { 7 } else { seat.min(6) as i32 };
        let key = |parts: &[i32]| parts.iter().fold(1, |key, &part| key << 4 | part as u64);
        if !self.is_guessing() {
            let moves = HAND_SIZES.min(pile + 1);
            return Fork { seat, key: key(&[position, moves]), moves: moves as usize };
        }
        let lean = ((2 * self.hands[seat] - pile) / self.width).clamp(-5, 5) + 5;
        let parity = if self.width == 1 { self.in_play % 2 } else { 2 };
        let recent = &self.lanes[seat.saturating_sub(GUESSES_REMEMBERED)..];
        Fork {
            seat,
            key: key(&[position, lean, parity]) << (4 * GUESSES_REMEMBERED + 4) | key(recent),
            moves: LANES,
        }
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

    /// The hands or the guesses that a move stands for, all equally likely.
    fn meaning(&self, mv: usize) -> Numbers {
        if !self.is_guessing() {
            let hands = self.piles[self.mover()] + 1;
            let edge = |size: usize| size as i32 * hands / HAND_SIZES.min(hands);
            return (edge(mv)..edge(mv + 1)).collect();
        }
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
        self.lanes.push((2 * (nearer / self.width as usize) + side).min(LANES - 2 + side) as i32);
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
        let mut piles: SmallVec<_> = self.0.pebbles.iter().map(pile).collect();
        piles.rotate_left(rng.below(self.players()));
        Ok(Outline::new(piles))
    }

    fn fork(&self, round: &Outline) -> Option<Fork> {
        (round.guesses.len() < round.piles.len()).then(|| round.fork())
    }

    fn play(&self, round: &mut Outline, mv: usize, rng: &mut Rng) -> Result<(), Error> {
        let number = rng.pick(&round.meaning(mv));
        if round.is_guessing() {
            round.guess(number)
        } else {
            round.hands.push(number)
        }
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
        let players = view.pebbles().len();
        let position = (view.seat() + players - view.starter()) % players;
        let mut round = Outline::new(piles_of(view).into_iter().map(|pile| pile as i32).collect());
        // Only the mover's own hand is ever looked at.
        match view.hand() {
            Some(hand) => round.hands.resize(players, hand.into()),
            None => round.hands.resize(position, 0),
        }
        view.guesses().for_each(|guess| round.guess(guess.into()));

        let fork = round.fork();
        let known = self.0.get(&fork.key);
        let mut weights = vec![0.0; legal.len()];
        for mv in 0..fork.moves {
            let numbers = round.meaning(mv);
            // Where nothing was learnt, it guesses next to the middle.
            let weight =
                known.map_or(f64::from(!round.is_guessing() || mv < 2), |known| known[mv].into());
            for number in &numbers {
                if let Ok(place) = legal.binary_search(&(*number as u16)) {
                    weights[place] += weight / numbers.len() as f64;
                }
            }
        }
        Some(weights)
    }
}
