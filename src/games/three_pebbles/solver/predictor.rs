//! Predicts an agent's hands or guesses from the few facts of the past that explain them best.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::observed::ObservedPlay;
use super::past::{FACTS, ROUND, UNKNOWN};
use crate::solve::goodness_of_fit::{THRESHOLD, evidence_against};
use crate::solve::sequence_form::normalise;
use crate::util::text::{count, percent};

const MAX_FACTS: usize = 3;
/// The facts are chosen by so many plays.
const PLAYS_TO_CHOOSE_BY: usize = 20_000;
/// The weight of the usual moves, as a number of observations (pseudo-counts).
const PRIOR: f64 = 2.0;
/// An agent is said to repeat a hand if it does so at least this often.
const REPEATS: f64 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predicted {
    Hand,
    Guess,
}

/// What is known of this round, and the values of some facts.
type Group = ([u16; 5], [u8; MAX_FACTS]);
type Counts = FxHashMap<Group, Vec<f64>>;

pub struct Predictor {
    decision: Predicted,
    has_two_players: bool,
    facts: Vec<usize>,
    usual: Counts,
    by_facts: Counts,
}

impl Predictor {
    pub fn new(decision: Predicted, players: usize, plays: &[ObservedPlay]) -> Self {
        let (usual, by_facts) = Default::default();
        let mut predictor =
            Self { decision, has_two_players: players == 2, facts: Vec::new(), usual, by_facts };
        predictor.usual = predictor.count(&[], plays);
        predictor.usual.values_mut().for_each(|counts| {
            let even = 0.5 / counts.len() as f64;
            counts.iter_mut().for_each(|count| *count += even);
            normalise(counts);
        });
        predictor.facts = predictor.choose_facts(&plays[..plays.len().min(PLAYS_TO_CHOOSE_BY)]);
        predictor.by_facts = predictor.count(&predictor.facts, plays);
        predictor
    }

    pub fn uses_the_past(&self) -> bool {
        !self.facts.is_empty()
    }

    /// The probability of each number being the move, and the same without regard to the past.
    pub fn predict(&self, play: &ObservedPlay) -> (Vec<f64>, Vec<f64>) {
        let options = self.choice(play).1;
        let usual = self.usual.get(&self.group(&[], play)).cloned();
        let usual = usual.unwrap_or_else(|| vec![1.0 / options as f64; options]);
        let mut chances = usual.clone();
        if let Some(counts) = self.by_facts.get(&self.group(&self.facts, play)) {
            chances
                .iter_mut()
                .zip(counts)
                .for_each(|(chance, count)| *chance = PRIOR * *chance + count);
            normalise(&mut chances);
        }
        (chances, usual)
    }

    /// The move, and one more than the highest possible one.
    fn choice(&self, play: &ObservedPlay) -> (usize, usize) {
        match self.decision {
            Predicted::Hand => (play.hand, play.pile + 1),
            Predicted::Guess => (play.guess, play.in_play + 1),
        }
    }

    fn group(&self, facts: &[usize], play: &ObservedPlay) -> Group {
        let &ObservedPlay { position, pile, in_play, hand, previous_guess, .. } = play;
        let round = match self.decision {
            // At a larger table, few rounds have the same number of pebbles in play.
            Predicted::Hand => {
                [pile, position.min(3), if self.has_two_players { in_play } else { 0 }, 0, 0]
            }
            Predicted::Guess => [pile, position, in_play, hand, previous_guess],
        };
        let value = |place| facts.get(place).map_or(0, |&fact: &usize| play.facts[fact]);
        (round.map(|number| number as u16), std::array::from_fn(value))
    }

    fn count(&self, facts: &[usize], plays: &[ObservedPlay]) -> Counts {
        let mut counts = Counts::default();
        for play in plays {
            let (mv, options) = self.choice(play);
            counts.entry(self.group(facts, play)).or_insert_with(|| vec![0.0; options])[mv] += 1.0;
        }
        counts
    }

    /// How much better than the usual moves these counts of one group explain themselves.
    fn evidence(&self, group: &Group, counts: &[f64]) -> f64 {
        evidence_against(&self.usual[&(group.0, [0; MAX_FACTS])], counts)
    }

    /// Adds the most telling fact for as long as one pays. Two may tell together what neither does alone.
    fn choose_facts(&self, plays: &[ObservedPlay]) -> Vec<usize> {
        let gain = |facts: &[usize]| -> f64 {
            self.count(facts, plays)
                .iter()
                .map(|(group, counts)| self.evidence(group, counts))
                .sum()
        };
        let (mut facts, mut best) = (Vec::new(), 0.0);
        while facts.len() < MAX_FACTS {
            let with_one = (0..FACTS.len()).map(|fact| [&facts[..], &[fact]].concat());
            let pairs = (0..FACTS.len())
                .combinations(2)
                .filter(|_| self.has_two_players && facts.is_empty());
            // A pair must gain a tenth more, so that it does not stand for a single fact.
            let scored = with_one
                .chain(pairs)
                .map(|own| (gain(&own) * if own.len() > facts.len() + 1 { 0.9 } else { 1.0 }, own));
            match scored.min_by(|a, b| b.0.total_cmp(&a.0)) {
                Some((own_gain, own)) if own_gain > best + THRESHOLD => {
                    (best, facts) = (gain(&own), own)
                }
                _ => break,
            }
        }
        facts
    }

    /// The dependence on the past in a sentence, if there is one.
    pub fn habit(&self, plays: &[ObservedPlay]) -> Option<String> {
        let first = *self.facts.first()?;
        let known = || plays.iter().filter(|play| play.facts[first] != UNKNOWN);
        let repeats =
            known().filter(|play| play.hand == play.pile.min(play.facts[first].into())).count();
        let share = repeats as f64 / known().count() as f64;
        if self.decision == Predicted::Hand && FACTS[first].is_a_hand && share >= REPEATS {
            let name = FACTS[first].name;
            return Some(format!(
                "it holds {name} again, or all that it has left ({} of the time)",
                percent(share)
            ));
        }
        let groups = plays
            .iter()
            .map(|play| (self.group(&self.facts, play), play))
            .unique_by(|(group, _)| *group);
        let evidence = |group: &Group| self.evidence(group, &self.by_facts[group]);
        let (group, play) = groups.max_by(|a, b| evidence(&a.0).total_cmp(&evidence(&b.0)))?;
        let counts = &self.by_facts[&group];
        let mv = counts.iter().position_max_by(|a, b| a.total_cmp(b))?;
        let conditions = self.facts.iter().map(|&fact| match play.facts[fact] {
            UNKNOWN => format!("it is round {}", play.facts[ROUND]),
            value => format!("{} is {value}", FACTS[fact].name),
        });
        let action = match self.decision {
            Predicted::Hand => format!("holds {mv}"),
            Predicted::Guess => format!("guesses {mv} with a hand of {}", play.hand),
        };
        Some(format!(
            "when {}, it {action} ({} of the time, as guesser {} with {} left)",
            conditions.format(" and "),
            percent(counts[mv] / counts.iter().sum::<f64>()),
            play.position + 1,
            count(play.pile as u64, "pebble"),
        ))
    }
}
