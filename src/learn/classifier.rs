//! One interface to the four kinds of classifier.

use std::fmt;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::bayes::NaiveBayes;
use super::knn::Knn;
use super::samples::Samples;
use super::settings::TrainSettings;
use super::svm::Svm;
use super::tree::Tree;
use crate::util::observer::Task;

/// The kinds of classifier. Each displays as the command line names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelKind {
    /// A decision tree.
    Tree,
    /// Gaussian naive Bayes.
    NaiveBayes,
    /// k nearest neighbours.
    Knn,
    /// Support vector machines.
    Svm,
}

impl ModelKind {
    pub(crate) const ALL: [Self; 4] = [Self::Tree, Self::NaiveBayes, Self::Knn, Self::Svm];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.to_string() == name)
    }
}

impl fmt::Display for ModelKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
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
    pub kind: ModelKind,
    /// The names of the features that the classifier reads, in order.
    pub features: Vec<String>,
    /// The label of each class, in increasing order.
    pub labels: Vec<i32>,
    fitted: Fitted,
}

impl Classifier {
    pub(super) fn fit(
        kind: ModelKind,
        samples: &Samples,
        names: &[String],
        settings: &TrainSettings,
        task: &Task,
    ) -> Result<Self> {
        let fitted = match kind {
            // With nothing to tell rows apart, every kind can only give the labels' shares.
            _ if samples.used.is_empty() => Fitted::Tree(Tree::fit(samples, settings)?),
            ModelKind::Tree => Fitted::Tree(Tree::fit(samples, settings)?),
            ModelKind::NaiveBayes => Fitted::NaiveBayes(NaiveBayes::fit(samples, settings)?),
            ModelKind::Knn => Fitted::Knn(Knn::fit(samples, settings)),
            ModelKind::Svm => Fitted::Svm(Svm::fit(samples, settings, task)?),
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
    pub(super) fn is_valid(&self) -> bool {
        let (features, classes) = (self.features.len(), self.labels.len());
        let parts_fit = match &self.fitted {
            Fitted::Tree(tree) => tree.is_valid(features, classes),
            Fitted::NaiveBayes(bayes) => bayes.is_valid(features, classes),
            Fitted::Knn(knn) => knn.is_valid(features, classes),
            Fitted::Svm(svm) => svm.is_valid(features, classes),
        };
        parts_fit && self.labels.iter().tuple_windows().all(|(a, b)| a < b)
    }

    /// The branches with their features' names, if this is a tree. The text starts mid-line.
    pub fn print_tree(&self) -> Option<String> {
        let Fitted::Tree(tree) = &self.fitted else { return None };
        let mut text = String::new();
        tree.print(&self.features, &self.labels, 0, &mut text);
        Some(text)
    }
}
