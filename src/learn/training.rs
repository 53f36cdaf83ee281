//! From rows to a model, measured on games that it has not seen.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::classifier::{Classifier, Kind};
use super::model::Model;
use super::samples::{Counted, Samples, class_counts};
use super::settings::TrainSettings;
use crate::core::rng::Rng;
use crate::learn::dataset::{Row, Sink};
use crate::util::text::{excerpt, thousands};

/// linfa-trees sums rows in `f32`, which is exact up to here.
const MAX_ROWS: u64 = 1 << 24;
const MAX_LABELS: usize = 4096;
const MAX_DECISIONS: usize = 64;

/// The rows of a data set, by decision, with whole games held out.
pub(crate) struct Corpus {
    holdout: f64,
    offset: u64,
    rules: BTreeSet<String>,
    /// The rows to train on, and those held out.
    decisions: BTreeMap<String, [Counted; 2]>,
    rows: u64,
}

impl Sink for Corpus {
    fn add(&mut self, rules: &str, game: u64, row: Row) {
        if !self.rules.contains(rules) {
            self.rules.insert(rules.into());
        }
        // Multiples of the golden ratio spread evenly, so even a few games are shared out well.
        let place = game.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(self.offset) as f64
            / u64::MAX as f64;
        let part =
            &mut self.decisions.entry(row.decision).or_default()[usize::from(place < self.holdout)];
        *part.entry(row.features).or_default().entry(row.label).or_default() += 1;
        self.rows += 1;
    }
}

/// How one decision's classifier did on the held-out games.
pub(crate) struct Trial {
    pub decision: String,
    pub training_rows: u64,
    pub held_out_rows: u64,
    /// The held-out rows that have the commonest training label.
    pub baseline: u64,
    /// The held-out rows that each kind got right.
    pub right: Vec<(Kind, u64)>,
    /// For the kind that was kept: the rows of each true and predicted label.
    pub confusion: Confusion,
}

type Confusion = BTreeMap<(i32, i32), u64>;

impl Corpus {
    pub fn new(settings: &TrainSettings) -> Self {
        let (rules, decisions) = Default::default();
        Self {
            holdout: settings.holdout,
            offset: Rng::new(settings.seed).bits(),
            rules,
            decisions,
            rows: 0,
        }
    }

    /// Fits each of `kinds` to each decision and keeps the most accurate. `on_step` is told what
    /// is being fitted.
    pub fn train(
        &self,
        features: Vec<String>,
        kinds: &[Kind],
        settings: &TrainSettings,
        on_step: &dyn Fn(String),
    ) -> Result<(Model, Vec<Trial>)> {
        ensure!(self.rows > 0, "there are no rows to learn from");
        ensure!(
            self.rows <= MAX_ROWS,
            "there are more rows than the limit of {}",
            thousands(MAX_ROWS)
        );
        ensure!(
            self.decisions.len() <= MAX_DECISIONS,
            "there are more than {MAX_DECISIONS} kinds of decision"
        );
        let (mut classifiers, mut trials) = (BTreeMap::new(), Vec::new());
        for (decision, [training, held_out]) in &self.decisions {
            let name = excerpt(decision);
            ensure!(
                !training.is_empty(),
                "every `{name}` row is in a held-out game; use more games or `--holdout 0`"
            );
            let samples = Samples::new(training, &features);
            ensure!(
                samples.labels.len() <= MAX_LABELS,
                "`{name}` has more than {MAX_LABELS} different labels"
            );
            let mut fits = Vec::new();
            for &kind in kinds {
                let step = format!("{name}: {kind}");
                on_step(step.clone());
                let class = std::cell::Cell::new(0);
                let on_class = || {
                    on_step(format!(
                        "{step}, label {} of {}",
                        class.replace(class.get() + 1) + 1,
                        samples.labels.len()
                    ))
                };
                let classifier = Classifier::fit(kind, &samples, &features, settings, &on_class)?;
                fits.push((confusion(&classifier, &samples.used, held_out), classifier));
            }
            let scores = fits
                .iter()
                .map(|(confusion, classifier)| (classifier.kind, right(confusion)))
                .collect_vec();
            let best = scores
                .iter()
                .position_min_by_key(|(_, right)| std::cmp::Reverse(right))
                .unwrap_or(0);
            let (confusion, classifier) = fits.swap_remove(best);
            let commonest =
                class_counts(&samples.distinct).into_iter().max_by_key(|&(_, count)| count);
            let commonest = commonest.map(|(class, _)| samples.labels[class]);
            trials.push(Trial {
                decision: decision.clone(),
                training_rows: samples.distinct.iter().map(|sample| sample.rows()).sum(),
                held_out_rows: confusion.values().sum(),
                baseline: confusion
                    .iter()
                    .filter(|((truth, _), _)| Some(*truth) == commonest)
                    .map(|(_, rows)| rows)
                    .sum(),
                right: scores,
                confusion,
            });
            classifiers.insert(decision.clone(), classifier.into());
        }
        Ok((Model::new(self.rules.iter().cloned().collect(), features, classifiers), trials))
    }
}

fn confusion(classifier: &Classifier, used: &[usize], held_out: &Counted) -> Confusion {
    let mut confusion = Confusion::new();
    for (row, counts) in held_out {
        let likelihoods =
            classifier.predict(&used.iter().map(|&feature| row[feature]).collect_vec());
        let predicted = classifier.labels
            [likelihoods.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0)];
        for (&truth, &count) in counts {
            *confusion.entry((truth, predicted)).or_default() += u64::from(count);
        }
    }
    confusion
}

fn right(confusion: &Confusion) -> u64 {
    confusion
        .iter()
        .filter(|((truth, predicted), _)| truth == predicted)
        .map(|(_, rows)| rows)
        .sum()
}
