//! The spread of results between clusters of games, such as seat-swapped pairs.
//!
//! Games within a cluster are not independent, so variances are taken between clusters. Every
//! quantity of interest is a weighted sum of a cluster's payoffs, so their first and second
//! moments are all that must be kept.

use nalgebra::{DMatrix, DVector};

/// With fewer clusters, a table's own mean is too uncertain to measure the spread from.
const ENOUGH_TO_CENTRE: u64 = 30;

pub struct Clusters {
    open: DVector<f64>,
    open_id: u64,
    sum: DVector<f64>,
    products: DMatrix<f64>,
    closed: u64,
}

impl Clusters {
    pub fn new(cells: usize) -> Self {
        let zeros = DVector::zeros(cells);
        Self {
            open: zeros.clone(),
            open_id: u64::MAX,
            sum: zeros,
            products: DMatrix::zeros(cells, cells),
            closed: 0,
        }
    }

    /// The cells of the cluster `id`, to add a game's payoffs to.
    pub fn cells(&mut self, id: u64) -> &mut [f64] {
        if id != self.open_id {
            self.closed += u64::from(self.open_id != u64::MAX);
            self.sum += &self.open;
            self.products.ger(1.0, &self.open, &self.open, 1.0);
            self.open.fill(0.0);
            self.open_id = id;
        }
        self.open.as_mut_slice()
    }

    pub fn totals(&self) -> DVector<f64> {
        &self.sum + &self.open
    }

    /// The covariance of `weights * totals`. Each row of `weights` must be a residual: about 0
    /// for a cluster that goes as expected.
    pub fn covariance(&self, weights: &DMatrix<f64>) -> DMatrix<f64> {
        let open = weights * &self.open;
        let squares = weights * &self.products * weights.transpose() + &open * open.transpose();
        if self.closed < ENOUGH_TO_CENTRE {
            return squares;
        }
        let total = weights * self.totals();
        squares - &total * total.transpose() / (self.closed + 1) as f64
    }
}
