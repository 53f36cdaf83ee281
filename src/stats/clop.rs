//! Finds the best values of a few numbers from noisy results, by CLOP (Coulom, 2011, "CLOP:
//! Confident Local Optimization for Noisy Black-Box Parameter Tuning").
//!
//! A quadratic function is fitted to the results by logistic regression. Trials where it lies
//! confidently below the mean lose weight, and a new one is fitted to the rest, until no more can
//! be ruled out. New trials are drawn where weight remains, and the answer is the trials' weighted
//! mean.

use itertools::Itertools;
use libm::{exp, sqrt};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::core::rng::Rng;

/// A trial that is this many standard errors below the mean keeps 1/e of its weight. The paper
/// calls this H.
const CONFIDENCE: f64 = 3.0;
/// The precision (1 / variance) of the Gaussian prior that pulls each coefficient towards 0.
const PRIOR_PRECISION: f64 = 0.01;
const MAX_FITS: usize = 50;
/// The steps for each coordinate in the Metropolis walk that draws a trial.
const METROPOLIS_STEPS: usize = 100;

/// The result of one trial.
#[derive(Serialize, Deserialize)]
pub(crate) struct TrialResult {
    /// The values that were tried. Each coordinate is scaled to run from -1 to 1.
    pub place: Vec<f64>,
    pub games: u64,
    /// The mean normalised payoff.
    pub score: f64,
}

/// CLOP expects the noise of wins and losses, and would learn little from scores that use a small
/// part of their range. This spreads the scores from 0 to 1, and counts each trial as the number of
/// wins and losses that would vary as much.
pub(crate) fn stretched(trials: &[TrialResult]) -> Vec<TrialResult> {
    let bounds = trials.iter().map(|trial| trial.score).minmax().into_option();
    let Some((least, most)) = bounds.filter(|(least, most)| least < most) else {
        return Vec::new();
    };
    let scores = || trials.iter().map(|trial| (trial.score - least) / (most - least));
    let mean = scores().sum::<f64>() / trials.len() as f64;
    let variance = scores().map(|score| (score - mean).powi(2)).sum::<f64>() / trials.len() as f64;
    let games = (mean * (1.0 - mean) / variance).round() as u64;
    let stretch = |(trial, score): (&TrialResult, f64)| TrialResult {
        place: trial.place.clone(),
        games,
        score,
    };
    trials.iter().zip(scores()).map(stretch).collect()
}

/// One regression, with the weighted mean that it is compared to. Both are in log-odds.
struct QuadraticFit {
    coefficients: DVector<f64>,
    mean: f64,
    error: f64,
}

impl QuadraticFit {
    fn weight(&self, terms: &DVector<f64>) -> f64 {
        exp((self.coefficients.dot(terms) - self.mean) / (CONFIDENCE * self.error))
    }
}

/// The part of the search space where the best values may still be.
pub(crate) struct ClopRegion {
    fits: Vec<QuadraticFit>,
    /// The estimate of the best values: the weighted mean of the trials.
    pub centre: Vec<f64>,
}

impl ClopRegion {
    pub fn new(dimensions: usize, samples: &[TrialResult]) -> Self {
        let rows: Vec<_> = samples.iter().map(|sample| terms(&sample.place)).collect();
        let constants = vec![DVector::from_element(1, 1.0); samples.len()];
        let mut weights = vec![1.0_f64; samples.len()];
        let mut fits = Vec::new();
        while !samples.is_empty() && fits.len() < MAX_FITS {
            let (coefficients, _) = logistic_regression(&rows, samples, &weights);
            let (mean, information) = logistic_regression(&constants, samples, &weights);
            let fit = QuadraticFit {
                coefficients,
                mean: mean[0],
                error: 1.0 / sqrt(information[(0, 0)]),
            };
            let lower: Vec<_> =
                weights.iter().zip(&rows).map(|(old, row)| old.min(fit.weight(row))).collect();
            if lower.iter().sum::<f64>() > 0.99 * weights.iter().sum::<f64>() {
                break;
            }
            weights = lower;
            fits.push(fit);
        }
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mean = |axis: usize| {
            samples
                .iter()
                .zip(&weights)
                .map(|(sample, weight)| weight * sample.place[axis])
                .sum::<f64>()
                / total
        };
        Self { fits, centre: (0..dimensions).map(mean).collect() }
    }

