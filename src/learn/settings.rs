//! The hyperparameters of training.

use serde::Deserialize;

use crate::util::error::SpecError;

/// How a decision tree judges a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[doc(alias = "impurity")]
pub enum Criterion {
    /// By Gini impurity.
    Gini,
    /// By information gain.
    Entropy,
}

/// The hyperparameters, named as the options of `tournoi train` are. Start from the default.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "hyperparameters")]
pub struct TrainSettings {
    /// The seed that picks the held-out games and the SVM's rows.
    pub seed: u64,
    /// The share of games kept for measuring accuracy.
    pub holdout: f64,
    /// The most splits from a tree's root to a leaf.
    pub max_depth: u8,
    /// The fewest rows in a tree's leaf.
    pub min_leaf: u32,
    /// How a tree's splits are judged.
    pub criterion: Criterion,
    /// The log-loss that each class in each leaf must save; 0 prunes nothing.
    #[doc(alias = "cost-complexity pruning")]
    pub pruning: f64,
    /// The share of a feature's variance that naive Bayes adds to each class's.
    pub smoothing: f64,
    /// The number of nearest rows that vote: the k of k nearest neighbours.
    #[doc(alias("k", "n_neighbors"))]
    pub neighbours: u32,
    /// The SVM's cost C of a row on the wrong side.
    #[doc(alias = "C")]
    pub cost: f64,
    /// The narrowness of the SVM's kernel; by default 1 / features.
    pub gamma: Option<f64>,
    /// The number of rows that the SVM samples. Memory grows with the square of this.
    pub svm_rows: u32,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl TrainSettings {
    pub(crate) const DEFAULT: Self = Self {
        seed: 0,
        holdout: 0.2,
        max_depth: 20,
        min_leaf: 1,
        criterion: Criterion::Gini,
        pruning: 2.0,
        // Games have few values and correlated features. With less smoothing, naive Bayes guesses
        // only the extremes.
        smoothing: 1.0,
        neighbours: 40,
        cost: 1.0,
        gamma: None,
        svm_rows: 1500,
    };

    pub(crate) fn check(&self) -> Result<(), SpecError> {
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
