//! One round as a small game in sequence form. Its payoffs are the values of the next rounds.
//!
//! Players are numbered by their *position* in the order of guessing. A player's information sets
//! are first its choice of a hand, and then each hand with each list of earlier guesses.

use std::ops::Range;

use itertools::Itertools;

use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::games::three_pebbles::{State, ThreePebbles, View};
use crate::solve::examine::Observation;
use crate::solve::sequence_form::SequenceForm;

/// The pebbles at each position.
pub type Piles = Vec<usize>;

pub fn piles_of(view: &View) -> Piles {
    let mut piles = view.pebbles().iter().map(|&pile| pile.into()).collect_vec();
    piles.rotate_left(view.starter());
    piles
}

fn totals(piles: &[usize]) -> usize {
    piles.iter().sum::<usize>() + 1
}

/// How many lists of guesses the first `guessers` can make.
fn lists(piles: &[usize], guessers: usize) -> f64 {
    (0..guessers).map(|taken| (totals(piles) - taken) as f64).product()
}

/// The number of sequences at all positions. It is a float because it may be huge.
pub fn size(piles: &[usize]) -> f64 {
    piles
        .iter()
        .enumerate()
        .map(|(position, &pile)| (pile + 1) as f64 * (1.0 + lists(piles, position + 1)))
        .sum()
}

/// How many players guess before the seat of a view.
pub fn position_of(view: &View) -> usize {
    view.public.position(view.seat())
}

/// The mover's information set among those of its position.
pub fn info_set_of(view: &View) -> usize {
    let Some(hand) = view.hand() else { return 0 };
    let totals = usize::from(view.public.in_play) + 1;
    let mut info_set = usize::from(hand);
    for (taken, guess) in view.guesses().enumerate() {
        let lower = view.guesses().take(taken).filter(|&earlier| earlier < guess).count();
        info_set = info_set * (totals - taken) + usize::from(guess) - lower;
    }
    1 + info_set
}

/// The range of the mover's legal moves among the sequences of its position.
pub fn sequences_of(view: &View) -> Range<usize> {
    let hands = usize::from(view.pebbles()[view.seat()]) + 1;
    let Some(info_set) = info_set_of(view).checked_sub(1) else { return 1..1 + hands };
    let free = usize::from(view.public.in_play) + 1 - position_of(view);
    let first = 1 + hands + info_set * free;
    first..first + free
}

/// What each end of a round is worth to one player.
#[derive(Clone)]
pub struct RoundPayoffs {
    /// The payoff for each position that may guess right.
    pub right: Vec<f64>,
    /// The payoff when nobody guesses right.
    pub stall: f64,
}

pub struct RoundTree {
    pub piles: Piles,
    pub positions: Vec<SequenceForm>,
    /// A game that begins with this round.
    game: ThreePebbles,
}

impl RoundTree {
    pub fn new(piles: Piles) -> Self {
        let form = |(position, &pile): (usize, &usize)| {
            let mut form = SequenceForm::default();
            form.add(0, pile + 1);
            for hand in 0..=pile {
                for _ in 0..lists(&piles, position) as usize {
                    form.add(1 + hand, totals(&piles) - position);
                }
            }
            form
        };
        let game = ThreePebbles::new(&piles)
            .and_then(|game| game.with_starter(0))
            .expect("a game's rounds are games");
        Self { positions: piles.iter().enumerate().map(form).collect(), piles, game }
    }

    /// What the mover observes in an information set, if this is the game's first round.
    pub fn observation(&self, position: usize, info_set: usize) -> Observation<ThreePebbles> {
        // The starter is fixed, so the game uses no random numbers.
        self.observation_from(&self.game, self.game.start(&mut Rng::new(0)), position, info_set)
    }

