//! The k-nearest-neighbours classifier (Cover and Hart, 1967), with Euclidean distance on scaled
//! features. A k-d tree from the `linfa-nn` crate finds the neighbours.

use std::sync::OnceLock;

use itertools::Itertools;
use linfa_nn::distance::L2Dist;
use linfa_nn::{KdTreeIndex, NearestNeighbourIndex};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::samples::{Sample, Samples, are_valid_scales, class_counts, matrix, scaled, shares};
use super::settings::TrainSettings;

const LEAF_SIZE: usize = 16;

type KdTree<'a> = Option<KdTreeIndex<'a, f64, L2Dist>>;

self_cell::self_cell!(
    struct OwnedKdTree {
        owner: Array2<f64>,
        #[not_covariant]
        dependent: KdTree,
    }
);

/// The k-d tree holds only distinct vectors, since among equal ones it would return an arbitrary
/// few.
#[derive(Serialize, Deserialize)]
pub struct Knn {
    neighbours: u32,
    /// Each feature's standard deviation.
    spreads: Vec<f64>,
    samples: Vec<Sample>,
    #[serde(skip)]
    index: OnceLock<OwnedKdTree>,
}

impl Knn {
    pub fn fit(samples: &Samples, settings: &TrainSettings) -> Self {
        Self {
            neighbours: settings.neighbours,
            spreads: samples.standard_deviations(),
            samples: samples.distinct.clone(),
            index: OnceLock::new(),
        }
    }

    fn build_index(&self) -> OwnedKdTree {
        let vectors = self.samples.iter().map(|sample| &sample.0[..]).collect_vec();
        OwnedKdTree::new(matrix(&vectors, &self.spreads), |points| {
            KdTreeIndex::new(points, LEAF_SIZE, L2Dist).ok()
        })
    }

    /// The classes' shares among the nearest vectors that hold `neighbours` rows between them.
    pub fn predict(&self, row: &[i32], classes: usize) -> Vec<f64> {
        let (point, wanted) = (scaled(row, &self.spreads), u64::from(self.neighbours));
        let nearest = self.index.get_or_init(|| self.build_index()).with_dependent(|_, tree| {
            let found =
                tree.as_ref().and_then(|tree| tree.k_nearest(point.view(), wanted as usize).ok());
            found.into_iter().flatten().map(|(_, index)| &self.samples[index]).collect_vec()
        });
        let mut rows = 0;
        let voters = nearest.into_iter().take_while_inclusive(|sample| {
            rows += sample.rows();
            rows < wanted
        });
        shares(&class_counts(voters), classes)
    }

    pub fn is_valid(&self, features: usize, classes: usize) -> bool {
        let fits = |Sample(vector, counts): &Sample| {
            vector.len() == features && counts.iter().all(|&(class, _)| class < classes)
        };
        are_valid_scales(&self.spreads, features) && self.samples.iter().all(fits)
    }
}
