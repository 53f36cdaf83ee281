//! Fits one support vector machine, by sequential minimal optimization (SMO; Platt, 1998).
//!
//! Each step moves weight between two examples. They are chosen by the second-order working set
//! selection of Fan, Chen and Lin (2005). Only plain arithmetic is used, so every processor finds
//! the same weights.

use std::ops::RangeInclusive;

use ndarray::Array2;

/// The fit is done when no two examples disagree about the bias by more than this.
const TOLERANCE: f64 = 1e-2;
const MAX_STEPS: usize = 1_000_000;
/// Two examples with the same vector would otherwise give an infinite step.
const MIN_CURVATURE: f64 = 1e-12;

/// All rows that have the same vector and are on the same side, positive or negative.
pub struct SvmExample {
    pub vector: usize,
    /// The dual variable times the side's sign: alpha * y in the textbooks.
    pub weight: f64,
    limits: RangeInclusive<f64>,
    /// The bias that would put this example exactly on its margin.
    ideal_bias: f64,
}

impl SvmExample {
    /// `cost` is the SVM's C, summed over the example's rows.
    pub fn new(vector: usize, is_positive: bool, cost: f64) -> Self {
        if is_positive {
            Self { vector, weight: 0.0, limits: 0.0..=cost, ideal_bias: 1.0 }
        } else {
            Self { vector, weight: 0.0, limits: -cost..=0.0, ideal_bias: -1.0 }
        }
    }

    fn room_above(&self) -> f64 {
        self.limits.end() - self.weight
    }

    fn room_below(&self) -> f64 {
        self.weight - self.limits.start()
    }

    fn shift(&mut self, step: f64) {
        self.weight = (self.weight + step).clamp(*self.limits.start(), *self.limits.end());
    }
}

/// Sets the weights, and returns the bias. `kernel` is between vectors, with 1 on its diagonal.
pub fn fit(examples: &mut [SvmExample], kernel: &Array2<f32>) -> f64 {
    for _ in 0..MAX_STEPS {
        let Some((rising, falling)) = select_working_set(examples, kernel) else { break };
        let [up, down] = [&examples[rising], &examples[falling]];
        let ideal = (up.ideal_bias - down.ideal_bias) / curvature(up, down, kernel);
        let step = ideal.min(up.room_above()).min(down.room_below());
        let [kernel_up, kernel_down] = [kernel.row(up.vector), kernel.row(down.vector)];
        examples[rising].shift(step);
        examples[falling].shift(-step);
        for example in &mut *examples {
            example.ideal_bias -= step
                * (f64::from(kernel_up[example.vector]) - f64::from(kernel_down[example.vector]));
        }
    }
    let ideal_biases = |has_room: fn(&SvmExample) -> f64| {
        examples
            .iter()
            .filter(move |example| has_room(example) > 0.0)
            .map(|example| example.ideal_bias)
    };
    let lowest = ideal_biases(SvmExample::room_above).fold(f64::MIN, f64::max);
    let highest = ideal_biases(SvmExample::room_below).fold(f64::MAX, f64::min);
    f64::midpoint(lowest, highest)
}

/// The working set: the example whose weight should rise and the one whose weight should fall.
/// There is none once the fit has converged.
fn select_working_set(examples: &[SvmExample], kernel: &Array2<f32>) -> Option<(usize, usize)> {
    let may_rise = examples.iter().enumerate().filter(|(_, example)| example.room_above() > 0.0);
    let (rising, up) = may_rise.max_by(|(_, a), (_, b)| a.ideal_bias.total_cmp(&b.ideal_bias))?;
    let mut falling = None;
    let mut best_gain = 0.0;
    for (index, down) in examples.iter().enumerate() {
        let gap = up.ideal_bias - down.ideal_bias;
        if down.room_below() > 0.0 && gap > TOLERANCE {
            let gain = gap * gap / curvature(up, down, kernel);
            if gain > best_gain {
                best_gain = gain;
                falling = Some(index);
            }
        }
    }
    Some((rising, falling?))
}

fn curvature(a: &SvmExample, b: &SvmExample, kernel: &Array2<f32>) -> f64 {
    (2.0 - 2.0 * f64::from(kernel[(a.vector, b.vector)])).max(MIN_CURVATURE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::rng::Rng;

    /// The problem is convex, so the Karush-Kuhn-Tucker conditions hold at its optimum and nowhere
    /// else.
    #[test]
    fn the_fit_meets_the_kkt_conditions() {
        let mut rng = Rng::new(1);
        let kernel = Array2::from_shape_fn((40, 40), |(a, b)| {
            libm::exp(-(a.abs_diff(b).pow(2) as f64) / 20.0) as f32
        });
        for cost in [0.01, 1.0, 100.0] {
            let sides: Vec<_> =
                (0..60).map(|row| (row % 40 / 10 % 2 == 0) ^ (rng.below(8) == 0)).collect();
            let mut examples: Vec<_> =
                (0..60).map(|row| SvmExample::new(row % 40, sides[row], cost)).collect();
            let bias = fit(&mut examples, &kernel);
            assert!(examples.iter().map(|example| example.weight).sum::<f64>().abs() < 1e-9);
            for (example, is_positive) in examples.iter().zip(sides) {
                let term = |other: &SvmExample| {
                    other.weight * f64::from(kernel[(other.vector, example.vector)])
                };
                let output = bias + examples.iter().map(term).sum::<f64>();
                let margin = if is_positive { output } else { -output };
                assert!(
                    example.weight.abs() == cost || margin > 1.0 - TOLERANCE,
                    "{cost}: {margin}"
                );
                assert!(example.weight == 0.0 || margin < 1.0 + TOLERANCE, "{cost}: {margin}");
            }
        }
    }
}