    /// The same for the round that begins at `state`. The other hands cannot be seen, so they are set to 0.
    pub fn observation_from(
        &self,
        game: &ThreePebbles,
        mut state: State,
        position: usize,
        info_set: usize,
    ) -> Observation<ThreePebbles> {
        let chance = &mut Rng::new(0);
        if info_set == 0 {
            (0..position).for_each(|_| game.play(&mut state, 0, chance));
        } else {
            let mut rest = info_set - 1;
            let mut ranks = vec![0; position];
            for (taken, rank) in ranks.iter_mut().enumerate().rev() {
                *rank = rest % (totals(&self.piles) - taken);
                rest /= totals(&self.piles) - taken;
            }
            for seat in 0..self.piles.len() {
                game.play(&mut state, if seat == position { rest as u16 } else { 0 }, chance);
            }
            for rank in ranks {
                let guess = moves_of(game, &state)[rank];
                game.play(&mut state, guess, chance);
            }
        }
        Observation { seat: state.view.seat(), view: state.view, legal: moves_of(game, &state) }
    }

    /// What each sequence of a position earns when the others follow their `realization_plans`.
    pub fn values(
        &self,
        position: usize,
        realization_plans: &[Vec<f64>],
        payoffs: &RoundPayoffs,
    ) -> Vec<f64> {
        let totals = totals(&self.piles);
        let mut sum = Summation {
            piles: &self.piles,
            position,
            realization_plans,
            payoffs,
            lists: (1..=self.piles.len())
                .map(|guessers| lists(&self.piles, guessers) as usize)
                .collect(),
            guesses: Vec::new(),
            held: vec![vec![0.0; totals]; self.piles.len() + 1],
            values: vec![0.0; self.positions[position].sequences()],
        };
        sum.held[0][0] = 1.0;
        sum.visit(0, 0);
        sum.values
    }
}

/// A depth-first search through the lists of guesses. Only the total of the other hands matters, so
/// they are summed over as the guesses are made instead of being listed.
struct Summation<'a> {
    piles: &'a [usize],
    position: usize,
    realization_plans: &'a [Vec<f64>],
    payoffs: &'a RoundPayoffs,
    /// For each position, how many lists of guesses end with its own.
    lists: Vec<usize>,
    guesses: Vec<usize>,
    /// After each guess, and for each total: the probability that the other players so far make
    /// these guesses and hold that total.
    held: Vec<Vec<f64>>,
    values: Vec<f64>,
}

impl Summation<'_> {
    fn sequence(&self, position: usize, hand: usize, list: usize) -> usize {
        2 + self.piles[position] + hand * self.lists[position] + list
    }

    /// `list` numbers the guesses so far, and `own_list` those up to the player's own.
    fn visit(&mut self, list: usize, own_list: usize) {
        let guesser = self.guesses.len();
        if guesser == self.piles.len() {
            return self.add_terminal_values(own_list);
        }
        let totals = self.held[0].len();
        let mut longer = list * (totals - guesser);
        for guess in 0..totals {
            if self.guesses.contains(&guess) {
                continue;
            }
            if self.add_hand(guesser, longer) {
                self.guesses.push(guess);
                self.visit(longer, if guesser == self.position { longer } else { own_list });
                self.guesses.pop();
            }
            longer += 1;
        }
    }

    /// Adds the guesser's hand to the totals. Returns whether the guesser ever makes the last guess
    /// of this list.
    fn add_hand(&mut self, guesser: usize, list: usize) -> bool {
        let first = self.sequence(guesser, 0, list);
        let [before, after] = self
            .held
            .get_disjoint_mut([guesser, guesser + 1])
            .expect("there is one for each guess");
        if guesser == self.position {
            after.copy_from_slice(before);
            return true;
        }
        after.fill(0.0);
        let mut happens = false;
        for hand in 0..=self.piles[guesser] {
            let chance = self.realization_plans[guesser][first + hand * self.lists[guesser]];
            if chance > 0.0 {
                happens = true;
                after[hand..]
                    .iter_mut()
                    .zip(&*before)
                    .for_each(|(after, before)| *after += chance * before);
            }
        }
        happens
    }

    fn add_terminal_values(&mut self, own_list: usize) {
        let held = &self.held[self.piles.len()];
        let if_stalled = self.payoffs.stall * held.iter().sum::<f64>();
        for hand in 0..=self.piles[self.position] {
            let mut value = if_stalled;
            for (guess, payoff) in self.guesses.iter().zip(&self.payoffs.right) {
                if let Some(others) = guess.checked_sub(hand) {
                    value += (payoff - self.payoffs.stall) * held[others];
                }
            }
            let sequence = self.sequence(self.position, hand, own_list);
            self.values[sequence] += value;
        }
    }
}
