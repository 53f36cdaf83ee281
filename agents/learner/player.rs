//! Ranks the legal moves by a classifier's likelihoods.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use thread_local::ThreadLocal;

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::features::Features;
use crate::core::game::Game;
use crate::learn::Classifier;

/// The most numbers that each thread remembers for each classifier.
const CACHE_SIZE: usize = 1 << 18;

type Weights = SmallVec<[f64; 16]>;
type Cache = FxHashMap<Box<[i32]>, Box<[f64]>>;

/// A classifier, and its earlier answers: most games put the same few questions again and again.
pub struct Judge {
    classifier: Arc<Classifier>,
    /// Where its features are in the game's rows.
    places: Vec<usize>,
    cache: ThreadLocal<RefCell<Cache>>,
}

impl Judge {
    pub fn new(classifier: Arc<Classifier>, places: Vec<usize>) -> Self {
        Self { classifier, places, cache: ThreadLocal::new() }
    }

    /// Appends the likelihood of each of `labels`, given `row`.
    #[inline]
    fn rate(&self, row: &[i32], labels: impl Iterator<Item = i32>, weights: &mut Weights) {
        let known = &self.classifier.labels;
        let rate = |likelihoods: &[f64]| {
            // `max` also turns a NaN into 0.
            weights.extend(labels.map(|label| {
                class_of(known, label).map_or(0.0, |class| likelihoods[class].max(0.0))
            }));
        };
        let mut cache = self.cache.get_or_default().borrow_mut();
        if let Some(likelihoods) = cache.get(row) {
            return rate(likelihoods);
        }
        let likelihoods = self
            .classifier
            .predict(&self.places.iter().map(|&place| row[place]).collect::<Vec<_>>());
        rate(&likelihoods);
        if cache.len() * (row.len() + known.len()) > CACHE_SIZE {
            cache.clear();
        }
        cache.insert(row.into(), likelihoods.into());
    }
}

/// Labels usually run from 0 without a gap, which saves the search.
#[inline]
fn class_of(known: &[i32], label: i32) -> Option<usize> {
    if known.get(label as usize) == Some(&label) {
        Some(label as usize)
    } else {
        known.binary_search(&label).ok()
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

    /// The chance of each legal move, up to a common factor.
    #[inline]
    fn weights<G: Game>(
        &self,
        features: &dyn Features<G>,
        view: &G::View,
        legal: &[G::Move],
    ) -> Weights {
        let index = features.decision(view);
        let judge = &self.judges[index];
        let decision = features.decisions()[index];
        let mut row: SmallVec<[i32; 16]> = smallvec![0; features.names().len()];
        let mut weights = Weights::new();
        if decision.rates_moves() {
            for &mv in legal {
                row.fill(0);
                features.describe_move(view, mv, &mut row);
                judge.rate(&row, std::iter::once(1), &mut weights);
            }
        } else {
            features.describe_view(view, &mut row);
            judge.rate(&row, legal.iter().map(|&mv| features.label(mv)), &mut weights);
        }
        decision.weigh(&mut weights, self.temperature);
        weights
    }
}

impl<G: Game> Agent<G> for ModelPlayer {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        let features =
            turn.game.features().ok_or_else(|| Fault::Abort("the game has no features".into()))?;
        Ok(turn.legal[turn.rng.weighted(&self.weights(features, turn.view, turn.legal))])
    }

    fn policy(&mut self, turn: Turn<G>) -> Option<Vec<f64>> {
        Some(self.weights(turn.game.features()?, turn.view, turn.legal).to_vec())
    }
}
