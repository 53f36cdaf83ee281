//! Trains one network by gradient descent on the cross-entropy, with Adam (Kingma and Ba, 2015).

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};

use super::examples::Example;
use crate::core::rng::Rng;
use crate::games::bobail::evaluation::inputs::{INPUTS, Inputs};
use crate::games::bobail::evaluation::network::{NARROW, UNIT, WIDE};

const BATCH: usize = 512;
/// It falls evenly to 0.
const FIRST_RATE: f32 = 0.008;
const SLOPE_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Keeps the weights small enough for 16 bits.
const DECAY: f32 = 0.005;

type Matrix = Array2<f32>;

/// Unlike `dot`'s, it is always stored row by row, which keeps the loops over it quick.
fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Matrix {
    let mut product = Matrix::zeros((left.nrows(), right.ncols()));
    general_mat_mul(1.0, &left, &right, 0.0, &mut product);
    product
}

/// Some weights, with running means of their gradients and of those gradients' squares.
struct Weights {
    values: Matrix,
    slopes: Matrix,
    squares: Matrix,
}

impl Weights {
    fn new(values: Matrix) -> Self {
        Self { slopes: Matrix::zeros(values.dim()), squares: Matrix::zeros(values.dim()), values }
    }

    fn descend(&mut self, gradient: &Matrix, rate: f32) {
        let all = Zip::from(&mut self.values).and(&mut self.slopes).and(&mut self.squares);
        all.and(gradient).for_each(|value, slope, square, &gradient| {
            // The constants keep the means of unused inputs from becoming subnormal, which is slow.
            *slope += (1.0 - SLOPE_MEMORY) * (gradient + 1e-12 - *slope);
            *square += (1.0 - SQUARE_MEMORY) * (gradient * gradient + 1e-10 - *square);
            *value -= rate * (*slope / square.sqrt() + DECAY * *value);
        });
    }
}

struct Layer {
    /// A row for each input, and a column for each output.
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

    /// The blame of the layer before, whose outputs were these `inputs`.
    fn pass_back(&self, inputs: &Matrix, blame: &Matrix) -> Matrix {
        let mut earlier = product(blame.view(), self.weights.values.t());
        earlier.zip_mut_with(inputs, |blame, &input| *blame *= f32::from(input > 0.0));
        earlier
    }

    fn descend(&mut self, inputs: &Matrix, blame: &Matrix, rate: f32) {
        self.weights.descend(&product(inputs.t(), blame.view()), rate);
        self.biases.descend(&blame.sum_axis(Axis(0)).insert_axis(Axis(0)), rate);
    }
}

/// Each layer's output, with a row for each example.
struct Activity {
    inputs: Matrix,
    wide: Matrix,
    narrow: Matrix,
    /// The estimated chances less the targets.
    misses: Matrix,
}

pub struct Learner {
    first: Layer,
    second: Layer,
    last: Layer,
    seen: usize,
    /// The examples that it will have seen in the end.
    course: usize,
}

impl Learner {
    pub fn new(course: usize, rng: &mut Rng) -> Self {
        Self {
            first: Layer::new(INPUTS, WIDE, 0.3, rng),
            second: Layer::new(WIDE, NARROW, 0.2, rng),
            last: Layer::new(NARROW, 1, 0.3, rng),
            seen: 0,
            course,
        }
    }

    pub fn learn(&mut self, examples: &[Example]) {
        for batch in examples.chunks(BATCH) {
            let progress = self.seen as f32 / self.course as f32;
            // The means of the squares are too small at first, so the rate starts low.
            let rate = FIRST_RATE * (1.0 - progress).min(50.0 * progress);
            self.seen += batch.len();
            let Activity { inputs, wide, narrow, misses } = self.forward(batch);
            let narrow_blame = self.last.pass_back(&narrow, &misses);
            let wide_blame = self.second.pass_back(&wide, &narrow_blame);
            self.last.descend(&narrow, &misses, rate);
            self.second.descend(&wide, &narrow_blame, rate);
            self.first.descend(&inputs, &wide_blame, rate);
        }
    }

    pub fn error(&self, examples: &[Example]) -> f32 {
        self.forward(examples).misses.pow2().mean().unwrap_or_default().sqrt()
    }

    /// As `Network::from_bytes` reads them.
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

    fn forward(&self, batch: &[Example]) -> Activity {
        let mut inputs = Matrix::zeros((batch.len(), INPUTS));
        for (mut row, example) in inputs.rows_mut().into_iter().zip(batch) {
            for input in Inputs::of(&example.position).active() {
                row[input] = 1.0;
            }
        }
        let wide = self.first.forward(&inputs).mapv_into(|sum| sum.max(0.0));
        let narrow = self.second.forward(&wide).mapv_into(|sum| sum.max(0.0));
        let mut misses = self.last.forward(&narrow);
        for (odds, example) in misses.iter_mut().zip(batch) {
            *odds = 1.0 / (1.0 + (-*odds).exp()) - example.target;
        }
        Activity { inputs, wide, narrow, misses }
    }
}
