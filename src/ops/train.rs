//! Trains a model on a data set, and shows what a model holds.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use crate::core::game::Game;
use crate::games::FOREIGN_LAYOUTS;
use crate::learn::dataset::{self, Row, RowSink};
use crate::learn::{Model, ModelKind, TrainSettings, TrainingSet, Validation};
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::grid::grid;
use crate::util::guard::FileKind;
use crate::util::observer::{Observer, Task};
use crate::util::text::{count, excerpt, percent, printable, thousands};
use crate::util::{bundle, files};

/// With more labels than this, the confusion matrix is too wide for a terminal.
const MAX_MATRIX: usize = 40;

/// `tournoi train`: fits a model to a data set, and measures it on held-out games.
///
/// ```
/// use tournoi::ops::{Generate, Train};
/// use tournoi::{ModelKind, Quiet, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let (data, model) = (folder.path().join("data.csv"), folder.path().join("model.json"));
/// let tournament = Tournament::builder().game("three-pebbles").agent("a", "random").seed(1).build()?;
/// Generate::new(&tournament, &data).execute(&Quiet)?;
///
/// let training = Train::new(&data, &model).kind(ModelKind::Tree).execute(&Quiet)?;
/// assert_eq!(training.validations[0].decision, "guess");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[doc(alias = "fit")]
#[doc(alias = "supervised learning")]
pub struct Train {
    data: PathBuf,
    out: PathBuf,
    kinds: Vec<ModelKind>,
    settings: TrainSettings,
}

/// A new model, and its accuracy on held-out games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Training {
    /// The validation results, one for each kind of decision.
    pub validations: Vec<Validation>,
    /// The model that was written.
    pub model: ModelInfo,
}

impl Train {
    /// An operation that trains from the CSV file `data` and writes the model file `out`. Every
    /// kind of model is tried, and the most accurate is kept for each decision.
    pub fn new(data: impl AsRef<Path>, out: impl AsRef<Path>) -> Self {
        Self {
            data: data.as_ref().into(),
            out: out.as_ref().into(),
            kinds: ModelKind::ALL.into(),
            settings: TrainSettings::default(),
        }
    }

    /// Trains only this kind of model.
    pub fn kind(self, kind: ModelKind) -> Self {
        Self { kinds: vec![kind], ..self }
    }

    /// Uses these hyperparameters.
    pub fn settings(self, settings: TrainSettings) -> Self {
        Self { settings, ..self }
    }

    /// Writes the model, whole or not at all.
    ///
    /// # Errors
    /// When a setting or the data set is wrong, a file cannot be read or written, or the work is
    /// cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Training, Error> {
        self.settings.check()?;
        if files::is_same(&self.out, &self.data) {
            let message = format!("writing to {} would overwrite the data set", self.out.display());
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        FileKind::Model.check_may_replace(&self.out)?;
        let mut corpus = TrainingSet::new(&self.settings);
        let mut sink = TrainingSetSink {
            corpus: &mut corpus,
            observer,
            task: Task::begin(observer, "reading", None),
        };
        let features =
            dataset::read(&self.data, FOREIGN_LAYOUTS, &mut sink).or_kind(ErrorKind::Data);
        let features = features.map_err(|error| FileKind::DataSet.explain(&self.data, error))?;
        drop(sink);
        let trained =
            corpus.train(features, &self.kinds, &self.settings, observer).or_kind(ErrorKind::Data);
        let (model, validations) = trained.map_err(|error| error.during(self.data.display()))?;
        files::write(&self.out, FileKind::Model, model.to_json()).or_kind(ErrorKind::Io)?;
        Ok(Training { validations, model: ModelInfo::of(&model) })
    }
}

/// A sink that adds rows to the corpus, and reports the progress.
struct TrainingSetSink<'a> {
    corpus: &'a mut TrainingSet,
    observer: &'a dyn Observer,
    task: Task<'a>,
}

