//! Soft-margin support vector machines (Cortes and Vapnik, 1995) with a Gaussian (RBF) kernel, one
//! for each class against the rest.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::{Itertools, izip};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::samples::{Samples, are_valid_scales, softmax};
use super::settings::TrainSettings;
use super::smo::{self, SvmExample};
use crate::core::rng::Rng;
use crate::util::observer::Task;

/// The margin of a class that the sampled rows all have, or all lack.
const CERTAIN_MARGIN: f32 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    gamma: f64,
    /// Each feature's standard deviation.
    spreads: Vec<f64>,
    /// The distinct support vectors, which all machines share.
    vectors: Vec<Vec<i32>>,
    machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Machine {
    bias: f32,
    weights: Vec<f32>,
}

impl Machine {
    /// `rows` counts the rows of each vector and class.
    fn fit(
        class: usize,
        rows: &BTreeMap<(usize, usize), u32>,
        kernel: &Array2<f32>,
        cost: f64,
    ) -> Self {
        let mut sides: BTreeMap<_, f64> = BTreeMap::new();
        let mut totals = [0.0; 2];
        for (&(vector, label), &count) in rows {
            *sides.entry((vector, label == class)).or_default() += f64::from(count);
            totals[usize::from(label == class)] += f64::from(count);
        }
        let mut weights = vec![0.0; kernel.nrows()];
        let [negatives, positives] = totals;
        if positives == 0.0 || negatives == 0.0 {
            return Self {
                bias: if positives == 0.0 { -CERTAIN_MARGIN } else { CERTAIN_MARGIN },
                weights,
            };
        }
        // Without class weights, a class that is nowhere a majority would never be predicted.
        let example = |((vector, is_positive), count): ((usize, bool), f64)| {
            let share = totals[usize::from(is_positive)] / (positives + negatives);
            SvmExample::new(vector, is_positive, count * cost / (2.0 * share))
        };
        let mut examples = sides.into_iter().map(example).collect_vec();
        let bias = smo::fit(&mut examples, kernel) as f32;
        for example in examples {
            weights[example.vector] += example.weight as f32;
        }
        Self { bias, weights }
    }
}

impl Svm {
    /// The kernel matrix is dense, so the fit uses a random sample of the rows.
    pub fn fit(samples: &Samples, settings: &TrainSettings, task: &Task) -> Result<Self> {
        let mut rows = samples.rows().collect_vec();
        Rng::new(settings.seed).shuffle(&mut rows);
        rows.truncate(settings.svm_rows as usize);
        let distinct = rows.iter().map(|&(sample, _)| sample).sorted().dedup().collect_vec();
        let mut counts = BTreeMap::new();
        for (sample, class) in rows {
            *counts
                .entry((distinct.partition_point(|&other| other < sample), class))
                .or_default() += 1;
        }
        let spreads = samples.standard_deviations();
        let mut svm = Self {
            gamma: settings.gamma.unwrap_or(1.0 / spreads.len().max(1) as f64),
            spreads,
            vectors: distinct.iter().map(|&sample| samples.distinct[sample].0.clone()).collect(),
            machines: Vec::new(),
        };
        let between = |(a, b): (usize, usize)| svm.kernel(&svm.vectors[a], &svm.vectors[b]) as f32;
        let kernel = Array2::from_shape_fn((distinct.len(), distinct.len()), between);
        for class in 0..samples.labels.len() {
            task.advance(1)?;
            svm.machines.push(Machine::fit(class, &counts, &kernel, settings.cost));
        }
        Ok(svm)
    }

    /// The Gaussian kernel. It uses `libm`, because the platform's own `exp` differs between
    /// processors.
    fn kernel(&self, a: &[i32], b: &[i32]) -> f64 {
        let gaps = izip!(a, b, &self.spreads)
            .map(|(&a, &b, spread)| (f64::from(a) - f64::from(b)) / spread);
        libm::exp(-self.gamma * gaps.map(|gap| gap * gap).sum::<f64>())
    }

    pub fn predict(&self, row: &[i32]) -> Vec<f64> {
        let kernels = self.vectors.iter().map(|vector| self.kernel(vector, row)).collect_vec();
        softmax(self.machines.iter().map(|machine| {
            let terms = machine
                .weights
                .iter()
                .zip(&kernels)
                .map(|(&weight, kernel)| f64::from(weight) * kernel);
            f64::from(machine.bias) + terms.sum::<f64>()
        }))
    }

    pub fn is_valid(&self, features: usize, classes: usize) -> bool {
        are_valid_scales(&self.spreads, features)
            && self.gamma > 0.0
            && self.machines.len() == classes
            && self.vectors.iter().all(|vector| vector.len() == features)
            && self.machines.iter().all(|machine| machine.weights.len() == self.vectors.len())
    }
}
