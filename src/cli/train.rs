//! `tournoi train` and `tournoi inspect`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::hyperparameters::Hyperparameters;
use super::terminal::{note, print, spinner};
use crate::learn::dataset;
use crate::learn::{Corpus, Kind, Model, Trial};
use crate::report::percent;
use crate::util::grid::grid;
use crate::util::text::{count, printable, thousands};
use crate::util::{bundle, files};

/// Beyond this many labels the confusion matrix is too wide for a terminal.
const MAX_MATRIX: usize = 40;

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
        let settings = self.hyperparameters.settings();
        settings.check()?;
        ensure!(!files::is_same(&self.out, &self.data), "--out would overwrite the data set");
        let kinds = Kind::named(&self.model).map_or(Kind::ALL.to_vec(), |kind| vec![kind]);
        let spinner = spinner("reading");
        let mut corpus = Corpus::new(&settings);
        let features = dataset::read(&self.data, &mut corpus)?;
        let trained = corpus.train(features, &kinds, &settings, &|step| spinner.set_message(step));
        let (model, trials) = trained.with_context(|| self.data.display().to_string())?;
        drop(spinner);

        files::write(&self.out, model.to_json())?;
        print(
            trials
                .iter()
                .map(|trial| report(trial, model.decisions[&trial.decision].kind))
                .join("\n\n"),
        )?;
        if self.print_tree {
            print(format!("\n{}", describe(&model)))?;
        }
        note(&format!("Wrote {}.", self.out.display()));
        Ok(())
    }
}

fn report(trial: &Trial, kept: Kind) -> String {
    let (name, training) = (printable(&trial.decision), count(trial.training_rows, "row"));
    if trial.held_out_rows == 0 {
        return format!("{name}: {kept} trained on {training}; none were held out to measure it.");
    }
    let share = |rows: u64| percent(rows as f64 / trial.held_out_rows as f64);
    let line = |&(kind, right): &(Kind, u64)| {
        let mark = if kind == kept && trial.right.len() > 1 { "kept" } else { "" };
        vec![kind.to_string(), share(right), share(trial.baseline), mark.into()]
    };
    format!(
        "{name}: {training} to train on, {} held out\n{}\n\n{}",
        thousands(trial.held_out_rows),
        grid(
            ["model", "accuracy", "majority-class baseline", ""],
            &[0],
            trial.right.iter().map(line)
        ),
        confusion_matrix(trial),
    )
}

fn confusion_matrix(trial: &Trial) -> String {
    let labels = trial
        .confusion
        .keys()
        .flat_map(|&(truth, predicted)| [truth, predicted])
        .sorted()
        .dedup()
        .collect_vec();
    if labels.len() > MAX_MATRIX {
        return format!("The confusion matrix has {} labels, too many to show.", labels.len());
    }
    let row = |&truth: &i32| {
        let cells = labels
            .iter()
            .map(|&predicted| trial.confusion.get(&(truth, predicted)).unwrap_or(&0).to_string());
        std::iter::once(truth.to_string()).chain(cells).collect()
    };
    let header =
        std::iter::once("true \\ predicted".into()).chain(labels.iter().map(i32::to_string));
    format!("Confusion matrix\n{}", grid::<String>(header, &[], labels.iter().map(row)))
}

/// Show what a model was trained for, and print its trees
#[derive(clap::Args)]
pub struct InspectArgs {
    /// A model file, or the name of a bundled model (see `tournoi list`)
    model: String,
}

impl InspectArgs {
    pub fn run(self) -> Result<()> {
        let path = Path::new(&self.model);
        let model = match bundle::models().find(|(name, _)| *name == self.model && !path.is_file())
        {
            Some((_, text)) => Model::parse(text)?,
            None => Model::read(path)?,
        };
        Ok(print(describe(&model))?)
    }
}

fn describe(model: &Model) -> String {
    let decisions = model.decisions.iter().map(|(name, classifier)| {
        let tree = classifier.print_tree().unwrap_or_default();
        format!("{name}: {} on {}{tree}", classifier.kind, classifier.features.join(", "))
    });
    printable(&format!(
        "Trained for {}\n\n{}",
        model.trained_for.join("; "),
        decisions.format("\n\n")
    ))
}
