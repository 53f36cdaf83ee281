//! Trains one network by backpropagation of the cross-entropy loss. The optimizer is Adam (Kingma
//! and Ba, 2015) with decoupled weight decay, and with a warm-up in place of bias correction.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};

use super::examples::Example;
use crate::core::rng::Rng;
use crate::games::bobail::evaluation::inputs::{INPUTS, Inputs};
use crate::games::bobail::evaluation::network::{NARROW, UNIT, WIDE};

const BATCH: usize = 512;
/// The learning rate falls linearly from this value to 0.
const LEARNING_RATE: f32 = 0.008;
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
/// Weight decay keeps the weights small enough for 16 bits.
const WEIGHT_DECAY: f32 = 0.005;

type Matrix = Array2<f32>;

/// The matrix product. Unlike the result of `dot`, it is always stored row by row, which keeps the
/// loops over it fast.
fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Matrix {
    let mut product = Matrix::zeros((left.nrows(), right.ncols()));
    general_mat_mul(1.0, &left, &right, 0.0, &mut product);
    product
}

/// Some weights, with Adam's running means of their gradients and of the squared gradients.
struct Weights {
    values: Matrix,
    first_moments: Matrix,
    second_moments: Matrix,
}

impl Weights {
    fn new(values: Matrix) -> Self {
        Self {
            first_moments: Matrix::zeros(values.dim()),
            second_moments: Matrix::zeros(values.dim()),
            values,
        }
    }

    fn descend(&mut self, gradient: &Matrix, rate: f32) {
        let all =
            Zip::from(&mut self.values).and(&mut self.first_moments).and(&mut self.second_moments);
        all.and(gradient).for_each(|value, first_moment, second_moment, &gradient| {
            // The constants keep the means of unused inputs from becoming subnormal, which is slow.
            *first_moment += (1.0 - BETA_1) * (gradient + 1e-12 - *first_moment);
            *second_moment += (1.0 - BETA_2) * (gradient * gradient + 1e-10 - *second_moment);
            *value -= rate * (*first_moment / second_moment.sqrt() + WEIGHT_DECAY * *value);
        });
    }
}

struct Layer {
    /// The weights, with a row for each input and a column for each output.
    weights: Weights,
    biases: Weights,
}

impl Layer {
    fn new(inputs: usize, outputs: usize, spread: f32, rng: &mut Rng) -> Self {
        let draw = || spread * (2.0 * rng.fraction() as f32 - 1.0);
        Self {
            weights: Weights::new(Matrix::from_shape_simple_fn((inputs, outputs), draw)),
            biases: Weights::new(Matrix::zeros((1, outputs))),
        }
    }

    fn forward(&self, inputs: &Matrix) -> Matrix {
        let mut outputs = product(inputs.view(), self.weights.values.view());
        outputs.rows_mut().into_iter().for_each(|mut row| row += &self.biases.values.row(0));
        outputs
    }

    /// Returns the deltas (the gradients of the loss) of the previous layer, whose ReLU outputs
    /// were these `inputs`.
    fn backpropagate(&self, inputs: &Matrix, deltas: &Matrix) -> Matrix {
        let mut earlier = product(deltas.view(), self.weights.values.t());
        earlier.zip_mut_with(inputs, |deltas, &input| *deltas *= f32::from(input > 0.0));
        earlier
    }

    fn descend(&mut self, inputs: &Matrix, deltas: &Matrix, rate: f32) {
        self.weights.descend(&product(inputs.t(), deltas.view()), rate);
        self.biases.descend(&deltas.sum_axis(Axis(0)).insert_axis(Axis(0)), rate);
    }
}

/// Each layer's output, with a row for each example.
struct Activations {
    inputs: Matrix,
    wide: Matrix,
    narrow: Matrix,
    /// The estimated probabilities minus the targets.
    errors: Matrix,
}

pub struct Trainer {
    first: Layer,
    second: Layer,
    last: Layer,
    seen: usize,
    /// The number of examples that training will use in total.
    total_examples: usize,
}

impl Trainer {
    pub fn new(total_examples: usize, rng: &mut Rng) -> Self {
        Self {
            first: Layer::new(INPUTS, WIDE, 0.3, rng),
            second: Layer::new(WIDE, NARROW, 0.2, rng),
            last: Layer::new(NARROW, 1, 0.3, rng),
            seen: 0,
            total_examples,
        }
    }

    pub fn learn(&mut self, examples: &[Example]) {
        for batch in examples.chunks(BATCH) {
            let progress = self.seen as f32 / self.total_examples as f32;
            // The means of the squares are too small at first, so the rate starts low.
            let rate = LEARNING_RATE * (1.0 - progress).min(50.0 * progress);
            self.seen += batch.len();
            let Activations { inputs, wide, narrow, errors } = self.forward(batch);
            let narrow_deltas = self.last.backpropagate(&narrow, &errors);
            let wide_deltas = self.second.backpropagate(&wide, &narrow_deltas);
            self.last.descend(&narrow, &errors, rate);
            self.second.descend(&wide, &narrow_deltas, rate);
            self.first.descend(&inputs, &wide_deltas, rate);
        }
    }

    pub fn error(&self, examples: &[Example]) -> f32 {
        self.forward(examples).errors.pow2().mean().unwrap_or_default().sqrt()
    }

    /// The weights, in the form that `Network::from_bytes` reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let parts = [
            self.first.weights.values.view(),
            self.first.biases.values.view(),
            self.second.weights.values.t(),
            self.second.biases.values.view(),
            self.last.weights.values.view(),
            self.last.biases.values.view(),
        ];
        let whole = parts.iter().flatten().map(|weight| (weight * UNIT as f32).round() as i16);
        whole.flat_map(i16::to_le_bytes).collect()
    }

    fn forward(&self, batch: &[Example]) -> Activations {
        let mut inputs = Matrix::zeros((batch.len(), INPUTS));
        for (mut row, example) in inputs.rows_mut().into_iter().zip(batch) {
            for input in Inputs::of(&example.position).active() {
                row[input] = 1.0;
            }
        }
        let wide = self.first.forward(&inputs).mapv_into(|sum| sum.max(0.0));
        let narrow = self.second.forward(&wide).mapv_into(|sum| sum.max(0.0));
        let mut errors = self.last.forward(&narrow);
        for (odds, example) in errors.iter_mut().zip(batch) {
            *odds = 1.0 / (1.0 + (-*odds).exp()) - example.target;
        }
        Activations { inputs, wide, narrow, errors }
    }
}
