//! `tournoi train` and `tournoi inspect`.

use std::path::PathBuf;

use anyhow::Result;

use super::hyperparameters::Hyperparameters;
use super::progress::Progress;
use super::terminal::{note, print};
use crate::learn::ModelKind;
use crate::ops::{self, Train};

/// Train a model on a data set, and measure it on held-out games
#[derive(clap::Args)]
pub struct Args {
    /// A data set from `tournoi generate`, or from the original Python program
    #[arg(value_name = "FILE.csv")]
    data: PathBuf,
    /// The kind of model; `auto` keeps the most accurate for each decision
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = ["tree", "naive-bayes", "knn", "svm", "auto"])]
    model: String,
    /// The model file to write
    #[arg(long, value_name = "FILE.json")]
    out: PathBuf,
    /// Print the trees too, as `tournoi inspect` does
    #[arg(long)]
    print_tree: bool,
    #[command(flatten)]
    hyperparameters: Hyperparameters,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut train = Train::new(&self.data, &self.out).settings(self.hyperparameters.settings());
        if let Some(kind) = ModelKind::named(&self.model) {
            train = train.kind(kind);
        }
        let training = train.execute(&Progress::default())?;
        print(&training)?;
        if self.print_tree {
            print(format!("\n{}", training.model))?;
        }
        note(&format!("Wrote {}.", self.out.display()));
        Ok(())
    }
}

/// Show what a model was trained for, and print its trees
#[derive(clap::Args)]
pub struct InspectArgs {
    /// A model file, or the name of a bundled model (see `tournoi list`)
    model: String,
}

impl InspectArgs {
    pub fn run(self) -> Result<()> {
        Ok(print(ops::inspect(&self.model)?)?)
    }
}