    /// A place drawn in proportion to its weight, by a Metropolis walk from the centre.
    pub fn draw(&self, rng: &mut Rng) -> Vec<f64> {
        let mut place = self.centre.clone();
        let mut weight = self.weight(&place);
        for axis in (0..place.len()).cycle().take(METROPOLIS_STEPS * place.len()) {
            let mut proposal = place.clone();
            proposal[axis] = 2.0 * rng.fraction() - 1.0;
            let proposed = self.weight(&proposal);
            if rng.fraction() * weight < proposed {
                place = proposal;
                weight = proposed;
            }
        }
        place
    }

    fn weight(&self, place: &[f64]) -> f64 {
        let terms = terms(place);
        self.fits.iter().map(|fit| fit.weight(&terms)).fold(1.0, f64::min)
    }
}

/// The inputs of the regression: 1, the coordinates, and their products in pairs.
fn terms(place: &[f64]) -> DVector<f64> {
    let mut terms = vec![1.0];
    for (axis, &coordinate) in place.iter().enumerate() {
        terms.push(coordinate);
        terms.extend(place[..=axis].iter().map(|other| other * coordinate));
    }
    terms.into()
}

/// Fits a weighted logistic regression by Newton's method. Returns the coefficients, and the
/// information matrix (the negative Hessian of the log-posterior) there.
fn logistic_regression(
    rows: &[DVector<f64>],
    samples: &[TrialResult],
    weights: &[f64],
) -> (DVector<f64>, DMatrix<f64>) {
    let size = rows[0].len();
    let mut coefficients = DVector::zeros(size);
    let mut information = DMatrix::zeros(size, size);
    for _ in 0..50 {
        let mut gradient = -PRIOR_PRECISION * &coefficients;
        information = PRIOR_PRECISION * DMatrix::identity(size, size);
        for ((row, sample), weight) in rows.iter().zip(samples).zip(weights) {
            let expected = 1.0 / (1.0 + exp(-coefficients.dot(row)));
            let games = weight * sample.games as f64;
            gradient.axpy(games * (sample.score - expected), row, 1.0);
            information.syger(games * expected * (1.0 - expected), row, row, 1.0);
        }
        let Some(factors) = information.clone().cholesky() else { break };
        let step = factors.solve(&gradient);
        // A long step can overshoot to where the curve is flat.
        coefficients += &step / (step.norm() / 4.0).max(1.0);
        if step.norm() < 1e-4 {
            break;
        }
    }
    (coefficients, information)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The centre after 3,000 games that are won with this chance.
    fn search(dimensions: usize, seed: u64, chance: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        let mut rng = Rng::new(seed);
        let mut samples = Vec::new();
        for _ in 0..20 {
            let region = ClopRegion::new(dimensions, &samples);
            for _ in 0..15 {
                let place = region.draw(&mut rng);
                let wins = (0..10).filter(|_| rng.fraction() < chance(&place)).count();
                samples.push(TrialResult { place, games: 10, score: wins as f64 / 10.0 });
            }
        }
        ClopRegion::new(dimensions, &samples).centre
    }

    #[test]
    fn it_finds_an_asymmetric_peak_and_one_at_the_edge_and_a_ridge() {
        let asymmetric = |place: &[f64]| 0.7 - (place[0] - 0.5).max(0.2 * (0.5 - place[0]));
        let at_the_edge = |place: &[f64]| 0.5 + 0.45 * place[0];
        let ridge = |place: &[f64]| {
            0.8 * exp(-3.0 * (place[0] - place[1]).powi(2) - (place[0] + 0.4).powi(2))
        };
        for seed in 0..5 {
            assert!(asymmetric(&search(1, seed, asymmetric)) > 0.62);
            assert!(at_the_edge(&search(1, seed, at_the_edge)) > 0.88);
            assert!(ridge(&search(3, seed, ridge)) > 0.76);
        }
    }

    #[test]
    fn all_wins_or_all_losses_leave_the_centre_within_the_range() {
        for chance in [0.0, 1.0] {
            assert!(search(2, 1, |_| chance).iter().all(|place| place.abs() < 1.0));
        }
    }
}