impl RowSink for TrainingSetSink<'_> {
    /// Keeps only the columns that the game supplies, because a model could not use the others in
    /// play.
    fn choose_features(&mut self, rules: &str, columns: Vec<String>) -> Vec<String> {
        let Ok(rules) = Rules::parse(&rules.replace(' ', ",")) else { return columns };
        let Some(features) = rules.game().features() else { return columns };
        let names = [features.names(), features.extra_names()].concat();
        let (known, others): (Vec<_>, Vec<_>) =
            columns.into_iter().partition(|column| names.contains(&column.as_str()));
        if !others.is_empty() {
            let others = others.iter().map(|column| format!("`{}`", excerpt(column))).join(", ");
            self.observer.note(&format!(
                "Columns that are not features of this game are ignored: {others}."
            ));
        }
        known
    }

    fn add(&mut self, rules: &str, game: u64, row: Row) -> Result<(), Error> {
        self.task.advance(1)?;
        self.corpus.add(rules, game, row)
    }
}

impl fmt::Display for Training {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.validations.iter().map(accuracy).format("\n\n").fmt(f)
    }
}

fn accuracy(validation: &Validation) -> String {
    let Validation { kept, held_out_rows, baseline, ref right, .. } = *validation;
    let name = printable(&validation.decision);
    let training = count(validation.training_rows, "row");
    if held_out_rows == 0 {
        return format!("{name}: {kept} trained on {training}; none were held out to measure it.");
    }
    let share = |rows: u64| percent(rows as f64 / held_out_rows as f64);
    let line = |&(kind, rows): &(ModelKind, u64)| {
        let mark = if kind == kept && right.len() > 1 { "kept" } else { "" };
        vec![kind.to_string(), share(rows), share(baseline), mark.into()]
    };
    let table =
        grid(["model", "accuracy", "majority-class baseline", ""], &[0], right.iter().map(line));
    let held_out = thousands(held_out_rows);
    format!(
        "{name}: {training} to train on, {held_out} held out\n{table}\n\n{}",
        confusion_matrix(validation)
    )
}

fn confusion_matrix(Validation { confusion, .. }: &Validation) -> String {
    let predicted = confusion.values().flat_map(|row| row.keys());
    let labels: BTreeSet<_> = confusion.keys().chain(predicted).collect();
    if labels.len() > MAX_MATRIX {
        return format!("The confusion matrix has {} labels, too many to show.", labels.len());
    }
    let mut header = vec!["true \\ predicted".to_owned()];
    let mut rows = Vec::new();
    for &truth in &labels {
        header.push(truth.to_string());
        let mut row = vec![truth.to_string()];
        for &predicted in &labels {
            let cell = confusion.get(truth).and_then(|predictions| predictions.get(predicted));
            row.push(cell.unwrap_or(&0).to_string());
        }
        rows.push(row);
    }
    format!("Confusion matrix\n{}", grid(header, &[], rows))
}

/// A description of a model. It displays with the model's features and trees.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelInfo {
    /// The rules of every game that the model was trained on.
    pub trained_for: Vec<String>,
    /// Each decision's name, with the kind of classifier that makes it.
    pub decisions: Vec<(String, ModelKind)>,
    #[serde(skip)]
    details: String,
}

impl ModelInfo {
    fn of(model: &Model) -> Self {
        let mut decisions = Vec::new();
        let mut details = Vec::new();
        for (name, classifier) in &model.decisions {
            let tree = classifier.print_tree().unwrap_or_default();
            decisions.push((name.clone(), classifier.kind));
            details.push(format!(
                "{name}: {} on {}{tree}",
                classifier.kind,
                classifier.features.join(", ")
            ));
        }
        Self { trained_for: model.trained_for.clone(), decisions, details: details.join("\n\n") }
    }
}

impl fmt::Display for ModelInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&format!(
            "Trained for {}\n\n{}",
            self.trained_for.join("; "),
            self.details
        )))
    }
}

/// `tournoi inspect`: reads a model file, or else the bundled model of that name.
///
/// # Errors
/// When the model cannot be read, or is damaged.
pub fn inspect(model: impl AsRef<Path>) -> Result<ModelInfo, Error> {
    let path = model.as_ref();
    let model = match bundle::models().find(|(name, _)| Path::new(name) == path && !path.is_file())
    {
        Some((_, text)) => Model::parse(text),
        None => Model::read(path),
    };
    let model =
        model.or_kind(ErrorKind::Data).map_err(|error| FileKind::Model.explain(path, error))?;
    Ok(ModelInfo::of(&model))
}
