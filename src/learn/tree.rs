//! Decision trees in the style of CART (Breiman, Friedman, Olshen and Stone, 1984): binary splits
//! by Gini impurity or entropy, then cost-complexity pruning, here with log-loss as the cost.
//!
//! linfa-trees searches for each split, but is asked for one two-class split at a time. Left to
//! grow a whole tree, it misses splits between tied values below the root, and with more than two
//! classes it sums impurities in hash order, so that two fits differ.

use std::fmt::Write;

use anyhow::Result;
use itertools::Itertools;
use linfa::prelude::{Dataset, Fit};
use linfa_trees::{DecisionTree, SplitQuality};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::samples::{Sample, Samples, class_counts, matrix, shares};
use super::settings::{Criterion, TrainSettings};

/// The most ways that are tried of dividing a node's classes into two groups.
const MAX_CLASS_DIVISIONS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tree {
    /// The training rows of each class that end here.
    Leaf(Vec<(usize, u32)>),
    /// A feature, a threshold, and the trees for values up to it and above it.
    Split(usize, i32, Box<Tree>, Box<Tree>),
}

impl Tree {
    pub fn fit(samples: &Samples, settings: &TrainSettings) -> Result<Self> {
        Ok(grow(&samples.distinct.iter().collect_vec(), settings, 0)?.0)
    }

    pub fn predict(&self, row: &[i32], classes: usize) -> Vec<f64> {
        match self {
            Self::Leaf(counts) => shares(counts, classes),
            Self::Split(feature, limit, low, high) => {
                if row[*feature] <= *limit { low } else { high }.predict(row, classes)
            }
        }
    }

    pub fn is_valid(&self, features: usize, classes: usize) -> bool {
        match self {
            Self::Leaf(counts) => counts.iter().all(|&(class, _)| class < classes),
            Self::Split(feature, _, low, high) => {
                *feature < features
                    && low.is_valid(features, classes)
                    && high.is_valid(features, classes)
            }
        }
    }

    /// Appends the tree to `text`, a line for each branch.
    pub fn print(&self, names: &[String], labels: &[i32], depth: usize, text: &mut String) {
        match self {
            Self::Leaf(counts) => {
                let shares = shares(counts, labels.len());
                let likeliest =
                    counts.iter().sorted_by_key(|&&(_, count)| std::cmp::Reverse(count)).take(3);
                let shown = likeliest.map(|&(class, _)| {
                    format!("{} ({:.0}%)", labels[class], 100.0 * shares[class])
                });
                let _ = write!(text, " {} of {} rows", shown.format(", "), rows(counts));
            }
            Self::Split(feature, limit, low, high) => {
                for (sign, branch) in [("<=", low), (">", high)] {
                    let _ =
                        write!(text, "\n{}{} {sign} {limit}:", "│ ".repeat(depth), names[*feature]);
                    branch.print(names, labels, depth + 1, text);
                }
            }
        }
    }
}

fn rows(counts: &[(usize, u32)]) -> f64 {
    counts.iter().map(|&(_, count)| f64::from(count)).sum()
}

/// A node's impurity, times its rows.
fn impurity(counts: &[(usize, u32)], criterion: Criterion) -> f64 {
    let total = rows(counts);
    let term = |count: f64| match criterion {
        Criterion::Gini => count * (1.0 - count / total),
        Criterion::Entropy => -count * libm::log(count / total),
    };
    counts.iter().map(|&(_, count)| term(count.into())).sum()
}

/// The best tree for `samples`, and its cost: its log-loss, plus a penalty for each class in each
/// leaf. A branch that only fits noise saves less than its penalty, and is pruned.
fn grow(samples: &[&Sample], settings: &TrainSettings, depth: u8) -> Result<(Tree, f64)> {
    let counts = class_counts(samples.iter().copied());
    let leaf_cost = impurity(&counts, Criterion::Entropy) + settings.pruning * counts.len() as f64;
    if depth < settings.max_depth
        && samples.len() > 1
        && let Some((feature, limit)) = best_split(samples, &counts, settings)?
    {
        let (low, high): (Vec<_>, Vec<_>) =
            samples.iter().partition(|sample| sample.0[feature] <= limit);
        let ((low, low_cost), (high, high_cost)) =
            (grow(&low, settings, depth + 1)?, grow(&high, settings, depth + 1)?);
        if low_cost + high_cost < leaf_cost {
            return Ok((
                Tree::Split(feature, limit, Box::new(low), Box::new(high)),
                low_cost + high_cost,
            ));
        }
    }
    Ok((Tree::Leaf(counts), leaf_cost))
}

/// Divides the classes into low and high at several points, and keeps the split that does best on
/// all classes.
fn best_split(
    samples: &[&Sample],
    counts: &[(usize, u32)],
    settings: &TrainSettings,
) -> Result<Option<(usize, i32)>> {
    let divisions = (counts.len() - 1).min(MAX_CLASS_DIVISIONS);
    let mut splits = Vec::new();
    for division in 1..=divisions {
        let (first_high, _) = counts[division * counts.len() / (divisions + 1)];
        splits.extend(two_class_split(samples, first_high, settings)?);
    }
    let remaining = |&(feature, limit): &(usize, i32)| {
        let side = |low| {
            class_counts(
                samples.iter().copied().filter(|sample| (sample.0[feature] <= limit) == low),
            )
        };
        impurity(&side(true), settings.criterion) + impurity(&side(false), settings.criterion)
    };
    let scored = splits.into_iter().unique().map(|split| (remaining(&split), split));
    Ok(scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split)| split))
}

fn two_class_split(
    samples: &[&Sample],
    first_high: usize,
    settings: &TrainSettings,
) -> Result<Option<(usize, i32)>> {
    let weighted = samples.iter().cartesian_product([false, true]).filter_map(|(sample, high)| {
        let counts = sample.1.iter().filter(|&&(class, _)| (class >= first_high) == high);
        let weight: u32 = counts.map(|&(_, count)| count).sum();
        (weight > 0).then_some((&sample.0[..], high, weight as f32))
    });
    let (vectors, targets, weights): (Vec<_>, Vec<_>, Vec<_>) = weighted.multiunzip();
    let records = matrix(&vectors, &vec![1.0; vectors[0].len()]);
    let stump = DecisionTree::params()
        .max_depth(Some(1))
        .min_weight_leaf(settings.min_leaf as f32)
        .min_impurity_decrease(1e-6)
        .split_quality(match settings.criterion {
            Criterion::Gini => SplitQuality::Gini,
            Criterion::Entropy => SplitQuality::Entropy,
        })
        .fit(&Dataset::new(records, Array1::from(targets)).with_weights(weights.into()))?;
    // The root keeps its split even when linfa prunes it for having one majority on both sides.
    let (feature, threshold, gain) = stump.root_node().split();
    Ok((gain > 0.0).then_some((feature, threshold.floor() as i32)))
}
