//! Support vector machines with a Gaussian kernel, one for each class against the rest.

use anyhow::Result;
use itertools::{Itertools, izip};
use linfa::prelude::{Dataset, Fit};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::samples::{Samples, are_usable, matrix, softmax};
use super::settings::TrainSettings;
use crate::core::rng::Rng;
use crate::util::observer::Task;

/// The margin of a class that the sampled rows all have, or all lack.
const CERTAIN: f32 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    gamma: f64,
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

impl Svm {
    /// The kernel matrix is dense, so the fit uses a random sample of the rows.
    pub fn fit(samples: &Samples, settings: &TrainSettings, task: &Task) -> Result<Self> {
        let mut rows = samples.rows().collect_vec();
        Rng::new(settings.seed).shuffle(&mut rows);
        rows.truncate(settings.svm_rows as usize);
        let distinct = rows.iter().map(|&(sample, _)| sample).sorted().dedup().collect_vec();
        let (spreads, vector) =
            (samples.spreads(), |sample: usize| &samples.distinct[sample].0[..]);
        let gamma = settings.gamma.unwrap_or(1.0 / spreads.len() as f64);
        let records =
            matrix(&rows.iter().map(|&(sample, _)| vector(sample)).collect_vec(), &spreads);

        let machine = |class: usize| {
            task.advance(1)?;
            let targets: Array1<bool> = rows.iter().map(|row| row.1 == class).collect();
            let share =
                targets.iter().filter(|&&is_class| is_class).count() as f64 / rows.len() as f64;
            let mut weights = vec![0.0; distinct.len()];
            if share == 0.0 || share == 1.0 {
                return Ok(Machine {
                    bias: if share == 0.0 { -CERTAIN } else { CERTAIN },
                    weights,
                });
            }
            // Unweighted, a class that is nowhere a majority would be predicted nowhere.
            let fitted = linfa_svm::Svm::<f64, bool>::params()
                .pos_neg_weights(
                    settings.cost / (2.0 * share),
                    settings.cost / (2.0 * (1.0 - share)),
                )
                .gaussian_kernel(1.0 / gamma)
                .eps(1e-2)
                .fit(&Dataset::new(records.clone(), targets))?;
            for (&(sample, _), &alpha) in rows.iter().zip(&fitted.alpha) {
                weights[distinct.partition_point(|&other| other < sample)] += alpha as f32;
            }
            anyhow::Ok(Machine { bias: -fitted.rho as f32, weights })
        };
        let machines = (0..samples.labels.len()).map(machine).try_collect()?;
        Ok(Self {
            gamma,
            vectors: distinct.iter().map(|&sample| vector(sample).to_vec()).collect(),
            spreads,
            machines,
        })
    }

    pub fn predict(&self, row: &[i32]) -> Vec<f64> {
        let kernel = |vector: &Vec<i32>| {
            let gaps = izip!(vector, row, &self.spreads)
                .map(|(&a, &b, spread)| (f64::from(a) - f64::from(b)) / spread);
            libm::exp(-self.gamma * gaps.map(|gap| gap * gap).sum::<f64>())
        };
        let kernels = self.vectors.iter().map(kernel).collect_vec();
        softmax(self.machines.iter().map(|machine| {
            let terms = machine
                .weights
                .iter()
                .zip(&kernels)
                .map(|(&weight, kernel)| f64::from(weight) * kernel);
            f64::from(machine.bias) + terms.sum::<f64>()
        }))
    }

    pub fn is_sound(&self, features: usize, classes: usize) -> bool {
        are_usable(&self.spreads, features)
            && self.gamma > 0.0
            && self.machines.len() == classes
            && self.vectors.iter().all(|vector| vector.len() == features)
            && self.machines.iter().all(|machine| machine.weights.len() == self.vectors.len())
    }
}
