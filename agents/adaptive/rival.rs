//! What one opponent is expected to do.
//!
//! Its answers are counted for each question, and for each kind of question. A prediction starts
//! from the equilibrium, moves towards the counts of the kind, and then towards the question's own.

use std::collections::BTreeMap;

use super::round::{Question, Theory};

/// How many sightings a prediction counts for, beside the counts that refine it.
const PRIOR_OF_HANDS: f64 = 8.0;
const PRIOR_OF_GUESSES: f64 = 1.0;
/// The share of moves that even a sound player is allowed to make at random.
const SLIPS: f64 = 0.02;
/// The natural logarithm of the odds at which the counts are trusted. A player of the equilibrium
/// reaches them less than once in 3,000 series, however long.
const CONVINCING: f64 = 8.0;

#[derive(Default)]
pub struct Rival {
    counts: BTreeMap<Vec<u16>, Vec<f64>>,
    /// How much better the counts have predicted its moves than the equilibrium has.
    evidence: f64,
}

impl Rival {
    pub fn has_habits(&self) -> bool {
        self.evidence > CONVINCING
    }

    /// The chance of each number as the answer.
    pub fn predict(&self, question: &Question, theory: &mut Theory) -> Vec<f64> {
        let sound = with_slips(question, theory);
        if self.has_habits() { self.refine(question, sound) } else { sound }
    }

    pub fn learn(&mut self, question: &Question, answer: u16, theory: &mut Theory) {
        let answer = usize::from(answer);
        let sound = with_slips(question, theory);
        let by_theory = sound[answer];
        self.evidence += libm::log(self.refine(question, sound)[answer] / by_theory);
        for key in keys(question) {
            self.counts.entry(key).or_insert_with(|| vec![0.0; question.answers()])[answer] += 1.0;
        }
    }

    fn refine(&self, question: &Question, mut chances: Vec<f64>) -> Vec<f64> {
        let prior = if question.hand.is_some() { PRIOR_OF_GUESSES } else { PRIOR_OF_HANDS };
        for counts in keys(question).iter().filter_map(|key| self.counts.get(key)) {
            for (chance, count) in chances.iter_mut().zip(counts) {
                // A total that has been taken this time stays impossible.
                *chance = if *chance > 0.0 { prior * *chance + count } else { 0.0 };
            }
            let total: f64 = chances.iter().sum();
            chances.iter_mut().for_each(|chance| *chance /= total);
        }
        chances
    }
}

/// The kind of question, and then the question itself.
fn keys(&Question { round, position, hand, guesses }: &Question) -> [Vec<u16>; 2] {
    let pile = round.piles[position];
    let kind = match hand {
        None => vec![pile],
        Some(hand) => vec![pile, round.in_play(), position as u16, hand],
    };
    let whole = [&kind[..], &[position as u16], &round.piles, guesses].concat();
    [[&[0], &kind[..]].concat(), [&[1 + u16::from(hand.is_some())], &whole[..]].concat()]
}

fn with_slips(question: &Question, theory: &mut Theory) -> Vec<f64> {
    let mut chances = theory.chances(question);
    let slip = SLIPS / (chances.len() - question.guesses.len()) as f64;
    for (chance, answer) in chances.iter_mut().zip(0..) {
        if !question.guesses.contains(&answer) {
            *chance = (1.0 - SLIPS) * *chance + slip;
        }
    }
    chances
}
