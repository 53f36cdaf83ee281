//! The options of `tournoi train` that shape a model.

use crate::learn::{Criterion, TrainSettings};

const DEFAULT: TrainSettings = TrainSettings::DEFAULT;

#[derive(Clone, Copy, clap::ValueEnum)]
enum CriterionName {
    Gini,
    Entropy,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Hyperparameters")]
pub struct Hyperparameters {
    /// Picks the held-out games and the SVM's rows
    #[arg(long, value_name = "S", default_value_t = DEFAULT.seed)]
    seed: u64,
    /// The share of games kept for measuring accuracy
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT.holdout)]
    holdout: f64,
    /// tree: the most splits from the root to a leaf
    #[arg(long, value_name = "N", default_value_t = DEFAULT.max_depth)]
    max_depth: u8,
    /// tree: the fewest rows in a leaf
    #[arg(long, value_name = "N", default_value_t = DEFAULT.min_leaf)]
    min_leaf: u32,
    /// tree: how splits are judged
    #[arg(long, default_value = "gini")]
    criterion: CriterionName,
    /// tree: the log-loss that each class in each leaf must save; 0 prunes nothing
    #[arg(long, value_name = "COST", default_value_t = DEFAULT.pruning)]
    pruning: f64,
    /// naive-bayes: the share of a feature's variance that is added to each class's
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT.smoothing)]
    smoothing: f64,
    /// knn: the rows that vote
    #[arg(short = 'k', long, value_name = "K", default_value_t = DEFAULT.neighbours)]
    neighbours: u32,
    /// svm: the cost C of a row on the wrong side
    #[arg(long, value_name = "C", default_value_t = DEFAULT.cost)]
    cost: f64,
    /// svm: the narrowness of the kernel [default: 1 / features]
    #[arg(long)]
    gamma: Option<f64>,
    /// svm: the rows that are sampled; memory grows with the square of this
    #[arg(long, value_name = "N", default_value_t = DEFAULT.svm_rows)]
    svm_rows: u32,
}

impl Hyperparameters {
    pub fn settings(&self) -> TrainSettings {
        TrainSettings {
            seed: self.seed,
            holdout: self.holdout,
            max_depth: self.max_depth,
            min_leaf: self.min_leaf,
            criterion: match self.criterion {
                CriterionName::Gini => Criterion::Gini,
                CriterionName::Entropy => Criterion::Entropy,
            },
            pruning: self.pruning,
            smoothing: self.smoothing,
            neighbours: self.neighbours,
            cost: self.cost,
            gamma: self.gamma,
            svm_rows: self.svm_rows,
        }
    }
}
