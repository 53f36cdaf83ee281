//! What the reveals have shown of one opponent: how it holds, and in which style it guesses.

use itertools::Itertools;

use super::guesser::{BLUFFERS, Guesser, HONEST, RANDOM, STYLES};
use crate::solve::sequence_form::normalise;

/// The share of guesses that fit no style, so that one of them rules none out.
const STRAY_SHARE: f64 = 0.03;
/// The weight that older evidence keeps after each round, since a player may change its ways.
const RETAINED: f64 = 0.98;
/// How likely an opponent is to play as the rest of the table does.
const LIKE_THE_TABLE: f64 = 0.7;

/// The ways to hold: each with its prior, and how many times likelier it makes none and all.
const HOLDS: [(f64, [f64; 2]); 6] = [
    (0.95, [1.0, 1.0]),
    (0.02, [2.5, 2.5]),
    (0.02, [10.0, 10.0]),
    (0.004, [0.2, 0.2]),
    (0.003, [10.0, 1.0]),
    (0.003, [1.0, 10.0]),
];

#[derive(Clone, Default)]
pub struct Opponent {
    /// The log-likelihood of each style, and of each way to hold.
    styles: [f64; STYLES.len()],
    holds: [f64; HOLDS.len()],
    /// The sum and the sum of squares of how far it guessed above an honest aim.
    lean_sum: f64,
    lean_squares: f64,
}

impl Opponent {
    /// All opponents as one.
    pub fn together<'a>(opponents: impl Iterator<Item = &'a Self>) -> Self {
        let add = |sums: &mut [f64], own: &[f64]| {
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own)
        };
        opponents.fold(Self::default(), |mut table, opponent| {
            add(&mut table.styles, &opponent.styles);
            add(&mut table.holds, &opponent.holds);
            table.lean_sum += opponent.lean_sum;
            table.lean_squares += opponent.lean_squares;
            table
        })
    }

    pub fn learn(&mut self, guesser: &Guesser, hand: usize, guess: usize) {
        let at_random = guesser.chance(&STYLES[RANDOM], hand, guess);
        for (style, evidence) in STYLES.iter().zip(&mut self.styles) {
            let chance = with_strays(guesser.chance(style, hand, guess), at_random);
            *evidence = RETAINED * *evidence + libm::log(chance);
        }
        for (hold, evidence) in self.holds.iter_mut().enumerate() {
            *evidence = RETAINED * *evidence + libm::log(hand_chance(hold, guesser.pile, hand));
        }
        let lean = guess as f64 - guesser.aim(&STYLES[HONEST], hand);
        self.lean_sum += lean;
        self.lean_squares += lean * lean;
    }

    /// Whether its guesses have been too high by more than two standard errors.
    pub fn leans_high(&self) -> bool {
        self.lean_sum > 2.0 * self.lean_squares.sqrt()
    }

    /// The probability that it hides its hand, at least when it guesses first.
    pub fn bluffs(&self) -> f64 {
        let styles = posterior(&STYLES.map(|style| style.prior), &self.styles);
        BLUFFERS.iter().map(|&style| styles[style]).sum()
    }

    /// The probability of each hand, before the opponent has guessed.
    pub fn hands(&self, pile: usize, table: &Self) -> Vec<f64> {
        let holds = beside_table(&HOLDS.map(|(prior, _)| prior), &self.holds, &table.holds);
        (0..=pile).map(|hand| mean(&holds, |hold| hand_chance(hold, pile, hand))).collect()
    }

    /// The same after its guess.
    pub fn hands_after(&self, guesser: &Guesser, guess: usize, table: &Self) -> Vec<f64> {
        let styles = beside_table(&STYLES.map(|style| style.prior), &self.styles, &table.styles);
        let mut chances = self.hands(guesser.pile, table);
        let at_random = guesser.chance(&STYLES[RANDOM], 0, guess);
        for (hand, chance) in chances.iter_mut().enumerate() {
            let in_style = mean(&styles, |style| guesser.chance(&STYLES[style], hand, guess));
            *chance *= with_strays(in_style, at_random);
        }
        normalise(&mut chances);
        chances
    }
}

fn with_strays(in_style: f64, at_random: f64) -> f64 {
    (1.0 - STRAY_SHARE) * in_style + STRAY_SHARE * at_random
}

fn hand_chance(hold: usize, pile: usize, hand: usize) -> f64 {
    // The factors are those for three pebbles. A larger pile has more hands between to outweigh.
    let between = (pile - 1) as f64;
    let [none, all] = HOLDS[hold]
        .1
        .map(|factor| if factor > 1.0 { factor * (between / 2.0).max(1.0) } else { factor });
    let weight = if hand == 0 {
        none
    } else if hand == pile {
        all
    } else {
        1.0
    };
    weight / (none + all + between)
}

fn mean(chances: &[f64], value: impl Fn(usize) -> f64) -> f64 {
    // Most ways to play are soon ruled out, and a large table could not afford to weigh them all.
    let likely = chances.iter().enumerate().filter(|(_, chance)| **chance > 1e-9);
    likely.map(|(place, chance)| chance * value(place)).sum()
}

/// The posterior of one opponent, whose prior allows for what the others have shown.
fn beside_table(prior: &[f64], own: &[f64], table: &[f64]) -> Vec<f64> {
    let of_others = table.iter().zip(own).map(|(all, own)| all - own).collect_vec();
    let usual = posterior(prior, &of_others).into_iter().zip(prior);
    let prior = usual.map(|(usual, own)| LIKE_THE_TABLE * usual + (1.0 - LIKE_THE_TABLE) * own);
    posterior(&prior.collect_vec(), own)
}

fn posterior(prior: &[f64], evidence: &[f64]) -> Vec<f64> {
    let best = evidence.iter().copied().fold(f64::MIN, f64::max);
    let mut chances =
        prior.iter().zip(evidence).map(|(prior, own)| prior * libm::exp(own - best)).collect_vec();
    normalise(&mut chances);
    chances
}
