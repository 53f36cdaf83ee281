//! Trains a model from rows, and measures it on held-out games (holdout validation).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::classifier::{Classifier, ModelKind};
use super::model::Model;
use super::samples::{LabelCounts, Samples, class_counts};
use super::settings::TrainSettings;
use crate::core::rng::Rng;
use crate::learn::dataset::{MAX_ROWS, Row, RowSink};
use crate::util::error::Error;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::text::{excerpt, thousands};

const MAX_LABELS: usize = 4096;
const MAX_DECISIONS: usize = 64;

/// The rows of a data set, by decision, with whole games held out.
pub(crate) struct TrainingSet {
    holdout: f64,
    offset: u64,
    rules: BTreeSet<String>,
    decisions: BTreeMap<String, HoldoutSplit>,
    rows: u64,
}

/// The rows of one decision.
#[derive(Default)]
struct HoldoutSplit {
    training: LabelCounts,
    held_out: LabelCounts,
}

impl RowSink for TrainingSet {
    fn add(&mut self, rules: &str, game: u64, row: Row) -> Result<(), Error> {
        if !self.rules.contains(rules) {
            self.rules.insert(rules.into());
        }
        // This is Fibonacci hashing. Multiples of the golden ratio spread evenly, so even a few
        // games are split in the right proportion.
        let place = game.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(self.offset) as f64
            / u64::MAX as f64;
        let split = self.decisions.entry(row.decision).or_default();
        let part = if place < self.holdout { &mut split.held_out } else { &mut split.training };
        *part.entry(row.features).or_default().entry(row.label).or_default() += 1;
        self.rows += 1;
        Ok(())
    }
}

/// How one decision's classifier did on the held-out games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[doc(alias("holdout", "accuracy", "confusion matrix"))]
pub struct Validation {
    /// The decision's name.
    pub decision: String,
    /// The kind of classifier that the model keeps for this decision.
    pub kept: ModelKind,
    /// The number of rows that the classifier learnt from.
    pub training_rows: u64,
    /// The number of rows that the classifier was measured on.
    pub held_out_rows: u64,
    /// The held-out rows that have the commonest training label.
    pub baseline: u64,
    /// The held-out rows that each kind got right.
    pub right: Vec<(ModelKind, u64)>,
    /// The confusion matrix of the kind that was kept: rows by true label, then by predicted label.
    pub confusion: Confusion,
}

type Confusion = BTreeMap<i32, BTreeMap<i32, u64>>;

impl TrainingSet {
    pub fn new(settings: &TrainSettings) -> Self {
        Self {
            holdout: settings.holdout,
            offset: Rng::new(settings.seed).bits(),
            rules: BTreeSet::new(),
            decisions: BTreeMap::new(),
            rows: 0,
        }
    }

    /// Fits each of `kinds` to each decision, and keeps the most accurate.
    pub fn train(
        &self,
        features: Vec<String>,
        kinds: &[ModelKind],
        settings: &TrainSettings,
        observer: &dyn Observer,
    ) -> Result<(Model, Vec<Validation>)> {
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
        let trainer = Trainer { features: &features, kinds, settings, observer };
        let mut classifiers = BTreeMap::new();
        let mut validations = Vec::new();
        for (decision, split) in &self.decisions {
            let (classifier, validation) = trainer.best_classifier(decision, split)?;
            classifiers.insert(decision.clone(), classifier.into());
            validations.push(validation);
        }
        Ok((Model::new(self.rules.iter().cloned().collect(), features, classifiers), validations))
    }
}

struct Trainer<'a> {
    features: &'a [String],
    kinds: &'a [ModelKind],
    settings: &'a TrainSettings,
    observer: &'a dyn Observer,
}

impl Trainer<'_> {
    fn best_classifier(
        &self,
        decision: &str,
        split: &HoldoutSplit,
    ) -> Result<(Classifier, Validation)> {
        let name = excerpt(decision);
        ensure!(
            !split.training.is_empty(),
            "every `{name}` row is in a held-out game; use more games or `--holdout 0`"
        );
        let samples = Samples::new(&split.training, self.features);
        ensure!(
            samples.labels.len() <= MAX_LABELS,
            "`{name}` has more than {MAX_LABELS} different labels"
        );

        let mut fits = Vec::new();
        for &kind in self.kinds {
            check_cancelled(self.observer)?;
            let labels = (kind == ModelKind::Svm).then_some(samples.labels.len() as u64);
            let unit = if labels.is_some() { "labels of " } else { "" };
            let task = Task::begin(self.observer, &format!("{unit}{name}: {kind}"), labels);
            let classifier = Classifier::fit(kind, &samples, self.features, self.settings, &task)?;
            fits.push((confusion(&classifier, &samples.used, &split.held_out), classifier));
        }
        let right =
            fits.iter().map(|(confusion, fit)| (fit.kind, rows_right(confusion))).collect_vec();
        let best = right.iter().position_min_by_key(|(_, rows)| Reverse(rows)).unwrap_or(0);
        let (confusion, classifier) = fits.swap_remove(best);

        let commonest = class_counts(&samples.distinct).into_iter().max_by_key(|&(_, count)| count);
        let commonest = commonest.and_then(|(class, _)| confusion.get(&samples.labels[class]));
        let validation = Validation {
            decision: decision.into(),
            kept: classifier.kind,
            training_rows: samples.distinct.iter().map(|sample| sample.rows()).sum(),
            held_out_rows: confusion.values().flat_map(BTreeMap::values).sum(),
            baseline: commonest.map_or(0, |predictions| predictions.values().sum()),
            right,
            confusion,
        };
        Ok((classifier, validation))
    }
}

fn confusion(classifier: &Classifier, used: &[usize], held_out: &LabelCounts) -> Confusion {
    let mut confusion = Confusion::new();
    for (row, counts) in held_out {
        let likelihoods =
            classifier.predict(&used.iter().map(|&feature| row[feature]).collect_vec());
        let likeliest = likelihoods.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0);
        for (&truth, &count) in counts {
            let predictions = confusion.entry(truth).or_default();
            *predictions.entry(classifier.labels[likeliest]).or_default() += u64::from(count);
        }
    }
    confusion
}

fn rows_right(confusion: &Confusion) -> u64 {
    confusion.iter().filter_map(|(truth, predictions)| predictions.get(truth)).sum()
}
