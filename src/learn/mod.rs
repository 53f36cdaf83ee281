//! Classifiers, their training and their files. Nothing here names a game.

mod bayes;
mod classifier;
pub(crate) mod dataset;
mod knn;
mod model;
mod on_demand;
mod samples;
mod settings;
mod smo;
mod svm;
mod training;
mod tree;

pub(crate) use classifier::Classifier;
pub use classifier::ModelKind;
pub(crate) use model::{Model, training_commands};
pub(crate) use on_demand::train_on_demand;
pub use settings::{Criterion, TrainSettings};
pub(crate) use training::TrainingSet;
pub use training::Validation;
