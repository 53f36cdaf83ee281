//! Finds the best values of a few numbers from noisy results, by CLOP: confident local
//! optimization (Coulom, 2011).
//!
//! A parabola is fitted to the results by logistic regression. Trials where it lies confidently
//! below the mean lose weight, and a new one is fitted to the rest, until no more can be ruled out.
//! New trials are drawn where weight remains, and the answer is the trials' weighted mean.

use libm::{exp, sqrt};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::core::rng::Rng;

/// The standard errors below the mean at which a trial keeps 1/e of its weight.
const LENIENCE: f64 = 3.0;
/// The pull of each coefficient towards 0.
const PRIOR: f64 = 0.01;
const MAX_FITS: usize = 50;
/// For each coordinate, in the walk that draws a trial.
const STEPS: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct Sample {
    /// Each coordinate is from -1 to 1.
    pub place: Vec<f64>,
    pub games: u64,
    /// The mean payoff.
    pub score: f64,
}

/// One regression, with the level that it is compared to.
struct Fit {
    coefficients: DVector<f64>,
    mean: f64,
    error: f64,
}

impl Fit {
    fn weight(&self, terms: &DVector<f64>) -> f64 {
        exp((self.coefficients.dot(terms) - self.mean) / (LENIENCE * self.error))
    }
}

/// Where the best values may still be.
pub(crate) struct Region {
    fits: Vec<Fit>,
    /// The best estimate of them.
    pub centre: Vec<f64>,
}

impl Region {
    pub fn new(dimensions: usize, samples: &[Sample]) -> Self {
        let rows: Vec<_> = samples.iter().map(|sample| terms(&sample.place)).collect();
        let constants = vec![DVector::from_element(1, 1.0); samples.len()];
        let mut weights = vec![1.0_f64; samples.len()];
        let mut fits = Vec::new();
        while !samples.is_empty() && fits.len() < MAX_FITS {
            let (coefficients, _) = regress(&rows, samples, &weights);
            let (mean, curvature) = regress(&constants, samples, &weights);
            let fit = Fit { coefficients, mean: mean[0], error: 1.0 / sqrt(curvature[(0, 0)]) };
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
        for axis in (0..place.len()).cycle().take(STEPS * place.len()) {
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

/// 1, the coordinates, and their products in pairs.
fn terms(place: &[f64]) -> DVector<f64> {
    let mut terms = vec![1.0];
    for (axis, &coordinate) in place.iter().enumerate() {
        terms.push(coordinate);
        terms.extend(place[..=axis].iter().map(|other| other * coordinate));
    }
    terms.into()
}

/// The coefficients of a weighted logistic regression, by Newton's method, and the curvature there.
fn regress(
    rows: &[DVector<f64>],
    samples: &[Sample],
    weights: &[f64],
) -> (DVector<f64>, DMatrix<f64>) {
    let size = rows[0].len();
    let mut coefficients = DVector::zeros(size);
    let mut curvature = DMatrix::zeros(size, size);
    for _ in 0..50 {
        let mut slope = -PRIOR * &coefficients;
        curvature = PRIOR * DMatrix::identity(size, size);
        for ((row, sample), weight) in rows.iter().zip(samples).zip(weights) {
            let expected = 1.0 / (1.0 + exp(-coefficients.dot(row)));
            let games = weight * sample.games as f64;
            slope.axpy(games * (sample.score - expected), row, 1.0);
            curvature.syger(games * expected * (1.0 - expected), row, row, 1.0);
        }
        let Some(factors) = curvature.clone().cholesky() else { break };
        let step = factors.solve(&slope);
        // A long step can overshoot to where the curve is flat.
        coefficients += &step / (step.norm() / 4.0).max(1.0);
        if step.norm() < 1e-4 {
            break;
        }
    }
    (coefficients, curvature)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The centre after 3,000 games that are won with this chance.
    fn search(dimensions: usize, seed: u64, chance: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        let mut rng = Rng::new(seed);
        let mut samples = Vec::new();
        for _ in 0..20 {
            let region = Region::new(dimensions, &samples);
            for _ in 0..15 {
                let place = region.draw(&mut rng);
                let wins = (0..10).filter(|_| rng.fraction() < chance(&place)).count();
                samples.push(Sample { place, games: 10, score: wins as f64 / 10.0 });
            }
        }
        Region::new(dimensions, &samples).centre
    }

    #[test]
    fn it_finds_a_lopsided_peak_and_one_at_the_edge_and_a_ridge() {
        let lopsided = |place: &[f64]| 0.7 - (place[0] - 0.5).max(0.2 * (0.5 - place[0]));
        let at_the_edge = |place: &[f64]| 0.5 + 0.45 * place[0];
        let ridge = |place: &[f64]| {
            0.8 * exp(-3.0 * (place[0] - place[1]).powi(2) - (place[0] + 0.4).powi(2))
        };
        for seed in 0..5 {
            assert!(lopsided(&search(1, seed, lopsided)) > 0.62);
            assert!(at_the_edge(&search(1, seed, at_the_edge)) > 0.88);
            assert!(ridge(&search(3, seed, ridge)) > 0.76);
        }
    }

    #[test]
    fn clean_sweeps_leave_it_within_the_range() {
        for chance in [0.0, 1.0] {
            assert!(search(2, 1, |_| chance).iter().all(|place| place.abs() < 1.0));
        }
    }
}
