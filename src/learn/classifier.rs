//! The four kinds of classifier behind one face.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::bayes::NaiveBayes;
use super::knn::Knn;
use super::samples::Samples;
use super::svm::Svm;
use super::tree::Tree;
use crate::util::error::SpecError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Tree,
    NaiveBayes,
    Knn,
    Svm,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tree, Self::NaiveBayes, Self::Knn, Self::Svm];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.to_string() == name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Criterion {
    Gini,
    Entropy,
}

/// The hyperparameters.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Hyperparameters")]
pub(crate) struct Settings {
    /// Picks the held-out games and the SVM's rows
    #[arg(long, value_name = "S", default_value_t = Self::DEFAULT.seed)]
    pub seed: u64,
    /// The share of games kept for measuring accuracy
    #[arg(long, value_name = "SHARE", default_value_t = Self::DEFAULT.holdout)]
    pub holdout: f64,
    /// tree: the most splits from the root to a leaf
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_depth)]
    pub max_depth: u8,
    /// tree: the fewest rows in a leaf
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.min_leaf)]
    pub min_leaf: u32,
    /// tree: how splits are judged
    #[arg(long, default_value = "gini")]
    pub criterion: Criterion,
    /// tree: the log-loss that each class in each leaf must save; 0 prunes nothing
    #[arg(long, value_name = "COST", default_value_t = Self::DEFAULT.pruning)]
    pub pruning: f64,
    /// naive-bayes: the share of a feature's variance that is added to each class's
    #[arg(long, value_name = "SHARE", default_value_t = Self::DEFAULT.smoothing)]
    pub smoothing: f64,
    /// knn: the rows that vote
    #[arg(short = 'k', long, value_name = "K", default_value_t = Self::DEFAULT.neighbours)]
    pub neighbours: u32,
    /// svm: the cost C of a row on the wrong side
    #[arg(long, value_name = "C", default_value_t = Self::DEFAULT.cost)]
    pub cost: f64,
    /// svm: the narrowness of the kernel [default: 1 / features]
    #[arg(long)]
    pub gamma: Option<f64>,
    /// svm: the rows that are sampled; memory grows with the square of this
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.svm_rows)]
    pub svm_rows: u32,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        seed: 0,
        holdout: 0.2,
        max_depth: 20,
        min_leaf: 1,
        criterion: Criterion::Gini,
        pruning: 2.0,
        // Games have few values and related features; sharper curves guess only the extremes.
        smoothing: 1.0,
        neighbours: 40,
        cost: 1.0,
        gamma: None,
        svm_rows: 1500,
    };

    pub fn check(&self) -> Result<(), SpecError> {
        SpecError::check_range("--holdout", self.holdout, 0.0..=0.9)?;
        // A deeper tree would pass serde_json's nesting limit, and not load again.
        SpecError::check_range("--max-depth", self.max_depth, 0..=50)?;
        SpecError::check_range("--min-leaf", self.min_leaf, 1..=1_000_000)?;
        SpecError::check_range("--pruning", self.pruning, 0.0..=1e6)?;
        SpecError::check_range("--smoothing", self.smoothing, 1e-8..=1e3)?;
        SpecError::check_range("--neighbours", self.neighbours, 1..=10_000)?;
        SpecError::check_range("--cost", self.cost, 1e-3..=1e3)?;
        SpecError::check_range("--gamma", self.gamma.unwrap_or(1.0), 1e-6..=1e3)?;
        SpecError::check_range("--svm-rows", self.svm_rows, 2..=8000)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Fitted {
    Tree(Tree),
    NaiveBayes(NaiveBayes),
    Knn(Knn),
    Svm(Svm),
}

/// Gives the likelihood of each label for one kind of decision.
#[derive(Serialize, Deserialize)]
pub(crate) struct Classifier {
    pub kind: Kind,
    /// The features that it reads, in order.
    pub features: Vec<String>,
    /// In increasing order.
    pub labels: Vec<i32>,
    fitted: Fitted,
}

impl Classifier {
    pub(super) fn fit(
        kind: Kind,
        samples: &Samples,
        names: &[String],
        settings: &Settings,
        on_class: &dyn Fn(),
    ) -> Result<Self> {
        let fitted = match kind {
            // With nothing to tell rows apart, every kind can only give the labels' shares.
            _ if samples.used.is_empty() => Fitted::Tree(Tree::fit(samples, settings)?),
            Kind::Tree => Fitted::Tree(Tree::fit(samples, settings)?),
            Kind::NaiveBayes => Fitted::NaiveBayes(NaiveBayes::fit(samples, settings)?),
            Kind::Knn => Fitted::Knn(Knn::fit(samples, settings)),
            Kind::Svm => Fitted::Svm(Svm::fit(samples, settings, on_class)?),
        };
        let features = samples.used.iter().map(|&feature| names[feature].clone()).collect();
        Ok(Self { kind, features, labels: samples.labels.clone(), fitted })
    }

    /// The likelihood of each label, given the values of [`features`](Self::features).
    pub fn predict(&self, row: &[i32]) -> Vec<f64> {
        match &self.fitted {
            Fitted::Tree(tree) => tree.predict(row, self.labels.len()),
            Fitted::NaiveBayes(bayes) => bayes.predict(row),
            Fitted::Knn(knn) => knn.predict(row, self.labels.len()),
            Fitted::Svm(svm) => svm.predict(row),
        }
    }

    /// Whether a loaded classifier's parts fit together, so that predicting cannot panic.
    pub(super) fn is_sound(&self) -> bool {
        let (features, classes) = (self.features.len(), self.labels.len());
        let sound = match &self.fitted {
            Fitted::Tree(tree) => tree.is_sound(features, classes),
            Fitted::NaiveBayes(bayes) => bayes.is_sound(features, classes),
            Fitted::Knn(knn) => knn.is_sound(features, classes),
            Fitted::Svm(svm) => svm.is_sound(features, classes),
        };
        sound && self.labels.iter().tuple_windows().all(|(a, b)| a < b)
    }

    /// The branches with their features' names, if this is a tree. The text starts mid-line.
    pub fn print_tree(&self) -> Option<String> {
        let Fitted::Tree(tree) = &self.fitted else { return None };
        let mut text = String::new();
        tree.print(&self.features, &self.labels, 0, &mut text);
        Some(text)
    }
}
