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

/// The most numbers that each thread caches for each classifier.
const CACHE_SIZE: usize = 1 << 18;

type Weights = SmallVec<[f64; 16]>;

/// Earlier results, by their query. Most games repeat the same few queries many times.
#[derive(Default)]
struct Cache {
    answers: FxHashMap<Box<[i32]>, Box<[f64]>>,
    /// The count of numbers in all the stored queries and results.
    size: usize,
    query: Vec<i32>,
}

impl Cache {
    #[inline]
    fn new_query(&mut self, width: usize) -> &mut [i32] {
        self.query.clear();
        self.query.resize(width, 0);
        &mut self.query
    }

    /// Passes the result of the current query to `take`. If the query is new, `find` computes it.
    #[inline]
    fn answer<T>(
        &mut self,
        find: impl FnOnce(&[i32]) -> Vec<f64>,
        take: impl FnOnce(&[f64]) -> T,
    ) -> T {
        if let Some(answer) = self.answers.get(&self.query[..]) {
            return take(answer);
        }
        let answer = find(&self.query);
        let taken = take(&answer);
        if self.size > CACHE_SIZE {
            self.answers.clear();
            self.size = 0;
        }
        self.size += self.query.len() + answer.len();
        self.answers.insert(self.query[..].into(), answer.into());
        taken
    }
}

/// The classifier of one decision, with a cache of its results.
pub struct CachedClassifier {
    classifier: Arc<Classifier>,
    /// The index of each of the classifier's features in the game's rows.
    feature_indices: Vec<usize>,
    /// Whether those rows must end in the game's extra features.
    uses_extras: bool,
    /// A query is a row of features, followed by any labels to choose from.
    cache: ThreadLocal<RefCell<Cache>>,
}

impl CachedClassifier {
    pub fn new(
        classifier: Arc<Classifier>,
        feature_indices: Vec<usize>,
        uses_extras: bool,
    ) -> Self {
        Self { classifier, feature_indices, uses_extras, cache: ThreadLocal::new() }
    }

    #[inline]
    fn add_extras<G: Game>(&self, features: &dyn Features<G>, view: &G::View, row: &mut Vec<i32>) {
        if self.uses_extras {
            let start = row.len();
            row.resize(start + features.extra_names().len(), 0);
            features.describe_extras(view, &mut row[start..]);
        }
    }

    /// The likelihood of each of `labels`, given `row`.
    fn rate(&self, row: &[i32], labels: &[i32]) -> Vec<f64> {
        let known = &self.classifier.labels;
        let features: Vec<_> = self.feature_indices.iter().map(|&place| row[place]).collect();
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
    /// A classifier for each of the game's decisions.
    classifiers: Arc<[CachedClassifier]>,
    /// If this is above 0, each move is drawn with a weight of `likelihood^(1 / temperature)`.
    temperature: f64,
}

impl ModelPlayer {
    pub fn new(classifiers: Vec<CachedClassifier>, temperature: f64) -> Self {
        Self { classifiers: classifiers.into(), temperature }
    }

    /// Passes the probability of each legal move, up to a common factor, to `take`.
    #[inline]
    fn with_weights<G: Game, T>(
        &self,
        features: &dyn Features<G>,
        view: &G::View,
        legal: &[G::Move],
        take: impl FnOnce(&[f64]) -> T,
    ) -> T {
        let index = features.decision(view);
        let cached = &self.classifiers[index];
        let decision = features.decisions()[index];
        let width = features.names().len();
        let cache = &mut *cached.cache.get_or_default().borrow_mut();
        if decision.rates_moves() {
            let mut weights = Weights::new();
            for &mv in legal {
                features.describe_move(view, mv, cache.new_query(width));
                cached.add_extras(features, view, &mut cache.query);
                cache.answer(|row| cached.rate(row, &[1]), |rating| weights.push(rating[0]));
            }
            decision.weigh(&mut weights, self.temperature);
            return take(&weights);
        }
        features.describe_view(view, cache.new_query(width));
        cached.add_extras(features, view, &mut cache.query);
        let width = cache.query.len();
        cache.query.extend(legal.iter().map(|&mv| features.label(mv)));
        let find = |query: &[i32]| {
            let mut weights = cached.rate(&query[..width], &query[width..]);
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
