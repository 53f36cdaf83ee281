//! Training rows, with repeated rows counted instead of stored. Games give few distinct rows, so
//! most fits cost little however long the file is.

use std::collections::BTreeMap;

use itertools::Itertools;
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

/// How often each label came with each vector of features.
pub type LabelCounts = BTreeMap<Vec<i32>, BTreeMap<i32, u32>>;

/// A distinct vector, and how many rows of each class have it. Classes with none are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample(pub Vec<i32>, pub Vec<(usize, u32)>);

impl Sample {
    pub fn rows(&self) -> u64 {
        self.1.iter().map(|&(_, count)| u64::from(count)).sum()
    }
}

pub struct Samples {
    /// The features that vary, as indices into a whole row. Samples hold only these.
    pub used: Vec<usize>,
    /// The label of each class, in order.
    pub labels: Vec<i32>,
    pub distinct: Vec<Sample>,
}

impl Samples {
    /// `names` fixes the order of the features, so that ties break alike wherever rows came from.
    pub fn new(counted: &LabelCounts, names: &[String]) -> Self {
        let varies = |&feature: &usize| !counted.keys().map(|row| row[feature]).all_equal();
        let used =
            (0..names.len()).filter(varies).sorted_by_key(|&feature| &names[feature]).collect_vec();
        let labels =
            counted.values().flat_map(BTreeMap::keys).copied().sorted().dedup().collect_vec();
        let sample = |(row, counts): (&Vec<i32>, &BTreeMap<i32, u32>)| {
            let class = |label: &i32| labels.partition_point(|other| other < label);
            let counts = counts.iter().map(|(label, &count)| (class(label), count));
            Sample(used.iter().map(|&feature| row[feature]).collect(), counts.collect())
        };
        let distinct = counted.iter().map(sample).sorted_by(|a, b| a.0.cmp(&b.0)).collect();
        Self { used, labels, distinct }
    }

    /// For each row, the index of its sample and its class.
    pub fn rows(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.distinct.iter().enumerate().flat_map(|(index, sample)| {
            sample.1.iter().flat_map(move |&(class, count)| {
                std::iter::repeat_n((index, class), count as usize)
            })
        })
    }

    /// Each feature's standard deviation, by which distances are scaled.
    pub fn standard_deviations(&self) -> Vec<f64> {
        let rows: f64 = self.distinct.iter().map(|sample| sample.rows() as f64).sum();
        let mean = |value: &dyn Fn(&Sample) -> f64| {
            self.distinct.iter().map(|sample| value(sample) * sample.rows() as f64).sum::<f64>()
                / rows
        };
        let deviation = |feature: usize| {
            let centre = mean(&|sample| sample.0[feature].into());
            mean(&|sample| (f64::from(sample.0[feature]) - centre).powi(2)).sqrt()
        };
        (0..self.used.len()).map(deviation).collect()
    }
}

/// The number of rows of each class among `samples`.
pub fn class_counts<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Vec<(usize, u32)> {
    let mut counts = BTreeMap::<usize, u32>::new();
    for &(class, count) in samples.into_iter().flat_map(|sample| &sample.1) {
        let total = counts.entry(class).or_default();
        *total = total.saturating_add(count);
    }
    counts.into_iter().collect()
}

/// Each class's share of `counts`.
pub fn shares(counts: &[(usize, u32)], classes: usize) -> Vec<f64> {
    let total: f64 = counts.iter().map(|&(_, count)| f64::from(count)).sum();
    let mut shares = vec![0.0; classes];
    counts.iter().for_each(|&(class, count)| shares[class] = f64::from(count) / total.max(1.0));
    shares
}

/// Probabilities in proportion to the exponentials of `scores`.
pub fn softmax(scores: impl Iterator<Item = f64>) -> Vec<f64> {
    let scores = scores.collect_vec();
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    let sum: f64 = scores.iter().map(|score| libm::exp(score - top)).sum();
    scores.iter().map(|score| libm::exp(score - top) / sum).collect()
}

pub fn scaled(row: &[i32], scales: &[f64]) -> Array1<f64> {
    row.iter().zip(scales).map(|(&value, scale)| f64::from(value) / scale).collect()
}

/// `rows` as linfa takes them, each feature divided by its standard deviation.
pub fn matrix(rows: &[&[i32]], scales: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), scales.len()), |(row, feature)| {
        f64::from(rows[row][feature]) / scales[feature]
    })
}

/// Whether a file has one scale for each feature, and all are safe to divide by.
pub fn are_valid_scales(scales: &[f64], features: usize) -> bool {
    scales.len() == features && scales.iter().all(|scale| (1e-9..1e20).contains(scale))
}
