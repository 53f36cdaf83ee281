//! A multilayer perceptron with two hidden ReLU layers. It computes in fixed-point integers, so
//! that every platform gets the same result.

use std::array::from_fn;

use wide::{i16x8, i32x4};

use super::inputs::INPUTS;

pub const WIDE: usize = 128;
pub const NARROW: usize = 32;
/// The number that stands for 1, in weights and in the first layer's sums.
pub const UNIT: i32 = 512;

/// A number for each unit of the first layer, eight to a vector register.
type Row = [i16x8; WIDE / 8];

pub struct Network {
    /// The first layer's weights, with a row for each input.
    first: [Row; INPUTS],
    first_biases: Row,
    /// The second layer's weights, with a row for each of its units.
    second: [Row; NARROW],
    second_biases: [i16; NARROW],
    last: [i16; NARROW],
    last_bias: i16,
}

impl Network {
    /// Reads the fields in their order, as little-endian numbers.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut numbers = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let mut next = || numbers.next().expect("the bundled weights fit the networks");
        let mut row = || from_fn(|_| i16x8::from_array(from_fn(|_| next())));
        Self {
            first: from_fn(|_| row()),
            first_biases: row(),
            second: from_fn(|_| row()),
            second_biases: from_fn(|_| next()),
            last: from_fn(|_| next()),
            last_bias: next(),
        }
    }

    /// The log-odds of a win, when the `active` inputs are 1 and the others are 0.
    pub fn log_odds(&self, active: impl Iterator<Item = usize>) -> f32 {
        let mut sums = self.first_biases;
        active.for_each(|input| {
            for (sum, &weights) in sums.iter_mut().zip(&self.first[input]) {
                *sum = sum.saturating_add(weights);
            }
        });
        let wide = sums.map(|sum| sum.max(i16x8::ZERO));
        let mut total = i64::from(self.last_bias) * i64::from(UNIT * UNIT);
        for unit in 0..NARROW {
            let products =
                wide.iter().zip(&self.second[unit]).map(|(values, &weights)| values.dot(weights));
            let sum = products.fold(i32x4::ZERO, |sum, products| sum + products).reduce_add();
            let narrow = i64::from(sum) + i64::from(self.second_biases[unit]) * i64::from(UNIT);
            total += narrow.max(0) * i64::from(self.last[unit]);
        }
        total as f32 / UNIT.pow(3) as f32
    }
}
