//! An abstraction of a round, for games whose rounds cannot be listed. It merges both similar moves
//! (action abstraction) and similar information sets (information abstraction).
//!
//! A guess is one of eight *buckets* of the totals that are still free: four above the middle and
//! four below. A player knows its position, roughly how large its hand is, whether the earlier
//! guesses were high or low, and how far the free totals are from the middle. Only the round
//! counts, not who is close to winning the game.
//!
//! Hands are drawn uniformly at random. If they were learnt, they would become all the pebbles or
//! none. The likely totals would then depend on each pile, which the abstraction forgets but an
//! opponent does not.

use smallvec::SmallVec;

use super::round::piles_of;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::cache::PolicyTable;
use crate::solve::sampled_cfr::{DecisionPoint, SampledGame};
use crate::util::error::Error;

const BUCKETS: usize = 8;

type Numbers = SmallVec<[i32; 8]>;

/// A round in the abstraction. Each list is indexed by position.
#[derive(Clone)]
pub struct AbstractRound {
    piles: Numbers,
    hands: Numbers,
    guesses: Numbers,
    /// How many buckets above the middle the guesses were in total, minus those below.
    guess_offset: i32,
    in_play: i32,
    /// The number of totals in a bucket: about half a standard deviation of the total.
    width: i32,
}

impl AbstractRound {
    fn new(piles: Numbers, hands: Numbers) -> Self {
        let variance = f64::from(piles.iter().map(|pile| pile * (pile + 2)).sum::<i32>()) / 12.0;
        Self {
            in_play: piles.iter().sum(),
            width: ((variance.sqrt() / 2.0) as i32).max(1),
            piles,
            hands,
            guesses: Numbers::new(),
            guess_offset: 0,
        }
    }

    fn decision_point(&self) -> DecisionPoint {
        let seat = self.guesses.len();
        let pile = self.piles[seat];
        // The first few positions and the last are told apart.
        let position = if seat + 1 == self.piles.len() { 7 } else { seat.min(6) as i32 };
        let key = |parts: &[i32]| parts.iter().fold(1, |key, &part| key << 4 | part as u64);
        let hand_bucket = ((2 * self.hands[seat] - pile) / self.width).clamp(-5, 5) + 5;
        let parity = if self.width == 1 { self.in_play % 2 } else { 2 };
        let guess_offset = self.guess_offset.clamp(-7, 7) + 7;
        let gap = |side| {
            let nearest = self.free_totals(side).next();
            nearest.map_or(4, |total| ((2 * total - self.in_play).abs() / 2 / self.width).min(4))
        };
        DecisionPoint {
            seat,
            key: key(&[position, hand_bucket, parity, guess_offset, gap(0), gap(1)]),
            moves: BUCKETS,
        }
    }

    /// The free totals from the middle outwards: upwards for an even bucket, and downwards for an
    /// odd one.
    fn free_totals(&self, bucket: usize) -> impl Iterator<Item = i32> {
        let is_upward = bucket.is_multiple_of(2);
        let outward =
            (0..).map(move |steps| self.in_play / 2 + if is_upward { steps + 1 } else { -steps });
        outward
            .take_while(|total| (0..=self.in_play).contains(total))
            .filter(|total| !self.guesses.contains(total))
    }

    /// The guesses that a move stands for, all equally likely.
    fn totals_of_move(&self, mv: usize) -> Numbers {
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
        let buckets = 1 + (nearer as i32 / self.width).min(BUCKETS as i32 / 2 - 1);
        self.guess_offset += if side == 0 { buckets } else { -buckets };
        self.guesses.push(total);
    }
}

/// The abstract game. Each play of it is one round, drawn from any stage of the real game.
pub struct Abstraction<'a>(pub &'a ThreePebbles);

impl SampledGame for Abstraction<'_> {
    type Node = AbstractRound;

    fn players(&self) -> usize {
        self.0.pebbles.len()
    }

    fn start(&self, rng: &mut Rng) -> Result<AbstractRound, Error> {
        let left = rng.fraction();
        let pile = |&full: &u8| {
            ((f64::from(full) * left).ceil() as i32 + rng.below(4) as i32 - 1).clamp(1, full.into())
        };
        let mut piles: Numbers = self.0.pebbles.iter().map(pile).collect();
        piles.rotate_left(rng.below(self.players()));
        let hands = piles.iter().map(|&pile| rng.below(pile as usize + 1) as i32).collect();
        Ok(AbstractRound::new(piles, hands))
    }

    fn decision_point(&self, round: &AbstractRound) -> Option<DecisionPoint> {
        (round.guesses.len() < round.piles.len()).then(|| round.decision_point())
    }

    fn play(&self, round: &mut AbstractRound, mv: usize, rng: &mut Rng) -> Result<(), Error> {
        round.guess(rng.pick(&round.totals_of_move(mv)));
        Ok(())
    }

    fn payoff(&self, round: &AbstractRound, position: usize) -> f64 {
        let total: i32 = round.hands.iter().sum();
        let right = round.guesses.iter().position(|&guess| guess == total);
        right.map_or(1.0 / self.players() as f64, |right| f64::from(right == position))
    }
}

/// A policy for each information set of the abstraction.
pub struct AbstractPolicy(pub PolicyTable);

impl Solution<ThreePebbles> for AbstractPolicy {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let Some(hand) = view.hand() else { return Some(vec![1.0; legal.len()]) };
        let piles: Numbers = piles_of(view).into_iter().map(|pile| pile as i32).collect();
        // Only the mover's own hand is ever looked at.
        let hands = Numbers::from_elem(hand.into(), piles.len());
        let mut round = AbstractRound::new(piles, hands);
        view.guesses().for_each(|guess| round.guess(guess.into()));

        let decision = round.decision_point();
        let known = self.0.get(&decision.key);
        let mut weights = vec![0.0; legal.len()];
        for mv in 0..decision.moves {
            let numbers = round.totals_of_move(mv);
            // Where nothing was learnt, the policy guesses next to the middle.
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
