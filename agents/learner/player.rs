//! Ranks the legal moves by a classifier's likelihoods.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use thread_local::ThreadLocal;

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::features::Features;
use crate::core::game::Game;
use crate::learn::Classifier;

/// The most numbers that each thread remembers for each classifier.
const CACHE_SIZE: usize = 1 << 18;

type Weights = SmallVec<[f64; 16]>;

/// Earlier answers, by their questions: most games put the same few again and again.
#[derive(Default)]
struct Cache {
    answers: FxHashMap<Box<[i32]>, Box<[f64]>>,
    /// The numbers in both.
    size: usize,
    question: Vec<i32>,
}

impl Cache {
    #[inline]
    fn new_question(&mut self, width: usize) -> &mut [i32] {
        self.question.clear();
        self.question.resize(width, 0);
        &mut self.question
    }

    /// Hands `take` the answer to the present question, which `find` is asked for if it is new.
    #[inline]
    fn answer<T>(
        &mut self,
        find: impl FnOnce(&[i32]) -> Vec<f64>,
        take: impl FnOnce(&[f64]) -> T,
    ) -> T {
        if let Some(answer) = self.answers.get(&self.question[..]) {
            return take(answer);
        }
        let answer = find(&self.question);
        let taken = take(&answer);
        if self.size > CACHE_SIZE {
            self.answers.clear();
            self.size = 0;
        }
        self.size += self.question.len() + answer.len();
        self.answers.insert(self.question[..].into(), answer.into());
        taken
    }
}

/// The classifier of one decision.
pub struct Judge {
    classifier: Arc<Classifier>,
    /// Where its features are in the game's rows.
    places: Vec<usize>,
    /// A question is a row of features, and then any labels to choose from.
    cache: ThreadLocal<RefCell<Cache>>,
}

impl Judge {
    pub fn new(classifier: Arc<Classifier>, places: Vec<usize>) -> Self {
        Self { classifier, places, cache: ThreadLocal::new() }
    }

    /// The likelihood of each of `labels`, given `row`.
    fn rate(&self, row: &[i32], labels: &[i32]) -> Vec<f64> {
        let known = &self.classifier.labels;
        let features: Vec<_> = self.places.iter().map(|&place| row[place]).collect();
        let likelihoods = self.classifier.predict(&features);
        // `max` also turns a NaN into 0.
        let rate = |&label: &i32| {
            known.binary_search(&label).map_or(0.0, |class| likelihoods[class].max(0.0))
        };
        labels.iter().map(rate).collect()
    }
}

#[derive(Clone)]
pub struct ModelPlayer {
    /// For each of the game's decisions.
    judges: Arc<[Judge]>,
    /// Above 0, every move is drawn by its likelihood to the power of 1 / this.
    temperature: f64,
}

impl ModelPlayer {
    pub fn new(judges: Vec<Judge>, temperature: f64) -> Self {
        Self { judges: judges.into(), temperature }
    }

    /// Hands `take` the chance of each legal move, up to a common factor.
    #[inline]
    fn with_weights<G: Game, T>(
        &self,
        features: &dyn Features<G>,
        view: &G::View,
        legal: &[G::Move],
        take: impl FnOnce(&[f64]) -> T,
    ) -> T {
        let index = features.decision(view);
        let judge = &self.judges[index];
        let decision = features.decisions()[index];
        let width = features.names().len();
        let cache = &mut *judge.cache.get_or_default().borrow_mut();
        if decision.rates_moves() {
            let mut weights = Weights::new();
            for &mv in legal {
                features.describe_move(view, mv, cache.new_question(width));
                cache.answer(|row| judge.rate(row, &[1]), |rating| weights.push(rating[0]));
            }
            decision.weigh(&mut weights, self.temperature);
            return take(&weights);
        }
        features.describe_view(view, cache.new_question(width));
        cache.question.extend(legal.iter().map(|&mv| features.label(mv)));
        let find = |question: &[i32]| {
            let mut weights = judge.rate(&question[..width], &question[width..]);
            decision.weigh(&mut weights, self.temperature);
            weights
        };
        cache.answer(find, take)
    }
}

impl<G: Game> Agent<G> for ModelPlayer {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        let features =
            turn.game.features().ok_or_else(|| Fault::Abort("the game has no features".into()))?;
        let draw = |weights: &[f64]| turn.rng.weighted(weights);
        Ok(turn.legal[self.with_weights(features, turn.view, turn.legal, draw)])
    }

    fn policy(&mut self, turn: Turn<G>) -> Option<Vec<f64>> {
        Some(self.with_weights(turn.game.features()?, turn.view, turn.legal, <[f64]>::to_vec))
    }
}
