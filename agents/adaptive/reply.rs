//! The moves that win a round most often, and lose it least, against the rivals' models.

use super::rival::Rival;
use super::round::{Round, Theory};
use crate::games::three_pebbles::View;

/// With more pebbles in play, working out what the last guesser will do takes too long.
const MAX_LOOK_AHEAD: u16 = 30;
const TIE: f64 = 1e-9;

pub struct Reply<'a> {
    view: &'a View,
    round: Round,
    position: usize,
    /// By position. The player's own is not looked at.
    rivals: Vec<&'a Rival>,
    theory: &'a mut Theory,
}

impl<'a> Reply<'a> {
    pub fn new(view: &'a View, rivals: Vec<&'a Rival>, theory: &'a mut Theory) -> Self {
        let position = (view.seat() + rivals.len() - view.starter()) % rivals.len();
        Self { view, round: Round::of(view), position, rivals, theory }
    }

    /// `None` where a hand is to be chosen, and the round is too large to think through.
    pub fn best_moves(&mut self, legal: &[u16]) -> Option<Vec<u16>> {
        let gains = match self.view.hand() {
            Some(hand) => {
                let guesses: Vec<_> = self.view.guesses().collect();
                self.gains_of_guesses(&guesses).swap_remove(hand.into())
            }
            None if self.rivals.len() == 2 && self.round.in_play() <= MAX_LOOK_AHEAD => {
                self.gains_of_hands()
            }
            None => return None,
        };
        let gain = |mv: &u16| gains[usize::from(*mv)];
        let best = legal.iter().map(gain).fold(f64::MIN, f64::max);
        Some(legal.iter().copied().filter(|mv| gain(mv) >= best - TIE * best.abs()).collect())
    }

    /// For two players: each hand's gain, if the best guess follows it.
    fn gains_of_hands(&mut self) -> Vec<f64> {
        let openings = match self.position {
            0 => vec![Vec::new()],
            _ => (0..=self.round.in_play()).map(|guess| vec![guess]).collect(),
        };
        let mut sums = vec![0.0; usize::from(self.round.piles[self.position]) + 1];
        for guesses in openings {
            for (sum, gains) in sums.iter_mut().zip(self.gains_of_guesses(&guesses)) {
                let free = gains.into_iter().zip(0..).filter(|(_, guess)| !guesses.contains(guess));
                *sum += free.map(|(gain, _)| gain).fold(f64::MIN, f64::max);
            }
        }
        sums
    }

    /// By own hand and then by guess: the chance to be right, less that of each rival on average.
    /// All are multiplied by the chance of the `guesses` before.
    fn gains_of_guesses(&mut self, guesses: &[u16]) -> Vec<Vec<f64>> {
        let last = self.rivals.len() - 1;
        let looks_ahead = self.position + 1 == last && self.round.in_play() <= MAX_LOOK_AHEAD;
        let totals = usize::from(self.round.in_play()) + 1;
        let before_last = self.held_by(0..last, guesses);
        let held = self.add_hand(&before_last, last, guesses);
        let chance_of = |held: &[f64], total: usize, known: usize| {
            total.checked_sub(known).and_then(|rest| held.get(rest)).copied().unwrap_or(0.0)
        };
        let rivals = last as f64;
        let mut gains = Vec::new();
        for hand in 0..=usize::from(self.round.piles[self.position]) {
            let lost: f64 = guesses.iter().map(|&guess| chance_of(&held, guess.into(), hand)).sum();
            gains.push(Vec::from_iter(
                (0..totals).map(|guess| chance_of(&held, guess, hand) - lost / rivals),
            ));
        }
        if !looks_ahead {
            return gains;
        }
        let last_hands = self.rivals[last].predict(&self.round.hand_question(last), self.theory);
        for guess in (0..totals as u16).filter(|guess| !guesses.contains(guess)) {
            let heard = [guesses, &[guess]].concat();
            for (last_hand, held) in last_hands.iter().enumerate() {
                let question = self.round.guess_question(last_hand as u16, &heard);
                let answers = self.rivals[last].predict(&question, self.theory);
                for (hand, gains) in gains.iter_mut().enumerate() {
                    let right = |(total, chance): (usize, &f64)| {
                        chance * chance_of(&before_last, total, hand + last_hand)
                    };
                    gains[usize::from(guess)] -=
                        held * answers.iter().enumerate().map(right).sum::<f64>() / rivals;
                }
            }
        }
        gains
    }

    /// The chance that the rivals at these positions hold each total, and have guessed as they did.
    fn held_by(&mut self, positions: std::ops::Range<usize>, guesses: &[u16]) -> Vec<f64> {
        positions.fold(vec![1.0], |held, position| self.add_hand(&held, position, guesses))
    }

    fn add_hand(&mut self, held: &[f64], position: usize, guesses: &[u16]) -> Vec<f64> {
        if position == self.position {
            return held.into();
        }
        let rival = self.rivals[position];
        let hands = rival.predict(&self.round.hand_question(position), self.theory);
        let mut sums = vec![0.0; held.len() + hands.len() - 1];
        for (hand, mut chance) in hands.into_iter().enumerate() {
            if let Some(&guess) = guesses.get(position) {
                let question = self.round.guess_question(hand as u16, &guesses[..position]);
                chance *= rival.predict(&question, self.theory)[usize::from(guess)];
            }
            sums[hand..].iter_mut().zip(held).for_each(|(sum, before)| *sum += chance * before);
        }
        sums
    }
}
