//! Finds the moves that win a round most often, and lose it least, against the opponent models.

use super::opponent_model::OpponentModel;
use super::round::{EquilibriumPolicy, Round};
use crate::games::three_pebbles::{View, add_hand};

/// With more pebbles than this in play, predicting the last guesser's reply takes too long.
const MAX_LOOK_AHEAD: u16 = 30;
const TIE: f64 = 1e-9;

pub struct Reply<'a> {
    view: &'a View,
    round: Round,
    position: usize,
    /// The models, by position in the order of guessing. The entry for this agent is never read.
    opponents: Vec<&'a OpponentModel>,
    equilibrium: &'a mut EquilibriumPolicy,
}

impl<'a> Reply<'a> {
    pub fn new(
        view: &'a View,
        opponents: Vec<&'a OpponentModel>,
        equilibrium: &'a mut EquilibriumPolicy,
    ) -> Self {
        let position = (view.seat() + opponents.len() - view.starter()) % opponents.len();
        Self { view, round: Round::of(view), position, opponents, equilibrium }
    }

    /// The best moves. Returns `None` if a hand must be chosen and the round is too large to
    /// compute.
    pub fn best_moves(&mut self, legal: &[u16]) -> Option<Vec<u16>> {
        let gains = match self.view.hand() {
            Some(hand) => {
                let guesses: Vec<_> = self.view.guesses().collect();
                self.gains_of_guesses(&guesses).swap_remove(hand.into())
            }
            None if self.opponents.len() == 2 && self.round.in_play() <= MAX_LOOK_AHEAD => {
                self.gains_of_hands()
            }
            None => return None,
        };
        let gain = |mv: &u16| gains[usize::from(*mv)];
        let best = legal.iter().map(gain).fold(f64::MIN, f64::max);
        Some(legal.iter().copied().filter(|mv| gain(mv) >= best - TIE * best.abs()).collect())
    }

    /// The gain of each hand if the best guess follows it. This works only for two players.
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

    /// The gains, by own hand and then by guess. A gain is the probability of being right, minus
    /// the opponents' mean probability of being right. All gains are multiplied by the probability
    /// of the earlier `guesses`.
    fn gains_of_guesses(&mut self, guesses: &[u16]) -> Vec<Vec<f64>> {
        let last = self.opponents.len() - 1;
        let looks_ahead = self.position + 1 == last && self.round.in_play() <= MAX_LOOK_AHEAD;
        let totals = usize::from(self.round.in_play()) + 1;
        let before_last = self.held_by(0..last, guesses);
        let held = self.add_hand(&before_last, last, guesses);
        let chance_of = |held: &[f64], total: usize, known: usize| {
            total.checked_sub(known).and_then(|rest| held.get(rest)).copied().unwrap_or(0.0)
        };
        let opponents = last as f64;
        let mut gains = Vec::new();
        for hand in 0..=usize::from(self.round.piles[self.position]) {
            let lost: f64 = guesses.iter().map(|&guess| chance_of(&held, guess.into(), hand)).sum();
            gains.push(Vec::from_iter(
                (0..totals).map(|guess| chance_of(&held, guess, hand) - lost / opponents),
            ));
        }
        if !looks_ahead {
            return gains;
        }
        let last_hands =
            self.opponents[last].predict(&self.round.hand_info_set(last), self.equilibrium);
        for guess in (0..totals as u16).filter(|guess| !guesses.contains(guess)) {
            let heard = [guesses, &[guess]].concat();
            for (last_hand, held) in last_hands.iter().enumerate() {
                let info_set = self.round.guess_info_set(last_hand as u16, &heard);
                let answers = self.opponents[last].predict(&info_set, self.equilibrium);
                for (hand, gains) in gains.iter_mut().enumerate() {
                    let right = |(total, chance): (usize, &f64)| {
                        chance * chance_of(&before_last, total, hand + last_hand)
                    };
                    gains[usize::from(guess)] -=
                        held * answers.iter().enumerate().map(right).sum::<f64>() / opponents;
                }
            }
        }
        gains
    }

    /// For each total, the probability that the opponents at these positions hold it and make the
    /// guesses that they made.
    fn held_by(&mut self, positions: std::ops::Range<usize>, guesses: &[u16]) -> Vec<f64> {
        positions.fold(vec![1.0], |held, position| self.add_hand(&held, position, guesses))
    }

    fn add_hand(&mut self, held: &[f64], position: usize, guesses: &[u16]) -> Vec<f64> {
        if position == self.position {
            return held.into();
        }
        let opponent = self.opponents[position];
        let mut hands = opponent.predict(&self.round.hand_info_set(position), self.equilibrium);
        if let Some(&guess) = guesses.get(position) {
            for (hand, chance) in hands.iter_mut().enumerate() {
                let info_set = self.round.guess_info_set(hand as u16, &guesses[..position]);
                *chance *= opponent.predict(&info_set, self.equilibrium)[usize::from(guess)];
            }
        }
        add_hand(held, &hands)
    }
}
