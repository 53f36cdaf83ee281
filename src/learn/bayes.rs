//! Gaussian naive Bayes: within a class, each feature is taken as an independent normal variable.
//! The `linfa-bayes` crate does the fitting.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::izip;
use linfa::prelude::{Dataset, Fit};
use linfa_bayes::GaussianNb;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::samples::{Samples, are_valid_scales, matrix, scaled, softmax};
use super::settings::TrainSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NaiveBayes {
    /// Each feature's standard deviation. Features are divided by it, so that smoothing affects all
    /// alike.
    spreads: Vec<f64>,
    classes: Vec<Class>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Class {
    prior: f64,
    means: Vec<f64>,
    variances: Vec<f64>,
}

/// The fitted parameters, which linfa exposes only through serde.
#[derive(Deserialize)]
struct LinfaModel {
    class_info: BTreeMap<usize, LinfaClass>,
}

#[derive(Deserialize)]
struct LinfaClass {
    prior: f64,
    theta: Array1<f64>,
    sigma: Array1<f64>,
}

impl NaiveBayes {
    pub fn fit(samples: &Samples, settings: &TrainSettings) -> Result<Self> {
        let spreads = samples.standard_deviations();
        let (vectors, classes): (Vec<_>, Vec<_>) =
            samples.rows().map(|(sample, class)| (&samples.distinct[sample].0[..], class)).unzip();
        let data = Dataset::new(matrix(&vectors, &spreads), Array1::from(classes));
        let model = GaussianNb::params().var_smoothing(settings.smoothing).fit(&data)?;
        let fitted: LinfaModel = serde_json::from_value(serde_json::to_value(model)?)?;
        let class = |class: LinfaClass| Class {
            prior: class.prior,
            means: class.theta.to_vec(),
            variances: class.sigma.to_vec(),
        };
        Ok(Self { spreads, classes: fitted.class_info.into_values().map(class).collect() })
    }

    pub fn predict(&self, row: &[i32]) -> Vec<f64> {
        let row = scaled(row, &self.spreads);
        let deviance = |(value, mean, variance): (&f64, &f64, &f64)| {
            (value - mean).powi(2) / variance + libm::log(*variance)
        };
        softmax(self.classes.iter().map(|class| {
            libm::log(class.prior)
                - izip!(&row, &class.means, &class.variances).map(deviance).sum::<f64>() / 2.0
        }))
    }

    pub fn is_valid(&self, features: usize, classes: usize) -> bool {
        let fits = |class: &Class| {
            class.prior > 0.0
                && class.means.len() == features
                && are_valid_scales(&class.variances, features)
        };
        self.classes.len() == classes
            && are_valid_scales(&self.spreads, features)
            && self.classes.iter().all(fits)
    }
}
