//! Fits one support vector machine, by sequential minimal optimization.
//!
//! Each step moves weight between the two examples that gain most from it, as chosen by Fan, Chen
//! and Lin (2005). Only plain arithmetic is used, so every processor finds the same weights.

use std::ops::RangeInclusive;

use ndarray::Array2;

/// The fit is done when no two examples disagree about the bias by more than this.
const TOLERANCE: f64 = 1e-2;
const MAX_STEPS: usize = 1_000_000;
/// Two examples with one vector would otherwise give an endless step.
const MIN_CURVATURE: f64 = 1e-12;

/// All rows that have one vector and are on one side.
pub struct Example {
    pub vector: usize,
    pub weight: f64,
    limits: RangeInclusive<f64>,
    /// The bias that would put it exactly on its margin.
    wish: f64,
}

impl Example {
    /// `cost` is that of all its rows together.
    pub fn new(vector: usize, is_inside: bool, cost: f64) -> Self {
        if is_inside {
            Self { vector, weight: 0.0, limits: 0.0..=cost, wish: 1.0 }
        } else {
            Self { vector, weight: 0.0, limits: -cost..=0.0, wish: -1.0 }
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
pub fn fit(examples: &mut [Example], kernel: &Array2<f32>) -> f64 {
    for _ in 0..MAX_STEPS {
        let Some((rising, falling)) = choose_pair(examples, kernel) else { break };
        let [up, down] = [&examples[rising], &examples[falling]];
        let ideal = (up.wish - down.wish) / curvature(up, down, kernel);
        let step = ideal.min(up.room_above()).min(down.room_below());
        let [near_up, near_down] = [kernel.row(up.vector), kernel.row(down.vector)];
        examples[rising].shift(step);
        examples[falling].shift(-step);
        for example in &mut *examples {
            example.wish -=
                step * (f64::from(near_up[example.vector]) - f64::from(near_down[example.vector]));
        }
    }
    let wishes = |has_room: fn(&Example) -> f64| {
        examples.iter().filter(move |example| has_room(example) > 0.0).map(|example| example.wish)
    };
    let lowest = wishes(Example::room_above).fold(f64::MIN, f64::max);
    let highest = wishes(Example::room_below).fold(f64::MAX, f64::min);
    f64::midpoint(lowest, highest)
}

/// The example whose weight should rise and the one whose weight should fall, unless all is well.
fn choose_pair(examples: &[Example], kernel: &Array2<f32>) -> Option<(usize, usize)> {
    let may_rise = examples.iter().enumerate().filter(|(_, example)| example.room_above() > 0.0);
    let (rising, up) = may_rise.max_by(|(_, a), (_, b)| a.wish.total_cmp(&b.wish))?;
    let mut falling = None;
    let mut best_gain = 0.0;
    for (index, down) in examples.iter().enumerate() {
        let gap = up.wish - down.wish;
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

fn curvature(a: &Example, b: &Example, kernel: &Array2<f32>) -> f64 {
    (2.0 - 2.0 * f64::from(kernel[(a.vector, b.vector)])).max(MIN_CURVATURE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::rng::Rng;

    /// The problem is convex, so these conditions hold at its optimum and nowhere else.
    #[test]
    fn the_fit_meets_the_conditions_of_an_optimum() {
        let mut rng = Rng::new(1);
        let kernel = Array2::from_shape_fn((40, 40), |(a, b)| {
            libm::exp(-(a.abs_diff(b).pow(2) as f64) / 20.0) as f32
        });
        for cost in [0.01, 1.0, 100.0] {
            let sides: Vec<_> =
                (0..60).map(|row| (row % 40 / 10 % 2 == 0) ^ (rng.below(8) == 0)).collect();
            let mut examples: Vec<_> =
                (0..60).map(|row| Example::new(row % 40, sides[row], cost)).collect();
            let bias = fit(&mut examples, &kernel);
            assert!(examples.iter().map(|example| example.weight).sum::<f64>().abs() < 1e-9);
            for (example, is_inside) in examples.iter().zip(sides) {
                let pull = |other: &Example| {
                    other.weight * f64::from(kernel[(other.vector, example.vector)])
                };
                let output = bias + examples.iter().map(pull).sum::<f64>();
                let margin = if is_inside { output } else { -output };
                assert!(
                    example.weight.abs() == cost || margin > 1.0 - TOLERANCE,
                    "{cost}: {margin}"
                );
                assert!(example.weight == 0.0 || margin < 1.0 + TOLERANCE, "{cost}: {margin}");
            }
        }
    }
}
